import re

import pytest
from playwright.sync_api import expect

from bayesdsl.frontends.session import new_interpreter
from bayesdsl.render.html import answer_html
from bayesdsl.source import Source
from playground.driving.chromium import settle
from tests.playground.browser.visitor import PLAIN, Visitor
from tests.support import ROOT

EXAMPLES = sorted((ROOT / "examples").glob("*.bay"))
FITS_A_MODEL = re.compile(r"\bpool\(|\bfit_binormal\(")


@pytest.fixture(scope="module")
def regular(browser, address):
    """One visitor for all the examples, so that each library is loaded once."""
    with browser.new_context() as context:
        yield Visitor(context.new_page(), address).open()


def test_it_opens_on_a_verdict_with_its_pictures(visitor):
    visitor.open()
    expect(visitor.answers.locator(".lead").first).to_contain_text("worse than no test")
    expect(visitor.answers.locator(".lead").first).to_be_in_viewport()
    expect(visitor.answers.get_by_role("img").first).to_be_in_viewport()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_in_the_menu_leads_as_it_does_when_installed(regular, path):
    text = path.read_text("utf-8")
    regular.page.locator("#menu").select_option(path.stem)
    expect(regular.editor).to_contain_text(text.split("\n")[0])
    settle(regular.page)
    problems = regular.answers.locator(".problem .message").all_text_contents()
    if FITS_A_MODEL.search(re.sub(r"#.*", "", text)):
        assert len(problems) == 1 and "cannot run in a browser" in problems[0]
        return
    assert problems == [] and regular.status.text_content() == ""
    installed = "".join(map(answer_html, new_interpreter().run(Source(text, path.name, path.parent))))
    leads = regular.page.evaluate(
        """(html) => [document, new DOMParser().parseFromString(html, "text/html")]
             .map((each) => [...each.querySelectorAll(".bayesdsl .lead")].map((lead) => lead.textContent))""",
        installed,
    )
    assert leads[0] == leads[1]


def test_a_symbolic_answer_is_typeset(regular):
    regular.write("test U; solve useful(U) for P")
    assert regular.answers.locator("math mfrac").count() > 0


def test_fitting_a_model_says_plainly_that_it_cannot(regular):
    rows = "".join(f"test S{n}: tp={20 + n} fn={3 + n % 3} fp={9 - n} tn={50 + 7 * n}\n" for n in range(5))
    regular.write(rows + "1 + 1\nsensitivity(pool([S0, S1, S2, S3, S4]))")
    expect(regular.answers).to_contain_text("1 + 1 = 2")
    expect(regular.answers.locator(".problem")).to_contain_text("cannot run in a browser: fitting a model")


def test_deep_brackets_and_long_chains_of_definitions_run(regular):
    regular.write("(" * 190 + "1" + " + 1)" * 190)
    expect(regular.answers).to_contain_text("= 191")
    regular.write("let x0 = 0\n" + "".join(f"let x{n + 1} = x{n} + 1\n" for n in range(990)) + "x990")
    expect(regular.answers).to_contain_text("x990 = 990")


def test_it_says_so_and_recovers_when_the_browsers_stack_runs_out(visitor):
    visitor.open("let x0 = P\n" + "".join(f"let x{n + 1} = x{n} * P + 1\n" for n in range(450)) + "x450")
    expect(visitor.status).to_contain_text("nested too deeply for a browser")
    visitor.write("6 * 7")
    expect(visitor.answers).to_contain_text("6 * 7 = 42")


def test_a_picture_for_a_file_is_shown_and_offered_as_svg(regular):
    regular.write(PLAIN + 'plot T as "rates.png"')
    assert regular.answers.get_by_role("img").count() == 1 and "Wrote" not in regular.answers.text_content()
    name, text = regular.download("Download rates.svg")
    assert name == "rates.svg" and "<svg" in text


def test_the_script_and_its_report_download(regular):
    script = "## Ward 7\n" + PLAIN + "ppv(T)\nplot tree(T)"
    regular.write(script)
    name, text = regular.download("Download the script")
    assert name.endswith(".bay") and text == script
    name, text = regular.download("Download the report")
    assert name.endswith(".html") and text.startswith("<!doctype html>") and "0.3333" in text and "<svg" in text
    regular.write(PLAIN + "ppv(V)")
    regular.click("Download the report")
    expect(regular.page.get_by_role("alert")).to_contain_text("line 3 has a mistake")
