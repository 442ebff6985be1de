"""The cells of a table, split but not yet understood."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from bayesdsl.symbolic.scalars import Array

Cell = str | float  # A number that was stored as one has no decimal mark to be in doubt.
NOTHING = r"[^\s\S]"  # A pattern that no text matches.
_GAPS = ("NAType", "NaTType")  # Those of pandas, which need not be installed.


class Coded(NamedTuple):
    """Cells as their distinct spellings, and for each cell the place of its own among those."""

    codes: Array
    spellings: Sequence[str]

    def each(self, values: Sequence[object], kind: type) -> Array:
        """Given a value for each spelling, the value for each cell."""
        found: Array = np.array(values, kind)[self.codes]
        return found


class Numerals(NamedTuple):
    """The cells that are plain numerals have their `values`. The `others` are at the rows in `unread`."""

    values: Array
    unread: Array
    others: Coded


class Cells(Protocol):
    """Columns are numbered from 0, and a cell that a short row lacks is empty."""

    def coded(self, place: int) -> Coded: ...

    def numerals(self, place: int, mark: str) -> Numerals:
        """A short cut: any cell may be left unread, and `Sheet` then reads it."""

    def first(self, place: int, pattern: str, unless: str) -> tuple[int, str] | None:
        """The row and text of the first cell of text that matches one regular expression and not the other."""

    def filled(self) -> Array:
        """Which rows hold anything."""


def coded(texts: Iterable[str]) -> Coded:
    seen: dict[str, int] = {}
    return Coded(np.fromiter((seen.setdefault(text, len(seen)) for text in texts), int), list(seen))


def cell_of(value: object) -> Cell:
    """A value from Python or a library."""
    if type(value) is str or (type(value) is int and abs(value) < 2**53):
        return value
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < 2**53  # Many formats store the label 1 as 1.0.
        return int(value) if is_whole else "" if math.isnan(value) else float(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return "" if value is None or value is np.ma.masked or type(value).__name__ in _GAPS else str(value)


class PlainCells(ABC):
    """Cells that are Python's own objects."""

    @abstractmethod
    def _column(self, place: int) -> Iterable[Cell]: ...

    def coded(self, place: int) -> Coded:
        return coded(map(str, self._column(place)))

    def numerals(self, place: int, mark: str) -> Numerals:
        cells = list(self._column(place))
        values = np.array([np.nan if isinstance(cell, str) else cell for cell in cells], float)
        unread = np.flatnonzero(np.isnan(values))
        return Numerals(values, unread, coded(str(cells[row]) for row in unread.tolist()))

    def first(self, place: int, pattern: str, unless: str) -> tuple[int, str] | None:
        wanted, unwanted = re.compile(pattern).search, re.compile(unless).search
        texts = ((row, cell) for row, cell in enumerate(self._column(place)) if isinstance(cell, str))
        return next(((row, text) for row, text in texts if wanted(text) and not unwanted(text)), None)


class RowCells(PlainCells):
    """Cells from rows, which are gone through again for each column so that unused ones take no memory."""

    def __init__(self, rows: Callable[[], Iterable[Sequence[Cell]]]) -> None:
        self._rows = rows

    def _column(self, place: int) -> Iterable[Cell]:
        return (row[place] if place < len(row) else "" for row in self._rows())

    def filled(self) -> Array:
        return np.fromiter(map(is_filled, self._rows()), bool)


def is_filled(row: Sequence[Cell]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in row)
