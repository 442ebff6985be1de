"""A script for each feature, at a size that can be scaled."""

import random
from pathlib import Path


def data(rows):
    """Rows with distinct scores, of which three in ten are positive."""
    path = Path(f"rows-{rows}.csv")
    if not path.exists():
        import numpy as np
        import polars as pl

        draw = np.random.default_rng(rows)
        status = draw.random(rows) < 0.3
        pl.DataFrame({"status": status.astype(int), "score": draw.normal(status)}).write_csv(path)
    return f'data D: file="{path}" outcome="status"\n'


def wide_data(rows):
    """With two correlated scores, and a group for every thousand rows."""
    path = Path(f"wide-{rows}.csv")
    if not path.exists():
        import numpy as np
        import polars as pl

        draw = np.random.default_rng(rows)
        status, shared = draw.random(rows) < 0.3, draw.normal(0, 0.6, rows)
        a, b = (draw.normal(shift * status + shared, 0.8) for shift in (1, 2))
        pl.DataFrame(
            {"status": status.astype(int), "a": a, "b": b, "g": draw.integers(rows // 1000, size=rows)}
        ).write_csv(path)
    return f'data D: file="{path}" outcome="status"\n'


def tests(count, priced=False, prevalence=".1"):
    draw = random.Random(count)
    lines = (
        f"test T{n}: p1=.{draw.randint(60, 97)} p2=.{draw.randint(10, 39)}" + f" cost={draw.randint(1, 9)}" * priced
        for n in range(count)
    )
    return (
        "\n".join(lines) + f"\npopulation P={prevalence}" * bool(prevalence) + "\ncosts fp=200 fn=900" * priced + "\n"
    )


def counted_tests(count):
    lines = (f"test T{n}: p1={60 + n} of {100 + n} p2={20 + n} of {200 + 3 * n}\n" for n in range(count))
    return "".join(lines) + "population P=.1\n"


def names(count, joiner=", "):
    return joiner.join(f"T{n}" for n in range(count))


def each(count, query):
    return tests(count) + "\n".join(query.replace("@", f"T{n}") for n in range(count))


def unknown_hurdles(count):
    return "".join(f"test T{n}\n" for n in range(count)) + f"solve useful({names(count, ' then ')}) for P"


def area_and_cut(rows, interval=False):
    return data(rows) + "auc(D.score)\n" + "ci(auc(D.score))\n" * interval + "maximize youden(D.score >= c) for c"


def validation(rows, resamples=2000):
    return data(rows) + f"validate resamples={resamples}: maximize youden(D.score >= c) for c"


def banded_validation():
    counts = "positives=[400000, 1200000, 2400000] negatives=[28000000, 9000000, 3000000]"
    return f"scale S: scores=[1, 2, 3] {counts}\nvalidate maximize youden(S >= c) for c"


def best(count, prevalence=".1"):
    return tests(count, True, prevalence) + f"best {names(count)}"


def vote(count):
    return f"at_least({count // 2}, {names(count)})"


def sweep(rows):
    return tests(1) + f"sweep ppv(T0), npv(T0) for P from 0 to 1 step 1/{rows}"


def cuts(rows):
    return data(rows) + "cuts D.score at P=.1"


def quota(rows):
    return data(rows) + "breakeven top(D.score, .1)"


def area_by_group(rows):
    return wide_data(rows) + "auc(D.a) by D.g"


def cheapest_cuts(rows, count):
    question = "D.a >= a then D.b >= b) for a, b" if count == 2 else "D.a >= a) for a"
    return wide_data(rows) + f"population P=.1; costs fp=1 fn=10; minimize expected_cost({question}"


def subgroups(count):
    lines = [
        "test A: p1=.9 p2=.2 cost=1; test B: p1=.8 p2=.1 cost=5; test C: p1=.95 p2=.02 cost=50",
        "action refer: positives=100 negatives=30; costs fp=200 fn=5000",
        *(f"population T{n}: P={1 + n % 17}% A.p1={70 + n % 23}% B.p2={3 + n % 11}%" for n in range(count)),
        f"population all: mix=[{names(count)}] shares=[{', '.join([f'1/{count}'] * count)}]",
        "hurdle uptake(70%) then A then B then (C else refer)",
    ]
    return "\n".join(lines)


# Each feature with what its size counts and its usual size. It is also run at ten times that.
FEATURES = {
    "script": ("lines", 1000, lambda n: each(n // 2, "ppv(@)")),
    "evaluate": ("tests", 10, lambda n: each(n, "evaluate @")),
    "hurdle": ("stages", 3, lambda n: tests(n) + f"hurdle {names(n, ' then ')}"),
    "at_least": ("tests", 20, lambda n: tests(n) + f"ppv({vote(n)})"),
    "any_dependence": ("tests", 5, lambda n: tests(n) + f"any_dependence(ppv({vote(n)}))"),
    "correlation": (
        "tests",
        5,
        lambda n: tests(n) + f"dependence {names(n)}: correlation=.3\nppv(at_least(2, {names(n)}))",
    ),
    "compare": ("tests", 2, lambda n: tests(n) + f"compare {names(n)}"),
    "solve": ("questions", 10, lambda n: each(n, "solve useful(@) for P")),
    "unknowns": ("hurdles", 2, unknown_hurdles),
    "derive": ("questions", 3, lambda n: each(n, "derive breakeven @")),
    "ranges": ("questions", 10, lambda n: each(n, "gain(@) at P=.1 to .7 @.p1=.6 to .9")),
    "ci": ("questions", 10, lambda n: each(n, "ci(ppv(@)) at @.p1=49 of 89 @.p2=79 of 415")),
    "best": (
        "questions on six tests",
        3,
        lambda n: tests(6, True) + "\n".join(f"best {names(6)} at P={k + 1}%" for k in range(n)),
    ),
    "curves": (
        "questions",
        1,
        lambda n: "\n".join(
            (f"scale S: positives=normal({k + 1}, 2) negatives=normal(0, 1); maximize gain(S >= c) for c at P=.1")
            for k in range(n)
        ),
    ),
    "sweep": ("rows", 10_000, sweep),
    "plot": ("pictures", 1, lambda n: each(n, 'plot @ as "@.png"')),
    "area": ("rows", 100_000, lambda n: area_and_cut(n, interval=True)),
    "cuts": ("rows", 10_000, cuts),
    "breakeven": ("rows", 100_000, lambda n: data(n) + "breakeven D.score\nppv(top(D.score, 5%)) at P=.1"),
    "quota": ("rows", 100_000, quota),
    "by": ("rows", 100_000, area_by_group),
    "two-cuts": ("rows", 10_000, lambda n: cheapest_cuts(n, 2)),
    "subgroups": ("subgroups", 20, subgroups),
    "validate": ("rows", 1000, validation),
}
