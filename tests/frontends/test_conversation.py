import pytest

from bayesdsl.frontends.console import Console
from bayesdsl.frontends.repl.conversation import Conversation


@pytest.fixture
def say(folder, capsys):
    conversation = Conversation(Console())
    conversation.interpreter.confirms = True

    def said(*lines):
        """What the last line printed. An empty line stands for Enter."""
        for line in lines:
            capsys.readouterr()
            conversation.take(line or conversation.offered)
        return "".join(capsys.readouterr())

    return said


def test_undo_takes_back_declarations_one_line_at_a_time(say):
    say("test T: p1=.9 p2=.1", "population P=.5", "test T: p1=.6 p2=.1; population P=.2", "ppv(T)", "1 +* 2")
    assert "Took back: test T: p1=.6 p2=.1; population P=.2" in say("undo")
    assert "= 0.9\n" in say("ppv(T)")
    assert "Nothing is declared" in say("undo", "undo", "list")
    assert "nothing to undo" in say("undo")


def test_saved_work_holds_nothing_that_was_undone(say, folder):
    (folder / "more.bay").write_text("let c = 3; costs fp=1 fn=2")
    say("let a = 1", "a + 1", "let a = 5", "a * 2", "undo", 'include "more.bay"', "undo", "reset", "undo", "ans + 1")
    say('save "w.bay"')
    assert (folder / "w.bay").read_text() == "let a = 1\na + 1\nans + 1\n"
    assert "= 3" in say("ans")


def test_undo_takes_back_the_part_of_a_line_that_ran(say):
    assert "not declared" in say("let a = 1; let b = zzz", "undo", "a")


def test_a_correction_is_saved_as_corrected_and_nothing_runs_twice(say, folder):
    say("let a = 1", "1 + 1; test T: p1=75; let b = 2", "", "prevalence 2%", 'save "w.bay"')
    assert (folder / "w.bay").read_text() == "let a = 1\n1 + 1\ntest T: p1=75%\nlet b = 2\npopulation P=2%\n"


def test_an_offer_lasts_one_line(say):
    assert "Nothing is declared" in say("P=5", "1 + 1", "", "list")


def test_next_follows_the_tour(say):
    assert "Step 1 of" in say("next")
    assert "Step 4 of" in say("tour 3", "1 + 1", "next")


def test_a_declared_name_is_not_a_word_of_the_prompt(say):
    assert "next = 7" in say("let next = 7", "next")


def test_what_is_explains(say):
    assert "by Bayes' theorem" in say("what is ppv")


def test_a_let_that_looks_like_a_field_says_that_it_is_not_one(say):
    assert "test T: p1=sensitivity" in say("let sensitivity = .9")
    assert say("let margin = .9") == ""
