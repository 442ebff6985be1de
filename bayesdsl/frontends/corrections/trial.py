"""Running statements on a copy of the work, where they change nothing and write no file."""

import time
from collections.abc import Iterable

from bayesdsl import files, limits, progress
from bayesdsl.frontends.checkpoint import Checkpoint
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.runner import Interpreter
from bayesdsl.interpreter.statements import QUERIES
from bayesdsl.syntax.ast import Statement, StatementKind


class TakesLong(Exception):
    """The work got under way, and was stopped before it could go wrong."""


class Trial:
    def __init__(self, real: Interpreter) -> None:
        self.interpreter = Interpreter(real.draw)
        Checkpoint.of(real).restore(self.interpreter)
        self._deadline = time.process_time() + limits.TRIAL_SECONDS

    def declare(self, statements: Iterable[Statement]) -> None:
        """Leaving out the queries."""
        self._check_time()
        self.run(each for each in statements if each.kind not in QUERIES)

    def run(self, statements: Iterable[Statement]) -> None:
        """If any fails, none has been run."""
        before, listening = Checkpoint.of(self.interpreter), progress.listener.set(self._check_time)
        try:
            for statement in statements:
                self._run(statement)
        except BaseException:
            before.restore(self.interpreter)
            raise
        finally:
            progress.listener.reset(listening)

    def _run(self, statement: Statement) -> None:
        if statement.kind is StatementKind.INCLUDE:  # The script could write files, so it is only looked for.
            execution = Execution(self.interpreter, statement)
            files.readable(execution.path(execution.subject))
        elif statement.kind is not StatementKind.SAVE:
            clauses = {word: each for word, each in statement.clauses.items() if word != "as"}
            self.interpreter.execute(statement._replace(clauses=clauses))

    def _check_time(self, *_: object) -> None:
        if time.process_time() > self._deadline:
            raise TakesLong
