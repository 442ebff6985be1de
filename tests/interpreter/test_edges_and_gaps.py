"""Bounds on a cut, the ends of a scale, partly tested rows, and counts that belong together."""

import math
import random
from fractions import Fraction as F

import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from bayesdsl.symbolic.formula import UNIT, substitute, symbol
from bayesdsl.symbolic.functions import phi
from tests.support import ask, error, value, words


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


def test_best_charges_only_those_who_take_a_test_up():
    script = "test F: p1=.79 p2=.06 cost=20; costs fp=300 fn=10000; population P=.006; "
    missed, alarms = F(6, 1000) * (1 - F(65, 100) * F(79, 100)), F(994, 1000) * F(65, 100) * F(6, 100)
    assert ask(script + "best uptake(65%) then F")["expected_cost"] == 13 + 10_000 * missed + 300 * alarms
    assert "shares that or its test" in error(script + "best uptake(.5) then F, F").message


def test_one_of_a_pair_is_drawn_from_the_same_table_as_a_plan_of_both():
    script = "test T: p1=45 of 50, p2=20 of 200; test U: p1=40 of 50, p2=10 of 200; dependence T, U: cov1=.06 cov2=.025"
    found = value(script + '; ci(p1(T else U) - p1(T), method="wilson")')
    assert [found.lower, found.upper] == pytest.approx(proportion_confint(1, 50, method="wilson"))
    assert value(script + "; chance(p1(T then U) > p1(U))") < 0.0001
    assert value(script + "; ci(p1(T))") == value("ci(45 of 50)")


BY_AGE = """test T: p1=.8 p2=.05; test U: p1=.7 p2=.1; test V: p1=.6 p2=.2; let c = 1; let u = .5; let k = 2
scale S: positives=normal(2, 1) negatives=normal(0, 1)
population young: P=.02 c=2 u=.3 k=3; population old: P=.1 c=.5 u=.9 U.p1=.5
population all: mix=[young, old] shares=[.5, .5]
"""


def test_a_mixture_is_not_described_by_its_first_subgroup():
    said = words(BY_AGE + "hurdle S >= c then T")
    assert "S >= c alone" in said and "S >= 2" not in said
    assert "a share u go on" in words(BY_AGE + "evaluate uptake(u) then T")
    assert "differ between the subgroups" in error(BY_AGE + "hurdle at_least(k, T, U, V)").message


def test_any_dependence_in_subgroups_that_differ_in_one_test():
    found = value(BY_AGE + "any_dependence(p1(T then U))")
    assert [found.lower, found.upper] == [F(2 * 5 + 10 * 3, 120), F(2 * 7 + 10 * 5, 120)]


SPLIT = table(
    *[("train", 1, 1, 45), ("train", 1, 0, 5), ("train", 0, 1, 2), ("train", 0, 0, 98)],
    *[("test", 1, 1, 10), ("test", 1, 0, 30), ("test", 0, 1, 30), ("test", 0, 0, 50)],
    names="split y a n",
)


def test_what_is_chosen_on_some_rows_is_never_scored_on_them_under_the_name_of_others():
    script = VERIFIED + 'population P=.2; let X = best D.a >= 1 among D.split == "train"; '
    assert value(script + 'p1(X) among D.split == "test"', rows=SPLIT) == F(10, 40)
    quota = VERIFIED + 'let X = top(D.a, .2) among D.split == "train"; p1(X) among D.split == "test"'
    assert "an inner among takes its place" in error(quota, rows=SPLIT).message


@pytest.mark.parametrize(
    "search",
    [
        "youden(D.a >= (argmax youden(D.a >= e) for e) then D.b >= c) for c",
        "ppv(select(band(D.a, [3, 2, 1]), r)) for r in [.1, .2]",
    ],
)
def test_validate_refuses_a_choice_that_the_people_left_out_would_make(search):
    assert "another choice" in error(VERIFIED + f"validate maximize {search}", rows=PARTLY).message


def test_bands_do_not_hide_who_was_tested_more_often():
    assert "is undefined" in words(VERIFIED + "p1(band(D.a, [2, -inf]) >= 2 then D.b >= 1)", rows=PARTLY)
    assert value(VERIFIED + "p1(band(D.a, [3, -inf]) >= 3 then D.b >= 1)", rows=PARTLY) == F(45, 100)


def test_levels_on_a_reversed_scale():
    script = 'scale L: levels=["a", "b", "c"] positives=[1, 2, 3] negatives=[3, 2, 1]; '
    assert value(script + 'p1(retest(-L) >= "b")') == F(1, 2)
    assert "a number is needed" in error(script + 'scale M: score=-L; p1(M >= "b")').message


def test_partial_areas_of_a_scale_given_by_its_validity():
    script = "population P=.3; scale S: validity={}; "
    assert value(script.format(0) + "auc(S, max_p2=.2)") == pytest.approx(0.02, abs=1e-6)
    high, low, whole = value(script.format(0.5) + "[auc(S, max_p2=.2), auc(-S, max_p2=.8), auc(S)]")
    assert high + 0.8 - low == pytest.approx(whole, abs=1e-6)


def test_a_sample_of_no_one_has_no_share_of_positives():
    assert "is undefined" in words("test V: tp=0 fn=0 fp=0 tn=0; sample_P(V)")


def test_many_long_plans_are_summed_up_by_their_first_tests():
    tests = "".join(f"test T{n}: p1=.{90 - 3 * n} p2=.{10 + 4 * n} cost={7 - n}; " for n in range(6))
    answer = ask(tests + "costs fp=200 fn=900; best T0, T1, T2, T3, T4, T5")
    assert len(repr(answer).splitlines()) < 30 < len(answer.to_json()["plans"])


def test_a_long_sweep_into_the_tails_says_no_more_than_its_rows_alone():
    script = "scale S: positives=normal(1, 1) negatives=normal(0, 1); population P=.1; "
    said = words(script + "sweep useful(S >= c) for c from 10 to 46")
    assert "10 true" in said and "46 undefined" in said and "false" not in said


def test_chances_that_round_to_one_stay_apart_in_formulas():
    x = symbol("x", UNIT)
    found = [substitute(each, {x: F(1)}) for each in [x - phi(F(9)), x - phi(F(10))]]
    assert found == pytest.approx([1.128588e-19, 7.619853e-24], rel=1e-6, abs=0)


def test_a_measure_with_no_test_is_not_a_variable():
    assert "ppv is a function" in error("maximize ppv").message


def test_a_quota_at_no_base_rate_is_not_written_out_in_pieces():
    script = "scale G: bands=[30, 20, 10, 0] positives=[40, 30, 20, 10] negatives=[5, 15, 30, 50]; evaluate top(G, .1)"
    assert "min(" not in words(script)


def test_quoted_text_is_not_taken_for_a_comment_or_an_end():
    script = 'scale L: levels=["a", "ward #3"] positives=[1, 3] negatives=[3, 1]; p1(L ==\n"ward #3")'
    assert 'p1(L == "ward #3") = 0.75' in words(script)
    assert not error("let a = ) 'x;y' + 2 ×\n3").others


def test_a_pair_from_two_studies_is_no_surer_than_the_test_that_it_comes_to():
    counted = "test T: p1=45 of 50, p2=.1; test U: p1=40 of 49, p2=.05; dependence T, U: cov1=4/49 cov2=0; "
    published = "test T: p1=.9 p2=10% (7% to 15%); test U: p1=.8 p2=5% (3% to 9%); dependence T, U: cov1=0 cov2=.045; "
    for script, plan, alone in ((counted, "p1(T else U)", "T.p1"), (published, "p2(T then U)", "U.p2")):
        found, own = (value(f"{script}ci({each})") for each in (plan, alone))
        assert found.upper - found.lower > 0.9 * (own.upper - own.lower)


def test_a_range_on_a_covariance_leaves_the_doubt():
    script = "test T: p1=45 of 50, p2=20 of 200; test U: p1=40 of 50, p2=10 of 200; population P=.1; "
    assert "cannot settle" in words(script + "dependence T, U: cov1=0 cov2=.04 to .045; evaluate T then U")


def test_no_solution_has_a_share_of_positives_that_no_base_rate_explains():
    script = "test T: sensitivity=90% specificity=95%; "
    assert value(script + "maximize true_prevalence(T, 20%) for T.specificity") == F(2, 9)
    groups = "population a: P=.02; population b: P=.4 T.p2=.3; population mix=[a, b] shares=[.7, .3]; "
    assert "rest on P" in error(script + groups + "true_prevalence(T, 15%)").message


def test_a_saving_says_that_an_action_with_no_test_may_be_cheaper():
    script = "population P=.1; costs fp=50 fn=300; action wait: positives=100 negatives=5; test C: p1=.5 p2=.5; "
    assert "Ending everyone in wait may cost less" in words(script + "worthwhile(C then wait)")


def test_weighted_rates_are_not_exact_beside_counts():
    rows = table((1, 1, 1.5), (1, 0, 0.5), (0, 0, 1.5), names="y x w")
    script = 'data W: frame=rows outcome="y" weight="w"; population P=.1; test T: tp=950 fn=50 fp=100 tn=900; '
    assert "weighted" in error(script + "ci(p1(W.x >= 1) - p1(T))", rows=rows).message
    assert "95% interval" not in words(script + "evaluate W.x >= 1 then T", rows=rows)


def test_a_cut_with_its_own_among_is_the_same_in_every_group():
    rows = table(
        *[("train", "A", 1, 8, 40), ("train", "A", 0, 6, 40), ("train", "B", 1, 4, 10), ("train", "B", 0, 2, 10)],
        *[("test", "A", 1, 8, 20), ("test", "B", 1, 4, 20)],
        names="split site y x n",
    )
    script = VERIFIED + 'let cut = argmax youden(D.x >= c) for c among D.split == "train"; '
    assert list(value(script + 'p1(D.x >= cut) among D.split == "test" by D.site', rows=rows)) == [1, 0]


def test_arithmetic_on_a_later_stage_is_refused():
    rows = table((1, 1, 1, 45), (1, 1, 0, 5), (1, 0, None, 50), (0, 1, 1, 20), (0, 1, 0, 80), (0, 0, None, 800))
    assert "false picture" in error(VERIFIED + "p1(D.a + D.b >= 2)", rows=rows).message


@pytest.mark.parametrize(("unverified", "is_biased"), [((837, 0), True), ((90, 70), False)])
def test_an_outcome_that_hangs_on_the_test_is_pointed_out(unverified, is_biased):
    people = [(1, 1, 50), (0, 1, 20), (1, 0, 5), (0, 0, 88), *((None, a, n) for a, n in enumerate(unverified))]
    said = words(VERIFIED + "evaluate D.a >= 1", rows=table(*people, names="y a n"))
    assert ("Who has an outcome depends on a" in said) == is_biased


@pytest.mark.parametrize(("stands_for", "is_biased"), [(1, True), (10, False)])
def test_only_weights_that_make_up_for_the_unverified_end_the_warning(stands_for, is_biased):
    people = [(1, 1, 1)] * 8 + [(0, 1, 1)] * 9 + [(1, 0, stands_for)] + [(0, 0, stands_for)] * 8 + [(None, 0, 1)] * 81
    said = words('data D: frame=rows outcome="y" weight="w"; p1(D.a >= 1)', rows=table(*people, names="y a w"))
    assert ("Who has an outcome depends on a" in said) == is_biased


def test_a_later_stage_by_itself_is_pointed_out():
    warning = "Who has a value for b depends on a"
    assert warning in words(VERIFIED + "evaluate D.b >= 1", rows=PARTLY)
    assert warning not in words(VERIFIED + "evaluate D.a >= 2 then D.b >= 1", rows=PARTLY)


def test_the_rows_of_a_choice_are_not_named_as_those_of_the_answer():
    script = VERIFIED + 'p1(D.a >= (argmax youden(D.a >= c) for c among D.split == "train"))'
    said = words(script, rows=SPLIT)
    assert "A choice in this was made among the 150 of 270" in said and "Among" not in said


def test_who_is_given_a_retest_or_a_part_of_a_score():
    script = "test A: p1=.8 p2=.1; population P=.1; let Again = retest(A); "
    found = value(script + "[given(A then Again, Again), given(A then retest(A), retest(A)), given(A then Again, A)]")
    assert found == [F(17, 100), F(17, 100), 1]
    assert value(VERIFIED + "scale B: score=D.a; [given(2*B >= 6, B), given(B >= 3, D.a)]", rows=PARTLY) == [1, 1]


def test_each_retest_in_a_plan_is_said_to_be_given():
    script = (
        "test A: p1=.8 p2=.1; population P=.1; action refer; evaluate A then (retest(A) else (retest(A) then refer))"
    )
    assert words(script).count("give retest(A)") == 2


def test_the_first_test_alone_has_the_programmes_uptake():
    script = "test A: p1=.8 p2=.1 cost=1; test B: p1=.9 p2=.05 cost=10; costs fp=100 fn=400; population P=.1; "
    assert "A alone, with the same uptake, is worthwhile. It costs 26.8" in words(
        script + "hurdle uptake(60%) then A then B"
    )


def test_no_ends_are_given_over_ranges_in_which_it_may_never_help():
    said = words("test B: p1=.8 p2=.1 cost=1 to 8; costs fp=10 fn=20; population P=.3; evaluate B")
    assert "lower end" not in said and "breakeven B" in said


@pytest.mark.parametrize(
    "people",
    [
        [(1, 1, 100), (0, 1, 200), (1, 0, 10), (0, 0, 960), (None, 0, 8730)],
        [(1, 1, 2), (0, 1, 28), (None, 1, 270), (1, 2, 100), (0, 2, 300), (1, 3, 24), (0, 3, 6), (None, 3, 270)],
        [(1, 1, 880), (0, 1, 990), (1, 0, 202), (0, 0, 8181), (None, 0, 747)],
    ],
)
def test_verification_of_few_positives_or_a_grey_zone_or_one_site_is_pointed_out(people):
    assert "Who has an outcome depends on a" in words(VERIFIED + "auc(D.a)", rows=table(*people, names="y a n"))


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


def test_a_covariance_of_half_a_person_is_no_floor_under_the_joint_rate():
    script = (
        "test A: p1=45 of 50, p2=10 of 100; test B: p1=40 of 50, p2=4 of 100; dependence A, B: cov1=.02 cov2=.0009; "
    )
    assert value(script + "ci(p2(A then B))").lower < 0.002


def test_a_pair_from_two_studies_can_still_miss_someone():
    script = "test A: p1=90% (79% to 96%) p2=.1; test B: p1=80% (74% to 85%) p2=.05; dependence A, B: cov1=.05 cov2=0; "
    assert value(script + "ci(p1(A else B))").upper < 1
    inputs = ask(script + "influence p1(A then B)").to_json()["inputs"]
    assert "the overlap of A and B among positives" in [each["name"] for each in inputs]


def test_ans_keeps_its_own_rows_under_an_interval():
    script = VERIFIED + 'p1(D.a >= 1) among D.split == "train"; '
    found = value(script + 'ci(ans - p1(D.a >= 1)) among D.split == "test"', rows=SPLIT)
    assert found == value("ci(45 of 50 - 10 of 40)")
    whole = VERIFIED + 'p1(D.a >= 1); ci(ans - p1(D.a >= 1)) among D.split == "test"'
    assert "partly overlap" in error(whole, rows=SPLIT).message
    assert "taken as exact" in words("45 of 50; let old = ans; ci(10 of 40 - old)")


def test_a_published_hundred_percent_is_not_likely_to_be_perfect():
    script = "test X: sensitivity=90% specificity=100% (96.3% to 100%); "
    assert value(script + "chance(specificity(X) == 1)") < 0.001
    assert value(script + "chance(specificity(X) < 96.3%)") == pytest.approx(0.025, abs=0.003)


def test_a_review_whose_rates_rise_together_keeps_that_in_joint_intervals():
    cells = [(50, 40), (60, 28), (70, 18), (78, 12), (85, 8), (90, 5), (40, 60), (30, 90)]
    tests = "".join(f"test S{n}: tp={a} positives=100 fp={b} negatives=400; " for n, (a, b) in enumerate(cells))
    found = value(tests + f"ci(odds_ratio(pool([{', '.join(f'S{n}' for n in range(8))}])))")
    logs = [math.log(a * (400 - b) / (100 - a) / b) for a, b in cells]
    wanted = stats.ttest_1samp(logs, 0).confidence_interval()
    assert [math.log(found.lower), math.log(found.upper)] == pytest.approx(wanted, abs=0.2)
