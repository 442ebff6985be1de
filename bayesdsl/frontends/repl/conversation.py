"""What the prompt does with a line: its own few words, and corrections that are taken or offered."""

import re
import sys

from prompt_toolkit.shortcuts import clear

from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.frontends.checkpoint import Checkpoint
from bayesdsl.frontends.console import Console, terminal_of
from bayesdsl.interpreter.manual import PROMPT_WORDS, TOUR
from bayesdsl.source import Source


class Conversation:
    """`offered` is the corrected text that the next Enter would run, if there is one."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.interpreter = console.interpreter
        self.offered = ""
        self.is_over = False
        self._tour_step = 0
        self._changes: list[tuple[str, Checkpoint]] = []  # Each line that declared something, and the work before it.

    def take(self, text: str) -> None:
        self.offered = ""
        match self._own_word(text):
            case "quit":
                self.is_over = True
            case "clear":
                clear()
            case "undo":
                self._undo()
            case "next":
                self._run(f"tour {min(self._tour_step + 1, len(TOUR))}")
            case _:
                self._run(text)

    def _own_word(self, text: str) -> str | None:
        """A name that the user has declared is theirs."""
        found = re.fullmatch(r"\s*[:\\%!.]?(\w+)(?:\(\))?[\s;]*", text)
        if not found or found[1] == "Q" or found[1] in self.interpreter.environment.names:
            return None
        return next((entry.names[0] for entry in PROMPT_WORDS if found[1].lower() in entry.names), None)

    def _run(self, text: str) -> None:
        before = Checkpoint.of(self.interpreter)
        try:
            error = self.console.attempt(Source(text, "<prompt>"), self._follow_tour)
            if error and error.is_certainly_corrected:
                text = error.corrected_text
                self._say(f"Read as: {text}")
                error = self.console.attempt(Source(text, "<prompt>"), self._follow_tour)
        finally:
            if not before.declares_the_same(Checkpoint.of(self.interpreter)):
                self._changes.append((text, before))
        if error:
            self._complain(error)
        self.console.close()

    def _complain(self, error: BayesError) -> None:
        self.console.complain(error)
        if error.correction:
            self.offered = error.corrected_text
            self._say("Press Enter to run that, or Tab to edit it.")

    def _follow_tour(self, answer: Answer) -> None:
        if isinstance(step := answer.facts.get("tour_step"), int):
            self._tour_step = step

    def _undo(self) -> None:
        """The queries since then go too, so that saved work gives no answer that was never seen."""
        if not self._changes:
            self._say("There is nothing to undo.")
            return
        text, before = self._changes.pop()
        before.restore(self.interpreter)
        self._say(f"Took back: {text}")

    def _say(self, words: str) -> None:
        sys.stdout.flush()
        print(*map(terminal_of(sys.stderr).safe, words.strip().split("\n")), sep="\n", file=sys.stderr)
