import random
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from scipy.stats import beta, norm
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from tests.model.scales.test_empirical import DATA, rows, tied_sample
from tests.model.test_measures import EVERY_RESULT, chance
from tests.support import ask, error, share, value, words

FORT_ORD = "test T: p1=49 of 89, p2=79 of 415; population P=.05; "
COUNTS = [(49, 89, 79, 415), (3, 5, 1, 9), (20, 25, 0, 30), (10, 10, 2, 10), (990, 1000, 3, 100_000)]


def declared(counts):
    return "test T: p1={} of {}, p2={} of {}; ".format(*counts)


@pytest.mark.parametrize("counts", COUNTS)
def test_rates_and_differences_agree_with_statsmodels(counts):
    assert value(declared(counts) + 'ci(T.p2, level=90%, method="wilson")') == pytest.approx(
        proportion_confint(*counts[2:], 0.1, "wilson"), abs=1e-12
    )
    assert value(declared(counts) + 'ci(T.p1, method="exact")') == pytest.approx(
        proportion_confint(*counts[:2], method="beta")
    )
    assert value(declared(counts) + 'ci(youden(T), method="newcombe")') == pytest.approx(
        confint_proportions_2indep(*counts, method="newcomb")
    )


@pytest.mark.parametrize("counts", [COUNTS[0], COUNTS[1], (36, 40, 16, 80)])
def test_likelihood_ratios_agree_with_statsmodels(counts):
    expected = confint_proportions_2indep(*counts, compare="ratio", method="score", correction=False)
    assert value(declared(counts) + 'ci(lr_positive(T), method="koopman")') == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("query", "expected", "method"), [
    ("ci(ppv(T))", (0.103061, 0.165702), "Koopman"), ("ci(min_useful_P(T))", (0.209483, 0.314153), "Koopman"),
    ("ci(ppv(T)) at P=sample_P(T)", proportion_confint(49, 128, method="wilson"), "Wilson"),
    ("ci(npv(T) at P=sample_P(T))", proportion_confint(336, 376, method="wilson"), "Wilson"),
    ("ci(accuracy(T)) at P=sample_P(T)", proportion_confint(385, 504, method="wilson"), "Wilson"),
    ("let f(x) = ci(x); f(1 - T.p1)", proportion_confint(40, 89, method="wilson"), "Wilson"),
])  # fmt: skip
def test_an_interval_is_carried_through(query, expected, method):
    found = ask(FORT_ORD + query)
    assert found.value == pytest.approx(expected, abs=1e-6)
    assert found["method"] == method


def test_anything_else_is_simulated_from_jeffreys_posteriors():
    p1, p2 = beta.rvs(49.5, 40.5, size=10**6, random_state=1), beta.rvs(79.5, 336.5, size=10**6, random_state=2)
    found = ask(FORT_ORD + "ci(accuracy(T))")
    assert found.value == pytest.approx(np.quantile(0.05 * p1 + 0.95 * (1 - p2), [0.025, 0.975]), abs=1e-3)
    assert "simulation" in found["method"] and found.value == value(FORT_ORD + "ci(accuracy(T))")
    assert value(FORT_ORD + "chance(useful(T)) at P=.25") == pytest.approx((p1 > 3 * p2).mean(), abs=0.005)
    assert value(FORT_ORD + "se(a_double_prime(T))") == pytest.approx(0.03076, abs=1e-5)


@pytest.mark.parametrize(
    "measure",
    ["p2", "ppv", "npv", "youden", "lr_positive", "accuracy", "odds_ratio", "d_prime", "a_double_prime", "power_area"],
)
def test_empty_cells_give_honest_intervals(measure):
    script = "test T: tp=8 fn=0 fp=0 tn=9; population P=.01; "
    (lower, upper), observed = value(script + f"ci({measure}(T))"), value(script + f"{measure}(T)")
    assert lower < upper and lower <= observed <= upper


def test_a_report_says_when_the_counts_cannot_settle_it():
    assert "cannot settle" in words(FORT_ORD + "evaluate T at P=.25")
    assert "cannot settle" not in words(FORT_ORD + "evaluate T") and "Koopman" in words(FORT_ORD + "evaluate T")


def placements(y, x):
    wins = (x[y][:, None] > x[~y]) + 0.5 * (x[y][:, None] == x[~y])
    return wins.mean(axis=1), wins.mean(axis=0)


@pytest.mark.parametrize("seed", range(6))
def test_delong_against_every_pair(seed):
    y, x, other = tied_sample(seed)
    (a1, a2), (b1, b2) = placements(y, x), placements(y, other)

    def variance(first, second):
        return first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second)

    sample = rows(y, x=x, other=other)
    assert value(DATA + "se(auc(D.x))", **sample) == pytest.approx(variance(a1, a2) ** 0.5)
    assert value(DATA + 'ci(auc(D.x), method="delong")', **sample) == pytest.approx(
        np.clip(norm.interval(0.95, a1.mean(), variance(a1, a2) ** 0.5), 0, 1)
    )
    gap = abs(a1.mean() - b1.mean())
    assert ask(DATA + "compare D.x, D.other", **sample)["p_value"] == pytest.approx(
        2 * norm.sf(gap / variance(a1 - b1, a2 - b2) ** 0.5)
    )
    unpaired = ask(DATA + DATA.replace("D:", "E:") + "compare D.x, E.other", **sample)["p_value"]
    assert unpaired == pytest.approx(2 * norm.sf(gap / (variance(a1, a2) + variance(b1, b2)) ** 0.5))


def test_perfect_separation_has_an_interval_of_some_width():
    lower, upper = value(DATA + "ci(auc(D.x))", **rows([0] * 9 + [1] * 9, x=list(range(18))))
    assert 0.6 < lower < 0.9 and upper == 1


def test_rates_from_the_same_rows_are_paired():
    y, x, _ = tied_sample(1)
    lower, upper = value(DATA + "ci(p1(D.x >= 0) - p1(D.copy >= 0))", **rows(y, x=x, copy=x))
    assert -lower == pytest.approx(upper) and upper == pytest.approx(1.96**2 / (y.sum() + 1.96**2), rel=1e-3)


def test_the_interval_of_a_quota_keeps_the_quota():
    script = "scale S: scores=[1, 2] positives=[0, 1000] negatives=[900, 100]; population P=.02; "
    assert (
        value(script + "ci(ppv(top(S, 50%)))")[0] > 0.039 and value(script + "ci(ppv(top(S, 50%)))")[1] <= 0.04 + 1e-12
    )
    assert "same value" in words(script + "ci(R_P(top(S, 50%)))")


def test_validation_agrees_with_a_plain_bootstrap():
    y, x, _ = tied_sample(3)
    draw, fresh = np.random.default_rng(0), []
    for _ in range(1500):
        picks = [draw.integers(len(x[group]), size=len(x[group])) for group in (y, ~y)]
        (a, b), (c, d) = ([x[group][at], np.delete(x[group], at)] for group, at in zip((y, ~y), picks, strict=True))
        cuts = np.unique([*a, *c])
        cut = cuts[np.argmax((a[:, None] >= cuts).mean(axis=0) - (c[:, None] >= cuts).mean(axis=0))]
        fresh.append((b >= cut).mean() - (d >= cut).mean())
    query = DATA + "validate maximize youden(D.x >= c) for c"
    found = ask(query, **rows(y, x=x))
    assert found["out_of_bag"] == pytest.approx(np.mean(fresh), abs=0.008)
    assert found["shrinkage"] == pytest.approx(found["apparent"] - found["out_of_bag"]) and found["shrinkage"] > 0
    assert (
        found["out_of_bag"]
        == ask(query, **rows(y, x=x))["out_of_bag"]
        != ask(query.replace("validate", "validate seed=2:"), **rows(y, x=x))["out_of_bag"]
    )


def every_plan(names):
    """Each plan, as a function from a person's results to their call and the tests that they are given."""
    yield from ((lambda results, call=call: (call, "")) for call in (True, False))
    for name in names:
        for ways in product(list(every_plan(names.replace(name, ""))), repeat=2):
            yield lambda results, name=name, ways=ways: (
                ways[results[name]](results)[0],
                name + ways[results[name]](results)[1],
            )


@pytest.mark.parametrize("seed", range(8))
def test_best_equals_a_search_of_every_plan(seed):
    draw = random.Random(seed)
    rates = {name: (F(draw.randint(11, 19), 20), F(draw.randint(1, 9), 20)) for name in "ABC"} | {"D": (1, 1)}
    prices, base_rate = {name: draw.randint(0, 6) for name in "ABC"}, share(draw, ends=False) / 2
    covariance = F(seed % 2, 400)
    people = [
        (
            among,
            results,
            float(
                (base_rate, 1 - base_rate)[among]
                * (
                    chance(results, rates, among)
                    + covariance
                    * (1 if results["A"] == results["B"] else -1)
                    * chance({"C": results["C"]}, rates, among)
                )
            ),
        )
        for among in (0, 1)
        for results in EVERY_RESULT[::2]
    ]
    outcomes = {(0, False): 200, (1, True): 60}

    def cost(plan):
        return sum(
            size * (outcomes.get((among, (end := plan(results))[0]), 0) + sum(map(prices.get, end[1])))
            for among, results, size in people
        )

    script = "".join(f"test {name}: p1={rates[name][0]} p2={rates[name][1]} cost={prices[name]}; " for name in "ABC")
    script += f"costs fn=200 fp=60; dependence A, B: cov1={covariance} cov2={covariance}; "
    found = ask(script + f"best A, B, C at P={base_rate}")
    assert float(found["expected_cost"]) == pytest.approx(min(map(cost, every_plan("ABC"))))
    assert value(script + f"expected_cost({found['plan']}) at P={base_rate}") == found["expected_cost"]
    for piece in ask(script + "best A, B, C")["plans"]:
        for end in (piece["lower"], piece["upper"]):
            assert (
                value(script + f"expected_cost({piece['plan']}) at P={end}")
                == ask(script + f"best A, B, C at P={end}")["expected_cost"]
            )


def test_best_gives_the_cheap_test_first_and_no_test_for_nothing():
    script = (
        "test Cheap: p1=.95 p2=.2 cost=1; test Dear: p1=.99 p2=.01 cost=50; "
        "test Idle: p1=.5 p2=.5; costs fp=500 fn=2000; "
    )
    assert value(script + "best Idle, Dear, Cheap at P=.02") == "Cheap then Dear"
    assert value(script + "best Dear, Cheap at P=1e-6") == "no_one"


def test_an_interval_is_not_carried_through_a_turn_near_its_end():
    # Wilson's interval for 49 of 89 starts at .447, so its ends alone would leave out the turn at .45.
    upper = value(FORT_ORD + "upper(ci(p1(T)))")
    assert value(FORT_ORD + "ci(abs(p1(T) - .45))") == pytest.approx((0, upper - 0.45))


def test_the_costs_of_a_miss_allow_for_prices_and_other_costs():
    script = "test T: p1=.9 p2=.1 cost=.2; population P=.1; costs fp=2 fn=20 tp=8 tn=.5; "
    (found,) = value(script + "solve worthwhile(T) for costs.fn")
    assert found[:2] == (F(211, 18), F(219, 2))  # 8 + (.135 + .2)/.09 and 8 + (1.215 - .2)/.01
    assert "worthwhile if a miss costs between 11.72 and 109.5." in words(script + "evaluate T")
    assert "false alarms" not in words(script + "evaluate T").partition("People")[0]


def test_a_range_keeps_the_doubt_that_holds_at_one_of_its_ends():
    script = "test T: p1=45 of 50 p2=20 of 100; evaluate T at P="  # The lower end lies from 12.8% to 24.6%.
    assert "cannot settle" in words(script + ".2 to .3")
    assert "cannot settle" not in words(script + ".3 to .5")


def test_an_unknown_that_drops_out_at_the_observed_counts_still_matters():
    assert "single value for T.p2" in error("test T: p1=.5; population P=9 of 9; ci(ppv(T))").message


def test_a_correction_does_not_shrink_an_interval():
    lower, upper = value('test T: tp=10 fn=0 fp=0 tn=10; ci(d_prime(T, correction="loglinear"))')
    assert lower < 2 * norm.ppf(10.5 / 11) < upper == float("inf")


def test_validate_expects_no_more_of_a_useless_scale_than_the_base_rate():
    scale = "scale G: scores=[1, 2, 3, 4, 5] positives=[40, 30, 20, 8, 2] negatives=[40, 30, 20, 8, 2]; "
    assert ask(scale + "validate maximize ppv(G >= c) for c at P=1%")["out_of_bag"] <= 0.01


def test_validate_refuses_a_ratio_of_two_cuts_that_few_people_pass():
    scores = {"y": [1, 0] * 30, "a": [(7 * x) % 60 for x in range(60)], "b": [(11 * x) % 60 for x in range(60)]}
    script = (
        'data D: frame=rows outcome="y"; validate resamples=20: maximize {}(D.a >= a then D.b >= b) for a, b at P=1%'
    )
    assert "would flatter" in error(script.format("ppv"), rows=scores).message
    assert ask(script.format("accuracy"), rows=scores)["shrinkage"] > 0
