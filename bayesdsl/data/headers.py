"""What a declaration asks of a file, and finding the row that names its columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bayesdsl.data.cells import Cell
from bayesdsl.data.sheet import folded
from bayesdsl.errors import BayesError, listed, suggestion

HEAD_ROWS = 200


class Request(NamedTuple):
    """`columns` are those that the declaration names, and the `outcome`, if there is one, is among them."""

    columns: Sequence[str]
    outcome: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None


def is_header(row: Sequence[Cell], columns: Sequence[str]) -> bool:
    """A title that is just the name of a column does not count."""
    names = set(map(folded, row)) - {""}
    return len(names) > 1 and set(map(folded, columns)) <= names


def no_header(name: str, rows: Iterable[Sequence[Cell]], columns: Sequence[str]) -> BayesError:
    widest = max(([str(cell).strip() for cell in row if cell] for row in rows), key=len, default=[])
    absent = [column for column in columns if folded(column) not in map(folded, widest)] or list(columns)
    hint = suggestion(absent[0], widest) or (f"its widest row has {listed(widest[:12])}" if widest else "it is empty")
    names = listed(f'"{each}"' for each in absent)
    return BayesError(f"{name} has no header row with {names} and other columns", hint)
