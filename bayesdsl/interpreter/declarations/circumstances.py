"""Statements that say where tests are used: `population`, `use`, `costs` and `dependence`."""

from functools import partial

from bayesdsl.answers import Answer, phrase
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.declarations.definitions import check_dependence, confirmation, definition_of
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.scopes.environment import Declared, Slot
from bayesdsl.interpreter.scopes.fields import FIELDS, Fields, main_name
from bayesdsl.interpreter.scopes.overrides import Target, population_named, target_of, value_for
from bayesdsl.interpreter.scopes.populations import PopulationFields, Setting, subgroups_of
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation, costs_in, dependence_of, quantity_of
from bayesdsl.model.measures import SHARE
from bayesdsl.model.plans.events import results_in
from bayesdsl.model.population import BASE_RATE
from bayesdsl.reports.phrases import amount
from bayesdsl.symbolic.formula import Number
from bayesdsl.syntax.ast import Expression, Field, ListOf, Literal, Name, Statement, StatementKind


def _parts(node: Expression, name: str, scope: Scope) -> list[Name]:
    parts = [each for each in node.items if isinstance(each, Name)] if isinstance(node, ListOf) else []
    if not (isinstance(node, ListOf) and 0 < len(parts) == len(node.items) == len({each.name for each in parts})):
        raise BayesError("mix is a list of different populations", "as in mix=[young, old]", node.span)
    for part in parts:
        if part.name != name:  # Which is refused with its reason.
            population_named(part, scope)
    return parts


def _value_in(population: str, field: Field, target: Target, scope: Scope) -> Number:
    """In a mixture, an estimate or a range goes by its subgroup's name too."""
    if scope.mode.subgroup and population and not isinstance(field.value, Literal):
        target = target._replace(symbol=quantity_of(population, target.symbol))
    return value_for(field, target, scope)


def _population_fields(statement: Statement, scope: Scope) -> PopulationFields:
    specs = FIELDS[StatementKind.POPULATION]
    own, settings = list[Field](), dict[Slot, Setting]()
    own_name = statement.names[0].name if statement.names else ""
    for field in statement.fields:
        if isinstance(field.key, Name) and (
            main_name(field.key.name, specs) or field.key.name not in scope.environment.names
        ):
            own.append(field)
            continue
        target = target_of(field.key, scope)
        if target.slot in settings or target.slot.population:
            message = "is given a value twice" if target.slot in settings else "belongs to another population"
            raise BayesError(f"{target.span.text} {message}", "remove it", field.span)
        name = target.span.text if not target.flipped else f"1 - {target.span.text}"
        settings[target.slot] = Setting(name, partial(_value_in, own_name, field, target))
    fields = Fields(own, specs, statement.kind, statement.span, scope)
    if "mix" in fields:
        fields.only(["mix", "shares", "N", "condition"], "in a mixture, which works that out from its subgroups")
    else:
        fields.only(["P", "N", "condition"], "without mix=")
    return PopulationFields(
        own, settings, _parts(fields.given["mix"].value, own_name, scope) if "mix" in fields else []
    )


def population(execution: Execution) -> Answer | None:
    environment, names, scope = execution.environment, execution.statement.names, execution.root
    fields = _population_fields(execution.statement, scope)
    definition = definition_of(execution, Declared.POPULATION, names[0].name if names else "", fields)
    is_again = definition.name in environment.in_force.populations
    populations = {**environment.in_force.populations, **{name.name: definition for name in names}}
    environment.put_in_force(environment.in_force._replace(populations=populations, population=definition))
    for each in populations.values() if is_again else ():
        subgroups_of(each, populations)
    situation = ScopedSituation(scope)
    base_rate, *_ = situation.prevalence, situation.people, situation.condition, *map(scope.override, fields.settings)
    if not execution.runner.confirms:
        return None
    if base_rate is BASE_RATE:
        return confirmation("This is a new population, and its P is unknown. Give P and N in one statement.")
    tests = environment.names_of(Declared.TEST)
    following = f"evaluate {tests[-1]}" if tests else "test T: sensitivity=90% specificity=80%"
    template = "The share of people who are positive is {}. Next, for example: {}"
    return confirmation(*phrase(template, amount(base_rate, SHARE), following))


def use(execution: Execution) -> None:
    chosen = population_named(execution.statement.names[0], execution.root)
    execution.environment.put_in_force(execution.environment.in_force._replace(population=chosen))


def costs(execution: Execution) -> None:
    definition = definition_of(execution, Declared.COSTS, "costs")
    execution.environment.put_in_force(execution.environment.in_force._replace(costs=definition))
    costs_in(execution.root)


def dependence(execution: Execution) -> None:
    environment, names = execution.environment, [name.name for name in execution.statement.names]
    if len(set(names)) < max(len(names), 2):
        hint = "as in dependence T, U: cov1=.02 cov2=.01"
        raise BayesError("dependence is between two or more different tests", hint)
    definition = definition_of(execution, Declared.DEPENDENCE, listed(names))
    others = [
        each for each in environment.in_force.dependences if not {x.name for x in each.written.names} <= set(names)
    ]
    environment.put_in_force(environment.in_force._replace(dependences=(*others, definition)))
    check_dependence(definition, execution.root)
    own = set(results_in(*(test.event for test in dependence_of(execution.root, definition).members)))
    for other in others:
        for shared in dependence_of(execution.root, other).members:
            if not own.isdisjoint(results_in(shared.event)):
                hint = "a test belongs to one group; name them all in one dependence with correlation="
                raise BayesError(f"{shared.name} already has a dependence, that of {other.name}", hint)


HANDLERS: Handlers = {
    StatementKind.POPULATION: population,
    StatementKind.USE: use,
    StatementKind.COSTS: costs,
    StatementKind.DEPENDENCE: dependence,
}
