"""How many people of each class score at or above each distinct score. Cuts, areas and hulls all come from this.

Only cuts on the ROC convex hull can be best at some base rate: Provost and Fawcett (2001), arXiv:cs/0009007. It is
found by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from bayesdsl.model.population import CLASSES, NEGATIVES, POSITIVES, nobody
from bayesdsl.model.samples.measurements import Measurement
from bayesdsl.model.samples.merging import tallied
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import Real, Scalar, Undefined, to_float
from bayesdsl.symbolic.steps.functions import Rank, Share
from bayesdsl.threads import STRETCH, threads_for

_PLAIN = Measurement("")


class ScoreRank(Rank):
    def __init__(self, counts: Counts, strict: bool, exact: Sequence[Real] | None, banded: bool) -> None:
        super().__init__(counts.points, strict, exact, banded)
        self.counts = counts

    def point(self, index: int) -> Real:
        return self.counts.exactly(float(self.points[index])) if self.exact is None else self.exact[index]

    def of_number(self, x: Real) -> Scalar:
        for limit in self.counts.limits:
            if limit.leaves_in_doubt(to_float(x), self.inclusive):
                return Undefined(f'"{limit}" could lie on either side of the cut')
        if self.counts.tolerance:
            return Fraction(int(self.of_array(to_float(x))))
        return super().of_number(x)

    def of_array(self, x: Any) -> Any:
        ranks = super().of_array(x * (1 + np.sign(x) * self.counts.tolerance * (1 if self.inclusive else -1)))
        for limit in self.counts.limits:
            ranks = np.where(limit.leaves_in_doubt(x, self.inclusive), np.nan, ranks)
        return ranks


def count_above(ranks: Any, weights: Any, size: int) -> Any:
    """For each rank from 0 to `size`, the weight at that rank or higher."""
    each = np.zeros(size + 1, np.int32 if weights is None and len(ranks) < 2**31 else np.int64)
    np.add.at(each, ranks, each.dtype.type(1) if weights is None else weights)
    np.cumsum(each[::-1], out=each[::-1])
    return each


def _twice_the_area(run: Sequence[Any]) -> int:
    positives, negatives = run
    return int((negatives[:-1] - negatives[1:]) @ (positives[:-1] + positives[1:]))


class Counts:
    """`above[c][r]` people of class c score `points[r]` or more, and the last entry is 0."""

    def __init__(
        self,
        scores: Sequence[Any],
        weights: Sequence[Any],
        exact: Sequence[Real] | None = None,
        banded: bool = False,
        measurement: Measurement = _PLAIN,
    ) -> None:
        self.exactly, self.limits, self.tolerance = measurement.exactly, measurement.limits, measurement.tolerance
        if weights[POSITIVES] is None and exact is None:
            self.points, self.above = tallied(scores)
        else:
            self.points = np.unique(np.concatenate(scores)) if exact is None else np.array(exact, float)
            ranks = map(self.points.searchsorted, scores)
            self.above = [count_above(*each, len(self.points)) for each in zip(ranks, weights, strict=True)]
        self.sizes = [int(above[0]) for above in self.above]
        self.shares = [Share(self.above[among], self.sizes[among], nobody(among)) for among in CLASSES]
        self.ranks = [ScoreRank(self, strict, exact, banded) for strict in (False, True)]

    def __len__(self) -> int:
        return len(self.points)

    def point(self, rank: int) -> Real:
        return self.ranks[0].point(rank)

    @property
    def lacking(self) -> Undefined | None:
        """Why nothing that sets one class against the other is defined, if so."""
        return next((nobody(among) for among in CLASSES if not self.sizes[among]), None)

    def rates(self, rank: int) -> tuple[Fraction, Fraction]:
        p1, p2 = (Fraction(int(self.above[among][rank]), self.sizes[among]) for among in CLASSES)
        return p1, p2

    def _whole_numbers(self, start: int, stop: int) -> list[Any]:
        """Counts in a type in which their products cannot overflow."""
        kind = np.int64 if self.sizes[POSITIVES] * self.sizes[NEGATIVES] < 2**61 else object
        return [above[start:stop].astype(kind) for above in self.above]

    def over_runs[Part](self, part: Callable[[list[Any]], Part], first: int = 0) -> list[Part]:
        """`part` of both classes' counts, for each of the overlapping runs that fit the processor's cache."""
        with threads_for(len(self) - first) as pool:
            starts = range(first, len(self), STRETCH)
            return list(pool.map(lambda start: part(self._whole_numbers(start, start + STRETCH + 1)), starts))

    def _area_from(self, rank: int) -> Fraction:
        twice = sum(self.over_runs(_twice_the_area, rank))
        return Fraction(twice, 2 * self.sizes[POSITIVES] * self.sizes[NEGATIVES])

    @cached_property
    def area(self) -> Fraction:
        """By the trapezoid rule, which counts a tie as half."""
        return self._area_from(0)

    def partial_area(self, max_p2: Real) -> Number:
        allowed = int(max_p2 * self.sizes[NEGATIVES])
        rank = len(self) + 1 - int(self.above[NEGATIVES][::-1].searchsorted(allowed, side="right"))
        if rank == 0:
            return self.area
        (y, x), (next_y, next_x) = self.rates(rank), self.rates(rank - 1)
        return self._area_from(rank) + (max_p2 - x) * (y + (next_y - y) * (max_p2 - x) / (next_x - x) / 2)

    def hull(self) -> list[int]:
        """The ranks at the corners of the ROC curve's convex hull. Only those cuts can be best."""
        corners, pending = [], [(0, len(self))]
        while pending:
            first, last = pending.pop()
            y, x = self._whole_numbers(first, last + 1)
            heights = (y - y[-1]) * (x[0] - x[-1]) - (x - x[-1]) * (y[0] - y[-1])
            highest = len(heights) - 1 - int(heights[::-1].argmax())
            if heights[highest] > 0:
                corners.append(first + highest)
                pending += [(first, first + highest), (first + highest, last)]
        return sorted(corners)
