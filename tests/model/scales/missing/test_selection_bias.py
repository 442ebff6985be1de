"""Rows of which some were tested or verified more often than others."""

import random
from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest

from tests.support import error, table, value, words

VERIFIED = 'data D: frame=rows outcome="y" count="n"; population P=.1; '
PARTLY = table(
    *[(1, 3, 1, 45), (1, 3, 0, 5), (1, 2, 1, 1), (1, 2, 0, 4), (1, 2, None, 45), (0, 3, 1, 25), (0, 3, 0, 25)],
    *[(0, 2, 1, 1), (0, 2, 0, 39), (0, 2, None, 360), (0, 1, 0, 50), (0, 1, None, 450)],
)


def test_a_test_that_was_given_more_often_after_high_scores_is_not_flattered():
    rates = value(VERIFIED + "let X = D.a >= 2 then D.b >= 1; [p1(X), p2(X)]", rows=PARTLY)
    assert rates == [F(45 + 50 // 5, 100), F(25 + 400 // 40, 950)]
    assert value(VERIFIED + "maximize p1(D.a >= c then D.b >= 1) for c", rows=PARTLY) == rates[0]


def test_one_stray_cell_does_not_stand_in_for_those_never_tested():
    rows = table((1, 3, 1, 45), (1, 3, 0, 5), (1, 2, None, 50), (0, 3, 1, 50), (0, 2, None, 400), (0, 1, 0, 1))
    assert "is undefined" in words(VERIFIED + "p1(D.a >= 2 then D.b >= 1)", rows=rows)


def test_the_first_person_past_the_cut_may_have_missed_the_second_test_as_others_did():
    people = [(score % 2, score, 1 if score >= 100 and score % 9 != 1 else None, 1) for score in range(200)]
    assert value(VERIFIED + "p2(D.a >= 100 then D.b >= 1)", rows=table(*people)) == F(1, 2)


def test_bands_do_not_hide_who_was_tested_more_often():
    assert "is undefined" in words(VERIFIED + "p1(band(D.a, [2, -inf]) >= 2 then D.b >= 1)", rows=PARTLY)
    assert value(VERIFIED + "p1(band(D.a, [3, -inf]) >= 3 then D.b >= 1)", rows=PARTLY) == F(45, 100)


def test_arithmetic_on_a_later_stage_is_refused():
    rows = table((1, 1, 1, 45), (1, 1, 0, 5), (1, 0, None, 50), (0, 1, 1, 20), (0, 1, 0, 80), (0, 0, None, 800))
    assert "false picture" in error(VERIFIED + "p1(D.a + D.b >= 2)", rows=rows).message


@pytest.mark.parametrize(("doubtful", "is_biased"), [((837, 0), True), ((90, 70), False)])
def test_a_class_that_is_left_out_unevenly_is_pointed_out(doubtful, is_biased):
    people = [(1, 1, 50), (0, 1, 20), (1, 0, 5), (0, 0, 88), *((2, a, n) for a, n in enumerate(doubtful))]
    script = 'data D: frame=rows outcome="y" count="n" positive=1 negative=0; p1(D.a >= 1)'
    assert ("Who is left out depends on a" in words(script, rows=table(*people, names="y a n"))) == is_biased
    assert value(script, rows=table(*people, names="y a n")) == F(50, 55)


@pytest.mark.parametrize(("stands_for", "is_biased"), [(1, True), (10, False)])
def test_only_weights_that_make_up_for_the_unverified_end_the_warning(stands_for, is_biased):
    people = [(1, 1, 1)] * 8 + [(0, 1, 1)] * 9 + [(1, 0, stands_for)] + [(0, 0, stands_for)] * 8 + [(None, 0, 1)] * 81
    said = words('data D: frame=rows outcome="y" weight="w"; p1(D.a >= 1)', rows=table(*people, names="y a w"))
    assert ("Who is left out depends on a" in said) == is_biased


def test_a_later_stage_by_itself_is_pointed_out():
    warning = "Who has a value for b depends on a"
    assert warning in words(VERIFIED + "evaluate D.b >= 1", rows=PARTLY)
    assert warning not in words(VERIFIED + "evaluate D.a >= 2 then D.b >= 1", rows=PARTLY)


def test_a_stage_that_a_column_outside_the_plan_decided_is_pointed_out():
    people = [(1, 1, 1, 90), (1, 1, 0, 10), (1, 0, 1, 2), (1, 0, 0, 8), (1, 0, None, 90), (0, 1, 1, 20), (0, 0, 0, 8)]
    rows = table(*((*each, 1) for each in people), (1, 0, None, 20, 0), names="y symptom b n a")
    assert "b depends on symptom" in words(VERIFIED + "p1(D.a >= 1 then D.b >= 1)", rows=rows)
    assert "depends on" not in words(VERIFIED + "p1(D.a >= 1 then D.symptom >= 0 then D.b >= 1)", rows=rows)


def test_a_score_that_only_goes_with_the_deciding_one_is_not_divided():
    draw, people = random.Random(1), []
    for _ in range(3000):
        ill, shared = int(draw.random() < 0.3), draw.gauss(0, 1)
        a, second = (round(ill + shared + draw.gauss(0, 0.5), 1) for _ in range(2))
        people.append((ill, a, second, ill if draw.random() < (0.95 if second >= 1 else 0.1) else None, 1))
    rows = table(*people, names="y a second b n")
    assert "after some scores of second than" in words(
        VERIFIED + "p1(D.a >= 0 then D.second >= 0 then D.b >= 1)", rows=rows
    )


def test_a_group_with_no_answer_names_the_column_that_it_lacks():
    rows = table((1, "u", 2, 2), (0, "u", 1, 1), (1, "v", 2, None), (0, "v", 1, None), names="y site a b")
    assert "has a value for b" in words('data G: frame=rows outcome="y"; [auc(G.a), auc(G.b)] by G.site', rows=rows)


def given_after(deciding):
    """Only those who are high on the deciding score have m. If that is a, then z goes with a and not with the gaps."""
    draw, rows = random.Random(1), {name: [] for name in "yazm"}
    for _ in range(1500):
        y = int(draw.random() < 0.3)
        a, m = (round(draw.gauss(shift * y, 1), 2) for shift in (1.1, 1.5))
        person = {"y": y, "a": a, "z": round((a if deciding == "a" else m) + draw.gauss(0, 0.4), 2)}
        for name, each in (person | {"m": m if person[deciding] >= 0.5 else None}).items():
            rows[name].append(each)
    return rows


SEARCH = "minimize expected_cost(F.a >= u then F.m >= v) for u, v"
WITH_COSTS = 'data F: frame=rows outcome="y"; population P=.1; costs fp=1 fn=10; '


@pytest.mark.parametrize("query", ["compare F.a, F.m", "compare F.a >= .6, F.m >= .8", SEARCH])
def test_a_column_that_a_third_one_selected_is_warned_of_in_any_query(query):
    assert "depends on z" in words(WITH_COSTS + query, rows=given_after("z"))


def test_a_search_is_not_warned_of_a_column_that_only_goes_with_its_first_stage():
    assert "may be biased" not in words(WITH_COSTS + SEARCH, rows=given_after("a"))


def test_a_base_rate_that_moves_with_another_columns_gaps_is_pointed_out():
    rows = table((1, 1, 1, 32), (1, 0, 0, 8), (1, 1, None, 32), (1, 0, None, 8), (0, 1, 1, 36), (0, 0, 0, 84))
    script = VERIFIED + "population P=sample_P(D.a >= 1); ppv(D.{} >= 1)"
    assert "people who have b, and not of the whole file" in words(script.format("b"), rows=rows)
    assert "whole file" not in words(script.format("a"), rows=rows)


def test_a_group_that_a_result_decided_who_is_in_is_pointed_out():
    rows = table((1, 1, 1, 60), (1, 0, 1, 4), (0, 1, 1, 90), (0, 0, 1, 81), (1, 0, None, 36), (0, 0, None, 729))
    for rest in ("by D.b", "among D.b == 1"):
        assert "b depends on a" in words(VERIFIED + f"p1(D.a >= 1) {rest}", rows=rows)


PRICED = 'data D: frame=rows outcome="y"; population P=.1; costs fp=1 fn=10; '


def scores_of(seed, size):
    draw = np.random.default_rng(seed)
    y = draw.integers(2, size=size)
    return draw, {"y": y, "x": draw.normal(y).round(1), "z": draw.normal(1.5 * y).round(1)}


def with_z_more_often_after_high_x(size):
    draw, rows = scores_of(0, size)
    return rows, rows | {
        "z": np.where(draw.random(size) > 0.1 + 0.85 / (1 + np.exp(-2 * rows["x"])), np.nan, rows["z"])
    }


def cost_of(calls):
    """`calls(c)` is the share of class c who are called positive."""
    return 1 - calls(1) + 0.9 * calls(0)


def test_gaps_at_random_do_not_turn_the_stages_round():
    draw, rows = scores_of(8, 400)
    y, x, z = rows.values()
    x[draw.random(400) < 0.45], z[draw.random(400) < 0.1] = np.nan, np.nan
    expected = cost_of(
        lambda c: (x[(y == c) & ~np.isnan(x)] >= -0.6).mean() * (z[(y == c) & (x >= -0.6) & ~np.isnan(z)] >= 0.4).mean()
    )
    assert value(PRICED + "expected_cost(D.x >= -.6 then D.z >= .4)", rows=rows) == pytest.approx(expected)


@pytest.mark.parametrize("size", [3000, 8000])
@pytest.mark.parametrize(
    ("plan", "join"), [("X then Z", np.minimum), ("X else Z", np.maximum), ("Z then X", np.minimum)]
)
def test_two_cuts_where_the_second_test_grows_rare(size, plan, join):
    whole, rows = with_z_more_often_after_high_x(size)
    plan = plan.replace("X", "D.x >= a").replace("Z", "D.z >= b")
    y, x, z = whole.values()
    grid = np.arange(-20, 30) / 10
    least = min(cost_of(lambda c, a=a, b=b: join(x >= a, z >= b)[y == c].mean()) for a in grid for b in grid)
    found = value(PRICED + f"minimize expected_cost({plan}) for a, b", rows=rows)
    assert found == pytest.approx(least, abs=0.03)  # Before any were blanked.


def test_a_column_waits_for_the_one_that_decided_it_though_the_cuts_are_unknown():
    found = value(VERIFIED + "maximize p1(D.b >= 1 then D.a >= c) for c", rows=PARTLY)
    assert found == F(45 + 50 // 5, 100)


@pytest.mark.parametrize("times", [1, 20])
@pytest.mark.parametrize("cut", [1, 2])
def test_a_stage_whose_gaps_an_earlier_one_explains_waits_for_no_later_one(cut, times):
    """z is given only after x, and w is often skipped after a negative z. All who reach a stage have it."""
    people = [(1, 1, 1, 2, 20), (1, 1, 0, 1, 12), (1, 1, 0, None, 8), (1, 0, None, 0, 5), (1, 0, None, 1, 5)]
    people += [(0, 1, 1, 2, 5), (0, 1, 0, 1, 9), (0, 1, 0, None, 6), (0, 0, None, 0, 5), (0, 0, None, 1, 5)]
    rows = dict(zip("yxzwn", zip(*((*each[:4], each[4] * times) for each in people), strict=True), strict=True))
    plan = f"let X = D.x >= 1 then D.z >= 1 then D.w >= {cut}; [p1(X), p2(X)]"
    assert value(VERIFIED + plan, rows=rows) == [F(20, 50), F(5, 30)]


@pytest.mark.parametrize(
    "people",
    [
        [(1, 1, 1, 6), (1, 0, 1, 1), (1, 0, None, 3), (0, 1, 0, 2), (0, 1, None, 2), (0, 0, 0, 2), (0, 0, None, 4)],
        [(1, 1, 1, 240), (1, 1, None, 360), (1, 0, None, 400), (0, 1, 0, 80), (0, 0, None, 800), (0, None, 0, 3)],
    ],
    ids=["few people", "few are given it"],
)
def test_a_later_test_that_is_written_first_is_counted_second(people):
    queries = "p1(D.b >= 1 then D.a >= 1)", "maximize p1(D.b >= 1 then D.a >= c) for c where c >= 1"
    assert [value(VERIFIED + each, rows=table(*people)) for each in queries] == [F(3, 5)] * 2


def both_classes(names, people):
    """The same people in each class."""
    rows = [(y, *each) for y in (0, 1) for each in people]
    return dict(zip(f"y{names}n", zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize(
    ("people", "share"),
    [
        ([(1, 1, 400), (1, 0, 100), (0, None, 500), (None, 1, 25), (None, 0, 100)], F(400, 1000)),
        ([(1, 1, 450), (1, 0, 50), (0, 1, 35), (0, 0, 315), (0, None, 150)], F(450, 1000)),
    ],
    ids=["some skip the first test", "most are given the second"],
)
def test_the_order_of_two_columns_is_found_from_their_gaps(people, share):
    plans = "[p1(D.x >= 1 then D.z >= 1), p1(D.z >= 1 then D.x >= 1)]"
    assert value(VERIFIED + plans, rows=both_classes("xz", people)) == [share] * 2


@pytest.mark.parametrize("order", list(permutations("xzw")), ids="".join)
def test_the_order_of_three_columns_is_found_from_their_gaps(order):
    people = [(1, 1, 1, 400), (1, 1, 0, 100), (1, 0, 1, 20), (1, 0, 0, 80), (1, 0, None, 400)]
    people += [(0, None, 0, 100), (0, None, 1, 10), (0, None, None, 390)]
    plan = " then ".join(f"D.{each} >= 1" for each in order)
    assert value(VERIFIED + f"p1({plan})", rows=both_classes("xzw", people)) == F(400, 1500)


@pytest.mark.parametrize(
    "query",
    ["let c = 1; p1(PLAN)", "maximize p1(PLAN) for c where c == 1", "p1((D.z >= 1 then D.x >= 1) else D.w >= 1)"],
)
def test_a_path_that_skips_the_test_that_decided_who_got_a_later_one(query):
    """All with a positive z are given w, and a tenth of the others."""
    people = [(1, 1, 0, 100), (0, 1, 1, 200), (1, 0, 0, 10), (1, 0, None, 90), (0, 0, 0, 60), (0, 0, None, 540)]
    text = VERIFIED + query.replace("PLAN", "(D.x >= c then D.z >= 1) else D.w >= 1")
    assert value(text, rows=both_classes("xzw", people)) == F(100 + 200, 1000)
