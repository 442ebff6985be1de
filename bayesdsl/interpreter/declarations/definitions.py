"""Giving a name its meaning. A definition is checked when it is made, and again whenever it is used."""

from bayesdsl.answers import Answer, AnswerKind, Inline, say
from bayesdsl.errors import BayesError, suggestion
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.expressions.evaluator import CONSTANTS, value_of
from bayesdsl.interpreter.scopes.environment import Declared, Definition, Pending
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation, dependence_of
from bayesdsl.interpreter.scopes.values import Value
from bayesdsl.source import Source
from bayesdsl.syntax.ast import Name, StatementKind
from bayesdsl.syntax.resolver import Usage, mentions, mentions_ans


def check_free(name: str) -> None:
    if name in ("P", "Q", "N"):
        raise BayesError(f"{name} belongs to the population", "choose another name, or write: population P=.1 N=1000")
    if name in (*CONSTANTS, "ans", "costs"):
        raise BayesError(f"{name} already has a meaning", "choose another name")


def definition_of(execution: Execution, kind: Declared, name: str, value: Value | Pending | None = None) -> Definition:
    ans = execution.root.ans if mentions_ans(execution.statement) else None
    return Definition(kind, name, execution.statement, value, ans)


def define(
    execution: Execution, kind: Declared, value: Value | Pending | None = None, name: Name | None = None
) -> None:
    name = name or execution.statement.names[0]
    try:
        check_free(name.name)
    except BayesError as error:
        raise error.at(name.span) from None
    environment, definition = execution.environment, definition_of(execution, kind, name.name, value)
    is_again = name.name in environment.names
    environment.define(name.name, definition)
    if kind is not Declared.FUNCTION:
        value_of(definition, execution.root)
    for each in environment.in_force.dependences if is_again else ():
        if name.name in (member.name for member in each.written.names):
            check_dependence(each, execution.root)


def check_dependence(definition: Definition, scope: Scope) -> None:
    from bayesdsl.model.plans.dependence import check

    check(dependence_of(scope, definition), ScopedSituation(scope))


def confirmation(*parts: Inline) -> Answer:
    return Answer(AnswerKind.DECLARATION, [say(*parts)])


def declare_implied_tests(execution: Execution) -> None:
    """Before `hurdle`, a new name that stands where only a test can is declared as one."""
    if execution.query.kind is not StatementKind.HURDLE:
        return
    known = execution.environment.names
    for name in (each.name for each in mentions(execution.subject, Usage.TEST) if each.role is Usage.TEST):
        if (word := name.name) not in known and word.casefold() not in (*CONSTANTS, "ans"):
            offer = suggestion(word, known)
            (bare,) = execution.runner.parse(Source(f"test {word}"))
            define(Execution(execution.runner, bare), Declared.TEST, name=name)
            execution.provenance.note(
                f"{word} was not declared, so it is now a test with unknown rates {word}.p1 and {word}.p2"
                + (f" ({offer})." if offer else ".")
            )
