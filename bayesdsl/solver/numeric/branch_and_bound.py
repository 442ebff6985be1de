"""An upper bound on a formula over a box, by splitting the box. For formulas that turn in several ranges at once.

This is the Moore-Skelboe algorithm: a box whose enclosure lies below a value already seen is dropped. Source: van
Emden and Moa (2004), doi:10.1007/978-1-4613-0251-3_32.
"""

import math
from collections.abc import Sequence

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.numeric.interval_arithmetic import enclose
from bayesdsl.symbolic import arrays, tolerances
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import Formula, Symbol
from bayesdsl.symbolic.scalars import is_infinite


def upper_bound(value: Formula, ranges: Sequence[Symbol]) -> float:
    """To eight digits, never below the true greatest value, and close above it."""
    if any(is_infinite(end) for symbol in ranges for end in symbol.domain):
        raise Undecided("undecided: the range could not be bounded", "give each range finite ends")
    slopes = [derivative(value, symbol) for symbol in ranges]
    low, high = (np.array([[float(symbol.domain[end])] for symbol in ranges]) for end in (0, 1))
    reached = bound = -np.inf
    with np.errstate(all="ignore"):
        for step in range(40 * len(ranges)):
            boxes = {symbol: (low[row], high[row]) for row, symbol in enumerate(ranges)}
            middle, corner = (low + high) / 2, low.copy()
            least, most = enclose(value, boxes)
            spread = np.zeros(low.shape[1])
            for row, slope in enumerate(slopes):
                falls, rises = enclose(slope, boxes)
                spread += np.maximum(-falls, rises) * (high[row] - low[row]) / 2
                corner[row] = np.where(falls + rises > 0, high[row], low[row])
            at_middle, at_corner = (arrays.evaluate(value, dict(zip(ranges, x, strict=True))) for x in (middle, corner))
            reached = float(np.fmax.reduce([reached, *(np.fmax.reduce(x) for x in (at_middle, at_corner))]))
            # The mean value theorem gives a far tighter bound, wherever there is no pole.
            most = np.where(np.isfinite(least + most), np.fmin(most, at_middle + spread), most)
            bound = np.fmax(reached, np.fmax.reduce(most))
            open_ = (
                most > reached + tolerances.NEAR * abs(np.nan_to_num(reached, neginf=0)) + tolerances.SEVERAL_ROUNDINGS
            )
            if not open_.any() or np.count_nonzero(open_) > limits.BOUND_BOXES:
                break
            low, high, middle, row = low[:, open_], high[:, open_], middle[:, open_], step % len(ranges)
            left_high, right_low = high.copy(), low.copy()
            left_high[row] = right_low[row] = middle[row]
            low, high = np.hstack([low, right_low]), np.hstack([left_high, high])
        if not math.isclose(bound, reached, rel_tol=tolerances.TOLERABLE, abs_tol=tolerances.TOLERABLE / 100):
            raise Undecided(
                "undecided: the range could not be bounded closely", "give one of the ranges a single value"
            )
    # Digits below the aim are only the search's own slack.
    return float(f"{bound:.8g}") + 0.0
