"""Evidence as it is published."""

from fractions import Fraction as F

import pytest

from tests.support import ask, error, table, value, words

M = "test M: sensitivity=89.1% (80.8% to 94.1%), specificity=0.78 (95% CI 0.715–0.833); population P=.2; "
T = "test T: sensitivity=96% specificity=89%; "


@pytest.mark.parametrize(
    "text",
    [
        "89% (81% to 94%)", "89% (81–94)", "0.89 (95% CI 0.81-0.94)", ".89 (81—94%)", "89% [95% CI: 81%, 94%]",
        "0·89 (0·81–0·94)", "89 % (95% confidence interval [CI], 81 to 94)", "89%(CI 81%-94%)", "89% (0.81 − 0.94)",
    ],
)  # fmt: skip
def test_an_abstract_can_be_pasted(text):
    assert value(f"test T: sensitivity={text}, specificity=.9; [p1(T), ci(p1(T))]") == [F(89, 100), (0.81, 0.94)]


def test_an_interval_keeps_its_level_and_its_sign():
    assert value("ci(.5 (90% CI .4 to .6), level=90%)") == (0.4, 0.6)
    assert value("ci(.5 (90% CI .4 to .6))").lower < 0.39
    assert value("ci(-3 (-5 to -1))") == (-5, -1)


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("p1=.9 (.92 to .95)", "own interval"),
        ("p1=99% (95% to 103%)", "from 0 to 1"),
        ("p1=.9 (.95 to .8)", "backwards"),
    ],
)
def test_an_impossible_interval_is_refused(field, cause):
    assert cause in error(f"test T: {field}").message


def test_estimates_of_every_kind_mix():
    assert value(M + "ppv(M)") == F(81, 161) and "evidence cannot settle" in words(M + "evaluate M")
    mixed = M + "test U: p1=49 of 89 p2=79 of 415; costs fp=250 (160 to 360), fn=4000; "
    point, (lower, upper) = value(mixed + "[saving(M else U), ci(saving(M else U))]")
    assert lower < point < upper and value(mixed + f"chance(saving(M else U) > {lower})") == pytest.approx(
        0.975, abs=0.01
    )


def test_figures_agree_within_their_rounding():
    paper = "test C: sensitivity=78.9% specificity=94.6% sample_P=38/15841 npv=99.9% ppv="
    assert value(paper + "3.4%; p1(C)") == F(789, 1000)
    assert "give 3.39%" in error(paper + "4.3%").hint
    assert value("test T: p1=.9 p2=.1 lr_positive=18; p2(T)") == F(1, 20)
    assert value("test T: p1=.9 p2=.1 lr_positive=9.2; p2(T)") == F(1, 10)
    assert "allow 5.7 to 19" in error("test T: p1=.9 p2=.1 lr_positive=20").hint  # .85/.15 and .95/.05
    assert "disagrees" in error("test T: p1=9/10 p2=1/10 lr_positive=10").message


def test_the_base_rate_behind_a_share_of_positives():
    assert value(T + "population P=true_prevalence(T, 23 of 150); P") == F(13, 255)
    assert value(T + "ci(true_prevalence(T, 23 of 150))") == pytest.approx((0, 0.1289), abs=1e-4)  # epiR's upper end.
    assert value(T + "true_prevalence(T, 15 of 150)") == 0
    assert "flag 11%" in error(T + "true_prevalence(T, 20 of 1000)").message
    assert value("test L: p1=103 of 122, q2=399 of 401; lower(ci(true_prevalence(L, 50 of 3330)))") < 0.003


def test_a_subgroup_can_learn_its_own_base_rate():
    groups = "population a: P=true_prevalence(T, .28) N=1; population b: P=true_prevalence(T, .5) T.p2=.04 N=1; "
    assert value(T + groups + "population mix=[a, b]; P") == (F(1, 5) + F(1, 2)) / 2


def test_the_size_of_a_study():
    test = "test T: sensitivity=90% specificity=85%; "
    assert value(test + "sample_size(sensitivity(T), margin=10%) at P=.2") == 183
    assert value(test + "sample_size(specificity(T), margin=5%) at P=.1") == 218
    assert "value for P" in error(test + "sample_size(sensitivity(T), margin=10%)").message


def test_influence_puts_the_widest_first_and_marks_what_turns_the_verdict():
    first, second = ask(M + "influence ppv(M)")["inputs"]
    assert (first["name"], second["name"]) == ("M.specificity", "M.sensitivity")
    assert first["range"] == pytest.approx([0.891 / (0.891 + 4 * p2) for p2 in (0.285, 0.167)])
    wide, narrow = ask("test T: p1=.85 to .95, p2=.05 to .2; influence T at P=.1")["inputs"]
    assert (wide["turns"], narrow["turns"]) == (True, False)


def test_a_review_has_its_studies_cost_in_any_order():
    studies = "test A: tp=45 fn=5 fp=20 tn=180; test B: tp=48 fn=2 fp=30 tn=170 cost=60; costs fp=0 fn=0.000001; "
    costs = value(studies + "[expected_cost(pool([A, B])), expected_cost(pool([B, A]))] at P=.1")
    assert costs == pytest.approx([60, 60])
    assert "different costs" in error(studies + "test C: tp=4 fn=2 fp=3 tn=17 cost=5; p1(pool([A, B, C]))").message


def test_a_study_is_drawn_where_its_test_is_measured():
    script = "test T: p1=.9 p2=.2; population clinic: P=.1; population ward: P=.5; "
    inner = script + "sample_size(sensitivity(T) in clinic, margin=5%)"
    assert value(inner) == value(script + "sample_size(sensitivity(T), margin=5%) in clinic") == 1410
    assert "does not depend" not in words(inner)


def test_a_large_survey_with_no_positives_does_not_rule_out_a_rare_condition():
    script = "test V: tp=90 fn=10 fp=0 tn=100; let found = true_prevalence(V, 0 of 3000); "
    # With no false alarms, a prevalence of 1 in 1,000 gives no positive result in 6.7% of such surveys.
    assert value(script + "ci(found)")[1] > 0.001
    assert value(script + "chance(found < .0005)") < 0.9
    assert value(script + "chance(found > .0001)") <= value(script + "chance(found > 0)") <= 0.5


def test_a_margin_past_any_float_is_refused():
    assert "needs no study" in error("test T: p1=.9 p2=.1; sample_size(p1(T), margin=1e400) at P=.1").message


def test_published_predictive_values_give_back_their_intervals():
    script = "test T: ppv=60% (50% to 70%) npv=95% (90% to 98%) sample_P=.2; population P=.2; "
    assert value(script + "ci(ppv(T))") == pytest.approx([0.5, 0.7], abs=0.005)
    assert "any correlation" in words(script + "evaluate T")


@pytest.mark.parametrize("measure", ["lr_positive", "p1", "npv", "accuracy", "youden"])
def test_a_published_ratio_and_rate_give_no_narrower_interval_than_their_counts(measure):
    query = f"; ci({measure}(T)) at P=.06"
    counted = value("test T: p1=45 of 50, p2=10 of 100" + query)
    published = value("test T: lr_positive=9 (5.1 to 16.4) specificity=90% (82.6% to 94.5%)" + query)
    slack = (counted[1] - counted[0]) / 20
    assert published[0] < counted[0] + slack and published[1] > counted[1] - slack


def test_a_study_is_not_sized_for_a_cost_that_its_two_rates_do_not_settle():
    script = "test A: p1=.95 p2=.4 cost=20; test B: p1=.99 p2=.01 cost=1500; population P=.05; costs fp=500 fn=3000; "
    assert "how many are given B" in error(script + "sample_size(saving(A then B), margin=10)").message
    assert value(script + "sample_size(saving(A and B), margin=10)") > 0


@pytest.mark.parametrize(
    ("figures", "measure", "ends"),
    [
        ("lr_positive=12 (3.08 to 46.7) lr_negative=0.861 (0.716 to 1.035)", "lr_positive", [3.08, 46.7]),
        ("lr_positive=1.2 (0.95 to 1.5) lr_negative=0.1 (0.03 to 0.35)", "lr_negative", [0.03, 0.35]),
        ("ppv=60% (36% to 80%) npv=91.5% (88.6% to 93.7%) sample_P=10%", "ppv", [0.36, 0.8]),
    ],
)
def test_a_published_figure_keeps_its_interval_when_the_other_may_say_nothing(figures, measure, ends):
    assert value(f"test T: {figures}; ci({measure}(T)) at P=.1") == pytest.approx(ends, rel=0.03)


def test_two_ratios_that_may_both_say_nothing_do_not_settle_that_a_test_is_valid():
    assert value("test T: lr_positive=1.3 (.8 to 2.1) lr_negative=.8 (.55 to 1.16); ci(youden(T))")[0] < 0


@pytest.mark.parametrize("bare", ["specificity=88%", "sensitivity=92% specificity=88%"])
def test_a_bare_figure_does_not_take_the_place_of_one_with_an_interval(bare):
    script = f"test Y: {bare} lr_positive=7.7 (5.0 to 11.8) lr_negative=0.09 (0.04 to 0.2); population P=.1; "
    assert value(script + "ci(lr_positive(Y))") == pytest.approx([5, 11.8], rel=0.02)
    assert "cannot settle" in words(script + "evaluate Y")


@pytest.mark.parametrize("positive", ["3", "3 (1.5 to 6)"])
def test_a_draw_in_which_a_test_says_nothing_does_not_count_as_useful(positive):
    script = f"test T: lr_positive={positive} lr_negative=0.8 (0.6 to 1.07); population P=.5; "
    assert value(script + "chance(useful(T))") == pytest.approx(0.934, abs=0.01)  # Below 1 on the normal curve.
    assert "cannot settle" in words(script + "evaluate T")


def test_two_weak_ratios_give_about_the_interval_of_their_counts():
    weak = value("test T: lr_positive=1.3 (0.9 to 1.9) lr_negative=0.8 (0.55 to 1.15); ci(youden(T))")
    assert weak == pytest.approx(value("test T: tp=26 fn=24 fp=20 tn=30; ci(youden(T))"), abs=0.03)


def test_a_study_is_planned_at_a_base_rate_that_comes_from_a_test():
    script = "test T: tp=90 fn=10 fp=20 tn=380; population P={}; sample_size(sensitivity(T), margin=5%)"
    assert value(script.format("sample_P(T)")) == value(script.format(".2"))
    assert "Each test" not in words(script.format(".5") + " at P=sample_P(T)")


@pytest.mark.parametrize("third", ["lr_positive=3.2 (2.7 to 3.8)", "npv=99% (97% to 100%) sample_P=15%"])
def test_one_interval_beside_two_bare_rates_settles_nothing(third):
    script = f"test D: sensitivity=97% specificity=70% {third}; population P=15%; "
    assert value(script + "p1(D)") == F(97, 100)
    assert "how uncertain" in error(script + "ci(npv(D))").message
    assert "not known" in words(script + "evaluate D")


WEAK = "test T: tp=16 fn=4 fp=6 tn=34 cost={}; population P=.05; costs fp=20 fn=100; "


def test_the_interval_of_a_solution_that_may_not_exist_runs_to_its_limit_and_says_so():
    script = WEAK.format(0) + "ci(solve saving(T) = 0 for T.cost)"
    assert value(script) == (0, pytest.approx(3, abs=0.1))  # The saving is 5*p1 - 19*p2.
    assert "no value at all" in words(script)


def test_a_break_even_cost_has_no_upper_end_if_the_dearer_test_may_find_no_more():
    script = WEAK.format(1) + "test A: tp=18 fn=2 fp=2 tn=38 cost=5; "
    assert value(script + "upper(ci(solve expected_cost(A) = expected_cost(T) for costs.fn))") == float("inf")


@pytest.mark.parametrize(("price", "is_open"), [(1, False), (10, True), (11, True), (16, False)])
def test_whether_a_priced_test_helps_anywhere_is_judged_with_its_price(price, is_open):
    """Its greatest saving is youden*100/6 less the price, and the interval of that youden is 0.39 to 0.79."""
    rows = {"y": [1, 1, 0, 0], "a": [1, 0, 1, 0], "n": [16, 4, 6, 34]}
    scale = f'data D: frame=rows outcome="y" count="n"; scale S: score=D.a cost={price}; breakeven S'
    for query in ("breakeven T", scale):
        assert ("cannot settle" in words(WEAK.format(price) + query, rows=rows)) == is_open


def test_influence_tells_apart_two_inputs_of_one_name():
    said = words(WEAK.format(0) + "influence ppv(T) - (ppv(T) at T.p1=(19 of 20))")
    assert "T.p1 (16 of 20)" in said
    assert "T.p1 (19 of 20)" in said


def test_a_verdict_that_is_open_only_inside_a_range_is_said_to_be_open():
    """At fp=20 the saving is 18*(p1 - p2) - 11, and p1 - p2 may well be above 11/18."""
    script = "test T: p1=8 of 10, p2=4 of 20, cost=11; population P=.1; costs fp=5 to 200 fn=180; evaluate T"
    assert "cannot settle this" in words(script)


PEAKED = "test T: p1=.9 p2=.1 cost={}; population P=9 of 100; costs fp=20 fn=200; "  # It saves most at P = 1/11.


def test_a_test_that_pays_at_no_base_rate_is_settled_whatever_the_count_of_that():
    assert "cannot settle" not in words(PEAKED.format(15) + "evaluate T")


def test_an_interval_holds_a_peak_that_lies_within_it():
    assert value(PEAKED.format(10) + "upper(ci(saving(T)))") == pytest.approx(0.8 * 200 / 11 - 10)


def test_a_solved_rate_stops_at_1_and_its_chance_says_how_often_there_is_none():
    assert value("test T: p1=.9 p2=.1; population P=12 of 100; upper(ci(solve ppv(T) = .5 for T.p1))") == 1
    script = "test T: p1=45 of 50, p2=20 of 200; population P=.1; let need = solve ppv(T) = .52 for T.p1; "
    assert "of the draws something in it has no value" in words(script + "chance(need > .95)")
    assert "no value" not in words(script + "chance(ppv(T) > .5)")


@pytest.mark.parametrize("base_rate", ["0 of 20", "0.1% (0.01% to 15%)"])
def test_an_interval_does_not_step_over_a_narrow_peak(base_rate):
    script = f"test T: p1=.9 p2=.1 cost=.1; population P={base_rate}; costs fp=1 fn=1000; ci(max(saving(T), 0))"
    assert value(script) == pytest.approx((0, 0.8 * 1000 / 1001 - 0.1))


def test_a_fixed_effect_is_exactly_the_summed_count():
    studies = "test A: tp=39 fn=11 fp=9 tn=91; test B: tp=41 fn=9 fp=11 tn=89; let R = pool([A, B]); "
    assert value(studies + "[p1(R) == 80%, q2(R) == 90%]") == [True, True]


@pytest.mark.parametrize("query", ["ci(ppv(T))", "chance(useful(T))", "evaluate T"])
def test_a_bare_rate_beside_a_count_is_said_to_be_taken_as_exact(query):
    script = "population P=.1; test T: sensitivity=45 of 50 specificity={}; " + query
    assert "taken as exact" in words(script.format("92%"))
    assert "taken as exact" not in words(script.format("184 of 200"))


def test_influence_goes_through_a_correlation():
    script = "test A: p1=45 of 50 p2=.15; test B: p1={} p2=.05; dependence A, B: correlation=.6; "
    lowest = value(script.format(value("lower(ci(40 of 50))")) + "p1(A then B)")
    assert f"≈{lowest:.4f} to" in words(script.format("40 of 50") + "influence p1(A then B) at P=.1")


@pytest.mark.parametrize("figure", ["lr_positive=3.3", "lr_negative=.26", "ppv=40% sample_P=16.7%"])
def test_so_is_a_bare_ratio_or_predictive_value(figure):
    assert "taken as exact" in words(f"test W: sensitivity=40 of 50 {figure}; ci(specificity(W))")


def test_an_action_that_is_cheaper_in_part_of_a_range_is_named():
    """T costs 4 + 8*P and treating everyone 8 - 3*P, which is less from P = 4/11."""
    script = "test T: p1=.9 p2=.1 cost=2; costs fp=20 fn=100; action treat: positives=5 negatives=8; evaluate T at P="
    assert "ending everyone in treat with no test costs 6.5 to 7.85" in words(script + ".05 to .5")
    assert "Ending everyone in treat may cost less" in words(script + ".05")


def test_a_plan_that_only_refers_is_not_said_to_flag_at_random():
    assert "as often as" not in words("test A: p1=.9 p2=.2; action refer; population P=.1; evaluate A then refer")


def test_a_review_in_a_dependence_is_named_only_where_it_is_used():
    script = "test A: tp=30 fn=10 fp=20 tn=180; test B: tp=45 fn=5 fp=60 tn=140; let M = pool([A, B]); "
    script += "test C: p1=.9 p2=.05; dependence M, C: cov1=.03 cov2=.02; "
    assert "2 studies" not in words(script + "test Z: p1=40 of 50 p2=10 of 100; ci(p1(Z))")
    assert "2 studies" in words(script + "ci(p1(M then C))")


def test_studies_that_differ_only_by_threshold_keep_their_correlation():
    """Student's t on the six studies' own selection ratios gives 0.347 to 0.624."""
    rows = table((55, 12), (68, 19), (76, 28), (84, 41), (89, 56), (93, 80), names="a b")
    script = 'test S: frame=rows tp="a" fp="b" positives="m" negatives="n"; ci(selection_ratio(pool(S))) at P=.5'
    assert value(script, rows=dict(rows) | {"m": [100] * 6, "n": [200] * 6}) == pytest.approx((0.347, 0.624), abs=0.01)


def test_a_derivation_on_approximate_rates_repeats_no_line():
    script = "test A: p1=.9 p2=.2; test B: p1=.8 p2=.1; dependence A, B: correlation=.5; costs fp=1 fn=10; "
    assert words(script + "derive breakeven A then B").count("Collect the terms") == 1


def test_a_solved_base_rate_stays_from_0_to_1_though_its_divisor_may_be_0():
    script = "test T: tp=70 fn=30 fp=10 tn=90; test U: tp=76 fn=24 fp=17 tn=83; "
    assert value(script + "ci(solve accuracy(T) = accuracy(U) for P)") == (0, 1)


def test_an_interval_through_a_turn_says_when_there_may_be_no_value():
    assert "no value at all" in words("test T: p1=.8 p2=.1; population P=5 of 10; ci(solve gain(T) = .3 for T.p1)")
