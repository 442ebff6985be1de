"""Rows with no outcome, where a score decided who got one.

Each row with an outcome is weighted by the inverse of the share who have one at its scores. That is Begg and Greenes's
correction for verification bias, and is right if nothing else decided it.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import cast

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError, listed
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import Trace, Traces
from bayesdsl.model.samples.columns import Cohort, Column, Sample
from bayesdsl.model.scales.missing.selection_bias import Selected, changes_in_turn, divided, is_uneven
from bayesdsl.symbolic.scalars import Array

_ALIKE = 1.05  # Weights within this ratio move a rate by about a point at most.
_LEFT_OVER = 0.2  # Of a column's own statistic, once another has been allowed for.


class Verification:
    """`rows` gives, for a column, all of a file's rows and whether each has an outcome. `classes` are masks of them."""

    def __init__(self, classes: Sequence[Array], columns: Sequence[str], rows: Callable[[str], Selected]) -> None:
        self._places = list(map(np.flatnonzero, classes))
        self._columns = columns
        self._rows = cache(rows)
        self._shares = cache(lambda name: self._rows(name).shares())
        self._strength = cache(lambda name: self._rows(name).strength)
        self._strata = cache(self._strata_by)

    def hangs_on(self, names: Collection[str]) -> frozenset[str]:
        return frozenset(each for each in names if each in self._columns and is_uneven(self._shares(each)))

    def _explains(self, other: str, name: str) -> bool:
        """Whether `name` only goes with a column that decided it. One that marks who has no outcome explains nothing.

        Nor does what followed from the outcome, such as a treatment, which would put the bias back.
        """
        if self._strength(other) <= self._strength(name) or not min(self._shares(other)):
            return False
        rows = self._rows(other)
        return self._rows(name).within(rows, rows.changes()).strength < _LEFT_OVER * self._strength(name)

    def _deciding(self, asked: frozenset[str]) -> list[str]:
        others = self._columns[: limits.COLUMNS_SEARCHED]
        explaining = [other for other in others if any(self._explains(other, name) for name in asked)]
        return sorted({*asked, *sorted(explaining, key=self._strength)[-1:]}, key=self._columns.index)

    def _strata_by(self, asked: frozenset[str]) -> tuple[list[str], Array, Array]:
        """The columns that part the rows, each row's stratum, and whether it lacks one of those columns."""
        changes = changes_in_turn({name: self._rows(name) for name in self._deciding(asked)})
        names = [name for name, found in changes.items() if found]
        strata = self._rows(names[0]).strata
        is_blank: Array = np.logical_or.reduce([np.isnan(self._rows(name).scores) for name in names])
        for name in names:
            strata = divided(strata, self._rows(name).scores, changes[name])
        return names, np.where(is_blank, strata.max() + 1, strata), is_blank

    def _rows_like(self, part: Sample, places: Array, everyone: Array) -> Array:
        """A part holds only rows with an outcome. Those without belong to it if their values lie among its own."""
        like = everyone.copy()
        for scores in (self._rows(name).scores for name in part.picked_by if name in self._columns):
            own = np.unique(scores[places])
            is_a_few = len(own) <= limits.LEVELS_IN_A_COLUMN
            like &= np.isin(scores, own) if is_a_few else (scores >= own[0]) & (scores <= np.nanmax(own))
        like[places] = True
        return like

    def corrected(self, sample: Sample, asked: frozenset[str]) -> Sample | None:
        """None if its own losses are even."""
        names, strata, is_blank = self._strata(asked)
        rows, places = self._rows(names[0]), [self._places[among][sample.places(among)] for among in CLASSES]
        heads = rows.heads * self._rows_like(sample.whole, np.concatenate(places), rows.strata >= 0)
        people, verified = (np.bincount(strata, each).astype(np.int64) for each in (heads, heads * rows.has))
        shares = verified[people > 0] / people[people > 0]
        if shares.min() * _ALIKE >= shares.max():
            return None
        ratios = _whole_ratios(people, verified)
        weights = [ratios[strata[each]] * rows.heads[each].astype(np.int64) for each in places]
        note = (
            f"Who has an outcome depends on {listed(names)}, so those who have one are weighted to make up for those "
            "with like values who do not (Begg and Greenes's correction). Its rates then have no intervals."
        )
        cohort = Cohort(sample, [np.ones(len(each), bool) for each in places], [*sample.notes, note], weights)
        if unseen := int(heads[(verified[strata] == 0) & ~is_blank].sum()):
            cohort.refusal = BayesError(
                f"no one at some values of {listed(names)} has an outcome, so how many of those {unseen:,} people "
                "are positive is not known",
                f"to ask about the others only, add among with a condition on {listed(names, 'or')}",
            )
        return cohort


def _whole_ratios(people: Array, verified: Array) -> Array:
    """In proportion to people/verified: exactly, unless the weights would add up past the limit on people."""
    unit = min(math.lcm(*verified[verified > 0].tolist()), limits.PEOPLE.most // int(people.sum()))
    return cast(Array, people * unit // np.maximum(verified, 1))


class UnevenOutcomes(Trace):
    """Something was counted on columns on which it depends who has an outcome."""

    concerns_the_statement = True

    def __init__(self, sample: Sample, names: frozenset[str]) -> None:
        self.sample = sample
        self.names = names


def record_verification(column: Column, situation: Situation) -> None:
    sample = column.sample
    if sample.refusal:
        raise sample.refusal
    verification = sample.root.verification
    if verification and sample.counted and (names := verification.hangs_on(column.measurement.names)):
        situation.provenance.leave(UnevenOutcomes(sample, names))


def corrected_cohorts(traces: Traces) -> dict[Sample, Sample]:
    asked: dict[Sample, frozenset[str]] = {}
    for each in traces.of(UnevenOutcomes):
        asked[each.sample] = asked.get(each.sample, frozenset()) | each.names
    found = {x.whole: cast(Verification, x.root.verification).corrected(x, names) for x, names in asked.items()}
    return {whole: cohort for whole, cohort in found.items() if cohort}
