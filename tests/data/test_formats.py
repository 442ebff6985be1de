"""Each format gives what the same table gives as CSV, and none can make a small file take all the memory."""

import gzip
import subprocess
import sys
import zipfile
from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlwt

from bayesdsl import limits
from bayesdsl.data.arrays import as_written
from bayesdsl.data.formats import statistical
from tests.support import ask, error, value

ROWS = [("y", "x"), (1, 0.3), (1, 0.1), (0, 0.2), (0, 0.0)]
CSV = "".join(f"{y},{x}\n" for y, x in ROWS)
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def script(name, fields="", query="[auc(D.x), p1(D.x >= .3), p1(D.x > .3)]"):
    return f'data D: file="{name}" outcome="y" {fields}; {query}'


def xls(path, rows):
    book = xlwt.Workbook()
    page = book.add_sheet("Data")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            if cell == "#DIV/0!":
                page.row(number).set_cell_error(place, cell)
            elif cell is not None:
                page.write(number, place, cell)
    book.save(path)


def xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def ods_row(row, times=1):
    def cell(each):
        if each == "#DIV/0!":
            kind = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
        elif isinstance(each, str):
            kind = 'table:formula="of:=1"' if each.startswith("=") else 'office:value-type="string"'
        elif isinstance(each, bool):
            kind = f'office:value-type="boolean" office:boolean-value="{str(each).lower()}"'
        else:
            kind = "" if each is None else f'office:value-type="float" office:value="{each}"'
        text = f"<text:p>{each}</text:p>" if "office" in kind else ""
        return f"<table:table-cell {kind}>{text}</table:table-cell>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell, row))}{rest}</table:table-row>'


def ods(path, rows, more=""):
    spaces = " ".join(f'xmlns:{each}="urn:{each}"' for each in ("office", "table", "text", "calcext"))
    table = "".join(map(ods_row, rows)) + more + ods_row([], 1_000_000)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


BOOKS = {"t.xls": xls, "t.xlsx": xlsx, "t.ods": ods}
WRITERS = {
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV[:9].encode()) + gzip.compress(CSV[9:].encode())),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.ndjson.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.xls": lambda path: xls(path, ROWS),
    "really xlsx.XLS": lambda path: xlsx(path, ROWS),
    "t.ods": lambda path: ods(path, ROWS),
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "t.zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "t.por": lambda path: pyreadstat.write_por(FRAME, path),
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "32 bits.dta": lambda path: FRAME.astype({"x": "float32"}).to_stata(path, write_index=False),
    "t.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "t.sas7bdat": lambda path: pyreadstat.write_sas7bdat(FRAME, path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_format(folder, name):
    WRITERS[name](folder / name)
    assert value(script(name)) == [F(3, 4), F(1, 2), 0]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_was_cut_short(folder, name):
    WRITERS[name](folder / name)
    (folder / name).write_bytes((whole := (folder / name).read_bytes())[: len(whole) // 3])
    assert name in error(script(name)).message


@pytest.mark.parametrize("text", [
    "y x\n1 .3\n1 .1\n0 .2\n0 0\n",
    "  y     x \n  1   0.3\n\n  1\t0.1\n  0   0.2\n  0     0\n",
    '"y" "x" "note"\n"1" 1 0.3 "a \\"b\\" c"\n"2" 1 0.1 ""\n"3" 0 0.2 NA\n"4" 0 0 "c"\n',
    "y x\nAnn 1 0,3\nBo 1 0,1\nCy 0 0,2\nDi 0 0\n",
    '"","y","x"\n"1",1,0.3\n"2",1,0.1\n"3",0,0.2\n"4",0,0\n',
    "x against y\ny, x\n1, .3\n1, .1\n0, .2\n0, 0\n",
])  # fmt: skip
def test_spaces_and_row_names(folder, size, text):
    (folder / "t.txt").write_text(text)
    assert value(script("t.txt")) == [F(3, 4), F(1, 2), 0]


@pytest.mark.parametrize(("text", "cause"), [
    ("y a x\n1 5 3\n1   1\n0 5 2\n", "row 3 of t.txt has fewer cells"),
    ("y a x\n1 5 3\n1 1\n0 5 2\n", "row 3 of t.txt has fewer cells"),
    ("y who x\n1 Ann 3\n0 Mary Jo 2\n", "row 3 of t.txt has more cells"),
    ("id x y when\n1 3 1 2020-01-01 10:00\n2 2 0 2020-01-01 11:00\n", "more cells"),
])  # fmt: skip
def test_spaces_that_leave_a_doubt(folder, size, text, cause):
    (folder / "t.txt").write_text(text)
    assert cause in error(script("t.txt")).message


@pytest.mark.parametrize("name", BOOKS)
def test_cells_of_a_workbook(folder, name):
    rows = [[], [None, "y", "x", "bad"], [None, True, True, 1], [None, True, False, 2], [None, False, False, "#DIV/0!"]]
    BOOKS[name](folder / name, rows)
    assert value(script(name, query="auc(D.x)")) == F(3, 4)
    assert f"in row 5 of {name}, column bad, is not a number" in error(script(name, query="auc(D.bad)")).message


@pytest.mark.parametrize("name", BOOKS)
def test_a_workbook_with_no_header(folder, name):
    BOOKS[name](folder / name, ROWS[1:])
    assert value(script(name, 'columns=["y", "x"]', "auc(D.x)")) == F(3, 4)
    assert "columns=" in error(script(name).replace('"y"', '"1"')).hint


def test_repeats_and_formulas_in_opendocument(folder):
    ods(folder / "t.ods", ROWS, ods_row((0, 9), times=2))
    assert value(script("t.ods", query="auc(D.x)")) == F(3, 8)
    ods(folder / "t.ods", [*ROWS, (0, "=1")])
    assert "cell B6 of t.ods is a formula that was never" in error(script("t.ods")).message


def test_rows_that_calamine_would_drop(folder):
    ods(folder / "t.ods", ROWS, ods_row((0, 9), times=2**20))
    assert "goes past row 1,048,576" in error(script("t.ods")).message


def test_a_date_is_no_score(folder):
    book = xlwt.Workbook()
    page = book.add_sheet("Data")
    for place, cell in enumerate(["y", "x"]):
        page.write(0, place, cell)
        page.write(1, place, 45_000 if place else 1, xlwt.easyxf(num_format_str="D-MMM" if place else "0"))
    book.save(folder / "t.xls")
    assert "looks like a date" in error(script("t.xls")).hint


def far_cells(path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for number in range(1, 200):
        book.active.cell(number, 16384, 1)
    book.save(path)


@pytest.mark.parametrize(("name", "write"), [
    ("t.gz", lambda path: path.write_bytes(gzip.compress(CSV.encode() * 100_000))),
    ("t.xlsx", lambda path: xlsx(path, [*ROWS, *((0, 1, f"{n}" * 15_000) for n in range(100))])),
    ("t.xlsx", far_cells),
    ("t.xls", lambda path: xls(path, [*ROWS, *[[None] * 255 + [1]] * 500])),
    ("t.ods", lambda path: ods(path, ROWS, ods_row((0, 1), times=10**12))),
    ("t.ods", lambda path: ods(path, ROWS, ods_row([], times=10**6) + ods_row([1]))),
    ("t.ods", lambda path: ods(path, ROWS, ods_row((0, 1, "long" * 1000), times=1000))),
    ("t.jsonl", lambda path: path.write_text("".join(f'{{"k{n}": 1}}\n' for n in range(1000)))),
    ("t.zsav", lambda path: pyreadstat.write_sav(pd.concat([FRAME] * 20_000), path, compress=True)),
])  # fmt: skip
def test_a_small_file_that_unpacks_past_the_limit(folder, monkeypatch, name, write):
    for limit in ("UNPACKED_BYTES", "WORKBOOK_BYTES"):
        monkeypatch.setattr(limits, limit, getattr(limits, limit)._replace(most=1_000_000))
    write(folder / name)
    assert (folder / name).stat().st_size < 100_000
    assert error(script(name)).message.startswith("too large")


@pytest.mark.parametrize("name", ["t.rds", "t.zip", "t.json", "t.xlsb", "t.feather", "t.sav.gz", "t.tar.gz"])
def test_other_formats_are_refused_by_name(folder, name):
    (folder / name).write_text(CSV)
    assert error(script(name)).message.startswith(name[1:].removesuffix(".gz"))


def test_a_workbook_under_a_name_for_text(folder):
    xlsx(folder / "t.csv", ROWS)
    assert "not text, but a .xlsx" in error(script("t.csv")).message


def test_json_lines_with_gaps_truths_and_late_keys(folder):
    lines = ['{"y": true}', "", '{"x": 3, "y": true, "z": {}}', '{"y": false, "x": "2"}', '{"y": false, "x": null}']
    (folder / "t.jsonl").write_text("\r\n".join(lines), "utf-8-sig")
    found = ask(script("t.jsonl", query="auc(D.x)"))
    assert (found.value, found.notes[0][:22]) == (1, "Left out 2 of 4 people")
    assert "in row 3" in error(script("t.jsonl", query="auc(D.z)")).message
    (folder / "t.jsonl").write_text('{"y": 1}\n[1]\n')
    assert "line 2" in error(script("t.jsonl")).message


CODED = pd.DataFrame({"y": [2, 2, 2, 1, 1, 9], "x": [3, 1, 8, 2, 1, 3]})
WORDS = {"y": {1: "Well", 2: "Ill", 9: "Lost"}, "x": {1: "low", 3: "high", 8: "refused"}}


@pytest.mark.parametrize("positive", ['"ill"', "2", '"2"'])
@pytest.mark.parametrize("missing", ["in the file", "[8, 9]", '["refused", "lost"]'])
def test_value_labels_and_missing_codes(folder, positive, missing):
    ranges = {"y": [9], "x": [{"lo": 7, "hi": 9}]} if missing == "in the file" else None
    pyreadstat.write_sav(CODED, folder / "t.sav", variable_value_labels=WORDS, missing_ranges=ranges)
    fields = f"positive={positive}" + ("" if ranges else f" missing={missing}")
    assert value(script("t.sav", fields, '[auc(D.x), p1(D.x == "high"), p2(D.x >= 2)]')) == [F(5, 8), F(1, 2), F(1, 2)]


def test_statas_lettered_missing_values(folder):
    frame = pd.DataFrame({"y": [1, 1, 2], "x": [3.0, "a", 2.0]})
    words = {"y": {1: "yes", 2: "no"}, "x": {"a": "refused"}}
    pyreadstat.write_dta(frame, folder / "t.dta", variable_value_labels=words, missing_user_values={"x": ["a"]})
    found = ask(script("t.dta", query="auc(D.x)"))
    assert (found.value, found.notes[0][:22]) == (1, "Left out 1 of 3 people")


def test_a_number_that_is_one_class_as_a_code_and_the_other_as_a_label(folder):
    frame = pd.DataFrame({"y": [2, 1], "x": [3, 2]})
    pyreadstat.write_sav(frame, folder / "t.sav", variable_value_labels={"y": {1: "0", 2: "1"}})
    assert "also a label" in error(script("t.sav", "positive=1")).message
    assert [value(script("t.sav", each, "auc(D.x)")) for each in ("", 'positive="1"', "positive=2")] == [1, 1, 1]


def test_sas_labels_come_from_the_catalog_beside_the_file(folder, monkeypatch):
    """No free library writes a catalog, so its reader is stood in for."""
    pyreadstat.write_sas7bdat(CODED[:5], folder / "t.sas7bdat", variable_format={"y": "STATUS"})
    (folder / "formats.sas7bcat").touch()
    catalog = SimpleNamespace(value_labels={"STATUS": {1.0: "Well", 2.0: "Ill"}})
    monkeypatch.setitem(statistical._READERS, ".sas7bcat", ("SAS", lambda path, output_format: ({}, catalog)))
    assert value(script("t.sas7bdat", 'positive="ill"', "auc(D.x)")) == F(3, 4)


def test_32_bit_floats_are_the_decimals_that_they_print_as():
    draw = np.random.default_rng(0)
    values = np.concatenate([draw.normal(size=20_000) * 10.0 ** draw.integers(-20, 12, 20_000), np.arange(999) / 100])
    values = np.append(values, [np.inf, np.nan, 1e-3, 1e5]).astype(np.float32)
    np.testing.assert_array_equal(as_written(values), [float(str(each)) for each in values])


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
@pytest.mark.parametrize("x", [[0.3, 0.1, 0.2, 0.0], ["30%", "10%", "20%", "0"]])
def test_columns_from_python(kind, x):
    rows = {"y": kind([True, True, False, False]), "x": kind(x)}
    assert value('data D: frame=rows outcome="y"; [auc(D.x), p1(D.x >= .3)]', rows=rows) == [F(3, 4), F(1, 2)]


def test_what_a_browser_has_is_enough(folder):
    xlsx(folder / "t.xlsx", ROWS)
    xls(folder / "t.xls", ROWS)
    (folder / "t.csv").write_text(CSV + CSV[4:] * 50_000)
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["polars", "scipy", "pandas", "python_calamine", "xlrd", "pyreadstat"]))
import numpy, bayesdsl
rows = {{"y": [1, 1, 0, 0], "x": numpy.array([3, 1, 2, 0], "float32")}}
for text in [{script("t.xlsx")!r}, {script("t.csv")!r}, 'data D: frame=rows outcome="y"; [auc(D.x)]']:
    print(bayesdsl.run(text, rows=rows)[-1].value[0])
bayesdsl.run({script("t.xls")!r})
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["3/4"] * 3
    assert "t.xls needs xlrd" in done.stderr.splitlines()[-1]
