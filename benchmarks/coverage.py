"""How often each default 95% interval holds the true value, beside the usual method: python -m benchmarks.coverage

Each seeded study draws its own true values from a neighbourhood of the stated ones, since the coverage of an interval
for counts jumps about from one true value to the next. Words on the command line choose rows.
"""

import math
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from scipy.stats import beta, norm
from scipy.stats import t as student

from bayesdsl import BayesError, Session

STUDIES = 2000
Z = norm.ppf(0.975)


class Study(NamedTuple):
    truth: float
    ours: tuple | None
    usual: tuple | None


class Row(NamedTuple):
    """Higher is better in every row, so a lower end above the truth flatters the test."""

    quantity: str
    setting: str
    usual: str
    study: Callable[[np.random.Generator], Study]


def near(draw, rate):
    return expit(logit(rate) + draw.uniform(-0.4, 0.4))


def ask(script, **values):
    try:
        return Session().ask(script, **values).value
    except BayesError:  # The measure is undefined for this sample.
        return None


ask_once = cache(ask)


def exact(hits, size):
    return beta.ppf(0.025, hits, size - hits + 1) if hits else 0, beta.ppf(
        0.975, hits + 1, size - hits
    ) if hits < size else 1


def by_logs(a, m, b, n):
    if not a or not b:
        return None
    reach = Z * math.sqrt(1 / a - 1 / m + 1 / b - 1 / n)
    return a * n / (b * m) * math.exp(-reach), a * n / (b * m) * math.exp(reach)


def summed_limits(a, m, b, n):
    return exact(a, m)[0] - exact(b, n)[1], exact(a, m)[1] - exact(b, n)[0]


def hanley(a, m, b, n):
    return ask_once(f'test T: p1={a} of {m}, p2={b} of {n}; ci(a_double_prime(T), method="hanley")')


def of_counts(measure, usual, m, n, p1, p2, draw):
    p1, p2 = near(draw, p1), near(draw, p2)
    a, b = draw.binomial(m, p1), draw.binomial(n, p2)
    truth = ask(f"test T: p1=x p2=y; population P=.1; {measure}(T)", x=p1, y=p2)
    ours = ask_once(f"test T: p1={a} of {m}, p2={b} of {n}; population P=.1; ci({measure}(T))")
    return Study(float(truth), ours, usual and usual(a, m, b, n))


def of_a_chain(tests, size, rate, draw):
    rates = [near(draw, rate) for _ in range(tests)]
    counts = sorted(draw.binomial(size, each) for each in rates)
    return Study(math.prod(rates), ask_once(f"ci({' * '.join(f'({hits} of {size})' for hits in counts)})"), None)


def of_a_counted_base_rate(draw):
    share, p1, p2 = near(draw, 0.1), near(draw, 0.9), near(draw, 0.05)
    script = f"test T: p1={draw.binomial(30, p1)} of 30, p2={draw.binomial(60, p2)} of 60; "
    ours = ask_once(script + f"population P={draw.binomial(60, share)} of 60; ci(ppv(T))")
    return Study(share * p1 / (share * p1 + (1 - share) * p2), ours, None)


def of_a_peak(m, n, people, share, draw):
    """With these costs, the saving is greatest at P = .2."""
    p1, p2 = near(draw, 0.8), near(draw, 0.2)
    script = f"test T: p1={draw.binomial(m, p1)} of {m}, p2={draw.binomial(n, p2)} of {n}; costs fp=1 fn=4; "
    ours = ask_once(script + f"population P={draw.binomial(people, share)} of {people}; ci(saving(T))")
    return Study(min(4 * share, 1 - share) - 4 * share * (1 - p1) - (1 - share) * p2, ours, None)


def of_paired_rates(size, both, first, second, operator, draw):
    cells = np.array([both, first, second, 1 - both - first - second]) * np.exp(draw.uniform(-0.3, 0.3, 4))
    cells /= cells.sum()
    counts = draw.multinomial(size, cells)
    rows = {"y": [1] * 4, "a": [1, 1, 0, 0], "b": [1, 0, 1, 0], "n": counts}
    ours = ask(f'data D: frame=rows outcome="y" count="n"; ci(p1(D.a >= 1) {operator} p1(D.b >= 1))', rows=rows)
    if operator == "/":
        return Study((cells[0] + cells[1]) / (cells[0] + cells[2]), ours, None)
    gap = (counts[1] - counts[2]) / size
    reach = Z * math.sqrt(((counts[1] + counts[2]) / size - gap**2) / size)
    return Study(cells[1] - cells[2], ours, (gap - reach, gap + reach))


def of_two_stages(draw):
    first, second = near(draw, 0.9), near(draw, 0.9)
    a, b = draw.random(40) < first, draw.random(40) < second
    rows = {"y": np.ones(40, int), "a": a, "b": np.where(a & (draw.random(40) < 0.7), b, np.nan)}
    return Study(first * second, ask('data D: frame=rows outcome="y"; ci(p1(D.a == 1 then D.b == 1))', rows=rows), None)


def scores(draw, m, n, area, spread, noise):
    status = np.arange(m + n) < m
    return status, np.where(status, norm.ppf(area) * math.hypot(1, spread) + spread * noise, noise)


def with_delong(query, rows):
    script = 'data D: frame=rows outcome="y"; '
    return ask(script + f"ci({query})", rows=rows), ask(script + f'ci({query}, method="delong")', rows=rows)


def of_an_area(m, n, area, spread, draw):
    area = near(draw, area)
    status, x = scores(draw, m, n, area, spread, draw.normal(size=m + n))
    return Study(area, *with_delong("auc(D.x)", {"y": status, "x": x}))


def of_two_areas(m, n, first, second, correlation, draw):
    first, second = near(draw, first), near(draw, second)
    noise = draw.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], m + n).T
    (status, a), (_, b) = scores(draw, m, n, first, 1, noise[0]), scores(draw, m, n, second, 1, noise[1])
    return Study(first - second, *with_delong("auc(D.a) - auc(D.b)", {"y": status, "a": a, "b": b}))


def of_a_partial_area(m, n, area, spread, width, draw):
    area = near(draw, area)
    status, x = scores(draw, m, n, area, spread, draw.normal(size=m + n))
    curves = f"positives=normal({norm.ppf(area) * math.hypot(1, spread)}, {spread}) negatives=normal(0, 1)"
    ours = ask(f'data D: frame=rows outcome="y"; ci(auc(D.x, max_p2={width}))', rows={"y": status, "x": x})
    return Study(ask(f"scale S: {curves}; auc(S, max_p2={width})"), ours, None)


def of_a_quota(draw):
    status, x = scores(draw, 30, 100, 0.9, 1, draw.normal(size=130))
    truth = ask_once(
        f"scale S: positives=normal({norm.ppf(0.9) * 2**0.5}, 1) negatives=normal(0, 1); p1(top(S, .2)) at P=.1"
    )
    return Study(
        truth, ask('data D: frame=rows outcome="y"; ci(p1(top(D.x, .2))) at P=.1', rows={"y": status, "x": x}), None
    )


def listeners(draw, people, centre, spread):
    hits = draw.binomial(50, expit(draw.normal(centre, spread, people)))
    alarms = draw.binomial(50, expit(draw.normal(-1, 0.5, people)))
    return {"h": hits, "m": 50 - hits, "f": alarms, "c": 50 - alarms}


def of_a_mean(measure, people, centre, spread, draw):
    """The truth is the mean that endless such people would show on these 50 trials."""

    def values(rows):
        if measure == "p1(S)":
            return rows["h"] / 50
        return norm.ppf((rows["h"] + 0.5) / 51) - norm.ppf((rows["f"] + 0.5) / 51)

    truth = (
        _TRUE_MEANS.get((measure, centre)) or values(listeners(np.random.default_rng(0), 10**6, centre, spread)).mean()
    )
    _TRUE_MEANS[measure, centre] = truth
    rows = listeners(draw, people, centre, spread)
    ours = ask(f'test S: frame=rows tp="h" fn="m" fp="f" tn="c"; ci(mean({measure}))', rows=rows)
    reach = student.ppf(0.975, people - 1) * values(rows).std(ddof=1) / people**0.5
    return Study(truth, ours, (values(rows).mean() - reach, values(rows).mean() + reach))


def of_a_true_prevalence(share, people, p2, counted, draw):
    share, p1, p2 = near(draw, share), near(draw, 0.85), near(draw, p2)
    rates = f"p1={draw.binomial(120, p1)} of 120, p2={draw.binomial(counted, p2)} of {counted}"
    flagged = draw.binomial(people, share * p1 + (1 - share) * p2)
    return Study(share, ask(f"test T: {rates}; ci(true_prevalence(T, {flagged} of {people}))"), None)


def of_published_rates(m, n, p1, p2, draw):
    """The abstract gives Wilson's intervals, to a tenth of a percent."""

    def printed(rate, size):
        hits = draw.binomial(size, rate)
        centre, reach = hits + Z**2 / 2, Z * math.sqrt(hits * (size - hits) / size + Z**2 / 4)
        return "{:.1%} ({:.1%} to {:.1%})".format(
            hits / size, *(abs(centre + x * reach) / (size + Z**2) for x in (-1, 1))
        )

    p1, q2 = near(draw, p1), 1 - near(draw, p2)
    script = f"test T: p1={printed(p1, m)}, q2={printed(q2, n)}; population P=.1; ci(ppv(T))"
    return Study(p1 / (p1 + 9 * (1 - q2)), ask_once(script), None)


def of_published_ratios(measure, m, n, p1, p2, draw):
    """The abstract gives both likelihood ratios, with their intervals by logs."""
    p1, p2 = near(draw, p1), near(draw, p2)
    a, b = draw.binomial(m, p1), draw.binomial(n, p2)
    truth = float(ask(f"test T: p1=x p2=y; {measure}(T) at P=.1", x=p1, y=p2))
    if not (0 < a < m and 0 < b < n):
        return Study(truth, None, None)
    ratios = (
        "{:.4f} ({:.4f} to {:.4f})".format(x * n / (y * m), *by_logs(x, m, y, n)) for x, y in ((a, b), (m - a, n - b))
    )
    script = "test T: lr_positive={} lr_negative={}; ".format(*ratios)
    return Study(truth, ask_once(script + f"ci({measure}(T)) at P=.1"), None)


def of_two_studies(joining, m, n, first, second, overlap, draw):
    """The true covariance is declared. It is the share `overlap` of the greatest that the true rates allow."""
    a, b = near(draw, first), near(draw, second)
    covariance = round(overlap * (min(a, b) - a * b), 3)
    both = a * b + covariance
    script = f"test T: p1={draw.binomial(m, a)} of {m}, p2=.1; test U: p1={draw.binomial(n, b)} of {n}, p2=.1; "
    ours = ask_once(script + f"dependence T, U: cov1={covariance} cov2=0; ci(p1(T {joining} U))")
    return Study(both if joining == "then" else a + b - both, ours, None)


def review(draw, studies, spread, p1=0.85, p2=0.15):
    """The true summary rates, and the studies' counts."""
    centres = near(draw, p1), near(draw, p2)
    rates = expit(draw.multivariate_normal(logit(centres), spread**2 * np.array([[1, 0.5], [0.5, 1]]), studies)).T
    sizes = draw.integers(10, 80, studies), draw.integers(30, 400, studies)
    return centres, dict(zip("abmn", [*map(draw.binomial, sizes, rates, strict=True), *sizes], strict=True))


def of_a_review(measure, studies, spread, draw):
    (p1, p2), rows = review(draw, studies, spread)
    script = f'test S: frame=rows tp="a" fp="b" positives="m" negatives="n"; ci({measure}(pool(S)))'
    return Study(p1 if measure == "p1" else p1 - p2, ask(script, rows=rows), None)


def of_a_chosen_cut(size, draw):
    status, x = scores(draw, size, size, 0.75, 1, draw.normal(size=2 * size))
    best = "(maximize youden(D.x >= j) for j)"
    script = f'data D: frame=rows outcome="y"; let c = maximize k for k where youden(D.x >= k) == {best}'
    cut, ends = ask(script + "; [c, ci(youden(D.x >= c))]", rows={"y": status, "x": x})
    return Study(norm.cdf(float(cut)) - norm.cdf(float(cut) - norm.ppf(0.75) * 2**0.5), ends, None)


_TRUE_MEANS = {}
_MEASURES = [
    ("p1", "exact (epiR)", lambda a, m, b, n: exact(a, m)),
    ("youden", "summed limits (epiR)", summed_limits),
    ("lr_positive", "logs (epiR)", by_logs),
    ("npv", "", None),
    ("accuracy", "", None),
    ("d_prime", "", None),
    ("a_double_prime", "Hanley and McNeil", hanley),
    ("power_area", "", None),
]
_COUNTS = [(15, 15, 0.75, 0.4), (15, 15, 0.97, 0.02), (40, 400, 0.95, 0.005)]
_AREAS = [
    (10, 10, 0.9, 1), (20, 20, 0.99, 1), (10, 100, 0.8, 2), (25, 400, 0.9, 2), (50, 50, 0.95, 2), (50, 500, 0.98, 2),
    (200, 400, 0.8, 1), (200, 400, 0.9, 1), (200, 400, 0.95, 2),
]  # fmt: skip
_PAIRS = [(20, 0.85, 0.05, 0.02), (20, 0.5, 0.2, 0.05), (100, 0.9, 0.04, 0.01)]
_AREA_PAIRS = [
    (20, 20, 0.97, 0.9, 0.5),
    (15, 100, 0.95, 0.93, 0.9),
    (50, 50, 0.99, 0.95, 0.5),
    (200, 400, 0.85, 0.8, 0.8),
]
_D_PRIME = 'd_prime(S, correction="loglinear")'
_MEANS = [
    (_D_PRIME, 6, 1, 0.7),
    (_D_PRIME, 20, 2.5, 1),
    ("p1(S)", 6, 0.7, 0.7),
    ("p1(S)", 6, 2.5, 1),
    ("p1(S)", 20, 3.5, 1),
]
ROWS = [
    *(
        Row(f"`{measure}`", "{} + {}, p1 {}, p2 {}".format(*design), name, partial(of_counts, measure, usual, *design))
        for measure, name, usual in _MEASURES
        for design in _COUNTS
    ),
    Row("`p1` of five hurdles", "50 each, p1 0.98", "", partial(of_a_chain, 5, 50, 0.98)),
    Row("`ppv`, P counted too", "30 + 60, P from 60", "", of_a_counted_base_rate),
    Row("`p1` of two stages", "40, a third of the second lost", "", of_two_stages),
    Row("`p1` of a quota", "30 + 100, area 0.9", "", of_a_quota),
    *(
        Row(
            f"paired {word}",
            "{}, discordant {} and {}".format(design[0], *design[2:]),
            usual,
            partial(of_paired_rates, *design, sign),
        )
        for word, sign, usual in (("difference", "-", "Wald"), ("ratio", "/", ""))
        for design in _PAIRS
    ),
    *(
        Row("`auc`", "{} + {}, area {}, spread {}".format(*each), "DeLong (pROC)", partial(of_an_area, *each))
        for each in _AREAS
    ),
    *(
        Row("paired areas", "{} + {}, {} less {}, r {}".format(*each), "DeLong (pROC)", partial(of_two_areas, *each))
        for each in _AREA_PAIRS
    ),
    *(
        Row(
            f"`mean` of `{each[0].partition('(')[0]}`",
            f"{each[1]} rows, p1 near {expit(each[2]):.2f}",
            "plain t",
            partial(of_a_mean, *each),
        )
        for each in _MEANS
    ),
    *(Row("`youden` at a chosen cut", f"{n} + {n}, area 0.75", "", partial(of_a_chosen_cut, n)) for n in (20, 200)),
    *(
        Row("`ppv` from an abstract", "{} + {}, p1 {}, p2 {}".format(*each), "", partial(of_published_rates, *each))
        for each in _COUNTS
    ),
    *(
        Row("`true_prevalence`", "{} in {}; p2 {} from {}".format(*each), "", partial(of_a_true_prevalence, *each))
        for each in (
            (0.001, 300, 0.01, 400),
            (0.005, 3000, 0.01, 400),
            (0.02, 150, 0.01, 100),
            (0.002, 2000, 0.0001, 50),
        )
    ),
    *(
        Row(f"`{name}` of a `pool`", f"{k} studies, spread {spread}", "", partial(of_a_review, name, k, spread))
        for name, spread in (("p1", 0.3), ("p1", 1), ("youden", 0.7))
        for k in (5, 15)
    ),
    *(
        Row("partial area", "{} + {}, area {}, spread {}, to {}".format(*each), "", partial(of_a_partial_area, *each))
        for each in ((20, 20, 0.9, 1, 0.2), (100, 100, 0.75, 1, 0.05), (25, 400, 0.9, 2, 0.1), (500, 500, 0.85, 1, 0.1))
    ),
    *(
        Row(
            f"`{name}` from published ratios",
            "{} + {}, p1 {}, p2 {}".format(*each),
            "",
            partial(of_published_ratios, name, *each),
        )
        for name in ("p1", "accuracy")
        for each in ((30, 60, 0.75, 0.3), (60, 400, 0.9, 0.05))
    ),
    *(
        Row(
            f"`p1(T {joining} U)` with a covariance",
            "studies of {} and {}, p1 {} and {}, {} of its most".format(*each),
            "",
            partial(of_two_studies, joining, *each),
        )
        for joining in ("then", "else")
        for each in ((40, 60, 0.8, 0.7, 0.5), (200, 50, 0.9, 0.85, 0.3), (100, 300, 0.6, 0.6, 0.8))
    ),
    *(
        Row("`saving` near its peak", "{} + {}, P from {}, and truly {}".format(*each), "", partial(of_a_peak, *each))
        for each in ((500, 1000, 100, 0.2), (50, 100, 100, 0.2), (500, 1000, 100, 0.17))
    ),
]


def held(studies, which):
    """Of the studies that give an interval: the share that hold the truth, and the share that flatter the test."""
    found = np.array([(each.truth, *getattr(each, which)) for each in studies if getattr(each, which)], float)
    return np.mean((found[:, 1] <= found[:, 0]) & (found[:, 0] <= found[:, 2])), np.mean(found[:, 1] > found[:, 0])


def line(place, count=STUDIES):
    row, draw = ROWS[place], np.random.default_rng(place)
    studies = [row.study(draw) for _ in range(count)]
    covered, flattering = held(studies, "ours")
    cells = [row.quantity, row.setting, f"{covered:.1%}" + (" (missed)" if covered < 0.93 else "")]
    cells += [f"{flattering:.1%}" + (" (missed)" if flattering > 0.04 else "")]
    pairs = [each for each in studies if each.ours and each.usual]
    widths = [np.mean([ends[1] - ends[0] for ends in side]) for side in list(zip(*pairs, strict=True))[1:]]
    usual = (
        [row.usual, *(f"{each:.1%}" for each in held(studies, "usual")), f"{widths[0] / widths[1]:.2f}"]
        if pairs
        else [""] * 4
    )
    return f"| {' | '.join([*cells, *usual])} |"


if __name__ == "__main__":
    print("| Quantity | Setting | Holds | Flatters | Usual method | Holds | Flatters | Our width over its |")
    print("|---|---|--:|--:|---|--:|--:|--:|")
    chosen = [at for at, row in enumerate(ROWS) if any(word in row.quantity for word in sys.argv[1:] or [""])]
    with ProcessPoolExecutor() as pool:
        for text in pool.map(line, chosen):
            print(text, flush=True)
