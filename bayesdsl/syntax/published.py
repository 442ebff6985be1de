"""Figures as a paper prints them: with an interval in brackets, and rounded to the digits that are written."""

import re
from decimal import Decimal
from fractions import Fraction

from bayesdsl.errors import BayesError
from bayesdsl.source import Span
from bayesdsl.syntax.ast import Expression, Literal, Published

_FIGURE = re.compile(r"(?P<sign>[-−]?)(?P<digits>\d*[.·]?\d+(?:e[-+]?\d+)?)\s?(?P<percent>%?)", re.IGNORECASE)
_ENDS = re.compile(r"([-−]?[\d_.·]+\s?%?)\s*(?:to|[-‐‑‒–—−,;])\s*([-−]?[\d_.·]+\s?%?)\s*[)\]]$", re.IGNORECASE)


def _read(text: str, in_percent: bool) -> Fraction:
    found = _FIGURE.fullmatch(text.strip().replace("_", ""))
    assert found
    size = Fraction(found["digits"].replace("·", ".")) / (100 if in_percent or found["percent"] else 1)
    return -size if found["sign"] else size


def published(span: Span, is_negative: bool) -> Published:
    """One % sign may serve all three figures, as in 89% (81 to 94), or both ends, as in .89 (81-94%)."""
    point, inside = re.split(r"[(\[]", span.text.lstrip("-− "), maxsplit=1)
    point, found = ("-" if is_negative else "") + point.strip(), _ENDS.search(inside)
    assert found
    ends, label = found.groups(), _FIGURE.search(inside[: found.start()])
    level = Fraction(label["digits"] if label else 95) / 100
    if not 0 < level < 1:
        raise BayesError("an interval's level lies between 0% and 100%", span=span)
    for all_percent in ("%" in point + "".join(ends), False):
        lower, upper = (_read(end, all_percent or "%" in ends[1]) for end in ends)
        if lower <= (value := _read(point, all_percent)) <= upper and lower < upper:
            return Published(span, value, lower, upper, level, point)
    if lower >= upper:
        raise BayesError("this interval runs backwards" if lower > upper else "this interval has no width", span=span)
    raise BayesError(f"{point} does not lie in its own interval", "check the figures; to multiply, write *", span)


def rounding_of(node: Expression) -> Fraction:
    """How far a figure can be from what was rounded to give it. A fraction, a count or a formula is exact."""
    text = node.point_text if isinstance(node, Published) else node.span.text if isinstance(node, Literal) else ""
    if not (found := _FIGURE.fullmatch(text.replace("_", ""))):
        return Fraction(0)
    last_digit = Fraction(10) ** int(Decimal(found["digits"].replace("·", ".")).as_tuple().exponent)
    return last_digit / (200 if found["percent"] else 2)
