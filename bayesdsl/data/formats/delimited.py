"""Text files: their encoding, their separator, their header, and how the rows line up under it."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import chain, filterfalse, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bayesdsl import files
from bayesdsl.data.cells import NOTHING, Cells, RowCells, is_filled
from bayesdsl.data.formats.records import record_at, rows_of
from bayesdsl.data.formats.regular import chunks, regular_shape
from bayesdsl.data.headers import HEAD_ROWS, Request, check_given_header, is_header, no_header
from bayesdsl.data.sheet import Sheet, folded
from bayesdsl.errors import BayesError
from bayesdsl.threads import threads

LARGE_BYTES = 1 << 20  # Below this, splitting takes less time than loading polars.
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_DECIMAL_MARKS = {",": ".", ";": ",."}
_NOT_TEXT = {
    b"PK\3\4": "a .xlsx, .ods or .zip file",
    b"\xd0\xcf\x11\xe0": "a .xls file",
    b"\x1f\x8b": "a .gz file",
    b"PAR1\x15": "a .parquet file",
    b"$FL2@": "a .sav file",
    b"<stata_dta>": "a .dta file",
    b"%PDF-": "a .pdf file",
}
_UTF8 = re.compile("utf[-_]?8", re.IGNORECASE)
_NAMES_A_ROW = r"(.*[\W_])?(id|no|nr|n|num|number|row|index|obs|case|subj(ect)?|sample|record|patient|participant)\W*"


class _Header(NamedTuple):
    """It runs from line `start` to the line before `end`, counting from 0. One that the user gives has no lines."""

    names: list[str]
    separator: str
    start: int
    end: int

    @property
    def first_row(self) -> int:
        """The number of the first row of data, as a spreadsheet would show it."""
        return self.start + 2 if self.end else 1


def _opened(source: Path | bytes) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def _encoding(data: bytes, name: str, request: Request) -> str:
    """The first stretch that is not plain ASCII shows it. An even length splits no UTF-16 character."""
    if request.encoding:
        return request.encoding
    sample = next(filterfalse(bytes.isascii, chunks(io.BytesIO(data))), b"")
    return files.encoding_of(sample + b"\0" * (len(sample) % 2) if sample.startswith(b"\xff\xfe") else sample, name)


def _lines(data: bytes, name: str, request: Request) -> list[str]:
    encoding = _encoding(data, name, request)
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        hint = 'name its encoding, as in encoding="cp1250"'
        raise BayesError(f"{name} cannot be read as {encoding}", hint) from error
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read().removesuffix("\n").split("\n")


def _candidates(lines: Sequence[str], separator: str) -> Iterator[_Header]:
    for start in range(len(lines))[:HEAD_ROWS]:
        names, end = record_at(lines, start, separator)
        # Only well-formed quotation marks may wrap a header, so that a stray one in a title cannot swallow it.
        if end == start + 1 or (end and record_at(lines, start, separator, strict=True).end):
            yield _Header(names, separator, start, end)


def _header(name: str, lines: Sequence[str], request: Request) -> _Header:
    candidates = {separator: list(_candidates(lines, separator)) for separator in _SEPARATORS}
    heads = {separator: [each.names for each in own] for separator, own in candidates.items()}
    # The separators that split most of the rows. Titles and labels have spaces too, so those come last.
    likely = [each for each, head in heads.items() if 2 * sum(len(row) > 1 for row in head) > sum(map(is_filled, head))]
    if given := request.header:
        separator = max(likely or heads, key=lambda each: any(len(row) == len(given) for row in heads[each]))
        check_given_header(name, heads[separator], given)
        return _Header(list(given), separator, 0, 0)
    possible = (
        each for separator, own in candidates.items() if separator in likely or separator != " " for each in own
    )
    for each in sorted(possible, key=lambda each: (each.separator == " ", each.start, -len(each.names))):
        if is_header(each.names, heads[each.separator], request.columns):
            return each
    raise no_header(name, heads[likely[0]] if likely else chain(*heads.values()), request.columns)


def _too_wide(name: str, row: int) -> BayesError:
    hint = (
        "a cell that holds the separator, such as a decimal comma, must be in quotation marks; "
        "if each row starts with its name, or ends with a separator, do the same in the header"
    )
    return BayesError(f"row {row} of {name} has more cells than the header", hint)


def _split_in_python(name: str, lines: Sequence[str], header: _Header) -> tuple[Cells, int]:
    """The cells, and how many a row has: more than the header only if every row has that many."""
    rows = partial(rows_of, name, lines, header.end, header.separator, len(header.names))
    first_of_width: dict[int, int] = {}
    for number, row in enumerate(rows(), header.first_row):
        if len(row) not in first_of_width and is_filled(row):
            first_of_width[len(row)] = number
    if header.separator == " " and (short := [at for width, at in first_of_width.items() if width < len(header.names)]):
        hint = "between spaces, an empty cell cannot be told from the next one: write NA for it"
        raise BayesError(f"row {short[0]} of {name} has fewer cells than the header", hint)
    wide = [number for width, number in first_of_width.items() if width > len(header.names)]
    if wide and len(first_of_width) > 1:
        raise _too_wide(name, wide[0])
    return RowCells(rows), max([len(header.names), *first_of_width])


def _split_in_polars(name: str, source: Path | bytes, header: _Header, request: Request) -> tuple[Cells, int] | None:
    """The same, or None unless the file is so regular that polars must split it as `rows_of` does."""
    with _opened(source) as file, threads(1) as pool:
        looking = pool.submit(regular_shape, file, header.end, header.separator, len(header.names))
        from bayesdsl.data.frames import delimited_cells  # polars loads meanwhile.

        shape = looking.result()
    if shape is None:
        return None
    cells = delimited_cells(name, source, header.separator, header.end, shape.width)
    expected = set(map(folded, request.expected))
    cells.expect([place for place, each in enumerate(header.names) if folded(each) in expected], shape.lines)
    return cells, shape.width


def _names_for_wide_rows(
    name: str, cells: Cells, width: int, header: _Header, request: Request, is_quoted: bool
) -> list[str]:
    """Rows that are all wider than the header start with R's row names, or end with a separator, or are broken."""

    def holds(place: int, pattern: str, unless: str = NOTHING) -> bool:
        return cells.first(place, pattern, unless) is not None

    def fit(names: list[str]) -> tuple[bool, bool]:
        sheet = Sheet(name, name, names, cells)
        is_filled_in = all(holds(sheet.place(column), r"\S") for column in request.columns)
        return is_filled_in, request.outcome is None or len(sheet.labels(request.outcome).spellings) <= 2

    names, first = header.names, cells.coded(0)
    row_names = [first.spellings[code].strip() for code in first.codes[cells.filled()]]
    has_own_ids = re.fullmatch(_NAMES_A_ROW, folded(names[0]))
    readings = []
    # One more cell may also come from a decimal comma, or from a space in a date.
    is_plain = header.separator != "," and (header.separator != " " or not has_own_ids)
    if header.end and width == len(names) + 1 and len(set(row_names)) == len(row_names) and (is_quoted or is_plain):
        readings.append(["", *names])
    if not any(holds(place, r"\S") for place in range(len(names), width)):
        # Between commas, two columns of digits could be one of decimals that has pushed an empty column out.
        named = set(map(folded, request.columns))
        digits = [folded(each) not in named and not holds(at, r"\S", r"^-?[0-9]+$") for at, each in enumerate(names)]
        if header.separator != "," or not any(map(all, pairwise(digits))):
            readings.append(names)
    if len(readings) == 2 and fit(readings[0]) != fit(names):
        return max(readings, key=fit)
    is_as_r_writes = is_quoted or header.separator == "\t"
    is_counting = is_as_r_writes and row_names == [str(number) for number in range(1, len(row_names) + 1)]
    if len(readings) == 1 or (readings and is_counting and not has_own_ids):
        return readings[0]
    raise _too_wide(name, header.first_row + int(cells.filled().argmax()))


def read(name: str, source: Path | bytes, request: Request) -> Sheet:
    size = source.stat().st_size if isinstance(source, Path) else len(source)
    is_large = size > LARGE_BYTES and find_spec("polars") is not None
    with _opened(source) as file:
        head = next(chunks(file), b"")
    if packing := next((kind for start, kind in _NOT_TEXT.items() if head.startswith(start)), None):
        raise BayesError(f"{name} is not text, but {packing}", "give it the name that goes with its format")
    split = None
    # polars takes a file that starts with x^ for compressed data, so it is never shown such a header.
    if is_large and not head.startswith(b"x^") and _UTF8.fullmatch(_encoding(head, name, request)):
        lines = _lines(head, name, request)
        header = _header(name, lines, request)
        split = _split_in_polars(name, source, header, request)
    if split is None:
        lines = _lines(source.read_bytes() if isinstance(source, Path) else source, name, request)
        header = _header(name, lines, request)
        if is_large:
            as_utf8 = "\n".join([*["-"] * header.end, *lines[header.end :], ""]).encode()
            split = _split_in_polars(name, as_utf8, header, request)
    cells, width = split or _split_in_python(name, lines, header)
    names, separator = header.names, header.separator
    if width > len(names):
        is_quoted = next(filter(None, lines[header.end :]), "").startswith('"')
        names = _names_for_wide_rows(name, cells, width, header, request, is_quoted)
    details = f"separated by {_SEPARATORS[separator]}, "
    details += f"header in row {header.start + 1}" if header.end else "with no header"
    details += ", with a name before each row" if names != header.names else ""
    marks = _DECIMAL_MARKS.get(separator, ".,")
    return Sheet(name, f"{name} ({details})", names, cells, header.first_row, marks)
