"""What a sequence of values tends to, on the way to a place where floats cannot be worked out.

This is Aitken's delta-squared process. Source: the manual of `aitken`, in R's pracma.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.scalars import Array

_BOUNDLESS = 1e60


def approach(end: float, start: float) -> Any:
    """Points whose distance from a finite end halves at each step, or from `start` doubles."""
    halvings = np.ldexp(1.0, -np.arange(1, 990))
    if math.isinf(end):
        return (0 if math.isinf(start) else start) + math.copysign(1e-3, end) / halvings
    gaps = np.clip(start - end, -1, 1) * halvings
    return end + gaps[np.abs(gaps) > abs(end) * 10 * tolerances.SAME_POINT]


class Trend(NamedTuple):
    """The last value, the last step, and how that step compares with the one before. NaN if too few are known."""

    last: float
    step: float
    shrinkage: float

    @staticmethod
    def of(values: Array) -> Trend:
        known = values[~np.isnan(values)]
        stride = max(len(known) // 8, 1)
        if len(known) < 3:
            return Trend(math.nan, math.nan, math.nan)
        earlier, before, last = known[-1 - 2 * stride :: stride].tolist()
        if abs(last - before) <= tolerances.SETTLED * abs(last):
            return Trend(last, 0.0, 0.0)
        return Trend(last, last - before, abs((last - before) / (before - earlier)) if before != earlier else math.inf)

    @property
    def remaining(self) -> float:
        """How much further it goes if its steps keep shrinking as they do."""
        return self.step * (math.inf if self.shrinkage >= 1 else self.shrinkage / (1 - self.shrinkage))

    @property
    def limit(self) -> float:
        """NaN unless it plainly settles or plainly grows without bound: a slow climb may do either."""
        if abs(self.last) > _BOUNDLESS and (self.step or math.isinf(self.last)):
            return math.copysign(math.inf, self.last)
        if not (self.shrinkage < 0.3 and abs(self.remaining) < tolerances.TOUCH * max(abs(self.last), 1)):
            return math.nan
        found = self.last + self.remaining
        return 0.0 if abs(found) < tolerances.WIDEST_ROOT * abs(self.step) else float(f"{found:.8g}")

    @property
    def heads_through_zero(self) -> bool:
        return self.last * self.step < 0 and abs(self.remaining) > 1.5 * abs(self.last)
