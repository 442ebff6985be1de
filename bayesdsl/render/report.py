"""A report for others to read: its title, its inputs, and then headings, prose and answers in the script's order."""

import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, cast

from bayesdsl import files
from bayesdsl.answers import Advice, Answer, Block, Paragraph, Table
from bayesdsl.errors import BayesError
from bayesdsl.host import deep_stack
from bayesdsl.source import Source, Span
from bayesdsl.syntax.ast import Literal, Statement, StatementKind, text_of
from bayesdsl.syntax.parser import parse
from bayesdsl.syntax.prose import Passage, passages, text_without_comments

_DECLARATIONS = {
    StatementKind.TEST, StatementKind.POPULATION, StatementKind.USE, StatementKind.COSTS, StatementKind.UNKNOWN,
    StatementKind.LET, StatementKind.DEPENDENCE, StatementKind.SCALE, StatementKind.DATA, StatementKind.ACTION,
}  # fmt: skip
_SILENT = {*_DECLARATIONS, StatementKind.ASSERT, StatementKind.RESET}


class Written(NamedTuple):
    """An answer, in the format of the report."""

    span: Span
    text: str


class Changes(NamedTuple):
    """Declarations between answers. They are shown in their place too, since they hold only from there on."""

    lines: list[str]


Part = Passage | Changes | Written


def _without_advice(block: Block) -> list[Block]:
    if not isinstance(block, Paragraph):
        return [block]
    parts = [part for part in block.parts if not isinstance(part, Advice)]
    return [block._replace(parts=parts)] if any(part != "" for part in parts) else []


def _for_readers(answer: Answer) -> Answer:
    answer = copy(answer)
    answer.blocks = [each for block in [*answer.blocks, *answer.notes] for each in _without_advice(block)]
    answer.notes = []
    return answer


def _included(statement: Statement) -> Source:
    name = statement.subjects[0]
    assert isinstance(name, Literal)
    return files.read_script(files.local_path(str(name.value), statement.span.source.folder))


def _in_order(source: Source, within: Sequence[str] = ()) -> Iterator[Passage | Statement]:
    """With each included script in its place."""
    parts: list[Passage | Statement] = [*passages(source), *parse(source)]
    for each in sorted(parts, key=lambda part: part.start if isinstance(part, Passage) else part.span.start):
        if isinstance(each, Statement) and each.kind is StatementKind.INCLUDE:
            inner = _included(each)
            if (name := os.path.realpath(inner.name)) in within:
                raise BayesError(f"{inner.name} includes itself")
            yield from _in_order(inner, [*within, name])
        else:
            yield each


def _is_at(statement: Statement, span: Span) -> bool:
    """An included script is read afresh, so it is known by its text."""
    return statement.span.start == span.start and statement.span.source.text == span.source.text


def _input(statement: Statement) -> tuple[str, str]:
    """What it is called, and what was given for it, as typed."""
    names, domain = ", ".join(each.name for each in statement.names), statement.clauses.get("domain")
    if statement.kind is StatementKind.LET:
        name, _, value = text_of(statement)[len("let") :].partition("=")
        return name.strip(), value.strip()
    if statement.kind is StatementKind.USE:
        return "population in use", names
    fields = (f"{text_of(each.key)} = {text_of(each.value)}" for each in statement.fields)
    return f"{statement.kind} {names}".strip(), text_of(domain) if domain else ", ".join(fields) or "no figures given"


class Report:
    """Nothing past the last answer is an input, and nothing past a question with no answer was run."""

    def __init__(self, sources: Sequence[Source], answers: Sequence[Written]) -> None:
        self.body: list[Part] = []
        self._inputs: list[Statement] = []
        self._pending, self._has_answered = deque(answers), False
        for source in sources:
            self._read(source)
        while self._pending:  # Its script was not among the sources.
            left = len(self._pending)
            self._read(self._pending[0].span.source)
            if len(self._pending) == left:
                self.body.append(self._pending.popleft())
        headings = [each for each in self.body if isinstance(each, Passage) and each.is_heading]
        self.title = headings[0].text if headings else ""
        self.body = [each for each in self.body if not headings or each is not headings[0]]
        self.preface = list(takewhile(lambda each: isinstance(each, Passage) and not each.is_heading, self.body))
        del self.body[: len(self.preface)]

    def _read(self, source: Source) -> None:
        with suppress(BayesError):  # The run stopped at the same mistake, and has reported it.
            for each in _in_order(source):
                if isinstance(each, Passage):
                    self.body.append(each)
                elif self._pending:
                    self._take(each)
                elif each.kind not in _SILENT:
                    return

    def _take(self, statement: Statement) -> None:
        if statement.kind in _DECLARATIONS:
            self._inputs.append(statement)
        if _is_at(statement, self._pending[0].span):
            self.body.append(self._pending.popleft())
            self._has_answered = True
        elif self._has_answered and statement.kind is not StatementKind.ASSERT:
            earlier = cast(Changes, self.body.pop()).lines if isinstance(self.body[-1], Changes) else []
            earlier.append(text_without_comments(statement.span))
            self.body.append(Changes(earlier))

    @property
    def inputs(self) -> Table | None:
        rows = list(map(_input, self._inputs))
        times = Counter(name for name, _ in rows)
        several_files = len({each.span.source.name for each in self._inputs}) > 1

        def since(span: Span) -> str:
            return f" (from line {span.line}{f' of {Path(span.source.name).name}' if several_files else ''})"

        named = [
            [name + (since(each.span) if times[name] > 1 else ""), value]
            for (name, value), each in zip(rows, self._inputs, strict=True)
        ]
        return Table("inputs", ["Input", "As given"], named) if named else None


class ReportFormat:
    """Answers are held back until the close, since the table of inputs comes first."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._reported = 0
        self._answers: list[Written] = []

    def write_answer(self, answer: Answer) -> str:
        raise NotImplementedError

    def write_report(self, report: Report, sources: Sequence[Source]) -> Iterator[str]:
        raise NotImplementedError

    def answer(self, answer: Answer) -> Iterator[str]:
        self._answers.append(Written(answer.span, self.write_answer(_for_readers(answer))))
        yield from ()

    def closing(self) -> Iterator[str]:
        sources, answers = self._sources[self._reported :], self._answers
        self._reported, self._answers = len(self._sources), []
        with deep_stack():
            report = Report(sources, answers)
        yield from self.write_report(report, sources)
