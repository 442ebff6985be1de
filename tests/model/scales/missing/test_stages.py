"""Who is counted, when cells are missing."""

import random
from collections import Counter
from fractions import Fraction as F

import pytest

from tests.support import ask, error, value, words

DATA = 'data D: frame=rows outcome="y"; let A = D.a == 1; let B = D.b == 1; '


def table(text, names="yab"):
    """A word for each row, and a character for each cell."""
    return {name: [None if row[at] == "_" else int(row[at]) for row in text.split()] for at, name in enumerate(names)}


SECOND_STAGE, LOST = table("111 10_ 010 011 00_ 00_"), table("111 111 110 11_ 10_ 10_ 10_ 10_ 010 00_")
GAPS = table("199 188 177 11_ 12_ 033 044 055 088")


@pytest.mark.parametrize(
    "plan", ["A then B", "A and B", "B and A", "B then A", "at_least(2, B, A)", "not (not A else not B)"]
)
def test_a_second_test_given_only_after_a_positive_first(plan):
    assert value(DATA + f"[p1({plan}), q2({plan})]", rows=SECOND_STAGE) == [F(1, 2), F(3, 4)]
    assert value(DATA + f"p1({plan})", rows=LOST) == F(4, 8) * F(2, 3)


@pytest.mark.parametrize("plan", ["A else B", "B or A"])
def test_or_only_after_a_negative_first(plan):
    assert value(DATA + f"p1({plan})", rows=table("11_ 11_ 101 100 000")) == F(3, 4)
    assert "no positive with D.a < 1 has a value for b" in ask(DATA + f"p1({plan})", rows=SECOND_STAGE)["reason"]


@pytest.mark.parametrize("seed", range(10))
def test_each_stage_is_counted_on_those_who_reach_it(seed):
    draw = random.Random(seed)
    people = Counter(tuple(None if draw.random() < 0.1 else draw.randint(0, 1) for _ in "abc") for _ in range(450))
    rows = [[1, *cells, count] for cells, count in people.items()]

    def rate(place, earlier):
        reaching = [row for row in rows if row[place] is not None and all(row[at] == x for at, x in earlier.items())]
        return F(sum(row[4] * row[place] for row in reaching), sum(row[4] for row in reaching))

    a, b = rate(1, {}), rate(2, {1: 1})
    script = DATA.replace('"y"', '"y" count="n"') + "let C = D.c == 1; "
    given = dict(zip("yabcn", map(list, zip(*rows, strict=True)), strict=True))
    assert value(script + "p1(A then B then C)", rows=given) == a * b * rate(3, {1: 1, 2: 1})
    assert value(script + "p1(A then B else C)", rows=given) == a * b + (1 - a) * rate(3, {1: 0})
    assert value(script + "p1(B and A)", rows=given) == a * b
    assert value(script + "let c = 0; p1(D.a >= c then B) at c=1", rows=given) == a * b
    assert value(script + "maximize p1(D.a >= c then B) for c where c > 0", rows=given) == a * b
    lower, upper = value(script + "ci(p1(A then B))", rows=given)
    assert lower < a * b < upper < lower + 0.12


def test_with_no_one_lost_the_interval_is_that_of_the_count():
    assert value(DATA + "ci(p2(A then B))", rows=SECOND_STAGE) == value("ci(1 of 4)")


def test_a_cut_cannot_send_people_to_a_test_that_their_scores_never_got():
    rows = table("191 181 171 160 13_ 12_ 12_ 11_ 080 071 03_ 01_")
    assert value(DATA + "[p1(D.a >= 6 then B), p1(D.a >= 2 then B)]", rows=rows) == [F(3, 8), None]
    assert value(DATA + "maximize p1(D.a >= c then B) for c", rows=rows) == F(3, 8)


@pytest.mark.parametrize(("query", "expected"), [
    ("auc(D.a) - auc(D.b)", 0), ("let x = auc(D.a); let z = auc(D.b); x - z", 0), ("p1(D.a >= 5) - p1(D.b >= 5)", 0),
    ("assert auc(D.a) == auc(D.b); auc(D.a)", F(21, 40)), ("any_dependence(p1(D.a >= 5 and D.b >= 5))", 1),
    ("[auc(D.a), auc(-D.b)]", [F(21, 24), F(3, 24)]),
])  # fmt: skip
def test_one_statement_is_about_one_set_of_people(query, expected):
    assert value(DATA + query, rows=GAPS) == expected


def test_so_is_a_chance():
    assert value(DATA + "chance(p1(D.a >= 5) < p1(D.b >= 5))", rows=GAPS) == pytest.approx(0.5, abs=0.01)


def test_a_later_stage_is_no_rival_of_the_first():
    assert value(DATA + "[p1(A), p1(A then B)]", rows=LOST) == [F(1, 2), F(1, 3)]
    for query in ("compare A, B", "best A, B", "p1(A) - p1(B)"):
        assert "later stage" in error(DATA + query, rows=LOST).hint
    assert ask(DATA + "test U: p1=1 p2=.5; hurdle A then B then U at P=.1", rows=LOST)["p1"] == F(1, 3)


def test_people_are_counted_and_a_blank_outcome_is_not_health():
    rows = {"disease": [1, 0, None, None], "x": [1, 0, 1, 0], "n": [258, 86, 300, 6]}
    said = words('data D: frame=rows outcome="disease" count="n"; p1(D.x > 0)', rows=rows)
    assert "Left out 306 of 650 people, because their disease cell is blank." in said


def test_a_repeated_id_cannot_be_looked_up():
    script, rows = 'test S: frame=rows id="s" tp="a" fn="a" fp="a" tn="a"; ', {"s": list("AAB"), "a": [1, 2, 3]}
    assert '2 rows are named "A"' in error(script + 'p1(S["A"])', rows=rows).message
    assert value(script + 'p1(S["B"])', rows=rows) == F(1, 2)


@pytest.mark.parametrize("declared", [
    "test T: tp=0 fn=0 fp=2 tn=3", "scale G: scores=[0, 1] positives=[0, 0] negatives=[3, 2]; let T = G >= 1",
    'data D: frame=rows outcome="y"; let T = D.a >= 1',
    'data D: frame=rows outcome="w" positive="ill"; let T = D.a >= 1',
    'test S: frame=each tp="tp" fn="tp" fp="fp" tn="tn"; let T = S[2]',
])  # fmt: skip
def test_with_no_positives_what_is_defined_is_given(declared):
    given = {
        "rows": table("01 01 00 00 00", "ya") | {"w": ["well"] * 5},
        "each": {"tp": [4, 0], "fp": [1, 2], "tn": [1, 3]},
    }
    assert value(declared + "; [p1(T), q2(T)]", **given) == [None, F(3, 5)]
    assert "no verdict on T: there are no positives" in words(declared + "; evaluate T at P=.1", **given)
    assert value(declared + "; ci(q2(T))", **given) == pytest.approx(value("ci(3 of 5)"))


def test_a_misspelt_label_is_not_a_file_of_negatives():
    assert (
        "no row has"
        in error('data D: frame=rows outcome="y" positive="cancr"', rows={"y": ["cancer"], "x": [1]}).message
    )


def test_scales_are_not_compared_on_people_whom_one_of_them_selected():
    draw = random.Random(1)
    y = [1] * 200 + [0] * 200
    a = [draw.gauss(each, 1) for each in y]
    b = [
        draw.gauss(each, 1) if draw.random() < (0.95 if x > 0.5 else 0.2) else None
        for each, x in zip(y, a, strict=True)
    ]
    assert (
        "depends on" in error('data D: frame=rows outcome="y"; compare D.a, D.b', rows={"y": y, "a": a, "b": b}).message
    )
