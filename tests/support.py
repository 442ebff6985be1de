import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from fractions import Fraction
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest

from bayesdsl import BayesError, Session
from bayesdsl.frontends.console import Console
from bayesdsl.source import Source

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "bayesdsl"]
FORMATS = ["text", "json", "markdown", "csv", "html"]


def ask(text, **values):
    return Session().ask(text, **values)


def value(text, **values):
    return ask(text, **values).value


def words(text, **values):
    """The last answer as a person reads it, on one line."""
    return " ".join(repr(ask(text, **values)).split())


def error(text, **values):
    with pytest.raises(BayesError) as caught:
        Session().run(text, **values)
    return caught.value


def printed(text, format_name="text", folder=Path()):
    """What the console writes, without the cost of a new process."""
    output, errors = (TextIOWrapper(BytesIO(), "utf-8", "backslashreplace", write_through=True) for _ in range(2))
    with redirect_stdout(output), redirect_stderr(errors):
        console = Console(format_name)
        console.run(Source(text, "case.bay", folder))
        console.close()
    return output.buffer.getvalue().decode(), errors.buffer.getvalue().decode()


def has_only_notes(errors):
    return all(line.startswith("note on line ") for line in errors.splitlines())


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, timeout=120, check=False, **options)


def share(draw, parts=20, ends=True):
    return Fraction(draw.randint(1 - ends, parts - 1 + ends), parts)


def table(*rows, names="y a b n"):
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))
