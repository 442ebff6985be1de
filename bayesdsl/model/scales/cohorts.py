"""One statement is about one set of people: those who have every column that any part of it starts from."""

import math
from itertools import product

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import Traces
from bayesdsl.model.samples.columns import Column, Sample
from bayesdsl.model.samples.counts import Counts
from bayesdsl.model.scales.missing_cells import Entry, gaps_after, pattern_in_words

_EFFECT, _Z = 0.15, 3.5  # How far the area must be from one half, outright and in standard errors.


def _are_atypical(earlier: Column, later: Column) -> bool:
    """Whether, within a class, those who have the later column plainly differ from the rest in the earlier score.

    That is a Mann-Whitney test, with an effect large enough to matter.
    """
    for among in CLASSES:
        scores, weights = earlier.scores[among], earlier.sample.heads(among)
        groups = [earlier.present[among] & (later.present[among] == has) for has in (True, False)]
        if all(each.any() for each in groups):
            counts = Counts(
                [scores[each] for each in groups], [None if weights is None else weights[x] for x in groups]
            )
            (having, lacking), effect = counts.sizes, abs(float(counts.area) - 0.5)
            if effect > max(_EFFECT, _Z * math.sqrt((having + lacking + 1) / (12 * having * lacking))):
                return True
    return False


def _check_not_a_later_stage(entry: Entry, later: Column) -> None:
    gaps = gaps_after(entry, later)
    if (unseen := [gap for gap in gaps if 1 < gap.lacking == gap.size]) and len(unseen) < len(gaps):
        cause = f"no one with {pattern_in_words(unseen[0].pattern)} has a value for {later.name}"
    elif _are_atypical(entry.column, later):
        cause = f"who has a value for {later.name} depends on {entry.column.name}"
    else:
        return
    raise BayesError(
        f"{cause}, so the people who have both would give a false picture of each",
        f"{later.name} seems to be a later stage: join the two with then or else, or ask about each alone",
    )


def shared_cohorts(traces: Traces) -> dict[Sample, Sample]:
    """For each whole sample whose parts were counted on different people, the people that they have in common."""
    by_sample: dict[Sample, list[Entry]] = {}
    for entry in traces.of(Entry):
        by_sample.setdefault(entry.column.sample, []).append(entry)
    cohorts = {}
    for sample, own in by_sample.items():
        columns = {entry.column.name: entry.column for entry in own}
        with_gaps = [column for column in columns.values() if column.has_gaps]
        if len(columns) < 2 or not with_gaps:
            continue
        for entry, later in product({each.column: each for each in own}.values(), with_gaps):
            if entry.column.name != later.name:
                _check_not_a_later_stage(entry, later)
        cohorts[sample.whole] = sample.having(with_gaps)
    return cohorts
