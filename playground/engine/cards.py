"""Answers and errors as the page shows them. Only `html` is markup; the page puts all else in as text."""

from collections.abc import Sequence
from typing import TypedDict

from bayesdsl import limits
from bayesdsl.answers import Answer, AnswerKind, Paragraph
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.runner import room_to_nest
from bayesdsl.render.html import answer_html, passage_html
from bayesdsl.source import Span
from bayesdsl.syntax.prose import Passage
from playground.engine.history import written_by
from playground.engine.places import Place, Places

_LONGEST_QUOTE = 2_000


class Download(TypedDict):
    name: str
    text: str


class Card(Place):
    """A statement's answers. A heading or prose has no `statement`."""

    statement: str
    html: str
    downloads: list[Download]


class Fix(Place):
    text: str


class Problem(Place):
    line: int
    message: str
    hint: str
    fix: Fix | None


def _take_download(answer: Answer) -> list[Download]:
    """A written file reaches the user only if they download it, so the words that say it was written go."""
    if (path := written_by(answer)) is None:
        return []
    answer.blocks = [block for block in answer.blocks if not isinstance(block, Paragraph)]
    name = path.with_suffix(".svg").name if answer.kind is AnswerKind.PLOT else path.name
    return [Download(name=name, text=path.read_text("utf-8"))]


def card_of(answers: Sequence[Answer], span: Span, place: Places) -> Card:
    downloads = [each for answer in answers for each in _take_download(answer)]
    with room_to_nest():
        html = "".join(answer_html(answer, limits.ROWS_IN_A_NOTEBOOK) for answer in answers)
    return Card(statement=span.text[:_LONGEST_QUOTE], html=html, downloads=downloads, **place(span.start, span.end))


def passage_card(passage: Passage, place: Places) -> Card:
    return Card(statement="", html=passage_html(passage), downloads=[], **place(passage.start, passage.start))


def problem_of(error: BayesError, statement: Span, place: Places) -> Problem:
    """An error inside an included file is marked on the `statement` that was running."""
    source = statement.source
    span = error.span if error.span and error.span.source is source else statement
    message = error.message if error.span in (None, span) else f"{error.place}: {error.message}"
    message += f" (it comes from line {error.origin.line} of {error.origin.source.name})" if error.origin else ""
    fix = None
    if error.correction and error.correction.span.source is source:
        fix = Fix(text=error.correction.text, **place(error.correction.span.start, error.correction.span.end))
    message, hint = message[:_LONGEST_QUOTE], error.hint[:_LONGEST_QUOTE]
    return Problem(line=span.line, message=message, hint=hint, fix=fix, **place(span.start, span.end))
