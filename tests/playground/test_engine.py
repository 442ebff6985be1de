"""The page's Python, with no browser."""

import os
import random
import re
import subprocess
import sys

import pytest

from bayesdsl.errors import BayesError
from bayesdsl.source import Source
from bayesdsl.syntax.parser import parse
from playground.building import build
from playground.engine import editing, workspace
from playground.engine.workspace import Workspace
from playground.parts import BuildError
from playground.serving import server_of
from tests.support import ROOT

PLAIN = "test T: p1=.9 p2=.2\npopulation P=.1\n"


@pytest.fixture
def opened(folder):
    def opening():
        own = Workspace(folder / "script", ROOT / "examples")
        own.open()
        return own

    return opening


def shown(own, text):
    """Each card's HTML and each problem, and the lines that had to be run for them."""
    progress, lines = own.begin(text), []
    cards = list(progress["cards"])
    while progress["upcoming"]:
        lines.append(progress["upcoming"]["line"])
        progress = own.advance()
        cards += progress["cards"]
    return cards, progress["problems"], lines


def test_an_edit_runs_only_from_the_first_statement_that_changed(opened):
    own = opened()
    assert shown(own, PLAIN + "ppv(T)\nnpv(T)")[2] == [1, 2, 3, 4]
    assert shown(own, PLAIN + "ppv(T)\naccuracy(T)")[2] == [4]
    assert shown(own, PLAIN.replace(".1", ".2") + "ppv(T)")[2] == [2, 3]


def test_after_any_edits_it_answers_as_a_fresh_run_does(opened):
    lines = [
        *("test T: p1=.8 p2=rate", "test U: p1=7 of 9 p2=2 of 9", "let rate = .3", "let rate = .05", "unknown rate"),
        *("population P=.4", "population ward: P=.6", "use ward", "costs fp=1 fn=9", "dependence T, U: cov1=.01"),
        *("ppv(T)", "ppv(T then U)", "ans", "ans at P=.5", "let last = ans", "last", "evaluate T", "list", "reset"),
        *('save "work.bay"', "ppv(", 'data D: file="data/first-clinic.csv" outcome="status" positive="ill"'),
    ]
    draw, own, script, seen = random.Random(0), opened(), [], []
    for _ in range(300):
        place = draw.randint(0, len(script))
        script[place : place + draw.randint(0, 1)] = [draw.choice(lines)]
        text = PLAIN + "\n".join(script)
        cards, problems, _ = shown(own, text)
        seen.append((text, cards, problems))
        if problems:
            del script[min(problems[0]["line"] - 3, len(script) - 1)]
    assert sum(len(cards) > 2 for _, cards, _ in seen) > 100
    for text, cards, problems in seen:
        assert shown(opened(), text)[:2] == (cards, problems), text


def test_the_statements_above_a_syntax_error_still_run(opened):
    cards, problems, _ = shown(opened(), PLAIN + "ppv(T)\n(1 +\n 2 2)\nnpv(T)\n3 3")
    assert [card["statement"] for card in cards] == ["ppv(T)"] and [each["line"] for each in problems] == [5, 7]


@pytest.mark.parametrize(("typed", "meant"), [("ppv T", "ppv(T)"), ("ppvv(T)", "ppv(T)")])
def test_a_problem_carries_its_correction(opened, typed, meant):
    (problem,) = shown(opened(), PLAIN + typed)[1]
    assert problem["fix"] == {"text": meant, "start": len(PLAIN), "end": len(PLAIN + typed)}


def test_a_text_that_cannot_be_read_always_has_a_problem(opened):
    draw, own, found = random.Random(0), opened(), 0
    for _ in range(400):
        text = "".join(draw.choices(["1", "+", "(", ")", "\n", "\n", ",", "let x =", "?", "# a", ";", "test T:"], k=6))
        try:
            parse(Source(text))
        except BayesError:
            found += 1
            assert shown(own, text)[1], text
    assert found > 100


def test_headings_and_prose_stand_in_their_places_whatever_is_run_again(opened):
    own, text = opened(), "## One\n1\n#' Two\nlet x = 2\nx\n## Three"
    for edited in (text, text + "\n"):
        cards = shown(own, edited)[0]
        assert [card["statement"] or re.sub("<.*?>|\n", "", card["html"]) for card in cards] == [
            "One",
            "1",
            "Two",
            "x",
            "Three",
        ]


def test_an_error_in_an_included_file_is_marked_on_the_include(opened):
    own = opened()
    own.add_file("part.bay", b"\n\n\nnothing")
    (problem,) = shown(own, '1\ninclude "part.bay"')[1]
    assert (problem["start"], problem["end"]) == (2, 20) and problem["message"].startswith("part.bay:4:1")


def test_one_script_leaves_no_file_for_the_next(opened, folder):
    own = opened()
    own.add_file("../mine.csv", b"a")
    assert shown(own, PLAIN + 'save "../left.bay"')[0][0]["downloads"] == [{"name": "left.bay", "text": PLAIN}]
    own.open()
    assert os.listdir(folder) == ["script"] and not (folder / "script/mine.csv").exists()


def test_more_answers_than_a_page_can_hold_are_refused(opened):
    cards, problems, _ = shown(opened(), "1\n" * (workspace.STATEMENTS.most + 5))
    assert len(cards) == workspace.STATEMENTS.most and "statements in the page" in problems[0]["message"]
    cards, problems, _ = shown(opened(), f'let x = "{"<" * 100_000}"\n' + "x\n" * 20)
    assert len(cards) < 10 and "characters of answers" in problems[0]["message"]


def test_each_figure_is_marked_where_javascript_would_count_it():
    text = 'test T: p1=89% (81% to 94%) # 😀 5\nlet x2 = "7" + 1_000 + 2e-3'
    units = text.encode("utf-16-le")
    figures = [each for each in editing.marks(text) if each["kind"] == "number"]
    found = [units[2 * each["start"] : 2 * each["end"]].decode("utf-16-le") for each in figures]
    assert found == ["89%", "81%", "94%", "1_000", "2e-3"]


def test_help_takes_one_word_and_runs_nothing_else():
    assert "ppv(" in editing.help_on("ppv") and editing.help_on("T") is editing.help_on("ppv; 1 + 1") is None


def test_a_new_file_gets_a_free_name_unless_the_script_reads_it():
    assert editing.line_to_read("a.csv", "let D = 1 # a.csv") == 'data D2: file="a.csv" outcome=""'
    assert editing.line_to_read("a.csv", 'data X: file="a.csv"') is None


def test_a_build_does_not_write_over_someone_elses_folder(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BuildError, match="holds other files"):
        build(tmp_path)


def test_a_port_in_use_is_named_before_anything_is_built(tmp_path):
    with server_of(tmp_path) as taken:
        command = [sys.executable, "-m", "playground", "--port", str(taken.server_port)]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and done.stderr.startswith(f"playground: cannot serve on port {taken.server_port}")


def test_without_node_the_build_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"needs Node\.js"):
        build(tmp_path)
