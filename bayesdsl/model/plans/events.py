"""Events: yes-or-no questions about one person's results. They say nothing of who is given what."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import ClassVar
from weakref import WeakValueDictionary

from bayesdsl import limits
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import ZERO

_FEW_PARTS = 3  # So few are quicker to make again than to look up.


class ResultSource:
    """What an event needs to know of an instrument."""

    key: Hashable
    family: Hashable  # Instruments of one family are one test, or describe the same people: never independent.
    price: Number = ZERO
    is_test = True  # Or else it is a random draw.

    def measurement(self, reading: Hashable) -> Hashable:
        """Readings with the same measurement come from giving one test."""
        return None

    def measurements_behind(self, reading: Hashable) -> Collection[Hashable]:
        """Its own, and any that it is worked out from."""
        return [self.measurement(reading)]


class Parts:
    """The events that another is made of. Votes on the same parts share these, so a step costs the same at any size."""

    _made: ClassVar[WeakValueDictionary[tuple[int, ...], Parts]] = WeakValueDictionary()

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = tuple(events)
        self._hash = hash(self.events)
        open_ = [each for each in events if isinstance(each, OpenEvent)]
        self.results: frozenset[Result] = frozenset().union(*[each.results for each in open_])
        self.size: int = sum(each.size for each in open_)
        self._after: dict[Hashable, tuple[Parts, int]] = {}
        limits.PLAN_PARTS.check(1 + self.size)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parts) and self.events == other.events

    @staticmethod
    def still_open(events: Sequence[Event]) -> tuple[Parts, int]:
        """Those that are not settled, and how many of the others hold."""
        open_ = [each for each in events if not isinstance(each, bool)]
        held = sum(each is True for each in events)
        if len(open_) <= _FEW_PARTS:
            return Parts(open_), held
        identities = tuple(map(id, open_))  # Equal results may differ in their labels.
        return Parts._made.get(identities) or Parts._made.setdefault(identities, Parts(open_)), held

    def after(self, results: Mapping[Result, Event]) -> tuple[Parts, int]:
        """`still_open`, once some results are replaced. What follows from one test's outcome is kept."""
        key = tuple(results.items()) if len(results) == 1 else None
        if (found := self._after.get(key)) is None:
            found = Parts.still_open([replaced(each, results) for each in self.events])
            if key and isinstance(key[0][1], bool):
                self._after[key] = found
        return found


class OpenEvent:
    """An event that is not yet settled. Those with equal keys are the same event."""

    def __init__(self, key: Hashable, parts: Parts) -> None:
        self._key = key
        self._hash = hash(key)
        self.parts = parts.events
        self.results = parts.results
        self.size = 1 + parts.size

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, OpenEvent) and self._hash == other._hash and self._key == other._key)


Event = OpenEvent | bool
_NO_PARTS = Parts(())


class Result(OpenEvent):
    """One yes-or-no reading of an instrument. Each retest adds a mark to `sitting`."""

    def __init__(
        self,
        instrument: ResultSource,
        reading: Hashable,
        label: str,
        opposite_label: str = "",
        sitting: tuple[Hashable, ...] = (),
        subject: str = "",
    ):
        super().__init__((instrument.key, reading, sitting), _NO_PARTS)
        self.instrument = instrument
        self.reading = reading
        self.label = label
        self.opposite_label = opposite_label
        self.sitting = sitting
        self.subject = subject  # For a cut, the scale.
        self.results = frozenset([self])

    @property
    def purchase(self) -> Hashable:
        """Results with the same purchase come from one test, given and paid for once."""
        return self.instrument.key, self.instrument.measurement(self.reading), self.sitting

    @property
    def kind_of_test(self) -> tuple[Hashable, Hashable]:
        """The same for a retest, and whatever its rates are."""
        return self.instrument.family, self.instrument.measurement(self.reading)

    def needs(self, test: Result) -> bool:
        """Whether it takes that test to get this result, at whatever sitting."""
        family, measurement = test.kind_of_test
        return self.instrument.family == family and measurement in self.instrument.measurements_behind(self.reading)

    def relabelled(self, label: str, *marks: Hashable) -> Result:
        return Result(self.instrument, self.reading, label, sitting=self.sitting + marks)


class Threshold(OpenEvent):
    """From `least` to `most` of the parts hold."""

    def __init__(self, parts: Parts, least: int, most: int) -> None:
        super().__init__((parts, least, most), parts)
        self.voters = parts
        self.least = least
        self.most = most

    @property
    def is_negation(self) -> bool:
        return len(self.parts) == 1 and self.most == 0


class Conditional(OpenEvent):
    """The second part if the first holds, and otherwise the third."""

    def __init__(self, first: Event, if_so: Event, if_not: Event) -> None:
        super().__init__((Conditional, first, if_so, if_not), Parts((first, if_so, if_not)))


def threshold(parts: Sequence[Event], least: int, most: int) -> Event:
    return _vote(*Parts.still_open(parts), least, most)


def _vote(open_: Parts, settled: int, least: int, most: int) -> Event:
    size = len(open_.events)
    least, most = max(least - settled, 0), min(most - settled, size)
    if least > most or (least, most) == (0, size):
        return least <= most
    return open_.events[0] if size == least == 1 else Threshold(open_, least, most)


def every(*parts: Event) -> Event:
    return threshold(parts, len(parts), len(parts))


def either(*parts: Event) -> Event:
    return threshold(parts, 1, len(parts))


def also(so_far: Event, event: Event) -> Event:
    """`every`, kept flat for a long run of events."""
    parts = so_far.parts if isinstance(so_far, Threshold) and so_far.least == len(so_far.parts) else (so_far,)
    return every(*parts, event)


def opposite(event: Event) -> Event:
    return event.parts[0] if isinstance(event, Threshold) and event.is_negation else threshold([event], 0, 0)


def conditional(first: Event, if_so: Event, if_not: Event) -> Event:
    if isinstance(first, bool) or (isinstance(if_so, bool) and if_so is if_not):
        return if_so if first else if_not
    return Conditional(first, if_so, if_not)


def replaced(event: Event, results: Mapping[Result, Event]) -> Event:
    """The event with some results known, or exchanged for others."""
    if isinstance(event, bool) or results.keys().isdisjoint(event.results):
        return event
    if isinstance(event, Result):
        return results[event]
    if isinstance(event, Threshold):
        return _vote(*event.voters.after(results), event.least, event.most)
    first = replaced(event.parts[0], results)
    if isinstance(first, bool):
        return replaced(event.parts[1 if first else 2], results)
    return conditional(first, replaced(event.parts[1], results), replaced(event.parts[2], results))


def results_in(*events: Event) -> list[Result]:
    """Each result once, in the order written."""
    found: dict[Result, None] = {}
    pending = list(events[::-1])
    while pending:
        if isinstance(event := pending.pop(), Result):
            found.setdefault(event)
        elif isinstance(event, OpenEvent) and not event.results <= found.keys():
            pending += event.parts[::-1]
    return list(found)
