"""The real prompt, driven in a pseudo-terminal and read from an emulated screen."""

import os
import signal
import time
import weakref
from contextlib import suppress

import pexpect
import pyte
import pytest
from prompt_toolkit.document import Document

from bayesdsl.frontends.repl.highlighting import GrammarLexer
from bayesdsl.frontends.repl.interrupts import interruptible
from tests.support import COMMAND, ROOT, command


class Prompt:
    def __init__(self, *arguments, **environment):
        self.screen = pyte.Screen(80, 150)
        self.stream = pyte.ByteStream(self.screen)
        settings = os.environ | {"TERM": "xterm", "LC_ALL": "C.UTF-8"} | environment
        self.child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], *arguments], dimensions=(150, 80), env=settings)
        self.screen.write_process_input = self.child.send
        self.ready()

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, is_done):
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))

    def sees(self, text):
        self.until(lambda: text in self.text)

    def ready(self, below=-1):
        cursor = self.screen.cursor
        self.until(
            lambda: (
                cursor.y > below
                and self.screen.display[cursor.y].rstrip() == "bay>"
                and "population" in self.screen.display[-1]
            )
        )

    def enter(self, keys):
        row = self.screen.cursor.y
        self.child.send(keys + "\r" * (keys != "\x03"))
        self.ready(row)

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def prompt(folder):
    started = Prompt(XDG_DATA_HOME=str(folder / "data"))
    yield started
    started.child.close(force=True)


def test_the_first_line_the_status_line_and_leaving(prompt):
    assert "no population yet" in prompt.screen.display[-1]
    prompt.enter("test T: p1=.75 p2=.40; population P=.1; hurdle T then U")
    assert "8/23 < P < 12/17" in prompt.text and "population P=.1" in prompt.screen.display[-1]
    assert prompt.leave() == 0


def test_completion(prompt):
    prompt.child.send("test T: sensi")
    prompt.sees("share of the positives that the test finds")
    prompt.child.send("\t")
    prompt.sees("test T: sensitivity=")
    prompt.enter("90%")
    assert "T finds 90% of those" in prompt.text


def test_tab_straight_after_fast_typing_completes(prompt):
    prompt.enter("test T: sensi\t90% speci\t80%")
    prompt.enter("youd\tT)")
    assert "test T: sensitivity=90% specificity=80%" in prompt.text and "youden(T) = 0.7" in prompt.text


def test_a_line_with_one_meaning_is_run_and_any_other_is_one_key_away(prompt):
    prompt.enter("test T sens=.9 spec=.8")
    assert "Read as: test T: sensitivity=.9 specificity=.8" in prompt.text
    prompt.enter("P=50")
    assert "did you mean: population P=50%" in prompt.text and "no population yet" in prompt.screen.display[-1]
    prompt.enter("")
    assert "population P=50%" in prompt.screen.display[-1]
    prompt.enter("ppv(T) at P=20")
    prompt.enter("\t T.p2=.1")
    assert "ppv(T) at P=20% T.p2=.1 = 0.6923" in prompt.text  # .18/(.18 + .08)


def test_clearing_the_screen_keeps_the_work_and_a_word_leaves(prompt):
    prompt.enter("let a = 123")
    prompt.child.send("clear\r")
    prompt.until(lambda: "123" not in prompt.text)
    prompt.ready()
    prompt.enter("a + 1")
    assert "= 124" in prompt.text
    prompt.child.send("q()\r")
    prompt.child.expect(pexpect.EOF)
    assert prompt.child.wait() == 0


def test_an_error_and_going_on(prompt):
    prompt.enter("let a = 20")
    prompt.enter("test T: p1=75")
    prompt.enter("a + 1")
    prompt.enter("ans * 2")
    assert "p1=75%" in prompt.text and "ans * 2 = 42" in prompt.text


def test_continuation_and_pasting(prompt):
    prompt.child.send("max(1,\r")
    prompt.sees("...")
    prompt.enter("7) + 1")
    prompt.enter("\x1b[200~let b = 2\r\nlet c = b +\r\n 3\r\nc * c\x1b[201~")
    assert "= 8" in prompt.text and "c * c = 25" in prompt.text


def test_ctrl_c_cancels_a_line_or_long_work_and_loses_nothing(prompt):
    prompt.enter("test T: p1=.75 p2=.4")
    prompt.child.send("test T: p1=.1")
    prompt.sees("p1=.1")
    prompt.enter("\x03")
    prompt.child.send("sweep log(ppv(T then retest(T))) for P from 0 to 1 step 1e-6\r")
    prompt.sees("working out the rows")
    prompt.enter("\x03")
    prompt.enter("T.p1")
    assert "Stopped" in prompt.text and "T.p1 = 0.75" in prompt.text


def test_ctrl_c_that_lands_in_a_weak_references_callback_still_stops_the_work():
    with pytest.raises(KeyboardInterrupt), interruptible():
        item = {1}
        reference = weakref.ref(item, lambda _: signal.raise_signal(signal.SIGINT))
        del item
        for _ in range(3000):
            time.sleep(0.01)
    assert reference() is None


def test_ctrl_c_held_down_never_ends_the_prompt(prompt):
    prompt.enter("let a = 20")
    prompt.child.send("sweep log(P + 1) for P from 0 to 1 step 1e-6\r")
    prompt.sees("working out the rows")
    for _ in range(200):
        os.kill(prompt.child.pid, signal.SIGINT)
        time.sleep(0.001)
    prompt.ready()
    prompt.until(lambda: prompt.child.send("a + 1\r") and "a + 1 = 21" in prompt.text)
    assert "Traceback" not in prompt.text


def test_a_long_table_is_not_dumped(prompt):
    prompt.enter("sweep 1 - P for P from 0 to 1 step .0001")
    assert "30 evenly spaced rows of 10,001" in prompt.text


def test_save_and_replay_from_another_folder(prompt, folder):
    (folder / "out").mkdir()
    (folder / "d.csv").write_text("y,x\n1,2\n1,0\n0,1\n")
    (folder / "more.bay").write_text("let half = 1/2")
    for line in (
        'data D: file="d.csv" outcome="y"',
        'include "more.bay"',
        "mistake",
        "auc(D.x) + half # one",
        'save "out/w.bay"',
        "2",
        'save "out/w.bay"',
    ):
        prompt.enter(line)
    assert "already exists" in prompt.text
    assert (
        folder / "out" / "w.bay"
    ).read_text() == 'data D: file="../d.csv" outcome="y"\nlet half = 1/2\nauc(D.x) + half # one\n'
    assert command("out/w.bay").stdout.endswith(b"auc(D.x) + half = 1\n")


def test_history_is_private_and_comes_back(prompt, folder):
    prompt.enter("123 + 456")
    prompt.leave()
    assert (folder / "data" / "bayesdsl" / "history").stat().st_mode & 0o077 == 0
    again = Prompt(XDG_DATA_HOME=str(folder / "data"))
    again.child.send("123")
    again.sees("123 + 456")
    again.child.close(force=True)


def test_stored_work_and_history_still_open(folder):
    """These files must never be edited: they are what the first release wrote."""
    assert command(ROOT / "tests" / "stored" / "saved.bay").stdout.endswith(
        b"0.1724 (5/29)\n  With P = 10% (population clinic).\n"
    )
    (folder / "bayesdsl").mkdir()
    (folder / "bayesdsl" / "history").write_bytes((ROOT / "tests" / "stored" / "history").read_bytes())
    started = Prompt(XDG_DATA_HOME=str(folder))
    started.child.send("\x12max")
    started.sees("7) + 1")
    started.child.close(force=True)


def test_a_script_then_the_prompt_with_no_colour_and_no_home(folder):
    (folder / "file").touch()
    started = Prompt("-i", "-e", "let a = 4", NO_COLOR="1", XDG_DATA_HOME=str(folder / "file" / "home"))
    started.enter("sqrt(a) + 5")
    assert "= 7" in started.text and "History will not be kept" in started.text
    assert {cell.fg for row in started.screen.buffer.values() for cell in row.values()} == {"default"}
    assert started.leave() == 0


def test_highlighting_follows_the_grammar():
    text = 'solve ppv(best) > .5 for "<b>" # why'
    fragments = GrammarLexer().lex_document(Document(text))(0)
    styles = {piece: style for style, piece in fragments}
    assert "".join(piece for _, piece in fragments) == text
    assert [styles[each] for each in ("solve", "ppv", "(best) > ", ".5", "# why")] == [
        each and f"class:{each}" for each in ("keyword", "builtin", "", "number", "comment")
    ]
