"""Lines of delimited text to rows of cells. This is the definition; any quicker way must give the same rows."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesdsl.errors import BayesError


class Record(NamedTuple):
    """`end` is the line after its last. It is None if a quotation mark is never closed."""

    cells: list[str]
    end: int | None


def _spaced(line: str, start: int) -> Record:
    """Any run of spaces and tabs is one separator, and no cell runs over a line's end."""
    line = line.replace("\t", " ").replace('\\"', '""').strip(" ")  # R writes a quotation mark as \".
    if '"' not in line:
        return Record([cell for cell in line.split(" ") if cell], start + 1)
    try:
        return Record(next(csv.reader([line], delimiter=" ", skipinitialspace=True, strict=True)), start + 1)
    except csv.Error:
        return Record([], None)


def record_at(lines: Sequence[str], start: int, separator: str, strict: bool = False) -> Record:
    if separator == " ":
        return _spaced(lines[start], start)
    if '"' not in lines[start]:
        return Record(lines[start].split(separator), start + 1)
    following = (lines[place] + "\n" if place < len(lines) else "" for place in range(start, len(lines) + 1))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        cells = next(reader)
    except csv.Error:
        return Record([], None)
    return Record(cells, start + reader.line_num if start + reader.line_num <= len(lines) else None)


def _takes_in_rows(lines: Sequence[str], separator: str, size: int) -> bool:
    """Whether the first line of a record of this size is a whole row as it stands, and a later one is as wide."""
    first, *later = (len(line.split(separator)) for line in lines)
    return first >= max(size, 2) and first in later


def rows_of(name: str, lines: Sequence[str], start: int, separator: str, width: int) -> Iterator[list[str]]:
    """A cell in quotation marks may hold line breaks, but never what look like whole rows."""
    while start < len(lines):
        cells, end = record_at(lines, start, separator)
        if end is None or (end > start + 1 and _takes_in_rows(lines[start:end], separator, len(cells))):
            # Programs that write tabs seldom quote, and a mark by itself means "ditto" or inches.
            cells = lines[start].split(separator)
            if len(cells) > width or separator == " " or not (separator == "\t" or '"' in map(str.strip, cells)):
                fault = "is never closed" if end is None else f"takes in the rows down to line {end}"
                hint = 'close it, or if it is part of the text, write the cell as "5"" tall"'
                raise BayesError(f"cannot read {name}: a quotation mark in line {start + 1} {fault}", hint)
            end = start + 1
        yield cells
        start = end
