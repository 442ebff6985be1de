"""Enough tests that floats screen the moves, against a plain search of every plan."""

import random
from fractions import Fraction
from functools import cache

import pytest

from bayesdsl import Session
from tests.support import share


def least_cost(tests, prevalence, alarm, miss):
    @cache
    def best(left, positives, negatives):
        options = [positives * miss, negatives * alarm]
        for at in left:
            (p1, p2, price), people = tests[at], positives + negatives
            yes = best(left - {at}, positives * p1, negatives * p2)
            no = best(left - {at}, positives * (1 - p1), negatives * (1 - p2))
            options.append(people * price + yes + no)
        return min(options)

    return best(frozenset(range(len(tests))), prevalence, 1 - prevalence)


@pytest.mark.parametrize("kind", ["varied", "alike", "free", "perfect", "a hair apart"])
def test_the_cheapest_plan_over_all_base_rates(kind):
    draw = random.Random(kind)
    tests = [(1 - share(draw, 10, False) / 2, share(draw, 10, False) / 2, draw.randint(5, 30)) for _ in range(6)]
    tests = {
        "varied": tests,
        "alike": tests[:2] * 3,
        "free": [(p1, p2, 0) for p1, p2, _ in tests[:2] * 3],
        "perfect": [(Fraction(1), tests[0][1], 9), (tests[1][0], Fraction(0), 9), *tests[2:]],
        "a hair apart": [(*tests[0][:2], 5 - Fraction(at, 10**30)) for at in range(6)],
    }[kind]
    session = Session()
    session.run("".join(f"test T{at}: p1={x} p2={y} cost={z}\n" for at, (x, y, z) in enumerate(tests)))
    pieces = session.ask("costs fp=200 fn=500; best T0, T1, T2, T3, T4, T5")["plans"]
    assert [each["lower"] for each in pieces] == [0, *(each["upper"] for each in pieces[:-1])]
    for piece in draw.sample(pieces, min(len(pieces), 5)):
        for prevalence in (piece["lower"], piece["upper"]):
            cost = session.ask(f"expected_cost({piece['plan']}) at P={prevalence}").value
            assert cost == least_cost(tests, prevalence, 200, 500)
