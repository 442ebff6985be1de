"""What kind of thing each piece of a script is, for the prompt and the page to colour."""

import re
from collections.abc import Iterator

from bayesdsl.interpreter.builtins import table
from bayesdsl.source import Source, Span
from bayesdsl.syntax.completion import kinds_of_token

_COMMENT = re.compile(r"#[^\n]*")


def _comments(source: Source, start: int, end: int) -> Iterator[tuple[str, Span]]:
    return (("comment", Span(source, *found.span())) for found in _COMMENT.finditer(source.text, start, end))


def coloured(source: Source) -> Iterator[tuple[str, Span]]:
    """Each keyword, number, text, built-in and comment, in order."""
    done = 0
    for kind, span in kinds_of_token(source.text):
        yield from _comments(source, done, span.start)
        done = span.end
        if kind in ("name", "attribute") and span.text.lstrip(".").casefold() in table.BY_NAME:
            yield "builtin", span
        elif kind in ("keyword", "number", "text"):
            yield kind, span
    yield from _comments(source, done, len(source.text))
