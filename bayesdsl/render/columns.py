"""The cells of a long table, written a column at a time, just as `Inliner` would write each among its neighbours."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

import numpy as np

from bayesdsl.answers import Inline, Math
from bayesdsl.model.measures import COUNT, SHARE
from bayesdsl.reports.long_tables import Column, ColumnRows, Labels, Numbers, Run, decimals, mended
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.exact_arrays import Ratios
from bayesdsl.symbolic.rounding import decimal_text
from bayesdsl.symbolic.scalars import Array

# Within these, a float holds each decimal that is needed, and its repr gives that decimal back.
_MOST_DIGITS, _MOST_PLACES, _LARGEST = 14, 22, 1e12
_POWERS_OF_TEN = np.array([float(10**places) for places in range(_MOST_PLACES + 1)])


class _Rounding:
    """`rounding.rounded` for the sizes of a column's numbers. Floats do it, except beside a tie."""

    def __init__(self, values: Ratios, left_out: Array) -> None:
        self._values, self._left_out = values, left_out
        floats = values.floats()
        left_out |= (floats != 0) & ((abs(floats) >= _LARGEST) | (abs(floats) < 1 / _LARGEST))
        left_out |= (floats == 0) & (values.top != 0)
        self.signs, self._sizes = np.sign(floats), np.where(left_out, 0, abs(floats))
        self._whole_digits = np.floor(np.log10(np.where(self._sizes, self._sizes, 1))).astype(int) + 1

    def to_digits(self, rows: Array, significant: Array, times: int = 1) -> Array:
        units = _POWERS_OF_TEN.take(significant - self._whole_digits[rows], mode="clip")
        scaled = self._sizes[rows] * units
        whole = np.floor(scaled + 0.5)
        near = np.flatnonzero(abs(scaled % 1 - 0.5) <= tolerances.SEVERAL_ROUNDINGS * scaled)
        top, bottom = (np.asarray(each, object) for each in self._values.at(rows[near]))
        whole[near] = (2 * abs(top) * np.array(list(map(int, units[near])), object) + bottom) // (2 * bottom)
        return np.asarray(self.signs[rows] * whole * times / units)

    def digits_needed(self, usual: int) -> Array:
        rows = np.arange(len(self._sizes))
        significant = np.maximum(usual, self._whole_digits)
        # Numbers with that many digits before the point get one after it.
        first = abs(self.to_digits(rows, significant))
        before_the_point = np.floor(np.log10(np.maximum(first, 0.1))).astype(int) + 1
        self._left_out |= (self._whole_digits > usual) & (self._sizes > 0.99 * 10.0**self._whole_digits)
        significant = np.where(before_the_point >= usual, before_the_point + 1, usual)
        first = self.to_digits(rows, significant)
        landmarks = np.flatnonzero((first == 0.5) | (first % 1 == 0))
        steps = rows[:-1][self._values.at(rows[:-1]).differs_from(self._values.at(rows[1:]))]
        self._part(steps + 1, significant, lambda at: self.to_digits(at - 1, significant[at]))
        self._part(steps, significant, lambda at: self.to_digits(at + 1, significant[at]))
        doubled = Ratios((2 * first[landmarks]).astype(np.int64), 2)
        self._part(landmarks[self._values.at(landmarks).differs_from(doubled)], significant, first.__getitem__)
        self._left_out |= significant - self._whole_digits > _MOST_PLACES
        return np.asarray(significant)

    def _part(self, rows: Array, significant: Array, rival: Callable[[Array], Array]) -> None:
        """Add digits until these rows differ from their rivals."""
        while len(rows := rows[self.to_digits(rows, significant[rows]) == rival(rows)]):
            self._left_out[rows[significant[rows] >= _MOST_DIGITS]] = True
            rows = rows[significant[rows] < _MOST_DIGITS]
            significant[rows] += 1


def _numbers(column: Numbers, left_out: Array) -> list[str]:
    rounding, is_share = _Rounding(column.values, left_out), column.style == SHARE
    shown = rounding.to_digits(np.arange(len(left_out)), rounding.digits_needed(3 if is_share else 4), 100**is_share)
    texts = [f"{x:,}".removesuffix(".0") for x in shown.tolist()] if column.style == COUNT else decimals(shown)
    for at in np.flatnonzero((abs(shown) < 1e-4) & (shown != 0)).tolist():  # A repr has an exponent sooner.
        texts[at] = decimal_text(Decimal(texts[at]))
    return [text + "%" for text in texts] if is_share else texts


def _texts(column: Column, left_out: Array, piece: Callable[[Inline], str]) -> list[str]:
    if isinstance(column, Numbers):
        return _numbers(column, left_out)
    if isinstance(column, Labels):
        return list(map(piece(column.stem).__add__, column.numbers))
    return list(map([piece(Math(False)), piece(Math(True))].__getitem__, column.values.tolist()))


def written_rows(
    rows: ColumnRows, piece: Callable[[Inline], str], alone: Callable[[int], Sequence[str]]
) -> Iterator[Sequence[str]]:
    for span in rows.spans():
        wider, columns, left_out = rows.run(range(max(span.start - 1, 0), min(span.stop + 1, len(rows))))
        texts = list(zip(*(_texts(column, left_out, piece) for column in columns), strict=True))
        left_out = np.convolve(left_out, [True] * 3)[1:-1]  # A row's digits rest on its neighbours too.
        own = slice(span.start - wider.start, span.stop - wider.start)
        yield from mended(texts[own], Run(span, columns, left_out[own]), alone)
