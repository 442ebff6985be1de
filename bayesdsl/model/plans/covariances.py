"""A pair of tests with declared covariances, and how its four cells are drawn for an interval."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any, NamedTuple, cast

from bayesdsl.errors import BayesError, listed
from bayesdsl.model.plans.events import Event, Result, opposite, replaced
from bayesdsl.model.plans.instruments import Pattern, Sitting, Spread, gathered
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.provenance import Input, IntervalNote
from bayesdsl.model.statistics.estimates import as_observed, estimates_in
from bayesdsl.model.statistics.intervals import critical_z
from bayesdsl.model.statistics.rates import Count, Membership, Rate, count_behind, shares_of_groups
from bayesdsl.symbolic.formula import (
    UNIT,
    Number,
    Ranged,
    all_of,
    clamped,
    compare,
    divide,
    maximum,
    minimum,
    ranges_in,
    substitute,
    symbols_in,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ZERO, Undefined, as_typed


class Member(NamedTuple):
    """A test in a group: it is positive when its one result is `when`."""

    name: str
    result: Result
    when: bool

    def rate(self, among: int, situation: Situation) -> Number:
        sitting = Sitting([self.result], [self.result], situation)
        return sitting.chance(self.result if self.when else opposite(self.result), among)


def pair_patterns(members: Sequence[Member], a: Number, b: Number, both: Number) -> Iterator[tuple[Pattern, Number]]:
    first, second = members
    cells = {(True, True): both, (True, False): a - both, (False, True): b - both, (False, False): 1 - a - b + both}
    for (x, y), chance in cells.items():
        yield {first.result: x == first.when, second.result: y == second.when}, chance


def value_in_words(value: Number) -> str:
    observed = as_observed(value)
    return " to ".join(map(written, observed.domain if isinstance(observed, Ranged) else [observed]))


_OF_ONE_STUDY = IntervalNote(
    "Counts of the same size are taken to be of the same people, and the covariance to be theirs."
)
_OF_TWO_STUDIES = IntervalNote("The tests' overlap is taken to be known no better than the less certain of them.")
_CLASSES = ("positives", "negatives")


class Pair:
    def __init__(self, members: Sequence[Member], covariances: tuple[Number, Number], situation: Situation) -> None:
        self.members = members
        self.results: Sequence[Result] = [each.result for each in members]
        self.covariances = covariances
        self.situation = situation

    def patterns(self, among: int) -> Iterator[tuple[Pattern, Number]]:
        a, b = (each.rate(among, self.situation) for each in self.members)
        covariance, names = self.covariances[among], listed(each.name for each in self.members)

        def impossible() -> BayesError:
            if symbols_in(*map(as_observed, (a, b, covariance))):
                return BayesError(f"cov{among + 1} is impossible with some or all of the rates that {names} may have")
            least, most = (
                as_observed(-minimum(a * b, (1 - a) * (1 - b))),
                as_observed(minimum(a * (1 - b), b * (1 - a))),
            )
            return BayesError(
                f"cov{among + 1}={written(covariance)} is impossible with the rates of {names}",
                f"it must lie from {written(least)} to {written(maximum(most, least))}",
            )

        both = a * b + covariance
        if isinstance(both, Undefined):
            return pair_patterns(self.members, a, b, both)
        cells = pair_patterns(self.members, a, b, both)
        self.situation.require(all_of(compare(">=", chance, ZERO) for _, chance in cells), impossible)
        if estimates_in(a, b) and covariance != 0 and not self.study_size(among):
            both = _drawn_together(a, b, covariance)
            for overlap in set(estimates_in(both)) - set(estimates_in(a, b, covariance)):
                self.situation.provenance.leave(Input(f"the overlap of {names} among {_CLASSES[among]}", overlap))
                self.situation.provenance.leave(_OF_TWO_STUDIES)
        first, second = map(value_in_words, self.covariances)
        self.situation.provenance.note(
            f"{names} have the declared covariances: {first} among positives, {second} among negatives."
        )
        return pair_patterns(self.members, a, b, both)

    def study_size(self, among: int) -> int:
        """0 unless both rates are counts of one size, and the covariance is of whole people, give or take rounding."""
        first, second = (count_behind(each.rate(among, self.situation)) for each in self.members)
        covariance = as_observed(self.covariances[among])
        if not (first and second and first.size == second.size and isinstance(covariance, Fraction) and covariance):
            return 0
        both = Fraction(first.hits * second.hits, first.size) + covariance * first.size
        cells = [round(both), first.hits - round(both), second.hits - round(both)]
        is_near = abs(both - cells[0]) <= Fraction(1, 10) and all([*cells, first.size - sum(cells)])
        return first.size if both == cells[0] or is_near else 0

    def spread(self, event: Event, among: int) -> Spread:
        provenance, size = self.situation.provenance, self.study_size(among)
        if not size and len(self.results) == 1:
            return Sitting(self.results, [event], self.situation).spread(event, among)
        patterns = list(self.patterns(among))
        if not size:
            found = gathered(event, iter(patterns))
            return {left: clamped(share, UNIT) if estimates_in(share) else share for left, share in found.items()}
        provenance.leave(_OF_ONE_STUDY)
        study = tuple(estimates_in(*(each.rate(among, self.situation) for each in self.members)))
        lefts, shares = zip(*((replaced(event, x), as_typed(as_observed(share))) for x, share in patterns), strict=True)
        found = _counted_together(lefts, shares, size, study, among)
        names = listed(each.name for each in self.members)
        for estimate in estimates_in(*found.values()):
            provenance.leave(Input(f"the table of {names} among {_CLASSES[among]}", estimate))
        return found


def _people_behind(rate: Number) -> Fraction:
    """How many people a count would need for its interval to be as narrow."""
    from bayesdsl.model.statistics import inference

    if count := count_behind(rate):
        return Fraction(count.size)
    lower, upper = inference.interval(rate)[:2]
    return Fraction(max(1, round((lower + upper) * (2 - lower - upper) * (critical_z(0.95) / (upper - lower)) ** 2)))


def _drawn_together(a: Number, b: Number, covariance: Number) -> Number:
    """The chance of both, from the pair's rarest result and the share of those with it who pass the other test.

    A covariance that was held fixed would freeze that cell, so the share is a count in a study of the smaller size.
    Some draws then exceed the other test's rate. Holding them back would make the intervals too narrow.
    """
    middles = {each: (each.domain.lower + each.domain.upper) / 2 for each in ranges_in(a, b, covariance)}

    def usual(value: Number) -> Any:
        return as_observed(substitute(value, middles))

    both = a * b + covariance
    sides = [(a, both, ZERO), (b, both, ZERO), (1 - a, b - both, b), (1 - b, a - both, a)]
    if not all(isinstance(usual(each), Fraction | float) for each in (a, b, covariance)):
        return both
    rarest, cell, whole = min(sides, key=lambda side: usual(side[0]))
    share = substitute(divide(cell, rarest), {each: each.observed for each in estimates_in(a, b)})
    people = min(_people_behind(substitute(each, middles)) for each in (a, b) if estimates_in(each))
    size, hits = people * as_typed(usual(rarest)), people * as_typed(usual(cell))
    counted = Rate.counted(cast(Any, Count)(min(max(hits, 0), size), size), (a, b))
    cell = rarest * (counted + (share - counted.observed) if size else counted)
    return cell if whole is ZERO else whole - cell


class _Cells(Membership):
    """Its rows are the four cells, so they are all that anyone could be."""

    def implies(self, other: Membership) -> bool:
        return bool((self.counted == other.counted).all() and not (self.hit & ~other.hit).any())


def _counted_together(
    lefts: Sequence[Event], shares: Sequence[Fraction], size: int, study: Hashable, among: int
) -> Spread:
    """From a pair's four cells in one study. Taking its covariance as exact would lose most of the sampling error."""
    import numpy as np

    both = round(shares[0] * size)
    people = np.array([both, *(int((shares[0] + each) * size) - both for each in shares[1:3]), 0])
    people[-1] = size - people.sum()
    groups = {left: np.array([each == left for each in lefts]) for left in lefts}
    found = shares_of_groups(list(groups.values()), people, study, among, (study, tuple(lefts)), _Cells)
    # A covariance that was rounded does not give whole people, and the estimates still stand at its figures.
    errors = (sum(compress(shares, cells), ZERO) - Fraction(int(people @ cells), size) for cells in groups.values())
    return {
        left: clamped(share + error, UNIT) if error else share
        for left, share, error in zip(groups, found, errors, strict=True)
    }
