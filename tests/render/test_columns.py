"""Long tables are worked out and written by columns. They must be what single fractions give."""

import csv
import random
from fractions import Fraction

import pytest

from bayesdsl.interpreter.questions import tabulating
from bayesdsl.reports import long_tables
from bayesdsl.reports.of_scales import tables
from tests.support import FORMATS, has_only_notes, printed

DATA = 'data D: file="d.csv" outcome="status"\n'
TEST = "test T: p1=.8137 p2=1/7; costs fp=3 fn=4000\n"


@pytest.fixture
def people(folder):
    draw = random.Random(5)
    odd = [
        "inf",
        "-inf",
        "0",
        "-3",
        "1e-7",
        "1e22",
        "0.0078125",
        "0.0001008",
        "-0.00012207031250",
        "2.0000152587890625",
    ]
    rows = [(int(draw.random() < 0.3), score) for score in odd]
    for _ in range(400):
        status = int(draw.random() < 0.3)
        rows.append((status, repr(round(draw.gauss(status, 1) / draw.choice([1, 1000]), draw.choice([2, 7, 8, 17])))))
    (folder / "d.csv").write_text("status,x\n" + "".join(f"{status},{score}\n" for status, score in rows))
    return [(status, float(score)) for status, score in rows]


def by_columns_from(size, monkeypatch):
    monkeypatch.setattr(long_tables, "_RUN", 150)
    for module in (tables, tabulating):
        monkeypatch.setattr(module, "MANY_ROWS", size)


@pytest.mark.parametrize("prevalence", ["0.1", "0.123456789012345678901"])
def test_cuts_as_csv_are_correctly_rounded(people, monkeypatch, prevalence):
    by_columns_from(100, monkeypatch)
    lines = printed(DATA + f"cuts D.x at P={prevalence}", "csv")[0].splitlines()
    rows, P = (
        list(csv.DictReader(lines[lines.index("Cut,Pos.,Neg.,p1,p2,accuracy,R_P,ppv,npv") :])),
        Fraction(prevalence),
    )
    positives = sum(status for status, _ in people)
    for row, cut in zip(rows, sorted({score for _, score in people}, reverse=True), strict=True):
        found, alarms = (sum(status == side and score >= cut for status, score in people) for side in (1, 0))
        hit, alarm = P * Fraction(found, positives), (1 - P) * Fraction(alarms, len(people) - positives)
        assert (int(row["Pos."]), int(row["Neg."]), float(row["ppv"])) == (found, alarms, float(hit / (hit + alarm)))
        assert float(row["accuracy"]) == float(hit + 1 - P - alarm)


@pytest.mark.parametrize(
    "query",
    [
        "cuts D.x at P=.1",
        "cuts -D.x",
        "cuts D.x / 3 at P=0",
        TEST + "cuts D.x at P=1/3",
        TEST + "sweep ppv(T), npv(T), useful(T), saving(T), tp(T), 7 for P from 0 to 1 step 1/400",
        TEST + "sweep min_useful_P(T), lr_positive(T), odds_ratio(T) for T.p2 from 0 to 1 step 1/320",
        "sweep x, x^3, 1/x, abs(x) - 1/2, x/10^6, 10^7 * x + .5 for x from -.0101 to .01 step .00005",
        "sweep x, -x, 10 * x, x/2000, x/10^4, x * 10^9 for x from 999.9 to 1000.1 step .0005",
        "sweep x + 9999, 1/2 + x/10^13, 1 - x/10^20, x * 10^400, 1/(x - 1) > 2 for x from 0 to 2 step .01",
        "sweep x + 99999, 1/2 + x/10^9, 1 - x/10^7, x^2/10^9 for x from 0 to 2 step .005",
    ],
)
def test_every_format_is_as_it_is_row_by_row(people, monkeypatch, query):
    by_columns_from(10**9, monkeypatch)
    expected = [printed(DATA + query, name) for name in FORMATS]
    by_columns_from(100, monkeypatch)
    for name, (output, errors) in zip(FORMATS, expected, strict=True):
        assert has_only_notes(errors) and printed(DATA + query, name)[0].splitlines() == output.splitlines()
