"""Arithmetic on single numbers: exact fractions, approximate floats, infinities and `undefined`."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.symbolic import tolerances

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = Any  # NumPy loads only when an array is made.


class Undefined:
    """The result of 0/0 and the like. It absorbs all arithmetic and remembers why it arose."""

    __slots__ = ("reason",)

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def _absorb(self, other: object = None) -> Self:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _absorb

    def __repr__(self) -> str:
        return f"undefined ({self.reason})"


class NearOne(float):
    """An approximate chance so near 1 that its complement would lose its digits, so it carries that too."""

    complement: float

    @staticmethod
    def is_needed_for(chance: float) -> bool:
        return chance > 0.999

    @staticmethod
    def of(chance: float, complement: float) -> NearOne:
        found = NearOne(chance)
        found.complement = complement
        return found

    def __sub__(self, other: float) -> float:
        return other.complement - self.complement if isinstance(other, NearOne) else float(self) - other

    def __rsub__(self, other: float) -> float:
        return self.complement if other == 1 else other - float(self)


Real = Fraction | float  # A finite float is always an approximation; the infinities are exact.
Scalar = Real | Undefined

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
INF = math.inf
ZERO_OVER_ZERO = Undefined("0/0")

_MOST_BITS = int(limits.DIGITS.most * math.log2(10))


def is_infinite(x: object) -> bool:
    return isinstance(x, float) and math.isinf(x)


def is_approximate(x: object) -> bool:
    return isinstance(x, float) and not math.isinf(x)


def sign(x: Real | int) -> int:
    return (x > 0) - (x < 0)


def as_typed(x: Real) -> Fraction:
    """The fraction that a person means by a float: 0.3 is 3/10."""
    return Fraction(repr(float(x))) if isinstance(x, float) else x


def as_read(x: Real) -> Real:
    """`as_typed`, for a number that may be infinite."""
    return x if is_infinite(x) else as_typed(x)


def to_float(x: Scalar) -> float:
    """For arrays and pictures, where `undefined` is NaN and a number out of range is infinite."""
    if isinstance(x, Undefined):
        return math.nan
    try:
        return float(x)
    except OverflowError:
        return INF * sign(x)


def out_of_range() -> BayesError:
    return BayesError(
        "this number is too large or too small to work with",
        f"exact numbers have at most {limits.DIGITS.most:,} digits, and approximate ones lie between 1e-308 and 1e308",
    )


def _bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _checked(result: Real, a: Real, b: Real) -> Scalar:
    if isinstance(result, float):
        if math.isnan(result):
            return Undefined("infinities that cancel")
        if math.isinf(result) and not (is_infinite(a) or is_infinite(b)):
            raise out_of_range()
        return result
    return of_a_workable_size(result)


def of_a_workable_size(x: Fraction) -> Real:
    """Too long a fraction becomes approximate."""
    top, bottom = x.as_integer_ratio()
    return x if top.bit_length() <= _MOST_BITS >= bottom.bit_length() else _in_range(to_float(x))


def _in_range(nonzero: float) -> float:
    if not 1e-308 < abs(nonzero) < INF:
        raise out_of_range()
    return nonzero


def add(a: Real, b: Real) -> Scalar:
    total = a + b
    # Approximations that cancel down to their rounding error are a tie, not a tiny difference.
    if isinstance(total, float) and abs(total) < tolerances.NOISE * abs(to_float(a)):
        return 0.0
    return _checked(total, a, b)


def subtract(a: Real, b: Real) -> Scalar:
    return a - b if isinstance(b, NearOne) and a == 1 else add(a, -b)


def multiply(a: Real, b: Real) -> Scalar:
    product = a * b
    if isinstance(product, float) and math.isnan(product):
        return Undefined("0 times infinity")
    return _checked(product, a, b)


def divide(a: Real, b: Real) -> Scalar:
    if b == 0:
        return ZERO_OVER_ZERO if a == 0 else INF * sign(a)
    if is_infinite(b) and not is_infinite(a):
        return ZERO
    return _checked(a / b, a, b)


def power(base: Real, exponent: Real) -> Scalar:
    if base == 0 and exponent < 0:
        return INF
    if base < 0 and exponent % 1 != 0:
        return Undefined("a fractional power of a negative number")
    if base in (0, 1) or exponent == 0:
        return ONE if exponent == 0 else base
    if is_infinite(base) or is_infinite(exponent):
        return math.pow(to_float(base), to_float(exponent)) or ZERO
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        root = exact_root(base, exponent.denominator)
        if root is not None and (abs(root) == 1 or (_bits(root) - 1) * abs(exponent.numerator) <= _MOST_BITS):
            return _checked(root**exponent.numerator, base, exponent)
        if 0.5 < base < 1.5:  # Rounding a base near 1 first would spoil a high power of it.
            return _in_range(math.exp(float(exponent) * math.log1p(base - 1)))
    return _in_range(math.pow(base, exponent))


def exact_root(x: Fraction, degree: int) -> Fraction | None:
    """The root of a fraction, where that is itself a fraction."""
    if degree == 1 or x in (0, 1):
        return x
    if degree > _bits(x):
        return None
    root = Fraction(_whole_root(x.numerator, degree), _whole_root(x.denominator, degree))
    return root if root**degree == x else None


def _whole_root(n: int, degree: int) -> int:
    guess: int = 1 << -(-n.bit_length() // degree)
    while guess and (better := ((degree - 1) * guess + n // guess ** (degree - 1)) // degree) < guess:
        guess = better
    return guess


def compare(a: Real, b: Real) -> int:
    """The sign of a - b. Approximate numbers tie when only rounding error parts them."""
    if (is_approximate(a) or is_approximate(b)) and math.isclose(to_float(a), to_float(b), rel_tol=tolerances.NOISE):
        return 0
    return (a > b) - (a < b)


def simplest_between(low: Real, high: Real) -> Fraction:
    """The fraction with the smallest denominator strictly between two numbers."""
    if low < 0 < high:
        return ZERO
    if high <= 0:
        return -simplest_between(-high, -low)
    whole = math.floor(low)
    if whole + 1 < high:
        return Fraction(whole + 1)
    below, above = Fraction(low) - whole, Fraction(high) - whole
    return whole + 1 / simplest_between(1 / above, 1 / below if below else INF)


def simplest_near(x: float) -> Fraction:
    """The simplest fraction that a few roundings could have turned into x."""
    exact, slack = Fraction(x), 8 * Fraction(math.ulp(x))
    return simplest_between(exact - slack, exact + slack)
