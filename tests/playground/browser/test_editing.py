from playwright.sync_api import expect

from playground.driving.chromium import settle
from tests.playground.browser.visitor import PLAIN

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def test_the_answers_and_pictures_follow_a_drag_which_is_undone_in_one_step(visitor):
    visitor.open(script := PLAIN + "ppv(T)\nplot tree(T)\nplot T")
    before = [each.inner_html() for each in visitor.answers.get_by_role("img").all()]
    mouse, (x, y) = visitor.page.mouse, visitor.middle_of("10%")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 52, y, steps=6)
    expect(visitor.answers).to_contain_text("(9/17)")  # .9 * .2 / (.9 * .2 + .2 * .8), before the button is let go.
    mouse.up()
    settle(visitor.page)
    after = [each.inner_html() for each in visitor.answers.get_by_role("img").all()]
    assert visitor.script == script.replace("10%", "20%") and len(after) == 2 and not set(before) & set(after)
    visitor.press("ControlOrMeta+z")
    assert visitor.script == script
    expect(visitor.answers).to_contain_text("(1/3)")


def test_a_nudged_number_keeps_its_form_and_its_bounds(visitor):
    visitor.open()
    for old, key, new in [
        (".1", "Alt+ArrowUp", ".11"),
        ("0.29", "Alt+ArrowUp", "0.30"),
        (".95", "Alt+Shift+ArrowUp", "1.00"),
        ("95%", "Alt+Shift+ArrowUp", "100%"),
        ("0.5%", "Alt+ArrowDown", "0.4%"),
        ("3", "Alt+Shift+ArrowDown", "0"),
        ("10_000", "Alt+ArrowDown", "9_900"),
        ("2e-5", "Alt+ArrowUp", "3e-5"),
    ]:
        visitor.write(f"# 😀\n{old}")
        expect(visitor.number(old)).to_be_visible()
        visitor.press(key)
        assert visitor.script == f"# 😀\n{new}"


def test_a_whole_job_by_keyboard_alone(visitor):
    page, keyboard = visitor.open().page, visitor.page.keyboard
    visitor.press("Tab", "Tab", "Enter")  # Past the menu to New.
    keyboard.type("test T: sensi")
    expect(page.get_by_role("option", name="sensitivity=")).to_be_visible()
    visitor.press("Tab")
    keyboard.type("90% specificity=80%\npopulation P=10%\nppv")
    visitor.press("F1")
    expect(page.get_by_role("dialog")).to_contain_text("ppv(")
    visitor.press("Escape")
    expect(visitor.editor).to_be_focused()
    keyboard.type("(T)\n")
    expect(visitor.answers).to_contain_text("(1/3)")
    assert visitor.script == PLAIN + "ppv(T)\n"
    visitor.press("Tab", "Tab")  # The editor does not trap Tab.
    expect(visitor.answers).to_be_focused()
    visitor.press(*["Shift+Tab"] * 4, "Enter")
    expect(page.get_by_role("textbox", name="The link")).to_be_focused()


def test_colours_and_help_come_from_the_grammar(visitor):
    page = visitor.open('let test = 1 # ppv 5\nppv("a # b")').page
    expect(page.locator(".token-keyword")).to_have_text(["let"])
    expect(page.locator(".token-comment")).to_have_text(["# ppv 5"])
    page.locator(".token-builtin").hover()
    expect(page.locator(".explanation")).to_contain_text("ppv(")


def test_the_marks_of_a_replaced_text_do_not_pile_up_on_the_new_one(visitor):
    visitor.open("1 + 2 + 3 + 4").editor.focus()
    expect(visitor.number("4")).to_be_visible()
    visitor.press("ControlOrMeta+.", "ControlOrMeta+a")  # With the worker stopped, new marks are slow to come.
    visitor.page.keyboard.insert_text("x")
    assert visitor.page.locator(".token-number .token-number").count() == 0


def test_a_mistake_is_marked_and_the_answers_below_it_are_put_out_of_use(visitor):
    visitor.open(PLAIN + "ppv(T)\nnpv(T)\naccuracy(T)")
    visitor.write(PLAIN + "ppv(T) # 😀\nnpv(Tee)\naccuracy(T)")
    expect(visitor.page.locator(".cm-lintRange-error")).to_have_text("Tee")
    expect(visitor.answers.locator(".problem")).to_contain_text("Line 4")
    assert visitor.answers.locator("article:not(.dead, .problem) .statement").all_text_contents() == ["ppv(T)"]


def test_a_correction_is_taken_with_one_click_or_one_key(visitor):
    visitor.open(PLAIN + "ppv T\nnpv(T) when P=10%")
    visitor.click("Change it to ppv(T)")
    expect(visitor.answers).to_contain_text("(1/3)")
    settle(visitor.page)
    visitor.press("Alt+Enter")
    expect(visitor.answers).to_contain_text("(72/73)")
    assert visitor.script == PLAIN + "ppv(T)\nnpv(T) at P=10%"


def test_on_a_phone_nothing_is_cut_off_and_a_finger_drags(arrive):
    visitor = arrive(**PHONE).open()
    widths = "[document.documentElement, document.getElementById('answers')].map((x) => x.scrollWidth)"
    assert max(visitor.page.evaluate(widths)) <= 360
    for button in visitor.page.locator("nav button").all():
        expect(button).to_be_in_viewport(ratio=1)
    finger, (x, y) = visitor.page.context.new_cdp_session(visitor.page), visitor.middle_of("1%")
    for kind, reach in [("Start", 0), ("Move", 20), ("Move", 60), ("Move", 97)]:
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [{"x": x + reach, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(visitor.answers.locator(".lead").first).to_contain_text("20%")
    expect(visitor.answers.locator(".lead").first).to_be_in_viewport()
