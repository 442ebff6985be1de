"""Intervals and words for tests with a declared dependence."""

import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support import ask, value, words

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


def test_one_of_a_pair_is_drawn_from_the_same_table_as_a_plan_of_both():
    script = "test T: p1=45 of 50, p2=20 of 200; test U: p1=40 of 50, p2=10 of 200; dependence T, U: cov1=.06 cov2=.025"
    found = value(script + '; ci(p1(T else U) - p1(T), method="wilson")')
    assert [found.lower, found.upper] == pytest.approx(proportion_confint(1, 50, method="wilson"))
    assert value(script + "; chance(p1(T then U) > p1(U))") < 0.0001
    assert value(script + "; ci(p1(T))") == value("ci(45 of 50)")


def test_a_pair_from_two_studies_is_no_surer_than_the_test_that_it_comes_to():
    counted = "test T: p1=45 of 50, p2=.1; test U: p1=40 of 49, p2=.05; dependence T, U: cov1=4/49 cov2=0; "
    published = "test T: p1=.9 p2=10% (7% to 15%); test U: p1=.8 p2=5% (3% to 9%); dependence T, U: cov1=0 cov2=.045; "
    for script, plan, alone in ((counted, "p1(T else U)", "T.p1"), (published, "p2(T then U)", "U.p2")):
        found, own = (value(f"{script}ci({each})") for each in (plan, alone))
        assert found.upper - found.lower > 0.9 * (own.upper - own.lower)


def test_a_range_on_a_covariance_leaves_the_doubt():
    script = "test T: p1=45 of 50, p2=20 of 200; test U: p1=40 of 50, p2=10 of 200; population P=.1; "
    assert "cannot settle" in words(script + "dependence T, U: cov1=0 cov2=.04 to .045; evaluate T then U")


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
