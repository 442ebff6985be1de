"""What a declaration asks of a file, and finding the row that names its columns."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from bayesdsl.data.advice import means_no_value
from bayesdsl.data.cells import Cell
from bayesdsl.data.numerals import numeral
from bayesdsl.data.sheet import MISSING, folded
from bayesdsl.errors import BayesError, counted_noun, listed, suggestion

HEAD_ROWS = 200
Row = Sequence[Cell]


class Request(NamedTuple):
    """`columns` are those that the declaration uses, and the `outcome`, if there is one, is among them.

    `header` names all the columns of a file that does not name them itself. `expected` are those that the script
    goes on to name, which a reader may use to save time.
    """

    columns: Sequence[str]
    outcome: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    header: Sequence[str] | None = None
    expected: Iterable[str] = ()


def _is_number(cell: Cell) -> bool:
    return any(numeral(str(cell), mark) for mark in ".,")


def _is_data(row: Row, head: Iterable[Row], columns: Sequence[str]) -> bool:
    """Numbers alone are data. So are numbers beside a label that other rows have in the same place.

    But columns may be numbered: from 0, as pandas does it, or by item or year.
    """
    cells = [folded(cell) for cell in row]
    numbers = list(filter(_is_number, cells))
    if all(cell in numbers or cell in MISSING or means_no_value(cell) for cell in cells):
        return len(numbers) < 3 or numbers != list(map(str, range(len(numbers))))
    counting = [int(each) for each in numbers if each.isdecimal() and len(each) < 5]
    if not numbers or (len(counting) == len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(counting))):
        return False
    places = [cells.index(folded(column)) for column in columns]
    others = (each for each in head if len(each) == len(row) and each != row)
    return any(all(folded(each[place]) == cells[place] for place in places) for each in others)


def is_header(row: Row, head: Iterable[Row], columns: Sequence[str]) -> bool:
    """`head` is the top rows of its file. A title that is just the name of a column does not count."""
    names = set(map(folded, row)) - {""}
    return len(names) > 1 and set(map(folded, columns)) <= names and not _is_data(row, head, columns)


def no_header(name: str, rows: Iterable[Row], columns: Sequence[str]) -> BayesError:
    head = [[str(cell).strip() for cell in row] for row in rows]
    widest = max((list(filter(None, row)) for row in head), key=len, default=[])
    absent = [column for column in columns if folded(column) not in map(folded, widest)] or list(columns)
    hint = suggestion(absent[0], [cell for cell in widest if folded(cell) != folded(absent[0])], quoted=True)
    if not hint:
        shown = widest if len(widest) <= 20 else [*widest[:15], f"{len(widest) - 18:,} others", *widest[-3:]]
        hint = f"its widest row has {listed(each[:60] for each in shown)}" if widest else "it is empty"
    if any(map(_is_number, widest)):
        hint += f'; if that row is data, name the {max(map(len, head)):,} columns with columns=["...", "..."]'
    if "" in absent:
        return BayesError(f"say which column of {name} is meant, between the quotes", hint)
    names = listed(f'"{each}"' for each in absent)
    return BayesError(f"{name} has no header row with {names} and other columns", hint)


def check_given_header(name: str, head: Sequence[Row], header: Sequence[str]) -> None:
    """Names for the wrong number of columns would put scores under another's name."""
    if any(set(map(folded, header)) <= set(map(folded, row)) for row in head):
        raise BayesError(f"{name} names these columns itself", "remove columns=")
    used = max((place for row in head for place, cell in enumerate(row, 1) if str(cell).strip()), default=0)
    if not used <= len(header) <= max(map(len, head), default=0):
        raise BayesError(f"columns= has {counted_noun(len(header), 'name')}, but {name} has {used:,}", "name each one")
