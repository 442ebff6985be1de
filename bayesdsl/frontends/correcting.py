"""Running text so that a mistake in it comes with what was meant."""

from collections.abc import Iterator

from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.runner import Interpreter
from bayesdsl.source import Source


def run_correcting(interpreter: Interpreter, source: Source) -> Iterator[Answer]:
    """As `interpreter.run`, but an error has its `correction` if one can be found."""
    try:
        yield from interpreter.run(source)
    except BayesError as error:
        from bayesdsl.frontends.corrections.search import correct

        correct(error, source, interpreter)
        raise
