"""Many subgroups are worked out at once. The answers must be those that they give one by one."""

import random
from fractions import Fraction

import pytest

from bayesdsl import BayesError, Session, limits
from bayesdsl.model import subgroups

SETTINGS = ["A.p1", "A.specificity", "B.p2", "C.p1", "B.cost", "r", "x", "costs.fn", "costs.tp", "refer.positives"]
PLANS = [
    "A",
    "uptake(r) then A then B then (C else refer)",
    "at_least(2, A, B, C)",
    "exactly(1, A, B, X)",
    "(A at A.p1=(x/2)) else (retest(B) then refer)",
    "uptake(P) then Y",
    "uptake(sensitivity(A)) then (B or X)",
    "A then S >= 2",
]
QUERIES = [
    "evaluate {}",
    "hurdle {}",
    "table {}",
    "compare {}, C",
    "best A, B",
    "hurdle {} at g3.C.p2=.5",
    "evaluate {} at g2.P=.1 to .2",
    "[given({0}, A), tests_given({0}), npv({0}), youden({0})]",
    "any_dependence(p1({}))",
    "solve ppv({}) > .3 for g1.P",
    "saving({}) at costs.fp=k",
    "sweep saving({}) for C.p2 in [0, .5]",
]


def program(seed):
    draw = random.Random(seed)

    def share():
        return draw.choice(["0", "1", *(f"{draw.randint(1, 99)}%" for _ in range(20)), f"{draw.randint(1, 6)}/7"])

    kinds = [draw.sample(SETTINGS, draw.randint(0, 4)) for _ in range(draw.randint(1, 2))]
    count = 14 * len(kinds)
    lines = [
        "unknown k; let r = .7; let x = .5; action refer: positives=3 negatives=1; costs fp=2 fn=30",
        "test A: p1=.9 p2=.2 cost=.1; test B: p1=.8 p2=.1 cost=.2; test C: p1=.95 p2=.02",
        "test X: p1=x, p2=x*x/2; test Y: p1=1 - P/2, p2=A.p2; scale S: scores=[1, 2] positives=[1, 4] negatives=[3, 1]",
        *(
            f"population g{n}: P={share()} N={draw.randint(1, 9)} " + ", ".join(f"{x}={share()}" for x in kind)
            for n in range(count)
            for kind in [kinds[n % len(kinds)]]
        ),
        f"population all: mix=[{', '.join(f'g{n}' for n in range(count))}]",
    ]
    return "\n".join([*lines, QUERIES[seed % len(QUERIES)].format(f"({draw.choice(PLANS)})")])


def outcome(script):
    try:
        return Session().ask(script).to_json()
    except BayesError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(24))
def test_at_once_is_the_same_as_one_by_one(seed, monkeypatch):
    at_once = outcome(program(seed))
    monkeypatch.setattr(limits, "FEWEST_TOGETHER", limits.SUBGROUPS.most + 1)
    assert at_once == outcome(program(seed))


def test_a_mixture_of_many_is_added_up_in_columns(monkeypatch):
    counts, added_up = [], subgroups.added_up
    monkeypatch.setattr(subgroups, "added_up", lambda value, count: counts.append(count) or added_up(value, count))
    lines = [f"population g{n}: P={n}/400 N=1 T.p1={n}/200" for n in range(150)]
    script = ["test T: p1=.5 p2=.1", *lines, f"population mix=[{', '.join(f'g{n}' for n in range(150))}]", "p1(T)"]
    found = Session().ask("\n".join(script)).value
    assert found == Fraction(sum(n * n for n in range(150)), 200 * sum(range(150)))
    assert set(counts) == {128, 22}


def test_a_subgroup_that_is_wrong_is_named_as_it_would_be_alone():
    lines = [f"population g{n}: P=.1 N=1 x={n}/10" for n in range(14)]
    script = ["let x = .5; test T: p1=x p2=.1", *lines, f"population mix=[{', '.join(f'g{n}' for n in range(14))}]"]
    with pytest.raises(BayesError, match=r"T\.p1 must lie from 0 to 1, and 1\.1 does not"):
        Session().ask("\n".join([*script, "ppv(T)"]))
