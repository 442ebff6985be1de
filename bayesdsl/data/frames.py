"""Cells held by polars: large text files, Parquet files, and its own data frames."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bayesdsl import files
from bayesdsl.data.cells import Coded, Numerals, coded
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError
from bayesdsl.symbolic.scalars import Array

Kinds = Mapping[int, pl.DataType]


def _own_categories() -> pl.Categorical:
    """Those of one column alone, so that they are its distinct spellings."""
    return pl.Categorical(pl.Categories.random())


def _coded(cells: pl.Series, kind: pl.Categorical) -> Coded:
    cells = cells.cast(kind)
    spellings = kind.categories.to_series().fill_null("").to_list()  # A code may be set aside and never used.
    return Coded(cells.to_physical().fill_null(len(spellings)).to_numpy(), [*spellings, ""])


class FrameCells:
    """`scan(kinds)` gives the rows, with columns named "0", "1", ... A text file's are parsed as `kinds`, by place.

    A file is read again for further columns, so it must not change meanwhile.
    """

    def __init__(self, name: str, scan: Callable[[Kinds], pl.LazyFrame], path: Path | None = None) -> None:
        self._name = name
        self._scan = scan
        self._check_unchanged = files.watching(path) if path else lambda: None
        self._size: int | None = None
        self._expected: dict[int, Array] = {}  # Room for each.
        self._read_ahead: dict[int, Array] = {}

    def expect(self, places: Sequence[int], most_rows: int) -> None:
        """If these columns hold plain numbers, the first pass over the rows takes them too, to save a pass for each."""
        self._expected = {place: np.empty(most_rows) for place in places}

    @contextmanager
    def _reading(self, kinds: Kinds | None = None) -> Iterator[pl.LazyFrame]:
        self._check_unchanged()
        try:
            yield self._scan(kinds or {})
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).strip().partition("\n")[0]
            hint = 'name its encoding, as in encoding="cp1252"' if "utf8" in cause.lower().replace("-", "") else ""
            raise BayesError(f"cannot read {self._name}: {cause[:200]}", hint) from error

    def _text(self, rows: pl.LazyFrame, place: int) -> pl.Expr:
        kind, cells = rows.collect_schema()[str(place)], pl.col(str(place))
        if kind.is_nested() or kind in (pl.Binary, pl.Object, pl.Duration):
            raise BayesError(f"a column of {self._name} holds neither numbers nor labels")
        return cells if isinstance(kind, pl.String | pl.Categorical) else cells.cast(pl.String)

    def coded(self, place: int) -> Coded:
        others, self._expected = {each: room for each, room in self._expected.items() if each != place}, {}
        self._read_ahead.pop(place, None)
        if others:
            with suppress(BayesError):
                return self._coded_beside(place, others)
        return self._coded_beside(place, {})

    def _coded_beside(self, place: int, numbers: Mapping[int, Array]) -> Coded:
        """Meanwhile it fills in `numbers`, by place."""
        kind = _own_categories()
        cells, done = [pl.Series([], dtype=kind)], 0
        with self._reading({place: kind} | dict.fromkeys(numbers, pl.Float64())) as rows:
            for batch in rows.select(self._text(rows, place), *map(str, numbers)).collect_batches():
                cells.append(batch[str(place)].cast(kind))
                for each, values in numbers.items():
                    values[done : done + len(batch)] = batch[str(each)].to_numpy()
                done += len(batch)
        self._size = done
        self._read_ahead |= {each: values[:done] for each, values in numbers.items()}
        return _coded(pl.concat(cells), kind)

    def numerals(self, place: int, mark: str) -> Numerals:
        if (values := self._read_ahead.pop(place, None)) is not None and mark == ".":
            return Numerals(values, np.zeros(0, int), coded([]))
        if mark == ".":  # Parsing numbers straight from the file takes half the time, but fails at any other cell.
            with suppress(BayesError):
                return self._numerals(place, mark, {place: pl.Float64()})
        return self._numerals(place, mark, {})

    def _numerals(self, place: int, mark: str, kinds: Kinds) -> Numerals:
        with self._reading(kinds) as rows:
            kind, cells = rows.collect_schema()[str(place)], pl.col(str(place))
            if not (kind == pl.Float64 or kind.is_integer() or kind == pl.Boolean):
                # Going by way of text also makes a 32-bit 0.3 the same number as any other 0.3.
                cells = self._text(rows, place).cast(pl.String)
            plain = cells
            if mark == "," and not (kind.is_numeric() or kind == pl.Boolean):
                plain = cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
            size = rows.select(pl.len()).collect().item() if self._size is None else self._size
            values, unread, others, done = np.empty(size), [np.zeros(0, int)], [pl.Series([], dtype=pl.String)], 0
            query = rows.select(number=plain.cast(pl.Float64, strict=False), cell=cells)
            for batch in query.collect_batches():  # Going by batches saves a copy of the whole.
                values[done : done + len(batch)] = batch["number"].to_numpy()
                if batch["number"].has_nulls():
                    places = (batch["number"].is_null() & batch["cell"].is_not_null()).arg_true()
                    unread.append(places.to_numpy().astype(int) + done)
                    others.append(batch["cell"].gather(places).cast(pl.String))
                done += len(batch)
        return Numerals(values, np.concatenate(unread), _coded(pl.concat(others), _own_categories()))

    def first(self, place: int, pattern: str, unless: str) -> tuple[int, str] | None:
        with self._reading() as rows:
            if rows.collect_schema()[str(place)].is_numeric():
                return None
            cells = rows.select(cell=self._text(rows, place).cast(pl.String)).with_row_index()
            is_wanted = pl.col("cell").str.contains(pattern) & ~pl.col("cell").str.contains(unless)
            found = cells.filter(is_wanted).head(1).collect(engine="streaming")
        return (found["index"][0], found["cell"][0]) if len(found) else None

    def filled(self) -> Array:
        with self._reading() as rows:
            cells = (
                pl.col(name).str.strip_chars() != "" if kind == pl.String else pl.col(name).is_not_null()
                for name, kind in rows.collect_schema().items()
            )
            return (
                rows.select(pl.any_horizontal(cells).fill_null(False))
                .collect(engine="streaming")
                .to_series()
                .to_numpy()
            )


def delimited_cells(name: str, source: Path | bytes, separator: str, skipped_lines: int, width: int) -> FrameCells:
    def scan(kinds: Kinds) -> pl.LazyFrame:
        return pl.scan_csv(
            source,
            has_header=False,
            separator=separator,
            skip_lines=skipped_lines,
            schema={str(place): kinds.get(place, pl.String()) for place in range(width)},
            missing_columns="insert",
            raise_if_empty=False,
            glob=False,
        )

    return FrameCells(name, scan, source if isinstance(source, Path) else None)


def _typed(name: str, rows: pl.LazyFrame, path: Path | None = None) -> Sheet:
    headers = rows.collect_schema().names()
    numbered = rows.select(pl.nth(place).alias(str(place)) for place in range(len(headers)))
    return Sheet(name, name, headers, FrameCells(name, lambda kinds: numbered, path))


def read_parquet(path: Path) -> Sheet:
    try:
        return _typed(path.name, pl.scan_parquet(path.resolve(), glob=False), path.resolve())
    except pl.exceptions.PolarsError as error:
        raise BayesError(f"{path.name} is not a Parquet file that can be read") from error


def from_polars(frame: pl.DataFrame | pl.LazyFrame, name: str) -> Sheet:
    try:  # A query is run just once, since its rows need not come in the same order twice.
        return _typed(name, frame.lazy().collect().lazy())
    except (pl.exceptions.PolarsError, OSError) as error:
        raise BayesError(f"cannot read {name}: {str(error).strip().splitlines()[0][:200]}") from error


def as_frame(columns: Mapping[str, Sequence[Any]]) -> pl.DataFrame:
    return pl.DataFrame(dict(columns))
