"""The way in to reading a table. Each format's library is loaded only when a file needs it."""

from pathlib import Path
from typing import Any

from bayesdsl import files
from bayesdsl.data.headers import Request
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_STATISTICAL = (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")
_PARQUET = ".parquet"
_JSON_LINES = (".jsonl", ".ndjson")
# Text goes by any name, such as .data or .out, so it is the other formats that are listed.
_REFUSED = {
    ".zip .7z .rar .tar .tgz .bz2 .xz .zst .lz4 .z": "unpack it first",
    ".xlsb .xltx .xlt .numbers .fods .gsheet": "save it as .xlsx or .csv",
    ".json": "save it as JSON Lines (.jsonl), with an object on each line, or as .csv",
    ".rds .rda .rdata": "in R, save it with write.csv",
    ".pkl .pickle .npy .npz .feather .arrow .ipc .h5 .hdf5 .orc .avro": "load it in Python, and pass it as frame=",
    ".sas7bcat": "it holds only value labels: name the .sas7bdat file beside it",
    ".arff .mat .db .sqlite .duckdb .mdb .accdb .dbf .jmp .mtw .omv .jasp .xml .html .htm .yaml .yml"
    " .pdf .doc .docx .odt .rtf .png .jpg .jpeg": "save the table as .csv",
}


def _check_options(path: Path, request: Request, *takes: str) -> None:
    for name, value in (("sheet", request.sheet), ("encoding", request.encoding), ("columns", request.header)):
        if value is not None and name not in takes:
            raise BayesError(f"{name} would have no effect on {path.name}", "remove it")


def _read(path: Path, request: Request) -> Sheet:
    is_packed = path.suffix.lower() == ".gz"
    suffix = (Path(path.stem) if is_packed else path).suffix.lower()
    if is_packed and suffix in (*_WORKBOOKS, *_STATISTICAL, _PARQUET, ".gz"):
        raise BayesError(f"{suffix}.gz files cannot be read", "unpack it first")
    if hint := next((hint for suffixes, hint in _REFUSED.items() if suffix in suffixes.split()), None):
        raise BayesError(f"{suffix} files cannot be read", hint)
    if suffix in _WORKBOOKS:
        from bayesdsl.data.formats import workbooks

        _check_options(path, request, "sheet", "columns")
        return workbooks.read(path, request)
    if suffix in _STATISTICAL:
        from bayesdsl.data.formats import statistical

        _check_options(path, request, "encoding")
        return statistical.read(path, request)
    if suffix == _PARQUET:
        from bayesdsl.data import frames

        _check_options(path, request)
        return frames.read_parquet(path)
    if suffix in _JSON_LINES:
        from bayesdsl.data.formats import json_lines

        _check_options(path, request)
        return json_lines.read(path.name, files.unpacked(path) if is_packed else path.read_bytes())
    from bayesdsl.data.formats import delimited

    _check_options(path, request, "encoding", "columns")
    return delimited.read(path.name, files.unpacked(path) if is_packed else path.resolve(), request)


def from_file(path: Path, request: Request) -> Sheet:
    files.readable(path)
    try:
        with files.explained("read", path):
            return _read(path, request)
    except ModuleNotFoundError as error:  # As in a browser.
        raise BayesError(f"{path.name} needs {error.name}, which is not installed here", "save it as .csv") from error


def from_frame(frame: Any, name: str) -> Sheet:
    """From polars, pandas, or a dictionary of columns."""
    if hasattr(frame, "lazy") and hasattr(type(frame), "collect_schema"):
        from bayesdsl.data.frames import from_polars

        return from_polars(frame, name)
    from bayesdsl.data.arrays import from_columns

    return from_columns(frame, name)
