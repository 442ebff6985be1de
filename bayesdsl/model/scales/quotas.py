"""Filling a quota from regions taken in order, with a random draw in the last."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.events import Event, Result, either, every, opposite
from bayesdsl.model.plans.instruments import Cut, Instrument, Pattern, RatedTest, Sitting, nested_patterns
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CLASSES
from bayesdsl.model.statistics.estimates import as_observed, plain
from bayesdsl.model.statistics.rates import Count, Rate
from bayesdsl.solver import counterexample
from bayesdsl.symbolic.formula import Formula, Number, compare, divide, maximum, minimum, multiply, total
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import ONE, ZERO, Undefined


class Region(NamedTuple):
    name: str
    event: Event
    p1: Number
    p2: Number


def share_taken(room: Number, size: Number) -> Number:
    """Of a region, when so much of the quota is left."""
    return ZERO if size == 0 else maximum(ZERO, minimum(ONE, divide(room, size)))


def _shares_taken(regions: Sequence[Region], quota: Number, prevalence: Number) -> Iterator[Number]:
    taken: Number = ZERO
    for region in regions:
        size = prevalence * region.p1 + (1 - prevalence) * region.p2
        yield share_taken(quota - taken, size)
        taken += size


class _RandomOrder(Instrument):
    """Of the people in one region. Every quota takes them in this order, so a smaller one lies within a larger."""

    is_test = False

    def __init__(self, region: Hashable) -> None:
        self.key = self.family = (_RandomOrder, region)

    def patterns(self, sitting: Sitting, among: int) -> Iterator[tuple[Pattern, Number]]:
        return nested_patterns(sitting.results, lambda cut: -cut.at)


def drawn_from(event: Event, share: Number, quota: Number, region: Hashable = None) -> Event:
    """Even a draw that is certain stays in the event, so that a quota is never the same event as a cut."""
    return every(event, Result(_RandomOrder(region or event), Cut(quota, -share, False), "a random draw"))


def note_the_rival(situation: Situation) -> None:
    real = percent(as_observed(situation.prevalence))
    situation.provenance.note(f"If the quota must be filled, its own rival is a random draw, whose ppv is {real}.")


def fill(regions: Sequence[Region], quota: Number, situation: Situation) -> Event:
    shares = list(zip(regions, _shares_taken(regions, quota, situation.prevalence), strict=True))
    taken = [(region, share) for region, share in shares if share != 0] or shares[:1]
    situation.provenance.note(
        _description([(region.name, as_observed(share)) for region, share in taken], as_observed(quota))
    )
    note_the_rival(situation)
    return either(*(drawn_from(region.event, share, quota) for region, share in taken))


class _RefilledQuota(RatedTest):
    def check_beside_its_family(self) -> None:
        raise BayesError(
            "a quota has an interval only where it is the plan's one test from those rows",
            "write it as the cut that fills it",
        )


def refilled(
    running: Callable[[int], Sequence[int]], size: int, quota: Number, sample: Instrument, situation: Situation
) -> Event:
    """The same rule for an interval: the regions' rates are estimates, and each draw of them fills the quota anew.

    `running(k)` is how many of each class lie in the first k of `size` regions. Those far from the edge of the
    quota are merged, since the edge seldom moves that far.
    """
    totals, prevalence = running(size), situation.prevalence
    here, wanted = (plain(as_observed(each), "an interval for a quota") for each in (prevalence, quota))

    def overflows(count: int) -> bool:
        positives, negatives = running(count)
        return here * positives / totals[0] + (1 - here) * negatives / totals[1] > wanted

    edge = bisect_left(range(size), True, key=overflows)
    reaches = [0, 1, *(round(size ** (step / 8)) for step in range(1, 9))]
    stops = sorted({min(max(edge + side * reach, 0), size) for reach in reaches for side in (-1, 1)})
    division = (quota, tuple(tuple(running(stop)) for stop in stops))
    rates: list[list[Number]] = [[], []]
    for among in CLASSES:
        left: Number = ONE  # A region's rate is its share of those who are left, and such shares are independent.
        for start, stop in pairwise(stops):
            passed = running(start)[among]
            share: Number = ONE
            if stop < size and passed < totals[among]:
                identity = (sample.key, division, among, stop)
                share = Rate.counted(Count(running(stop)[among] - passed, totals[among] - passed), identity)
                share.source, share.people = (sample.key, division), frozenset([(sample.key, among)])
            rates[among].append(left * share)
            left *= 1 - share
    regions = [Region("", True, p1, p2) for p1, p2 in zip(*rates, strict=True)]
    shares = list(_shares_taken(regions, quota, prevalence))
    p1, p2 = (total(map(multiply, shares, rates[among], strict=True)) for among in CLASSES)
    return drawn_from(
        Result(_RefilledQuota(division, (p1, p2), sample.price, family=sample.family), None, "the quota"), ONE, quota
    )


def _description(drawn: list[tuple[str, Number]], quota: Number) -> str:
    if any(isinstance(share, Formula | Undefined) for _, share in drawn):
        return f"The quota takes, in this order until it is full: {listed(name for name, _ in drawn)}."
    whole = [name for name, share in drawn if share == 1]
    steps = [f"everyone with {listed(whole, 'or')}"] if whole else []
    steps += [f"a random {percent(share)} of those with {name}" for name, share in drawn if share not in (0, 1)]
    return f"A quota of {percent(quota)} of the population takes {', and '.join(steps) or 'no one'}."


def select_by_test(test: Test, use: Performance, quota: Number) -> Event:
    name, event = test.name, test.event
    if use.other_actions:
        raise BayesError(
            f"select takes a test with two results, and {name} can also end in {use.other_actions[0].name}"
        )
    regions = [
        Region(f"{name} positive", event, use.p1, use.p2),
        Region(f"{name} negative", opposite(event), use.q1, use.q2),
    ]
    for rates, ordered in (((use.p1, use.p2), regions), ((use.p2, use.p1), regions[::-1])):
        if counterexample(as_observed(compare(">=", *rates))) is None:
            return fill(ordered, quota, use.situation)
    raise Undecided(f"select must know whether p1 or p2 of {name} is the greater", "give both rates numbers or ranges")
