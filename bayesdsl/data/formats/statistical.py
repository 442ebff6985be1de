"""Files of SPSS, Stata and SAS, through pyreadstat, which gives the codes that they declare missing as missing."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from bayesdsl import files, limits
from bayesdsl.data.arrays import ArrayCells, column_of
from bayesdsl.data.headers import Request
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError
from bayesdsl.host import BORROWING
from bayesdsl.symbolic.scalars import Array

_READERS: dict[str, tuple[str, Callable[..., Any]]] = {
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".zsav": ("SPSS", pyreadstat.read_sav),
    ".por": ("SPSS", pyreadstat.read_por),
    ".dta": ("Stata", pyreadstat.read_dta),
    ".sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    ".xpt": ("SAS", pyreadstat.read_xport),
    ".sas7bcat": ("SAS", pyreadstat.read_sas7bcat),
}


def _parsed(path: Path, encoding: str | None, **options: Any) -> Any:
    """The columns, and what the file says of them."""
    program, reader = _READERS[path.suffix.lower()]
    if encoding:
        if path.suffix.lower() == ".por":
            raise BayesError(f"encoding would have no effect on {path.name}", "remove it")
        options["encoding"] = encoding
    try:
        with BORROWING, warnings.catch_warnings(action="ignore"):
            return reader(str(path), output_format="dict", **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, TypeError, OverflowError) as error:
        is_of_text = isinstance(error, UnicodeError) or "encoding" in str(error)
        hint = 'name its encoding, as in encoding="cp1252"' if is_of_text else ""
        raise BayesError(f"{path.name} is not a file of {program} that can be read: {error}", hint) from error


def _catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next((each for each in beside if each.is_file()), None) if path.suffix.lower() == ".sas7bdat" else None


def read(path: Path, request: Request) -> Sheet:
    """A survey may have thousands of columns, so each is read when it is used."""
    name, path = path.name, path.absolute()
    check_unchanged = files.watching(path)
    _, about = _parsed(path, request.encoding, metadataonly=True)
    headers, catalog = [each or "" for each in about.column_names], _catalog(path)
    if path.suffix.lower() == ".zsav":
        limits.UNPACKED_BYTES.check(max(about.number_rows or 0, 0) * sum(about.variable_storage_width.values()))

    @lru_cache(maxsize=4)
    def column(place: int) -> Array:
        check_unchanged()
        values = column_of(list(_parsed(path, request.encoding, usecols=[headers[place]])[0][headers[place]]))
        is_short = about.readstat_variable_types[headers[place]] == "float" and values.dtype == float
        return column_of(values.astype(np.float32)) if is_short else values  # Stata's usual type has 32 bits.

    label_sets, sets_used = about.value_labels, about.variable_to_label
    if catalog:  # A column's format comes with its width, as in STATUS8.
        label_sets = _parsed(catalog, request.encoding)[1].value_labels
        sets_used = {header: each.rstrip("0123456789.") for header, each in sets_used.items()}
    value_labels = {place: label_sets.get(sets_used.get(header), {}) for place, header in enumerate(headers)}
    description = f"{name} (with value labels from {catalog.name})" if catalog else name
    cells = ArrayCells(name, column, lambda: np.ones(len(column(0)), bool))
    return Sheet(name, description, headers, cells, value_labels=value_labels)
