import re
from html import unescape
from xml.etree import ElementTree

import pytest

from bayesdsl.frontends.session import new_interpreter
from bayesdsl.render import html
from bayesdsl.source import Source
from bayesdsl.syntax.prose import passages
from tests.support import printed, words

T = "test T: sensitivity=75% specificity=60%; population P=.1\n"
DOCUMENTS = ["markdown", "html"]


def body(script, format_name):
    """What a reader sees, short of the script that closes a page."""
    output = printed(script, format_name)[0].partition("<h2>The script")[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", output.rpartition("</head>")[2])).split())


def in_order(text, *pieces):
    return re.search(".*".join(map(re.escape, pieces)), text)


@pytest.mark.parametrize("format_name", DOCUMENTS)
def test_a_report_follows_its_script(format_name):
    script = f"## Title\n#' One\n#' paragraph.\n# aside\n{T}## Part\nppv( # inner\nT) # outer\n#' The end."
    text = body(script, format_name)
    assert in_order(text, "Title", "One paragraph.", "sensitivity = 75%", "P = .1", "Part", "0.1724", "The end.")
    assert not re.search("aside|inner|outer", text)


def test_the_first_heading_is_the_title():
    script = "## A <b> title\n## Next\n1"
    assert printed(script, "markdown")[0].startswith("# A &lt;b&gt; title\n\n## Next\n")
    assert "<title>A &lt;b&gt; title</title>" in printed(script, "html")[0]


@pytest.mark.parametrize(
    "line", ["##########", "## ", "## ------", "## ## ##", "### Banner ###", "##x=1", "1 ## beside", "#'", '"## text"']
)
def test_a_rule_or_a_banner_is_no_heading(line):
    assert not list(passages(Source(line)))


def test_a_heading_loses_the_rules_around_it():
    assert [each.text for each in passages(Source("## ---- A - B ---- ##\n  ## C#"))] == ["A - B", "C#"]


@pytest.mark.parametrize("format_name", DOCUMENTS)
def test_an_included_script_stands_in_its_place(folder, format_name):
    (folder / "inputs.bay").write_text("#' From a review.\n" + T)
    (folder / "part.bay").write_text("## Inner\nnpv(T)\n")
    script = '## Title\ninclude "inputs.bay"\nppv(T)\ninclude "part.bay"\n## Outer\naccuracy(T)'
    text = body(script, format_name)
    assert in_order(text, "Title", "From a review.", "75%", "0.1724", "Inner", "0.9558", "Outer", "0.615")
    assert text.count("0.9558") == text.count("Inner") == 1


def test_a_changed_input_is_listed_twice_and_shown_in_its_place():
    text = body(T + "ppv(T)\npopulation P=.5\nppv(T)", "html")
    assert in_order(
        text, "population (from line 1) P = .1", "(from line 3) P = .5", "0.1724", "population P=.5", "0.65"
    )


@pytest.mark.parametrize("mistake", ["nothing", 'include "case.bay"', 'include "missing.bay"'])
def test_a_report_stops_where_the_run_did(folder, mistake):
    script = f"{T}ppv(T)\n{mistake}\n## Unreached\ntest U: p1=.123\n"
    (folder / "case.bay").write_text(f"{mistake}\n")
    text = body(script, "html")
    assert "0.1724" in text and ".123" not in text and "Unreached" not in text


@pytest.mark.parametrize("format_name", DOCUMENTS)
@pytest.mark.parametrize("question", ["evaluate T", "table T", "breakeven T", "compare T, not T", "evaluate [T, T]"])
def test_advice_is_for_the_prompt_alone(question, format_name):
    script = "test T: p1=.75 p2=.4\n" + question
    assert re.search("as in:|ask:", words(script)) and not re.search("as in:|ask:", body(script, format_name))


def test_a_caveat_stays_when_its_advice_goes():
    assert "a miss and a false alarm alike" in body(T + "breakeven T", "html")


def test_markdown_links_the_pictures_that_it_wrote(folder):
    output = printed(T + 'plot T as "a (1).svg" title="[x]"\nplot tree(T) as "b.pdf"', "markdown")[0]
    assert r"![\[x\]](a%20%281%29.svg)" in output and "\n[b.pdf](b.pdf)" in output and "Wrote" not in output


def test_a_program_gets_the_page_that_the_command_prints():
    source = Source(f"## Title\n{T}evaluate T\nplot T")
    assert html.report(new_interpreter().run(source), [source]) == printed(source.text, "html")[0]


def test_a_long_formula_comes_in_pieces_that_can_wrap():
    page = printed("test A; test B; test C; test D; npv(at_least(2, A, B, C, D)); mcc(A and B)", "html")[0]
    pieces = ["".join(ElementTree.fromstring(each).itertext()) for each in re.findall("<math.*?</math>", page)]
    assert sum(map(len, pieces)) > 200 and max(map(len, pieces)) < 60
    assert "".join(pieces).count("(") == "".join(pieces).count(")")


def test_a_share_at_a_cut_that_was_searched_for_shows_no_noise():
    assert "≈50% " in words("scale S: positives=normal(1, 1) negatives=normal(0, 1); zones S: ppv=.5 at P=.1")


def test_a_notebook_shows_prose_among_the_answers():
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output

    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "bayesdsl")
    with capture_output() as captured:
        shell.run_cell_magic("bay", "", "## <First>\n6 * 7\n#' Last")
    shown = " ".join(each.data["text/html"].replace("\n", " ") for each in captured.outputs)
    assert in_order(shown, "<h2>&lt;First&gt;</h2>", "42", "<p>Last</p>")
