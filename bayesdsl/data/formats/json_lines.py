"""JSON Lines: an object on each line, whose keys name the columns."""

import json
from typing import Any

from bayesdsl import limits
from bayesdsl.data.arrays import column_of, sheet_of
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at').lower()} at character {error.pos + 1}"
    return "it is not UTF-8" if isinstance(error, UnicodeError) else "it is too long or too deeply nested"


def read(name: str, data: bytes) -> Sheet:
    """A blank line is an empty row, so that rows have the numbers of their lines."""
    columns: dict[str, list[Any]] = {}
    hint = 'each line must be one object in UTF-8, such as {"ill": true, "score": 0.8}'
    for size, line in enumerate(data.splitlines(), 1):
        try:
            record = json.loads(line.decode("utf-8-sig").strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise BayesError(f"line {size} of {name} is not JSON: {_fault(error)}", hint) from error
        if not isinstance(record, dict):
            raise BayesError(f"line {size} of {name} is not an object", hint)
        for key, value in record.items():
            if key not in columns:
                columns[key] = []
            column = columns[key]
            if len(column) < size - 1:
                column.extend([None] * (size - 1 - len(column)))
            column.append(value)
        # Keys that differ from line to line would make a vast table of a small file.
        if 8 * size * len(columns) > limits.UNPACKED_BYTES.most:
            cause = f"{name} has {len(columns):,} different keys in its first {size:,} lines"
            raise BayesError(f"too large: {cause}", "keep only the keys that you need, or save it as Parquet")
    if not columns:
        raise BayesError(f"{name} is empty", hint)
    return sheet_of(name, list(columns), [column_of(each + [None] * (size - len(each))) for each in columns.values()])
