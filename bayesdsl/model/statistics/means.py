"""Means over rows, as a group study means them: the rows are a sample of people, who differ."""

import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import Self

from bayesdsl.errors import BayesError
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Draws, Ends, Estimate, Method
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import Domain, symbol_of
from bayesdsl.symbolic.scalars import Array, is_infinite

_NEAR_AN_END = 0.25  # As a share of the scale.


def _squared_error(values: Sequence[float]) -> float:
    centre = statistics.fmean(values)
    return math.fsum((value - centre) ** 2 for value in values) / (len(values) - 1) / len(values)


def _sharing_rows[SomeMean: Mean](means: Sequence[SomeMean]) -> list[list[SomeMean]]:
    sets: list[list[SomeMean]] = []
    for mean in means:
        own = set(mean.rows)
        joined = [each for each in sets if any(not own.isdisjoint(other.rows) for other in each)]
        sets = [*(each for each in sets if each not in joined), [*chain(*joined), mean]]
    return sets


class Mean(Estimate):
    values: Sequence[float]
    rows: Sequence[Hashable]

    @staticmethod
    def over(rows: tuple[Hashable, ...], values: tuple[float, ...], domain: Domain) -> Mean:
        """Means are paired on the `rows` that they share."""
        if len(values) < 2:
            raise BayesError("one row cannot show how rows differ", "ask about the row itself, as in S[1]")
        mean = symbol_of(Mean, f"(a mean of {len(values)} rows)", domain, (rows, values))
        mean.values, mean.observed, mean.source, mean.rows = values, statistics.fmean(values), rows, rows
        return mean

    @classmethod
    def _variances(cls, multiples: Mapping[Self, float]) -> list[tuple[float, float]]:
        """What each set of rows adds to the variance of a weighted sum, and its degrees of freedom."""
        parts: list[tuple[float, float]] = []
        for means in _sharing_rows(list(multiples)):
            pulls: dict[Hashable, float] = defaultdict(float)
            for mean in means:
                size = len(mean.values)
                for row, value in zip(mean.rows, mean.values, strict=True):
                    pulls[row] += multiples[mean] * (value - float(mean.observed)) / math.sqrt(size * (size - 1))
            parts.append((math.fsum(each**2 for each in pulls.values()), min(len(x.values) for x in means) - 1))
        if (
            sum(variance for variance, _ in parts)
            < tolerances.NOISE**2 * max(float(mean.observed) ** 2 for mean in multiples) + tolerances.TINY
        ):
            raise BayesError("every row has the same value, so they do not show how rows differ", "ask about one row")
        return parts

    @classmethod
    def error_of_sum(cls, multiples: Mapping[Self, float]) -> tuple[float, str]:
        return math.sqrt(sum(variance for variance, _ in cls._variances(multiples))), "the spread between rows"

    @classmethod
    def reach_of_sum(cls, multiples: Mapping[Self, float], level: float) -> float:
        """By Student's t: paired on the same rows, and Welch's on different ones."""
        freedom = intervals.satterthwaite(cls._variances(multiples))
        return intervals.critical_t(level, freedom) * cls.error_of_sum(multiples)[0]

    def _skewed_ends(self, level: float) -> Ends | None:
        """Rows pile up against an end of the scale and trail away from it, and a small sample misses the trail.

        So there the interval is also taken on the logit scale, with one more row half as far again as the furthest.
        """
        lower, upper = map(float, self.domain)
        if is_infinite(lower) or (_NEAR_AN_END < (self.observed - lower) / (upper - lower) < 1 - _NEAR_AN_END):
            return None
        furthest = (max if self.observed < (lower + upper) / 2 else min)(self.values)
        values = [*self.values, min(max(furthest + (furthest - self.observed) / 2, lower), upper)]
        distance = statistics.fmean(values) - lower
        reach = intervals.critical_t(level, len(self.values) - 1) * math.sqrt(_squared_error(values))
        if is_infinite(upper):
            return lower + distance * math.exp(-reach / distance), lower + distance * math.exp(
                min(reach / distance, 700)
            )
        low, high = intervals.on_logit_scale(distance / (upper - lower), reach / (upper - lower))
        return lower + low * (upper - lower), lower + high * (upper - lower)

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        if method not in (None, Method.T):
            return None
        centre, reach = float(self.observed), self.reach_of_sum({self: 1.0}, level)
        plain = max(centre - reach, float(self.domain.lower)), min(centre + reach, float(self.domain.upper))
        ends = intervals.hull(plain, (not method and self._skewed_ends(level)) or plain)
        return ConfidenceInterval(*ends, level, Method.T, ends != plain)

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        """Each mean from its own intervals at every level, joined by a t copula with the rows' correlations."""
        import numpy as np

        size, levels = len(estimates[0].values), 1 - np.geomspace(0.98, 1e-5, 60)
        steps = np.array([intervals.critical_t(level, size - 1) for level in levels])
        ends = [[found[:2] for level in levels if (found := mean.interval(level, None))] for mean in estimates]
        correlations = np.atleast_2d(np.corrcoef([mean.values for mean in estimates]))
        scores = draws.generator.multivariate_normal(
            np.zeros(len(estimates)), correlations, draws.size, method="eigh"
        ).T
        scores /= np.sqrt(draws.generator.chisquare(size - 1, draws.size) / (size - 1))
        return {
            mean: np.interp(
                own, [*-steps[::-1], *steps], [*(low for low, _ in both[::-1]), *(high for _, high in both)]
            )
            for mean, own, both in zip(estimates, scores, ends, strict=True)
        }
