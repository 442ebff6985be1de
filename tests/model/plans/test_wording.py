"""What reports say of uptake, actions, retests and mixtures, with the numbers behind it."""

from fractions import Fraction as F

import pytest

from tests.support import ask, error, table, value, words

VERIFIED = 'data D: frame=rows outcome="y" count="n"; population P=.1; '
PARTLY = table(
    *[(1, 3, 1, 45), (1, 3, 0, 5), (1, 2, 1, 1), (1, 2, 0, 4), (1, 2, None, 45), (0, 3, 1, 25), (0, 3, 0, 25)],
    *[(0, 2, 1, 1), (0, 2, 0, 39), (0, 2, None, 360), (0, 1, 0, 50), (0, 1, None, 450)],
)
BY_AGE = """test T: p1=.8 p2=.05; test U: p1=.7 p2=.1; test V: p1=.6 p2=.2; let c = 1; let u = .5; let k = 2
scale S: positives=normal(2, 1) negatives=normal(0, 1)
population young: P=.02 c=2 u=.3 k=3; population old: P=.1 c=.5 u=.9 U.p1=.5
population all: mix=[young, old] shares=[.5, .5]
"""


@pytest.mark.parametrize("query", ["breakeven X", "useful(X)", "compare T then U, X", "accuracy(X)"])
def test_every_count_of_right_calls_says_how_it_takes_an_action(query):
    script = "test T: p1=.9 p2=.2; test U: p1=.8 p2=.05; action refer; population P=.1; let X = T then (U else refer); "
    said = words(script + query)
    assert "whoever ends in an action counts as an error" in said and "fewer errors" not in said


def test_a_programme_that_loses_to_calling_everyone_is_also_set_against_calling_no_one():
    script = "test F: p1=.79 p2=.06 cost=5; population P=.007; costs fp=1000 fn=200000; evaluate uptake(35%) then F"
    assert "costs 993 if no one drops out of that, and calling no one costs 1400" in words(script)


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


def test_a_mixture_is_not_described_by_its_first_subgroup():
    said = words(BY_AGE + "hurdle S >= c then T")
    assert "S >= c alone" in said and "S >= 2" not in said
    assert "a share u go on" in words(BY_AGE + "evaluate uptake(u) then T")
    assert "differ between the subgroups" in error(BY_AGE + "hurdle at_least(k, T, U, V)").message


def test_any_dependence_in_subgroups_that_differ_in_one_test():
    found = value(BY_AGE + "any_dependence(p1(T then U))")
    assert [found.lower, found.upper] == [F(2 * 5 + 10 * 3, 120), F(2 * 7 + 10 * 5, 120)]


def test_many_long_plans_are_summed_up_by_their_first_tests():
    tests = "".join(f"test T{n}: p1=.{90 - 3 * n} p2=.{10 + 4 * n} cost={7 - n}; " for n in range(6))
    answer = ask(tests + "costs fp=200 fn=900; best T0, T1, T2, T3, T4, T5")
    assert len(repr(answer).splitlines()) < 30 < len(answer.to_json()["plans"])


def test_a_saving_says_that_an_action_with_no_test_may_be_cheaper():
    script = "population P=.1; costs fp=50 fn=300; action wait: positives=100 negatives=5; test C: p1=.5 p2=.5; "
    assert "Ending everyone in wait may cost less" in words(script + "worthwhile(C then wait)")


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


@pytest.mark.parametrize(("prevalence", "is_the_rival"), [(0.8, True), (0.1, False)])
def test_a_rival_that_no_one_drops_out_of_is_said_to_be_so(prevalence, is_the_rival):
    said = words(f"test T: p1=.9 p2=.1; population P={prevalence}; useful(uptake(60%) then T)")
    assert ("even those who would drop out" in said) == is_the_rival


def test_joint_rates_are_named_for_what_they_are():
    tests = "test A: p1=.9 p2=.2; test B: p1=.8 p2=.1; "
    groups = "population y: P=.05; population o: P=.2 A.p2=.05; population mix=[y, o] shares=[.7, .3]; "
    question = "any_dependence(useful(A then B))"
    assert "joint rate p2 in o is taken to lie anywhere from 0 to 0.05" in words(tests + groups + question)
    assert "joint rate p1" not in words(tests + question + " at P=.1 A.p1=.85 to .9")


def test_an_answer_says_when_a_subgroups_own_setting_is_replaced():
    groups = "population y: P=1%; population o: P=30% costs.fn=100; population mix=[y, o] shares=[.8, .2]; "
    script = "test B: p1=.85 p2=.02; costs fp=50 fn=500; " + groups
    assert "replaces what subgroups set" in words(script + "solve worthwhile(B) for costs.fn")
    assert "replaces" not in words(script + "solve worthwhile(B) for costs.fp")


@pytest.mark.parametrize("query", ["best", "breakeven"])
def test_a_report_says_that_calling_everyone_reaches_those_who_drop_out(query):
    script = "test F: p1=.8 p2=.06 cost=5; population P=.03; costs fp=200 fn=20000; "
    assert "reach even those who would drop out" in words(script + f"{query} uptake(60%) then F")


def test_an_answer_says_when_drop_outs_are_given_a_test():
    tests = "test T: p1=.9 p2=.1; test U: p1=.8 p2=.05; "
    assert "Those who drop out get U" in words(tests + "p1(uptake(60%) then T else U)")
    assert "Those who drop out get U" in words(tests + "let S = uptake(60%) then T; p1(S else U)")
    assert "drop out get" not in words(tests + "p1(uptake(60%) then (T else U))")


def test_two_tests_that_are_alike_lead_together():
    tests = "test U: p1=.9 p2=.05; test V: p1=.9 p2=.05; test W: p1=.95 p2=.3; "
    assert "for no P" not in words(tests + "compare U, V, W")
