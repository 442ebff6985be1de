"""One script and its files. The page runs it a statement at a time, so that it can show each answer or give up."""

import math
import os
import re
import shutil
from collections import deque
from pathlib import Path
from typing import TypedDict

from bayesdsl import files
from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.limits import Limit
from bayesdsl.render import html
from bayesdsl.source import Source, Span
from bayesdsl.syntax.ast import Statement
from bayesdsl.syntax.prose import passages
from playground.engine.cards import Card, Problem, card_of, passage_card, problem_of
from playground.engine.history import INSTALL, History
from playground.engine.places import Places

_NAME = "this script"
STATEMENTS = Limit(2_000, "statements in the page", INSTALL)
PASSAGES = Limit(2_000, "headings and paragraphs in the page", INSTALL)
SHOWN = Limit(3_000_000, "characters of answers in the page", INSTALL)


class Upcoming(TypedDict):
    line: int
    end: int


class Progress(TypedDict):
    """New cards, and then either the statement that will run next or, at the end, any problems."""

    cards: list[Card]
    upcoming: Upcoming | None
    problems: list[Problem]


class Workspace:
    """`folder` is emptied whenever a script is opened, and starts as a copy of `examples`."""

    def __init__(self, folder: Path, examples: Path) -> None:
        self._folder, self._examples = folder, examples
        self.history = History()
        self._results: list[tuple[list[Answer], Card | None]] = []  # One for each statement that has run.
        self._source, self._place = Source(""), Places("")
        self._statements: list[Statement] = []
        self._passages: deque[Card] = deque()  # Those not yet shown.
        self._unread = ""  # The text from the first syntax error on.

    def open(self) -> None:
        """Nothing of the last script is left for the next one to read."""
        self.history.go_back(0)
        self.history = History()
        os.chdir(self._examples)
        shutil.rmtree(self._folder, ignore_errors=True)
        os.chdir(shutil.copytree(self._examples, self._folder))

    def add_file(self, name: str, data: bytes) -> None:
        (self._folder / Path(name).name).write_bytes(data)

    def _parsed(self, text: str) -> tuple[list[Statement], str]:
        """The statements above the first syntax error, and the text that is left."""
        above = text
        for _ in range(4):  # Cutting a statement of several lines in two leaves another mistake, further up.
            try:
                return self.history.interpreter.parse(Source(above, _NAME)), text[len(above) :]
            except BayesError as error:
                start = min(error.span.start, len(above) - 1) if error.span else 0
                above = text[: text.rfind("\n", 0, start) + 1]
        return [], text

    def _problems(self, error: BayesError, statement: Span) -> list[Problem]:
        from bayesdsl.frontends.corrections.search import correct

        correct(error, statement.source, self.history.interpreter)
        return [problem_of(each, statement, self._place) for each in (error, *error.others)]

    def _syntax_problems(self) -> list[Problem]:
        """What has run is blanked out, so that the search for corrections does not read its files again."""
        if self._unread:
            done = self._source.text.removesuffix(self._unread)
            rest = Source(re.sub(".", " ", done) + self._unread, _NAME)
            try:
                self.history.interpreter.parse(rest)
            except BayesError as error:
                return self._problems(error, Span(rest, len(done), len(done)))
        return []

    def begin(self, text: str) -> Progress:
        self._source, self._place = Source(text, _NAME), Places(text)
        self._statements, self._unread = self._parsed(text)
        self._passages = deque(passage_card(each, self._place) for each in passages(self._source))
        PASSAGES.check(len(self._passages))
        self.history.keep_shared(self._statements)
        del self._results[len(self.history) :]
        return self._progress(self._cards())

    def advance(self) -> Progress:
        statement = self._statements[len(self.history)]
        try:
            STATEMENTS.check(len(self._results) + 1)
            answers = self.history.execute(statement)
            card = card_of(answers, statement.span, self._place) if answers else None
            SHOWN.check(sum(len(each["html"]) for each in [*self._cards(), card]) if card else 0)
        except BayesError as error:
            self.history.go_back(len(self._results))
            return Progress(cards=[], upcoming=None, problems=self._problems(error, statement.span))
        self._results.append((answers, card))
        return self._progress([card] if card else [])

    def _cards(self) -> list[Card]:
        return [card for _, card in self._results if card]

    def _with_passages(self, cards: list[Card], end: float) -> list[Card]:
        while self._passages and self._passages[0]["start"] < end:
            cards.append(self._passages.popleft())
        return sorted(cards, key=lambda card: card["start"])

    def _progress(self, cards: list[Card]) -> Progress:
        if len(self.history) < len(self._statements):
            span = self._statements[len(self.history)].span
            upcoming = Upcoming(line=span.line, end=self._place(span.start, span.end)["end"])
            return Progress(cards=self._with_passages(cards, upcoming["end"]), upcoming=upcoming, problems=[])
        problems = self._syntax_problems()
        end = problems[0]["start"] if problems else math.inf
        return Progress(cards=self._with_passages(cards, end), upcoming=None, problems=problems)

    def report(self, text: str) -> str:
        """As `bayesdsl --format html` writes it."""
        self.history.go_back(0)
        progress = self.begin(text)
        while progress["upcoming"]:
            progress = self.advance()
        for problem in progress["problems"]:
            raise BayesError(f"line {problem['line']} has a mistake, which must be put right first")
        return html.report([answer for answers, _ in self._results for answer in answers], [self._source])


def script_in(name: str, data: bytes) -> str:
    return files.script_from_bytes(data, name).text
