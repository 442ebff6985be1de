"""Default intervals hold their level. `python -m benchmarks.coverage` is the long run."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import mcnemar

from bayesdsl.model.statistics import intervals
from benchmarks import coverage
from tests.support import ask, error, value, words

DATA = 'data D: frame=rows outcome="y" count="n"; '
PEOPLE = {"h": [110, 130, 150, 170, 190, 100], "m": [90, 70, 50, 30, 10, 100]}
ROWS = 'test S: frame=rows tp="h" fn="m" fp="m" tn="h"; '
D_PRIMES = 2 * stats.norm.ppf(np.array(PEOPLE["h"]) / 200)


def paired(both, first, second, neither):
    return {"y": [1, 1, 1, 1, 0], "a": [1, 1, 0, 0, 0], "b": [1, 0, 1, 0, 0], "n": [both, first, second, neither, 5]}


def t_interval(values):
    return stats.ttest_1samp(values, 0).confidence_interval()


@pytest.mark.parametrize(
    "setting", ["20 + 20, area 0.99, spread 1", "25 + 400, area 0.9, spread 2", "6 rows, p1 near 0.92"]
)
def test_a_short_run_of_a_setting_where_the_usual_method_fails(setting):
    row, draw = next(row for row in coverage.ROWS if row.setting == setting), np.random.default_rng(0)
    studies = [row.study(draw) for _ in range(200)]
    assert coverage.held(studies, "ours")[0] >= 0.93 > coverage.held(studies, "usual")[0]


@pytest.mark.parametrize(("size", "rate"), [(10, 0.99), (15, 0.97), (30, 0.97), (15, 0.9), (100, 0.99)])
def test_rates_and_their_differences_near_an_end_by_enumeration(size, rate):
    counts = range(size - min(size, 12), size + 1)
    single = np.array([intervals.of_rate((x, size), 0.95, None)[:2] for x in counts])
    both = np.array(
        [[intervals.of_difference((x, size), (size - y, size), 0.95, None)[:2] for y in counts] for x in counts]
    )
    held = []
    for true in 1 - (1 - rate) * np.exp(np.linspace(-0.4, 0.4, 21)):
        chances = stats.binom.pmf(counts, size, true)
        inside = [(ends[..., 0] <= x) & (x <= ends[..., 1]) for ends, x in ((single, true), (both, 2 * true - 1))]
        held.append([chances @ inside[0], chances @ inside[1] @ chances])
    assert np.mean(held, axis=0).min() >= 0.93


def test_one_swapped_pair_cannot_beat_perfect_separation():
    swapped = "scale G: scores=[1, 2, 3, 4] positives=[0, 1, 0, 19] negatives=[19, 0, 1, 0]; "
    perfect = "scale G: scores=[1, 2] positives=[0, 20] negatives=[20, 0]; "
    assert value(swapped + "lower(ci(auc(G)))") < value(perfect + "lower(ci(auc(G)))") < 0.92
    assert value(swapped + 'lower(ci(auc(G), method="delong"))') == pytest.approx(0.9906, abs=5e-5)


@pytest.mark.parametrize("area", [0.7, 0.9])
def test_a_large_sample_is_no_wider_than_delong(area):
    study = coverage.of_an_area(200, 400, area, 1, np.random.default_rng(1))
    assert 0.99 < np.ptp(study.ours) / np.ptp(study.usual) < 1.05


@pytest.mark.parametrize("cells", [(8, 3, 0, 2), (20, 0, 0, 0), (30, 7, 2, 11)])
def test_tango_against_a_numerical_score_test(cells):
    _, gains, losses, _ = cells
    size = sum(cells)

    def score(gap):
        def deviance(loss):
            return -stats.multinomial.logpmf(
                [gains, losses, size - gains - losses], size, [loss + gap, loss, 1 - 2 * loss - gap]
            )

        bounds = max(0, -gap) + 1e-12, (1 - gap) / 2 - 1e-12
        loss = optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-12}).x
        return (gains - losses - size * gap) / np.sqrt(size * (2 * loss + gap * (1 - gap)))

    found = ask(DATA + "ci(p1(D.a == 1) - p1(D.b == 1))", rows=paired(*cells))
    assert [score(end) for end in found.value] == pytest.approx([1.96, -1.96], abs=1e-3)
    assert found["method"] == "Tango"
    assert value(DATA + "ci(q1(D.b == 1) - q1(D.a == 1))", rows=paired(*cells)) == pytest.approx(found.value)


def test_a_difference_of_nested_rules_is_a_count():
    found = value(DATA + "ci(p1(D.a == 1) - p1(D.a == 1 then D.b == 1))", rows=paired(30, 7, 2, 11))
    assert found == pytest.approx(value("ci(7 of 50)"))
    assert value(DATA + "upper(ci(p1(D.a == 1 then D.b == 1) / p1(D.a == 1)))", rows=paired(30, 0, 2, 11)) == 1


def test_compare_gives_mcnemar_on_the_same_rows():
    found = ask(DATA + "compare D.a == 1, D.b == 1", rows=paired(30, 9, 2, 11))["mcnemar"][0]
    assert found["p_value"] == pytest.approx(mcnemar([[30, 9], [2, 11]]).pvalue) and found["among"] == "positives"
    assert ask("test A: p1=3 of 9 p2=1 of 9; test B: p1=4 of 9 p2=2 of 9; compare A, B")["mcnemar"] == []


def test_an_area_from_two_rates_is_simulated_and_keeps_the_papers_error():
    script = "test T: p1=49 of 89, p2=79 of 415; "
    assert "simulation" in ask(script + "ci(power_area(T))")["method"]
    assert np.ptp(value(script + 'ci(a_double_prime(T), method="hanley")')) == pytest.approx(3.92 * 0.03076, abs=1e-4)


def test_a_mean_over_people_is_students():
    assert value(ROWS + "ci(mean(d_prime(S)))", rows=PEOPLE) == pytest.approx(t_interval(D_PRIMES))
    assert value(ROWS + "se(mean(d_prime(S)))", rows=PEOPLE) == pytest.approx(stats.sem(D_PRIMES))
    above = 1 - stats.ttest_1samp(D_PRIMES, 0, alternative="greater").pvalue
    assert value(ROWS + "chance(mean(d_prime(S)) > 0)", rows=PEOPLE) == pytest.approx(above, abs=0.003)


def test_means_of_the_same_people_are_paired_and_of_others_are_not():
    gaps = D_PRIMES - (2 * np.array(PEOPLE["h"]) / 200 - 1)
    assert value(ROWS + "ci(mean(d_prime(S)) - mean(youden(S)))", rows=PEOPLE) == pytest.approx(t_interval(gaps))
    script = ROWS + ROWS.replace("S:", "R:").replace("rows", "few") + "ci(mean(d_prime(S)) - mean(d_prime(R)))"
    welch = stats.ttest_ind(D_PRIMES, D_PRIMES[:4], equal_var=False).confidence_interval()
    assert value(script, rows=PEOPLE, few={key: each[:4] for key, each in PEOPLE.items()}) == pytest.approx(welch)


def test_a_corrected_mean_is_finite_and_takes_many_rows():
    hits = np.arange(300) % 7 + 14
    rows, corrected = {"h": hits, "m": 20 - hits}, 2 * stats.norm.ppf((hits + 0.5) / 21)
    assert value(ROWS + 'ci(mean(d_prime(S, correction="loglinear")))', rows=rows) == pytest.approx(
        t_interval(corrected)
    )
    assert "loglinear" in error(ROWS + "ci(mean(d_prime(S)))", rows=rows).hint
    assert "no interval" in error(ROWS + "ci(max(p1(S)))", rows=rows).message


def test_a_mean_carries_what_its_rows_share():
    widths = [np.ptp(value(ROWS + f"ci(mean(ppv(S))) at P={share}", rows=PEOPLE)) for share in (".3", "3 of 10")]
    assert widths[1] > 1.2 * widths[0]


@pytest.mark.parametrize("fields", [
    "ppv=231 of 263, npv=54 of 81, sample_P=258 of 344", "ppv=231 of 263, npv=54 of 81, sample_P=.75",
    "sensitivity=231 of 258, ppv=231 of 263, sample_P=258 of 344", "specificity=54 of 86, npv=54 of 81, sample_P=3/4",
])  # fmt: skip
@pytest.mark.parametrize("query", ["ci(specificity(T))", "ci(lr_negative(T))", "ci(ppv(T)) at P=sample_P(T)"])
def test_one_table_has_one_interval(fields, query):
    assert value(f"test T: {fields}; {query}") == value(f"test T: tp=231 fn=27 fp=32 tn=54; {query}")


def test_a_base_rate_worked_out_from_counts_stays_in_its_domain():
    script = "test T: p1=96 of 100, p2=11 of 100; population P=((23 of 150) - T.p2)/(T.p1 - T.p2); "
    reported = ask(script + "evaluate T")["intervals"]["ppv"]
    assert (reported["lower"], reported["upper"]) == value(script + "ci(ppv(T))") and reported["lower"] == 0


def test_an_undefined_measure_has_no_interval():
    script = "test T: tp=0 fn=9 fp=0 tn=9; population P=.1; "
    assert value(script + "ci(ppv(T))") is None and "ppv" not in ask(script + "evaluate T")["intervals"]


def test_a_correlation_has_an_interval():
    script = "test T: p1=45 of 50, p2=10 of 100; test U: p1=40 of 50, p2=30 of 100; "
    query = "ci(p2(T then U))"
    assert value(script + "dependence T, U: correlation=1e-6; " + query) == pytest.approx(
        value(script + query), abs=1e-3
    )
    assert value(script + "dependence T, U: correlation=.9999; " + query) == pytest.approx(
        value("ci(10 of 100)"), abs=0.01
    )


COUNTED = "test T: p1=45 of 50, p2=10 of 100; test U: p1=40 of 50, p2=30 of 100; "


@pytest.mark.parametrize("script", [
    "test T: sensitivity=96% specificity=89%; population P=7 of 60; evaluate T",
    "test T: p1=.96 p2=.11; test U: p1=1 p2=.9; population P=7 of 60; hurdle T then U",
    "test T: p1=.9 p2=.2; costs fp=1 fn=2; population P=7 of 60; evaluate T",
    "test T: p1=.9 p2=.2; test U: p1=.5 p2=.15; population P=7 of 60; compare T, U",
    COUNTED + "dependence T, U: correlation=.001; evaluate T then U at P=.04",
    COUNTED + "test V: p1=.88 p2=.11; compare T, U, V at P=.3",
    COUNTED + "best T, U at P=.2",
    COUNTED + "evaluate T at P=.11 to .12",
    "test T: p1=5 of 10, p2=4 of 10; evaluate T", "test T: p1=5 of 10, p2=4 of 10; breakeven T",
    "scale G: scores=[1, 2] positives=[4, 6] negatives=[6, 4]; evaluate G at P=.5",
    "scale G: scores=[1, 2] positives=[2, 8] negatives=[8, 2]; zones G: ppv=.75 at P=.5",
])  # fmt: skip
def test_a_verdict_is_no_surer_than_its_counts(script):
    assert "cannot settle" in words(script)


def test_no_counts_and_no_interval_differ():
    script = "scale G: scores=[1, 2, 3] positives=[5, 15, 30] negatives=[30, 15, 5]; population P=.3; "
    assert "whether they settle this is not known" in words(script + "evaluate fit_normal(G) >= 2")
    assert "sampling error of fit_normal(G) is not known" in words(script + "evaluate fit_normal(G)")
    assert "settle" not in words("test T: p1=.5 p2=.4; evaluate T at P=.45")


@pytest.mark.parametrize("freedom", [3, 39, 100, 5000])
def test_students_t(freedom):
    assert intervals.critical_t(0.95, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-7)


LEVELS = [1e-3, 0.5, 0.8, 0.95, 0.999, 1 - 1e-8, 1 - 1e-15]


@pytest.mark.parametrize("level", LEVELS)
def test_students_t_agrees_with_scipy_at_any_level(level):
    for freedom in [1, 1.3, 2, 2.5, 5, 14.9, 29, 31, 38, 100, 600, 1e4, 1e12]:
        assert intervals.critical_t(level, freedom) == pytest.approx(stats.t.isf((1 - level) / 2, freedom), rel=1e-7)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("size", [1, 2, 7, 30, 1000, 10**6, 10**9, 10**12])
def test_each_end_of_an_exact_interval_is_where_scipys_binomial_tail_crosses_the_level(size, level):
    """SciPy's tail has only seven digits for a few hits in a billion. The next test asks for more."""
    tail, near = (1 - level) / 2, np.array([1 - 1e-7, 1 + 1e-7])
    for hits in {0, 1, min(2, size), size // 100, size // 3, size // 2, size - 1, size}:
        lower, upper = intervals.clopper_pearson((hits, size), level)
        below, above = stats.binom.sf(hits - 1, size, np.minimum(lower * near, 1))
        assert below < tail < above if hits else lower == 0
        below, above = stats.binom.cdf(hits, size, np.minimum(upper * near, 1))
        assert below > tail > above if hits < size else upper == 1


def test_an_exact_interval_on_the_most_people_allowed_is_the_normal_or_the_poisson_one():
    size = 10**15
    ends = np.array(intervals.clopper_pearson((size // 2, size), 0.95))
    assert (ends - 0.5) * 2 * size**0.5 == pytest.approx(stats.norm.interval(0.95), rel=1e-6)
    ends = np.array(intervals.clopper_pearson((3, size), 0.95))
    assert ends * size == pytest.approx(stats.gamma.ppf([0.025, 0.975], [3, 4]), rel=1e-11)


@pytest.mark.parametrize("fewer", [0, 1, 5, 14, 400, 10**5, 10**9, 10**12])
def test_mcnemar_agrees_with_scipy_far_into_the_tail(fewer):
    for more in (fewer + 1 + round(gap * (fewer + 1) ** 0.5) for gap in (0, 0.3, 1, 3, 10, 40)):
        expected = min(1, 2 * stats.binom.cdf(fewer, fewer + more, 0.5))
        assert intervals.mcnemar(more, fewer) == pytest.approx(expected, rel=1e-8, abs=0)
