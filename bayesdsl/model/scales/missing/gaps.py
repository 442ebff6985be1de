"""Who has a value in a column, and whether that hangs on an earlier result."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import (
    Pattern,
    cut_of,
    nested_patterns,
)
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import Counted, CountedOn, Trace
from bayesdsl.model.samples.columns import Basis, Column
from bayesdsl.model.scales.missing.selection_bias import changes_in_uptake, gaps_warning
from bayesdsl.model.scales.missing.verification import record_verification
from bayesdsl.model.scales.scale import NoInterval
from bayesdsl.symbolic.formula import Formula
from bayesdsl.symbolic.scalars import ZERO, Array

FEW_PEOPLE = 10
_NO_ACCIDENT = 0.001
_NEIGHBOURS = 50
_MOSTLY_GAPS = 0.9  # However few of its neighbours were given a test, a long run of gaps is no accident.


class Entry(Trace):
    """Something was counted on the people who have this column, by these results on it."""

    concerns_the_statement = True

    def __init__(self, column: Column, results: tuple[Result, ...] = ()) -> None:
        self.column = column
        self.results = results

    def record(self, situation: Situation) -> None:
        provenance = situation.provenance
        record_verification(self.column, situation)
        if situation.sampling and self.column.sample.basis is Basis.WEIGHTS:
            hint = " ".join(self.column.sample.notes)
            raise NoInterval("the rows are weighted, so the sampling error of their rates is not known", hint)
        provenance.leave(self)
        if self.column.sample.counted:
            provenance.leave(Counted())
            provenance.leave(CountedOn(self.column.sample.key))
        for note in self.column.sample.notes_on(self.column):
            provenance.note(note)
        if self.column.has_gaps:
            provenance.note(gaps_warning(self.column))


def column_of(result: Result) -> Column:
    column = cut_of(result).column
    assert isinstance(column, Column)
    return column


def is_fixed(result: Result) -> bool:
    return not isinstance(cut_of(result).at, Formula)


def outcomes_of(results: Sequence[Result]) -> list[Pattern]:
    """The ways that fixed cuts on one column can come out."""
    return [pattern for pattern, _ in nested_patterns(results, lambda cut: ZERO)]


def rows_matching(pattern: Pattern, among: int) -> Array:
    sides = (
        column_of(result).passes(cut_of(result).at, cut_of(result).strict, among) == side
        for result, side in pattern.items()
    )
    matching: Array = np.logical_and.reduce(list(sides))
    return matching


class Gap(NamedTuple):
    """Of the people with one pattern of results, how many lack a later column."""

    pattern: Pattern
    lacking: int
    size: int

    @property
    def is_whole(self) -> bool:
        return 1 < self.lacking == self.size


def gaps_after(earlier: Entry, later: Column) -> list[Gap]:
    found, sample = [], later.sample
    for pattern in outcomes_of(earlier.results) if earlier.results and all(map(is_fixed, earlier.results)) else []:
        rows = [earlier.column.present[among] & rows_matching(pattern, among) for among in CLASSES]
        lacking = sample.people([rows[among] & ~later.present[among] for among in CLASSES])
        found.append(Gap(pattern, lacking, sample.people(rows)))
    return [gap for gap in found if gap.size]


def pattern_in_words(pattern: Pattern) -> str:
    """For each column, the highest cut that is passed and the lowest that is not."""
    words = {}
    ordered = sorted(filter(is_fixed, pattern), key=lambda each: cut_of(each)[1:])
    for result in [
        *(each for each in ordered if pattern[each]),
        *(each for each in ordered[::-1] if not pattern[each]),
    ]:
        words[column_of(result), pattern[result]] = result.label if pattern[result] else result.opposite_label
    return " and ".join(words.values()) or "such a score"


def _chance_of_a_gap(later: Column, rows: Sequence[Array]) -> float:
    lacking = later.sample.people([own & ~present for own, present in zip(rows, later.present, strict=True)])
    return (lacking + 0.5) / (later.sample.people(rows) + 1)


def never_given(later: Column, earlier: Column) -> list[Array]:
    """Masks of those whose earlier score is beyond that of all who have the later column, if that is no accident."""
    people, counts, points = later.sample.people, earlier.heads_above, earlier.counts.points

    def scoring(is_chosen: Array) -> list[Array]:
        ends = points[is_chosen]
        return [(x >= ends.min(initial=np.inf)) & (x <= ends.max(initial=-np.inf)) for x in earlier.scores]

    both = [earlier.present[among] & later.present[among] for among in CLASSES]
    given = np.concatenate([earlier.scores[among][both[among]] for among in CLASSES])
    first, last = points.searchsorted([given.min(initial=np.inf), given.max(initial=-np.inf)])
    # For each score and each end of the range in which it was given: how many people lie between, or minus that beyond.
    depths = counts[first] - counts[:-1], counts[1:] - counts[last + 1]
    is_within = (depths[0] >= 0) & (depths[1] >= 0)
    within = scoring(is_within)
    overall, chance = _chance_of_a_gap(later, within), 1.0
    for depth in depths:  # Fewer may be given it towards an end, so each end is judged by its neighbours.
        nearby = min(_chance_of_a_gap(later, scoring(is_within & (depth < _NEIGHBOURS))), _MOSTLY_GAPS)
        chance *= max(overall, nearby) ** people(scoring(depth < 0))
    if people(earlier.present) - people(within) <= 2 or chance >= _NO_ACCIDENT:
        return [np.zeros_like(each) for each in within]
    # The nearest few may have been meant to have it, and have missed it as others did.
    by_accident = min(math.log(_NO_ACCIDENT, overall), FEW_PEOPLE) if people(within) > people(both) else 0
    near = scoring((depths[0] >= -by_accident) & (depths[1] >= -by_accident))
    return [present & ~own for present, own in zip(earlier.present, near, strict=True)]


def in_uneven_bands(later: Column, earlier: Column) -> list[Array]:
    """Masks of those in a band within which the share who have the later column changes."""
    found, fine = [np.zeros_like(each) for each in earlier.present], earlier.unbanded
    for score in changes_in_uptake(later, [fine])[fine] if fine else ():
        above = [each >= score for each in cast(Column, fine).scores]
        for band in earlier.counts.points:
            inside = [each == band for each in earlier.scores]
            sides = ([own & (each == side) for own, each in zip(inside, above, strict=True)] for side in (True, False))
            if min(map(later.sample.people, sides)) > FEW_PEOPLE:
                found = list(map(np.logical_or, found, inside, strict=True))
    return found
