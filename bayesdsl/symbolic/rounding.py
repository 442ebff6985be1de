"""Decimals for people. Rounding never turns a near miss into a whole number, one half or a tie."""

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from math import isclose

from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import Radical
from bayesdsl.symbolic.printing import Portable, digits, written
from bayesdsl.symbolic.scalars import Real, Scalar, Undefined, as_typed, compare, is_approximate, is_infinite, to_float

_HALF = Decimal("0.5")
_FLOAT_DIGITS = 17


@cache
def _context(significant: int) -> Context:
    return Context(significant, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX)


def _to_digits(x: Real, significant: int) -> Decimal:
    return _context(significant).divide(*x.as_integer_ratio())


def _within_error(x: Real, rival: Real) -> bool:
    """Digits that far down in an approximation are noise."""
    return (is_approximate(x) or is_approximate(rival)) and isclose(
        to_float(x), to_float(rival), abs_tol=tolerances.NOISE
    )


def rounded(x: Real, significant: int = 4, rivals: Iterable[Real] = ()) -> Decimal:
    """With every digit before the point, and as many after it as tell it from its rivals."""
    shown = _to_digits(x, significant)
    if significant <= shown.adjusted() + 1 < 16:
        significant = shown.adjusted() + 2
        shown = _to_digits(x, significant)
    is_landmark = shown.adjusted() < 16 and (shown == _HALF or shown == shown.to_integral_value())
    others = [rival for rival in rivals if not _within_error(x, rival)]
    for rival in [*others, Fraction(shown)] if is_landmark else others:
        while not is_infinite(rival) and _to_digits(rival, significant) == shown and compare(x, rival):
            significant += 1 + significant // 20
            shown = _to_digits(x, significant)
    return shown


def decimal_text(shown: Decimal, grouped: bool = False) -> str:
    if -7 < shown.adjusted() < 16 or not shown:
        text = format(shown, ",f" if grouped else "f")
        return text.rstrip("0").rstrip(".") if "." in text else text
    return format(shown.normalize(_context(len(shown.as_tuple().digits))), "e").replace("e+", "e")


def percent_text(shown: Decimal) -> str:
    return decimal_text(shown.scaleb(2, _context(len(shown.as_tuple().digits)))) + "%"


def percent(share: object, significant: int = 3) -> str:
    """A share as a sentence gives it."""
    if isinstance(share, Fraction | float):
        return percent_text(rounded(as_typed(share), significant))
    return written(share)


def exact_text(x: object) -> str | None:
    """The value in the language, with a fraction as a fraction; None if it is only approximate."""
    if isinstance(x, Fraction):
        return digits(x.numerator) + (f"/{digits(x.denominator)}" if x.denominator > 1 else "")
    return None if is_approximate(x) and not isinstance(x, Radical) else Portable().write(x)


def short_exact_text(x: Real, shown: Decimal, longest: int = 15) -> str | None:
    """The exact form, where it is short and says more than the decimal does."""
    if isinstance(x, Fraction) and (shown == x or x.denominator.bit_length() > 64):
        return None
    text = exact_text(x)
    if text and len(text) <= longest * (1 + isinstance(x, Radical)):
        return text
    # A cut at a score from a file must be given whole, or it may part the people differently.
    return decimal_text(whole) if isinstance(x, Fraction) and (whole := _to_digits(x, _FLOAT_DIGITS)) == x else None


def number_text(x: Scalar, rivals: Iterable[Real] = ()) -> str:
    """A number as a message shows it."""
    if isinstance(x, Undefined) or is_infinite(x):
        return Portable().write(x)
    shown = rounded(x, 4, rivals)
    exact = short_exact_text(x, shown)
    return ("≈ " if exact_text(x) is None else "") + decimal_text(shown) + (f" ({exact})" if exact else "")
