"""Who is positive, which cells are missing, and which row is the header."""

from fractions import Fraction as F

import pytest

from tests.support import ask, error, value, words

GRADED = "y,x\n0,1\n0,3\n1,2\n2,4\n3,5\n"


@pytest.fixture
def declared(folder, size):
    def script(text, fields="", query="auc(D.x)"):
        (folder / "t.csv").write_text(text, "utf-8")
        return f'data D: file="t.csv" outcome="y" {fields}; {query}'

    return script


@pytest.mark.parametrize(("fields", "expected"), [
    ("positive=[1, 2, 3]", F(5, 6)),
    ("positive=[1, 2, 3, 4]", F(5, 6)),
    ('positive=["2", 3.0] negative=[0, 1]', 1),
    ("positive=[1, 2] negative=0", F(3, 4)),
    ("positive=[1, 2, 3] missing=0", F(5, 6)),
])  # fmt: skip
def test_lists_of_labels(declared, fields, expected):
    assert value(declared(GRADED, fields)) == expected


@pytest.mark.parametrize(("text", "fields", "cause"), [
    (GRADED, "positive=[1, 2] negative=[0, 1]", '"1" cannot be both'),
    (GRADED, "positive=[]", "empty list"),
    (GRADED, "positive=[2, 3]", "third label"),
    (GRADED, "positive=[1, 2, 4] negative=0", 'no row has the label "4"'),
    (GRADED, "positive=[[1]]", "text is needed"),
    ("y,x\nmild,1\nsevere,2\n", 'positive=["mild", "sevre"]', 'no row has the label "sevre"'),
])  # fmt: skip
def test_lists_that_leave_a_doubt(declared, text, fields, cause):
    assert cause in error(declared(text, fields)).message


@pytest.mark.parametrize(("text", "fields", "advice"), [
    (GRADED, "", "positive=[1, 2, 3]"),
    (GRADED, "positive=[mild, severe]", 'positive=["mild", ...]'),
    (GRADED, "positive=1", "positive=[1, 2, 3]"),
    ("y,x\nill,1\nwell,2\nunsure,3\n", 'positive="ill"', "give every label its class"),
    ("y,x\n1,1\n0,2\n9,3\n", "", "give every label its class"),
    ("y,x\n1,1\n0,2\n?,3\n", "", 'missing="?"'),
    ("y,x\n" + "".join(f"{n}.5,1\n" for n in range(20)), "", "not a column of scores"),
])  # fmt: skip
def test_a_third_label_is_never_offered_for_leaving_out(declared, text, fields, advice):
    hint = error(declared(text, fields)).hint
    assert advice in hint
    assert "leave out" not in hint


@pytest.mark.parametrize("fields", ["", "positive=1", "positive=true", "positive=1 negative=0"])
def test_a_missing_mark_takes_away_no_class(declared, fields):
    text = "y,x\n1,3\n1,0\n1,1\n0,2\n0,0.5\n9,7\n0,.\n"
    assert value(declared(text, f'{fields} missing=[0, 9, "."]')) == F(3, 4)


def test_a_mark_that_could_be_the_negatives_is_not_guessed(declared):
    text = "y,x\n+,3\n+,-\n-,2\n"
    assert 'negative="-"' in error(declared(text, 'positive="+" missing="-"')).hint
    assert value(declared(text, 'positive="+" negative="-" missing="-"')) == 1
    assert value(declared(text, 'positive="+" negative="well" missing="-"', "p2(D.x > 1)")) is None
    assert value(declared("y,x\n+,3\nNULL,2\n", 'positive="+" missing="NULL"', "p2(D.x > 1)")) is None


def test_truths_are_1_and_0_as_labels_too(declared):
    assert value(declared("y,x\nTRUE,3\n1,1\nfalse,2\n0,0\n", "positive=1")) == F(3, 4)


def test_a_missing_code_with_decimals(declared):
    assert value(declared("y;x\n1;3\n1;-9,90\n0;2,5\n", "missing=-9.9")) == 1


@pytest.mark.parametrize("separator", ",;\t| ")
def test_a_file_with_no_header(declared, separator):
    script = declared("3,1\n1,1\n2,0\n0,0\n".replace(",", separator), 'columns=["x", "y"]')
    assert value(script) == F(3, 4)
    assert "with no header" in words(script.partition("; auc")[0])


@pytest.mark.parametrize(("text", "cause"), [
    ("3,1,7\n1,0,7\n", "columns= has 2 names, but t.csv has 3"),
    ("3\n1\n", "columns= has 2 names, but t.csv has 1"),
    ("x,y\n3,1\n1,0\n", "names these columns itself"),
    ("3,1\n1 mg,0\n", '"1 mg" in row 2'),
    ("3,1\n" * 300 + "1,5,0\n", "row 301"),
])  # fmt: skip
def test_names_that_do_not_fit(declared, text, cause):
    assert cause in error(declared(text, 'columns=["x", "y"]')).message


@pytest.mark.parametrize(("text", "outcome"), [
    ("3,1\n1,1\n2,0\n", "1"), ("3.5,?,1\n1,2,1\n2,2,0\n", "1"), ("17.9,M\n20.5,M\n13.5,B\n", "M"),
    ("17.9,M\n13.5,B\n12,B\n", "B"), ("17.9,M\n13.5,B\n", "diagnosis"),
])  # fmt: skip
def test_data_is_never_taken_for_a_header(declared, text, outcome):
    assert "columns=" in error(declared(text).replace('"y"', f'"{outcome}"')).hint


@pytest.mark.parametrize(("text", "fields"), [
    ("0,1,2\n1,3,0\n0,2,0\n", 'outcome="0"'),
    ("ill,1,2\nill,3,0\nwell,2,0\n", 'outcome="ill" positive="ill"'),
    ("y,1\n1,3\n0,2\n", 'outcome="y"'),
])  # fmt: skip
def test_columns_may_be_numbered(declared, text, fields):
    assert value(declared(text, query='auc(D."1")').replace('outcome="y"', fields)) == 1


def test_a_test_for_each_row_takes_the_same_fields(folder):
    (folder / "s.txt").write_text("49 1 15 35\n30 . 1 49\n-9 2 3 4\n")
    found = ask(
        'test S: file="s.txt" columns=["h", "m", "f", "c"] missing=[".", -9] tp="h" fn="m" fp="f" tn="c"; p1(S)'
    )
    assert found.value == [F(49, 50)]
    assert "Left out 2 of 3 rows" in found.notes[0]
