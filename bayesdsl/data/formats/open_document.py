"""OpenDocument's .ods, through calamine."""

import zipfile
from collections.abc import Iterator, Mapping
from typing import IO, BinaryIO
from xml.parsers import expat

from python_calamine import CalamineWorkbook

from bayesdsl import limits
from bayesdsl.data.cells import Cell, cell_of
from bayesdsl.data.formats.extent import check_extent
from bayesdsl.errors import BayesError

_LAST_ROW, _LAST_COLUMN = 2**20, 2**14  # calamine drops what lies past these, and does not say so.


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
        if self._rows.stop > _LAST_ROW or self._columns.stop > _LAST_COLUMN:
            message = f'too large: sheet "{self._title}" goes past row {_LAST_ROW:,} or column {_LAST_COLUMN:,}'
            raise BayesError(message, limits.WORKBOOK_BYTES.hint)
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


class OpenDocumentBook:
    def __init__(self, file: BinaryIO) -> None:
        with zipfile.ZipFile(file) as archive, archive.open("content.xml") as content:
            self._survey = _Survey(content)
        file.seek(0)
        self._book = CalamineWorkbook.from_filelike(file)
        self.titles = self._book.sheet_names

    def rows(self, title: str) -> Iterator[list[Cell]]:
        rows = [list(map(cell_of, row)) for row in self._book.get_sheet_by_name(title).to_python(skip_empty_area=False)]
        for own_rows, columns in self._survey.errors.get(title, []):
            for row in rows[own_rows.start : own_rows.stop]:
                row[columns.start : columns.stop] = [cell or "#ERROR" for cell in row[columns.start : columns.stop]]
        return iter(rows)

    def never_calculated(self, title: str, first_row: int) -> dict[int, int]:
        blocks = reversed(self._survey.uncalculated.get(title, []))
        return {place: rows.start for rows, columns in blocks if rows.start >= first_row for place in columns}
