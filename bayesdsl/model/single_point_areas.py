"""Area measures for a single pair of rates."""

import math
from types import ModuleType
from typing import Any

from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import NON_NEGATIVE, UNIT, Function, Number, absolute, because, divide, maximum, minimum
from bayesdsl.symbolic.functions import log, phi, z
from bayesdsl.symbolic.scalars import HALF, INF, ONE, ZERO, Real, Scalar


def a_prime(p1: Number, p2: Number) -> Number:
    """Grier's formula and its mirror image below chance, in one."""
    gap = p1 - p2
    beyond_chance = divide(gap * (1 + absolute(gap)), 4 * maximum(p1, p2) * (1 - minimum(p1, p2)))
    return HALF + because("both rates are 0, or both are 1", beyond_chance)


def _area_beyond_half(a: Any, maths: ModuleType) -> Any:
    """A'' - 1/2, for A' above 1/2.

    With s = y - x + 1 and t = y + x - 1, the points with one A' lie on the ellipse (1 - b) s^2 - s + b t^2 = 0, where
    b = A' - 1/2. Above A' = 3/4 the ellipse meets the sides of the square at |t| = 2 - 4b, and a corner is added.
    """
    b = a - 0.5
    width = 2 * maths.sqrt(b * (1 - b))
    reach = 1 - (b.real > 0.25) * (4 * b - 1)
    under_arc = (reach * maths.sqrt(1 - (width * reach) ** 2) + maths.asin(width * reach) / width) / 2
    return (reach + under_arc) / (2 * (1 - b)) - reach + (1 - reach) ** 2 / 2


class _AreaUnderConstantAPrime(Function):
    name, domain, values = "a_double_prime", UNIT, UNIT

    def of_number(self, x: Real) -> Scalar:
        if x in (0, HALF, 1):
            return x
        return 0.5 + math.copysign(_area_beyond_half(0.5 + max(abs(float(x) - 0.5), 1e-15), math), x - HALF)

    def of_array(self, x: Any) -> Any:
        import numpy

        return 0.5 + numpy.sign(x - 0.5) * _area_beyond_half(0.5 + numpy.maximum(abs(x - 0.5), 1e-15), numpy)

    def slope(self, x: Number) -> Number:
        return _area_slope(x)


class _AreaSlope(Function):
    name, domain, values = "the slope of a_double_prime", UNIT, NON_NEGATIVE
    turns = (0.20108, 0.5, 0.79892)

    def of_number(self, x: Real) -> Scalar:
        return float(self.of_array(float(x)))

    def of_array(self, x: Any) -> Any:
        """By a step along the imaginary axis, which loses no digits to subtraction."""
        import numpy

        a = 0.5 + numpy.clip(abs(x - 0.5), 1e-9, 0.5 - 1e-9)
        return _area_beyond_half(a + 1e-30j, numpy).imag * 1e30


class _PowerDPrime(Function):
    """d' at the point where p1 = p2^k crosses p1 + p2 = 1."""

    name, domain = "power_d_prime", NON_NEGATIVE

    def of_number(self, x: Real) -> Scalar:
        return INF if x == 0 else -INF if x == INF else ZERO if x == 1 else float(self.of_array(float(x)))

    def of_array(self, x: Any) -> Any:
        import numpy

        # By Newton's method, on an equation that is nearly straight in half of d'. k and 1/k differ only in its sign.
        log_k = numpy.log(numpy.clip(x, 1e-300, 1e300))
        target = abs(log_k)
        half = -numpy.minimum(target / 2.3, numpy.sqrt(2 * target))
        for _ in range(8):
            below = phi.log_of_array(half)
            above = numpy.log1p(-numpy.exp(below))
            density = -(half**2) / 2 - math.log(math.tau) / 2
            slope = numpy.exp(density - below) / below + numpy.exp(density - above) / above
            step = (numpy.log(below / above) - target) / slope
            half = half - step
            if not numpy.any(abs(step) > tolerances.SETTLED):
                break
        return numpy.where(x == 0, numpy.inf, numpy.where(x == numpy.inf, -numpy.inf, 2 * half * numpy.sign(log_k)))

    def slope(self, x: Number) -> Number:
        y = phi(HALF * self(x))
        return divide(2 * z.slope(y) * y * (1 - y) * log(1 - y), 1 - y + x * y)


a_double_prime, _area_slope, power_d_prime = _AreaUnderConstantAPrime(), _AreaSlope(), _PowerDPrime()


def power_k(p1: Number, p2: Number) -> Number:
    return because("both rates are 1", divide(-log(p1), -log(p2)))


def power_area(k: Number) -> Number:
    return divide(ONE, k + 1)


def constant_a_prime(a: float, x: float) -> float:
    """The valid positive rate that has this A' at a false positive rate of x."""
    if a < 0.5:  # The mirror image in the diagonal is the other root of the same ellipse.
        linear = 4 * (0.5 - a) * x - 2 * x - 1
        return max(0.0, (-linear - math.sqrt(max(linear**2 - 4 * x * (x + 1 - 4 * (0.5 - a)), 0))) / 2)
    linear = 1 - 2 * x - 4 * (a - 0.5) * (1 - x)
    return min(1.0, (math.sqrt(linear**2 + 4 * x * (1 - x)) - linear) / 2)
