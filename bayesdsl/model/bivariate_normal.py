"""The chance that two correlated normal scores both pass their thresholds.

It is the product of their rates, plus the integral of their density along the correlation (Plackett's identity), taken
over its arcsine by the Gauss-Legendre rule, as in the method of Drezner and Wesolowsky.
"""

import math
from functools import cache, lru_cache
from typing import Any, cast

from bayesdsl.symbolic.formula import UNIT, Formula, Function, Multivariate, Number, divide
from bayesdsl.symbolic.functions import exp, phi, sqrt, z
from bayesdsl.symbolic.scalars import HALF, ONE, Array, Real, Scalar, Undefined


@cache
def _rule() -> tuple[Array, Array]:
    import numpy as np

    nodes, weights = np.polynomial.legendre.leggauss(64)
    # Squaring crowds the nodes at the far end, where the density changes fast if the correlation is near 1.
    return 1 - ((1 - nodes) / 2) ** 2, weights * (1 - nodes) / 2


class _Both(Multivariate):
    name, values = "joint_rate", UNIT

    def of_arrays(self, *xs: Any) -> Any:
        import numpy as np

        correlation, a, b = np.broadcast_arrays(*(np.clip(np.asarray(x, float), 0, 1) for x in xs))
        (places, weights), reach = _rule(), np.arcsin(correlation)
        h, k = (np.clip(z.of_array(rate), -40, 40)[..., None] for rate in (a, b))
        angles = reach[..., None] * places
        density = np.exp((h * k * np.sin(angles) - (h * h + k * k) / 2) / np.cos(angles) ** 2)
        return np.minimum(a * b + density @ weights * reach / math.tau, np.minimum(a, b))


_both = _Both()


class _ByCorrelation(Function):
    name, domain, values = "joint_rate", UNIT, UNIT

    def __init__(self, a: Real, b: Real) -> None:
        self.constants = a, b

    def of_number(self, x: Real) -> Scalar:
        return cast(Scalar, both_pass(x, *self.constants))

    def of_array(self, x: Any) -> Any:
        return _both.of_arrays(x, *map(float, self.constants))

    def slope(self, x: Number) -> Number:
        (h, k), spread = map(z, self.constants), 1 - x * x
        return divide(exp(divide(x * h * k - (h * h + k * k) * HALF, spread)), sqrt(spread) * math.tau)


class _AmongThoseWhoPass(Function):
    """From the share who pass one threshold, how many of them pass the other. That keeps its digits in a far tail."""

    name, domain, values = "share_passing_both", UNIT, UNIT

    def __init__(self, correlation: Real, other: Real) -> None:
        self.correlation = correlation
        self.other = other
        self.constants = correlation, other

    def of_number(self, x: Real) -> Scalar:
        return self.other if x == 1 else ONE if x == 0 else float(self.of_array(float(x)))

    def of_array(self, x: Any) -> Any:
        share = x + 1e-250
        return _both.of_arrays(float(self.correlation), share, float(self.other)) / share

    def slope(self, x: Number) -> Number:
        r = self.correlation
        return divide(phi(divide(z(self.other) - r * z(x), sqrt(1 - r * r))) - self(x), x)


_among = lru_cache(maxsize=1000, typed=True)(_AmongThoseWhoPass)
_along = lru_cache(maxsize=1000, typed=True)(_ByCorrelation)


def both_pass(correlation: Number, a: Number, b: Number) -> Number:
    """`a` and `b` are the shares who pass each."""
    inputs = (correlation, a, b)
    if correlation == 0 or a in (0, 1) or b in (0, 1) or any(isinstance(each, Undefined) for each in inputs):
        return a * b + 0 * correlation
    if len(moving := [each for each in inputs if isinstance(each, Formula)]) != 1:
        return _both(*inputs)
    if moving[0] is correlation:
        return _along(cast(Real, a), cast(Real, b))(correlation)
    return moving[0] * _among(cast(Real, correlation), cast(Real, b if moving[0] is a else a))(moving[0])
