"""Counted rates, such as 49 of 89.

Rates from the same rows are drawn together, by the Bayesian bootstrap. Source: the manual of `BayesianBootstrap`, in
R's LaplacesDemon.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, Self

from bayesdsl import limits
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Draws, Estimate, Method, estimates_in
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import UNIT, Number, symbol_of
from bayesdsl.symbolic.scalars import HALF, ONE, Array, Undefined


class Count(NamedTuple):
    """For a study that is only planned, these are the counts expected, which need not be whole."""

    hits: int
    size: int

    def __str__(self) -> str:
        return f"{self.hits:,} of {self.size:,}"

    @property
    def complement(self) -> Count:
        return Count(self.size - self.hits, self.size)


class Membership:
    """The rows behind a rate, among one `group` of a sample's rows: those that were counted, and those that hit."""

    def __init__(self, sample: Hashable, group: int, hit: Array, counted: Array, weights: Array | None) -> None:
        self.sample = sample
        self.group = group
        self.hit = hit
        self.counted = counted
        self.weights = weights

    def people(self, rows: Array) -> int:
        return int(rows.sum() if self.weights is None else self.weights[rows].sum())

    def implies(self, other: Membership) -> bool:
        """Whether anyone who hits here, in the sample or not, must hit there too."""
        return False


class Rate(Estimate):
    count: Count
    membership: Membership | None

    @staticmethod
    def counted(count: Count, identity: Hashable, membership: Membership | None = None) -> Rate:
        """`identity` tells one study from another with the same counts. A count of no one could be any rate."""
        rate = symbol_of(Rate, f"({count.hits} of {count.size})", UNIT, identity)
        rate.count, rate.membership, rate.observed = count, membership, Fraction(*count) if count.size else HALF
        rate.source = (membership.sample, membership.group) if membership else (identity, count)
        rate.people = frozenset([rate.source] if membership else [])
        return rate

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        return intervals.of_rate(self.count, level, method)

    @classmethod
    def error_of_sum(cls, multiples: Mapping[Self, float]) -> tuple[float, str] | None:
        (rate, multiple), *others = multiples.items()
        if others or rate.observed in (0, 1):
            return None
        return abs(multiple) * math.sqrt(rate.observed * (1 - rate.observed) / rate.count.size), "binomial"

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        """From beta posteriors. Rates on the same rows share Rubin's Bayesian bootstrap of those rows."""
        import numpy as np

        members = {rate: rate.membership for rate in estimates if rate.membership}
        generator, size, prior = draws
        if len(members) < 2:
            return {
                rate: generator.beta(rate.count.hits + prior, rate.count.complement.hits + prior, size)
                for rate in estimates
            }
        limits.JOINT_RATES.check(len(members))
        # A row's code has a digit for each rate: 0 for a miss, 1 for a hit, and 2 if it was not counted.
        units = 3 ** np.arange(len(members), dtype=np.int64)  # In a browser, NumPy's own integers have 32 bits.
        codes = np.sum(
            [np.where(x.counted, x.hit, 2) * unit for unit, x in zip(units, members.values(), strict=True)], 0
        )
        kinds, kind_of_row = np.unique(codes, return_inverse=True)
        limits.JOINT_PATTERNS.check(len(kinds))
        # The prior is made of people too: one who hits also hits every wider rate, and so nested rates stay in order.
        within = np.array([[a is b or a.implies(b) for b in members.values()] for a in members.values()], float)
        misses, hits = generator.gamma(prior, size=(2, len(members), size)) + tolerances.TINY
        misses, hits = within @ misses, within.T @ hits
        for code, people in zip(kinds, np.bincount(kind_of_row, next(iter(members.values())).weights), strict=True):
            weight, digits = generator.gamma(float(people), size=size), code // units % 3
            misses[digits == 0] += weight
            hits[digits == 1] += weight
        return dict(zip(members, hits / (hits + misses), strict=True))


def _by_stick_breaking(rates: Iterable[Rate]) -> Iterator[Number]:
    """Shares of a whole, from each one's rate among those still left. The last takes the rest."""
    left: Number = ONE
    for rate in rates:
        yield left * rate
        left *= 1 - rate
    yield left


def shares_of_groups(
    groups: Sequence[Array],
    weights: Array | None,
    sample: Hashable,
    among: int,
    identity: Hashable,
    first: Callable[..., Membership] = Membership,
) -> Iterator[Number]:
    """Estimates for masks that part some rows.

    `first` makes the membership of the first, which may know more of it.
    """

    def rate(place: int, hit: Array) -> Rate:
        rows = (Membership if place else first)(sample, among, hit, reduce(operator.or_, groups[place:]), weights)
        return Rate.counted(Count(rows.people(hit), rows.people(rows.counted)), (identity, among, place), rows)

    return _by_stick_breaking(rate(place, hit) for place, hit in enumerate(groups[:-1]))


def shares_of_one_count(people: Sequence[int], identity: Hashable) -> Iterator[Number]:
    """The same, for groups of people of whom nothing else is known."""
    return _by_stick_breaking(
        Rate.counted(Count(hits, sum(people[place:])), (identity, place)) for place, hits in enumerate(people[:-1])
    )


def count_behind(rate: Number) -> Count | None:
    """The count, if the rate is one count or its complement."""
    match estimates_in(rate):
        case [Rate() as found] if rate is found or rate is 1 - found:
            return found.count if rate is found else found.count.complement
    return None


def sample_share(positives: int, negatives: int, identity: Hashable, sampling: bool) -> Number:
    if not positives + negatives:
        return Undefined("there is no one to count")
    rate = Rate.counted(Count(positives, positives + negatives), (sample_share, identity))
    return rate if sampling else rate.observed
