"""Text to statements. After a mistake the parser starts again at the next statement, so all are reported at once."""

from collections import deque
from collections.abc import Iterator

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.source import Source, Span
from bayesdsl.syntax.ast import Statement
from bayesdsl.syntax.ast_builder import Builder
from bayesdsl.syntax.diagnostics import span_of
from bayesdsl.syntax.reader import Reader, rough_statement


def parse(source: Source) -> list[Statement]:
    builder, statements = Builder(source), []
    errors: list[BayesError] = []
    reader: Reader | None = Reader(source)
    while reader and len(errors) < limits.SYNTAX_ERRORS.most:
        following = None
        try:
            deque(reader.tokens(), maxlen=0)
            reader.finish()
        except BayesError as error:
            errors.append(error)
            following = reader.recovered(error)
        for tree in reader.finished:
            try:
                statements.append(builder.statement(tree))
            except BayesError as error:
                errors.append(error)
        reader = following
    if errors:
        for error_found in errors:
            error_found.is_unread = True
        first, *others = sorted(errors, key=lambda each: each.span.start if each.span else 0)
        first.others = others[: limits.SYNTAX_ERRORS.most - 1]
        raise first
    return statements


def statement_spans(source: Source) -> Iterator[Span]:
    """Where each statement lies, whether or not it can be read."""
    start: int | None = 0
    while start is not None:
        span, start = rough_statement(source, start)
        if span.text:
            yield span


def spans_of(source: Source) -> Iterator[tuple[str, Span]]:
    """Each token's terminal and place, but for what follows a mistake in its statement."""
    reader: Reader | None = Reader(source)
    while reader:
        try:
            yield from ((token.type, span_of(source, token)) for token in reader.tokens())
            return
        except BayesError as error:
            reader = reader.recovered(error)
