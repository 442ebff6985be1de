"""The sampling error of the area under part of an ROC curve, from each person's influence on it.

A positive adds the width of the part that lies beyond their own false positive rate, and a negative takes away the
height that the curve gains between their own sensitivity and the part's end. With the whole width, that is DeLong's.
"""

import math
from typing import cast

import numpy as np

from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.samples.columns import Column
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.delong import Area
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Ends, Method
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import Domain, symbol_of
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ZERO, Array, Real

_UNSEEN = 0.5  # People of each class whom the interval allows for at each end of the scale.


def _mean_shortfall(end: float, shares: Array) -> Array:
    """For each stretch between neighbouring shares, which fall, the mean over it of max(0, end - share)."""
    near, far = np.maximum(end - shares[1:], 0), np.maximum(end - shares[:-1], 0)
    widths = shares[:-1] - shares[1:]
    found: Array = (near + far) / 2 * np.divide(near - far, widths, out=np.ones(len(widths)), where=widths > 0)
    return found


class PartialArea(Area):
    width: float
    height: float

    @staticmethod
    def up_to(max_p2: Real, name: str, column: Column) -> PartialArea:
        area = symbol_of(PartialArea, f"auc({name}, max_p2={written(max_p2)})", Domain(ZERO, max_p2), column)
        area.counted_on(column, cast(Real, column.counts.partial_area(max_p2)))
        p1, p2 = (column.counts.above[among][::-1] / column.counts.sizes[among] for among in CLASSES)
        area.width, area.height = float(max_p2), float(np.interp(float(max_p2), p2, p1))
        return area

    def _influences(self, others_above: Array, among: int) -> Array:
        shares, area = others_above.astype(float) / self.column.counts.sizes[1 - among], float(self.observed)
        if among == POSITIVES:
            return _mean_shortfall(self.width, shares) - area
        return self.width * self.height - area - _mean_shortfall(self.height, shares)

    def _ends(self, level: float) -> Ends:
        """As for a rate, the mean sensitivity over the part, counted on as many people as would give it this error."""
        (positives, negatives), mean = self.column.counts.sizes, float(self.observed) / self.width
        if min(positives, negatives) < 2:
            return 0.0, self.width
        centre = (mean * positives + _UNSEEN) / (positives + 2 * _UNSEEN)
        unseen = [(mean**2 + (1 - mean) ** 2) / positives**2, (self.height / (self.width * negatives + 1)) ** 2]
        variances = [own / self.width**2 + _UNSEEN * more for own, more in zip(self._variances, unseen, strict=True)]
        size = centre * (1 - centre) / sum(variances)
        z = intervals.critical_t(level, min(positives, negatives) - 1)

        def allows(true: float) -> bool:
            return (true - mean) ** 2 <= z**2 * true * (1 - true) / size

        error = math.sqrt(sum(variances))
        score = boundary(allows, mean, 0), boundary(allows, mean, 1)
        lower, upper = intervals.hull(score, (max(mean - z * error, 0), min(mean + z * error, 1)))
        return lower * self.width, upper * self.width

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        return ConfidenceInterval(*self._ends(level), level, Method.SCORE) if method in (None, Method.SCORE) else None
