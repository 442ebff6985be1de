"""The user's scripts and files."""

import io

import openpyxl
from playwright.sync_api import expect

from playground.driving.chromium import link_to, settle
from tests.playground.browser.visitor import ENDLESS, PLAIN, Visitor

# Of the nine pairs of one who is ill and one who is well, the ill one scores higher in seven.
ROWS = [["score", "status"], [6, "ill"], [5, "ill"], [2, "ill"], [4, "well"], [3, "well"], [1, "well"]]
CSV = "".join(f"{score},{status}\r\n" for score, status in ROWS).encode()


def reading(name):
    return f'data D: file="{name}" outcome="status" positive="ill"\nauc(D.score)'


def test_work_survives_a_reload_and_a_link_never_overwrites_it(visitor):
    visitor.open().write(mine := PLAIN + "ppv(T) # mine")
    visitor.reload()
    assert visitor.script == mine
    visitor.page.goto(link_to("2 + 2", visitor.address))
    expect(visitor.answers).to_contain_text("2 + 2 = 4")
    visitor.write("2 + 3")
    visitor.reload()
    assert visitor.script == "2 + 3"
    visitor.page.go_back()
    expect(visitor.editor).to_contain_text("# mine")
    assert visitor.script == mine
    visitor.choose("From a link")
    expect(visitor.answers).to_contain_text("2 + 3 = 5")
    visitor.page.on("dialog", lambda dialog: dialog.accept())
    visitor.click("Delete")
    expect(visitor.editor).to_contain_text("# mine")
    expect(visitor.page.get_by_role("option", name="From a link")).to_have_count(0)


def test_a_link_carries_the_script_to_another_browser_and_a_damaged_one_says_so(arrive):
    sender, receiver = arrive().open(), arrive()
    sender.write(script := PLAIN + "ppv(T) # größer 😀")
    sender.click("Link")
    expect(sender.page.get_by_role("dialog")).to_be_visible()
    link = sender.page.get_by_role("textbox", name="The link").input_value()
    receiver.page.goto(link)
    expect(receiver.answers).to_contain_text("(1/3)")
    assert receiver.script == script
    receiver.page.goto(link[:-4])
    expect(receiver.page.get_by_role("alert")).to_contain_text("cut short")
    expect(receiver.answers).to_be_empty()


def test_a_second_tab_follows_the_first_and_so_cannot_undo_its_work(visitor):
    visitor.open().write("1 + 1")
    second = Visitor(visitor.page.context.new_page(), visitor.address).open()
    visitor.write("1 + 2")
    expect(second.answers).to_contain_text("1 + 2 = 3")


def test_a_dropped_file_is_read_and_kept_with_its_own_script_alone(visitor):
    visitor.open("").drop("my ward.csv", CSV)
    expect(visitor.editor).to_contain_text('data D: file="my ward.csv" outcome=""')
    expect(visitor.answers.locator(".problem")).to_contain_text("status")
    visitor.write(reading("my ward.csv"))
    expect(visitor.answers).to_contain_text("(7/9)")
    visitor.reload()
    expect(visitor.answers).to_contain_text("(7/9)")
    visitor.drop("my ward.csv", CSV.replace(b"2,ill", b"7,ill"))
    expect(visitor.answers).to_contain_text("auc(D.score) = 1")

    visitor.page.goto(link_to(reading("my ward.csv"), visitor.address))
    expect(visitor.answers.locator(".problem")).to_contain_text("cannot read")
    visitor.page.go_back()
    expect(visitor.answers).to_contain_text("auc(D.score) = 1")
    visitor.click("Remove my ward.csv")
    expect(visitor.answers.locator(".problem")).to_contain_text("cannot read")


def test_a_file_can_be_dropped_while_long_work_is_running(visitor):
    visitor.page.goto(link_to(ENDLESS, visitor.address))
    expect(visitor.status).to_have_text("Working on line 1…")
    visitor.drop("ward.csv", CSV)
    expect(visitor.editor).to_contain_text('data D: file="ward.csv"')


def test_a_workbook_opens_and_a_format_with_no_browser_build_says_so(visitor):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(saved)
    visitor.open()
    with visitor.page.expect_file_chooser() as waiting:
        visitor.click("Open file")
    files = {"ward.xlsx": saved.getvalue(), "ward.bay": f"# Größe\r\n{reading('ward.xlsx')}".encode("cp1252")}
    waiting.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])
    expect(visitor.answers).to_contain_text("(7/9)")
    assert visitor.script == f"# Größe\n{reading('ward.xlsx')}"
    visitor.write(reading("ward.parquet"))
    visitor.drop("ward.parquet", b"PAR1")
    expect(visitor.answers.locator(".problem")).to_contain_text("ward.parquet needs polars")


def test_with_its_storage_full_it_still_answers_and_says_that_nothing_is_kept(visitor):
    visitor.open().page.evaluate(
        """for (let size = 1 << 23; size; size >>= 1) try { localStorage["x" + size] = "x".repeat(size) } catch {}"""
    )
    visitor.write("1 + 1")
    settle(visitor.page)
    expect(visitor.answers).to_contain_text("1 + 1 = 2")
    expect(visitor.page.locator("footer")).to_contain_text("will not keep your work")
