"""Arithmetic on columns.

In floats, 0.1 + 0.2 is not 0.3, and a tie would be lost. So each score is held as a quotient of two whole numbers,
which floats hold exactly up to 2^53, and one division rounds it. A row that outgrows that, or
goes through a function, is worked in plain floats, and then scores that agree to 13 digits tie.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column, Sample
from bayesdsl.model.samples.measurements import Measurement
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import Function, Operation
from bayesdsl.symbolic.scalars import INF, Array, Real, as_read, to_float

_EXACT_BELOW = 2.0**53
_PLACES = (1, 2, 3, 4, 6, 9)
_TOLERANCE = 10 * tolerances.NOISE
_MERGED_BY_CHANCE = 0.001  # The share of distinct scores that may come to tie by rounding alone.


class Quotients(NamedTuple):
    """No bottom is negative or 0."""

    top: Any
    bottom: Any

    @staticmethod
    def of_decimals(scores: Array) -> Quotients:
        top, bottom = scores.copy(), np.ones(len(scores))
        left = np.flatnonzero(np.isfinite(scores) & (scores != scores.round()))
        for unit in (10.0**places for places in _PLACES):
            whole = (scores[left] * unit).round()
            fits = (whole / unit == scores[left]) & (abs(whole) < _EXACT_BELOW)
            top[left[fits]], bottom[left[fits]], left = whole[fits], unit, left[~fits]
        return Quotients(top, bottom)

    @staticmethod
    def of_number(number: Real) -> Quotients:
        is_short = isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) < _EXACT_BELOW
        parts = number.as_integer_ratio() if is_short else (to_float(number), 1)
        return Quotients(*map(np.float64, parts))

    @staticmethod
    def joined(parts: Sequence[Quotients]) -> Quotients:
        return Quotients(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def values(self) -> Any:
        return self.top / self.bottom + 0.0

    @property
    def is_exact(self) -> Any:
        return np.logical_and(*((abs(each) < _EXACT_BELOW) & (each == np.round(each)) for each in self))

    def in_lowest_terms(self) -> Quotients:
        if (is_exact := self.is_exact).all() and max(np.max(abs(each), initial=0) for each in self) < _EXACT_BELOW**0.5:
            return self  # Any next operation is still exact, and finding common factors is slow.
        factor = np.gcd(*(np.where(is_exact, each, 1).astype(np.int64) for each in self))
        return Quotients(
            np.where(is_exact, self.top / factor, self.values), np.where(is_exact, self.bottom / factor, 1)
        )


def _signed(top: Any, bottom: Any) -> Quotients:
    is_plain = np.isfinite(bottom) & (bottom != 0)
    return Quotients(
        np.where(is_plain, top * np.sign(bottom), top / (bottom + 0.0)), np.where(is_plain, abs(bottom), 1)
    )


def _power(base: Quotients, exponent: Quotients) -> Quotients:
    is_short = (exponent.bottom == 1) & (exponent.top == np.round(exponent.top)) & (abs(exponent.top) <= 16)
    top, bottom = (np.where(exponent.top < 0, *pair) ** abs(exponent.top) for pair in (base[::-1], base))
    found = _signed(np.where(is_short, top, base.values**exponent.values), np.where(is_short, bottom, 1))
    return found._replace(top=np.where(np.isnan(base.top) | np.isnan(exponent.top), np.nan, found.top))


def _sum(a: Quotients, b: Quotients) -> Quotients:
    first, second = a.top * b.bottom, b.top * a.bottom
    is_only_rounding = (abs(first + second) < _TOLERANCE * abs(first)) & ~(a.is_exact & b.is_exact)
    return Quotients(np.where(is_only_rounding, 0, first + second), a.bottom * b.bottom)


def _chosen(keeps_first: Any, a: Quotients, b: Quotients) -> Quotients:
    return Quotients(*(np.where(keeps_first | np.isnan(a.top), x, y) for x, y in zip(a, b, strict=True)))


_OPERATIONS: dict[Operation | Function, Callable[..., Quotients]] = {
    "+": _sum,
    "-": lambda a, b: _sum(a, b._replace(top=-b.top)),
    "*": lambda a, b: Quotients(a.top * b.top, a.bottom * b.bottom),
    "/": lambda a, b: _signed(a.top * b.bottom, a.bottom * b.top),
    "^": _power,
    "min": lambda a, b: _chosen(a.values <= b.values, a, b),
    "max": lambda a, b: _chosen(a.values >= b.values, a, b),
    "abs": lambda a: Quotients(abs(a.top), a.bottom),
}


def _of_function(function: Function, scores: Quotients) -> Quotients:
    return Quotients(function.of_array(scores.values), np.ones(len(scores.top)))


def _with_near_ties(quotients: Sequence[Quotients]) -> list[Quotients]:
    """Each run of scores that differ only by rounding takes the lowest one's value."""
    together = Quotients.joined(quotients)
    points, rows, places = np.unique(together.values, return_index=True, return_inverse=True)
    is_near = np.diff(points, prepend=np.nan) < _TOLERANCE * abs(points)
    chosen = rows[np.maximum.accumulate(np.where(is_near, 0, np.arange(len(points))))][places]
    return [Quotients(together.top[own], together.bottom[own]) for own in np.split(chosen, [len(quotients[0].top)])]


def _distinct(column: Column) -> int:
    return len(np.unique(np.concatenate(column.scores)))


def _keeps_order(operation: Operation | Function, operands: Sequence[Column | Real]) -> bool:
    numbers = [each for each in operands if not isinstance(each, Column)]
    is_with_a_number = operation in ("+", "-", "*", "/") and any(0 < abs(float(each)) < INF for each in numbers)
    return isinstance(operation, Function) or is_with_a_number


def _exactly(scores: Quotients, row: int) -> Real:
    top, bottom = float(scores.top[row]), float(scores.bottom[row])
    is_whole = top.is_integer() and abs(top) < _EXACT_BELOW
    return Fraction(int(top), int(bottom)) if is_whole else as_read(top / bottom)


class ComputedColumn(Column):
    def __init__(self, sample: Sample, measurement: Measurement, quotients: Sequence[Quotients]) -> None:
        super().__init__(sample, measurement._replace(exactly=self._score), [each.values for each in quotients])
        self.quotients = quotients

    @cached_property
    def _in_order(self) -> tuple[Array, Quotients]:
        together = Quotients.joined(self.quotients)
        points, rows = np.unique(together.values, return_index=True)
        return points, Quotients(together.top[rows], together.bottom[rows])

    def _score(self, score: float) -> Real:
        points, quotients = self._in_order
        return _exactly(quotients, int(points.searchsorted(score)))


def _quotients(operand: Column | Real, among: int) -> Quotients:
    if not isinstance(operand, Column):
        return Quotients.of_number(operand)
    if isinstance(operand.source, ComputedColumn):
        top, bottom = operand.source.quotients[among]
        return Quotients(np.copysign(top, operand.scores[among]), bottom)  # It may have been reversed since.
    return Quotients.of_decimals(operand.scores[among])


def check_operands(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.sample is not columns[0].sample:
            raise BayesError(
                f"{columns[0].name} and {column.name} are not on the same rows", "arithmetic takes columns of one file"
            )
        if column.measurement.sitting:
            raise BayesError("a retest is a fresh result, and has no scores on these rows to work with")
        if column.edge:
            raise BayesError(f"{column.name} holds bands, and arithmetic needs the scores themselves")
        column.check_measured("arithmetic")


def _of_the_others(operand: Column | Real) -> Column | Real:
    """With the people who are in neither class as its rows."""
    if not isinstance(operand, Column) or operand.others is None:
        return operand
    return Column(operand.sample, operand.measurement, [operand.others])


def computed(name: str, operation: Operation | Function, operands: Sequence[Column | Real]) -> Column:
    columns = [each for each in operands if isinstance(each, Column)]
    operate = partial(_of_function, operation) if isinstance(operation, Function) else _OPERATIONS[operation]
    with np.errstate(all="ignore"):
        quotients = [operate(*(_quotients(each, among) for each in operands)).in_lowest_terms() for among in CLASSES]
        is_rounded = not all((each.is_exact | np.isnan(each.top)).all() for each in quotients)
        quotients = _with_near_ties(quotients) if is_rounded else quotients
    measurement = Measurement(
        name,
        max(each.measurement.place for each in columns),
        " ".join(dict.fromkeys(each.measurement.note for each in columns)).strip(),
        prices=tuple(dict.fromkeys(price for each in columns for price in each.measurement.prices)),
        made_from=frozenset().union(*(each.measurement.names for each in columns)),
        other_columns=columns[0].measurement.other_columns,
        tolerance=_TOLERANCE / 2 if is_rounded or any(each.measurement.tolerance for each in columns) else 0,
    )
    column = ComputedColumn(columns[0].sample, measurement, quotients)
    if columns[0].others is not None:
        with np.errstate(all="ignore"):
            column.others = operate(*(_quotients(_of_the_others(each), 0) for each in operands)).values
    had_values = [np.logical_and.reduce([each.present[among] for each in columns]) for among in CLASSES]
    if lost := column.sample.people([had_values[among] & ~column.present[among] for among in CLASSES]):
        raise BayesError(
            f"{name} is undefined for {lost:,} of the people, as 0/0 and the logarithm of a negative number are",
            "change it so that everyone has a score, for example by adding a small number",
        )
    may_saturate = is_rounded or isinstance(operation, Function)
    if (
        may_saturate
        and _keeps_order(operation, operands)
        and _distinct(column) < _distinct(columns[0]) * (1 - _MERGED_BY_CHANCE)
    ):
        raise BayesError(
            f"{name} rounds different scores to the same number, so their order would be lost",
            "ask about the scores before this step, which give the same tests and the same area",
        )
    return column
