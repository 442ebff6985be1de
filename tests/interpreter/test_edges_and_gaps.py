"""Bounds on a cut, the ends of a scale, partly tested rows, and counts that belong together."""

import random
from fractions import Fraction as F

import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support import ask, value, words


def table(*rows, names="y a b n"):
    return dict(zip(names.split(), map(list, zip(*rows, strict=True)), strict=True))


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


PAIRED = """test A: sensitivity=102 of 149, specificity=328 of 331
test B: sensitivity=115 of 149, specificity=316 of 331
"""


@pytest.mark.parametrize("covariance", ["95/149 - A.p1*B.p1", ".109"])
def test_a_pair_from_one_study_has_the_interval_of_its_joint_count(covariance):
    found = value(f"{PAIRED}dependence A, B: cov1={covariance} cov2=.0026; ci(p1(A then B))")
    assert [found.lower, found.upper] == pytest.approx(proportion_confint(95, 149, method="wilson"), abs=0.004)


def test_joint_rates_in_each_class_are_told_apart():
    script = "test A: p1=.8 p2=.1; test B: p1=.7 p2=.2; population P=.2; unknown r; dependence A, B: correlation="
    assert "joint_rate(r, 0.8, 0.7) - joint_rate(r, 0.1, 0.2)" in words(script + "r; youden(A then B)")
    said = words(script + ".2 to .6; evaluate A then B")
    assert "provided that" not in said and "a correlation of 0.2 to 0.6" in said


@pytest.mark.parametrize("query", ["breakeven X", "useful(X)", "compare T then U, X", "accuracy(X)"])
def test_every_count_of_right_calls_says_how_it_takes_an_action(query):
    script = "test T: p1=.9 p2=.2; test U: p1=.8 p2=.05; action refer; population P=.1; let X = T then (U else refer); "
    said = words(script + query)
    assert "whoever ends in an action counts as an error" in said and "fewer errors" not in said


def test_a_programme_that_loses_to_calling_everyone_is_also_set_against_calling_no_one():
    script = "test F: p1=.79 p2=.06 cost=5; population P=.007; costs fp=1000 fn=200000; evaluate uptake(35%) then F"
    assert "costs 993 if no one drops out of that, and calling no one costs 1400" in words(script)


def test_a_study_is_large_enough_to_have_both_classes():
    assert value("test T: p1=.9 p2=.1; population P=.02; sample_size(npv(T), margin=2%)") == 150


def test_a_mean_over_groups_of_weighted_rows():
    rows = table(
        *((1, flag, site, weight) for site, own in enumerate([4, 5, 6]) for flag, weight in [(1, own), (0, 10 - own)]),
        (0, 0, 0, 1),
        names="y x site w",
    )
    found = value('data D: frame=rows outcome="y" weight="w"; ci(mean(p1(D.x >= 1) by D.site))', rows=rows)
    reach = 4.302653 * 0.1 / 3**0.5  # Student's t with two degrees of freedom.
    assert [found.lower, found.upper] == pytest.approx([0.5 - reach, 0.5 + reach])


def test_a_priced_curve_is_shown_where_it_saves_most():
    script = "scale S: positives=normal(1, 1) negatives=normal(0, 1) cost=.26; costs fp=1 fn=6; breakeven S"
    assert "14.3% S >= 0.5" in words(script)


def test_versions_of_one_thing_are_named_apart():
    assert "(T at T.p1=.9) is more accurate" in words("test T: p1=.7 p2=.1; population P=.1; compare T, (T at T.p1=.9)")
    groups = "population a: P=.1 N=1 T.p2=3 of 20; population b: P=.2 N=1 T.p2=4 of 50; population mix=[a, b]"
    found = ask(f"test T: p1=.9 p2=.1; {groups}; influence ppv(T)").to_json()["inputs"]
    assert {each["name"] for each in found} == {"a.T.p2", "b.T.p2"}
