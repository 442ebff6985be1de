from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import bayesdsl
from tests.support import ask, error, value


@pytest.mark.parametrize("tenth", [0.1, F(1, 10), Decimal("0.1"), np.float32(0.1), np.float64(0.1)])
def test_a_number_goes_in_as_it_was_typed(tenth):
    (answer,) = bayesdsl.run("test T: p1=.75 p2=.4; ppv(T) at P=rate", rate=tenth)
    assert answer.value == F(5, 29) and isinstance(answer.value, F)


def test_other_values_go_in_without_becoming_code():
    assert value("mean(xs) + n", xs=np.array([1, 2]), n=np.int64(1)) == F(5, 2)
    assert value("word", word='"; assert false; "') == '"; assert false; "'
    assert "pass a number" in error("1", thing=object()).hint
    assert "population" in error("1", P=0.1).message


def test_formulas_come_out_as_sympy():
    base_rate, p1, p2 = sympy.symbols("P T.p1 T.p2")
    assert sympy.simplify(value("test T; ppv(T)") - base_rate * p1 / (base_rate * p1 + (1 - base_rate) * p2)) == 0
    assert value("test T; solve useful(T) for P").subs({base_rate: 0.5, p1: 0.7, p2: 0.2})


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, dict])
def test_data_frames_go_in(kind):
    frame = kind({"ill": ["yes", "yes", "no", None], "x": [3.0, None, 2.0, 1.0]})
    assert value('data D: frame=df outcome="ill"; auc(D.x)', df=frame) == 1


def test_tables_come_out_as_data_frames():
    table = ask("sweep 1 - P, P > .5 for P in [.25, .75]").table
    expected = {"P": [0.25, 0.75], "1 - P": [0.75, 0.25], "P > .5": [False, True]}
    assert table.to_pandas().to_dict("list") == table.to_polars().to_dict(as_series=False) == expected
    assert table.rows[0] == [F(1, 4), F(3, 4), False]


def test_a_notebook_cell():
    shell = InteractiveShell.instance()
    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.run_cell("%load_ext bayesdsl\nrate = .1")
    with capture_output() as shown:
        assert shell.run_cell("%%bay rate\ntest T: p1=.75 p2=.4; population P=rate\nevaluate T\nplot T").success
        assert shell.run_cell("%%bay\ntest U; ppv(T then U)").success
        assert not shell.run_cell("%%bay\ntest V: p1=75").success
    report, picture, formula = (output.data["text/html"] for output in shown.outputs)
    assert "<table" in report and "5/29" in report and "<svg" in picture and "<mfrac>" in formula
    assert "p1=75%" in shown.stdout and "Traceback" not in shown.stdout
