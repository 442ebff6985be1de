"""Excel workbooks, through openpyxl. The faster calamine turns error cells such as #DIV/0! into missing values."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from bayesdsl import progress
from bayesdsl.data.cells import Cell, RowCells
from bayesdsl.data.headers import HEAD_ROWS, Request, is_header, no_header
from bayesdsl.data.sheet import Sheet, folded
from bayesdsl.errors import BayesError, listed
from bayesdsl.host import BORROWING


class _WorkbookCells(RowCells):
    """`refusals` are for the columns that cannot be used."""

    def __init__(self, rows: Sequence[Sequence[Cell]], refusals: Mapping[int, BayesError]) -> None:
        super().__init__(lambda: rows)
        self._refusals = refusals

    def _column(self, place: int) -> Any:
        if refusal := self._refusals.get(place):
            raise BayesError(refusal.message, refusal.hint)
        return super()._column(place)


def _pages(file: Any, formulas: bool) -> dict[str, Any]:
    pages = openpyxl.load_workbook(file, read_only=True, data_only=not formulas).worksheets
    for page in pages:
        page.reset_dimensions()  # Some programs record them wrongly.
    return {page.title: page for page in pages}


def _rows(page: Any) -> Iterator[list[Cell]]:
    return (
        [cell if type(cell) in (int, float) else "" if cell is None else str(cell) for cell in row]
        for row in page.values
    )


def _title(name: str, pages: Mapping[str, Any], request: Request) -> str:
    wanted = request.sheet
    titles = [
        each for number, each in enumerate(pages, 1) if wanted in (None, number) or folded(each) == folded(wanted)
    ]
    if not titles:
        raise BayesError(f"{name} has no sheet {wanted}", f"its sheets are {listed(pages)}")
    heads = {title: list(islice(_rows(pages[title]), HEAD_ROWS)) for title in titles}
    fitting = [title for title, rows in heads.items() if any(is_header(row, request.columns) for row in rows)]
    if not fitting:
        raise no_header(name, (row for rows in heads.values() for row in rows), request.columns)
    if len(fitting) > 1:
        hint = f'choose one, as in sheet="{fitting[0]}"'
        raise BayesError(f"the sheets {listed(fitting)} of {name} all have these columns", hint)
    return fitting[0]


def _never_calculated(file: Any, title: str, page: Any, first_row: int) -> dict[int, str]:
    """For each column with a formula that has no saved value, the first such cell.

    Libraries that write workbooks save nothing for a formula, or save 0 and ask for a full calculation on loading.
    """
    with zipfile.ZipFile(file) as archive:
        parts = [name for name in archive.namelist() if name.endswith(".xml")]
        if not any(re.search(rb"<(\w+:)?f[ >/]", archive.read(name)) for name in parts if "sheet" in name):
            return {}
        books = (archive.read(name) for name in parts if name.endswith("workbook.xml"))
        awaits_calculation = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
    formulas: dict[int, list[Any]] = {}
    written = _pages(file, formulas=True)[title]
    for row, saved_row in islice(zip(written.rows, page.rows, strict=True), first_row, None):
        for place, (cell, saved) in enumerate(zip(row, saved_row, strict=True)):
            if cell.data_type == "f":
                formulas.setdefault(place, []).append(saved)
    found = {}
    for place, cells in formulas.items():
        are_stand_ins = awaits_calculation and all(cell.value in (0, None) for cell in cells)
        if empty := [cell for cell in cells if are_stand_ins or (cell.value is None and cell.data_type != "str")]:
            found[place] = empty[0].coordinate
    return found


def read(path: Path, request: Request) -> Sheet:
    name = path.name
    progress.report(f"reading {name}")
    try:
        with BORROWING, warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            pages = _pages(file, formulas=False)
            title = _title(name, pages, request)
            rows = list(_rows(pages[title]))
            index = next(index for index, row in enumerate(rows) if is_header(row, request.columns))
            stale = _never_calculated(file, title, pages[title], index + 1)
    except (BayesError, OSError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook can fail in any of its zip, XML and cell layers.
        raise BayesError(f"{name} is not a workbook that can be read") from error
    hint = "open it in a spreadsheet program, recalculate it, and save it"
    refusals = {
        place: BayesError(f"cell {cell} of {name} is a formula that was never calculated", hint)
        for place, cell in stale.items()
    }
    description = f'{name} (sheet "{title}", header in row {index + 1})'
    return Sheet(
        name, description, list(map(str, rows[index])), _WorkbookCells(rows[index + 1 :], refusals), index + 2, ".,"
    )
