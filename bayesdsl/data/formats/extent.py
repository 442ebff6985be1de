"""A small workbook can describe a vast sheet, with a stray cell far away or a row that is repeated."""

from bayesdsl import limits
from bayesdsl.errors import BayesError

_CELL_BYTES = 32  # What a cell takes in memory, empty or not.


def check_extent(title: str, cells: int) -> None:
    if cells * _CELL_BYTES > limits.WORKBOOK_BYTES.most:
        hint = (
            f'sheet "{title}" spans over {limits.WORKBOOK_BYTES.most // _CELL_BYTES:,} cells; '
            f"delete any that lie far from the table, or {limits.WORKBOOK_BYTES.hint}"
        )
        raise BayesError(limits.WORKBOOK_BYTES.error().message, hint)
