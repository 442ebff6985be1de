import random
from fractions import Fraction as F
from math import e, inf, log

import pytest
import sympy
from scipy.optimize import brentq
from scipy.stats import norm

from bayesdsl import Session, Undecided
from tests import soundness
from tests.support import ask, error, share, value, words

T = "test T: p1=.75 p2=.40; population P=.1; "
NORMAL = "scale S: positives=normal(1, 1) negatives=normal(0, 1); population P=.1; "


def closed(a, b):
    return (a, b, True, True)


def between(a, b):
    return (a, b, False, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (T + "solve useful(T) for P", [between(F(8, 23), F(12, 17))]),
        (T + "solve not useful(T) for P", [closed(0, F(8, 23)), closed(F(12, 17), 1)]),
        (T + "solve ppv(T) >= 1/2 for T.p2", [closed(0, F(1, 12))]),
        (T + "solve ppv(T) >= 1/2 for T.specificity", [closed(F(11, 12), 1)]),
        (T + "solve lr_positive(T) > 5 for T.p2", [(0, F(3, 20), True, False)]),
        (T + "solve tp(T) >= 30 for N", [(400, inf, True, False)]),
        (T + "solve selection_ratio(T) == .47 for P", [closed(F(1, 5), F(1, 5))]),
        (T + "solve R_P(T) == .02 for P", []),
        (T + "costs fp=1 fn=10; solve worthwhile(T) for costs.fn", [between(F(24, 5), F(108, 5))]),
        (T + "costs fp=1 fn=10; solve worthwhile(T) for T.cost", [(0, F(29, 100), True, False)]),
        (
            T + ("test U: p1=.5 p2=.5; dependence T, U: cov1=.1 cov2=0; solve p1(T and U) >= 0 for T.p1"),
            [closed(F(1, 5), F(4, 5))],
        ),
        ("test A: p1=.081 p2=0; solve ppv(A) > 1/2 for P", [(0, 1, False, True)]),
        ("unknown x; solve x/x == 1 for x", [(0, 1, False, True)]),
        ("unknown x; solve (x - 1/2)^2 > 0 for x", [(0, F(1, 2), True, False), (F(1, 2), 1, False, True)]),
        ("let r = .3; test T: p1=2*r p2=.1; solve youden(T) > 0 for r", [(F(1, 20), F(1, 2), False, True)]),
        ("solve 1/x < 0 for x", [between(-inf, 0)]),
        ("solve sqrt(x) < 2 for x", [(0, 4, True, False)]),
        ("solve x^2 <= 2 for x", [closed(-sympy.sqrt(2), sympy.sqrt(2))]),
        ("solve x^3 > 2 for x", [between(sympy.cbrt(2), inf)]),
        ("solve (x - 1/3) * (x^41 + x + 1) == 0 and x > 0 for x", [closed(F(1, 3), F(1, 3))]),
    ],
)
def test_exact_solution(text, expected):
    assert value(text) == expected


def tail_ratio_root(ratio, start, stop, sd=1):
    return brentq(lambda c: norm.logsf(c, 1, sd) - norm.logsf(c) - log(ratio), start, stop)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (NORMAL + "solve p2(S >= c) <= .05 for c", [(norm.isf(0.05), inf, True, False)]),
        (NORMAL + "solve useful(S >= c) for c", [between(tail_ratio_root(9, 0, 9), inf)]),
        (NORMAL + "solve ppv(S >= c) > 1 - 1e-20 for c", [between(tail_ratio_root(9e20, 0, 99), inf)]),
        (
            "scale S: positives=normal(1, .5) negatives=normal(0, 1); solve ppv(S >= c) > .2 for c at P=.1",
            [between(tail_ratio_root(2.25, -1, 1, 0.5), tail_ratio_root(2.25, 1, 3, 0.5))],
        ),
        (
            "solve exp(-1e6 * (x - 300)^2) > .5 for x",
            [between(300 - (log(2) / 1e6) ** 0.5, 300 + (log(2) / 1e6) ** 0.5)],
        ),
        ("solve exp(x) > 1 + x for x", [between(-inf, 0), between(0, inf)]),
        ("solve .9^n < .1 for n", [between(log(0.1) / log(0.9), inf)]),
        (T + "solve d_prime(T) > 1 for T.p1", [(norm.cdf(1 + norm.ppf(0.4)), 1, False, True)]),
        (
            "unknown x; solve 3*x^2 - 2*x^3 > .9 for x",
            [(brentq(lambda x: 3 * x**2 - 2 * x**3 - 0.9, 0, 1), 1, False, True)],
        ),
    ],
)
def test_approximate_solution(text, expected):
    assert [tuple(each) for each in value(text)] == [pytest.approx(each, rel=1e-9) for each in expected]
    assert "≈" in words(text)


@pytest.mark.parametrize(
    ("text", "best", "attained", "places"),
    [
        (T + "maximize P where useful(T)", F(12, 17), False, [F(12, 17)]),
        (T + "maximize gain(T) for P", F(7, 40), True, [F(1, 2)]),
        (T + "minimize gain(T) for P", F(-2, 5), True, [0]),
        ("test T: p1=.3 p2=.6; maximize P where useful(T)", None, False, []),
        ("minimize (x^2 - 1)^2 for x", 0, True, [-1, 1]),
        ("minimize (x^2 - 2)^2 for x", 0, True, [-sympy.sqrt(2), sympy.sqrt(2)]),
        ("maximize x/(1 + x^2) for x", F(1, 2), True, [1]),
        ("maximize x^2/(1 + x^2) for x", 1, False, [-inf, inf]),
        ("maximize x", inf, False, [inf]),
        ("minimize 1/x for x where x < 0", -inf, False, [0]),
        ("maximize log(x)/x for x", pytest.approx(1 / e), True, [pytest.approx(e)]),
        (NORMAL + "maximize accuracy(S >= c) for c", pytest.approx(0.901336), True, [pytest.approx(0.5 + log(9))]),
        (NORMAL + "maximize npv(S >= c) for c", pytest.approx(1), False, [-inf]),
    ],
)
def test_optimum(text, best, attained, places):
    found = ask(text)
    assert (found["best"], found["attained"], found["at"]) == (best, attained, places)


def check_optimum(seed):
    """Whether there was anything to check."""
    draw = random.Random(seed)
    objective = f"{draw.choice(['ppv', 'npv', 'gain', 'accuracy', 'f1'])}(A)"
    variable, limit = (
        draw.choice(["P", "A.p2"]),
        f"{draw.choice(['npv', 'accuracy', 'R_P'])}(A) >= {share(draw, ends=False)}",
    )
    general = ask(f"test A; maximize {objective} for {variable} where {limit}")
    values = {name: share(draw, ends=False) for name in ("P", "A.p1", "A.p2")}
    cases = general["cases"] if general.kind == "optima" else [general] * (general["best"] is not None)
    best = [sympy.S(case["best"]).subs(values) for case in cases if case["when"] is None or case["when"].subs(values)]
    rows = ask(
        f"test A: p1={values['A.p1']} p2={values['A.p2']}; population P={values['P']}; "
        f"sweep {objective}, {limit} for {variable} from 0 to 1 step .001"
    ).table.rows
    reached = [score for _, score, allowed in rows if allowed and score is not None]
    assert len(best) <= 1
    if reached:
        assert 0 <= best[0] - max(reached) < 0.02
    return bool(reached)


def test_no_point_beats_an_optimum_with_parameters():
    assert sum(map(check_optimum, range(30))) >= 18


def test_the_useful_range_reads_as_one_case():
    assert (
        "if T.p1 > T.p2: T.p2/(T.p1 + T.p2) < P < T.q2/(T.q1 + T.q2) in odds: 1/T.lr_positive < P/Q < 1/T.lr_negative"
        in words("test T; solve useful(T) for P")
    )


def test_random_conditions_are_solved_soundly():
    tally = soundness.run(range(150), z3_every=3)
    assert tally["degree one: decided"] >= 0.97 * tally["degree one: asked"]
    assert tally["confirmed by z3"] >= 35


def test_two_cubics_whose_roots_cannot_be_ordered_end_the_search():
    condition = "ppv(at_least(2, retest(A, 3))) != .4 and accuracy(at_least(3, retest(A, 3))) != .4"
    assert error(f"test A; solve {condition} for A.p1").message.startswith("undecided")


@pytest.mark.parametrize(
    "claim",
    [
        "accuracy(T) <= 1",
        "ppv(T then U) == (ppv(U) at P=ppv(T))",
        "T.p1 <= T.p2 or ppv(T) > P",
        "p1(T or U) > p1(T and U)",
        "(T.p1 - U.p1)^2 >= 0",
        "not useful(T) or T.p1 > T.p2",
        "exp(T.p1) > 1",
        "sqrt(T.p1 * U.p1) <= (T.p1 + U.p1)/2",
    ],
)
def test_a_true_claim_is_proved(claim):
    assert Session().run(f"test T; test U; assert {claim}") == []


@pytest.mark.parametrize(
    "claim", ["ppv(T) >= P", "3 * T.p1 != T.p2 + 1/7", "abs(T.p1 - .123) + abs(T.p2 - .456) > 1e-6"]
)
def test_a_false_claim_gets_a_counterexample_that_holds_up(claim):
    values = (
        error(f"test T; assert {claim}")
        .message.partition(" at ")[2]
        .replace(" = ", "=")
        .replace(",", "")
        .replace(" and", "")
    )
    assert value(f"test T; {claim} at {values}") is False


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("unknown a; solve exp(x) + a*x > 2 for x", "give a value to a"),
        ("test T; solve d_prime(T) > T.p1 for T.p1", "T.p2"),
        ("unknown a, b; assert exp(a) * exp(b) == exp(a + b)", "give a value"),
        ("solve phi(z(x)) > x for x", "too close"),
    ],
)
def test_what_cannot_be_decided_is_said_so(text, advice):
    found = error(text)
    assert isinstance(found, Undecided)
    assert advice in found.message + found.hint


def check_parses_back(seed):
    """Whether there was anything to check."""
    draw = random.Random(seed)
    a, b = (f"{draw.choice([*soundness.MEASURES, 'a_prime', 'mcc'])}({draw.choice(soundness.PLANS)})" for _ in range(2))
    expression = draw.choice([a, a, f"{a} - {b}", f"-{a}^2", f"{share(draw)}/(2 + {a})", f"({a}) * -({b})"])
    asked = soundness.question(seed)
    text = ask(asked.script({name: x for name, x in asked.fixed.items() if 0 < x < 1}) + expression).to_json()["exact"]
    values = {name: share(draw, 97, ends=False) for name in soundness.INPUTS} | {
        name: x for name, x in asked.fixed.items() if 0 < x < 1
    }
    if text is not None:
        original, again = value(f"{asked.script(values)}[{expression}, {text}]")
        assert again == original or float(again) == pytest.approx(float(original))
    return text is not None


def test_a_printed_formula_parses_back_to_the_same_value():
    assert sum(map(check_parses_back, range(80))) >= 60


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("T.q2", "1 - T.p2"),
        ("ppv(T)", "P*T.p1/(P*T.p1 + Q*T.p2)"),
        ("accuracy(T)", "P*T.p1 + Q*(1 - T.p2)"),
        ("ppv(T) at T.p1=.9 T.p2=.1", "9*P/(8*P + 1)"),
        ("ppv(T) at P=1/2", "T.p1/(T.p1 + T.p2)"),
    ],
)
def test_formulas_look_as_a_person_writes_them(expression, text):
    assert ask(f"test T; {expression}").to_json()["exact"] == text


def check_steps(seed):
    """Whether there was anything to check."""
    draw, asked = random.Random(seed), soundness.question(seed)
    fixed = {name: x for name, x in asked.fixed.items() if 0 < x < 1}
    try:
        steps = ask(f"{asked.script(fixed)}derive {asked.query}").to_json()["steps"]
    except Undecided:
        return False
    conditions = [asked.condition, *(str(step["result"]) for step in steps if step["subject"] is None)]
    for _ in range(12):
        values = {name: share(draw, draw.choice([4, 10, 97]), ends=False) for name in soundness.INPUTS} | fixed
        truths = value(f"{asked.script(values)}[{', '.join(conditions)}]")
        assert len({truth is True for truth in truths}) == 1, (conditions, values)
    return len(conditions) > 1


def test_each_step_of_a_derivation_says_what_the_one_before_says():
    assert sum(map(check_steps, range(60))) >= 45


def test_a_derivation_gives_a_teachers_reasons():
    said = words("test T: p1=.75 p2=.4; derive solve ppv(T) > 1/2 for P")
    places = [
        said.index(part)
        for part in (
            "Bayes' theorem",
            "Multiply both sides",
            "which is positive",
            "Collect",
            "Divide by",
            "Put in",
            "8/23",
        )
    ]
    assert places == sorted(places)
    assert "turn the sign round" in words(
        "test A: p1=.9 p2=.3; test B: p1=.5 p2=.1; derive solve accuracy(B) > accuracy(A) for P"
    )


def test_rounding_does_not_break_a_tie():
    assert value("solve min(x, .5) >= sqrt(.5)^2 for x") == [(0.5, inf, True, False)]
    pair = "test A: p1=.9 p2=.1; test B: p1=.8 p2=.3; dependence A, B: correlation=.3; "
    assert value(pair + "solve accuracy(A then B) != accuracy(B then A) for P") == []


def test_derive_gives_no_letter_two_values():
    script = "population ward: P=.5; " + T
    steps = ask(script + "derive ppv(T) - (ppv(T) in ward)")["steps"]
    assert sympy.S(steps[-1]["result"]) == F(5, 29) - F(15, 23)
    assert "Put in" not in words(script + "derive solve ppv(T) > (ppv(T) in ward) for P")


@pytest.mark.parametrize("seed", [5068, 6022, 9952])
def test_conditions_that_were_once_printed_wrongly(seed):
    assert soundness.run([seed])["printed forms and steps checked"] == 1
