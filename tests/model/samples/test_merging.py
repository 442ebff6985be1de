"""Scores merged a stretch at a time, against counting each by itself."""

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score, roc_curve

from bayesdsl.model.samples import merging
from tests.support import value


@pytest.mark.parametrize("stretch", [1, 3, 16, 1000])
def test_counts_at_or_above_each_score(monkeypatch, stretch):
    monkeypatch.setattr(merging, "STRETCH", stretch)
    draw = np.random.default_rng(stretch)
    for _ in range(150):
        possible = np.append(draw.normal(size=draw.choice([1, 4, 500])), [-np.inf, -0.0, 0.0, np.inf])
        scores = [draw.choice(possible, draw.choice([0, 1, 7, 60])) + draw.choice([0, 0, 9]) for _ in range(2)]
        given = [each.tolist() for each in scores]
        points, above = merging.tallied(scores)
        assert points.tolist() == sorted({*given[0], *given[1]})
        for own, counts in zip(given, above, strict=True):
            assert counts.tolist() == [*(sum(x >= point for x in own) for point in points), 0]
        assert [each.tolist() for each in scores] == given


@pytest.mark.parametrize("places", [1, 5, 15])
def test_enough_rows_to_use_threads(places):
    draw = np.random.default_rng(places)
    y = draw.random(500_000) < 0.3
    x = draw.normal(y).round(places)
    text = """data D: frame=rows outcome="y"
        [auc(D.x), se(auc(D.x)), youden(D.x >= (argmax youden(D.x >= c) for c))]"""
    p2, p1, _ = roc_curve(y, x)
    # DeLong's error, from midranks.
    placements = [(rankdata(x)[own] - rankdata(x[own])) / (~own).sum() for own in (y, ~y)]
    error = sum(each.var(ddof=1) / len(each) for each in placements) ** 0.5
    assert value(text, rows={"y": y, "x": x}) == pytest.approx([roc_auc_score(y, x), error, max(p1 - p2)], rel=1e-9)
