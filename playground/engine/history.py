"""An interpreter that can go back, so that an edit runs only the statements from the first that changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayesdsl.answers import Answer, AnswerKind, Picture
from bayesdsl.errors import BayesError
from bayesdsl.frontends.checkpoint import Checkpoint
from bayesdsl.interpreter.runner import Interpreter
from bayesdsl.render import svg
from bayesdsl.syntax.ast import Statement

_WRITERS = (AnswerKind.PLOT, AnswerKind.MESSAGE)
INSTALL = "download the script, and run it with bayesdsl installed on your computer"


def _draw(picture: Picture, file_format: str) -> bytes:
    """The other formats need matplotlib, so whatever the file is called, the page offers it as SVG."""
    return svg.document(picture)


def written_by(answer: Answer) -> Path | None:
    return Path(str(answer.facts["file"])) if answer.kind in _WRITERS and "file" in answer.facts else None


class _Step(NamedTuple):
    """A statement that has run, the files that it wrote, and how things stood before it."""

    statement: Statement
    written: list[Path]
    before: Checkpoint


class History:
    def __init__(self) -> None:
        self.interpreter = Interpreter(_draw)
        self._steps: list[_Step] = []

    def __len__(self) -> int:
        return len(self._steps)

    def go_back(self, length: int) -> None:
        self._steps, undone = self._steps[:length], self._steps[length:]
        if undone:
            undone[0].before.restore(self.interpreter)
        for path in (path for step in undone for path in step.written):
            path.unlink(missing_ok=True)

    def keep_shared(self, statements: Sequence[Statement]) -> None:
        """Go back to the end of what these statements have in common with those that have run."""
        pairs = ((step.statement.span, new.span) for step, new in zip(self._steps, statements, strict=False))
        changed = (at for at, (old, new) in enumerate(pairs) if (old.start, old.text) != (new.start, new.text))
        self.go_back(next(changed, len(statements)))

    def execute(self, statement: Statement) -> list[Answer]:
        before = Checkpoint.of(self.interpreter)
        try:
            answers = self.interpreter.run_statement(statement)
        except ModuleNotFoundError as error:
            if error.name != "scipy":
                raise
            message = "this cannot run in a browser: fitting a model needs SciPy, which has no build for one"
            raise BayesError(message, INSTALL, statement.span) from None
        written = [path for answer in answers if (path := written_by(answer))]
        self._steps.append(_Step(statement, written, before))
        return answers
