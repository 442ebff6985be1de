"""Statements that give a name to a value: `test`, `scale`, `data`, `action`, `let` and `unknown`."""

from bayesdsl import limits
from bayesdsl.answers import Answer, phrase
from bayesdsl.errors import BayesError, suggestion
from bayesdsl.interpreter.declarations.definitions import confirmation, define
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.expressions.evaluator import CONSTANTS
from bayesdsl.interpreter.scopes.environment import Declared
from bayesdsl.interpreter.scopes.fields import FIELDS, Fields, main_name
from bayesdsl.interpreter.scopes.overrides import population_quantity, undeclared
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation, costs_of_actions
from bayesdsl.interpreter.scopes.values import TEST, Probability
from bayesdsl.model.measures import SHARE
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import Action
from bayesdsl.reports.phrases import amount
from bayesdsl.symbolic.formula import UNIT, Ranged, Symbol, symbol_of
from bayesdsl.syntax.ast import Statement, StatementKind
from bayesdsl.syntax.resolver import Usage, mentions, variables_in


def test(execution: Execution) -> Answer | None:
    fields, name = Fields.of(execution.statement, execution.root), execution.statement.names[0]
    if "file" in fields or "frame" in fields:
        from bayesdsl.interpreter.declarations.datasets import tests_per_row

        return tests_per_row(execution, fields)
    again = "This replaces all that was said of it before. " if name.name in execution.environment.names else ""
    define(execution, Declared.TEST)
    if not execution.runner.confirms:
        return None
    use = Performance(execution.root.evaluate(name, TEST), ScopedSituation(execution.root))
    following = f"evaluate {use.name}" if execution.environment.in_force.population else "population P=10%"
    template = "{} finds {} of those who are really positive, and flags {} of the others. {}Next, for example: {}"
    return confirmation(*phrase(template, use.name, amount(use.p1, SHARE), amount(use.p2, SHARE), again, following))


def scale(execution: Execution) -> Answer | None:
    define(execution, Declared.SCALE)
    name = execution.statement.names[0].name
    words = f"{name} is a scale, and higher means positive. Next, for example: evaluate {name}"
    return confirmation(words) if execution.runner.confirms else None


def data(execution: Execution) -> Answer:
    from bayesdsl.interpreter.declarations import datasets

    return datasets.data(execution)


def action(execution: Execution) -> None:
    name, in_force = execution.statement.names[0].name, execution.environment.in_force
    define(execution, Declared.ACTION, Test(name, Action(name)))
    execution.environment.put_in_force(in_force._replace(actions=tuple(dict.fromkeys([*in_force.actions, name]))))
    costs_of_actions(execution.root)


def unknown(execution: Execution) -> None:
    domain = UNIT
    kind: type[Symbol] = Probability
    if node := execution.statement.clauses.get("domain"):
        if not isinstance(given := execution.root.value(node), Ranged):
            raise BayesError("a domain is a range", "as in unknown c: 0 to inf", node.span)
        domain, kind = given.domain, Symbol
    for name in execution.statement.names:
        define(execution, Declared.UNKNOWN, symbol_of(kind, name.name, domain), name)


def let(execution: Execution) -> Answer | None:
    statement = execution.statement
    if statement.parameters is None:
        define(execution, Declared.LET)
        return _not_a_field(statement.names[0].name) if execution.runner.confirms else None
    if len({each.name for each in statement.parameters}) < len(statement.parameters):
        raise BayesError("two parameters have the same name")
    define(execution, Declared.FUNCTION)
    _check_body(statement, execution.root, [statement.names[0].name], set())
    return None


def _not_a_field(name: str) -> Answer | None:
    """Whoever writes `let sensitivity = .9` may think that a test now has it."""
    for start, kind in (("test T:", StatementKind.TEST), ("population", StatementKind.POPULATION)):
        if field := main_name(name, FIELDS[kind]):
            return confirmation(f"This only names a value. To give it to a {kind}, write: {start} {field}={name}")
    return None


def _is_built_in(word: str, scope: Scope) -> bool:
    if word in scope.environment.in_force.populations:
        return True
    return word == "Q" or bool(population_quantity(word)) or word.casefold() in (*CONSTANTS, "ans", "costs")


def _check_body(function: Statement, scope: Scope, path: list[str], checked: set[str]) -> None:
    """A function cannot be worked out until it is called, but its names can be checked, and it must not call itself."""
    from bayesdsl.interpreter.builtins import table

    own = {each.name for each in function.parameters or ()} | variables_in(function.subjects[1])
    for name, role in mentions(function.subjects[1]):
        word, definition, is_called = name.name, scope.environment.names.get(name.name), role is Usage.FUNCTION
        if is_called and definition and definition.kind is Declared.FUNCTION:
            if word in path:
                raise BayesError(
                    f"circular definition: {' uses '.join([*path, word])}", "a function cannot call itself"
                )
            if word not in checked and len(path) < limits.FUNCTIONS_CHECKED:
                checked.add(word)
                _check_body(definition.written, scope, [*path, word], checked)
        elif is_called and word.casefold() not in table.BY_NAME:
            raise BayesError(f"there is no function or measure named {word}", suggestion(word, table.NAMES), name.span)
        elif not (is_called or definition or word in own or _is_built_in(word, scope)):
            raise undeclared(name, scope)


HANDLERS: Handlers = {
    StatementKind.TEST: test,
    StatementKind.SCALE: scale,
    StatementKind.DATA: data,
    StatementKind.ACTION: action,
    StatementKind.UNKNOWN: unknown,
    StatementKind.LET: let,
}
