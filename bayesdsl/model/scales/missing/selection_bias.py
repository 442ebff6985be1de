"""Whether who has a value, or an outcome, hangs on some other score.

The places at which the share who have it changes are found by binary segmentation, with Cochran's statistic for 2 by 2
tables in strata.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bayesdsl import limits
from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column
from bayesdsl.symbolic.scalars import INF, Array

# Chi-squares that the best of many cuts reaches by chance less than once in a hundred times, and in a thousand.
_CLEAR, _BEYOND_DOUBT = 14, 20
_OF_ONE_CUT = 11  # Once in a thousand. A few cuts need only a little more.
MOSTLY_THERE = 0.8


class Selected(NamedTuple):
    """For each row: a score, whether it has the later value, its people, and the stratum within which it is judged."""

    scores: Array
    has: Array
    heads: Array
    strata: Array

    @staticmethod
    def of(earlier: Column, later: Column) -> Selected:
        """By class, on the later column's rows. The earlier one may be of the whole file."""
        sample = later.sample
        places = [slice(None) if earlier.sample is sample else sample.places(among) for among in CLASSES]
        heads = [np.ones(sample.lengths[x]) if (own := sample.heads(x)) is None else own for x in CLASSES]
        scores = [earlier.scores[among][places[among]] for among in CLASSES]
        return Selected(
            np.hstack(scores), np.hstack(later.present), np.hstack(heads), np.repeat(CLASSES, sample.lengths)
        )

    def at(self, rows: Array | slice) -> Selected:
        return Selected(*(each[rows] for each in self))

    def within(self, other: Selected, changes: Sequence[float]) -> Selected:
        """To be judged in each stretch of another score by itself."""
        return self._replace(strata=divided(other.strata, other.scores, changes))

    def _in_order(self) -> Selected:
        known = self.at(~np.isnan(self.scores) & (self.strata >= 0))
        return known.at(known.scores.argsort())

    def _greatest_change(self) -> tuple[float, int]:
        """For rows in order: the statistic, and the row at which the higher side starts."""
        if not len(starts := np.flatnonzero(self.scores[1:] != self.scores[:-1])):
            return 0.0, 0
        shares = np.bincount(self.strata, self.heads * self.has) / np.maximum(np.bincount(self.strata, self.heads), 1)
        share = shares[self.strata]
        excess, spread = (self.heads * (self.has - share)).cumsum(), (self.heads * share * (1 - share)).cumsum()
        variance = spread[starts] * (1 - spread[starts] / max(spread[-1], 1))
        statistics = excess[starts] ** 2 / np.maximum(variance, 1)
        return float(statistics.max()), int(starts[statistics.argmax()]) + 1

    @property
    def strength(self) -> float:
        return self._in_order()._greatest_change()[0]

    def likeliest_change(self) -> list[float]:
        """However weak. There is none if all have the same score."""
        rows = self._in_order()
        statistic, start = rows._greatest_change()
        return [float(rows.scores[start])] if statistic else []

    def changes(self, least: float = _CLEAR) -> list[float]:
        """The lowest score of each stretch but the first."""
        found: list[float] = []
        stretches = [self._in_order()]
        cuts = int(np.count_nonzero(stretches[0].scores[1:] != stretches[0].scores[:-1]))
        least = min(least, _OF_ONE_CUT + 2 * math.log(max(cuts, 1)))
        for stretch in stretches:
            statistic, start = stretch._greatest_change()
            if statistic > least and len(found) < limits.CHANGES_IN_UPTAKE:
                found.append(float(stretch.scores[start]))
                stretches += [stretch.at(slice(start)), stretch.at(slice(start, None))]
        return sorted(found)

    def shares(self, weights: Array | None = None) -> list[float]:
        """In each stretch that stands out beyond doubt: those who have it, or their `weights`, over its people."""
        having = self.has * (self.heads if weights is None else weights)
        edges = [-INF, *self.changes(_BEYOND_DOUBT), np.nan]
        stretches = (
            (self.scores >= low) & ~(self.scores >= high) & (self.strata >= 0) for low, high in pairwise(edges)
        )
        return [float(having[each].sum() / self.heads[each].sum()) for each in stretches if each.any()]


def differ_much(shares: Sequence[float]) -> bool:
    return max(shares, default=0) > 1.5 * min(shares, default=0)


def divided(strata: Array, scores: Array, changes: Sequence[float]) -> Array:
    """Each stratum, parted into the stretches of a score, and numbered afresh."""
    parted: Array = strata * (len(changes) + 1) + np.searchsorted(changes, scores, "right")
    return np.unique(parted, return_inverse=True)[1]


def changes_in_turn[Key](selections: Mapping[Key, Selected]) -> dict[Key, list[float]]:
    """The strongest goes first, and each other is judged within its stretches, as it may only go with that one."""
    keys = sorted(selections, key=lambda each: -selections[each].strength) if len(selections) > 1 else list(selections)
    rows = selections[keys[0]]
    found = {keys[0]: rows.changes()}
    for before, key in pairwise(keys):
        rows = selections[key].within(rows, found[before])
        found[key] = rows.changes()
    return found


def changes_in_uptake(later: Column, earlier: Sequence[Column]) -> dict[Column, list[float]]:
    if (key := tuple(earlier)) not in later.changes_in_uptake:
        later.changes_in_uptake[key] = changes_in_turn({each: Selected.of(each, later) for each in earlier})
    return later.changes_in_uptake[key]


def stretches_of_uptake(later: Column, earlier: Sequence[Column]) -> Array:
    """Strata, by class and by each stretch of the earlier scores, for a plan whose cuts are not yet known."""
    strata = np.repeat(CLASSES, later.sample.lengths)
    for column, changes in changes_in_uptake(later, earlier).items():
        strata = divided(strata, np.hstack(column.scores), changes)
    return np.where(np.hstack(earlier[0].present), strata, -1)


def _column_behind_gaps(later: Column, strata: Array, known: Collection[str]) -> str:
    """The file's other columns are read only where so many lack it that it could matter."""
    own = Selected.of(later, later).at(strata >= 0)
    if own.heads[own.has].sum() > MOSTLY_THERE * own.heads.sum():
        return ""
    others = (each for each in later.measurement.other_columns() if each.name not in known)
    selections = ((each.name, Selected.of(each, later)._replace(strata=strata)) for each in others)
    strengths = {name: each.strength for name, each in selections if differ_much(each.shares())}
    return max(strengths, key=strengths.__getitem__, default="")  # A weaker one may only go with the cause.


def _cause_of_gaps(later: Column, strata: Array | None = None, known: Collection[str] = ()) -> str:
    strata = np.repeat(CLASSES, later.sample.lengths) if strata is None else strata
    if (key := (hash(strata.tobytes()), *known)) not in later.causes_of_gaps:
        later.causes_of_gaps[key] = _column_behind_gaps(later, strata, {*known, *later.measurement.names})
    return later.causes_of_gaps[key]


def gaps_warning(later: Column, strata: Array | None = None, known: Collection[str] = ()) -> str:
    """`strata` part the rows, positives first, by the results that are `known`. One that does not reach it has -1."""
    other = _cause_of_gaps(later, strata, known)
    return other and (
        f"Who has a value for {later.name} depends on {other}, so these rates may be biased, and a verdict wrong. "
        f"To allow for that, ask about a plan that has {other} before it."
    )


def grouping_warning(column: Column) -> str:
    other = _cause_of_gaps(column) if column.has_gaps else ""
    return other and (
        f"Who has a value for {column.name} depends on {other}, so its groups are not a fair sample: the rates of "
        f"{other}, or of anything that goes with it, may be biased there, and a verdict wrong."
    )


def is_uneven(shares: Sequence[float]) -> bool:
    """Even where so few lack it that the whole is hardly biased, as they may all be in one group."""
    least, most = min(shares, default=1), max(shares, default=1)
    return most > 1.1 * least or 1 - least > 0.02 + 3 * (1 - most)


def exclusion_warning(name: str, rows: Selected, weights: Array | None) -> str:
    """For rows that the user has left out by their label, or has made up for with `weights`."""
    shares = rows.shares()
    if not is_uneven(shares) or (weights is not None and differ_much(shares) and not differ_much(rows.shares(weights))):
        return ""
    advice = (
        "If a label means that the outcome is not known, give it as missing=, and that is allowed for."
        if weights is None
        else "The weights should say how many people each one with an outcome stands for."
    )
    return f"Who is left out depends on {name}, so its rates here may be biased, and a verdict wrong. {advice}"
