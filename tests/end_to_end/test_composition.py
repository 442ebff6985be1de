"""Every measure and query, on every kind of test, in every format."""

import csv
import json
from html.parser import HTMLParser

import pytest

from bayesdsl.model.measures import MEASURES
from tests.support import FORMATS, ask, has_only_notes, printed, value

SETTING = """test Other: p1=.6 p2=.3 cost=1; population P=.2 N=1000; costs fp=3 fn=20
scale G: scores=[1, 2, 3] positives=[5, 5, 30] negatives=[30, 10, 10]
"""
FILES = {
    "rows.csv": "y,x,w\n" + "1,2,1\n" * 3 + "1,1,1\n0,2,1\n" + "0,1,1\n" * 4,
    "each.csv": "a,b,c,d\n30,10,10,40\n1,1,1,2\n",
}
PER_ROW = 'test S: file="each.csv" tp="a" fn="b" fp="c" tn="d"; '

# Each kind declares an X whose rates are 3/4 and 1/5, or can be set to those.
KINDS = {
    "declared": "test X: p1=.75 p2=.2",
    "from counts": "test X: tp=30 fn=10 fp=10 tn=40",
    "unknown": "test X",
    "ranged": "test X: p1=.7 to .8 p2=.1 to .2",
    "combined": "test A: p1=.9 p2=.5; test B: p1=5/6 p2=.4; let X = A then B",
    "dependent": "test A: p1=.8 p2=.3; test B: p1=.9 p2=.5; dependence A, B: cov1=.03 cov2=.05; let X = A and B",
    "cut": "let X = G >= 3",
    "column": 'data D: file="rows.csv" outcome="y"; let X = D.x > 1 and D.w > 0',
    "quota": "let X = top(G, .31)",
    "per row": PER_ROW + "let X = S[1]",
}
QUERIES = [
    "X",
    "table X",
    "hurdle X then Other",
    "breakeven X",
    "compare X, Other",
    "solve ppv(X) > .4 for P",
    "maximize gain(X) for P",
    "minimize P where npv(X) < .9",
    "derive ppv(X)",
    "derive solve npv(X) > .9 for P",
    "derive breakeven X",
    "derive hurdle X then Other",
    "derive maximize gain(X) for P",
    "solve ppv(X) > .4 for odds(P)",
    "maximize accuracy(at_least(k, retest(X, 3))) for k in [1, 2, 3]",
    "useful(X)",
    "sweep ppv(X), useful(X) for P in [.1, .5]",
    "assert accuracy(X) <= 1",
    "posttest(X, not Other)",
    "net_benefit(X, .1)",
    "ppv(X then retest(X))",
    "any_dependence(ppv(X else Other))",
    "ppv(select(X, .1))",
    "best X, Other",
    "ci(ppv(X))",
    "se(youden(X))",
    "chance(worthwhile(X))",
    "plot X",
    "plot roc(X)",
    "plot tree(X then Other)",
    "plot npv(X) for P from 0 to 1 step .1",
    "sample_P(X)",
    "min_useful_P(X)",
]

_NO_COUNTS = dict.fromkeys(["ci(ppv(X))", "se(youden(X))", "chance(worthwhile(X))", "sample_P(X)"], "counts")
_NOT_SINGLE = {"best X, Other": "not a single test", "sample_P(X)": "one sample"}
REFUSALS = {
    "declared": _NO_COUNTS,
    "unknown": _NO_COUNTS
    | dict.fromkeys(["plot X", "plot roc(X)", "plot npv(X) for P from 0 to 1 step .1"], "value for X.p")
    | {"ppv(select(X, .1))": "must know"},
    "ranged": _NO_COUNTS | {"plot roc(X)": "needs a value"},
    "combined": _NO_COUNTS | _NOT_SINGLE,
    "dependent": _NO_COUNTS | _NOT_SINGLE,
    "column": {"best X, Other": "not a single test"},
    "quota": {"min_useful_P(X)": "use breakeven"},
}


@pytest.fixture
def files(folder):
    for name, content in FILES.items():
        (folder / name).write_text(content)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("measure", [each.name for each in MEASURES if each.name not in ("sample_P", "tests_given")])
def test_a_measure_is_the_same_for_every_kind_of_test(files, kind, measure):
    if kind == "quota" and measure.endswith("useful_P"):
        pytest.skip("refused, as the other grid checks")
    expected = value(f"{SETTING}{KINDS['declared']}; {measure}(X)")
    script = f"{SETTING}{KINDS[kind]}; "
    if kind == "unknown":
        text = ask(script + f"{measure}(X)").to_json()
        found = value(f"{SETTING}{KINDS['declared']}; {text['exact'] or text['approximately']}")
    elif kind == "ranged" and isinstance(expected, bool):
        assert value(script + f"{measure}(X)") in (expected, "depends")
        return
    elif kind == "ranged":
        found = value(script + f"min(max({float(expected)!r}, lower({measure}(X))), upper({measure}(X)))")
    else:
        found = value(script + f"{measure}(X)")
    assert float(found) == pytest.approx(float(expected))


class Tags(HTMLParser):
    depth = 0

    def handle_starttag(self, tag, attrs):
        self.depth += tag not in ("meta", "img")

    def handle_endtag(self, tag):
        self.depth -= 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("query", QUERIES)
def test_a_query_answers_in_every_format_or_refuses_for_a_reason(files, kind, query):
    outputs = {name: printed(f"{SETTING}{KINDS[kind]}\n{query}", name) for name in FORMATS}
    for output, errors in outputs.values():
        reason = REFUSALS.get(kind, {}).get(query)
        assert reason in errors if reason else has_only_notes(errors)
        assert bool(output) or errors or query.startswith("assert")
    assert max(map(len, outputs["text"][0].split("\n"))) <= 80
    assert all({"line", "kind"} <= json.loads(line).keys() for line in outputs["json"][0].splitlines())
    for table in outputs["csv"][0].split("\n\n"):
        assert len({len(row) for row in csv.reader(table.splitlines())}) <= 1
    assert outputs["markdown"][0].count("$") % 2 == 0
    page = Tags()
    page.feed(outputs["html"][0])
    assert page.depth == 0


@pytest.mark.parametrize(
    "query", ["S", "ppv(S then Other)", "ci(p1(S))", "assert p1(S) > .4", "sweep mean(ppv(S)) for P in [.1]"]
)
def test_a_whole_list_of_tests(files, query):
    assert printed(SETTING + PER_ROW + query)[1] == ""
