"""`influence`: what it varies, and which verdict that may turn."""

import pytest

from tests.support import ask, words

PAIR = "test A: p1=45 of 50, p2=20 of 100; test B: p1=40 of 50, p2=10 of 100; population P=.1; "


def turning(script):
    return {each["name"] for each in ask(PAIR + script)["inputs"] if each["turns"]}


def test_influence_varies_what_moves_the_verdict_alone():
    assert turning("costs fp=1 fn=1 to 20; influence ppv(A)") == {"costs.fn"}


def test_influence_judges_two_tests_by_which_is_ahead():
    by_ratio = turning("costs fp=1 fn=10; influence expected_cost(A) / expected_cost(B)")
    assert by_ratio == turning("costs fp=1 fn=10; influence expected_cost(A) - expected_cost(B)") != set()


@pytest.mark.parametrize("subject", ["p1(A) + p1(B)", "posttest(not A)", "(p2(A) - p2(B)) / (p1(A) + p1(B))"])
def test_influence_claims_no_verdict_where_there_is_none(subject):
    assert "verdict" not in words(PAIR + f"influence {subject}")


def test_influence_moves_counts_of_the_same_people_together():
    tests = "test T: p1=900 of 1000, p2=5%; test U: p1=885 of 1000, p2=5%; dependence T, U: cov1=.0885 cov2=0; "
    (added,) = ask(tests + "influence p1(T else U) - p1(T)")["inputs"]
    assert added["range"].lower >= 0
    # T alone finds 15 people, and U alone finds none.
    assert not any(each["turns"] for each in ask(tests + "influence p1(T) - p1(U)")["inputs"])


def test_one_test_in_two_places_is_judged_by_which_is_ahead():
    places = "population a: P=.5; population b: P=.5 A.p1=44 of 50; "
    assert len(ask(PAIR + places + "influence (p1(A) in a) - (p1(A) in b)")["inputs"]) == 2
    assert "is above 0" in words(PAIR + places + "influence (p1(A) in a) - (p1(A) in b)")


def test_influence_names_the_base_rate_that_its_verdict_rests_on():
    assert "With P = 10%" in words(PAIR + "influence lr_positive(A)")
    assert "does not depend" not in words(PAIR + "influence lr_positive(A) at P=.5")
