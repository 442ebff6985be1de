"""Excel's older .xls, through xlrd. calamine takes half a gigabyte for each sheet with a cell in its corner."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import xlrd

from bayesdsl.data.cells import Cell, cell_of
from bayesdsl.data.formats.extent import check_extent


class OldExcelBook:
    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        self._book = xlrd.open_workbook(
            file_contents=file.read(), logfile=io.StringIO(), on_demand=True, ragged_rows=True
        )
        self.titles: list[str] = self._book.sheet_names()

    def _cell(self, kind: int, value: float | str) -> Cell:
        match kind:
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code[value])
            case xlrd.XL_CELL_DATE:
                return str(xlrd.xldate_as_datetime(value, self._book.datemode))
            case xlrd.XL_CELL_BOOLEAN:
                return cell_of(bool(value))
        return cell_of(value)

    def rows(self, title: str) -> Iterator[list[Cell]]:
        page = self._book.sheet_by_name(title)
        self._book.unload_sheet(title)
        check_extent(title, sum(map(page.row_len, range(page.nrows))))
        return (
            list(map(self._cell, page.row_types(row), page.row_values(row), strict=True)) for row in range(page.nrows)
        )

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        """This format does not tell."""
        return {}
