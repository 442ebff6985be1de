"""The order in which columns with gaps are counted. One that was given after another's result must come after it."""

from collections.abc import Sequence

import numpy as np

from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column
from bayesdsl.model.scales.missing.gaps import Entry, gaps_after, rows_matching
from bayesdsl.model.scales.missing.selection_bias import MOSTLY_THERE, Selected, changes_in_uptake, differ_much

_UNLIKELY = 6.6  # A chi-square that chance reaches once in a hundred times.


def _on_both_sides_of_half(shares: Sequence[float]) -> bool:
    return len({share < 0.5 for share in shares}) > 1


def _shown_by_cuts(later: Column, earlier: Entry) -> bool:
    gaps = gaps_after(earlier, later)
    if not _on_both_sides_of_half([1 - gap.lacking / gap.size for gap in gaps]):
        return False
    heads = np.array([(gap.lacking, gap.size - gap.lacking) for gap in gaps]).ravel()
    sides, has = np.divmod(np.arange(len(heads)), 2)
    return any(gap.is_whole for gap in gaps) or Selected(sides, has, heads, np.zeros_like(has)).strength > _UNLIKELY


def _shares_along(later: Column, earlier: Column) -> list[float]:
    """Of those who have the later column, in each stretch of the earlier. There are none if that does not change."""
    changes = later.has_gaps and changes_in_uptake(later, [earlier])[earlier]
    return Selected.of(earlier, later).shares_between(changes) if changes else []


def _was_given_after(later: Column, earlier: Entry) -> bool:
    shares = _shares_along(later, earlier.column)
    is_shown = differ_much(shares) or _on_both_sides_of_half(shares) or _shown_by_cuts(later, earlier)
    # If each hangs on the other, a third may be the cause, and nothing shows a better order than the written one.
    return is_shown and not _shares_along(earlier.column, later)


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
    if others and column.has_gaps and _has_unexplained_gaps(column, placed):
        for other in others:
            if (not placed and _is_much_fuller(other.column, column)) or _was_given_after(column, other):
                return other
    return None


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
