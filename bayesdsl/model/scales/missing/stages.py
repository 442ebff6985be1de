"""The rates of cuts on a sample's columns, where some cells are missing.

Each stage is counted on the people who reach it and have its value, and the stages are multiplied. That is the
factored likelihood for a monotone pattern of gaps, and is right whether a cell is missing at random or because the
test was given only after a certain result. Source: "Efficient ML estimation of the multivariate normal distribution
from incomplete data" (Bell Labs, 1999), which credits Anderson (1957).
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cache, cached_property, partial, reduce
from typing import NamedTuple, cast

import numpy as np

from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.plans.events import Event, OpenEvent, Result, Threshold, every, opposite, replaced, results_in
from bayesdsl.model.plans.instruments import (
    Cut,
    Instrument,
    Pattern,
    Sitting,
    Spread,
    cut_of,
    gathered,
    nested_patterns,
)
from bayesdsl.model.population import CLASSES, nobody
from bayesdsl.model.samples.columns import Basis, Column, Edge, Sample, Weights, people
from bayesdsl.model.samples.counts import count_above
from bayesdsl.model.scales.missing.gaps import (
    FEW_PEOPLE,
    Entry,
    column_of,
    in_uneven_bands,
    is_fixed,
    never_given,
    outcomes_of,
    pattern_in_words,
    rows_matching,
)
from bayesdsl.model.scales.missing.ordering import in_counting_order
from bayesdsl.model.scales.missing.selection_bias import changes_in_uptake, gaps_warning, stretches_of_uptake
from bayesdsl.model.scales.missing.verification import record_verification
from bayesdsl.model.statistics.rates import Membership, sample_share, shares_of_groups
from bayesdsl.symbolic.formula import Number, compare, divide, maximum, minimum, pick, product, total
from bayesdsl.symbolic.scalars import ONE, ZERO, Array, Real, Undefined
from bayesdsl.symbolic.steps.functions import PointAt, Share, steps_in
from bayesdsl.symbolic.steps.joint_shares import JointShare


class Rows(Instrument):
    """A column's sample, as the source of results on all its columns. The price is that of the one column."""

    def __init__(self, column: Column) -> None:
        self.sample = column.sample
        self.key, self.family, self.price = self.sample.key, self.sample.family, column.measurement.price

    def measurement(self, reading: Hashable) -> Hashable:
        assert isinstance(reading, Cut) and isinstance(reading.column, Column)
        return reading.column.name

    def measurements_behind(self, reading: Hashable) -> Collection[Hashable]:
        assert isinstance(reading, Cut) and isinstance(reading.column, Column)
        return reading.column.measurement.names

    def has_rates_for_everyone(self, sitting: Sitting) -> bool:
        columns = list(map(column_of, sitting.results))
        return len({each.name for each in columns}) == 1 or not any(each.has_gaps for each in columns)

    def _stages(self, sitting: Sitting) -> _Stages:
        if not isinstance(sitting.memory, _Stages):
            sitting.memory = _Stages(self.sample, sitting)
        sitting.memory.enter()
        return sitting.memory

    def patterns(self, sitting: Sitting, among: int) -> Iterator[tuple[Pattern, Number]]:
        return self._stages(sitting).patterns(among)

    def spread(self, event: Event, sitting: Sitting, among: int) -> Spread:
        return self._stages(sitting).spread(event, among)

    def sample_share(self, sitting: Sitting) -> Number:
        if self.sample.basis is Basis.PROPORTIONS:
            return super().sample_share(sitting)
        positives, negatives = map(people, self.sample.weights, self._stages(sitting).order[0].present, strict=True)
        if self.sample.needed:
            sitting.situation.provenance.note(
                f"sample_P is that of the people who have {listed(self.sample.needed)}, and not of the whole file. "
                "To keep the file's, ask for it by itself, and then write it out."
            )
        return sample_share(positives, negatives, self.key, sitting.situation.sampling and self.sample.counted)


class _Event(Membership):
    """The rows at which an event in a sample's results holds."""

    def __init__(
        self, event: Event, sample: Hashable, among: int, hit: Array, counted: Array, weights: Weights
    ) -> None:
        super().__init__(sample, among, hit, counted, weights)
        self.event = event

    def implies(self, other: Membership) -> bool:
        if not isinstance(other, _Event) or (self.hit & ~other.hit).any() or (self.counted != other.counted).any():
            return False

        @cache
        def can_hold(event: Event) -> bool:
            if isinstance(event, bool):
                return event
            own = [result for result in event.results if isinstance(result.reading, Cut)]
            if not own:
                return True
            column = min((column_of(result) for result in own), key=lambda each: (each.name, each.measurement.place))
            outcomes = outcomes_of([result for result in own if column_of(result) is column])
            return any(can_hold(replaced(event, pattern)) for pattern in outcomes)

        return not can_hold(every(self.event, opposite(other.event)))


class _Path(NamedTuple):
    """The people who have been followed to some point, as places among their class's rows, and their results."""

    rows: Array
    pattern: Pattern


def _sum(weights: Weights, places: Array) -> int:
    return len(places) if weights is None else int(weights[places].sum())


class _Stages:
    def __init__(self, sample: Sample, sitting: Sitting) -> None:
        self.sample = sample
        self.sitting = sitting
        self.results: dict[Column, list[Result]] = {}
        for result in sitting.results:
            self.results.setdefault(column_of(result), []).append(result)
        self.moving = list(dict.fromkeys(column_of(result) for result in sitting.results if not is_fixed(result)))
        if len(self.moving) > 2:
            raise Undecided("only two columns at a time can have cuts that are unknown", "give the other cuts numbers")
        self._tables: dict[Hashable, JointShare] = {}
        self._masks: dict[Hashable, Array] = {}
        self._given_next: dict[Hashable, Column | None] = {}
        self._check_paid_once()
        self._dividers: dict[Result, Column] = {}  # Each with the later column that it is for.
        for later in self._late_gaps:
            for earlier, scores in changes_in_uptake(later, self.order[: self.order.index(later)]).items():
                self._divide(earlier, scores, later)

    def _divide(self, earlier: Column, scores: Sequence[float], later: Column) -> None:
        """Cut an earlier score where the share who got a later test changes, so that each side is counted by itself."""
        for rank in earlier.counts.points.searchsorted(scores).tolist():
            ranks, heads = earlier.counts.ranks, earlier.heads_above
            own = (cut_of(each) for each in self.results[earlier] if is_fixed(each))
            if all(abs(heads[rank] - heads[int(cast(Real, ranks[x.strict](x.at)))]) > FEW_PEOPLE for x in own):
                is_strict = earlier.edge is Edge.UPPER
                divider = Result(Rows(earlier), Cut(earlier, earlier.counts.point(rank - is_strict), is_strict), "")
                self.results[earlier].append(divider)
                self._dividers[divider] = later

    def _check_paid_once(self) -> None:
        paid_with: dict[str, str] = {}
        for column in self.results:
            for priced, _ in column.measurement.prices:
                if (other := paid_with.setdefault(priced, column.name)) != column.name:
                    raise BayesError(
                        f"{other} and {column.name} both hold {priced}, which would be paid for twice",
                        "name the later one, with only what it adds as its price: scale NAME: score=... cost=...",
                    )

    def _entry(self, column: Column) -> Entry:
        return Entry(column, tuple(each for each in self.results[column] if each in self.sitting.results))

    def _as_written(self, plan: Event) -> list[Column]:
        """A vote gives its tests in no order, so it takes the file's."""
        if isinstance(plan, Result):
            return [column_of(plan)] if plan in self.sitting.results else []
        parts = [self._as_written(part) for part in plan.parts] if isinstance(plan, OpenEvent) else []
        if isinstance(plan, Threshold):
            parts.sort(key=lambda columns: min((column.measurement.place for column in columns), default=0))
        return [column for columns in parts for column in columns]

    @cached_property
    def order(self) -> list[Column]:
        written = dict.fromkeys([*self._as_written(self.sitting.ends[0]), *self.results])
        return in_counting_order(list(map(self._entry, written)))

    @cached_property
    def _late_gaps(self) -> list[Column]:
        first = self.order[0]
        return [
            column
            for column in self.order[1:]
            if column.has_gaps and any((first.present[among] & ~column.present[among]).any() for among in CLASSES)
        ]

    @cached_property
    def _notes(self) -> list[str]:
        names = list(dict.fromkeys(column.name for column in self.order))
        notes = [column.measurement.note for column in self.order]
        if len(names) > 1:
            notes.append(f"The joint rates of {listed(names)} are counted from the rows.")
        for column in self._late_gaps:
            strata = self._reaching(column)
            reached = np.split(strata >= 0, self.sample.lengths[:1])
            reaching = self.sample.people(reached)
            lacking = self.sample.people([reached[among] & ~column.present[among] for among in CLASSES])
            if lacking:
                known = sorted(name for each in self.order for name in each.measurement.names)
                strata = stretches_of_uptake(column, self.order[: self.order.index(column)]) if self.moving else strata
                notes.append(gaps_warning(column, strata, known))
            if self.moving and any(each.any() for each in self._unreached[column]):
                notes.append(
                    f"{column.name} was given only after some scores, so no cut that sends others to it has rates."
                )
            who = "some of those who may" if self.moving else f"{lacking:,} of the {reaching:,} people who"
            if 0 < lacking < reaching:
                notes.append(f"{column.name} is missing for {who} reach it, so that stage is counted on the others.")
            if lacking and (uneven := {column_of(x).name for x, later in self._dividers.items() if later is column}):
                notes.append(
                    f"It was given more often after some scores of {listed(sorted(uneven))} than after others, "
                    "so each stretch of those is counted by itself."
                )
        return notes

    @cached_property
    def _unreached(self) -> dict[Column, list[Array]]:
        """Those for whom no one who has a column can stand in."""
        found = {}
        for column in self._late_gaps:
            before = self.order[: self.order.index(column)]
            masks = [find(column, earlier) for earlier in before for find in (never_given, in_uneven_bands)]
            found[column] = [np.logical_or.reduce([each[among] for each in masks]) for among in CLASSES]
        return found

    def _reaching(self, wanted: Column) -> Array:
        """For each row, positives first, the number of the path by which it reaches a column, or -1."""
        strata = [np.full(length, -1) for length in self.sample.lengths]
        paths = [(among, self._start(among)) for among in CLASSES]
        for number, (among, path) in enumerate(paths):
            column = self._next(False, path, among) if len(path.rows) else None
            if column is wanted:
                strata[among][path.rows] = number
            elif column:
                having = path._replace(rows=path.rows[column.present[among][path.rows]])
                paths += [(among, each) for each in self._split(having, column, among)]
        return np.concatenate(strata)

    def enter(self) -> None:
        if self._late_gaps and steps_in(PointAt, *(cut_of(result).at for result in self.sitting.results)):
            # The few people at the quota's edge may all lack it, so the rates would come and go as it moved.
            gappy = self._late_gaps[0].name
            raise Undecided(f"a quota before {gappy}, which has missing cells, needs numbers for P and the quota")
        self._entry(self.order[0]).record(self.sitting.situation)
        for column in self.order[1:]:
            record_verification(column, self.sitting.situation)
        for note in self._notes:
            self.sitting.situation.provenance.note(note)

    def _start(self, among: int) -> _Path:
        return _Path(np.flatnonzero(self.order[0].present[among]), {})

    def _next(self, event: Event, path: _Path, among: int) -> Column | None:
        """The column to count next. Where the plan skips one that decided who got it, that goes first."""
        column = self._needed_next(event, path)
        while column and column in self._late_gaps and not column.present[among][path.rows].all():
            changes = changes_in_uptake(column, self.order[: self.order.index(column)])
            skipped = (each for each in changes if changes[each] and self.results[each][0] not in path.pattern)
            if (cause := next((each for each in skipped if self._is_on_hand(each, column, path, among)), None)) is None:
                break
            column = cause
        return column

    def _is_on_hand(self, column: Column, later: Column, path: _Path, among: int) -> bool:
        """Whether most on a path who have the later column have this one, and can stand in for the rest."""
        is_withheld = column in self._late_gaps and self._unreached[column][among][path.rows].any()
        weights, tested = self.sample.weights[among], path.rows[later.present[among][path.rows]]
        return not is_withheld and 2 * _sum(weights, tested[column.present[among][tested]]) > _sum(weights, tested)

    def _needed_next(self, event: Event, path: _Path) -> Column | None:
        """The column that the plan gives next or, once it has ended, the next that the event needs."""
        if (known := frozenset(path.pattern.items())) not in self._given_next:
            self._given_next[known] = self._first_needed(self.sitting.ends, path.pattern)
        return self._given_next[known] or self._first_needed([event], path.pattern)

    def _first_needed(self, events: Sequence[Event], pattern: Pattern) -> Column | None:
        needed = set(results_in(*(replaced(each, pattern) for each in events)))
        return next((column for column in self.order if not needed.isdisjoint(self.results[column])), None)

    def _split(self, path: _Path, column: Column, among: int) -> Iterator[_Path]:
        for pattern in outcomes_of(self.results[column]):
            rows = (
                path.rows
                if column in self.moving
                else path.rows[self._mask(frozenset(pattern.items()), among)[path.rows]]
            )
            yield _Path(rows, path.pattern | pattern)

    def _mask(self, pattern: frozenset[tuple[Result, bool]], among: int) -> Array:
        if (pattern, among) not in self._masks:
            self._masks[pattern, among] = rows_matching(dict(pattern), among)
        return self._masks[pattern, among]

    def _running(self, column: Column, share: Share) -> Iterator[tuple[Pattern, Number]]:
        """Cuts on one column are read from its running counts."""
        ranks = column.counts.ranks
        return nested_patterns(self.results[column], lambda cut: share(ranks[cut.strict](cut.at)), share(ZERO))

    def _share(self, path: _Path, among: int) -> Number:
        """Of all who entered, the share on a path. Past a cut that is unknown, it is a formula."""
        weights, whole = self.sample.weights[among], self._sizes[among]
        passed = [column for column in self.moving if self.results[column][0] in path.pattern]
        if len(passed) != 1:
            return self._joint_share(path, among) if passed else divide(ONE * _sum(weights, path.rows), ONE * whole)
        (column,) = passed
        scores = column.scores[among][path.rows]
        ranks = column.counts.points.searchsorted(np.sort(scores) if weights is None else scores)
        above = count_above(ranks, None if weights is None else weights[path.rows], len(column.counts))
        chances = self._running(column, Share(above, whole))
        return next(chance for pattern, chance in chances if pattern.items() <= path.pattern.items())

    def _joint_share(self, path: _Path, among: int) -> Number:
        """Past unknown cuts on two columns, a path is a rectangle of ranks, counted by inclusion and exclusion."""
        if (key := (among, path.rows.tobytes())) not in self._tables:
            ranks = [each.counts.points.searchsorted(each.scores[among][path.rows]) for each in self.moving]
            weights = self.sample.weights[among]
            own = None if weights is None else weights[path.rows]
            self._tables[key] = JointShare(ranks[0], ranks[1], own, self._sizes[among])
        across, up = (self._ends_of_ranks(column, path.pattern) for column in self.moving)
        corners = [(x_sign == y_sign, self._tables[key](x, y)) for x_sign, x in across for y_sign, y in up]
        return total(x for is_added, x in corners if is_added) - total(x for is_added, x in corners if not is_added)

    def _ends_of_ranks(self, column: Column, pattern: Pattern) -> list[tuple[int, Number]]:
        """The rank from which people are on a path, with 1, and any from which they are past it, with -1."""
        cuts = [(pattern[each], cut_of(each)) for each in self.results[column]]
        passed, failed = (
            [column.counts.ranks[cut.strict](cut.at) for holds, cut in cuts if holds is side] for side in (True, False)
        )
        start = reduce(maximum, passed) if passed else ZERO
        if not failed:
            return [(1, start)]
        return [(1, start), (-1, maximum(start, reduce(minimum, failed)) if passed else reduce(minimum, failed))]

    @cached_property
    def _sizes(self) -> list[int]:
        return list(map(people, self.sample.weights, self.order[0].present, strict=True))

    def _is_settled(self, event: Event) -> bool:
        return isinstance(event, bool) or event.results.isdisjoint(self.sitting.results)

    def _unseen(self, path: _Path, column: Column, among: int) -> Undefined:
        who = ("positive", "negative")[among]
        asked = {result: side for result, side in path.pattern.items() if result not in self._dividers}
        where = " at some scores," if len(asked) < len(path.pattern) else ""
        return Undefined(f"{where} no {who} with {pattern_in_words(asked)} has a value for {column.name}".lstrip())

    def _leaves(
        self, event: Event, path: _Path, among: int, scales: tuple[Number, ...] = ()
    ) -> Iterator[tuple[_Path, Number]]:
        """Paths that settle the event, each with how many people one of its people stands for."""
        column = None if self._is_settled(replaced(event, path.pattern)) else self._next(event, path, among)
        if column is None or not len(path.rows):
            yield from [(path, product(scales))] if len(path.rows) else []
            return
        having = path._replace(rows=path.rows[column.present[among][path.rows]])
        if not len(having.rows):
            yield path, self._unseen(path, column, among)
            return
        if len(having.rows) < len(path.rows):
            reaching, counted = self._share(path, among), self._share(having, among)
            ratio = pick(compare("==", counted, ZERO), self._unseen(path, column, among), divide(reaching, counted))
            unreached = self._share(path._replace(rows=path.rows[self._unreached[column][among][path.rows]]), among)
            why = Undefined(f"{column.name} was given only or mostly after some scores, and others reach it here")
            ratio = pick(compare(">", unreached, ZERO), why, ratio)
            scales = (*scales, pick(compare("==", reaching, ZERO), ZERO, ratio))
        for each in self._split(having, column, among):
            yield from self._leaves(event, each, among, scales)

    def patterns(self, among: int) -> Iterator[tuple[Pattern, Number]]:
        """For results that all come from one measurement."""
        if len(self.order) == 1:
            return self._running(self.order[0], self.order[0].counts.shares[among])
        paths = [self._start(among)]
        for column in self.order:
            paths = [each for path in paths for each in self._split(path, column, among)]
        return ((path.pattern, self._share(path, among)) for path in paths)

    def spread(self, event: Event, among: int) -> Spread:
        if not self._sizes[among]:
            return {True: nobody(among)}
        is_estimated = self.sitting.situation.sampling and self.sample.counted and not self.moving
        if len(self.order) == 1 and not is_estimated:
            return gathered(event, self.patterns(among))
        leaves = list(self._leaves(event, self._start(among), among))
        if is_estimated and all(scale == 1 for _, scale in leaves):
            return self._as_counts(event, [path for path, _ in leaves], among)
        if is_estimated and not any(isinstance(scale, Undefined) for _, scale in leaves):
            return gathered(event, self._as_stages(event, self._start(among), among))
        spread: Spread = {}
        for path, scale in leaves:
            left, share = replaced(event, path.pattern), self._share(path, among)
            if isinstance(scale, Undefined):
                left, share, scale = True, pick(compare("==", share, ZERO), ZERO, scale), ONE
            spread[left] = spread.get(left, ZERO) + share * scale
        return spread

    def _shares(self, groups: Sequence[Array], among: int, identity: Hashable, event: Event = True) -> Iterator[Number]:
        """Estimates of the shares of some groups of rows."""
        masks = np.zeros((len(groups), len(self.order[0].scores[among])), bool)
        for mask, rows in zip(masks, groups, strict=True):
            mask[rows] = True
        first = partial(_Event, event) if isinstance(event, OpenEvent) else Membership
        identity = identity, self.order[0].name
        return shares_of_groups(list(masks), self.sample.weights[among], self.sample.key, among, identity, first)

    def _as_counts(self, event: Event, paths: Sequence[_Path], among: int) -> Spread:
        """No one was lost on the way, so each outcome is a plain count."""
        # Outcomes that no row shows are still possible, and an interval must allow for them.
        extremes = [replaced(event, dict.fromkeys(self.sitting.results, side)) for side in (True, False)]
        is_own = isinstance(event, OpenEvent) and event.results <= set(self.sitting.results)
        groups: dict[Event, list[Array]] = {left: [] for left in ([True, False] if is_own else extremes)}
        for path in paths:
            groups.setdefault(replaced(event, path.pattern), []).append(path.rows)
        rows = [np.concatenate([np.zeros(0, int), *each]) for each in groups.values()]
        return dict(zip(groups, self._shares(rows, among, event, event if is_own else True), strict=True))

    def _as_stages(self, event: Event, path: _Path, among: int) -> Iterator[tuple[Pattern, Number]]:
        column = None if self._is_settled(replaced(event, path.pattern)) else self._next(event, path, among)
        if column is None:
            yield path.pattern, ONE
            return
        having = path._replace(rows=path.rows[column.present[among][path.rows]])
        unseen = (
            having._replace(pattern=dict.fromkeys(self.sitting.results, side) | path.pattern) for side in (True, False)
        )
        paths = list(self._split(having, column, among) if len(having.rows) else unseen)
        identity = frozenset(path.pattern.items()), tuple(self.results[column])
        for each, share in zip(paths, self._shares([each.rows for each in paths], among, identity), strict=True):
            yield from ((pattern, share * rest) for pattern, rest in self._as_stages(event, each, among))
