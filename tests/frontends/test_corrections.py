import os

import pytest

from bayesdsl.errors import BayesError
from bayesdsl.frontends.correcting import run_correcting
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.source import Source
from tests.frontends.guesses import SETS, after_one_step, effect, guesses
from tests.support import command, printed

T = "test T: p1=.9 p2=.2; population P=5%"
TWO = f"test U: p1=.7 p2=.05; {T}"


def failure(setting, text, interpreter=None):
    interpreter = interpreter or new_interpreter()
    list(interpreter.run(Source(setting)))
    with pytest.raises(BayesError) as caught:
        list(run_correcting(interpreter, Source(text)))
    return caught.value


@pytest.mark.parametrize("name", SETS)
def test_newcomers_get_what_they_meant_or_no_line_at_all(name, tmp_path):
    lines = {guess: after_one_step(guess, tmp_path) for guess in guesses(name)}
    for guess, line in lines.items():
        if line is not None:
            assert effect(guess.setting, line, tmp_path) == effect(guess.setting, guess.meant, tmp_path), guess
    assert sum(line is not None for line in lines.values()) >= 0.95 * len(lines)


@pytest.mark.parametrize(
    ("setting", "typed", "meant", "is_certain"),
    [
        ("", "sensitivity = 0.9", "test T: sensitivity=0.9", False),
        (T, "sensitivity = 0.8", "test T: sensitivity=0.8 p2=.2", False),
        ("test T: tp=9 fn=1 fp=2 tn=8", "T.sens = 80%", "test T: sensitivity=80% fp=2 tn=8", False),
        (T, "sens 70% spec 60%", "test U: sensitivity=70% specificity=60%", False),
        ("", "P=5", "population P=5%", False),
        ("population ward: P=.1 N=50", "base rate = 1%", "population ward: P=1% N=50", False),
        ("", "population 1%", "population P=1%", True),
        ("", "test T sens=.9 spec=.8", "test T: sensitivity=.9 specificity=.8", True),
        ("", "test Tablet sens .9", "test Tablet: sensitivity=.9", True),
        ("", "N = 1.5 million", "population N=1500000", False),
        ("", "prevalence 2 in a thousand", "population P=2/1000", False),
        ("", "test T: sens=.9 n=220", "test T: sensitivity=.9; population N=220", False),
        ("", "population N=10.000", "population N=10000", False),
        ("", "P <- 0.1", "population P=0.1", True),
        ("", "what is ppv", "help ppv", True),
        (T, "what is the ppv", "ppv(T)", True),
        (TWO, "what is the ppv", "ppv(T)", False),
        (T, "ppv T", "ppv(T)", True),
        (T, "ppv T > .5", "ppv(T) > .5", True),
        (T, "show T", "evaluate T", True),
        (T, "tree T", "plot tree(T)", True),
        (T, "plot roc T", "plot roc(T)", True),
        (T, "ppv(T) when P=10%", "ppv(T) at P=10%", True),
        (TWO, "ppv T and U", "ppv(T and U)", False),
        (T, "npv T negative", "npv(T)", False),
        (TWO, "posttest T and U negative", "posttest(T and not U)", False),
        (TWO, "compare T with T and U", "compare T, T and U", True),
        (T, "ppv(T) at P=3 per 100.000", "ppv(T) at P=3/100000", False),
        (T, "posttest(5, 30%)", "posttest(lr=5) at P=30%", False),
        (T, "solve ppv(T) above .5 for P", "solve ppv(T) > .5 for P", False),
        ("population a: P=.1; population b: P=.2", "a.P = .4", "population a: P=.4; use b", False),
        ("", "pretest 20% LR 5", "posttest(lr=5) at P=20%", False),
        ("", "ci(1 of 3, level=90)", "ci(1 of 3, level=90%)", False),
        (T, 'plot roc T title="sens, 1,5 & p"', 'plot roc(T) title="sens, 1,5 & p"', True),
        ("let spec = 2; test sens: p1=.5", "sens sensitivity", "sensitivity(sens)", True),
    ],
)
def test_the_line_and_whether_it_is_the_only_meaning(setting, typed, meant, is_certain):
    found = failure(setting, typed)
    assert found.correction[1:] == (meant, is_certain) and meant in found.hint


@pytest.mark.parametrize(
    "typed",
    [
        "P=500",
        "ppv = 90%",
        "hit_rate = .9",
        "disease_rate = 1%",
        "prevalence up 5%",
        "prevalence is less than 5%",
        "sensitivity is not 90%",
        "test V: sensitivity=.9 specificity=.8 weight=25",
        "test V: p1=.7 recall=.7",
        "test V: sens 90% +- 5%",
        "ppv(T, P=.2) - ppv(T)",
        "ppv(T) - ppv(U, P=.3)",
        "ppv(T, U)",
        "ppv T in men",
        "ppv(T3)",
        "T + U",
        "nnt(T)",
        "i - 1",
        "5!",
        "[1, 2][100]",
        "sensıtıvıty 5 foo",
        "assert ppv(T) > .5",
    ],
)
def test_no_line_is_offered_for_what_is_only_half_understood(typed):
    assert failure(TWO, typed).correction is None


def test_a_reading_that_fails_says_why():
    assert "ppv(T) would fail too: T is not declared" in failure("", "ppv T").hint


@pytest.mark.parametrize("typed", ["save work", "plot T to t.png", "source('w.bay')", "P=9", "start over", "ppv T"])
def test_trying_a_line_changes_nothing_and_no_file_is_written_unasked(folder, typed):
    (folder / "w.bay").write_text('save "written.bay"')
    interpreter = new_interpreter()
    found = failure(f"{T}; ppv(T)", typed, interpreter)
    assert found.correction.is_certain == (typed == "ppv T")
    assert [path.name for path in folder.iterdir()] == ["w.bay"] and len(interpreter.journal) == 3
    assert [each.value for each in interpreter.run(Source("(ans at P=.5) * 11; P * 100"))] == [9, 5]


def test_each_line_of_a_script_is_corrected_in_the_light_of_those_above():
    found = failure("", "test Mine sens .9  # as published\nspecificity = .8\n\nlet x = 1; ppv Mine\n")
    assert [each.correction.span.text for each in (found, *found.others)][::2] == ["test Mine sens .9", "ppv Mine"]
    assert found.corrected_text == (
        "test Mine: sensitivity=.9  # as published\ntest Mine: sensitivity=.9 specificity=.8\n\nlet x = 1; ppv(Mine)\n"
    )


def test_long_work_is_offered_without_being_finished():
    found = failure(T, "sweep ppv(T then retest(T)) for P from 0 to 1 by 1e-6")
    assert found.correction.text.endswith("step 1e-6")


@pytest.mark.parametrize("format_name", ["text", "json"])
def test_a_script_is_told_the_line_and_does_not_run_it(format_name):
    output, errors = printed(f"{T}\nppv T", format_name)
    assert output == "" and "hint: did you mean: ppv(T)\n" in errors


def test_a_colon_after_a_name_may_be_left_out():
    assert "= 0.5\n" in printed("test T p1=.9 p2=.1; population ward P=.1; ppv(T) in ward")[0]


def test_the_correcting_code_loads_only_after_an_error():
    def loads(text):
        return b"corrections" in command("-e", text, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert loads("ppv T") and not loads(f"{T}; ppv(T)")


@pytest.mark.parametrize(
    ("setting", "typed"),
    [
        ("", "test W: sensitivity=99.5 false_positive_rate=0.5"),
        ("test L: lr_positive=8 lr_negative=.2", "L.p1 = .9"),
        (T + " T.p2=.3", "T.specificity = 95%"),
    ],
)
def test_no_line_is_offered_that_would_do_something_else(setting, typed):
    assert failure(setting, typed).correction is None
