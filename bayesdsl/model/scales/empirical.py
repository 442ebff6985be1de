"""Scales whose scores were observed: a column of data, or a table of scores or bands."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, dropwhile, pairwise, takewhile
from typing import Any, NamedTuple, cast

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.events import Event, Result, every, opposite
from bayesdsl.model.plans.instruments import Cut
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Check, Strategy, Test, negation
from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.provenance import Chosen
from bayesdsl.model.samples.columns import Basis, Column, Edge
from bayesdsl.model.samples.counts import Counts
from bayesdsl.model.samples.tables import distinct, in_order
from bayesdsl.model.scales.missing.gaps import FEW_PEOPLE, Entry
from bayesdsl.model.scales.missing.stages import Rows
from bayesdsl.model.scales.quotas import Region, fill, refilled
from bayesdsl.model.scales.scale import Distributions, NoInterval, Normal, Points, Scale, ScoreRow, ScoreTable
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.symbolic.formula import Formula, Number, Relation, Truth, any_of, compare
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import HALF, INF, ONE, ZERO, Array, Real, Undefined, as_read, is_infinite, to_float

LOWER, UPPER = Edge.LOWER, Edge.UPPER
_BINS = 30


class Labels(NamedTuple):
    """A file's column, read as labels. `coded` has them as its levels, and `marking` has 1 for one label, or else 0."""

    coded: Callable[[], Column]
    marking: Callable[[str], Column]


def _bins(points: Array, is_measured: Array) -> tuple[Array, Array]:
    """The ranks and scores at a histogram's edges. Each bin takes as many whole steps, or it would show false peaks."""
    scores, start = points[is_measured], int(is_measured.argmax())
    if len(scores) < 2:
        return start + np.array([0, len(scores)]), scores.sum() + np.array([-0.5, 0.5])
    gaps = np.diff(scores)
    if len(scores) <= _BINS:
        step, inner = gaps.mean(), scores[:-1] + gaps / 2
    else:
        step, span = gaps.min(), scores[-1] - scores[0]
        width = step * np.ceil((span + step) / _BINS / step) if step > span * 1e-9 else span / _BINS
        inner = np.arange(scores[0] - step / 2 + width, scores[-1] - width * 1e-3, width)
    edges = np.concatenate([[scores[0] - step / 2], inner, [scores[-1] + step / 2]])
    return start + np.concatenate([[0], scores.searchsorted(inner), [len(scores)]]), edges


class EmpiricalScale(Scale):
    """`load` is put off because a column of a file may hold labels, which only `labels_of` can use."""

    def __init__(
        self,
        name: str,
        load: Callable[[], Column],
        labels_of: Labels | None = None,
        is_reversed: bool = False,
    ) -> None:
        super().__init__(name, is_reversed)
        self._load = load
        self.labels_of = labels_of

    @cached_property
    def column(self) -> Column:
        return self._load()

    @property
    def counts(self) -> Counts:
        return self.column.counts

    @property
    def lies_in_unit(self) -> bool:
        return bool(self.counts.points[0] >= 0 and self.counts.points[-1] <= 1)

    @property
    def natural_relation(self) -> Relation:
        return ">" if self.column.edge == UPPER else ">="

    @property
    def levels(self) -> Sequence[str]:
        return () if self.labels_of else self.column.measurement.levels

    @property
    def _rising_levels(self) -> tuple[str, ...]:
        """For a scale that is made from it. Once they are reversed, its scores are not 1, 2, 3 and so on."""
        return () if self.is_reversed else self.column.measurement.levels

    def cut(self, relation: Relation, at: Number) -> Strategy:
        """On bands, a score is known only by the band that holds it."""
        if relation not in ("==", "!=") or not self.column.edge or isinstance(at, Formula | Undefined):
            return super().cut(relation, at)
        edges = self.column.exact or ()
        rank = bisect_right(edges, at) - 1 if self.column.edge == LOWER else bisect_left(edges, at)
        if rank not in range(len(edges)):
            raise BayesError(f"no band of {self.name} holds {written(at)}")
        band = self.region(rank, rank)
        check = Check(band.event, band.name, f"not ({band.name})", subject=self.own_name)
        return check if relation == "==" else negation(check)

    def has_label(self, label: str) -> Strategy:
        if self.labels_of is None:
            return super().has_label(label)
        column = self.labels_of.marking(label)
        names = f'{self.name} == "{label}"', f'{self.name} != "{label}"'
        return Check(Result(Rows(column), Cut(column, ONE, False), *names), *names, subject=self.name)

    def above(self, at: Number, strict: bool) -> Event:
        if self.column.edge:
            at = self._on_edge(at, strict)
        if isinstance(at, Formula):
            self.column.check_ordered()
        cut, sitting = Cut(self.column, at, strict), self.column.measurement.sitting
        return Result(Rows(self.column), cut, *self.labels(at, strict), sitting, self.own_name)

    def searchable(self, cut: Number) -> Truth:
        stand_ins = (as_read(each.stand_in) for each in self.column.limits if each.is_strict and each.side > 0)
        is_settled = self.column.settles(cut, self.natural_relation == ">")
        return any_of([is_settled, *(compare("==", cut, each) for each in stand_ins)])

    def require_settled(self, relation: Relation, cut: Number, situation: Situation) -> None:
        for strict in (False, True) if relation in ("==", "!=") else (relation in (">", "<="),):
            situation.require(self.column.settles(cut, strict), partial(self.column.in_doubt, cut, strict))
            for limit in self.column.limits if isinstance(cut, Formula) else ():
                if limit.is_strict and strict == (limit.side < 0) and limit.edge in self.counts.points:
                    situation.provenance.note(
                        f"No such cut sets apart just those who are past a limit of {self.own_name}, and that may be "
                        "the best. To try it, ask again with > for >=, or the other way round."
                    )

    def retested(self, mark: Hashable) -> EmpiricalScale:
        if self.is_reversed:
            return self.reversed().retested(mark).reversed()

        def again(column: Column) -> Column:
            return column.restated(column.measurement._replace(sitting=(*column.measurement.sitting, mark)))

        return EmpiricalScale(f"retest({self.name})", self._derived(mark, again))

    def label(self, relation: Relation, at: Number) -> str:
        """A limit's stand-in is no number that anyone has seen, so a cut at it is put in terms of the limit."""
        for limit in self.column.limits:
            if limit.is_strict and not isinstance(at, Formula) and to_float(at) == limit.stand_in:
                if relation in ("==", "!="):
                    return f'{self.name} {relation} "{limit}"'
                is_at_the_edge = (relation in (">=", "<")) == (limit.side > 0)
                beside: dict[Relation, Relation] = {">=": ">", "<": "<=", ">": ">=", "<=": "<"}
                relation, at = (
                    (beside[relation], as_read(limit.edge)) if is_at_the_edge else (relation, limit.side * INF)
                )
        return super().label(relation, at)

    def _on_edge(self, at: Number, strict: bool) -> Number:
        lower = self.column.edge == LOWER
        if strict == lower and not is_infinite(at):
            raise BayesError(
                f"the bands of {self.name} hold their {'lower' if lower else 'upper'} edges, "
                "so this cut falls inside a band",
                f"use {'>= or <' if lower else '<= or >'}",
            )
        if isinstance(at, Formula | Undefined) or not isinstance(self.counts.ranks[strict](at), Undefined):
            return at
        edges = [-INF, *(self.column.exact or ()), INF]
        place = bisect_left(edges, at)
        if place == (1 if lower else len(edges) - 1):
            return -INF if lower else INF  # No one lies beyond the outermost edge.
        ends = f"from {written(edges[place - 1])} to {written(edges[place])}"
        raise BayesError(
            f"{written(at)} falls inside the band of {self.name} that runs {ends}", "cut at one of those edges"
        )

    def _derived(self, key: Hashable, make: Callable[[Column], Column]) -> Callable[[], Column]:
        if key not in self.column.derived:
            self.column.derived[key] = make(self.column)
        return lambda: self.column.derived[key]

    def reversed(self) -> EmpiricalScale:
        def negated(column: Column) -> Column:
            turned = column.restated(column.measurement, -1)
            turned.derived[negated.__name__] = column
            return turned

        return EmpiricalScale(self.own_name, self._derived(negated.__name__, negated), None, not self.is_reversed)

    def named(self, name: str, price: Number | None, levels: tuple[str, ...] = ()) -> EmpiricalScale:
        """As a test of its own, on the same rows. With `levels`, its labels become the scores 1, 2, 3 and so on."""
        if levels and not self.labels_of:
            raise BayesError(f"levels put the labels of a file's column in order, and {self.name} has none")
        column = self.labels_of.coded() if levels and self.labels_of else self.column
        own = column.measurement
        measurement = own._replace(name=name, made_from=own.names) if price is None else own.named(name, price)
        measurement = measurement._replace(levels=self._rising_levels) if not levels else measurement
        if (key := (name, price, levels)) not in column.derived:
            column.derived[key] = in_order(column, measurement, levels) if levels else column.restated(measurement)
        return EmpiricalScale(name, lambda: column.derived[key])

    def banded(self, name: str, edges: Sequence[Real]) -> EmpiricalScale:
        ordered = distinct(edges)

        def grouped(column: Column) -> Column:
            if (column.edge and not set(ordered) <= {-INF, *(column.exact or ())}) or column.edge == UPPER:
                raise BayesError(
                    f"these edges would split the bands of {self.name}", "use lower edges that it already has"
                )
            if (lowest := column.counts.point(0)) < ordered[0]:
                raise BayesError(
                    f"{self.name} has a score of {written(lowest)}, below every edge", "add -inf to the edges"
                )
            for edge in ordered:
                if column.settles(edge, strict=False) is not True:
                    raise column.in_doubt(edge, strict=False)
            floats = np.array(ordered, float)

            def edges_of(scores: Array) -> Array:
                places = floats.searchsorted(scores, "right") - 1
                return cast(Array, np.where(scores >= floats[0], floats[places], np.nan))

            measurement = column.measurement._replace(limits=(), levels=self._rising_levels)
            found = Column(column.sample, measurement, list(map(edges_of, column.scores)), ordered, LOWER)
            found.others = None if column.others is None else edges_of(column.others)
            found.unbanded = column.unbanded or column
            return found

        return EmpiricalScale(name, self._derived(tuple(ordered), grouped))

    def ranked(self, situation: Situation) -> Counts:
        """For work on the order of everyone's scores."""
        Entry(self.column).record(situation)
        self.column.check_ordered()
        return self.counts

    def counted(self, situation: Situation) -> Counts:
        """For work that needs people of both classes."""
        if lacking := self.ranked(situation).lacking:
            raise BayesError(f"this needs people of both classes on {self.name}, and {lacking.reason}")
        return self.counts

    def area(self, situation: Situation, max_p2: Number | None = None) -> Number:
        counts = self.ranked(situation)
        if counts.lacking:
            return counts.lacking
        if max_p2 is not None:
            plain(max_p2, "a partial area")
        is_estimated = situation.sampling and self.column.sample.counted
        if max_p2 is not None and max_p2 != 1:
            if is_estimated and max_p2 != 0:
                from bayesdsl.model.statistics.partial_areas import PartialArea

                return PartialArea.up_to(cast(Real, max_p2), self.name, self.column)
            return counts.partial_area(cast(Real, max_p2))
        if is_estimated:
            from bayesdsl.model.statistics.delong import Area

            return Area.under(self.name, self.column)
        return counts.area

    def _cut_before(self, rank: int) -> Real:
        """Where the natural relation takes the score at a rank and all above it."""
        if self.column.edge == UPPER:
            return self.counts.point(rank - 1) if rank else -INF
        return self.counts.point(rank) if rank < len(self.counts) else INF

    @cached_property
    def _groups(self) -> list[int]:
        """Ranks between which scores are judged together. One raw score says too little, so those go by the hull."""
        if self.column.exact is None:
            return [0, *self.counts.hull(), len(self.counts)]
        held = [rank for rank in range(1, len(self.counts)) if self.counts.rates(rank) != self.counts.rates(rank + 1)]
        return [0, *(rank for rank in held if self.counts.rates(rank) != (ONE, ONE)), len(self.counts)]

    def pointing(self, high: bool, situation: Situation) -> tuple[Number, Number] | None:
        is_valid = self.counted(situation).area > HALF
        groups = list(pairwise(self._groups))[:: -1 if high else 1]

        def points_its_way(group: tuple[int, int]) -> bool:
            region = self.region(group[0], group[1] - 1)
            return compare(">" if high else "<", region.p1, region.p2) is True

        # On a valid scale, a few people at its very end who point the other way only make the zone stop short.
        rest = list(dropwhile(lambda group: is_valid and not points_its_way(group), groups))
        if not (run := sorted(takewhile(points_its_way, rest))):
            return None
        lower, upper = self._cut_before(run[0][0]), self._cut_before(run[-1][1])
        return (lower, upper) if len(rest) < len(groups) else (lower, INF) if high else (-INF, upper)

    def likelihoods_beside(self, cut: Number, above: bool) -> tuple[Number, Number]:
        rank = self.counts.ranks[self.natural_relation == ">"](cut)
        place = bisect_right(self._groups, int(cast(Fraction, rank)) - (not above))
        return self.region(self._groups[place - 1], self._groups[place] - 1)[2:]

    def cuts_worth_trying(self, situation: Situation) -> Sequence[Number]:
        return [self._cut_before(rank) for rank in self.counted(situation).hull()]

    def tests_between_levels(self, situation: Situation) -> list[Test]:
        if self.column.exact is None and len(self.counted(situation)) > limits.LEVELS_IN_A_COLUMN:
            hint = f"band it first, as in band({self.name}, [10, 5, -inf]), or search for a cut with minimize"
            raise BayesError(f"best would fit itself to the noise in {self.name}", hint)
        limits.PLANNED_STATES.check(len(self.counts))
        return [self.test_at(self._cut_before(rank)) for rank in range(max(len(self.counts), 2) - 1, 0, -1)]

    def distinct_cuts(self) -> int:
        return len(self.counts) - 1 if self.column.sample.counted else 1

    def tabulated(self, task: str, situation: Situation) -> ScoreTable:
        counts = self.ranked(situation)

        def row(rank: int) -> ScoreRow:
            (p1, p2), (p1_past, p2_past) = ([share(ONE * at) for share in counts.shares] for at in (rank, rank + 1))
            cut = self.label(self.natural_relation, self._cut_before(rank))
            passing = tuple(int(above[rank]) for above in counts.above) if self.column.sample.counted else ()
            return ScoreRow(self.band_name(rank, rank), (p1 - p1_past, p2 - p2_past), cut, (p1, p2), passing)

        is_sparse = self.column.exact is None and self.column.sample.size < FEW_PEOPLE * len(counts)
        return ScoreTable(len(counts), row, is_sparse)

    def from_rank(self, rank: int) -> Event:
        """The cut that takes the score at a rank and all above it."""
        is_strict = self.column.edge == UPPER
        return (is_strict or rank < len(self.counts)) and self.above(self._cut_before(rank), is_strict)

    def band_name(self, first: int, last: int) -> str:
        """The scores at a run of ranks, as a comparison."""
        name, counts, edge = self.name, self.counts, self.column.edge
        if self.is_reversed:
            return self.reversed().band_name(len(counts) - 1 - last, len(counts) - 1 - first)
        if first == last and not edge:
            return self.label("==", counts.point(first))
        low = self.score_in_words(counts.point(first - (edge == UPPER))) if first else None
        high = self.score_in_words(counts.point(last + (edge == LOWER))) if last + 1 < len(counts) else None
        above, below = "<" if edge == UPPER else "<=", "<" if edge == LOWER else "<="
        if high is None:
            return f"any {name}" if low is None else f"{name} {above.replace('<', '>')} {low}"
        return f"{name} {below} {high}" if low is None else f"{low} {above} {name} {below} {high}"

    def region(self, first: int, last: int) -> Region:
        (p1, p2), (p1_past, p2_past) = self.counts.rates(first), self.counts.rates(last + 1)
        plan = every(self.from_rank(first), opposite(self.from_rank(last + 1)))
        return Region(self.band_name(first, last), plan, p1 - p1_past, p2 - p2_past)

    def _regions(self) -> list[Region]:
        limits.QUOTA_BANDS.check(len(self.counts))
        return [self.region(rank, rank) for rank in range(len(self.counts))[::-1]]

    def top(self, quota: Number, situation: Situation) -> Event:
        prevalence, size = situation.prevalence, len(self.counted(situation))
        if situation.sampling and self.column.sample.counted:
            return self._refilled([above[::-1] for above in self.counts.above], quota, situation)
        from bayesdsl.model.scales.moving_edge import has_a_moving_edge, top_by_its_edge

        if not self.column.edge and has_a_moving_edge(size, quota, prevalence):
            return top_by_its_edge(self, self.counts, quota, situation)
        if isinstance(prevalence, Formula | Undefined) or isinstance(quota, Formula | Undefined):
            return fill(self._regions(), quota, situation)

        def fits(rank: int) -> bool:
            p1, p2 = self.counts.rates(rank)
            return prevalence * p1 + (1 - prevalence) * p2 <= quota

        first = bisect_left(range(size + 1), True, key=fits)
        runs = [(first, size - 1), (first - 1, first - 1)]
        return fill([self.region(*run) for run in runs if 0 <= run[0] < size], quota, situation)

    def select(self, quota: Number, situation: Situation) -> Event:
        if self.column.exact is None:
            raise BayesError(
                f"select would fit itself to the noise in {self.name}",
                f"band it first, as in select(band({self.name}, [10, 5, -inf]), ...), or use top",
            )
        self.counted(situation)
        regions = [region for region in self._regions() if region.p1 + region.p2 != 0]
        from_the_top = list(regions)
        regions.sort(key=lambda region: -cast(Fraction, region.p1) / cast(Fraction, region.p1 + region.p2))
        if self.column.sample.counted:
            options = 1 if regions == from_the_top else len(regions)
            situation.provenance.leave(Chosen(self.name, frozenset([self.column.sample.key]), regions=options))
        if situation.sampling and self.column.sample.counted:
            people = [[region.p1 for region in regions], [region.p2 for region in regions]]
            return self._refilled(
                [
                    list(accumulate((rate * size for rate in rates), initial=ZERO))
                    for rates, size in zip(people, self.counted(situation).sizes, strict=True)
                ],
                quota,
                situation,
            )
        return fill(regions, quota, situation)

    def _refilled(self, running: Sequence[Any], quota: Number, situation: Situation) -> Event:
        size = len(running[POSITIVES]) - 1
        return refilled(lambda count: [int(each[count]) for each in running], size, quota, Rows(self.column), situation)

    def roc(self) -> Points:
        ranks = np.unique(np.linspace(0, len(self.counts), 2001).round().astype(int))[::-1]
        p1, p2 = (self.counts.above[among][ranks] / self.counts.sizes[among] for among in CLASSES)
        return list(zip(p2.tolist(), p1.tolist(), strict=True))

    @property
    def is_measured(self) -> Array:
        """For each score, that it is finite and does not stand in for those past a limit."""
        points, stand_ins = self.counts.points, [each.stand_in for each in self.column.limits]
        return cast(Array, np.isfinite(points) & ~np.isin(points, stand_ins))

    def distributions(self) -> Distributions:
        """Histograms, as outlines. A band that is open has no width, so bands are drawn side by side."""
        points = self.counts.points
        if self.column.edge:
            ranks = np.arange(len(points) + 1)
            edges = ranks.astype(float)
        else:
            ranks, edges = _bins(points, self.is_measured)
        first, second = (
            np.repeat(-np.diff(self.counts.above[among][ranks]) / self.counts.sizes[among] / np.diff(edges), 2)
            for among in CLASSES
        )
        across = np.repeat(edges, 2).tolist()
        outlines = [list(zip(across, [0, *heights, 0], strict=True)) for heights in (first, second)]
        drawn = [self.counts.above[among][ranks[0]] - self.counts.above[among][ranks[-1]] for among in CLASSES]
        return Distributions(
            outlines[0],
            outlines[1],
            list(map(self._cut_before, ranks.tolist())) if self.column.edge else (),
            [float(1 - each / size) for each, size in zip(drawn, self.counts.sizes, strict=True)],
        )

    def fitted(self, name: str, situation: Situation) -> Scale:
        counts = self.counted(situation)
        if self.column.edge or not np.isfinite(counts.points[[0, -1]]).all():
            raise BayesError(f"normal curves cannot be fitted to {self.name}", "they need finite scores, not bands")
        self.column.check_measured("fit_normal")
        if situation.sampling:
            raise NoInterval("fitted curves have no interval", "ask about the observed scores")
        curves = []
        for among in CLASSES:
            each = -np.diff(counts.above[among]).astype(float)
            if np.count_nonzero(each) < 2:
                raise BayesError(f"normal curves cannot be fitted to {self.name}", "one class has only a single score")
            mean = float(each @ counts.points / counts.sizes[among])
            freedom = counts.sizes[among] - self._weight_of_one(among)
            curves.append(Normal(mean, math.sqrt(each @ (counts.points - mean) ** 2 / freedom)))
        a, b = (f"normal({written(curve.mean)}, {written(curve.sd)})" for curve in curves)
        method = ", with standard deviations from n - 1" if self._weight_of_one(POSITIVES) else ""
        situation.provenance.note(f"{name} has positives {a} and negatives {b}{method}.")
        return self.with_curves(name, curves)

    def _weight_of_one(self, among: int) -> float:
        """What stands for the 1 in n - 1, so that the unit of the weights does not matter."""
        sample = self.column.sample
        if sample.basis is not Basis.WEIGHTS:
            return sample.basis is Basis.COUNTS
        weights, heads = (
            (cast(Array, sample.weights[among]) * self.column.present[among]).astype(float),
            sample.heads(among),
        )
        return float(weights @ (weights if heads is None else weights / heads) / weights.sum())

    def with_curves(self, name: str, curves: Sequence[Normal]) -> Scale:
        from bayesdsl.model.scales.parametric import NormalCurves, ParametricScale

        column = self.column
        return ParametricScale(name, NormalCurves(column, curves, column.measurement.price, column.sample.family))
