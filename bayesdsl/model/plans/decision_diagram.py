"""The chance of an event, by an ordered decision diagram that is built as it is needed.

The event is expanded on one independent group of results at a time (Shannon's expansion), and paths that leave the
same question open are merged. So a vote of n tests takes about n^2 steps, and never lists 2^n outcomes. Source:
"BDD", in NIST's Dictionary of Algorithms and Data Structures.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Protocol

from bayesdsl import limits
from bayesdsl.model.plans.events import Event, OpenEvent, Result, results_in
from bayesdsl.model.plans.instruments import Sitting, Spread
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.provenance import Provenance, Traces
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import ONE, ZERO


class Level(Protocol):
    """Results that are independent of all others, within each class."""

    @property
    def results(self) -> Sequence[Result]: ...

    def spread(self, event: Event, among: int) -> Spread: ...


def sittings(events: Sequence[Event], situation: Situation, by_purchase: bool = False) -> list[Sitting]:
    found: dict[Hashable, list[Result]] = {}
    for result in results_in(*events):
        found.setdefault(result.purchase if by_purchase else (result.instrument.key, result.sitting), []).append(result)
    return [Sitting(each, events, situation) for each in found.values()]


class Diagram:
    """For one class of people. It keeps the chance of each question left open, which other events often share."""

    def __init__(self, levels: Sequence[Level], among: int, provenance: Provenance) -> None:
        self._levels = [(level, frozenset(level.results), Traces()) for level in levels]
        self._among = among
        self._provenance = provenance
        self._chances: dict[Event, Number | None] = {True: ONE, False: None}  # None if no path brings it about.

    def chance(self, event: Event) -> Number:
        if isinstance(event, bool):
            return ONE if event else ZERO
        spreads: list[tuple[Event, Spread]] = []
        pending = {} if event in self._chances else {event: None}
        for level, results, traces in self._levels:
            if ready := [each for each in pending if not each.results.isdisjoint(results)]:
                with self._provenance.apart() as left_here:
                    for each in ready:
                        del pending[each]
                        spreads.append((each, spread := level.spread(each, self._among)))
                        pending |= {x: None for x in spread if isinstance(x, OpenEvent) and x not in self._chances}
                traces.update(left_here)
                limits.PLAN_STATES.check(len(pending))
            if not event.results.isdisjoint(results):
                self._provenance.traces.update(traces)
        for question, spread in reversed(spreads):
            self._chances[question] = _weighted(spread, self._chances)
        return ZERO if (chance := self._chances.get(event)) is None else chance


def _weighted(spread: Spread, later: dict[Event, Number | None]) -> Number | None:
    chance = None
    for left, share in spread.items():
        if (rest := later.get(left)) is not None:
            term = share if rest is ONE else share * rest
            chance = term if chance is None else chance + term
    return chance


def expanded(spread: dict[Event, Any], level: Level, among: int) -> dict[Event, Any]:
    """Learn one level's results, and keep nothing behind, so the weights can be arrays. Paths that fail are dropped."""
    after: dict[Event, Any] = {}
    for event, chance in spread.items():
        involved = isinstance(event, OpenEvent) and not event.results.isdisjoint(level.results)
        for left, share in (level.spread(event, among) if involved else {event: ONE}).items():
            if left is not False:
                weight = chance if share is ONE else chance * share
                after[left] = after[left] + weight if left in after else weight
    limits.PLAN_STATES.check(len(after))
    return after


def names_of(levels: Iterable[Level]) -> list[str]:
    return [
        level.results[0].subject or level.results[0].label for level in levels if level.results[0].instrument.is_test
    ]
