"""Precision against recall at the population's base rate, which is seldom the sample's."""

import math
from typing import Any, cast

import numpy as np

from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.samples.counts import Counts
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.parametric import ParametricScale
from bayesdsl.model.scales.scale import NoInterval, Scale
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.symbolic import arrays
from bayesdsl.symbolic.formula import REALS, Number, divide, symbol, total
from bayesdsl.symbolic.scalars import Array, Undefined

_CUT = symbol("the cut", REALS)
_EXACT_STEPS = 150  # With more, the exact sum has thousands of digits.
_LOOSEST_STEP = 1e-8  # Of recall times precision, between neighbouring cuts on a curve.


def _precision(p1: Any, p2: Any, prevalence: Any) -> Any:
    return prevalence * p1 / (prevalence * p1 + (1 - prevalence) * p2)


def _on_curves(scale: ParametricScale, situation: Situation) -> tuple[Array, Array]:
    """Cuts are added wherever the curve still moves much between two."""
    low, high = sorted(end * scale.direction for end in scale.curves.extent("precision and recall"))
    prevalence, use = plain(situation.prevalence, "precision and recall"), Performance(scale.test_at(_CUT), situation)
    reach = float(scale.curves.reach)
    cuts = np.linspace(high + (high - low) / 2, low - (high - low) / 2, 201).clip(-reach, reach)
    for _ in range(60):
        p1, p2 = (arrays.evaluate(each, {_CUT: cuts}) for each in (use.p1, use.p2))
        with np.errstate(invalid="ignore"):
            precision = _precision(p1, p2, prevalence)
        is_loose = np.diff(p1) * np.nan_to_num(abs(np.diff(precision)), nan=1) > _LOOSEST_STEP
        if not is_loose.any():
            break
        cuts = np.sort(np.concatenate([cuts, (cuts[:-1] + cuts[1:])[is_loose] / 2]))[::-1]
    return p1[p1 > 0], precision[p1 > 0]


def _steps(counts: Counts) -> Array:
    """The ranks at which a positive is gained, from the top down."""
    return np.flatnonzero(np.diff(counts.above[POSITIVES]))[::-1]


def precision_and_recall(scale: Scale, situation: Situation) -> tuple[Array, Array]:
    """Recall, which rises, and the precision at each."""
    if isinstance(scale, ParametricScale):
        return _on_curves(scale, situation)
    counts = cast(EmpiricalScale, scale).counted(situation)
    p1, p2 = (counts.above[among][_steps(counts)] / counts.sizes[among] for among in CLASSES)
    with np.errstate(invalid="ignore"):
        return p1, _precision(p1, p2, plain(situation.prevalence, "precision and recall"))


def average_precision(scale: Scale, situation: Situation) -> Number:
    """On observed scores, each gain in recall counts at the precision of its own cut, with nothing interpolated."""
    if isinstance(scale, EmpiricalScale):
        counts = scale.ranked(situation)
        if counts.lacking:
            return counts.lacking
        if situation.sampling and scale.column.sample.counted:
            raise NoInterval(
                "average precision has no interval", "ci(ppv(...)) gives one at a cut, and ci(auc(...)) for all"
            )
        if len(steps := _steps(counts).tolist()) <= _EXACT_STEPS:
            P, gains = situation.prevalence, ((counts.rates(rank), counts.rates(rank + 1)[0]) for rank in steps)
            return total((p1 - before) * divide(P * p1, P * p1 + (1 - P) * p2) for (p1, p2), before in gains)
    recall, precision = precision_and_recall(scale, situation)
    if isinstance(scale, ParametricScale):
        precision = (precision + np.concatenate([precision[:1], precision[:-1]])) / 2
    found = float(np.diff(recall, prepend=0) @ precision)
    return Undefined("no one is positive") if math.isnan(found) else found
