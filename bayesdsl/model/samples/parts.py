"""Parts of a sample: the rows that `among` keeps, the groups that `by` makes, and resamples."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column, Sample, Weights
from bayesdsl.symbolic.scalars import Array


class Grouping:
    """Sorts a whole sample's rows. `codes` has each row's place among the `names`, or -1 where it has no value.

    If each group is one value of a column, `column` is its name.
    """

    def __init__(self, sample: Sample, names: Sequence[str], codes: Sequence[Array], column: str | None) -> None:
        self.sample = sample
        self.names = names
        self.codes = codes
        self.column = column


class Group(NamedTuple):
    grouping: Grouping
    code: int


class Part(Sample):
    """Some of a whole sample's rows, as a sample in its own right. Its cost is in line with its own size."""

    def __init__(
        self, root: Sample, places: Sequence[Array], weights: Sequence[Weights], groups: frozenset[Group] = frozenset()
    ) -> None:
        super().__init__(weights, [len(each) for each in places], root.basis, root.notes, root.family)
        self.root = root
        self.groups = groups
        self._places = places
        self._columns: dict[Column, Column] = {}

    def places(self, among: int) -> Array:
        return self._places[among]

    def own(self, column: Column) -> Column:
        if column not in self._columns:
            self._columns[column] = column.at_rows(self, self._places)
        return self._columns[column]


# The same groups must give the same part for as long as anything holds it, so that its estimates are paired.
_PARTS: WeakValueDictionary[frozenset[Group], Part] = WeakValueDictionary()


def _part(root: Sample, groups: frozenset[Group], places: Sequence[Array]) -> Part:
    weights = [None if each is None else each[own] for each, own in zip(root.weights, places, strict=True)]
    return _PARTS.setdefault(groups, Part(root, places, weights, groups))


def _groups_of(sample: Sample) -> frozenset[Group]:
    if sample.is_resampled:
        raise BayesError("validate resamples one set of rows", "put among at the end of the query")
    return sample.groups if isinstance(sample, Part) else frozenset()


def without_value(sample: Sample, grouping: Grouping) -> int:
    return sample.people([grouping.codes[among][sample.places(among)] < 0 for among in CLASSES])


def narrowed(sample: Sample, group: Group) -> Part:
    places = [sample.places(among) for among in CLASSES]
    kept = [own[codes[own] == group.code] for own, codes in zip(places, group.grouping.codes, strict=True)]
    return _part(sample.root, _groups_of(sample) | {group}, kept)


def freed_of(sample: Sample, column: str | None) -> Sample:
    """The same, but with any value of a column. As with `at`, an inner value takes the place of an outer one."""
    others = [each for each in _groups_of(sample) if column is None or each.grouping.column != column]
    return sample if len(others) == len(_groups_of(sample)) else reduce(narrowed, others, sample.root)


def split(sample: Sample, grouping: Grouping) -> Iterator[tuple[str, Part]]:
    """Each group that has someone in it, by one sort of the rows."""
    runs = []
    for among in CLASSES:
        places = sample.places(among)
        codes = grouping.codes[among][places].astype(np.min_scalar_type(-len(grouping.names) - 1))
        order = codes.argsort(kind="stable")
        runs.append((places[order], codes[order].searchsorted(np.arange(len(grouping.names) + 1))))
    filled = np.flatnonzero(sum(np.diff(starts) for _, starts in runs)).tolist()
    limits.GROUPS.check(len(filled))
    for code in filled:
        own = [places[starts[code] : starts[code + 1]] for places, starts in runs]
        yield grouping.names[code], _part(sample.root, _groups_of(sample) | {Group(grouping, code)}, own)


def reweighted(sample: Sample, weights: Sequence[Array]) -> Part:
    """The same rows, each standing for so many people."""
    part = Part(
        sample.root,
        [sample.places(among)[weights[among] > 0] for among in CLASSES],
        [each[each > 0] for each in weights],
    )
    part.is_resampled = True
    return part
