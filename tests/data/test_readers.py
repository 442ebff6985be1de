"""One reader decides what a file means, at every size."""

import random
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from bayesdsl import BayesError
from bayesdsl.data import frames
from bayesdsl.data.formats import delimited
from bayesdsl.data.headers import Request
from tests.support import error, value

AREA = 'data D: file="t.csv" outcome="y"; auc(D.x)'


@pytest.mark.parametrize("text", [
    'id,"smoker\n(1=yes)",y,x,notes\r\n1,0,1,3,\r\n2,1,1,1,\r\n3,0,0,2,\r\n4,1,0,0,\r\n',
    '"a\nb",y,x,"c\nd"\n0,1,3,\n1,1,1,\n0,0,2,\n1,0,0,\n',
    "sex\ty\tx\tnote\n1\t1\t1\t3\t\n2\t0\t1\t1\t\n3\t1\t0\t2\t\n4\t0\t0\t0\t\n",
    '"y","x"\n"Ann",1,3\n"Bo",1,1\n"Cy",0,2\n"Di",0,0\n',
    'y\tx\tnote\n1\t3\t5" tall\n1\t1\ta\n0\t2\t6" tall\n0\t0\tc\n',
    'y\tx\tnote\n1\t3\t"\n1\t1\ta\n0\t2\t"\n0\t0\tc\n',
    'y,x,note\n1,3,"\n1,1,a\n0,2,"\n0,0,"\n',
    'y, note, x\n1, "a, b", 3\n1, c, 1\n0, d, 2\n0, e, 0\n',
    'y,note,x\n1,"a, ""b""",3\n1,c,1\n0,"",2\n0,e,"0"',
    "x^2,y,x\n9,1,3\n1,1,1\n4,0,2\n0,0,0\n",
    "A title\r\r\ny,x\r\n1,3\r\n1,1\r\n0,2\r\n0,0\r\n",
    "y,x\n1,3,\n1,1,\n0,2,\n0,0,\n",
    "id;y;x\n1;1;3;\n2;1;1;\n3;0;2;\n4;0;0;\n",
])  # fmt: skip
def test_files_that_were_misread_or_refused(folder, size, text):
    (folder / "t.csv").write_bytes(text.encode())
    assert value(AREA) == F(3, 4)


@pytest.mark.parametrize(("text", "cause"), [
    ("y,x,note\n1,3,5,\n1,4,\n0,1,\n0,3.2,\n", "row 2 of t.csv has more cells"),
    ("y,x,note\n1,3,5,\n1,4,5,\n0,1,5,\n", "more cells"),
    ("x,y\n3,1,1\n4,0,1\n1,1,0\n", "more cells"),
    ("id\tx\ty\tz\tw\n1\t1\t1\t0\t3\t\n2\t0\t0\t1\t4\t\n", "more cells"),
    ('y,x,note\n1,3,"tall\n1,1,a\n0,2,short"\n0,0,c\n', "takes in the rows down to line 4"),
])  # fmt: skip
def test_doubtful_files_are_refused(folder, size, text, cause):
    (folder / "t.csv").write_text(text)
    assert cause in error(AREA).message


@pytest.mark.parametrize(("ill", "well", "encoding"), [
    ("décédé", "guéri", "cp1252"), ("✓", "✗", "utf-8"), ("✓", "✗", "utf-16"),
    ("é", "è", "cp1252"), ("病", "好", "utf-8"),
])  # fmt: skip
@pytest.mark.parametrize("repeats", [5, 150_000])
def test_encodings(folder, ill, well, encoding, repeats):
    (folder / "t.csv").write_text("y;x\n" + f"{ill};3\n{ill};1\n{well};2\n{well};0\n" * repeats, encoding)
    assert value(AREA.replace('"y"', f'"y" positive="{ill}"')) == F(3, 4)


def test_an_accent_far_down_a_large_file(folder):
    (folder / "t.csv").write_text("y,x,note\n" + "1,3,\n0,2,\n" * 150_000 + "0,2,café\n", "cp1252")
    assert value(AREA) == 1


@pytest.mark.parametrize(
    ("last", "passes", "area"),
    [("0,6,2", 1, 1), ("0,6,", 1, 1), ("0,6,4", 1, F(150_000, 150_001)), ("0,6,NA", 5, 1)],
)
def test_the_scores_that_a_script_names_are_read_with_the_outcome(folder, monkeypatch, last, passes, area):
    scans = []
    monkeypatch.setattr(
        pl, "scan_csv", lambda *given, real=pl.scan_csv, **more: scans.append(1) or real(*given, **more)
    )
    (folder / "t.csv").write_text("y,z,x\n" + "1,5,3\n0,6,2\n" * 150_000 + last)
    assert value(f"{AREA}; [auc(D.x), auc(D.z)]") == [area, 0]
    assert len(scans) <= passes


def test_categories_that_no_row_has_are_not_labels():
    kinds = pl.Series(["unsure", "yes", "no", "no"], dtype=pl.Categorical)
    rows = pl.DataFrame({"y": kinds, "x": [0, 2, 1, 3]}).tail(3)
    assert value('data D: frame=rows outcome="y"; auc(D.x)', rows=rows) == F(1, 2)


CELLS = [
    "1",
    "0",
    "2.5",
    "-3",
    "1e3",
    "",
    " ",
    "NA",
    "nan",
    "inf",
    "Infinity",
    "+4",
    ".5",
    "5.",
    " 7 ",
    "1_0",
    "0x1",
    "−2",
    "1,5",
    "1.234",
    "é",
    "1d3",
    "1e",
    "٣",
    "<0.5",
    "≥ 2,5",
    "30%",
    "0.7 %",
    "1,250.5",
    "1.234.567",
    "1,234",
    "1\u202f234",
    "TRUE",
    "false",
]
ODD_CELLS = ['"', '5" x', '"a\nb"', ' "q"', '"a"b', "\r", '""', '"x""y"', "#c", "\0", '"a\\"', "\t"]


def read(path):
    try:
        sheet = delimited.read(path.name, path, Request(["y"], "y", expected=["a", "b"]))
    except BayesError as caught:
        return caught.message
    found, filled = [sheet.headers], sheet.filled_rows()
    for column in filter(None, sheet.headers):
        found.append([text for text, is_there in zip(sheet.texts(column), filled, strict=True) if is_there])
        try:
            found += [repr(each[filled].tolist()) for each in sheet.scores(column, filled) if each is not None]
        except BayesError as caught:
            found.append(caught.message)
    return found


def test_polars_and_python_give_the_same_result(folder, monkeypatch):
    draw, quick = random.Random(0), []
    monkeypatch.setattr(
        frames, "delimited_cells", lambda *given, real=frames.delimited_cells: quick.append(1) or real(*given)
    )
    for _ in range(400):
        separator, ending = draw.choice(",;\t "), draw.choice(["\n", "\n", "\r\n", "\r"])
        cells = draw.sample(CELLS, 4) + draw.sample(ODD_CELLS, draw.random() < 0.3)
        widths = draw.choice([[3], [3], [3, 3, 2, 0], [4], [3, 3, 3, 4]])

        def cell(text, separator=separator):
            return f'"{text}"' if text in CELLS and (separator in text or draw.random() < 0.1) else text

        rows = [separator.join(cell(draw.choice(cells)) for _ in range(draw.choice(widths))) for _ in range(6)]
        lines = [*draw.choice([[], ['The "title'], [""]]), separator.join("yab"), *rows, *[""] * draw.randint(0, 2)]
        (folder / "t.csv").write_bytes(
            ending.join(lines).encode(draw.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
        )
        results = []
        for limit in (0, 10**9):
            monkeypatch.setattr(delimited, "LARGE_BYTES", limit)
            results.append(read(folder / "t.csv"))
        assert results[0] == results[1], lines
    assert len(quick) > 150


def test_a_small_file_does_not_load_polars(folder):
    (folder / "t.csv").write_text("y,x\n1,3\n0,2\n")
    code = f"import sys, bayesdsl; bayesdsl.run({AREA!r}); sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_workbook_that_was_never_calculated(folder):
    rows = [["y", "raw", "x"], [1, 3, "=B2*2"], [0, 1, "=B3*2"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    for name, saved in (("b.xlsx", [0, 0]), ("c.xlsx", [6, 2])):
        with xlsxwriter.Workbook(folder / name) as other:
            page = other.add_worksheet()
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
                page.write_formula(number, 2, row[2], None, saved[number - 1]) if number else None
    for name in ("a.xlsx", "b.xlsx"):
        assert f"cell C2 of {name} is a formula that was never" in error(AREA.replace("t.csv", name)).message
        assert value(AREA.replace("t.csv", name).replace("D.x", "D.raw")) == 1
    assert value(AREA.replace("t.csv", "c.xlsx")) == 1


def test_a_lazy_frame_is_run_once():
    scores = np.random.default_rng(0).permutation(5000)
    frame = pl.LazyFrame({"y": scores >= 2500, "x": scores}).unique()
    assert value('data D: frame=rows outcome="y"; auc(D.x)', rows=frame) == 1


@pytest.mark.parametrize("column", [
    np.ma.array([1, 0, 9], mask=[0, 0, 1]), pd.Series([True, False, None], dtype="boolean"), [True, False, None],
    pd.Series([1, 0, None], dtype="Int64"), pl.Series([1, 0, None]), pd.Series([1, 0, None], dtype="category"),
])  # fmt: skip
def test_a_column_with_a_gap(column):
    assert value('data D: frame=rows outcome="y"; auc(D.x)', rows={"y": [1, 0, 0], "x": column}) == 1
    assert value('data D: frame=rows outcome="x"; auc(D.y)', rows={"y": [1, 0, 5], "x": column}) == 1


def test_numpy_and_sympy_values_go_in():
    assert value("x and true", x=np.True_) is True
    assert value("xs", xs=np.ma.array([1, 2], mask=[0, 1])) == [1, None]
    assert value("x^2", x=value("sqrt(2)")) == pytest.approx(2)
    assert value("test T: p1=.75 p2=.4; f at P=.1", f=value("test T; ppv(T)")) == F(5, 29)
    assert value("test T: p1=.75 p2=.4; f at P=.5", f=value("test T; solve useful(T) for P")) is True
    assert value("test T: p1=.975 p2=.5; f", f=value("test T; d_prime(T)")) == pytest.approx(1.959964)


def test_a_count_that_may_hold_a_thousands_mark_is_not_read_as_one_person(size, folder):
    (folder / "t.csv").write_text("y,x,n\n1,3,1.000\n1,1,20\n0,2,30\n0,0,40\n")
    assert "thousands" in str(error('data D: file="t.csv" outcome="y" count="n"'))
