"""Zones, bounds on a cut, limits of detection, and reversed or continuous scales."""

import random
from fractions import Fraction as F

import pytest

from tests.support import ask, error, value, words


@pytest.mark.parametrize("seed", range(40))
def test_a_zone_is_the_widest_run_of_scores_that_meets_its_target(seed):
    draw = random.Random(seed)
    size, goal = draw.randint(3, 6), F(draw.randint(3, 8), 10)
    positives = [draw.randint(1, 9) * (score + 1) for score in range(size)]
    negatives = [draw.randint(1, 9) * (size - score) ** 2 for score in range(size)]
    a, b = ([F(x, sum(each)) for x in each] for each in (positives, negatives))
    last = max(score for score in range(size) if a[score] > b[score])
    runs = [range(first, last + 1) for first in range(last + 1) if all(a[x] > b[x] for x in range(first, last + 1))]
    meeting = [run[0] for run in runs if sum(a[x] for x in run) >= goal * sum(a[x] + 3 * b[x] for x in run)]
    kind = draw.choice(["scores", "bands"])
    script = f"scale G: {kind}={list(range(size))} positives={positives} negatives={negatives}; population P=1/4"
    assert ask(f"{script}; zones G: ppv={goal}")["rule_in"] == min(meeting, default=None)


def test_a_bound_at_a_score_adds_no_cut_between_scores():
    scale = "scale W: scores=[1, 2, 3, 4] positives=[10, 20, 30, 40] negatives=[50, 30, 15, 5]; "
    assert value(scale + "argmin c for c from 1 to 4 where p2(W >= c) <= .1") == 4
    assert value(scale + "argmin c for c where c >= 3 and p2(W >= c) <= .1") == 4
    assert value(scale + "maximize p1(W >= c) for c where 3 < c < 4") == F(4, 10)


@pytest.mark.parametrize(
    ("cells", "scale", "best"), [((">100", 100, 60), "D.x", "D.x > 100"), (("<5", 5, 9), "-D.x", "D.x < 5")]
)
def test_the_cut_at_a_limit_of_detection_can_be_best(folder, cells, scale, best):
    rows = zip([1, 1, 1, 0, 0, 0], cells * 2, [40, 1, 9, 1, 20, 79], strict=True)
    (folder / "d.csv").write_text("y,x,n\n" + "".join(f"{y},{x},{n}\n" for y, x, n in rows))
    script = 'data D: file="d.csv" outcome="y" count="n"; population P=.1; '
    assert f"the best cut is {best}. It is right 97.1%" in words(script + f"evaluate {scale}")
    assert f"Rule in with {best};" in words(script + f"zones {scale}: ppv=.8")


def test_a_priced_curve_is_shown_where_it_saves_most():
    script = "scale S: positives=normal(1, 1) negatives=normal(0, 1) cost=.26; costs fp=1 fn=6; breakeven S"
    assert "14.3% S >= 0.5" in words(script)


def test_levels_on_a_reversed_scale():
    script = 'scale L: levels=["a", "b", "c"] positives=[1, 2, 3] negatives=[3, 2, 1]; '
    assert value(script + 'p1(retest(-L) >= "b")') == F(1, 2)
    assert "a number is needed" in error(script + 'scale M: score=-L; p1(M >= "b")').message


def test_partial_areas_of_a_scale_given_by_its_validity():
    script = "population P=.3; scale S: validity={}; "
    assert value(script.format(0) + "auc(S, max_p2=.2)") == pytest.approx(0.02, abs=1e-6)
    high, low, whole = value(script.format(0.5) + "[auc(S, max_p2=.2), auc(-S, max_p2=.8), auc(S)]")
    assert high + 0.8 - low == pytest.approx(whole, abs=1e-6)


def test_a_long_sweep_into_the_tails_says_no_more_than_its_rows_alone():
    script = "scale S: positives=normal(1, 1) negatives=normal(0, 1); population P=.1; "
    said = words(script + "sweep useful(S >= c) for c from 10 to 46")
    assert "10 true" in said and "46 undefined" in said and "false" not in said


def test_a_quota_at_no_base_rate_is_not_written_out_in_pieces():
    script = "scale G: bands=[30, 20, 10, 0] positives=[40, 30, 20, 10] negatives=[5, 15, 30, 50]; evaluate top(G, .1)"
    assert "min(" not in words(script)


def test_a_zone_with_a_target_of_1_is_doubted_too():
    scale = "scale F: scores=[1, 2, 3] positives=[0, 2, 3] negatives=[3, 2, 0]; population P=.2; "
    assert "cannot settle whether that reaches ppv=1" in words(scale + "zones F: ppv=1")


def test_a_zone_on_a_scale_that_runs_backwards_has_its_edge():
    scale = "scale L: positives=normal(70, 15) negatives=normal(100, 15); population P=.2; "
    assert "Rule out with L >= 85; at its edge the chance of being positive is ≈20%" in words(
        scale + "zones L: npv=.95"
    )


def test_areas_are_not_settled_while_delongs_test_is_unsure():
    first = "scale G: scores=[1, 2, 3, 4] positives=[5, 15, 30, 50] negatives=[200, 60, 30, 10]; "
    second = "scale R: scores=[1, 2, 3] positives=[5, 15, 30] negatives=[60, 30, 10]; "
    assert "cannot settle" in words(first + second + "compare G, R")
