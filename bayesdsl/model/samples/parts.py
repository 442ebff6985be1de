"""Parts of a sample: the rows that `among` keeps, the groups that `by` makes, and resamples."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from hashlib import blake2b
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import Chosen, Traces
from bayesdsl.model.samples.columns import Column, Sample, Weights, weights_at
from bayesdsl.symbolic.scalars import Array


class Grouping:
    """Sorts a whole sample's rows. `codes` has each row's place among the `names`, or -1 where it has no value."""

    def __init__(
        self,
        columns: Sequence[Column],
        names: Sequence[str],
        codes: Sequence[Array],
        is_by_value: bool,
        others: Array | None,
    ) -> None:
        self.sample = columns[0].sample
        self.read = columns
        self.columns = frozenset(each.name for each in columns)
        self.made_from = frozenset().union(*(each.measurement.names for each in columns))
        self.names = names
        self.codes = codes
        self.others = others  # The codes of the people who are in neither class, if they are known.
        self.is_by_value = is_by_value  # Whether a group is one value of one column.


class Part(Sample):
    """Some of a whole sample's rows, as a sample in its own right. Its cost is in line with its own size."""

    def __init__(self, root: Sample, places: Sequence[Array], weights: Sequence[Weights]) -> None:
        super().__init__(weights, [len(each) for each in places], root.basis, root.notes, root.family)
        self.root = root
        self._places = places
        self._columns: dict[Column, Column] = {}

    def places(self, among: int) -> Array:
        return self._places[among]

    def own(self, column: Column) -> Column:
        if column not in self._columns:
            self._columns[column] = column.at_rows(self, self._places)
        return self._columns[column]


# The same rows must be the same part for as long as anything holds it, so that its estimates are paired.
_PARTS: WeakValueDictionary[Hashable, Part] = WeakValueDictionary()


def _part(root: Sample, places: Sequence[Array], picked_by: tuple[tuple[Grouping, int], ...]) -> Sample:
    if list(map(len, places)) == list(root.lengths) and not picked_by:
        return root
    part = Part(root, places, weights_at(root.weights, places))
    part.picked_by = picked_by
    return _PARTS.setdefault((root, frozenset(picked_by), *(blake2b(each.tobytes()).digest() for each in places)), part)


class Selection(NamedTuple):
    """Rows, and the groups that picked them out. A resample has no groups, and cannot be narrowed."""

    sample: Sample
    groups: tuple[tuple[Grouping, int], ...] | None = ()
    choices: tuple[Chosen, ...] = ()  # Those in the conditions, which may flatter whatever is counted on these rows.

    def chosen_by(self, traces: Traces) -> Selection:
        return self._replace(choices=(*self.choices, *traces.of(Chosen)))

    def _within(self, grouping: Grouping, code: int, places: Sequence[Array]) -> Selection:
        if self.groups is None:
            raise BayesError("validate resamples one set of rows", "put among at the end of the query")
        root, groups = self.sample.root, (*self.groups, (grouping, code))
        return Selection(_part(root, places, groups if root.verification else ()), groups, self.choices)

    def without_value(self, grouping: Grouping) -> int:
        return self.sample.people([grouping.codes[among][self.sample.places(among)] < 0 for among in CLASSES])

    def narrowed(self, grouping: Grouping, code: int = 0) -> Selection:
        places = [self.sample.places(among) for among in CLASSES]
        return self._within(
            grouping, code, [x[codes[x] == code] for x, codes in zip(places, grouping.codes, strict=True)]
        )

    def freed_of(self, is_set_aside: Callable[[Grouping], bool]) -> Selection:
        others = [each for each in self.groups or () if not is_set_aside(each[0])]
        if len(others) == len(self.groups or ()):
            return self
        return reduce(
            lambda selection, each: selection.narrowed(*each), others, Selection(self.sample.root, (), self.choices)
        )

    def split(self, grouping: Grouping) -> Iterator[tuple[str, Selection]]:
        """Each group that has someone in it, by one sort of the rows."""
        runs = []
        for among in CLASSES:
            places = self.sample.places(among)
            codes = grouping.codes[among][places].astype(np.min_scalar_type(-len(grouping.names) - 1))
            order = codes.argsort(kind="stable")
            runs.append((places[order], codes[order].searchsorted(np.arange(len(grouping.names) + 1))))
        filled = np.flatnonzero(sum(np.diff(starts) for _, starts in runs)).tolist()
        limits.GROUPS.check(len(filled))
        for code in filled:
            own = [places[starts[code] : starts[code + 1]] for places, starts in runs]
            yield grouping.names[code], self._within(grouping, code, own)


def reweighted(sample: Sample, weights: Sequence[Array]) -> Selection:
    """The same rows, each standing for so many people."""
    places = [sample.places(among)[weights[among] > 0] for among in CLASSES]
    return Selection(Part(sample.root, places, [each[each > 0] for each in weights]), None)
