"""Whether those who have a value, or an outcome, plainly differ from those who lack it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column, Weights
from bayesdsl.model.samples.counts import Counts
from bayesdsl.symbolic.scalars import HALF, Array

_MOSTLY_THERE = 0.8
_EFFECT, _Z = 0.15, 3.5  # How far the area must be from one half, outright and in standard errors.


def differ_plainly(scores: Sequence[Array], heads: Sequence[Weights]) -> bool:
    """Two groups, by a Mann-Whitney test, with an effect large enough to matter."""
    if not all(map(len, scores)) or (counts := Counts(scores, heads)).lacking:
        return False
    (first, second), effect = counts.sizes, abs(float(counts.area) - 0.5)
    return effect > max(_EFFECT, _Z * math.sqrt((first + second + 1) / (12 * first * second)))


def are_atypical(pairs: Sequence[tuple[Column, Column]]) -> bool:
    """Whether, within a class, those who have the later column plainly differ from the rest in the earlier score.

    There is a pair of columns for each group.
    """
    for among in CLASSES:
        scores = np.concatenate([earlier.scores[among] for earlier, _ in pairs])
        has_later = np.concatenate([later.present[among] for _, later in pairs])
        heads = [each for earlier, _ in pairs if (each := earlier.sample.heads(among)) is not None]
        groups = [~np.isnan(scores) & (has_later == has) for has in (True, False)]
        weights = [np.concatenate(heads)[each] if heads else None for each in groups]
        if differ_plainly([scores[each] for each in groups], weights):
            return True
    return False


def later_stage_warning(later: Column, others: Iterable[Column]) -> str:
    """Only where so many lack it that it could matter, since the others may have to be read."""
    is_often_lacking = later.sample.people(later.present) <= _MOSTLY_THERE * later.sample.size
    for earlier in others if is_often_lacking else ():
        if are_atypical([(earlier, later)]):
            return (
                f"Who has a value for {later.name} depends on {earlier.name}, so its rates by itself may be biased, "
                f"and a verdict wrong. If it was a later stage, ask about a plan that starts with {earlier.name}."
            )
    return ""


def verification_warning(name: str, scores: Array, has_outcome: Array, counts: Weights, weights: Weights) -> str:
    """The arrays are for all of a file's rows."""
    verified, others = (~np.isnan(scores) & (has_outcome == side) for side in (True, False))
    heads = [None if counts is None else counts[each] for each in (verified, others)]
    if not differ_plainly([scores[verified], scores[others]], heads):
        return ""
    if weights is not None:
        both = [scores[verified], scores[verified | others]]
        weighted, plain = (abs(Counts(both, [each, None]).area - HALF) for each in (weights[verified], None))
        if weighted < plain / 2:  # The weights make them like the whole file, so they correct for it.
            return ""
    return (
        f"Who has an outcome depends on {name}, so its rates here are biased, and a verdict may be wrong. "
        "Give weight= a column that says how many people each one with an outcome stands for."
    )
