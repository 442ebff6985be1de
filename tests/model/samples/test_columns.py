"""Arithmetic on columns, named scales, weights and limits of detection."""

import random
from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.support import ask, error, value, words

DATA = 'data D: frame=rows outcome="y"; population P=.2\n'


def exact_area(classes, scores):
    positives, negatives = ([x for x, y in zip(scores, classes, strict=True) if y == own] for own in (1, 0))
    return Fraction(sum((a > b) + (a >= b) for a in positives for b in negatives), 2 * len(positives) * len(negatives))


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("D.a + D.b", lambda a, b: a + b),
        ("D.a / D.b", lambda a, b: a / b),
        ("-(D.a / D.b) * 3 - D.b / 7", lambda a, b: -(a / b) * 3 - b / 7),
        ("D.a / D.b^2", lambda a, b: a / b**2),
        ("max(D.a, D.b + .1) - abs(D.a - .5)", lambda a, b: max(a, b + Fraction(1, 10)) - abs(a - Fraction(1, 2))),
        ("odds(D.a) * D.b^-1", lambda a, b: a / (1 - a) / b),
    ],
)
def test_arithmetic_keeps_every_tie(text, formula):
    draw = random.Random(text)
    a, b = ([Fraction(draw.randint(1, 9), 10) for _ in range(60)] for _ in range(2))
    rows = {"y": [1, 0] * 30, "a": list(map(float, a)), "b": list(map(float, b))}
    scores = list(map(formula, a, b, strict=True))
    assert value(DATA + f"auc({text})", rows=rows) == exact_area(rows["y"], scores)
    for cut in scores[:8]:
        expected = [Fraction(sum(holds(x) for x in scores[::2]), 30) for holds in (cut.__le__, cut.__lt__)]
        assert value(DATA + f"[p1({text} >= cut), p1({text} > cut)]", rows=rows, cut=cut) == expected


def test_a_function_of_a_column_agrees_with_the_same_function_of_a_cut():
    rows = {"y": [1] * 9 + [0], "x": [1.1, 1.2, 1.3, 1.4, 0.7, 0.9, 2, 3, 0.3, 5]}
    for cut in rows["x"][:9]:
        expected = Fraction(sum(x >= cut for x in rows["x"][:9]), 9)
        assert value(DATA + "p1(log(D.x) >= log(cut))", rows=rows, cut=cut) == expected


def test_a_score_that_is_undefined_drops_no_one():
    rows = {"y": [1, 1, 0, 0], "a": [0, 2, 1, None], "b": [0, 1, 1, 1]}
    assert "undefined for 1 of" in error(DATA + "auc(D.a / D.b)", rows=rows).message
    assert "Left out 1 of 4" in words(DATA + "auc(D.a + D.b)", rows=rows)


def test_a_named_scale_is_paid_for_by_those_who_reach_it():
    rows = {"y": [1, 1, 0, 0, 0, 0], "a": [5, 1, 5, 1, 1, 1], "b": [9, 9, 1, 1, 9, 1]}
    text = DATA + "costs fp=0 fn=0; scale B: score=D.b cost=10; scale A: score=D.a cost=1\n"
    reaching = Fraction(1, 5) / 2 + Fraction(4, 5) / 4
    assert value(text + "expected_cost(A >= 5 then B >= 5)", rows=rows) == 1 + 10 * reaching
    assert value(text + "expected_cost(A >= 5 then B >= 5) at B.cost=20", rows=rows) == 1 + 20 * reaching
    assert value(text + "expected_cost(A + B >= 5)", rows=rows) == 11
    assert "twice" in error(text + "expected_cost(A >= 5 then A + B >= 5)", rows=rows).message


def test_levels_put_labels_in_order():
    rows = {"y": [1, 1, 0, 0], "x": ["High", "medium", "medium", "low"]}
    text = DATA + 'scale G: score=D.x levels=["low", "medium", "high"]\n'
    assert value(text + '[auc(G), p2(G >= "medium")]', rows=rows) == [Fraction(7, 8), Fraction(1, 2)]
    assert '"High"' in error(DATA + 'scale G: score=D.x levels=["low", "medium"]', rows=rows).message


@pytest.mark.parametrize("places", [1, 17])
def test_weights_agree_with_scikit_learn_and_give_no_interval(places):
    draw = np.random.default_rng(places)
    rows = {"y": [1, 0] * 40, "x": draw.integers(9, size=80), "w": draw.random(80).round(places)}
    text = 'data D: frame=rows outcome="y" weight="w"\n'
    expected = roc_auc_score(rows["y"], rows["x"], sample_weight=rows["w"])
    assert value(text + "auc(D.x)", rows=rows) == pytest.approx(expected, rel=1e-11)
    assert "the rows are weighted" in error(text + "ci(auc(D.x))", rows=rows).message
    assert "weights" in error(text + "validate maximize youden(D.x >= c) for c", rows=rows).message


LIMITS = {"y": [1, 1, 1, 0, 0, 0], "x": [">100", "4.2", "<0.5", "<0.5", "<0.5", "1.1"]}


def test_limits_serve_the_cuts_that_they_settle():
    text = "3 * [p1(D.x >= .5), p1(D.x > 100), p1(D.x >= 100), p1(-D.x > -.5), 3 * auc(D.x), 3 * auc(-D.x)]"
    assert value(DATA + text, rows=LIMITS) == [2, 1, 1, 1, 7, 2]
    assert "D.x > 100" in words(DATA + "cuts D.x", rows=LIMITS)
    assert "0000" not in words(DATA + "cuts D.x", rows=LIMITS) + words(DATA + "bands -D.x", rows=LIMITS)


@pytest.mark.parametrize(
    "text", ["p1(D.x >= .3)", "p1(D.x > 101)", "p1(-D.x >= -.3)", "auc(D.x * 2)", "auc(band(D.x, [.2, -inf]))"]
)
def test_what_limits_leave_in_doubt_is_an_error(text):
    assert any(limit in error(DATA + text, rows=LIMITS).message for limit in ("<0.5", ">100", ">-0.5"))


def test_a_plain_value_beyond_a_limit_has_no_place_in_an_area():
    rows = {"y": [1, 1, 0, 0], "x": ["4", "0.3", "<0.5", "1"]}
    assert value(DATA + "p1(D.x >= 2)", rows=rows) == 0.5
    assert "order is not known" in error(DATA + "auc(D.x)", rows=rows).message


def test_scores_that_go_through_functions_still_tie():
    a, b = np.random.default_rng(0).integers(1, 11, (2, 200))
    rows = {"y": [1, 0] * 100, "a": a, "b": b}
    assert value(DATA + "auc(log(D.a) + log(D.b))", rows=rows) == exact_area(rows["y"], (a * b).tolist())
    for text, passing in {
        "log(D.a) + log(D.b) >= log(10)": a * b >= 10,
        "log(D.a) + log(D.b) - log(10) > 0": a * b > 10,
        "exp(log(D.a)) >= 5": a >= 5,
        "sqrt(D.a) * sqrt(D.a) > 3": a > 3,
    }.items():
        assert value(DATA + f"100 * p1({text})", rows=rows) == passing[::2].sum()


@pytest.mark.parametrize("text", ["1/(1 + exp(-D.x))", "phi(D.x)"])
def test_a_function_that_saturates_is_refused(text):
    assert "order would be lost" in error(DATA + f"auc({text})", rows={"y": [1, 0, 1, 0], "x": [70, 60, 50, 1]}).message


def test_a_search_keeps_to_the_cuts_that_limits_settle():
    assert ask(DATA + "maximize p1(D.x >= c) for c", rows=LIMITS)["at"] == [-np.inf]
    assert ask(DATA + "maximize q2(D.x >= c) + p1(D.x >= c)/9 for c where c > 5", rows=LIMITS)["at"] == [100]
    assert value(DATA + "solve p1(D.x >= c) == 1/3 for c", rows=LIMITS) == [(Fraction(21, 5), 100, False, True)]
    assert "<0.5" in error(DATA + "p1(D.x >= (.2 to 1))", rows=LIMITS).message
    assert "99999" not in words(DATA + "evaluate D.x at P=.6; validate maximize p1(D.x >= c) for c", rows=LIMITS)


def test_each_site_has_its_own_limit():
    rows = {"y": [1, 0, 1, 0], "x": ["4", "<2", "1.5", "<0.5"], "site": list("aabb")}
    assert value(DATA + "auc(D.x) by D.site", rows=rows) == [1, 1]


def test_fitted_curves_do_not_depend_on_the_unit_of_the_weights():
    rows = {"y": [1, 1, 1, 0, 0], "x": [1, 3, 4, 0, 2], "w": [0.2] * 5}
    weighted = value('data D: frame=rows outcome="y" weight="w"; auc(fit_normal(D.x))', rows=rows)
    assert weighted == pytest.approx(value(DATA + "auc(fit_normal(D.x))", rows=rows))


def test_the_reverse_of_a_difference_has_brackets():
    assert "ask about -(D.a - D.b)." in words(DATA + "auc(D.a - D.b)", rows={"y": [1, 0], "a": [1, 2], "b": [2, 1]})
