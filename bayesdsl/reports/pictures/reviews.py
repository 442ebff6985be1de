"""Pictures of a review."""

import math
from collections.abc import Sequence

from bayesdsl.answers import Chart, Forest, Mark, Series, Whisker
from bayesdsl.model.population import CLASSES, nobody
from bayesdsl.model.reviews.pooling import Studies, SummaryRate, summary_of
from bayesdsl.model.statistics.estimates import Estimate, as_observed
from bayesdsl.model.statistics.rates import Rate
from bayesdsl.reports.pictures.charts import CHANCE, ROC_AXES
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import to_float


def _whisker(rate: Number, is_flipped: bool) -> Whisker:
    if not isinstance(rate, Estimate) or not (found := rate.interval(0.95, None)):
        return Whisker(math.nan, math.nan, math.nan)
    figures = (found.lower, float(rate.observed), found.upper)
    return Whisker(*(1 - each for each in figures[::-1])) if is_flipped else Whisker(*figures)


def forest(labels: Sequence[str], studies: Studies) -> Forest:
    rates: list[list[Number]] = [[Rate.counted(x, None) if x.size else nobody(0) for x in study] for study in studies]
    rates.append([SummaryRate.pooled(studies, among, False) for among in CLASSES])
    rows = [
        (x, [_whisker(p1, False), _whisker(p2, True)]) for x, (p1, p2) in zip([*labels, "Pooled"], rates, strict=True)
    ]
    return Forest("Each study, with its 95% interval", ["sensitivity", "specificity"], rows, ends=(0, 1))


def summary_roc(studies: Studies) -> Chart:
    summary = summary_of(studies)
    points = [(p2.hits / p2.size, p1.hits / p1.size) for p1, p2 in studies if p1.size and p2.size]
    p1, p2 = (to_float(as_observed(SummaryRate.pooled(studies, among, False))) for among in CLASSES)
    regions = {"95% region for the summary": False, "95% region for a new site": True}
    series = [Series(label, summary.region(is_new)) for label, is_new in regions.items() if not any(summary.totals)]
    series += [Series("studies", points, Mark.POINTS), Series("summary", [(p2, p1)], Mark.POINTS), CHANCE]
    return Chart("The studies and their summary", *ROC_AXES, series, square=True)
