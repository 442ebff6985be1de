"""The scores of each class on a scale, weighted by the base rate as Meehl and Rosen draw them."""

import math
from contextlib import suppress
from fractions import Fraction

from bayesdsl.answers import Advice, Chart, Mark, Series
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.scale import Distributions, Scale
from bayesdsl.reports.of_scales.best_cuts import best_cut
from bayesdsl.reports.pictures.charts import as_float, checked_area, upright
from bayesdsl.reports.pictures.spacing import RARE, Logs, with_logs
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.rounding import percent

_DEPTH = 100  # A log axis goes down to the lower peak over this.


def _place_of(cut: Number, scale: Scale, shapes: Distributions) -> float:
    """Between the scores that the cut parts."""
    if shapes.edges:
        return list(shapes.edges).index(cut)
    at = as_float(cut)
    if not isinstance(scale, EmpiricalScale):
        return at
    drawn = scale.counts.points[scale.is_measured]
    lower = drawn[drawn < at]
    return float(at + lower[-1]) / 2 if 0 < len(lower) < len(drawn) else shapes.positives[-1 if len(lower) else 0][0]


def _best_cut(scale: Scale, shapes: Distributions, situation: Situation) -> tuple[str, float] | None:
    yardstick = yardstick_in(situation)
    with suppress(BayesError):  # The curves are worth seeing even so, and then nothing is claimed of a cut.
        if best := best_cut(scale, situation):
            cut = best.places[0].lower
            ties = ", and others tie" if len(best.places) > 1 else ""
            return f"{yardstick.best} cut: {scale.test_at(cut).name}{ties}", _place_of(cut, scale, shapes)
        situation.provenance.note(f"No cut on {scale.name} is {yardstick.better} than no test, so none is marked.")
    return None


def distributions(scale: Scale, situation: Situation, logs: Logs | None) -> Chart:
    checked_area(scale, situation)
    shapes, share = scale.distributions(), situation.prevalence
    title, heights = f"Scores on {scale.name}", "share of the class in each band" if shapes.edges else "density"
    names = ["positives", "negatives"]
    if any(shapes.not_drawn):
        names = [f"{x} ({percent(y)} not drawn)" if y else x for x, y in zip(names, shapes.not_drawn, strict=True)]
        situation.provenance.note("People whose score is infinite or past a limit count, but are not drawn.")
    weights, cut, is_rare = (1.0, 1.0), None, False
    if isinstance(share, Fraction | float):
        title += f", at P = {percent(share)}"
        heights = "share of all people" if shapes.edges else "weighted density"
        weights, cut, is_rare = (float(share), float(1 - share)), _best_cut(scale, shapes, situation), 0 < share <= RARE
    else:
        situation.provenance.note("P has no single value, so both classes are drawn at the same size.")
        situation.provenance.leave(Advice("To weight them and mark the best cut, give one, as in: at P=10%"))
    # Named levels are scored from 1, or up to -1 on a reversed scale, and names stand at 0, 1, 2...
    levels = scale.levels[:: -1 if scale.is_reversed else 1]
    first = 0 if not levels else -len(levels) if scale.is_reversed else 1
    series = [
        Series(label, [(x - first, y * weight) for x, y in points])
        for label, points, weight in zip(names, shapes[:2], weights, strict=True)
    ]
    peaks = [peak for each in series if (peak := max(y for _, y in each.points))]
    marks = [upright(cut[0], [cut[1] - first], 0, max(peaks), Mark.REFERENCE)] if cut else []
    chart = Chart(title, "score", heights, [*series, *marks], x_names=levels or list(map(written, shapes.edges)))
    chart = with_logs(chart, logs or Logs(y=is_rare))
    return chart._replace(floor=10.0 ** math.floor(math.log10(min(peaks) / _DEPTH))) if chart.log_y else chart
