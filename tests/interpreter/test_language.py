"""The rules of the language. Each expected value is worked out by hand or printed in one of the two papers."""

from fractions import Fraction as F
from math import inf

import lark
import pytest

from bayesdsl import BayesError, Session
from bayesdsl.syntax.grammar import grammar_text
from tests.support import ask, value, words

T = "test T: p1=.75 p2=.40; population P=.1; "
THREE = "test A: p1=.9 p2=.2; test B: p1=.8 p2=.3; test C: p1=.7 p2=.1; "


def test_the_grammar_has_no_conflicts():
    assert lark.Lark(grammar_text(), parser="lalr", lexer="basic", strict=True).parse("1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".1 + .2 == .3", True),
        ("75% + 3/4 + 7.5e-1 + 75\xa0%", 3),
        ("10_000", 10000),
        ("49 of 89", F(49, 89)),
        ("-2^2", -4),
        ("2^-1", F(1, 2)),
        ("2^3^2", 512),
        ("1 - 2 - 3", -4),
        ("8/4/2", 1),
        ("1 < 2 < 2", False),
        ("6 − 2 × 2 · 1 ≥ 2", True),
        ("1/2 = .5", True),
        ("1 ≠ 1", False),
        ("1 +\n 2", 3),
        ("(1\n + 2) # three", 3),
        ("1/0", inf),
        ("-1/0", -inf),
        ("0/0", None),
        ("inf - inf", None),
        ("0 * inf", None),
        ("1/inf", 0),
        ("0/0 > 1", None),
        ("0/0 > 1 or true", True),
        ("0/0 > 1 and false", False),
        ("not 0/0 > 1", None),
        ("sqrt(9/4)", F(3, 2)),
        ("8^(2/3)", 4),
        ("sqrt(2)^2 == 2", True),
        ("log(0)", -inf),
        ("z(1)", inf),
        ("phi(0)", F(1, 2)),
        ("round(2.5)", 3),
        ("round(-.125, 2)", F(-13, 100)),
        ("odds(.2)", F(1, 4)),
        ("[3, 4][1]", 3),
        ("mean([1, 2, 6])", 3),
        ("sd([1, 3, 5])", 2),
        ("max([1, 5], 3)", 5),
        ("[1, 2] * 2", [2, 4]),
        ("2 + 3; ans * 2", 10),
        ("2; let a = ans; 7; a", 2),
        ("let best = 3; let step = 2; 1 + best * step", 7),
        ("let ppv = 2; ppv", 2),
        ("let Größe = 1; let 检测 = 2; let परीक्षण = 3; Größe + 检测 + परीक्षण", 6),
        ("let order = 1; let a = 2; a + order", 3),
        ("TEST T: Sensitivity = 75 %, P2 = 0.40\nPopulation prevalence=1/10\nPPV(T)", F(5, 29)),
        (T + "T.H_P", F(5, 29)),
        (T + "accuracy(T)", F(123, 200)),
        (T + "ppv(T) at P=.5", F(15, 23)),
        (T + "ppv(T) at P=ppv(T)", F(25, 89)),
        (T + "(ppv(T) at P=1/2) - ppv(T)", F(15, 23) - F(5, 29)),
        (T + "ppv(T) at T.specificity=.9 Q=.5", F(15, 17)),
        (T + "let margin(t) = ppv(t) - P; margin(T)", F(5, 29) - F(1, 10)),
        (T + "population ward: P=.5; population P=.2; ppv(T) in ward", F(15, 23)),
        (T + "population a: P=.5; population b: P=.9; use a; P", F(1, 2)),
        (T + "population flagged: P=(ppv(T) at P=.1); P", F(5, 29)),
        ("test T: tp=49 fn=40 fp=79 tn=336; [T.p1, T.p2, sample_P(T)]", [F(49, 89), F(79, 415), F(89, 504)]),
        ("test T: lr_positive=8 lr_negative=2/9; [T.p1, T.p2]", [F(4, 5), F(1, 10)]),
        ("test T: lr_positive=inf lr_negative=.2; [T.p1, T.p2]", [F(4, 5), 0]),
        ("test T: sensitivity=.8 lr_positive=4; T.p2", F(1, 5)),
        ("test T: ppv=80% npv=90% sample_P=38%; [T.p1, T.p2]", [F(16, 19), F(4, 31)]),
        ("test T: p1=.9 p2=.1; population P=.1; [ppv(T) > .5, ppv(T) == .5]", [False, True]),
        ("test T: p1=.3 p2=.6; max_useful_P(T)", None),
        ("test T: p1=.081 p2=0; [lr_positive(T), ppv(T) at P=0]", [inf, None]),
        (THREE + "let H = A then B; test B: p1=.5 p2=.5; H.p1", F(9, 20)),
        (THREE + "p1((A and B) or (A and C))", F(423, 500)),
        (THREE + "p2(A then B else C)", F(7, 50)),
        (THREE + "p1(retest(A) and retest(A))", F(81, 100)),
        (THREE + "let R = retest(A); p1((R and B) or R)", F(9, 10)),
        ("test A: p1=.69 p2=.1; posttest(A, not retest(A), not retest(A)) at P=.4", F(22103, 62603)),
        ("posttest(lr=3.12) at P=.36", F(351, 551)),
        ("bayes([.2, .3, .5], [.5, .1, .2])[3]", F(10, 23)),
        (
            T + ("costs fp=1 fn=10; [expected_cost(T), worthwhile(T), net_benefit(T, .1), costs.fn]"),
            [F(61, 100), True, F(7, 200), 10],
        ),
        (
            "test T: p1=.75 p2=.25 cost=1; test U: p1=.9 p2=.1 cost=20; costs fp=0 fn=0; "
            "expected_cost([T then U, T and U, T else U]) at P=.1",
            [7, 21, 15],
        ),
        ("test T: p1=.75 p2=.4; test Bad: p1=.2 p2=.8; a_prime([T, Bad, no_one])", [F(61, 80), F(1, 8), None]),
    ],
)
def test_value(text, expected):
    found = value(text)
    assert found == expected
    assert isinstance(found, float) == isinstance(expected, float)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("test T: p1=.75 p2=.4; d_prime(T)", 0.927837),
        ("test T: p1=.75 p2=.4; a_double_prime(T)", 0.753368),
        ("a_double_prime(.66) - .66", -0.028302),
        ("a_double_prime(.34)", 0.368302),
        ("test T: p1=.5 p2=.25; power_d_prime(T)", 0.600643),
        ("test T: p1=.25 p2=.5; power_d_prime(T)", -0.600643),
        ("test T: p1=.5 p2=.25; power_area(T)", 0.666667),
        ('test T: p1=10 of 10, p2=2 of 10; d_prime(T, correction="loglinear")', 2.438480),
        (".999^10000", 0.0000451733),
    ],
)
def test_approximate_value(text, expected):
    assert value(text) == pytest.approx(expected, rel=2e-5)
    assert "≈" in words(text)


def test_the_first_line_says_what_a_clinician_needs():
    said = words("test T: p1=.75 p2=.40; population P=.1; hurdle T then U")
    for fact in (
        "worse than no test",
        "61.5%",
        "90%",
        "5/29",
        "8/23 < P < 12/17",
        "4.8 and 21.6",
        "for example with a sensitivity of 80% and a specificity of 85%",
    ):
        assert fact in said
    assert "U.lr_positive > 4.8" in said  # .1 * .75 * p1 > .9 * .4 * p2
    assert "independent" in said and "U was not declared" in said


def test_with_costs_the_verdict_leads_with_them():
    assert words(T + "costs fp=1 fn=10; evaluate T").startswith("With your costs, at P = 10%, T is worthwhile")
    assert "(4/79 < P < 6/31)" in words(T + "costs fp=1 fn=10; evaluate T")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (".99999", "0.99999"),
        ("5000000/259", "19305.02"),
        (".499999", "0.499999"),
        ("1e-9", "1e-9"),
        ("1/3", "0.3333 (1/3)"),
        ("[.12341, .12342]", "0.12341"),
        ("test T: p1=1 p2=1e-7; evaluate T at P=.5", "99.99999%"),
        ("test T: p1=.90001 p2=.1; evaluate T at P=.1", "90.0001%"),
    ],
)
def test_rounding_hides_no_near_miss(text, shown):
    assert shown in words(text)


def test_an_answer_names_its_assumptions():
    notes = " ".join(ask(THREE + "population ward: P=.3; ppv(A then B)").notes)
    assert "30%" in notes and "ward" in notes and "independent" in notes
    assert ask(THREE + "population P=.3; p1(A)").notes == []


def test_a_failed_statement_changes_nothing(folder):
    (folder / "half.bay").write_text("test T: p1=.1 p2=.1\n1 +* 2")
    (folder / "late.bay").write_text("test T: p1=.1 p2=.1\nassert false")
    session = Session()
    session.run(T + "let a = 1; let b = a")
    for text in (
        "test T: p1=2",
        "population P=7",
        "let a = b",
        'include "half.bay"',
        'include "late.bay"',
        "hurdle W then W",
    ):
        with pytest.raises(BayesError):
            session.run(text)
    assert session.ask("[ppv(T), b]").value == [F(5, 29), 1]
    assert not any("W" in line for line in session.ask("list").value)


def test_an_include_is_relative_to_the_including_file(folder):
    (folder / "lib").mkdir()
    (folder / "lib" / "outer.bay").write_text('include "inner.bay"')
    (folder / "lib" / "inner.bay").write_text("let a = 4")
    assert value("include “lib/outer.bay”; a") == 4


def test_a_function_may_name_a_population():
    assert value("population a: P=.1; population P=.5; let h(t) = ppv(t) in a; test T: p1=.8 p2=.1; h(T)") == F(8, 17)


def test_each_call_of_a_function_has_its_own_retest():
    script = THREE + "let twice(t) = t then retest(t); let R = retest(A); let again(t) = t and R; "
    assert value(script + "p1(twice(twice(A)))") == F(9, 10) ** 4
    assert value(script + "p1(again(B) or again(C))") == F(9, 10) * (1 - F(2, 10) * F(3, 10))


def test_ans_keeps_what_lies_behind_it():
    counts = "test U: p1=49 of 89 p2=79 of 415; test V: p1=30 of 40 p2=10 of 60; "
    assert value(counts + "p1(U); ci(p1(V) - ans)") == value(counts + "ci(p1(V) - p1(U))")
    koopman = (2.18316, 3.77365)  # For U's likelihood ratio.
    assert value(counts + "ppv(U) at P=.1; ci(ans)") == pytest.approx([lr / (lr + 9) for lr in koopman], abs=1e-5)
    assert value(THREE + "p1(A then B); any_dependence(ans)") == (F(7, 10), F(8, 10))
    assert value("test U; ppv(U); ans at P=.5 U.p1=.9 U.p2=.1") == F(9, 10)
    with pytest.raises(BayesError, match="changed since ans"):
        value(T + "ppv(T); test T: p1=1 p2=0; ans at P=.3")
    with pytest.raises(BayesError, match="changed since ans"):
        value(counts + "p1(U); test U: p1=1 of 2 p2=1 of 9; ci(ans)")
    assert value("population ward: P=.5; " + T + "ppv(T); ans in ward") == F(15, 23)


def test_a_long_sweep_makes_no_claim_that_holds_for_one_row_only():
    scale = "scale H: scores=[1, 2, 3] positives=[1, 3, 6] negatives=[6, 3, 1]; "
    assert "of those with" not in words(scale + "sweep ppv(top(H, .2)) for P from .1 to .5 step .01")
    pair = THREE + "let k = 0; dependence A, B: cov1=k cov2=0; "
    assert words(pair + "sweep p1(A then B) for k from 0 to .04 step .001").count("covariances") <= 1


def test_a_quota_is_named_as_it_was_typed():
    scale = "scale H: scores=[1, 2, 3] positives=[1, 3, 6] negatives=[6, 3, 1]; "
    assert "top(H, 30%) alone is" in words(scale + T + "hurdle top(H, 30%) then T")


def test_a_long_chain_of_hurdles_is_read_back():
    names = [f"T{n}" for n in range(40)]
    report = words(T + "".join(f"test {name}: p1=.99 p2=.9; " for name in names) + "hurdle " + " then ".join(names))
    assert "T38 and T39 in turn" in report
