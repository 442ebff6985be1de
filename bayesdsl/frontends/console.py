"""Running text and printing its answers, for both the command line and the prompt."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TextIO

from bayesdsl import progress
from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.frontends.correcting import run_correcting
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.interpreter.runner import room_to_nest
from bayesdsl.render.terminal import Terminal
from bayesdsl.render.text import TextFormat, error_lines
from bayesdsl.source import Source

_QUIET_SECONDS = 0.4


class Format(Protocol):
    def answer(self, answer: Answer) -> Iterator[str]: ...

    def closing(self) -> Iterator[str]: ...


def terminal_of(stream: TextIO) -> Terminal:
    is_terminal = stream.isatty()
    colour = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    columns = os.get_terminal_size(stream.fileno()).columns if is_terminal else 0
    return Terminal(colour, stream.encoding.lower().startswith("utf"), is_terminal, max(40, min(columns or 80, 80)))


class _Progress:
    """One line on the terminal, once work has gone on for a while."""

    def __init__(self) -> None:
        self._due = 0.0
        self._is_shown = False

    def __call__(self, task: str, share: float | None) -> None:
        if time.monotonic() >= self._due:
            self._due, self._is_shown = time.monotonic() + 0.1, True
            text = Terminal().safe(task)[:60] + ("..." if share is None else f": {share:.0%}")
            print(f"\r{text:<70}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_shown:
            print(f"\r{'':<70}\r", end="", file=sys.stderr, flush=True)
        self._due, self._is_shown = time.monotonic() + _QUIET_SECONDS, False


class Console:
    def __init__(self, format_name: str = "text") -> None:
        self.interpreter = new_interpreter()
        self.sources: list[Source] = []
        self.format = self._format(format_name)
        self._progress = _Progress()
        if sys.stderr.isatty():
            progress.listener.set(self._progress)

    def _format(self, name: str) -> Format:
        if name == "text":
            return TextFormat(terminal_of(sys.stdout))
        if name == "markdown":
            from bayesdsl.render.markdown import MarkdownFormat

            return MarkdownFormat(self.sources)
        if name == "html":
            from bayesdsl.render.html import HtmlFormat

            return HtmlFormat(self.sources)
        from bayesdsl.render.records import CsvFormat, JsonFormat

        return JsonFormat() if name == "json" else CsvFormat(self._say_aside)

    def _say_aside(self, text: str) -> None:
        self._progress.clear()
        sys.stdout.flush()
        print(terminal_of(sys.stderr).safe(text), file=sys.stderr)

    def run(self, source: Source) -> bool:
        """Whether all of it ran. An error is shown here."""
        if error := self.attempt(source):
            self.complain(error)
        return not error

    def attempt(self, source: Source, notice: Callable[[Answer], None] = lambda answer: None) -> BayesError | None:
        """Show each answer, and give back the error that stopped it, if any."""
        self.sources.append(source)
        self._progress.clear()
        try:
            for answer in run_correcting(self.interpreter, source):
                self._show(answer)
                notice(answer)
        except BayesError as error:
            return error
        finally:
            self._progress.clear()
        return None

    def _show(self, answer: Answer) -> None:
        try:
            with room_to_nest():
                self._write(self.format.answer(answer))
        except BayesError as error:
            raise error.at(answer.span) from None

    def _write(self, lines: Iterable[str]) -> None:
        is_terminal = sys.stdout.isatty()
        for line in lines:
            if is_terminal:
                self._progress.clear()
            sys.stdout.write(line + "\n")

    def close(self) -> None:
        self._write(self.format.closing())
        sys.stdout.flush()

    def complain(self, error: BayesError) -> None:
        self._progress.clear()
        sys.stdout.flush()
        print(*error_lines(error, terminal_of(sys.stderr)), sep="\n", file=sys.stderr)
