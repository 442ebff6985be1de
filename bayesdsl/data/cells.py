"""The cells of a table, split but not yet understood."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from bayesdsl.symbolic.scalars import Array

Cell = str | float  # A number that was stored as one has no decimal mark to be in doubt.
NOTHING = r"[^\s\S]"  # A pattern that no text matches.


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
        """The row and text of the first cell that matches one regular expression and not the other."""

    def filled(self) -> Array:
        """Which rows hold anything."""


def coded(texts: Iterable[str]) -> Coded:
    seen: dict[str, int] = {}
    return Coded(np.fromiter((seen.setdefault(text, len(seen)) for text in texts), int), list(seen))


class RowCells:
    """Cells from rows, which are gone through again for each column so that unused ones take no memory."""

    def __init__(self, rows: Callable[[], Iterable[Sequence[Cell]]]) -> None:
        self._rows = rows

    def _column(self, place: int) -> Iterable[Cell]:
        return (row[place] if place < len(row) else "" for row in self._rows())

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

    def filled(self) -> Array:
        return np.fromiter(map(is_filled, self._rows()), bool)


def is_filled(row: Sequence[Cell]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in row)
