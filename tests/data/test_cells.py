"""Cells as people type them."""

from fractions import Fraction as F

import numpy as np
import openpyxl
import pytest

from bayesdsl import BayesError
from bayesdsl.data.formats import delimited
from bayesdsl.data.headers import Request
from tests.support import error, value

pytestmark = pytest.mark.usefixtures("size")


@pytest.fixture
def sheet_of(folder):
    def written(cells, separator="\t", **settings):
        (folder / "t.csv").write_text(f"y{separator}x\n" + "".join(f'1{separator}"{x}"\n' for x in cells), "utf-8")
        sheet = delimited.read("t.csv", folder / "t.csv", Request(["y"]))
        sheet.decimal = settings.get("decimal")
        sheet.missing = settings.get("missing", [])
        return sheet, np.ones(len(cells), bool)

    return written


@pytest.fixture
def scores(sheet_of):
    def read(cells, *separator, **settings):
        sheet, used = sheet_of(cells, *separator, **settings)
        return sheet.scores("x", used)

    return read


def refusal(read, *given, **settings):
    with pytest.raises(BayesError) as caught:
        read(*given, **settings)
    return caught.value


def test_limits(scores):
    values, bounds = scores(["<0.5", "< 0.5", "<=1", "≤1", "4.2", "≥ 7", ">=-7", ">1,000.5", "NA"])
    assert values[:-1].tolist() == [0.5, 0.5, 1, 1, 4.2, 7, -7, 1000.5]
    assert bounds.tolist() == [-2, -2, -1, -1, 0, 1, 1, 2, 0]
    assert scores(["1", "2"]).bounds is None


def test_a_limit_is_no_count(sheet_of):
    sheet, used = sheet_of(["12", "<5"])
    assert '"<5" in row 3' in refusal(sheet.whole_numbers, "x", used).message


def test_a_limit_and_its_number_are_different_missing_marks(scores):
    assert np.isnan(scores(["<5", "5.0"], missing=["5"]).values).tolist() == [False, True]
    assert np.isnan(scores(["<5", "5.0"], missing=["<5"]).values).tolist() == [True, False]


@pytest.mark.parametrize(("cells", "separator", "expected"), [
    (["30%", "12.5 %", "0", "-5%"], ",", [0.3, 0.125, 0, -0.05]),
    (["12,5%", "7%"], "\t", [0.125, 0.07]),
    (["TRUE", "false", "1"], ",", [1, 0, 1]),
    (["1,250.5", "2,000", "80"], ",", [1250.5, 2000, 80]),
    (["2,000", "1,234,567"], ",", [2000, 1234567]),
    (["2,000", "61.5"], "\t", [2000, 61.5]),
    (["2.000", "1.250,5"], "\t", [2000, 1250.5]),
    (["2.000", "1.234.567"], ";", [2000, 1234567]),
    (["1,234", "<0,5"], "\t", [1.234, 0.5]),
    (["1 234,5", "1\u202f000"], ";", [1234.5, 1000]),
    (["1'234.5", "12,34,567"], ",", [1234.5, 1234567]),
])  # fmt: skip
def test_forms_of_numbers(scores, cells, separator, expected):
    assert scores(cells, separator).values.tolist() == expected


def test_a_percentage_is_the_float_nearest_its_decimal(scores):
    found = scores([f"{tenths // 10}.{tenths % 10}%" for tenths in range(1000)]).values
    assert found.tolist() == [float(F(tenths, 1000)) for tenths in range(1000)]


@pytest.mark.parametrize(("cells", "separator", "cause"), [
    (["30%", "30"], ",", '"30" in row 3 of t.csv, column x, stands beside "30%" in row 2'),
    (["0.3", "<5%"], ",", "stands beside"),
    (["2.5", "FALSE"], ",", 'stands beside "FALSE"'),
    (["1,234", "80"], ",", "a decimal or a number of thousands"),
    (["1,234", "1.234"], ",", "a decimal or a number of thousands"),
    (["<1,234", "80"], "\t", "a decimal or a number of thousands"),
    (["1.234%", "80%"], ";", "a decimal or a number of thousands"),
    (["1.5", "12,34"], "\t", "not a number"),
    (["1.5", "1,234 567"], "\t", "not a number"),
    (["1.5", "--2"], "\t", "not a number"),
])  # fmt: skip
def test_doubtful_columns(scores, cells, separator, cause):
    assert cause in refusal(scores, cells, separator).message


def test_a_named_decimal_mark_settles_the_doubt(scores, sheet_of):
    assert scores(["1,234"], ",", decimal=".").values[0] == 1234
    assert scores(["1,234"], ",", decimal=",").values[0] == 1.234
    sheet, used = sheet_of(["1.000", "20"], decimal=",")
    assert sheet.whole_numbers("x", used).tolist() == [1000, 20]


def test_a_missing_code_may_stand_among_percentages(scores):
    assert np.isnan(scores(["30%", "-99"], missing=["-99"]).values).tolist() == [False, True]


def test_a_stored_number_has_no_mark_to_be_in_doubt(folder):
    book = openpyxl.Workbook()
    for row in [("y", "x", "b"), (1, "2,5", True), (0, 1.234, False)]:
        book.active.append(row)
    book.save(folder / "t.xlsx")
    assert value('data D: file="t.xlsx" outcome="y"; [auc(D.x), auc(D.b)]') == [1, 1]


@pytest.mark.parametrize(("cell", "advice"), [
    ("?", 'missing="?"'), ("NULL", 'missing="NULL"'), ("#DIV/0!", "formula"), ("<LOD", "<0.5"), ("ND", "<0.5"),
    ("not detected", "<0.5"), ("high", "<0.5"), ("5 mg/L", "unit"), ("$5", "unit"), ("2024-03-01", "date"),
    ("1-Mar", "date"), ("3-5", "one number"), ("10+", ">=10"), ("1:160", "ratio"), ("(5)", "minus"),
    ("2,5", "decimal mark"),
])  # fmt: skip
def test_a_hint_fits_its_cell_and_never_drops_a_result(scores, cell, advice):
    hint = refusal(scores, ["1.5", "2", cell]).hint
    assert advice in hint
    assert ("missing=" in hint) == ("missing=" in advice)


def test_a_column_of_words_is_offered_levels(folder):
    (folder / "t.csv").write_text("y,x\n1,high\n0,low\n")
    assert "levels=" in error('data D: file="t.csv" outcome="y"; auc(D.x)').hint
