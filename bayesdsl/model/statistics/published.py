"""An estimate that is known only by its point and the ends of its interval.

Its true value is taken to follow a split normal curve, with half on each side of the point, on a scale that suits its
domain: the arcsine of the root for a share, the logarithm for a positive amount, and otherwise the plain one.
A share of 0 or 1 has only one side, so there the curve is folded over.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Self, cast

from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Draws, Estimate, Method
from bayesdsl.symbolic.formula import NON_NEGATIVE, UNIT, Domain, symbol_of
from bayesdsl.symbolic.functions import phi, z
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Array


class Reported(Estimate):
    ends: tuple[Fraction, Fraction]
    level: float
    is_from_counts = False

    @staticmethod
    def given(
        point: Fraction, ends: tuple[Fraction, Fraction], level: float, domain: Domain, identity: Hashable
    ) -> Reported:
        name = f"{written(point)} ({written(ends[0])} to {written(ends[1])})"
        estimate = symbol_of(Reported, f"({name})", domain, (identity, level))
        estimate.observed, estimate.ends, estimate.level, estimate.source = point, ends, level, identity
        return estimate

    def _at(self, scores: Array) -> Array:
        """The values that lie so many standard errors from the point."""
        import numpy as np

        figures = np.array([self.ends[0], self.observed, self.ends[1]], float)
        is_logarithmic = self.domain == NON_NEGATIVE and figures[0] > 0
        lower, centre, upper = (
            np.arcsin(figures**0.5) if self.domain == UNIT else np.log(figures) if is_logarithmic else figures
        )
        reach = intervals.critical_z(self.level)
        if self.domain == UNIT and self.observed in (0, 1):
            side = 1 - 2 * int(self.observed)
            scores, reach = (
                -side * z.of_array(phi.of_array(-side * scores) / 2),
                intervals.critical_z((1 + self.level) / 2),
            )
        found = centre + scores * np.where(scores < 0, centre - lower, upper - centre) / reach
        found = (
            np.sin(np.clip(found, 0, math.pi / 2)) ** 2
            if self.domain == UNIT
            else np.exp(found)
            if is_logarithmic
            else found
        )
        return cast(Array, np.clip(found, float(self.domain.lower), float(self.domain.upper)))

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        if method not in (None, Method.PUBLISHED):
            return None
        lower, upper = map(float, self.ends)
        if level != self.level:
            import numpy as np

            lower, upper = self._at(np.array([-1, 1]) * intervals.critical_z(level)).tolist()
            lower, upper = min(lower, float(self.observed)), max(upper, float(self.observed))
        return ConfidenceInterval(lower, upper, level, Method.PUBLISHED)

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        return {each: each._at(draws.generator.standard_normal(draws.size)) for each in estimates}
