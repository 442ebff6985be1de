"""Rows with no outcome, where some results decided who got one.

Each row with an outcome is weighted by the inverse of the share who have one among those with its results. That is Begg
and Greenes's correction for verification bias, and is right if nothing else decided it.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, cached_property
from typing import cast

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError, listed
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.provenance import Trace, Traces
from bayesdsl.model.samples.columns import Cohort, Column, Sample
from bayesdsl.model.samples.parts import Grouping
from bayesdsl.model.scales.missing.selection_bias import Selected, changes_in_turn, differ_much, divided, is_uneven
from bayesdsl.symbolic.scalars import Array

_ALIKE = 1.05  # Weights within this ratio move a rate by about a point at most.
_STRAY = 2  # So few people need no one to stand for them.
_MOSTLY = 0.9
AT_RANDOM = "Those with no outcome are taken to be like the rest."

Stretches = Mapping[str, Sequence[float]]  # For each column, the lowest value of each stretch but the first.


class _Rows:
    """A whole file or a part of it, with those who have no outcome."""

    def __init__(self, column: Callable[[str], Selected]) -> None:
        self.column = cache(column)
        self.is_uneven = cache(lambda name: is_uneven(self.column(name).shares()))

    def is_blank_without_outcome(self, name: str) -> bool:
        """For most such people, as a finding at biopsy is."""
        scores, has, heads, _ = self.column(name)
        return bool(2 * heads[~has & np.isnan(scores)].sum() > heads[~has].sum())

    def strata(self, stretches: Stretches) -> Array:
        """Those who lack one of the columns come last, by themselves."""
        columns = {name: self.column(name).scores for name in stretches}
        strata = np.zeros(len(next(iter(columns.values()))), int)
        for name, scores in columns.items():
            strata = divided(strata, scores, stretches[name])
        return np.where(self.lacking(stretches), strata.max() + 1, strata)

    def lacking(self, names: Collection[str]) -> Array:
        return cast(Array, np.logical_or.reduce([np.isnan(self.column(name).scores) for name in names]))

    def unseen(self, stretches: Stretches, strata: Array) -> int:
        """The people in strata where no one has an outcome."""
        _, has, heads, _ = self.column(next(iter(stretches)))
        return int(heads[(np.bincount(strata, heads * has)[strata] == 0) & ~self.lacking(stretches)].sum())

    def stretches(self, names: Sequence[str]) -> Stretches:
        found = changes_in_turn({name: self.column(name) for name in names}) if names else {}
        return {name: changes for name, changes in found.items() if changes}

    def deciders(self, names: Sequence[str]) -> list[str]:
        """Those on which it plainly depends. One that only marks who has no outcome says nothing of the rates."""
        _, has, heads, _ = self.column(names[0])
        is_slight = heads[has].sum() > _MOSTLY * heads.sum()
        return [] if is_slight else [x for x in names if differ_much(list(filter(None, self.column(x).shares())))]

    def rivals(self, stretches: Stretches, names: Sequence[str]) -> list[str]:
        """Those on which it still depends, within the stretches."""
        strata = self.strata(stretches)
        return [name for name in names if is_uneven(self.column(name)._replace(strata=strata).shares())]


class Verification:
    """`column` gives all of a file's rows, and whether each has an outcome. `places` are those of each class.

    `others` are the places of the people in neither. `named` are the columns that decided it, if the user has said.
    """

    def __init__(
        self,
        places: Sequence[Array],
        others: Array,
        columns: Sequence[str],
        column: Callable[[str], Selected],
        named: Sequence[str],
        has_labels: Callable[[str], bool],
    ) -> None:
        self._places, self._others, self._columns, self._named = places, others, columns, named
        self._read, self._has_labels = cache(column), has_labels
        self._everyone = np.concatenate([*places, others])
        self._file = self._at(self._everyone)
        self._is_hidden = cache(self._file.is_blank_without_outcome)
        self._stretches, self._rivals = cache(self._file.stretches), cache(self._rivals_in_file)

    def _at(self, rows: Array) -> _Rows:
        return _Rows(lambda name: self._read(name).at(rows))

    def _each_value(self, name: str) -> list[float]:
        scores = self._file.column(name).scores
        return cast(list[float], np.unique(scores[~np.isnan(scores)])[1:].tolist())

    @cached_property
    def _as_named(self) -> Stretches:
        """Each value stands by itself, unless a score has so many that some people would be left with no one."""
        finest = {name: self._each_value(name) for name in self._named}
        if self._file.unseen(finest, self._file.strata(finest)) <= _STRAY:
            return finest
        found = self._stretches(tuple(self._named))
        return {
            name: values
            if self._has_labels(name) or len(values) < limits.LEVELS_IN_A_COLUMN
            else found.get(name) or self._file.column(name).likeliest_change()
            for name, values in finest.items()
        }

    def _check_not_combined(self, stretches: Stretches, made_from: Collection[str]) -> None:
        """Stretches of two columns are boxes, which a cut on their sum would run through."""
        joined = [name for name in stretches if name in made_from]
        if len(joined) > 1 and any(stretches[name] != self._each_value(name) for name in joined):
            raise BayesError(
                f"who has an outcome depends on {listed(joined)}, and so may depend on a score that is made from them",
                "save that score as a column of the file, and ask about that",
            )

    def _rivals_in_file(self, names: tuple[str, ...]) -> list[str]:
        if names:
            return self._file.rivals(self._stretches(names), self._searched(names))
        return [each for each in self._searched(()) if differ_much(self._file.column(each).shares())]

    def _searched(self, apart_from: Collection[str]) -> list[str]:
        return [each for each in self._columns[: limits.COLUMNS_SEARCHED] if each not in apart_from]

    def _found(self, rows: _Rows, asked: Sequence[str], grouping: Collection[str]) -> Stretches:
        """A group may be too small to show what its file does, and a file may hide what one group shows."""
        names = tuple(filter(self._file.is_uneven, asked))
        # The columns that make the group may be all that it depends on.
        names += tuple(
            x for x in self._columns if names and x in grouping and x not in names and self._file.is_uneven(x)
        )
        stretches = {name: changes for name, changes in self._stretches(names).items() if name in asked}
        # A column that only those with an outcome have can show no dependence of its own.
        in_file = self._rivals(names) if stretches or any(map(self._is_hidden, asked)) else []
        rivals = [each for each in in_file if each not in grouping]
        if rows is not self._file and (own := rows.stretches(list(filter(rows.is_uneven, asked)))):
            stretches |= {name: sorted({*changes, *stretches.get(name, ())}) for name, changes in own.items()}
            rivals += rows.rivals(stretches, self._searched([*stretches, *rivals]))
        if not (stretches or rivals):  # Age may change a test's rates, and not how often it is positive.
            rivals = [each for each in rows.deciders(self._searched(())) if each not in grouping]
        if rivals:  # Nothing in a file tells a test that decided it from a treatment that followed.
            raise BayesError(
                f"who has an outcome goes with {listed([*stretches, *rivals])}, and the rates rest on what decided it",
                'add verified_by=["...", "..."] to the data statement, with each column that decided who got an '
                "outcome, and none that followed from it; or verified_by=[] if none did",
            )
        return stretches

    def _around(self, groups: Sequence[tuple[Grouping, int]], is_needed: bool) -> Array | None:
        """The places of the people in some groups, with those who have no outcome. None if there are none of those."""
        classes = [
            self._places[among][np.all([each.codes[among] == code for each, code in groups], axis=0)]
            for among in CLASSES
        ]
        others = self._others[np.all([np.equal(cast(Array, each.others), code) for each, code in groups], axis=0)]
        if is_needed and not len(others) and not all(map(len, classes)):
            raise BayesError(
                "it is not known which of the people with no outcome belong to this group",
                "if its column follows from the outcome, leave that blank where there is none",
            )
        return np.concatenate([*classes, others]) if len(others) else None

    def corrected(self, sample: Sample, scales: Sequence[Collection[str]]) -> Sample | None:
        """`scales` has the columns behind each that was asked about. None if its losses are even."""
        asked = [each for each in self._columns if any(each in names for names in scales)]
        # A group that is known only once there is an outcome takes the weights of the rows around it.
        groups = [
            (each, code)
            for each, code in sample.whole.picked_by
            if not any(self._is_hidden(name) for name in each.made_from if name in self._columns)
        ]
        is_needed = bool(self._named) or any(map(self._file.is_uneven, asked))
        if (places := self._around(groups, is_needed) if groups else self._everyone) is None:
            return None
        rows, grouping = self._at(places) if groups else self._file, {x for each, _ in groups for x in each.made_from}
        if not (stretches := self._as_named if self._named else self._found(rows, asked, grouping)):
            return None
        for names in scales:
            self._check_not_combined(stretches, names)
        strata = rows.strata(stretches)
        _check_not_found_later(rows, stretches, strata, np.isin(places, self._places[POSITIVES]))
        if (weights := _weights(rows, stretches, strata)) is None:
            return None
        order = places.argsort()
        own = (self._places[among][sample.places(among)] for among in CLASSES)
        by_class = [weights[order[places.searchsorted(each, sorter=order)]] for each in own]
        note = (
            f"Who has an outcome depends on {listed(stretches)}, so those who have one are weighted to make up for "
            "those with like values who do not (Begg and Greenes's correction). Its rates then have no intervals."
        )
        notes = [*(each for each in sample.notes if each is not AT_RANDOM), note]
        return _whole_of(sample, notes, by_class)


def _whole_of(sample: Sample, notes: Sequence[str], weights: Sequence[Array] = ()) -> Cohort:
    return Cohort(sample, [np.ones(each, bool) for each in sample.lengths], notes, weights)


def _check_not_found_later(rows: _Rows, stretches: Stretches, strata: Array, is_positive: Array) -> None:
    """Those whom a screen cleared may have an outcome only if they fell ill. Weights would make them all ill."""
    _, has, heads, _ = rows.column(next(iter(stretches)))
    people, verified, positives = (np.bincount(strata, heads * each) for each in (True, has, is_positive))
    is_suspect = (2 * verified < people) & (positives > _MOSTLY * verified)
    if min(positives[is_suspect].sum(), positives[~is_suspect].sum()) > _STRAY:
        raise BayesError(
            f"at some values of {listed(stretches)} most people have no outcome and nearly all the rest are positive, "
            "so being positive may be what got them one",
            "if a blank means that nothing was found, fill it in as negative; or set those values aside with among",
        )


def _weights(rows: _Rows, stretches: Stretches, strata: Array) -> Array | None:
    """Whole numbers: in exact proportion, unless they would add up past the limit on people."""
    _, has, heads, _ = rows.column(next(iter(stretches)))
    people, verified = (np.bincount(strata, each).astype(np.int64) for each in (heads, heads * has))
    if (unseen := rows.unseen(stretches, strata)) > _STRAY:
        raise BayesError(
            f"no one at some values of {listed(stretches)} has an outcome, so how many of those {unseen:,} people "
            "are positive is not known",
            f"to ask about the others only, add among with a condition on {listed(stretches, 'or')}",
        )
    shares = verified[verified > 0] / people[verified > 0]
    if shares.min() * _ALIKE >= shares.max():
        return None
    unit = min(math.lcm(*verified[verified > 0].tolist()), limits.PEOPLE.most // int(people.sum()))
    return (people * unit // np.maximum(verified, 1))[strata] * heads.astype(np.int64)


class Verified(Trace):
    """Something was counted on these columns, in a file where some people have no outcome."""

    concerns_the_statement = True

    def __init__(self, sample: Sample, names: frozenset[str]) -> None:
        self.sample = sample
        self.names = names


def record_verification(column: Column, situation: Situation) -> None:
    sample = column.sample
    if sample.refusal:
        raise BayesError(sample.refusal.message, sample.refusal.hint)
    if sample.root.verification and sample.counted:
        situation.provenance.leave(Verified(sample, column.measurement.names))


def _corrected(sample: Sample, scales: Sequence[Collection[str]]) -> Sample | None:
    try:
        return cast(Verification, sample.root.verification).corrected(sample, scales)
    except BayesError as error:  # It is raised where the rows are read, so that one group's does not stop the others.
        cohort = _whole_of(sample, sample.notes)
        cohort.refusal = error
        return cohort


def corrected_cohorts(traces: Traces) -> dict[Sample, Sample]:
    asked: dict[Sample, list[frozenset[str]]] = {}
    for each in traces.of(Verified):
        asked.setdefault(each.sample, []).append(each.names)
    return {sample.whole: cohort for sample, scales in asked.items() if (cohort := _corrected(sample, scales))}
