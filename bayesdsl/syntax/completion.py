"""What the grammar allows next, and what kind of thing each token is: for completion and highlighting."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bayesdsl.errors import BayesError
from bayesdsl.source import Source, Span
from bayesdsl.syntax.grammar import Token, keywords
from bayesdsl.syntax.parser import spans_of
from bayesdsl.syntax.reader import Reader

_KINDS = {"NUMBER": "number", "PUBLISHED": "number", "TEXT": "text", "NAME": "name", "ATTRIBUTE": "attribute"}


class Expectation(NamedTuple):
    """`name` is what a name would be here: a "value", a "field", a "target", some other "name", or None."""

    keywords: list[str]
    name: str | None
    words: list[str]  # The statement so far.
    fields: list[str]  # The fields that it already has.
    takes_options: bool  # Whether a plot's options may come.


def expectation(text: str) -> Expectation | None:
    reader = Reader(Source(text))
    try:
        list(reader.tokens())
    except BayesError:
        return None
    accepted, words = reader.state.accepts(), list(map(str, reader.statement))
    name = None
    if "NAME" in accepted:
        reader.state.feed_token(Token("NAME", ""))
        following = reader.state.accepts()
        is_field = "EQUAL" in following and words[0:1] != ["let"]
        following = following - {"ATTRIBUTE"} if words[:1] == ["population"] else following
        name = (
            "value" if "LPAR" in accepted else "target" if "ATTRIBUTE" in following else "field" if is_field else "name"
        )
    fields = [word for word, after in pairwise(words) if after == "="]
    allowed = [word for terminal, word in keywords().items() if terminal in accepted]
    return Expectation(allowed, name, words, fields, "OPTION" in accepted)


def kinds_of_token(text: str) -> Iterator[tuple[str, Span]]:
    for terminal, span in spans_of(Source(text)):
        yield "keyword" if terminal in keywords() else _KINDS.get(terminal, "sign"), span
