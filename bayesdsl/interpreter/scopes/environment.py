"""Everything that has been declared, with a way to take a failed statement back."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayesdsl.interpreter.scopes.values import Value
from bayesdsl.model.provenance import Traces
from bayesdsl.source import Span
from bayesdsl.syntax.ast import Statement, StatementKind

if TYPE_CHECKING:
    from bayesdsl.model.samples.columns import Column

Results = dict[Hashable, tuple[object, Traces]]  # What has been worked out, with the traces that it left.


class Remembered(NamedTuple):
    """`ans`, with the assumptions that it rests on, and what it came from in that `edition` of the declarations."""

    value: Value
    traces: Traces
    statement: Statement | None
    before: Remembered | StatementKind | None
    edition: int


LastAnswer = Remembered | StatementKind | None  # A kind of query stands for one that gave no single value.


class Declared(Enum):
    TEST = "test"
    TESTS = "list of tests"
    SCALE = "scale"
    DATA = "data"
    ACTION = "action"
    LET = "let"
    FUNCTION = "function"
    UNKNOWN = "unknown"
    PYTHON = "value"
    POPULATION = "population"
    COSTS = "costs"
    DEPENDENCE = "dependence"


class Slot(NamedTuple):
    """Something that `at` can set: a name, or a field of what is named; everywhere, or in one `population`."""

    name: str
    field: str = ""
    population: str = ""


class Pending:
    """A value that was read from outside, but still depends on where it is used."""


class Definition(NamedTuple):
    """What a name stands for: a statement to be worked out when it is used, or else a `value`.

    The statement keeps the `ans` that it was typed after.
    """

    kind: Declared
    name: str
    statement: Statement | None
    value: Value | Pending | None = None
    ans: LastAnswer = None

    @property
    def written(self) -> Statement:
        assert self.statement
        return self.statement


class InForce(NamedTuple):
    """What is declared that is not a name for a value."""

    populations: Mapping[str, Definition] = {}
    population: Definition | None = None
    costs: Definition | None = None
    dependences: tuple[Definition, ...] = ()
    actions: tuple[str, ...] = ()


class Environment:
    def __init__(self) -> None:
        self.names: dict[str, Definition] = {}
        self.in_force = InForce()
        self.ans: LastAnswer = None
        self.results: Results = {}  # Definitions worked out with no `at` in force.
        self.tables: dict[Hashable, Column] = {}  # Published tables, so that each stays one sample under any `at`.
        self.paths: dict[Span, Path] = {}  # Where each file name in a statement led.
        self.edition = 0  # Goes up whenever a name may have changed its meaning.
        self._undo: list[tuple[str, Definition | None]] = []

    def _changed(self) -> None:
        self.edition += 1
        self.results.clear()

    def define(self, name: str, definition: Definition | None) -> None:
        """None forgets the name."""
        self._undo.append((name, self.names.get(name)))
        if name in self.names:  # A new name cannot change the others, so a long script works nothing out twice.
            self._changed()
        self._put(name, definition)

    def _put(self, name: str, definition: Definition | None) -> None:
        if definition is None:
            self.names.pop(name, None)
        else:
            self.names[name] = definition

    def put_in_force(self, in_force: InForce) -> None:
        self.in_force = in_force
        self._changed()

    def names_of(self, kind: Declared) -> list[str]:
        return [name for name, each in self.names.items() if each.kind is kind]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        mark, before = len(self._undo), (self.in_force, self.ans)
        try:
            yield
        except BaseException:
            for name, old in reversed(self._undo[mark:]):
                self._put(name, old)
            del self._undo[mark:]
            self.in_force, self.ans = before
            self.results.clear()
            raise

    def forget_history(self) -> None:
        self._undo.clear()
