"""What an evaluation leaves besides its value: the assumptions that it made and the inputs that it read."""

import math
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from bayesdsl.model.overlap import SomePeople
from bayesdsl.symbolic.formula import Condition, Number, Truth, all_of


class Trace:
    """Traces of one kind with the same `key` are one. They are not dataclasses, which take long to define."""

    concerns_the_statement: ClassVar = False  # Then it is passed on even by work that is done apart.
    concerns_the_value: ClassVar = False  # Then it is kept with `ans`.

    @property
    def key(self) -> Hashable:
        return tuple(vars(self).values())

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class Assumption(Trace):
    concerns_the_value = True


class Note(Assumption):
    """A sentence for people. Nothing reads it to learn a fact."""

    def __init__(self, text: str) -> None:
        self.text = text


class IntervalNote(Note):
    concerns_the_statement = True  # So that a report gives it beside its intervals.


class Given(Assumption):
    """The value of P, N or a population's setting, and the name of the population that gave it, if it has one."""

    def __init__(self, name: str, value: Number, population: str) -> None:
        self.name = name
        self.value = value
        self.population = population


class Constraint(Assumption):
    """A limit on the unknowns, without which a declaration is impossible."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition


class Counted(Assumption):
    """Something rests on counts of people, or on other estimates."""


class Chosen(Assumption):
    """The counts chose one of so many `cuts`, or any set of so many `regions`. Any rows were of these `people`."""

    def __init__(self, choice: Hashable, people: frozenset[SomePeople], cuts: int = 1, regions: int = 1) -> None:
        self.choice = choice
        self.people = people
        self.cuts = cuts
        self.regions = regions


WIDENED_FOR_A_CHOICE = Note("The intervals are widened to allow for a choice that was made on the same counts.")
ALLOWS_FOR_A_CHOICE = Note("The interval allows for a choice that was made on the same counts.")


class CountedOn(Assumption):
    def __init__(self, people: SomePeople) -> None:
        self.people = people


def people_counted(traces: Traces) -> frozenset[SomePeople]:
    return frozenset(each.people for each in traces.of(CountedOn))


def chosen_among(traces: Traces, cuts: int = 1) -> float:
    """How many separate comparisons the choices amount to, with one more among so many `cuts`.

    Neighbouring cuts move together, so many count as only about ten times their logarithm. Sets of regions count in
    full. A choice that was made on some rows does not flatter what is counted on others.
    """
    counted = people_counted(traces)

    def flatters(choice: Chosen) -> bool:
        return not (choice.people and counted) or any(a.overlaps(b) for a in choice.people for b in counted)

    widest_last = sorted(filter(flatters, traces.of(Chosen)), key=lambda each: (each.regions, each.cuts))
    choices = {each.choice: each for each in widest_last}.values()  # One that is made in each group counts once.
    cuts *= math.prod(each.cuts for each in choices)
    return math.ldexp(min(cuts, 10 * math.log(cuts + 1)), min(sum(each.regions - 1 for each in choices), 100))


class Input(Trace):
    """What an estimate or a range is called where it was given."""

    def __init__(self, name: str, value: Number) -> None:
        self.name = name
        self.value = value


class Pooled(Assumption):
    """Something rests on a review, and so differs from one site to the next."""


class BaseRateRead(Trace):
    pass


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

    def update(self, others: Traces) -> None:
        self._found.update(others._found)

    def of[SomeTrace: Trace](self, kind: type[SomeTrace]) -> list[SomeTrace]:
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
