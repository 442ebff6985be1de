"""The work as it stood at one moment, to go back to or to try things on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bayesdsl.interpreter.runner import Interpreter
from bayesdsl.interpreter.scopes.environment import Definition, InForce, LastAnswer
from bayesdsl.syntax.ast import Statement


class Checkpoint(NamedTuple):
    names: Mapping[str, Definition]
    in_force: InForce
    ans: LastAnswer
    edition: int
    journal: Sequence[Statement]

    @staticmethod
    def of(interpreter: Interpreter) -> Checkpoint:
        now = interpreter.environment
        return Checkpoint(dict(now.names), now.in_force, now.ans, now.edition, tuple(interpreter.journal))

    def restore(self, interpreter: Interpreter) -> None:
        environment = interpreter.environment
        environment.names = dict(self.names)
        environment.put_in_force(self.in_force)
        environment.ans, environment.edition = self.ans, self.edition
        interpreter.journal = list(self.journal)

    def declares_the_same(self, other: Checkpoint) -> bool:
        return self.in_force is other.in_force and (
            self.names.keys() == other.names.keys() and all(x is other.names[name] for name, x in self.names.items())
        )
