"""Excel's older .xls and OpenDocument's .ods, through calamine."""

import zipfile
from collections.abc import Iterator, Mapping
from typing import IO, BinaryIO
from xml.parsers import expat

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from bayesdsl import limits
from bayesdsl.data.cells import Cell, cell_of
from bayesdsl.data.formats.extent import check_extent


class CalamineBook:
    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        self._book = CalamineWorkbook.from_filelike(file)
        self.titles = [each.name for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]

    def rows(self, title: str) -> Iterator[list[Cell]]:
        page = self._book.get_sheet_by_name(title)
        last_row, last_column = page.end or (0, 0)
        check_extent(title, (last_row + 1) * (last_column + 1))
        for row in page.to_python(skip_empty_area=False, preserve_errors=True):
            yield [cell.value if isinstance(cell, CellError) else cell_of(cell) for cell in row]

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        return {}


class _Survey:
    """A pass over an OpenDocument file for what calamine does not look at.

    It would write out any number of repeats, and it takes error cells and formulas with no value for empty ones.
    """

    def __init__(self, content: IO[bytes]) -> None:
        self.errors: dict[str, list[tuple[range, range]]] = {}
        self.uncalculated: dict[str, list[tuple[range, range]]] = {}
        self._title = ""
        self._rows = self._columns = range(0)
        self._width = self._earlier_cells = self._cells = self._bytes = 0
        self._copies = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.ParseFile(content)

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "table:table":
            self._title, self._rows, self._width = attributes.get("table:name", ""), range(0), 0
            self._earlier_cells = self._cells
        elif tag == "table:table-row":
            self._rows, self._columns = _next(self._rows, attributes.get("table:number-rows-repeated")), range(0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _next(self._columns, attributes.get("table:number-columns-repeated"))
            self._cell(attributes)
        elif tag == "text:s":
            self._count(int(attributes.get("text:c", 1)))

    def _cell(self, attributes: Mapping[str, str]) -> None:
        self._copies = len(self._rows) * len(self._columns)
        if not any(name.startswith("office:") or name == "table:formula" for name in attributes):
            return  # Every sheet ends with a great many empty cells, which are not written out.
        self._width = max(self._width, self._columns.stop)
        self._cells = self._earlier_cells + self._rows.stop * self._width
        check_extent(self._title, self._cells)
        self._text(attributes.get("office:string-value", ""))
        if attributes.get("calcext:value-type") == "error":
            self.errors.setdefault(self._title, []).append((self._rows, self._columns))
        elif "table:formula" in attributes and "office:value-type" not in attributes:
            self.uncalculated.setdefault(self._title, []).append((self._rows, self._columns))

    def _text(self, text: str) -> None:
        self._count(len(text.strip()))

    def _count(self, size: int) -> None:
        self._bytes += size * self._copies
        limits.WORKBOOK_BYTES.check(self._bytes)


def _next(last: range, repeats: str | None) -> range:
    return range(last.stop, last.stop + max(int(repeats or 1), 1))


class OpenDocumentBook(CalamineBook):
    def __init__(self, file: BinaryIO) -> None:
        with zipfile.ZipFile(file) as archive, archive.open("content.xml") as content:
            self._survey = _Survey(content)
        super().__init__(file)

    def rows(self, title: str) -> Iterator[list[Cell]]:
        rows = list(super().rows(title))
        for own_rows, columns in self._survey.errors.get(title, []):
            for row in rows[own_rows.start : own_rows.stop]:
                row[columns.start : columns.stop] = [cell or "#ERROR" for cell in row[columns.start : columns.stop]]
        return iter(rows)

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        blocks = reversed(self._survey.uncalculated.get(title, []))
        return {place: rows.start for rows, columns in blocks if rows.start >= first_row for place in columns}
