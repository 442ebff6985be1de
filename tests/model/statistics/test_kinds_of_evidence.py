"""Intervals that rest on weights, reviews, published figures and planned studies."""

import math
from fractions import Fraction as F

import pytest
from scipy import stats

from tests.support import error, table, value, words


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


def test_a_sample_of_no_one_has_no_share_of_positives():
    assert "is undefined" in words("test V: tp=0 fn=0 fp=0 tn=0; sample_P(V)")


def test_no_solution_has_a_share_of_positives_that_no_base_rate_explains():
    script = "test T: sensitivity=90% specificity=95%; "
    assert value(script + "maximize true_prevalence(T, 20%) for T.specificity") == F(2, 9)
    groups = "population a: P=.02; population b: P=.4 T.p2=.3; population mix=[a, b] shares=[.7, .3]; "
    assert "rest on P" in error(script + groups + "true_prevalence(T, 15%)").message


def test_weighted_rates_are_not_exact_beside_counts():
    rows = table((1, 1, 1.5), (1, 0, 0.5), (0, 0, 1.5), names="y x w")
    script = 'data W: frame=rows outcome="y" weight="w"; population P=.1; test T: tp=950 fn=50 fp=100 tn=900; '
    assert "weighted" in error(script + "ci(p1(W.x >= 1) - p1(T))", rows=rows).message
    assert "95% interval" not in words(script + "evaluate W.x >= 1 then T", rows=rows)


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


@pytest.mark.parametrize("measure", ["p1(D.x >= 1)", "auc(D.x)"])
def test_a_mean_of_weighted_groups_has_the_bounds_of_its_measure(measure):
    people = [(1, flag, site, n if flag else 100 - n) for site, n in enumerate([70, 60, 95]) for flag in (0, 1)]
    rows = table(*people, *((0, 0, site, 9) for site in range(3)), names="y x site n")
    script = 'data D: frame=rows outcome="y" {}="n"; ci(mean({} by D.site))'
    weighted, counted = (value(script.format(field, measure), rows=rows) for field in ("weight", "count"))
    assert weighted == counted and weighted.upper == 1
