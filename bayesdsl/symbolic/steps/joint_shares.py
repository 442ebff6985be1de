"""The share of some people who are at or above a rank on each of two scales.

Those at or above the first rank are a run of the people in that scale's order. A wavelet matrix counts those in any
run who are at or above the second rank, in one step for each binary digit of it, and for many pairs of ranks at once.
"""

from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesdsl.symbolic.formula import UNIT, Multivariate, Number
from bayesdsl.symbolic.scalars import Array


class _Digit(NamedTuple):
    """`zeros[k]` of the first k people have a 0 here. They then go first, and `totals` run in that order."""

    zeros: Array
    totals: Array | None


def _running(values: Array, kind: type) -> Array:
    return np.concatenate([np.zeros(1, kind), np.cumsum(values, dtype=kind)])


class JointShare(Multivariate):
    name, values = "the share at both", UNIT

    def __init__(self, across: Array, up: Array, weights: Array | None, whole: int) -> None:
        order = np.argsort(-across)
        self._falling = -across[order]
        self._up = up[order]
        self._weights = None if weights is None else weights[order]
        self._past_all = int(up.max(initial=0)) + 1
        self.whole = whole

    @cached_property
    def _digits(self) -> list[_Digit]:
        digits, up, weights = [], self._up, self._weights
        for place in reversed(range(self._past_all.bit_length())):
            is_zero = (up >> place) & 1 == 0
            order = np.concatenate([np.flatnonzero(is_zero), np.flatnonzero(~is_zero)])
            up, weights = up[order], None if weights is None else weights[order]
            digits.append(_Digit(_running(is_zero, np.int32), None if weights is None else _running(weights, np.int64)))
        return digits

    def people(self, across: Any, up: Any) -> Any:
        across, up = np.broadcast_arrays(across, np.minimum(up, self._past_all).astype(np.int32))
        stop = self._falling.searchsorted(-across.astype(np.int64), "right").astype(np.int32)
        start, found = np.zeros_like(stop), np.zeros(stop.shape, np.int64)
        for place, (zeros, totals) in zip(reversed(range(len(self._digits))), self._digits, strict=True):
            is_zero, start_0, stop_0 = up & (1 << place) == 0, zeros.take(start), zeros.take(stop)
            start_1, stop_1 = start - start_0 + zeros[-1], stop - stop_0 + zeros[-1]
            found += (stop_1 - start_1 if totals is None else totals.take(stop_1) - totals.take(start_1)) * is_zero
            start, stop = np.where(is_zero, start_0, start_1), np.where(is_zero, stop_0, stop_1)
        return found + (stop - start if totals is None else totals.take(stop) - totals.take(start))

    def of_arrays(self, *ranks: Any) -> Any:
        across, up = ranks
        shares = self.people(np.nan_to_num(across), np.nan_to_num(up)) / self.whole
        return np.where(np.isnan(across) | np.isnan(up), np.nan, shares)

    def __call__(self, x: Number, *others: Number) -> Number:
        (y,) = others
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return Fraction(int(self.people(int(x), int(y))), self.whole)
        return super().__call__(x, y)
