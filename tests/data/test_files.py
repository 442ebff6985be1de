"""The same table, saved in each ordinary way, gives the same answer or an error that names the cause."""

from fractions import Fraction as F

import openpyxl
import polars as pl
import pytest

from bayesdsl import BayesError, Session
from tests.support import ask, error, value

ROWS = [
    ("status", "Größe", "note"),
    ("kränk", 0.3, "a"),
    ("kränk", 2.5, ""),
    ("kränk", None, "b"),
    ("well", 0.29, "#"),
    ("well", 1, "c"),
]
QUERY = '; [auc(D.Größe), p1(D."größe" >= 0.3), p2(D.Größe >= 0.3)]'
EXPECTED = [F(3, 4), 1, F(1, 2)]


def text(separator=",", decimal=".", missing="", quote=""):
    def cell(each):
        return quote + (missing if each is None else str(each).replace(".", decimal)) + quote

    return "".join(separator.join(map(cell, row)) + "\n" for row in ROWS)


def declare(name="t.csv", more=""):
    return f'data D: file="{name}" outcome="status" positive="kränk" {more}'


WAYS = {
    "plain": text().encode(),
    "tabs": text("\t").encode(),
    "bars": text("|").encode(),
    "semicolons": text(";").encode(),
    "decimal commas": text(";", ",").encode(),
    "tabs and decimal commas": text("\t", ",").encode(),
    "quoted": text(quote='"').encode(),
    "spaced": text(", ").encode(),
    "NA": text(missing="NA").encode(),
    "n/a": text(missing="n/a").encode(),
    "NaN": text(missing="NaN").encode(),
    "BOM": text().encode("utf-8-sig"),
    "UTF-16": text("\t").encode("utf-16"),
    "Windows-1252": text(";", ",").encode("cp1252"),
    "CRLF": text().replace("\n", "\r\n").encode(),
    "CR": text().replace("\n", "\r").encode(),
    "no last newline": text().rstrip().encode(),
    "upper case": text().upper().encode(),
    "titles": ('The "big study\nstatus\n,,\n\n' + text()).encode(),
    "empty rows": (text().replace("\nw", "\n\n,,\nw") + ",,\n\n").encode(),
    "trailing separators": text().replace("\n", ",\n").encode(),
    "line break in a cell": text().replace(",a", ',"a\nb"').encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_text_file(folder, way):
    (folder / "t.csv").write_bytes(WAYS[way])
    found = ask(declare() + QUERY)
    assert found.value == EXPECTED
    assert [note[:23] for note in found.notes] == ["Left out 1 of 5 people,"]


def test_short_utf_8_is_not_taken_for_another_encoding(folder):
    (folder / "t.csv").write_text("status,score,note\nill,2.5,a\nwell,−3.5,f\n", "utf-8")
    assert value('data D: file="t.csv" outcome="status" positive="ill"; p2(D.score < -3)') == 1


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for number, rows in enumerate(sheets):
        page = book.create_sheet(f"Wave {number + 1}")
        for row in [["A title"], [], *rows]:
            page.append(row)
    book.save(path)


def test_a_later_sheet(folder):
    workbook(folder / "t.xlsx", ROWS)
    assert value(declare("t.xlsx") + QUERY) == EXPECTED


def test_two_fitting_sheets_need_a_choice(folder):
    workbook(folder / "t.xlsx", [ROWS[0], ROWS[1], ROWS[4]], ROWS)
    assert "sheet=" in error(declare("t.xlsx")).hint
    assert value(declare("t.xlsx", 'sheet="wave 2"') + QUERY) == value(declare("t.xlsx", "sheet=3") + QUERY) == EXPECTED


def test_an_error_cell_is_not_a_missing_value(folder):
    workbook(folder / "t.xlsx", [*ROWS, ("well", "#DIV/0!")])
    assert '"#DIV/0!" in row 9' in error(declare("t.xlsx") + QUERY).message


@pytest.mark.parametrize("kind", [pl.Float64, pl.Float32, pl.String])
def test_parquet(folder, kind):
    frame = pl.DataFrame(ROWS[1:], ROWS[0], orient="row").with_columns(pl.col("Größe").cast(kind))
    frame.write_parquet(folder / "t[1].parquet")
    assert value(
        declare("t[1].parquet") + QUERY + "; [*ans, p2(D.Größe >= .29)]".replace("*ans", "ans[1], ans[2], ans[3]")
    ) == [*EXPECTED, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text() + "well,0.1 mg,x\n", '"0.1 mg" in row 7'),
        (text(decimal=","), "more cells than the header"),
        (text() + "Total,4,\n", '"Total"'),
        (text().replace("status", "state"), '"status"'),
        ("", "empty"),
        (text().replace("note", "größe").replace("Größe", "GRÖßE"), "more than one column"),
        (text(";", ",") + "well;1.5;x\n", '"1.5" in row 7'),
        ("status\tGröße\nkränk\t1,234\nwell\t987\n", "thousands"),
        ("status;Größe\nkränk;1.234\nwell;987\n", "thousands"),
        (text().replace(",a", ',"a'), "cannot read"),
    ],
)
def test_a_doubtful_file_is_an_error_that_names_the_cause(folder, content, cause):
    (folder / "t.csv").write_text(content, "utf-8")
    found = error(declare() + QUERY)
    assert cause in found.message + found.hint


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_file(folder, name):
    (folder / name).write_text(text(), "utf-8")
    assert "can be read" in error(declare(name)).message


@pytest.mark.parametrize(("late", "expected"), [("2.6", F(1, 2)), ("NA", 0)])
@pytest.mark.parametrize("size", [50_000, 400_000])
def test_a_late_value_after_many_integers(folder, late, expected, size):
    (folder / "t.csv").write_text("y,x\n" + "0,2\n" * size + f"1,1\n1,{late}\n")
    assert value('data D: file="t.csv" outcome="y"; p1(2.5 < D.x < 2.7)') == expected


def test_a_file_that_changes_is_not_read_half_old_and_half_new(folder):
    (folder / "t.csv").write_text("y,x\n" + "0,2\n1,3\n" * 200_000)
    session = Session()
    session.run('data D: file="t.csv" outcome="y"')
    (folder / "t.csv").write_text("y,x\n" + "1,3\n0,2\n" * 200_001)
    with pytest.raises(BayesError, match="has changed"):
        session.run("auc(D.x)")


def test_a_third_label_is_dropped_only_when_asked(folder):
    (folder / "t.csv").write_text(text() + "unsure,9,x\n,8,x\n", "utf-8")
    found = ask(declare(more='negative="well"') + QUERY)
    assert found.value == EXPECTED
    assert "Left out 2 of 7 people, because their status cell is blank or has another label." in found.notes


def test_labels_as_a_test(folder):
    (folder / "t.csv").write_text("y,smear\nyes,Pos\nyes,neg\nYES,\nno, pos\nno,neg\nno,neg\n")
    assert value('data D: file="t.csv" outcome="y"; [p1(D.smear == "pos"), p2(D.smear != "pos")]') == [F(1, 2), F(2, 3)]


def test_a_test_for_each_row(folder):
    (folder / "s.csv").write_text("who;h;m;f;c\nx;49;1;15;35\n;;;;\ny;30;20;1;49\nz;3;;1;4\n")
    script = 'test S: file="s.csv" id="who" tp="h" fn="m" fp="f" tn="c"; '
    assert value(script + "mean(d_prime(S))") == pytest.approx(2.442623)
    assert value(script + '[a_prime(S)[2], p1(S["x"])]') == [F(5231, 5880), F(49, 50)]
    assert "Left out 1 of 3 rows" in ask(script + "p1(S)").notes[0]


@pytest.mark.parametrize("mark", [".", "NULL", "-99"])
def test_another_mark_for_a_missing_cell(folder, mark):
    (folder / "t.csv").write_text(text(missing=mark), "utf-8")
    assert value(declare(more=f'missing="{mark}"') + QUERY) == EXPECTED
