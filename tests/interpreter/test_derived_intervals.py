"""Intervals of formulas in estimates that move together, fold or run through infinity."""

import pytest

from tests.support import error, value

PAIR = "test A: p1=45 of 50, p2=20 of 100; test B: p1=40 of 50, p2=10 of 100; population P=.1; "


def test_a_retest_rests_on_the_same_count_whatever_its_test_depends_on():
    tests = "test A: p1=80 of 100, p2=.1; test B: p1=90 of 100, p2=.2; dependence A, B: cov1=.06 cov2=0; "
    wilson = 0.7112, 0.8666
    assert value(tests + "ci(p1(A then retest(A)))") == pytest.approx([end**2 for end in wilson], abs=0.006)


@pytest.mark.parametrize("ratio", ["1 / (p1(A) - p1(B))", "(p1(A) - p1(B))^-1", "P / (p1(A) - .85)"])
def test_a_ratio_has_no_ends_where_its_divisor_may_be_0(ratio):
    assert tuple(value(PAIR + f"ci({ratio})")) == (-float("inf"), float("inf"))
    assert "no honest standard error" in error(PAIR + f"se({ratio})").message


def test_a_rule_that_was_seen_to_find_more_surely_does():
    tests = "test T: p1=45 of 50, p2=.1; test U: p1=40 of 50, p2=.05; dependence T, U: cov1=.04 cov2=0; "
    assert value(tests + "chance(p1(T else U) > p1(T))") > 0.9999


@pytest.mark.parametrize("size", ["100 * abs(p1(A) - p1(B))", "(p1(A) - p1(B))^2"])
def test_the_size_of_a_difference_may_be_0_where_the_difference_may(size):
    assert value(PAIR + f"ci({size})")[0] == 0


def test_a_solved_cost_has_the_interval_of_its_formula():
    script = "test A: p1=45 of 50 p2=20 of 200; test B: p1=30 of 50 p2=4 of 200; population P=.1; costs fp=1 fn=10; "
    solved = value(script + "let c = solve expected_cost(A) == expected_cost(B) for costs.fn; ci(c)")
    assert solved == pytest.approx(value(script + "ci(9 * (A.p2 - B.p2) / (A.p1 - B.p1))"), rel=0.02)


def test_shares_may_be_counts_of_one_whole():
    script = "population a: P=0; population b: P=1; population mix=[a, b] shares=[200 of 300, 100 of 300]; "
    assert value(script + "ci(P)") == pytest.approx([0.2824, 0.3885], abs=1e-4)  # Wilson's, for 100 of 300.
