"""Running statements one after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

from bayesdsl import files, limits
from bayesdsl.answers import Answer, Picture
from bayesdsl.errors import BayesError
from bayesdsl.host import deep_stack
from bayesdsl.interpreter.declarations.definitions import declare_implied_tests
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.handlers import handler_of
from bayesdsl.interpreter.scopes.environment import Environment
from bayesdsl.interpreter.scopes.values import Cohorts, heading_of
from bayesdsl.interpreter.statements import COMMANDS, QUERIES
from bayesdsl.model.provenance import Traces
from bayesdsl.source import Source
from bayesdsl.symbolic import scalars
from bayesdsl.syntax.ast import Statement, StatementKind
from bayesdsl.syntax.parser import parse

_TAKE_GROUPS = (StatementKind.ARGMAX, StatementKind.ARGMIN, StatementKind.PLOT)  # Their handlers see to `by`.


@contextmanager
def room_to_nest() -> Iterator[None]:
    try:
        with deep_stack():
            yield
    except RecursionError:
        raise limits.NESTING.error() from None
    except OverflowError:
        raise scalars.out_of_range() from None
    except MemoryError:
        raise BayesError("there is not enough memory for this") from None


class _OtherPeople(Exception):
    """A statement was counted on the wrong people: its parts on different ones, or on too few with some scores."""


def _narrower_cohorts(traces: Traces) -> Cohorts:
    if sum(trace.concerns_the_statement for trace in traces) < 2:
        return {}
    from bayesdsl.model.scales.missing.cohorts import shared_cohorts
    from bayesdsl.model.scales.missing.verification import corrected_cohorts

    return corrected_cohorts(traces) or shared_cohorts(traces)


def _answer(execution: Execution) -> Answer | list[Answer] | None:
    handler, overrides = handler_of(execution.statement.kind), execution.query.overrides
    if not overrides.by or execution.statement.kind in _TAKE_GROUPS:
        return handler(execution)
    from bayesdsl.reports.groups import groups_report

    answers = execution.for_each_group(lambda own: cast(Answer, handler(own)))
    return groups_report(heading_of(overrides.by), *answers)


class Interpreter:
    """`draw` turns a picture into a file's bytes. With `confirms`, a declaration says what it declared."""

    def __init__(self, draw: Callable[[Picture, str], bytes]) -> None:
        self.draw = draw
        self.confirms = False
        self.environment = Environment()
        self.journal: list[Statement] = []  # What succeeded, for `save`.
        self.script: Sequence[Statement] = ()  # Those of the text that is being run.
        self.including: list[Path] = []
        self.includes = 0

    def parse(self, source: Source) -> list[Statement]:
        with room_to_nest():
            return parse(source)

    def run(self, source: Source) -> Iterator[Answer]:
        """The whole text is parsed before any of it runs. It stops at the first error."""
        self.script = self.parse(source)
        for statement in self.script:
            yield from self.run_statement(statement)

    def run_statement(self, statement: Statement) -> list[Answer]:
        """One that stands by itself, and not inside an include."""
        self.includes = 0
        answers = self.execute(statement)
        self.environment.forget_history()
        return answers

    def answer_to_query(self, execution: Execution) -> Answer | None:
        """For a statement that wraps a query."""
        found = handler_of(execution.query.kind)(execution)
        return found if isinstance(found, Answer) else None

    def _on_one_set_of_people(self, statement: Statement) -> list[Answer]:
        cohorts: Cohorts = {}
        while True:
            execution = Execution(self, statement, cohorts)
            with suppress(_OtherPeople), self.environment.transaction():
                try:
                    declare_implied_tests(execution)
                    answers = execution.finished(_answer(execution))
                except BayesError:  # It may have come of counting the wrong people.
                    if not (narrower := _narrower_cohorts(execution.provenance.traces)):
                        raise
                else:
                    if not (narrower := _narrower_cohorts(execution.provenance.traces)):
                        for path, picture in execution.pictures.items():
                            files.write(path, picture)
                        return answers
                cohorts = {**cohorts, **narrower}
                raise _OtherPeople

    def execute(self, statement: Statement) -> list[Answer]:
        """A statement that fails, or is interrupted, changes nothing."""
        journal, mark, ans = self.journal, len(self.journal), self.environment.ans
        is_command = statement.kind in COMMANDS
        try:
            with room_to_nest():
                answers = self._on_one_set_of_people(statement)
        except BaseException as error:
            self.journal = journal
            del journal[mark:]
            if isinstance(error, BayesError):  # An included statement has already taken its own blame.
                (error.at if is_command else error.during)(statement.span)
            raise
        if statement.kind in QUERIES and answers and self.environment.ans is ans:
            self.environment.ans = statement.kind
        if not is_command:
            self.journal.append(statement)
        return answers
