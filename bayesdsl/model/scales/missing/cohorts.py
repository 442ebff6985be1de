"""One statement is about one set of people: those who have every column that any part of it starts from."""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np

from bayesdsl.errors import BayesError
from bayesdsl.model.provenance import Traces
from bayesdsl.model.samples.columns import Column, Sample
from bayesdsl.model.scales.missing.gaps import Entry, gaps_after, pattern_in_words
from bayesdsl.model.scales.missing.selection_bias import Selected, differ_much, gaps_warning


def _check_not_a_later_stage(pairs: Sequence[tuple[Entry, Column]]) -> None:
    """All the groups of a file are judged together, as each alone may be too small to show it."""
    (entry, later), gaps = pairs[0], gaps_after(*pairs[0]) if len(pairs) == 1 else []
    selections = (Selected.of(each.column, column) for each, column in pairs)
    if (unseen := [gap for gap in gaps if gap.is_whole]) and len(unseen) < len(gaps):
        cause = f"no one with {pattern_in_words(unseen[0].pattern)} has a value for {later.name}"
    elif differ_much(Selected(*map(np.concatenate, zip(*selections, strict=True))).shares()):
        cause = f"who has a value for {later.name} depends on {entry.column.name}"
    else:
        return
    raise BayesError(
        f"{cause}, so the people who have both would give a false picture of each",
        f"{later.name} seems to be a later stage: put a cut on it after then or else, as a quota or an area needs it "
        "for everyone",
    )


def check_no_later_stage(columns: Sequence[Column]) -> None:
    """For arithmetic, which keeps only the people who have them all."""
    for earlier, later in permutations(columns, 2):
        if later.has_gaps and earlier.name != later.name:
            _check_not_a_later_stage([(Entry(earlier), later)])


def shared_cohorts(traces: Traces) -> dict[Sample, Sample]:
    """For each whole sample whose parts were counted on different people, the people that they have in common."""
    by_sample: dict[Sample, list[Entry]] = {}
    for entry in traces.of(Entry):
        by_sample.setdefault(entry.column.sample, []).append(entry)
    cohorts = {}
    stages: dict[tuple[Sample, str, str], list[tuple[Entry, Column]]] = {}
    for sample, own in by_sample.items():
        columns = {entry.column.name: entry.column for entry in own}
        with_gaps = [column for column in columns.values() if column.has_gaps]
        if len(columns) < 2 or not with_gaps:
            continue
        for entry, later in product({each.column: each for each in own}.values(), with_gaps):
            if entry.column.name != later.name:
                stages.setdefault((sample.root, entry.column.name, later.name), []).append((entry, later))
        cohorts[sample.whole] = sample.having(with_gaps)
        cohorts[sample.whole].notes += filter(None, map(gaps_warning, with_gaps))  # Among them, no gap is left to see.
    for pairs in stages.values():
        _check_not_a_later_stage(pairs)
    return cohorts
