"""The normal curve on arrays, from the standard library. Importing SciPy's would cost more than they save."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from bayesdsl.symbolic.scalars import Array


def _each(function: Callable[[float], float], x: Array) -> Array:
    return np.fromiter(map(function, x.ravel().tolist()), float, x.size).reshape(x.shape)


def area_below(x: Array | float) -> Array:
    return _each(math.erfc, np.asarray(x, float) / -math.sqrt(2)) / 2


@np.errstate(all="ignore")
def log_area_below(x: Array | float) -> Array:
    """Where the area is too small for a float, by the asymptotic series of Mills's ratio."""
    x = np.asarray(x, float)
    tail, t = area_below(-np.abs(x)), 1 / x**2
    series = t * (-1 + t * (3 + t * (-15 + t * (105 + t * (-945 + t * 10395)))))
    far = -(x**2) / 2 - np.log(-x) - math.log(2 * math.pi) / 2 + np.log1p(series)
    return np.where(x > 0, np.log1p(-tail), np.where(x < -35, far, np.log(tail)))


def quantile(share: Array | float) -> Array:
    share = np.asarray(share, float)
    inside = (share > 0) & (share < 1)
    ends = np.where(share == 0, -np.inf, np.where(share == 1, np.inf, np.nan))
    return np.where(inside, _each(NormalDist().inv_cdf, np.where(inside, share, 0.5)), ends)


def softplus(x: Array) -> Array:
    """log(1 + e^x), several times faster than NumPy's logaddexp."""
    return np.asarray(np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))))


def expit(logit: Array) -> Array:
    """The logistic curve, which undoes a logit."""
    return np.exp(-softplus(-logit))
