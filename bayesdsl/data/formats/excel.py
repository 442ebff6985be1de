"""Excel's .xlsx, through openpyxl, which goes row by row, tells formulas from values, and runs in a browser."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

import openpyxl

from bayesdsl.data.cells import Cell, cell_of
from bayesdsl.data.formats.extent import check_extent


def _pages(file: BinaryIO, formulas: bool) -> dict[str, Any]:
    pages = openpyxl.load_workbook(file, read_only=True, data_only=not formulas).worksheets
    for page in pages:
        page.reset_dimensions()  # Some programs record them wrongly.
    return {page.title: page for page in pages}


class ExcelBook:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._pages = _pages(file, formulas=False)
        self.titles = list(self._pages)

    def rows(self, title: str) -> Iterator[list[Cell]]:
        cells = 0
        for row in self._pages[title].values:
            check_extent(title, cells := cells + max(len(row), 8))  # An empty row takes room too.
            yield list(map(cell_of, row))

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        """Libraries that write workbooks save nothing for a formula, or save 0 and ask for a full calculation."""
        with zipfile.ZipFile(self._file) as archive:
            parts = [name for name in archive.namelist() if name.endswith(".xml")]
            if not any(re.search(rb"<(\w+:)?f[ >/]", archive.read(name)) for name in parts if "sheet" in name):
                return {}
            books = (archive.read(name) for name in parts if name.endswith("workbook.xml"))
            awaits_calculation = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
        formulas: dict[int, list[Any]] = {}
        written = _pages(self._file, formulas=True)[title]
        for row, saved_row in islice(zip(written.rows, self._pages[title].rows, strict=True), first_row, None):
            for place, (cell, saved) in enumerate(zip(row, saved_row, strict=True)):
                if cell.data_type == "f":
                    formulas.setdefault(place, []).append(saved)
        found = {}
        for place, cells in formulas.items():
            are_stand_ins = awaits_calculation and all(cell.value in (0, None) for cell in cells)
            if empty := [cell for cell in cells if are_stand_ins or (cell.value is None and cell.data_type != "str")]:
                found[place] = empty[0].row - 1
        return found
