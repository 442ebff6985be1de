"""Quotas on many scores with P or the quota unknown, against filling the quota person by person."""

import random
from fractions import Fraction

import pytest

from bayesdsl import Session
from tests.support import error


def rows_drawn(seed, size):
    draw = random.Random(seed)
    shift, digits = draw.choice([-1, 0, 1, 2]), draw.choice([1, 5])
    classes = [int(draw.random() < 0.4) for _ in range(size)]
    return [(status, round(draw.gauss(shift * status, 1), digits), draw.randint(0, 1)) for status in classes]


def taken(rows, quota, prevalence, goes_on=lambda row: True):
    """The shares of everyone who are positives, and negatives, in the quota."""
    positives = sum(row[0] for row in rows)
    weights, found = [(1 - prevalence) / (len(rows) - positives), prevalence / positives], [0, 0]
    for score in sorted({row[1] for row in rows}, reverse=True):
        tied = [row for row in rows if row[1] == score]
        size = sum(weights[row[0]] for row in tied)
        for row in filter(goes_on, tied):
            found[row[0]] += weights[row[0]] * min(quota / size, 1)
        if (quota := quota - size) <= 0:
            break
    return found[::-1]


def session_with(rows, folder):
    (folder / "d.csv").write_text("status,x,y\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
    session = Session()
    session.run('data D: file="d.csv" outcome="status"')
    return session


@pytest.mark.parametrize("seed", range(16))
def test_the_base_rates_at_which_a_quota_is_useful(folder, seed):
    rows, quota = rows_drawn(seed, 150), Fraction(random.Random(seed).choice([1, 2, 5, 8]), 10)
    later, goes_on = [("", lambda row: True), (" then D.y >= 1", lambda row: row[2])][seed % 2]
    answer = session_with(rows, folder).ask(f"solve useful(top(D.x, {quota}){later}) for P")
    stretches = [(float(each["lower"]), float(each["upper"])) for case in answer["cases"] for each in case["intervals"]]
    beside = [Fraction(end) + side * Fraction(1, 10**9) for each in stretches for end in each for side in (-1, 1)]
    for prevalence in (x for x in [*beside, *(Fraction(k, 997) for k in range(1, 997, 25))] if 0 < x < 1):
        found, alarms = taken(rows, quota, prevalence, goes_on)
        is_useful = found > alarms and 1 - prevalence - alarms > prevalence - found
        assert is_useful == any(lower < prevalence < upper for lower, upper in stretches)


@pytest.mark.parametrize("quota", ["1/10", "1/2", "1"])
def test_a_sweep_follows_the_edge_exactly(folder, quota):
    rows = rows_drawn(3, 100)
    answer = session_with(rows, folder).ask(f"sweep P * p1(top(D.x, {quota})) for P from .01 to .99 step .01")
    for prevalence, found in answer.tables["sweep"].rows:
        assert found == taken(rows, Fraction(quota), prevalence)[0]


@pytest.mark.parametrize("seed", range(4))
def test_the_quota_that_finds_half_the_positives(folder, seed):
    rows, prevalence = rows_drawn(seed, 150), Fraction(1, 7)
    quota = session_with(rows, folder).ask("1 * (solve p1(top(D.x, q)) == 1/2 + 1/1000 for q at P=1/7)").value
    assert taken(rows, quota, prevalence)[0] == prevalence * Fraction(501, 1000)


def test_no_formula_is_printed_for_it(folder):
    session_with(rows_drawn(3, 100), folder)
    assert "no formula" in error('data D: file="d.csv" outcome="status"; ppv(top(D.x, .1))').message
