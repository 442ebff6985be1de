"""What an evaluation leaves besides its value: the assumptions that it made and the inputs that it read."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from bayesdsl.model.overlap import SomePeople
from bayesdsl.symbolic.formula import Condition, Number, Truth, all_of


class Trace:
    concerns_the_statement: ClassVar = False  # Then it is passed on even by work that is done apart.
    concerns_the_value: ClassVar = False  # Then it is kept with `ans`.


class Assumption(Trace):
    concerns_the_value = True


@dataclass(frozen=True)
class Note(Assumption):
    """A sentence for people. Nothing reads it to learn a fact."""

    text: str


@dataclass(frozen=True)
class Given(Assumption):
    """The value of P or N, and the name of the population that gave it, if it has one."""

    name: str
    value: Number
    population: str


@dataclass(frozen=True)
class Constraint(Assumption):
    """A limit on the unknowns, without which a declaration is impossible."""

    condition: Condition


@dataclass(frozen=True)
class Counted(Assumption):
    """Something rests on counts of people, or on other estimates."""


@dataclass(frozen=True)
class Chosen(Assumption):
    """A cut or a plan was chosen `among` so many, on the counts. If those were rows, they were these `people`."""

    among: int
    people: frozenset[SomePeople] = frozenset()


@dataclass(frozen=True)
class CountedOn(Assumption):
    people: SomePeople


def chosen_among(traces: "Traces") -> int:
    """A choice that was made on some rows does not flatter what is counted on others."""
    counted = [each.people for each in traces.of(CountedOn)]

    def flatters(choice: Chosen) -> bool:
        return not (choice.people and counted) or any(a.overlaps(b) for a in choice.people for b in counted)

    return math.prod({each.among for each in traces.of(Chosen) if flatters(each)})


@dataclass(frozen=True)
class Input(Trace):
    """What an estimate or a range is called where it was given."""

    name: str
    value: Number


@dataclass(frozen=True)
class Pooled(Assumption):
    """Something rests on a review, and so differs from one site to the next."""


@dataclass(frozen=True)
class BaseRateRead(Trace):
    pass


SomeTrace = TypeVar("SomeTrace", bound=Trace)


class Traces:
    """In the order in which they were left, each once."""

    __slots__ = ("_found",)

    def __init__(self, traces: Iterable[Trace] = ()) -> None:
        self._found = dict.fromkeys(traces)

    def __iter__(self) -> Iterator[Trace]:
        return iter(self._found)

    def __contains__(self, trace: Trace) -> bool:
        return trace in self._found

    def add(self, trace: Trace) -> None:
        self._found[trace] = None

    def update(self, others: "Traces") -> None:
        self._found.update(others._found)

    def of(self, kind: type[SomeTrace]) -> list[SomeTrace]:
        return [each for each in self._found if isinstance(each, kind)]

    @property
    def constraint(self) -> Truth:
        return all_of(each.condition for each in self.of(Constraint))


class Provenance:
    """Collects the traces of one statement."""

    def __init__(self) -> None:
        self.traces = Traces()

    def leave(self, trace: Trace) -> None:
        self.traces.add(trace)

    def note(self, text: str) -> None:
        if text:
            self.traces.add(Note(text))

    @contextmanager
    def apart(self) -> Iterator[Traces]:
        """Collect traces separately. They reach the answer only if the caller passes them on."""
        outer, self.traces = self.traces, Traces()
        try:
            yield self.traces
        finally:
            for trace in self.traces:
                if trace.concerns_the_statement:
                    outer.add(trace)
            self.traces = outer

    @contextmanager
    def watched(self) -> Iterator[Traces]:
        """The same, but they do reach the answer."""
        with self.apart() as traces:
            yield traces
        self.traces.update(traces)
