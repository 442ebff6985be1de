"""Cells held by NumPy: columns passed in from Python, and files that a library gives a column at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from bayesdsl.data.cells import Cell, Coded, Numerals, PlainCells, cell_of, coded
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError
from bayesdsl.symbolic.scalars import Array

_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # Those that a float holds exactly.


def as_written(values: Array) -> Array:
    """32-bit floats as the shortest decimals that give them, so that such a 0.3 is the same as any other 0.3."""
    found = values.astype(float)
    rows = np.flatnonzero(np.isfinite(found) & (found != 0))
    powers = np.floor(np.log10(np.abs(found[rows]))).astype(int)
    is_usual = (powers >= -14) & (powers <= 5)
    found[rows[~is_usual]] = values[rows[~is_usual]].astype(str).astype(float)  # Right for all, but slow.
    rows, powers = rows[is_usual], powers[is_usual]
    for digits in (6, 7, 8, 9):
        scale = _POWERS_OF_TEN[digits - 1 - powers]
        rounded = np.rint(found[rows] * scale) / scale
        fits = rounded.astype(np.float32) == values[rows]
        found[rows[fits]] = rounded[fits]
        rows, powers = rows[~fits], powers[~fits]
    return found


def column_of(values: Any) -> Array:
    """A copy, as numbers or truths if all are that, and otherwise as `Cell` objects."""
    if isinstance(values, list | tuple):
        if set(map(type, values)) <= {float, type(None)}:
            return np.array(values, float)
        return np.fromiter(map(cell_of, values), object, len(values))
    array = np.array(np.ma.getdata(values), ndmin=1)
    is_absent = np.asarray(values.isna()) if hasattr(values, "isna") else np.ma.getmask(values)
    if array.ndim > 1:
        return array
    if array.dtype.kind == "f":
        array = as_written(array.astype(np.float32)) if array.itemsize < 8 else array.astype(float, copy=False)
        return np.where(is_absent, np.nan, array) if np.any(is_absent) else array
    if array.dtype.kind in "iub" and not np.any(is_absent):
        return array
    cells = np.fromiter(map(cell_of, array.astype(str) if array.dtype.kind in "mMS" else array.tolist()), object)
    cells[is_absent] = ""
    return cells


class ArrayCells(PlainCells):
    """`column(place)` is as `column_of` gives it. `filled()` says which rows hold anything."""

    def __init__(self, name: str, column: Callable[[int], Array], filled: Callable[[], Array]) -> None:
        self._name = name
        self._any_column = column
        self._filled = filled

    def _array(self, place: int) -> Array:
        if (array := self._any_column(place)).ndim > 1:
            raise BayesError(f"a column of {self._name} holds neither numbers nor labels")
        return array

    def _column(self, place: int) -> Iterable[Cell]:
        cells: list[Cell] = self._array(place).tolist()
        return cells

    def coded(self, place: int) -> Coded:
        if (array := self._array(place)).dtype == object:
            return super().coded(place)
        distinct = np.unique(array)
        return Coded(np.searchsorted(distinct, array), [str(cell_of(each)) for each in distinct.tolist()])

    def numerals(self, place: int, mark: str) -> Numerals:
        if (array := self._array(place)).dtype == object:
            return super().numerals(place, mark)
        return Numerals(array.astype(float), np.zeros(0, int), coded([]))

    def first(self, place: int, pattern: str, unless: str) -> tuple[int, str] | None:
        return super().first(place, pattern, unless) if self._array(place).dtype == object else None

    def filled(self) -> Array:
        return self._filled()


def _is_filled(column: Array) -> Array:
    if column.ndim > 1:
        return np.ones(len(column), bool)
    found: Array = np.array([bool(str(x).strip()) for x in column]) if column.dtype == object else ~np.isnan(column)
    return found


def sheet_of(name: str, headers: Sequence[str], columns: Sequence[Array]) -> Sheet:
    if len(set(map(len, columns))) != 1 or len(set(headers)) < len(headers):
        raise BayesError(f"the columns of {name} must have one length and different names")
    cells = ArrayCells(name, columns.__getitem__, lambda: np.any([_is_filled(each) for each in columns], axis=0))
    return Sheet(name, name, headers, cells)


def from_columns(frame: Any, name: str) -> Sheet:
    """From pandas, or a dictionary of columns."""
    if not hasattr(frame, "items"):
        raise BayesError(f"{name} is not a data frame", "pass one in from Python, as in run(text, df=frame)")
    items = list(frame.items())
    indexes = [values.index for _, values in items if hasattr(values, "iloc")]
    if not all(indexes[0].equals(each) for each in indexes):
        raise BayesError(f"the columns of {name} have different indexes", "join them in one data frame first")
    return sheet_of(name, [str(header) for header, _ in items], [column_of(values) for _, values in items])
