"""Average precision, partial areas' intervals, and the binormal fit."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.metrics import average_precision_score

from tests.support import ask, error, value

DATA = 'data D: frame=rows outcome="y"\n'


@pytest.mark.parametrize("size", [40, 2000])
@pytest.mark.parametrize("prevalence", [0.5, 0.01])
def test_average_precision_is_at_the_base_rate(size, prevalence):
    y = np.array([1, 0] * size)
    x = np.random.default_rng(size).normal(y, 1).round(1 if size < 100 else 3)
    expected = average_precision_score(y, x, sample_weight=np.where(y, prevalence, 1 - prevalence))
    assert value(DATA + f"average_precision(D.x) at P={prevalence}", rows={"y": y, "x": x}) == pytest.approx(expected)


def test_average_precision_of_curves():
    def precision(cut):
        return 0.01 * stats.norm.sf(cut, 2, 1.5) / (0.01 * stats.norm.sf(cut, 2, 1.5) + 0.99 * stats.norm.sf(cut))

    expected = integrate.quad(lambda cut: precision(cut) * stats.norm.pdf(cut, 2, 1.5), -12, 16, limit=200)[0]
    text = "scale S: positives=normal(2, 1.5) negatives=normal(0, 1); average_precision(S) at P=.01"
    assert value(text) == pytest.approx(expected, rel=1e-6)


def test_the_error_of_a_partial_area_agrees_with_a_bootstrap():
    draw = np.random.default_rng(1)
    positives, negatives = draw.normal(1.2, 1, 600).round(1), draw.normal(0, 1, 900).round(1)

    def partial(first, second):
        cuts = np.append(np.inf, np.unique([*first, *second])[::-1])[:, None]
        grid = np.linspace(0, 0.2, 401)
        return np.trapezoid(np.interp(grid, (second >= cuts).mean(axis=1), (first >= cuts).mean(axis=1)), grid)

    spread = np.std([partial(draw.choice(positives, 600), draw.choice(negatives, 900)) for _ in range(600)])
    rows = {"y": [1] * 600 + [0] * 900, "x": [*positives, *negatives]}
    assert value(DATA + "se(auc(D.x, max_p2=.2))", rows=rows) == pytest.approx(spread, rel=0.1)
    lower, upper = value(DATA + "ci(auc(D.x, max_p2=.2))", rows=rows)
    assert upper - lower == pytest.approx(2 * 1.96 * spread, rel=0.12)
    assert lower < partial(positives, negatives) < upper


def ratings(positives, negatives):
    return f"scale R: scores={list(range(len(positives)))} positives={positives} negatives={negatives}\n"


def test_hanley_and_mcneils_ratings():
    assert value(ratings([3, 2, 2, 11, 33], [33, 6, 6, 11, 2]) + "auc(fit_binormal(R))") == pytest.approx(
        0.911, abs=5e-4
    )


def drawn_ratings(seed):
    draw = np.random.default_rng(seed)
    scores = draw.normal(draw.uniform(-1, 2), draw.uniform(0.7, 1.6), 80), draw.normal(0, 1, 80)
    return [np.histogram(each, [-99, -0.8, 0, 0.6, 1.3, 99])[0] for each in scores]


BADLY_FITTING = np.array([[4, 9, 2, 0, 1], [9, 1, 7, 8, 0]])


@pytest.mark.parametrize("people", [*map(drawn_ratings, range(8)), BADLY_FITTING])
def test_the_fit_is_at_the_peak_of_the_likelihood(people):
    def cost(x):
        edges = np.array([-np.inf, *np.cumsum([x[2], *np.exp(x[3:])]), np.inf])
        chances = np.diff(stats.norm.cdf([(edges - x[0]) / np.exp(x[1]), edges]))
        return -(np.array(people) * np.log(chances + 1e-300)).sum()

    mean, log_sd = optimize.minimize(cost, [0.5, 0, -0.8, -0.3, -0.3, -0.3]).x[:2]
    answer = ask(ratings(*(each.tolist() for each in people)) + "auc(fit_binormal(R))")
    assert answer.value == pytest.approx(stats.norm.cdf(mean / np.hypot(1, np.exp(log_sd))), abs=1e-5)


@pytest.mark.parametrize(
    ("positives", "negatives"),
    [
        ([1, 9], [8, 2]),
        ([0, 0, 9], [8, 2, 0]),
        ([3, 0, 9], [8, 2, 4]),
        ([3, 5, 9], [8, 0, 4]),
        ([0, 6, 2, 1], [9, 3, 0, 3]),
    ],
)
def test_ratings_that_settle_no_curve_are_refused(positives, negatives):
    assert "binormal curve" in error(ratings(positives, negatives) + "auc(fit_binormal(R))").message


@pytest.mark.parametrize("unit", [1, 1 / 3, 1e9])
def test_a_binormal_fit_is_the_same_in_any_unit_of_weight(unit):
    people = [0, 2, 4, 10, 15, 20, 20, 15, 10, 4, 1, 0]
    rows = {"y": [1] * 6 + [0] * 6, "x": [*range(6)] * 2, "w": [each * unit for each in people]}
    area = value('data D: frame=rows outcome="y" weight="w"; auc(fit_binormal(D.x))', rows=rows)
    assert area == pytest.approx(0.9589, abs=1e-4)  # By SciPy's minimize.
