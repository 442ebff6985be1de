"""The sampling error of areas under ROC curves.

DeLong, DeLong and Clarke-Pearson (1988) find it from each person's placement: the share of the other class that they
outrank. That error is too small just when a sample happens to hold too few of the people who overlap the other class,
which is also when the area is too high. So the default interval is the hull of two: Student's t on the logit of the
area with DeLong's error, and a score interval on Hanley and McNeil's error, which needs no overlap to be seen.
Source: the manual of `ci.auc`, in R's pROC.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.samples.columns import Column
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Draws, Ends, Estimate, Method
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import UNIT, symbol_of
from bayesdsl.symbolic.scalars import Array, Real

# How many people of the smaller class are on the wrong side, on average, as DeLong's error starts to be trusted and
# when it is trusted in full.
_FEW_OVERLAP, _ENOUGH_OVERLAP = 1, 5


class Area(Estimate):
    column: Column

    @staticmethod
    def under(name: str, column: Column) -> Area:
        area = symbol_of(Area, f"auc({name})", UNIT, column)
        area.counted_on(column, column.counts.area)
        return area

    def counted_on(self, column: Column, observed: Real) -> None:
        self.column, self.observed, self.source = column, observed, column.sample.key
        self.people = frozenset((column.sample.key, among) for among in CLASSES)

    def _influences(self, others_above: Array, among: int) -> Array:
        """For a person at each score: how far their placement is from the area."""
        above = (others_above[:-1] + others_above[1:].astype(float)) * (0.5 / self.column.counts.sizes[1 - among])
        influences: Array = 1 - float(self.observed) - above if among == POSITIVES else above - float(self.observed)
        return influences

    def _pairs_in(self, among: int) -> int:
        size = self.column.counts.sizes[among]
        if size < 2:
            raise BayesError("the error of an area needs at least two people of each class")
        return size * (size - 1)

    def _squared_influences(self, among: int, run: Sequence[Array]) -> float:
        people, influences = run[among][:-1] - run[among][1:], self._influences(run[1 - among], among)
        return float(np.einsum("i,i,i", people.astype(float), influences, influences))

    @cached_property
    def _variances(self) -> list[float]:
        """What each class adds to the variance."""
        parts = self.column.counts.over_runs(lambda run: [self._squared_influences(among, run) for among in CLASSES])
        return [sum(part[among] for part in parts) / self._pairs_in(among) for among in CLASSES]

    @property
    def error(self) -> float:
        return math.sqrt(sum(self._variances))

    def _row_influences(self, among: int) -> Array:
        counts, scores = self.column.counts, self.column.scores[among]
        order = scores.argsort()  # Looking up sorted scores is many times faster.
        each = np.append(self._influences(counts.above[1 - among], among), 0.0).astype(float)
        rows = np.empty(len(scores))
        rows[order] = each[counts.points.searchsorted(scores[order])]
        return rows / math.sqrt(self._pairs_in(among))

    def _score_ends(self, level: float) -> Ends:
        area, (fewer, more), z = float(self.observed), sorted(self.column.counts.sizes), intervals.critical_z(level)

        def model_error(true_area: float) -> float:
            """With the smaller class as the more spread, which is the worse case."""
            return intervals.hanley_mcneil(max(true_area, 1 - true_area), fewer, more)

        # As more people overlap, the model's error is scaled down to the one that they show.
        trust = (fewer * min(area, 1 - area) - _FEW_OVERLAP) / (_ENOUGH_OVERLAP - _FEW_OVERLAP)
        if trust > 0 and self.error > 0:
            z *= math.sqrt(1 - min(trust, 1) * max(1 - (self.error / model_error(area)) ** 2, 0))
        lower, upper = (boundary(lambda true: abs(true - area) <= z * model_error(true), area, end) for end in (0, 1))
        return lower, upper

    def _ends(self, level: float) -> Ends:
        sizes = self.column.counts.sizes
        if min(sizes) < 2 or self.error < tolerances.NO_WIDTH:
            return self._score_ends(level) if min(sizes) > 1 else (0.0, 1.0)
        freedom = intervals.satterthwaite([(self._variances[among], sizes[among] - 1) for among in CLASSES])
        reach = intervals.critical_t(level, freedom) * self.error
        return intervals.hull(intervals.on_logit_scale(float(self.observed), reach), self._score_ends(level))

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        if method is Method.DELONG:
            return ConfidenceInterval(*intervals.normal(float(self.observed), self.error, level, (0, 1)), level, method)
        return ConfidenceInterval(*self._ends(level), level, Method.LOGIT) if method in (None, Method.LOGIT) else None

    @classmethod
    def _covariances(cls, areas: Sequence[Self]) -> Array:
        """Of areas on the same rows."""
        if len(areas) == 1:
            return np.array([[areas[0].error ** 2]])
        found = np.zeros((len(areas), len(areas)))
        for among, weights in enumerate(areas[0].column.sample.weights):
            influences = np.array([area._row_influences(among) for area in areas])
            found += (influences if weights is None else influences * weights) @ influences.T
        return found

    @classmethod
    def error_of_sum(cls, multiples: Mapping[Self, float]) -> tuple[float, str]:
        variance = 0.0
        for source in {area.source for area in multiples}:
            areas = [area for area in multiples if area.source is source]
            slopes, covariances = np.array([multiples[area] for area in areas]), cls._covariances(areas)
            own = slopes @ covariances @ slopes
            variance += own if own > tolerances.NO_WIDTH * (slopes**2 @ covariances.diagonal()) else 0
        return math.sqrt(variance), Method.DELONG.value

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        """Each area from its own intervals at every level, joined by a Gaussian copula with DeLong's correlations."""
        covariances = cls._covariances(estimates)
        errors = np.sqrt(covariances.diagonal()) + tolerances.TINY
        correlations = covariances / errors / errors[:, None]
        # Scales that rank a sample alike may yet rank others differently.
        correlations *= 1 - 1 / (4 * min(estimates[0].column.counts.sizes))
        np.fill_diagonal(correlations, 1)
        normals = draws.generator.multivariate_normal(np.zeros(len(errors)), correlations, draws.size, method="eigh")
        steps = np.linspace(0.125, 5, 40)
        found = {}
        for area, scores in zip(estimates, normals.T, strict=True):
            lower, upper = zip(*(area._ends(2 * NormalDist().cdf(step) - 1) for step in steps), strict=True)
            found[area] = np.interp(scores, [*-steps[::-1], 0, *steps], [*lower[::-1], float(area.observed), *upper])
        return found
