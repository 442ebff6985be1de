import csv
import json
import re
from xml.etree import ElementTree

import pytest

from tests.support import ask, printed

T = "test T: p1=.75 p2=.40; population P=.1; "
LABELS = ["<b>", "[red]", "$x$", "=1+1", "\x1b[31m", "a|b"]
ROWS = 'test S: file="s.csv" id="id" tp="a" fn="b" fp="c" tn="d"; p1(S)'


@pytest.fixture
def awkward(folder):
    (folder / "s.csv").write_text("id,a,b,c,d\n" + "".join(f"{label},1,2,3,4\n" for label in LABELS))
    (folder / "d.csv").write_text("y,$x$ <b>,_u\n1,2,3\n0,1,4\n")


def records(text):
    return [json.loads(line) for line in printed(text, "json")[0].splitlines()]


def test_the_fixed_json_keys():
    number, formula, truth, span, solution, optimum, undefined, rounded = records(
        T
        + (
            "ppv(T)\ntest U; U.q2\nuseful(T)\nP at P=.1 to .2\nsolve useful(U) "
            "for P\nmaximize P where useful(T)\n0/0\nexp(1)"
        )
    )
    assert number.items() >= {"line": 1, "kind": "number", "exact": "5/29", "value": 5 / 29}.items()
    assert formula.items() >= {"line": 2, "kind": "formula", "exact": "1 - U.p2", "value": None}.items()
    assert (truth["kind"], truth["value"]) == ("truth", False)
    assert (span["kind"], span["upper"]) == ("range", {"exact": "1/5", "value": 0.2})
    assert (solution["variable"], solution["cases"][0]["when"]) == ("P", "U.p1 > U.p2")
    assert solution["cases"][0]["intervals"][0].keys() == {"lower", "upper", "lower_closed", "upper_closed"}
    assert (optimum["best"]["exact"], optimum["attained"]) == ("12/17", False)
    assert (undefined["exact"], undefined["value"], rounded["exact"]) == ("undefined", None, None)


def test_text_stays_text_on_a_terminal(awkward):
    output = printed(ROWS)[0]
    assert all(label in output for label in LABELS[:4]) and "\x1b" not in output


def test_text_stays_text_in_json(awkward):
    assert records(ROWS)[-1]["labels"] == LABELS


def test_text_stays_text_in_csv(awkward):
    cells = [cell for row in csv.reader(printed(ROWS + '; -1; "@x"', "csv")[0].splitlines()) for cell in row]
    assert "'=1+1" in cells and "-1" in cells
    assert not any(re.match(r"[=+@]|-\D", cell) for cell in cells)


def test_text_stays_text_in_markdown(awkward):
    output = printed(ROWS, "markdown")[0]
    assert all(escaped in output for escaped in ("&lt;b&gt;", r"\[red\]", r"\$x\$", r"a\|b"))


def test_text_stays_text_in_html_and_its_pictures(awkward):
    page = printed(ROWS + '\ndata D: file="d.csv" outcome="y"; plot roc(D."$x$ <b>", D._u) # <script>', "html")[0]
    assert "<b>" not in page and "<script>" not in page and "&lt;b&gt;" in page
    assert not re.search(r"(src|href)=\"(?!data:)", page)
    drawn = "".join(ElementTree.fromstring(re.search("<svg.*</svg>", page)[0]).itertext())
    assert 'D."$x$ <b>"' in drawn and "D._u" in drawn


def test_mathematics_is_set_for_each_format():
    script = "test T; derive solve ppv(T) > 1/2 for P"
    assert "P·T.p1" in printed(script)[0]
    assert r"\frac{p_{2,T}}{p_{1,T} + p_{2,T}}" in printed(script, "markdown")[0]
    assert (
        "<mfrac><mrow><msub><mi>p</mi><mrow><mn>2</mn><mo>,</mo><mi>T</mi></mrow></msub>" in printed(script, "html")[0]
    )


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
@pytest.mark.parametrize("picture", ["T", "tree(T)"])
def test_a_picture_is_written(folder, picture, suffix, start):
    ask(T + f'plot {picture} as "f.{suffix}"')
    assert [path.read_bytes()[: len(start)] for path in folder.iterdir()] == [start]


def test_the_plot_of_a_test_marks_its_useful_range():
    series = {each["label"]: each["points"] for each in records(T + "plot T")[0]["series"]}
    assert series["ppv"][20] == [0.1, pytest.approx(5 / 29)]
    assert {x for x, _ in series["useful: 0.348 < P < 0.706"]} == {8 / 23, 12 / 17}
    assert [0.5, 0.5] in series["no test"]


@pytest.mark.parametrize(("p1", "p2"), [(0.75, 0.4), (0.2, 0.6)])
def test_the_constant_a_prime_curve_passes_through_the_test(p1, p2):
    curve = next(
        each for each in records(f"test T: p1={p1} p2={p2}; plot roc(T)")[0]["series"] if each["label"].startswith("A'")
    )
    assert min(curve["points"], key=lambda point: abs(point[0] - p2))[1] == pytest.approx(p1, abs=0.01)


def test_the_tree_of_a_hurdle_accounts_for_everyone():
    rows = ask(T + "test U: p1=.8 p2=.5; plot tree(T then U)").table.rows
    leaves = {(path.split(" / ")[1], path.split(" / ")[-1]): count for path, count in rows if ":" in path}
    assert (
        leaves["really positive", "U positive: found"] == 600
        and leaves["really negative", "T negative: cleared"] == 5400
    )
    assert sum(leaves.values()) == 10_000


def test_csv_does_not_lose_the_words_beside_a_table():
    table, aside = printed("test T: p1=3 of 4, p2=1 of 9; evaluate T at P=.2", "csv")
    assert "cannot settle" in aside
    assert "cannot settle" not in table
