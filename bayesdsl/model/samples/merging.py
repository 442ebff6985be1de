"""Two classes' scores, merged into one order. On many rows that is several times faster than looking up each score."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.symbolic.scalars import Array
from bayesdsl.threads import STRETCH, threads_for


class Tally(NamedTuple):
    """`above[c][r]` people of class c score `points[r]` or more. A last entry has those who score more than all."""

    points: Array
    above: list[Array]


def _count_type(most: int) -> type[np.signedinteger]:
    return np.int32 if most < 2**31 else np.int64


def _without_ties(points: Array, above: list[Array]) -> Tally:
    is_new = np.ones(len(points) + 1, bool)
    np.not_equal(points[1:], points[:-1], out=is_new[1:-1])
    if is_new.all():
        return Tally(points, above)
    kept = np.flatnonzero(is_new)
    return Tally(points[kept[:-1]], [each[kept] for each in above])


def _merged(ordered: Sequence[Array], starts: Sequence[int], stops: Sequence[int]) -> Tally:
    """One stretch of each class's sorted scores."""
    kind = _count_type(sum(map(len, ordered)))
    positives, negatives = (
        _without_ties(own[start:stop], [np.arange(len(own) - start, len(own) - stop - 1, -1, dtype=kind)])
        for own, start, stop in zip(ordered, starts, stops, strict=True)
    )
    both = np.concatenate([positives.points, negatives.points])
    order = both.argsort(kind="stable")  # This is Timsort, which merges two sorted runs in one pass.
    positives_before = np.append(0, order < len(positives.points)).cumsum()
    negatives_before = np.arange(len(both) + 1) - positives_before
    return _without_ties(both[order], [positives.above[0][positives_before], negatives.above[0][negatives_before]])


def tallied(scores: Sequence[Array]) -> Tally:
    sizes = [len(each) for each in scores]
    if max(sizes) <= STRETCH:
        return _merged([np.sort(each) for each in scores], [0, 0], sizes)
    points, done = np.concatenate(scores), 0
    above = [np.zeros(len(points) + 1, _count_type(len(points))) for _ in CLASSES]
    # To save memory, the negatives wait at the end of `points`. What is merged never catches up with them.
    ordered = [scores[POSITIVES].copy(), points[sizes[POSITIVES] :]]
    with threads_for(len(points)) as pool:
        list(pool.map(np.ndarray.sort, ordered))
        dividers = np.unique(np.concatenate([each[STRETCH::STRETCH] for each in ordered]))
        places = list(zip(*([0, *each.searchsorted(dividers), len(each)] for each in ordered), strict=True))
        for stretch in pool.map(partial(_merged, ordered), places, places[1:], buffersize=4):
            for whole, part in zip((points, *above), (stretch.points, *stretch.above), strict=True):
                whole[done : done + len(part)] = part
            done += len(stretch.points)
    return Tally(points[:done], [each[: done + 1] for each in above])
