"""Other views of an ROC curve: precision against recall, and the curve on z axes."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayesdsl.answers import Chart, Mark, Series
from bayesdsl.errors import BayesError
from bayesdsl.model import measures
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.scales import binormal, precision
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.scale import Scale
from bayesdsl.reports.phrases import shown
from bayesdsl.reports.pictures.charts import as_float, checked_area
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import Array

_MOST_POINTS = 1000


def _thinned(recalls: Array, precisions: Array) -> Array:
    """The places of points that are evenly spread along the curve, so that no sharp turn is lost."""
    if len(recalls) <= _MOST_POINTS:
        return np.arange(len(recalls))
    along = np.concatenate([[0], np.cumsum(np.diff(recalls) + abs(np.diff(precisions)))])
    return np.unique(along.searchsorted(np.linspace(0, along[-1], _MOST_POINTS)))


def _precision_curve(scale: Scale, situation: Situation) -> Series:
    """Observed scores give steps, whose area is the average precision. Straight lines between them would flatter it."""
    checked_area(scale, situation)
    label = f"{scale.name} (average precision {as_float(precision.average_precision(scale, situation)):.4g})"
    recalls, precisions = precision.precision_and_recall(scale, situation)
    recalls, precisions = (each[_thinned(recalls, precisions)] for each in (recalls, precisions))
    if isinstance(scale, EmpiricalScale):
        recalls, precisions = np.concatenate([[0], np.repeat(recalls, 2)[:-1]]), np.repeat(precisions, 2)
    return Series(label, list(zip(recalls.tolist(), precisions.tolist(), strict=True)))


def precision_recall(subjects: Sequence[Test | Scale], situation: Situation) -> Chart:
    share = as_float(shown(situation.prevalence))
    if not 0 < share < 1:
        raise BayesError("this picture needs people of both classes", "give a P between 0 and 1")
    series = []
    for each in subjects:
        if isinstance(each, Scale):
            series.append(_precision_curve(each, situation))
        else:
            use = Performance(each, situation)
            series.append(
                Series(each.name, [(as_float(shown(use.p1)), as_float(shown(measures.ppv(use))))], Mark.POINTS)
            )
    series.append(Series("chance", [(0, share), (1, share)], Mark.REFERENCE))
    title = f"Precision and recall at P = {percent(situation.prevalence)}"
    return Chart(title, "recall (sensitivity)", "precision (ppv)", series, square=True, frame=((0, 1), (0, 1)))


def _points_and_line(scale: EmpiricalScale, situation: Situation) -> Iterator[Series]:
    checked_area(scale, situation)
    counts = scale.counted(situation)
    intercept, slope = binormal.fit(scale.name, counts)
    points = binormal.z_points(counts)
    yield Series(scale.name, points, Mark.POINTS)
    ends = min(x for x, _ in points) - 0.25, max(x for x, _ in points) + 0.25
    label = f"binormal fit: intercept {intercept:.4g}, slope {slope:.4g}"
    yield Series(label, [(x, intercept + slope * x) for x in ends], goes_with_the_last=True)


def z_roc(scales: Sequence[EmpiricalScale], situation: Situation) -> Chart:
    series = [each for scale in scales for each in _points_and_line(scale, situation)]
    situation.provenance.note("A cut with a rate of 0 or 1 has no place on z axes, but the fit uses every rating.")
    chance = Series("chance", [(-2.5, -2.5), (2.5, 2.5)], Mark.REFERENCE)
    return Chart("ROC on z axes", "z(false positive rate)", "z(true positive rate)", [*series, chance], square=True)
