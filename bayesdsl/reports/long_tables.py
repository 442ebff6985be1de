"""Tables that can be worked out a column at a time. NumPy loads only when one is read through."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bayesdsl import progress
from bayesdsl.answers import Amount, Inline, LazyRows, Math
from bayesdsl.model.measures import PLAIN, Style
from bayesdsl.symbolic.scalars import Array

if TYPE_CHECKING:
    from bayesdsl.symbolic.exact_arrays import Ratios

MANY_ROWS = 2_000  # For fewer, working out each row alone is quicker than loading NumPy.
_RUN = 1 << 14

Row = Sequence[Inline | None]


class Numbers(NamedTuple):
    values: Ratios
    style: Style = PLAIN

    def cells(self) -> list[Inline]:
        return [Amount(value, self.style) for value in self.values.fractions()]


class Truths(NamedTuple):
    values: Array

    def cells(self) -> list[Inline]:
        return list(map(Math, self.values.tolist()))


class Labels(NamedTuple):
    """Words that differ only in a number at their end."""

    stem: str
    numbers: Sequence[str]

    def cells(self) -> list[Inline]:
        return [self.stem + number for number in self.numbers]


Column = Numbers | Truths | Labels


class Run(NamedTuple):
    """The columns at some places. At those that are `left_out` they mean nothing, and the row is worked out alone."""

    places: range
    columns: Sequence[Column]
    left_out: Array


def column_of(formula: object, given: Mapping[Any, Ratios], left_out: Array, style: Style = PLAIN) -> Column:
    from bayesdsl.symbolic import exact_arrays

    found = exact_arrays.evaluate(formula, given, left_out)
    return Numbers(found, style) if isinstance(found, exact_arrays.Ratios) else Truths(found)


class ColumnRows(LazyRows[Row]):
    """`columns` gives the same cells as `row`, at a run of places, and marks those that it must leave out."""

    def __init__(self, size: int, row: Callable[[int], Row], columns: Callable[[range, Array], list[Column]]) -> None:
        super().__init__(size, row)
        self._columns = columns

    def run(self, places: range) -> Run:
        import numpy as np

        from bayesdsl.symbolic.exact_arrays import NotExact

        left_out = np.zeros(len(places), bool)
        try:
            return Run(places, self._columns(places, left_out), left_out)
        except NotExact:
            return Run(places, [], np.ones(len(places), bool))

    def spans(self) -> Iterator[range]:
        for start in progress.tracked(range(0, len(self), _RUN), "writing the table"):
            yield range(start, min(start + _RUN, len(self)))

    def __iter__(self) -> Iterator[Row]:
        for run in map(self.run, self.spans()):
            yield from mended(list(zip(*(each.cells() for each in run.columns), strict=True)), run, self.__getitem__)


def mended(rows: list[Any], run: Run, alone: Callable[[int], Any]) -> list[Any]:
    """Rows made from a run's columns, with those that it left out made `alone`."""
    if not run.columns:
        return list(map(alone, run.places))
    for at in run.left_out.nonzero()[0].tolist():
        rows[at] = alone(run.places[at])
    return rows


def decimals(floats: Array) -> list[str]:
    """The repr of each, with no point after a whole number."""
    import numpy as np

    is_new = np.append(True, floats[1:] != floats[:-1])  # A rate often stays the same for several rows.
    distinct = floats[is_new]
    is_whole = (distinct == distinct.round()) & (abs(distinct) < 1e16)
    texts = np.empty(len(distinct), object)
    texts[is_whole] = list(map(str, distinct[is_whole].astype(np.int64).tolist()))
    texts[~is_whole] = list(map(repr, distinct[~is_whole].tolist()))
    found: list[str] = texts[is_new.cumsum() - 1].tolist()
    return found
