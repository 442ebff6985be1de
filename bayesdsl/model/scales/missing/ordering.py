"""The order in which columns with gaps are counted. One that was given after another's result must come after it."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column
from bayesdsl.model.scales.missing.gaps import Entry, gaps_after, rows_matching
from bayesdsl.model.scales.missing.selection_bias import MOSTLY_THERE, Selected, changes_in_uptake, stretches_of_uptake

_UNLIKELY = 6.6  # A chi-square that chance reaches once in a hundred times.


def _shown_by_cuts(later: Column, earlier: Entry) -> bool:
    """Whether most people with one result lack the column, and most with another have it. That needs fewer people."""
    gaps = gaps_after(earlier, later)
    if len({2 * gap.lacking > gap.size for gap in gaps}) < 2:
        return False
    heads = np.array([(gap.lacking, gap.size - gap.lacking) for gap in gaps]).ravel()
    sides, has = np.divmod(np.arange(len(heads)), 2)
    return any(gap.is_whole for gap in gaps) or Selected(sides, has, heads, np.zeros_like(has)).strength > _UNLIKELY


def _hangs_on(later: Column, earlier: Column, placed: Sequence[Column]) -> bool:
    return later.has_gaps and bool(changes_in_uptake(later, [*placed, earlier])[earlier])


def _strength(later: Column, earlier: Column, placed: Sequence[Column]) -> float:
    """Of the sign that who has one column hangs on the other, beyond what the stages before them explain."""
    rows = Selected.of(earlier, later)
    return (rows._replace(strata=stretches_of_uptake(later, placed)) if placed else rows).strength


def _was_given_after(later: Column, earlier: Entry, placed: Sequence[Column]) -> bool:
    other = earlier.column
    if not (_hangs_on(later, other, placed) or _shown_by_cuts(later, earlier)):
        return False
    # Those who skip the first test score differently on the second, so the first can seem to hang on the second too.
    return not _hangs_on(other, later, placed) or _strength(later, other, placed) > _strength(other, later, placed)


def _is_much_fuller(fuller: Column, other: Column) -> bool:
    """To start from such a column loses no one and is never biased, so that needs no evidence."""
    people = other.sample.people
    is_nested = not any((other.present[among] & ~fuller.present[among]).any() for among in CLASSES)
    return is_nested and people(other.present) < MOSTLY_THERE * people(fuller.present)


def _has_unexplained_gaps(column: Column, placed: Sequence[Entry]) -> bool:
    """Other than where a stage before it has a gap, or a result after which no one has it."""
    lacking = [~each for each in column.present]
    for entry in placed:
        unseen = [gap.pattern for gap in gaps_after(entry, column) if gap.lacking == gap.size]
        for among in CLASSES:
            lacking[among] &= entry.column.present[among]
            for pattern in unseen:
                lacking[among] &= ~rows_matching(pattern, among)
    return any(each.any() for each in lacking)


def _waited_for(column: Column, placed: Sequence[Entry], waiting: Sequence[Entry]) -> Entry | None:
    others = [each for each in waiting if each.column.name != column.name]
    if not (others and column.has_gaps and _has_unexplained_gaps(column, placed)):
        return None
    before = [each.column for each in placed]
    causes = [each for each in others if _was_given_after(column, each, before)]
    if len(causes) > 1:  # A weaker one may only go with the cause.
        return max(causes, key=lambda each: _strength(column, each.column, before))
    return next(chain(causes, (each for each in others if not placed and _is_much_fuller(each.column, column))), None)


def _next(placed: Sequence[Entry], waiting: Sequence[Entry]) -> Entry:
    """The first as written, or what that waits for. In a circle, it is the first."""
    entry = waiting[0]
    for _ in waiting:
        if (earlier := _waited_for(entry.column, placed, waiting)) is None:
            return entry
        entry = earlier
    return waiting[0]


def in_counting_order(written: Sequence[Entry]) -> list[Column]:
    placed: list[Entry] = []
    for _ in written:
        placed.append(_next(placed, [each for each in written if each not in placed]))
    return [each.column for each in placed]
