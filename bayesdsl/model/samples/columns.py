"""People with known outcomes and their scores: the rows of a file, or the bands of a published table."""

from collections.abc import Collection, Hashable, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from bayesdsl.errors import BayesError, listed
from bayesdsl.model.overlap import SomePeople
from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.counts import Counts, count_above
from bayesdsl.model.samples.measurements import DetectionLimit, Measurement
from bayesdsl.symbolic.formula import Formula, Number, Truth, all_of
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Array, Real, Undefined, as_read, to_float

if TYPE_CHECKING:
    from bayesdsl.model.samples.parts import Grouping
    from bayesdsl.model.scales.missing.verification import Verification

Weights = Array | None  # How many people each row stands for; None for one each.


def people(weights: Weights, rows: Array) -> int:
    """`rows` is a mask."""
    return int(np.count_nonzero(rows) if weights is None else weights[rows].sum())


def weights_at(weights: Sequence[Weights], rows: Sequence[Array]) -> list[Weights]:
    return [None if each is None else each[kept] for each, kept in zip(weights, rows, strict=True)]


def left_out(lost: int, whole: int, why: str) -> str:
    return f"Left out {lost:,} of {whole:,} people, because {why}." if lost else ""


class Edge(Enum):
    """Which edge of each band a column holds."""

    LOWER = "lower"
    UPPER = "upper"


class Basis(Enum):
    """What a sample's weights are."""

    COUNTS = auto()
    WEIGHTS = auto()  # Each row is one person, who weighs more or less.
    PROPORTIONS = auto()  # Of each class by itself.


class Column:
    """Scores for each class, with NaN where one is missing. A banded column holds each band's `edge`."""

    def __init__(
        self,
        sample: Sample,
        measurement: Measurement,
        scores: Sequence[Array],
        exact: Sequence[Real] | None = None,
        edge: Edge | None = None,
    ) -> None:
        self.sample = sample
        self.measurement = measurement
        self.name = measurement.name
        self.scores = scores
        self.exact = exact
        self.edge = edge
        self.source = self  # The column that this is a reversal or a renaming of.
        self.unbanded: Column | None = None  # The scores that its bands were made from.
        self.others: Array | None = None  # The scores of its file's people who are in neither class, if they are known.
        self.derived: dict[Hashable, Column] = {}
        # What is known of who has it, once that has been found.
        self.changes_in_uptake: dict[Hashable, dict[Column, list[float]]] = {}
        self.causes_of_gaps: dict[Hashable, str] = {}

    def at_rows(self, sample: Sample, rows: Sequence[Array]) -> Column:
        scores = [self.scores[among][rows[among]] for among in CLASSES]
        return Column(sample, self.measurement, scores, self.exact, self.edge)

    def restated(self, measurement: Measurement, sign: int = 1) -> Column:
        """The same scores, or with a sign of -1 their reversal."""
        if sign > 0:
            column = Column(self.sample, measurement, self.scores, self.exact, self.edge)
        else:
            exact = self.exact and [-point for point in self.exact[::-1]]
            edge = self.edge and (Edge.UPPER if self.edge == Edge.LOWER else Edge.LOWER)
            column = Column(self.sample, measurement.negated(), [0.0 - each for each in self.scores], exact, edge)
        column.source, column.unbanded = self.source, self.unbanded
        column.others = None if self.others is None else sign * self.others
        return column

    @property
    def limits(self) -> Sequence[DetectionLimit]:
        return self.measurement.limits

    def check_measured(self, task: str) -> None:
        for limit in self.limits:
            raise BayesError(f'{task} needs every score, and {self.name} has "{limit}", which is only a limit')

    def check_ordered(self) -> None:
        for limit in self.limits:
            if (score := float(self.counts.points[-1 if limit.side > 0 else 0])) != limit.stand_in:
                raise BayesError(
                    f'{self.name} has both "{limit}" and {written(as_read(score))}, so their order is not known',
                    f"ask about a cut that they settle, or band it, as in band({self.name}, ...)",
                )

    def in_doubt(self, cut: Number, strict: bool) -> BayesError:
        limits = [
            x for x in self.limits if isinstance(cut, Formula | Undefined) or x.leaves_in_doubt(to_float(cut), strict)
        ]
        sides = listed(f"{'below' if x.side > 0 else 'above'} {written(as_read(x.edge))}" for x in limits)
        named = listed(f'"{each}"' for each in limits)
        return BayesError(f"{self.name} has {named}, which could lie on either side of {written(cut)}", f"cut {sides}")

    def settles(self, cut: Number, strict: bool) -> Truth:
        return all_of(each.settles(cut, strict) for each in self.limits)

    @cached_property
    def has_gaps(self) -> bool:
        return not all(each.all() for each in self.present)

    @cached_property
    def present(self) -> list[Array]:
        return [~np.isnan(scores) for scores in self.scores]

    @cached_property
    def counts(self) -> Counts:
        if not any(each.any() for each in self.present):
            lacked = listed(self.sample.needed, "and") if not self.sample.size and self.sample.needed else self.name
            raise BayesError(f"no one is left who has a value for {lacked}", " ".join(self.sample.notes))
        kept = self.present if self.has_gaps else [slice(None)] * 2
        weights = [None if each is None else each[kept[among]] for among, each in enumerate(self.sample.weights)]
        scores = [self.scores[among][kept[among]] for among in CLASSES]
        return Counts(scores, weights, self.exact, bool(self.edge), self.measurement)

    @cached_property
    def heads_above(self) -> Array:
        """For each rank, how many people score that much or more, whatever they weigh."""
        points, heads = self.counts.points, map(self.sample.heads, CLASSES)
        above = (
            count_above(points.searchsorted(scores[own]), None if each is None else each[own], len(points))
            for scores, own, each in zip(self.scores, self.present, heads, strict=True)
        )
        return np.asarray(sum(above), float)

    def passes(self, at: Number, strict: bool, among: int) -> Array:
        """Which rows pass a cut. Going by rank keeps that exact for a cut that no float can hold."""
        rank = self.counts.ranks[strict](at)
        assert isinstance(rank, Fraction)
        if rank == len(self.counts):
            return np.zeros(len(self.scores[among]), bool)
        passing: Array = self.scores[among] >= self.counts.points[int(rank)]
        return passing


class Sample:
    """`lengths` are the rows of each class. `notes` say who was left out. `root` is its file or table."""

    verification: Verification | None = None  # For a file in which some people have no outcome.
    refusal: BayesError | None = None  # Why it cannot stand for those people.
    picked_by: Sequence[tuple[Grouping, int]] = ()  # For a part of such a file: its groups, which hold some of them.

    def __init__(
        self,
        weights: Sequence[Weights],
        lengths: Sequence[int],
        basis: Basis = Basis.COUNTS,
        notes: Sequence[str] = (),
        family: Hashable = None,
    ) -> None:
        self.key = People(self)
        self.root = self
        self.family = family or self.key
        self.weights = weights
        self.lengths = lengths
        self.basis = basis
        self.counted = basis is Basis.COUNTS
        self.notes = list(filter(None, notes))
        self.needed: Sequence[str] = ()  # The columns that its people were kept for having.

    def places(self, among: int) -> Array:
        """Of its rows of one class, in the root."""
        return np.arange(self.lengths[among])

    def is_within(self, other: Sample) -> bool:
        return self.root is other.root and all(np.isin(self.places(x), other.places(x)).all() for x in CLASSES)

    def heads(self, among: int) -> Weights:
        """How many people were seen in each row, whatever they weigh."""
        return self.weights[among] if self.counted else None

    @cached_property
    def size(self) -> int:
        return sum(self.lengths[x] if (heads := self.heads(x)) is None else int(heads.sum()) for x in CLASSES)

    @property
    def whole(self) -> Sample:
        """The sample before anyone was left out for a missing value."""
        return self

    def own(self, column: Column) -> Column:
        """A column of the whole, on this sample's rows."""
        return column

    def rows_in_whole(self, rows: Sequence[Array]) -> Sequence[Array]:
        return rows

    def people(self, rows: Sequence[Array]) -> int:
        return sum(people(self.heads(among), rows[among]) for among in CLASSES)

    def _without(self, columns: Sequence[Column], rows: Sequence[Array]) -> str:
        lost, names = self.people([~each for each in rows]), dict.fromkeys(column.name for column in columns)
        return left_out(lost, lost + self.people(rows), f"they have no value for {listed(names, 'or')}")

    def having(self, columns: Sequence[Column]) -> Sample:
        """The people who have a value for all these columns."""
        rows = [np.logical_and.reduce([column.present[among] for column in columns]) for among in CLASSES]
        cohort = Cohort(self, rows, [*self.notes, self._without(columns, rows)])
        cohort.needed = [*self.needed, *(column.name for column in columns)]
        return cohort

    def notes_on(self, column: Column) -> list[str]:
        """For something that is counted on those who have a column."""
        gaps = self._without([column], column.present) if column.has_gaps else ""
        return [*self.notes, column.measurement.note, gaps]


class People(SomePeople):
    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    @classmethod
    def overlap(cls, groups: Collection[tuple[Self, int]]) -> bool:
        seen: dict[tuple[Sample, int], Array] = {}
        for key, among in groups:
            root, places = key.sample.root, key.sample.places(among)
            if (root, among) not in seen:
                seen[root, among] = np.zeros(root.lengths[among], bool)
            if seen[root, among][places].any():
                return True
            seen[root, among][places] = True
        return False


class Cohort(Sample):
    """Some of a sample's rows, with their own `weights` if they must stand for others too."""

    def __init__(
        self, sample: Sample, rows: Sequence[Array], notes: Sequence[str], weights: Sequence[Array] = ()
    ) -> None:
        lengths, basis = [int(np.count_nonzero(each)) for each in rows], Basis.WEIGHTS if weights else sample.basis
        super().__init__(weights or weights_at(sample.weights, rows), lengths, basis, notes, sample.family)
        self.root = sample.root
        self._heads = weights_at(list(map(sample.heads, CLASSES)), rows)
        self._whole = sample.whole
        self._rows = sample.rows_in_whole(rows)
        self._columns: dict[Column, Column] = {}

    def heads(self, among: int) -> Weights:
        return self._heads[among]

    @property
    def whole(self) -> Sample:
        return self._whole

    def own(self, column: Column) -> Column:
        if column not in self._columns:
            self._columns[column] = column.at_rows(self, self._rows)
        return self._columns[column]

    def places(self, among: int) -> Array:
        places: Array = self._whole.places(among)[self._rows[among]]
        return places

    def rows_in_whole(self, rows: Sequence[Array]) -> Sequence[Array]:
        found = [each.copy() for each in self._rows]
        for mask, inner in zip(found, rows, strict=True):
            mask[mask] = inner
        return found
