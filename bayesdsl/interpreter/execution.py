"""One run of a statement: what its handler is given."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from bayesdsl.answers import Answer, Picture
from bayesdsl.errors import BayesError
from bayesdsl.files import local_path
from bayesdsl.interpreter.expressions.evaluator import evaluate
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.environment import Environment
from bayesdsl.interpreter.scopes.scope import Differs, Scope
from bayesdsl.interpreter.scopes.values import TEXT, Cohorts, Failed
from bayesdsl.interpreter.statements import QUERIES
from bayesdsl.reports.notes import with_notes
from bayesdsl.source import Source
from bayesdsl.syntax.ast import Expression, Overrides, Scoped, Statement, StatementKind
from bayesdsl.syntax.resolver import lone_answers


class Runner(Protocol):
    draw: Callable[[Picture, str], bytes]
    confirms: bool
    environment: Environment
    journal: list[Statement]
    script: Sequence[Statement]
    including: list[Path]
    includes: int

    def parse(self, source: Source) -> list[Statement]: ...

    def execute(self, statement: Statement) -> list[Answer]: ...

    def answer_to_query(self, execution: Execution) -> Answer | None: ...


def _query_of(statement: Statement) -> Statement:
    query = statement.inner if statement.inner and statement.kind is not StatementKind.PLOT else statement
    if query.overrides.by and statement.kind in (StatementKind.SHOW, StatementKind.ASSERT):  # These take a list.
        return query._replace(subjects=(Scoped(query.span, query.subjects[0], query.overrides),), overrides=Overrides())
    return query


class Execution(Question):
    """For `derive` and `validate`, `query` is the statement that they wrap; otherwise it is the statement itself."""

    def __init__(
        self, runner: Runner, statement: Statement, cohorts: Cohorts | None = None, question: Question | None = None
    ) -> None:
        root = question.root if question else Scope.of(runner.environment, evaluate, cohorts or {})
        super().__init__(root, question.query if question else _query_of(statement))
        self.runner = runner
        self.statement = statement
        self.environment = runner.environment
        self.pictures: dict[Path, bytes] = {}  # They are written only once the statement has passed every check.
        self.root.stack.lone_answers.update(lone_answers(statement))

    def for_each_group[Found](self, work: Callable[[Execution], Found]) -> tuple[list[str], list[Found | Failed]]:
        from bayesdsl.interpreter.scopes import each_group

        def in_group(scope: Scope, overrides: Overrides) -> Found:
            own = Execution(
                self.runner, self.statement, question=Question(scope, self.query._replace(overrides=overrides))
            )
            found = work(own)
            own.check_effect()
            return found

        ans = self.environment.ans
        labels, results = each_group.for_each_group(self.root, self.query.overrides, in_group)
        self.environment.ans = ans  # No one group's value stands for them all.
        if isinstance(first := results[0], Failed) and all(isinstance(each, Failed) for each in results):
            raise BayesError(first.reason)
        return labels, results

    def path(self, node: Expression) -> Path:
        path = local_path(self.root.evaluate(node, TEXT), node.span.source.folder)
        self.environment.paths[node.span] = path
        return path

    def finished(self, result: Answer | list[Answer] | None) -> list[Answer]:
        self.check_effect()
        for name, subgroup in (
            (x.name, x.subgroup) for x in self.provenance.traces.of(Differs) if self.statement.kind in QUERIES
        ):
            hint = f"ask about one subgroup, with: in {subgroup}"
            raise BayesError(f"{name} differs between the subgroups, and only the measures of a test add them up", hint)
        if not isinstance(result, Answer):
            return result or []
        result.span = self.statement.span
        return [with_notes(result, self.provenance.traces)]


Handler = Callable[[Execution], Answer | list[Answer] | None]
Handlers = Mapping[StatementKind, Handler]
