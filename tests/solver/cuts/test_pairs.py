"""Two cuts at once, against trying every pair."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from tests.support import ask

P = Fraction(1, 5)
SETUP = """data D: frame=rows outcome="y" count="n"; scale B: score=D.b cost=3
population P=.2; costs fp=10 fn=70\n"""
# Each plan's call, and whether it gives the second test.
PLANS = {
    "D.a >= s then B >= t": lambda a, b, s, t: (a >= s and b >= t, a >= s),
    "D.a >= s else B >= t": lambda a, b, s, t: (a >= s or b >= t, a < s),
    "D.a >= s and not B >= t": lambda a, b, s, t: (a >= s and b < t, True),
    "D.a >= 30 else (D.a >= s then B >= t)": lambda a, b, s, t: (a >= 30 or (a >= s and b >= t), s <= a < 30),
}
QUERIES = {
    "minimize expected_cost(X) for s, t": lambda p1, p2, price, s: -(70 * P * (1 - p1) + 10 * (1 - P) * p2 + price),
    "maximize youden(X) for s, t": lambda p1, p2, price, s: p1 - p2,
    "maximize ppv(X) for s, t": lambda p1, p2, price, s: P * p1 / (P * p1 + (1 - P) * p2) if p1 + p2 else None,
    "maximize q2(X) for s, t where p1(X) >= .75": lambda p1, p2, price, s: 1 - p2 if 4 * p1 >= 3 else None,
}


def people(draw, size):
    return [(y, draw.randint(0, 30) + 9 * y, draw.randint(0, 30) + 12 * y, draw.randint(1, 3)) for y in [1, 0] * size]


def columns(rows):
    return dict(zip("yabn", map(list, zip(*rows, strict=True)), strict=True))


def by_brute_force(rows, plan, score):
    found = {}
    sizes = {y: sum(row[3] for row in rows if row[0] == y) for y in (0, 1)}
    for s, t in itertools.product(*({row[at] for row in rows} | {math.inf} for at in (1, 2))):
        called, given = (
            {
                y: Fraction(sum(n for own, a, b, n in rows if own == y and plan(a, b, s, t)[at]), sizes[y])
                for y in (0, 1)
            }
            for at in (0, 1)
        )
        if (each := score(called[1], called[0], 3 * (P * given[1] + (1 - P) * given[0]), s)) is not None:
            found[s, t] = each
    best = max(found.values(), default=None)
    return best, {pair for pair, each in found.items() if each == best}


def pairs_in(answer, rows):
    pairs = set(map(tuple, answer["at"]))
    for box in answer["intervals"]:
        sides = zip((1, 2), (box, box["second"]["intervals"][0]), strict=True)
        ranges = (
            [x for x in {row[at] for row in rows} | {math.inf} if y["lower"] <= x <= y["upper"]] for at, y in sides
        )
        pairs |= set(itertools.product(*ranges))
    return pairs


@pytest.mark.parametrize(("plan", "query"), list(itertools.product(PLANS, QUERIES)))
def test_the_best_value_and_every_tie(plan, query):
    rows = people(random.Random(plan + query), 40)
    best, pairs = by_brute_force(rows, PLANS[plan], QUERIES[query])
    answer = ask(SETUP + query.replace("X", plan), rows=columns(rows))
    assert answer["best"] == (None if best is None else abs(best) if "minimize" in query else best)
    assert pairs_in(answer, rows) == pairs


@pytest.mark.parametrize(("fp", "fn"), [(10**30, 70), (10, 10**30)])
@pytest.mark.parametrize("joiner", ["then", "else"])
def test_a_huge_cost_hides_no_other(fp, fn, joiner):
    draw = np.random.default_rng(3)
    y = np.arange(2000) % 2
    a, b = draw.normal(4 * y, 1), draw.normal(4 * y, 1)
    # `then` calls those who pass both cuts, and `else` all but those who fail both.
    across, up = (((np.append(x, np.inf)[:, None] <= x) == (joiner == "then")).astype(float) for x in (a, b))
    both = ((across[:, y == each] @ up[:, y == each].T).astype(int) for each in (0, 1))
    alarms, found = (each if joiner == "then" else 1000 - each for each in both)
    counts = np.unique(alarms * 1001 + found).tolist()
    least = min(fp * (1 - P) * (each // 1001) + fn * P * (1000 - each % 1001) for each in counts) / 1000
    text = f"""data D: frame=rows outcome="y"; population P=.2; costs fp={fp} fn={fn}
        minimize expected_cost(D.a >= s {joiner} D.b >= t) for s, t"""
    assert ask(text, rows={"y": y, "a": a, "b": b})["best"] == least


def test_many_distinct_scores():
    draw = np.random.default_rng(5)
    y = (draw.random(1500) < 0.3).astype(int)
    a, b = draw.normal(y, 1), draw.normal(1.5 * y, 1)
    grid = np.zeros((1500, 1500))
    grid[(-a).argsort().argsort(), (-b).argsort().argsort()] = np.where(y, 1 / y.sum(), -1 / (1 - y).sum())
    text = 'data D: frame=rows outcome="y"; maximize youden(D.a >= s and D.b >= t) for s, t'
    assert ask(text, rows={"y": y, "a": a, "b": b}).value == pytest.approx(grid.cumsum(0).cumsum(1).max())


def test_a_later_stage_with_gaps_and_two_cuts_on_one_scale():
    rows = columns(people(random.Random(1), 9))
    rows["b"][:4] = None, 7, 20, None
    for plan in ("D.a >= s then B >= t", "D.a >= t else (D.a >= s then B >= 20)"):
        scores = sorted({*rows["a"], *filter(None, rows["b"]), 0, 99})
        query = f"minimize expected_cost({plan}) for s"
        listed = ask(SETUP + query + " in scores, t in scores", rows=rows, scores=scores)
        assert ask(SETUP + query + ", t", rows=rows).value == listed.value


def test_validate_agrees_with_a_plain_bootstrap():
    draw = np.random.default_rng(2)
    a, b = (draw.normal([[0], [1]], 1, (2, 25)).round(1) for _ in range(2))
    found = []
    for _ in range(1500):
        times = draw.multinomial(25, [1 / 25] * 25, 2)
        across, up = np.unique(a[times > 0]), np.unique(b[times > 0])
        passes = (a >= across[:, None, None, None]) & (b >= up[:, None, None])
        youden = np.diff((passes * times).sum(axis=3), axis=2)[..., 0]
        best = passes[tuple(draw.choice(np.argwhere(youden == youden.max())))]
        found.append(np.diff((best & (times == 0)).sum(axis=1) / (times == 0).sum(axis=1))[0])
    text = 'data D: frame=rows outcome="y"; validate maximize youden(D.a >= s and D.b >= t) for s, t'
    answer = ask(text, rows={"y": [0] * 25 + [1] * 25, "a": a.ravel(), "b": b.ravel()})
    assert answer["out_of_bag"] == pytest.approx(np.mean(found), abs=3.5 * np.std(found) / 200**0.5)
    assert answer["apparent"] > answer["out_of_bag"]
