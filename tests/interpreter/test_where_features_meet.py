"""Each of these joins two features. The expected values are worked by hand."""

import re
from fractions import Fraction

import pytest
from scipy import stats

from bayesdsl.symbolic.formula import UNIT, substitute, symbol
from bayesdsl.symbolic.functions import phi
from tests.support import ask, error, table, value, words

CURVES = "scale S: positives=normal(1, 1) negatives=normal(0, 1)\n"
MIXTURE = """test U: p1=.9 p2=.1; population a: P=.05; population b: P=.3 U.p1=.5
population all: mix=[a, b] shares=[.5, .5]\n"""


def test_a_cut_that_was_chosen_at_a_counted_base_rate_stays_where_it_is():
    text = CURVES + "population P=10 of 100; let cut = argmax accuracy(S >= c) for c\n"
    assert value(text + "ci(ppv(S >= cut))") == pytest.approx(value(text + "ci(ppv(S >= 1/2 + log(9)))"))


def test_a_test_that_is_declared_from_another_follows_it_into_each_subgroup():
    found, alarms = Fraction(5 * 90 + 30 * 50), Fraction((95 + 70) * 22)
    text = MIXTURE + "test V: p1=U.p1 p2=.22\n"
    assert value(text + "ppv(V)") == found / (found + alarms)
    assert value(text + "p1(U and V)") == Fraction(5 * 81 + 30 * 25, 3500)


def test_influence_at_a_chosen_cut_knows_the_verdict():
    text = """scale G: scores=[1, 2, 3, 4] positives=[5, 15, 20, 10] negatives=[35, 10, 4, 1]; population P=.2
    let cut = argmax accuracy(G >= c) for c; influence ppv(G >= cut)"""
    assert any(each["turns"] for each in ask(text)["inputs"])


def test_where_rules_out_a_vote_before_it_is_counted():
    text = """test T: p1=.8 p2=.2; population P=.5
    argmax accuracy(at_least(k, retest(T, n))) for n from 1 to 3 step 1, k from 1 to 3 step 1 where k <= n"""
    assert value(text) == [3, 2]


def test_a_redraw_can_branch_on_its_own_levels():
    text = """scale L: levels=["low", "none", "high"] positives=[1, 1, 8] negatives=[7, 2, 1]; let R = retest(L)
    action refer; let Plan = L == "high" else (L == "none" then (R == "high" else (R == "none" then refer)))
    population P=.5; [p1(Plan), share(Plan, refer)]"""
    assert value(text) == [Fraction(88, 100), Fraction(1 + 4, 200)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scale S: validity=.5; population P=.2; true_prevalence(S >= 1, 20%)", "rest on P"),
        ("test T: p1=.9 p2=.1; population P=.2; sample_size(p1(T), margin=5)", "needs no study"),
    ],
)
def test_what_has_no_meaning_is_refused(text, cause):
    assert cause in error(text).message


@pytest.mark.parametrize(
    ("figures", "base_rate", "ppv"),
    [("sensitivity=99% specificity=100% ppv=20%", ".1%", 20), ("sensitivity=80% specificity=99% ppv=44%", "1.4%", 44)],
)
def test_a_rounded_specificity_does_not_set_a_published_ppv_aside(figures, base_rate, ppv):
    text = f"test T: {figures} sample_P={base_rate}; population P={base_rate}; [ppv(T), useful(T)]"
    assert value(text) == [Fraction(ppv, 100), False]


def test_a_hurdle_asks_for_no_rates_that_the_dependence_rules_out():
    text = "test T: p1=.75 p2=.40; population P=.1; test U; dependence T, U: cov1=.05 cov2=.05; hurdle T then U"
    assert "will never be better" in words(text)


def test_a_verdict_names_an_action_that_is_cheaper_with_no_test():
    text = "test A: p1=.9 p2=.1 cost=1; population P=.3; costs fp=100 fn=100; action refer: positives={0} negatives={0}"
    text += "; scale G: scores=[1, 2] positives=[1, 9] negatives=[9, 1]; "
    for query in ("evaluate A", "evaluate G", "compare A, G >= 2"):
        assert "ending everyone in refer with no test costs 5" in words(text.format(5) + query)
        assert "refer with no test costs" not in words(text.format(40) + query)
    assert all("Ending everyone in refer" in words(text.format(5) + f"breakeven {each}") for each in "AG")


@pytest.mark.parametrize("scores", [3, 30])
@pytest.mark.parametrize("ending", [" at P=.5", ""])
def test_a_smaller_quota_lies_within_a_larger(scores, ending):
    rising = list(range(1, scores + 1))
    text = f"scale G: scores={rising} positives={rising} negatives={rising[::-1]}; "
    text += "let band = R_P(top(G, 2%) and not top(G, 1%)); let both = R_P(top(G, 1%) or top(G, 2%))\n"
    if ending:
        assert value(text + "[band, both]" + ending) == [Fraction(1, 100), Fraction(2, 100)]
    else:
        rows = ask(text + "sweep band, both for P from .1 to .9 step .02").table.rows
        assert {tuple(row[1:]) for row in rows} == {(Fraction(1, 100), Fraction(2, 100))}


def test_a_derivation_in_a_mixture_adds_up_the_subgroups():
    assert "found = 0.5·0.05·0.9 + 0.5·0.3·0.5" in words(MIXTURE + "derive ppv(U)").replace("*", "·")


def test_the_best_cut_between_curves_of_unequal_spread():
    text = """scale S: positives=normal(140, 20) negatives=normal(100, 15); population P=.1
    let cut = argmax accuracy(S >= c) for c\n"""
    cut = value(text + "cut")
    assert 0.1 * stats.norm.pdf(cut, 140, 20) == pytest.approx(0.9 * stats.norm.pdf(cut, 100, 15))
    assert "better than no test" in words(text + "evaluate S >= cut")
    assert value(text + "sweep cut for P in [.1, .5]; cut at P=.1") == cut


def test_the_normal_cut_is_derived_by_logarithms():
    assert "take logarithms" in words(CURVES + "derive maximize accuracy(S >= c) for c")


def test_a_review_can_be_used_in_a_mixture():
    studies = "test A: tp=30 fn=10 fp=20 tn=180; test B: tp=22 fn=9 fp=11 tn=90\n"
    assert value(studies + MIXTURE + "p1(pool([A, B]))") == value(studies + "p1(pool([A, B]))")


def test_chances_that_round_to_one_stay_apart_in_formulas():
    x = symbol("x", UNIT)
    found = [substitute(each, {x: Fraction(1)}) for each in [x - phi(Fraction(9)), x - phi(Fraction(10))]]
    assert found == pytest.approx([1.128588e-19, 7.619853e-24], rel=1e-6, abs=0)


def test_a_measure_with_no_test_is_not_a_variable():
    assert "ppv is a function" in error("maximize ppv").message


@pytest.mark.parametrize(
    ("question", "ends"),
    [
        ("worthwhile(T) for costs.tp", "-5400 < costs.tp < -1800/17"),  # .085 tp + 9 is below 0, and below .1 tp + 90.
        ("worthwhile(T) for costs.fn", "-1600/17 < costs.fn < 5200"),  # .015 fn - 8 is below .1 fn, and below 70.
        ("worthwhile(T then trial) for trial.positives", "trial.positives < -360/17"),  # .085 x + 1.8 < 0.
    ],
)
def test_a_cost_that_is_varied_may_be_a_gain(question, ends):
    text = """test T: p1=.85 p2=.1; population P=.1; costs fp=100 fn=0 tp=-200
    action trial: positives=-150 negatives=20\n"""
    assert ends in words(text + "solve " + question)
    assert value(text + "expected_cost(T) at costs.tp=-100") == Fraction(1, 2)
    assert "finite" in error(text + "saving(T) at costs.fn=inf").message
    assert "finite" in error(text + "sweep saving(T) for costs.fn in [1, inf]").message


def test_one_uptake_in_two_places_is_no_second_chance():
    text = "test A: p1=.9 p2=.2; test B: p1=.8 p2=.1; let attend = uptake(.6)\n"
    said = words(text + "p1((attend then A) else (attend then B))")
    assert "0.588" in said and "same people drop out" in said and "drop out get" not in said
    assert "drop out get" in words(text + "p1((attend then A) else (uptake(.6) then B))")


def test_a_quota_beside_another_column_says_why_it_has_no_interval():
    rows = table(*[(y, a, (a + y) % 3, 5 + a * y) for y in (0, 1) for a in range(4)])
    text = 'data D: frame=rows outcome="y" count="n"; population P=.1\n'
    for later in ("D.b >= 1", "top(D.b, 10%)"):
        assert "a quota has an interval only" in error(f"{text}ci(ppv(top(D.a, 30%) then {later}))", rows=rows).message


def test_gaps_are_blamed_on_the_column_that_goes_with_them_most():
    rows = table(
        *[(y, s, a, 1 if a else None, 400 if a == s else 100) for y in (0, 1) for s in (0, 1) for a in (0, 1)],
        names="y sex screen b n",
    )
    assert "depends on screen" in words('data D: frame=rows outcome="y" count="n"; p2(D.b >= 1)', rows=rows)


BANDS = """scale G: bands=[30, 20, 10, -inf] positives=[40, 30, 20, 10] negatives=[5, 15, 30, 50]
let cut = argmax accuracy(G >= c) for c; let Plan = best G\n"""


@pytest.mark.parametrize(
    "question", ["evaluate G >= cut", "breakeven G >= cut", "derive breakeven G >= cut", "evaluate Plan"]
)
def test_the_range_of_base_rates_is_that_of_the_rule_as_it_was_chosen(question):
    assert "11.1% < P < 61.3%" in words(f"population P=.2; {BANDS}{question}")  # .05/.45 and .95/1.55.


def test_a_choice_follows_a_base_rate_that_is_set_or_unknown():
    text = BANDS.partition("; let Plan")[0]
    assert "22.2% < P < 72.7%" in words(f"population P=.2; {text}; breakeven G >= cut at P=.5")  # .2/.9 and .8/1.1.
    assert value(f"population P=.2; {text}; min_useful_P(G >= cut)") == Fraction(1, 9)
    assert "afresh at each P" in words(f"{text}; breakeven G >= cut")


def test_a_quota_in_a_chosen_plan_still_moves_with_the_base_rate():
    text = f"population P=.2; test U: p1=.9 p2=.1; {BANDS}let Both = best top(G, 30%), U\n"
    ends = re.compile(r"[\d.]+% < P < [\d.]+%")
    assert ends.findall(words(text + "breakeven Both")) == ends.findall(words(text + "breakeven top(G, 30%) and U"))


def test_influence_allows_for_a_cut_that_was_chosen_on_the_same_counts():
    text = """scale G: scores=[1,2,3,4,5,6,7,8] positives=[4,6,6,6,8,8,7,7] negatives=[8,8,7,8,5,6,5,5]
    population P=.5; let cut = argmax youden(G >= c) for c\n"""
    assert "No one input turns" in words(text + "influence ppv(G >= 5)")
    said = words(text + "influence ppv(G >= cut)")
    widened = stats.binomtest(30, 52).proportion_ci(1 - 0.05 / 8, "wilson")  # A cut at each of eight scores.
    assert "can turn the verdict" in said and f"{widened.low:.4f}" in said


def test_a_share_of_a_count_needs_its_brackets():
    assert error("let n = 50; ci(.9*n of n)").hint == "write (.9*n) of n"
    assert value(".9*(50 of 50)") == value("(.9*50) of 50") == value("2*45 of 100") == Fraction(9, 10)


def test_an_interval_holds_a_peak_when_both_the_rates_and_the_base_rate_are_counted():
    text = "test T: p1=900 of 1000, p2=100 of 1000; population P={} of 50; ci(gain(T))"
    at_the_peak = (0.8 + stats.norm.ppf(0.975) * (2 * 0.09 / 1000) ** 0.5) / 2  # Half of Youden's index, at P = 1/2.
    assert value(text.format(20)).upper == pytest.approx(at_the_peak, abs=0.003)
    assert value(text.format(10)).upper < 0.25


def test_a_test_that_changes_no_call_is_still_given():
    text = "test T: p1=.8 p2=.1 cost=50; test U: p1=.9 p2=.05 cost=100; costs fp=300 fn=1000; population P=.3\n"
    assert value(text + "expected_cost(T then U then no_one)") == 300 + 50 + 31
    assert value(text + "tests_given(uptake(.5) then (T then no_one))") == Fraction(1, 2)
    assert value(text + "tests_given(at_least(0, T, U))") == 2


def test_a_report_that_no_group_can_give_is_refused():
    rows = table(*[(y, a, g, 1.5) for y in (0, 1) for a in (0, 1) for g in "pq"], names="y a g w")
    text = 'data D: frame=rows outcome="y" weight="w"; population P=.2; influence ppv(D.a >= 1) by D.g'
    assert "weighted" in error(text, rows=rows).message


def test_validation_does_not_gain_by_breaking_its_condition():
    text = """scale G: scores=[1, 2, 3, 4] positives=[0, 1, 19, 40] negatives=[40, 60, 30, 10]
    validate maximize specificity(G >= c) for c where p1(G >= c) >= .99"""
    answer = ask(text)
    assert answer["out_of_bag"] == pytest.approx(40 / 140)
    assert answer["condition_met"] == pytest.approx(1 - (59 / 60) ** 60, abs=0.03)  # The one low positive is drawn.
    assert "The condition held" in words(text)


def test_a_chance_that_an_unknown_correlation_could_put_on_either_side_of_a_half_is_a_half():
    text = "test T: lr_positive=9.5 (6.26 to 14.41) specificity=90% (85.1% to 93.4%)\n"
    assert value(text + "chance(lr_positive(T) > 9)") == 0.5
