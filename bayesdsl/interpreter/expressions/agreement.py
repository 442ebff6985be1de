"""Whether the figures that a paper gives for one test fit together, within the rounding of their digits."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from bayesdsl import solver
from bayesdsl.errors import BayesError, listed
from bayesdsl.symbolic.formula import (
    UNIT,
    Number,
    Ranged,
    Symbol,
    Truth,
    all_of,
    compare,
    divide,
    minimum,
    substitute,
    symbol_of,
    symbols_in,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import INF, ONE, ZERO, Real, as_typed, is_infinite, simplest_between
from bayesdsl.syntax.ast import Field

_P1, _P2, _SHARE = (symbol_of(Ranged, name, UNIT) for name in ("p1", "p2", "sample_P"))
_FOUND, _ALARMS, _MISSED, _CLEARED = _SHARE * _P1, (1 - _SHARE) * _P2, _SHARE * (1 - _P1), (1 - _SHARE) * (1 - _P2)
# Each figure as a quotient, so that a bound on it is a polynomial.
_QUOTIENTS: dict[str, tuple[Number, Number]] = {
    "p1": (_P1, ONE),
    "q1": (1 - _P1, ONE),
    "p2": (_P2, ONE),
    "q2": (1 - _P2, ONE),
    "lr_positive": (_P1, _P2),
    "lr_negative": (1 - _P1, 1 - _P2),
    "ppv": (_FOUND, _FOUND + _ALARMS),
    "npv": (_CLEARED, _CLEARED + _MISSED),
    "sample_P": (_SHARE, ONE),
}


_NEAR_ENOUGH = Fraction(1, 20)  # Of a figure, or of its complement if that is less.


class Printed(NamedTuple):
    name: str
    value: Number
    rounding: Fraction
    field: Field

    def between(self, least: Number, most: Number) -> Truth:
        top, bottom = _QUOTIENTS[self.name]
        if is_infinite(least):
            return all_of([compare("==", bottom, ZERO), compare(">", top, ZERO)])
        below = is_infinite(most) or compare("<=", top, most * bottom)
        return all_of([compare(">", bottom, ZERO), compare("<=", least * bottom, top), below])

    @property
    def fits(self) -> Truth:
        return self.between(self.value - self.rounding, self.value + self.rounding)

    def is_far_from(self, point: Mapping[Ranged, Number]) -> bool:
        size = self.value if self.name.startswith("lr_") else minimum(self.value, 1 - self.value)
        reach = self.rounding + (ZERO if is_infinite(size) else size * _NEAR_ENOUGH)
        return substitute(self.between(self.value - reach, self.value + reach), point) is not True

    def in_words(self, value: Real, extra_digits: int = 0) -> str:
        """In the figure's own style."""
        if is_infinite(value):
            return written(value)
        unit = 2 * self.rounding / 10**extra_digits or Fraction(1, 10**6)
        near, is_percent = round(as_typed(value) / unit) * unit, "%" in self.field.value.span.text
        return written(near * 100) + "%" if is_percent else written(near)


def _fitting_point(condition: Truth) -> dict[Symbol, Number] | None:
    return solver.example(condition, lambda truth: truth is True)


def _can_hold(condition: Truth) -> bool:
    return _fitting_point(condition) is not None


def check_agreement(figures: Sequence[Printed], p1: Number, p2: Number, share: Number) -> None:
    """`p1`, `p2` and the sample's `share` are what the first figures give."""
    point = {_P1: p1, _P2: p2, _SHARE: share}
    for place, figure in enumerate(figures):
        implied = substitute(divide(*_QUOTIENTS[figure.name]), point)
        if implied is figure.value or substitute(all_of(each.fits for each in figures[: place + 1]), point) is True:
            continue
        others, hint = all_of(each.fits for each in figures[:place]), "two figures are enough"
        if not symbols_in(*(each.value for each in figures[: place + 1])):
            if _can_hold(all_of([others, figure.fits])):
                continue
            hint = _what_is_allowed(figure, implied, others) if isinstance(implied, Fraction | float) else hint
        elif compare("==", implied, figure.value) is True or not place:
            continue
        sources = listed(each.field.span.text for each in figures[:place])
        raise BayesError(f"{figure.field.key.span.text} disagrees with {sources}", hint, figure.field.span)


def rates_that_fit(figures: Sequence[Printed], p1: Number, p2: Number, share: Number) -> tuple[Number, Number]:
    """The rates as given, unless their rounding puts another figure far out, as a specificity of 100% does a ppv.

    They are then moved, within that rounding, to rates that fit every figure: if possible only one of them.
    """
    point = {_P1: p1, _P2: p2, _SHARE: share}
    far = [] if symbols_in(p1, p2, *(each.value for each in figures)) else [x for x in figures if x.is_far_from(point)]
    if not far:
        return p1, p2
    fitting = all_of(each.fits for each in figures)
    exact = all_of([far[0].between(far[0].value, far[0].value), compare("==", _SHARE, share)])
    keeping = [compare("==", rate, point[rate]) for rate in (_P1, _P2)]
    wishes = [*(all_of([exact, each]) for each in keeping), *keeping, True]
    found = next(filter(None, (_fitting_point(all_of([fitting, wish])) for wish in wishes)), {})
    return found.get(_P1, p1), found.get(_P2, p2)


def _what_is_allowed(figure: Printed, implied: Real, others: Truth) -> str:
    central = f"they give {figure.in_words(implied, 1)}"
    if is_infinite(implied):
        return central
    start, reach = as_typed(implied), max(100 * as_typed(implied), ONE)

    def end(side: int) -> Fraction:
        inside, outside = start, start + reach if side > 0 else ZERO
        while abs(outside - inside) > (figure.rounding or reach / 10**6) / 10:
            middle = simplest_between(*sorted([(2 * inside + outside) / 3, (inside + 2 * outside) / 3]))
            bounds = (middle, INF) if side > 0 else (ZERO, middle)
            inside, outside = (
                (middle, outside) if _can_hold(all_of([others, figure.between(*bounds)])) else (inside, middle)
            )
        return inside

    least, most = (figure.in_words(end(side), 1) for side in (-1, 1))
    return central if least == most else f"{central}, and within their rounding allow {least} to {most}"
