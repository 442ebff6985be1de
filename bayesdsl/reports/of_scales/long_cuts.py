"""The table of `cuts` on many scores, a column at a time."""

from collections.abc import Sequence

import numpy as np

from bayesdsl.model.measures import COUNT, MEASURE_NAMED
from bayesdsl.model.performance import Performance
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.scale import Scale
from bayesdsl.reports.long_tables import Column, ColumnRows, Labels, Numbers, Row, column_of, decimals
from bayesdsl.reports.phrases import Columns
from bayesdsl.symbolic.exact_arrays import Ratios
from bayesdsl.symbolic.formula import UNIT, symbol
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ZERO, Array, as_read


def _written(scores: Array) -> list[str]:
    """`written` gives a score's own decimal unless a fraction is shorter, which takes many twos or fives."""
    texts = decimals(scores)
    for at, text in enumerate(texts):
        if text[-1] in "24568" or "e" in text:
            digits = 0 if "e" in text else int(text.replace(".", ""))
            if digits % (8 if len(text) < 14 else 512) == 0 or digits % (25 if len(text) < 14 else 625) == 0:
                texts[at] = written(as_read(float(scores[at])))
    return texts


def by_columns(rows: Sequence[Row], scale: Scale, whole: Performance, columns: Columns) -> Sequence[Row]:
    """The same rows, which run from the top score down."""
    assert isinstance(scale, EmpiricalScale)
    counts, rates = scale.counts, (symbol("p1", UNIT), symbol("p2", UNIT))
    if scale.column.exact is not None or counts.limits or counts.lacking:
        return rows
    use = whole.with_rates(*rates)
    formulas = [(measure.of(use), measure.style) for measure in map(MEASURE_NAMED.__getitem__, columns.values())]
    stem, sign = scale.label(scale.natural_relation, ZERO).removesuffix("0"), -1 if scale.is_reversed else 1

    def at(places: range, left_out: Array) -> list[Column]:
        ranks = len(counts) - 1 - np.arange(places.start, places.stop)
        passing, scores = [above[ranks].astype(np.int64) for above in counts.above], counts.points[ranks]
        given = dict(zip(rates, map(Ratios, passing, counts.sizes, strict=True), strict=True))
        if counts.exactly is as_read:
            numbers = _written(sign * scores + 0.0)
        else:
            numbers = [written(sign * counts.exactly(score)) for score in scores.tolist()]
        return [
            Labels(stem, numbers),
            *(Numbers(Ratios(each, 1), COUNT) for each in passing if scale.column.sample.counted),
            *(column_of(formula, given, left_out, style) for formula, style in formulas),
        ]

    return ColumnRows(len(rows), rows.__getitem__, at)
