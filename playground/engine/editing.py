"""What the editor shows of a script: its colours, the figures that can be dragged, completions and help."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import TypedDict

from bayesdsl.errors import BayesError
from bayesdsl.frontends.colouring import coloured
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.frontends.suggestions import suggestions
from bayesdsl.interpreter.scopes.environment import Environment
from bayesdsl.render.html import answer_html
from bayesdsl.source import Source, Span
from bayesdsl.syntax.completion import kinds_of_token
from playground.engine.places import Place, Places

# A number's token may hold several figures, as 89% (81% to 94%) does.
_FIGURE = re.compile(r"(?P<digits>[\d_]*[.·]?\d[\d_]*)(?:e[-+−]?\d+)?(?P<percent>\s?%)?", re.IGNORECASE)
_MOST_MARKS = 50_000  # The page takes them in on its own thread, which many more would hold up.


class Mark(Place):
    kind: str


class Completions(TypedDict):
    typed: str
    options: list[dict[str, str]]


def _kinds(source: Source) -> Iterator[tuple[str, Span]]:
    for kind, span in coloured(source):
        if kind == "number":
            yield from ((kind, Span(source, *x.span())) for x in _FIGURE.finditer(source.text, span.start, span.end))
        else:
            yield kind, span


def marks(text: str) -> list[Mark]:
    place = Places(text)
    return [Mark(kind=kind, **place(span.start, span.end)) for kind, span in islice(_kinds(Source(text)), _MOST_MARKS)]


def completions(before_cursor: str, environment: Environment, is_requested: bool) -> Completions:
    typed, offers = suggestions(before_cursor, environment, is_requested)
    return Completions(typed=typed, options=[{"label": each.text, "detail": each.meaning} for each in offers])


def help_on(word: str) -> str | None:
    """As HTML. With no word, it is the opening help."""
    with suppress(BayesError):
        if not word or word.isidentifier():
            return "".join(map(answer_html, new_interpreter().run(Source(f"help {word}"))))
    return None


def line_to_read(name: str, text: str) -> str | None:
    """A statement to begin on a new data file, unless the script names it. Its outcome is left for the user."""
    if any(span.text[1:-1] == name for kind, span in kinds_of_token(text) if kind == "text"):
        return None
    taken = set(re.findall(r"\w+", text))
    free = next(each for each in chain(["D"], (f"D{number}" for number in count(2))) if each not in taken)
    quote = "'" if '"' in name else '"'
    return f'data {free}: file={quote}{name}{quote} outcome=""'
