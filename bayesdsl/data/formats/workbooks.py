"""Workbooks of any kind: which sheet holds the table, and where it starts."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import BinaryIO, Protocol

from bayesdsl import limits, progress
from bayesdsl.data.cells import Cell, RowCells, is_filled
from bayesdsl.data.headers import HEAD_ROWS, Request, Row, check_given_header, is_header, no_header
from bayesdsl.data.sheet import Sheet, folded
from bayesdsl.errors import BayesError, listed
from bayesdsl.host import BORROWING


class _Book(Protocol):
    """Rows and columns count from 0. An error cell is text, such as #DIV/0!, and never a missing value."""

    titles: list[str]

    def rows(self, title: str) -> Iterator[list[Cell]]: ...

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        """For each column with a formula that has no saved value, the first such row."""


class _WorkbookCells(RowCells):
    """`refusals` are for the columns that cannot be used."""

    def __init__(self, rows: Sequence[Row], refusals: Mapping[int, BayesError]) -> None:
        super().__init__(lambda: rows)
        self._refusals = refusals

    def _column(self, place: int) -> Iterable[Cell]:
        if refusal := self._refusals.get(place):
            raise BayesError(refusal.message, refusal.hint)
        return super()._column(place)


def _opened(file: BinaryIO) -> _Book:
    """By its contents, since programs often save one kind under another's name."""
    if file.read(2) != b"PK":
        from bayesdsl.data.formats.old_excel import OldExcelBook

        return OldExcelBook(file)
    with zipfile.ZipFile(file) as archive:
        limits.WORKBOOK_BYTES.check(sum(part.file_size for part in archive.infolist()))
        is_open_document = "content.xml" in archive.namelist()
    if is_open_document:
        from bayesdsl.data.formats.open_document import OpenDocumentBook

        return OpenDocumentBook(file)
    from bayesdsl.data.formats.excel import ExcelBook

    return ExcelBook(file)


def _start(head: Sequence[Row], request: Request) -> int | None:
    """The first row of data, if this sheet could hold the table."""
    if request.header:
        return 0 if any(map(is_filled, head)) else None
    return next((number for number, row in enumerate(head, 1) if is_header(row, head, request.columns)), None)


def _located(name: str, book: _Book, request: Request) -> tuple[str, int]:
    wanted = request.sheet
    titles = [
        each for number, each in enumerate(book.titles, 1) if wanted in (None, number) or folded(each) == folded(wanted)
    ]
    if not titles:
        raise BayesError(f"{name} has no sheet {wanted}", f"its sheets are {listed(book.titles)}")
    heads = {title: list(islice(book.rows(title), HEAD_ROWS)) for title in titles}
    starts = {title: start for title, head in heads.items() if (start := _start(head, request)) is not None}
    if not starts:
        raise no_header(name, (row for rows in heads.values() for row in rows), request.columns)
    if len(starts) > 1:
        hint = f'choose one, as in sheet="{next(iter(starts))}"'
        raise BayesError(f"the sheets {listed(starts)} of {name} could all hold these columns", hint)
    return starts.popitem()


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def read(path: Path, request: Request) -> Sheet:
    name = path.name
    progress.report(f"reading {name}")
    limits.WORKBOOK_BYTES.check(path.stat().st_size)
    with BORROWING, warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        try:
            book = _opened(file)
            title, start = _located(name, book, request)
            rows = list(book.rows(title))
            stale = book.never_calculated(title, start)
        except BayesError, ImportError, MemoryError, KeyboardInterrupt:
            raise
        except BaseException as error:  # Damage can show in any layer, and calamine's panics are no `Exception`.
            hint = "if it has a password, save it without; if it is really text, give it a name that ends in .csv"
            raise BayesError(f"{name} is not a workbook that can be read", hint) from error
    hint = "open it in a spreadsheet program, recalculate it, and save it"
    refusals = {
        place: BayesError(f"cell {_letters(place)}{row + 1} of {name} is a formula that was never calculated", hint)
        for place, row in stale.items()
    }
    if request.header:
        check_given_header(name, rows[:HEAD_ROWS], request.header)
    headers = request.header or list(map(str, rows[start - 1]))
    description = f'{name} (sheet "{title}", {f"header in row {start}" if start else "with no header"})'
    return Sheet(name, description, headers, _WorkbookCells(rows[start:], refusals), start + 1, ".,")
