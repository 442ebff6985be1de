"""A script from a link is not trusted."""

from playwright.sync_api import expect

from playground.driving.chromium import link_to, served
from tests.playground.browser.visitor import ENDLESS, PLAIN

MARKUP = "<i id=planted>x</i>"


def test_its_text_stays_text(visitor):
    text = f'"{MARKUP}"'
    visitor.open(f"## {MARKUP}\n#' {MARKUP}\n{PLAIN}{text}\n[{text}]\nplot T title={text}\ninclude {text}")
    expect(visitor.answers.locator(".body").get_by_text(MARKUP).first).to_be_visible()
    expect(visitor.answers.locator(".problem")).to_contain_text(MARKUP)
    visitor.page.locator(".cm-lintRange-error").first.hover()
    expect(visitor.page.locator(".cm-diagnostic")).to_contain_text(MARKUP)
    assert visitor.page.locator("#planted").count() == 0


def test_long_work_can_be_stopped_or_edited_away(visitor):
    visitor.page.goto(link_to(PLAIN + "ppv(T)\n" + ENDLESS, visitor.address))
    expect(visitor.status).to_have_text("Working on line 4…")
    visitor.click("Stop")
    expect(visitor.status).to_have_text("Stopped.")
    expect(visitor.answers).to_contain_text("(1/3)")
    expect(visitor.page.get_by_role("button", name="Run again")).to_be_focused()
    visitor.press("Enter")
    expect(visitor.status).to_have_text("Working on line 4…")
    visitor.write("6 * 7")
    expect(visitor.answers).to_contain_text("6 * 7 = 42")


def test_a_small_link_cannot_unpack_to_a_huge_script(visitor):
    visitor.open("1;" * 10_000_000)
    expect(visitor.page.get_by_role("alert")).to_contain_text("too large")


def test_neither_the_page_nor_its_worker_may_reach_another_origin(browser, address, tmp_path):
    attempt = "(url) => fetch(url, {mode: 'no-cors'}).then(() => 'reached', () => 'refused')"
    with served(tmp_path) as other, browser.new_context() as context:
        page = context.new_page()
        page.goto(other)
        assert page.evaluate(attempt, address) == "reached"  # So it is the page's policy that refuses, below.
        with page.expect_worker() as started:
            page.goto(address)
        for place in (page, started.value):
            assert [place.evaluate(attempt, url) for url in (address, other)] == ["reached", "refused"]
