"""Each of these joins two features. The expected values are worked by hand."""

from fractions import Fraction

import pytest

from tests.support import ask, error, value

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
