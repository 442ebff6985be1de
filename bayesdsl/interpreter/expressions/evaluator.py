"""Working out expressions."""

from collections.abc import Callable
from functools import cache, partial
from typing import cast

from bayesdsl.answers import LazyRows
from bayesdsl.errors import BayesError, suggestion
from bayesdsl.interpreter.expressions import operators
from bayesdsl.interpreter.expressions.declared_tests import declared_test
from bayesdsl.interpreter.expressions.last_answer import last_answer
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Declared, Definition, Slot
from bayesdsl.interpreter.scopes.overrides import (
    AppliedOverrides,
    in_a_population,
    population_quantity,
    target_of,
    undeclared,
)
from bayesdsl.interpreter.scopes.populations import fields_of
from bayesdsl.interpreter.scopes.scope import Deferred, Differs, Recipe, Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import (
    LIST,
    NUMBER,
    SCALE,
    TEST,
    TRUTH,
    DataSet,
    Items,
    Value,
    each_of,
    whole_number,
)
from bayesdsl.model.plans.strategies import Subgroups, Test, negation
from bayesdsl.model.population import BASE_RATE, CALL_NEGATIVE, CALL_POSITIVE, Action
from bayesdsl.model.provenance import Given, Input, Traces
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.statistics.estimates import Estimate
from bayesdsl.model.subgroups import Unlike
from bayesdsl.symbolic import formula, scalars
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import INF, Undefined
from bayesdsl.syntax.ast import (
    Asked,
    Attribute,
    Call,
    Chain,
    Expression,
    Group,
    Index,
    ListOf,
    Literal,
    Name,
    Prefixed,
    Published,
    Scoped,
    text_of,
)

CONSTANTS: dict[str, Value] = {
    "inf": INF, "undefined": Undefined("it was written so"), "true": True, "false": False,
    "everyone": Test("everyone", CALL_POSITIVE), "no_one": Test("no_one", CALL_NEGATIVE),
}  # fmt: skip


def evaluate(node: Expression, scope: Scope) -> Value:
    population = scope.current_population
    if not (population and fields_of(population).parts) or isinstance(node, Literal):
        return _evaluate(node, scope)
    # In a mixture, a test is worked out again for each subgroup when it is measured.
    with scope.provenance.apart() as traces:
        value = _evaluate(node, scope)
    is_a_test = _holds_tests(value)
    scope.provenance.traces.update(Traces(x for x in traces if not (is_a_test and isinstance(x, Differs))))
    return _by_subgroup(value, lambda name: evaluate(node, scope.in_subgroup(name))) if is_a_test else value


def _holds_tests(value: Value) -> bool:
    return any(map(_holds_tests, value.values)) if isinstance(value, Items) else isinstance(value, Test)


def _by_subgroup(value: Value, again: Callable[[Subgroups], Value]) -> Value:
    if isinstance(value, Items):

        def item(place: int, name: Subgroups) -> Value:
            return cast(Items, once(name)).values[place]

        once = cache(again)
        items = [_by_subgroup(x, partial(item, at)) for at, x in enumerate(value.values)]
        return type(value)(items, value.labels, value.heading)
    return value._replace(in_subgroup=cast(Callable[[Subgroups], Test], again)) if isinstance(value, Test) else value


def _evaluate(node: Expression, scope: Scope) -> Value:
    try:
        match node:
            case Literal():
                return node.value
            case Published():
                return checks.reported(scope, node)
            case Name():
                return _name(node, scope)
            case Call():
                return _call(node, scope)
            case Chain():
                return _chain(node, scope)
            case Attribute():
                return _attribute(node, scope)
            case Index():
                return _index(node, scope)
            case ListOf():
                items = Items([evaluate(item, scope) for item in node.items])
                items.titles = LazyRows(len(node.items), lambda place: text_of(node.items[place]))
                return items
            case Group():
                return evaluate(node.inner, scope)
            case Prefixed():
                return _prefixed(node, scope)
            case Asked() if scope.members:
                raise Unlike
            case Asked():
                from bayesdsl.interpreter.questions.results import value_of_query

                return value_of_query(node.query, scope)
            case Scoped():
                return _scoped(node, scope)
    except BayesError as error:
        raise error.at(node.span) from None
    except OverflowError:
        raise scalars.out_of_range().at(node.span) from None


def value_of(definition: Definition, scope: Scope) -> Value:
    if isinstance(definition.value, Recipe):
        return scope.defined(definition.name, definition, definition.value.work_out)
    if definition.value is not None:
        return cast(Value, definition.value)
    if definition.kind is Declared.FUNCTION:
        raise BayesError(f"{definition.name} is a function", f"call it, as in {definition.name}(T)")
    return scope.defined(definition.name, definition, lambda inner: _work_out(definition, inner))


def _work_out(definition: Definition, scope: Scope) -> Value:
    if definition.kind is Declared.TEST:
        return declared_test(definition, scope.alone)
    if definition.kind is Declared.SCALE:
        from bayesdsl.interpreter.expressions.declared_scales import declared_scale

        return declared_scale(definition, scope)
    name, body = definition.name, definition.written.subjects[1]
    if isinstance(body, Published) or (isinstance(body, Chain) and body.level == "range"):
        return checks.named_number(scope, body, name)
    value = evaluate(body, scope)
    if isinstance(value, Estimate):
        scope.provenance.leave(Input(name, value))
    return value.renamed(name) if isinstance(value, Test) else value


def _name(node: Name, scope: Scope) -> Value:
    name = node.name
    if name in scope.locals:
        return scope.locals[name].read(scope.mode)
    definition = scope.environment.names.get(name)
    if definition is None and (quantity := BASE_RATE if name == "Q" else population_quantity(name)):
        situation = ScopedSituation(scope)
        return (
            1 - situation.prevalence
            if name == "Q"
            else situation.prevalence
            if quantity is BASE_RATE
            else situation.people
        )
    if (overridden := scope.override(Slot(name))) is not None:
        return scope.read(Slot(name), overridden)
    if definition is not None:
        return scope.read(Slot(name), value_of(definition, scope))
    if name.casefold() == "ans":
        return last_answer(node, scope)
    if name.casefold() in CONSTANTS:
        return CONSTANTS[name.casefold()]
    from bayesdsl.interpreter.builtins import table

    if found := table.BY_NAME.get(name.casefold()):
        raise BayesError(f"{name} is a function", f"call it, as in {found.signature}")
    raise undeclared(node, scope)


def _call(node: Call, scope: Scope) -> Value:
    from bayesdsl.interpreter.builtins import table

    name = node.function.name
    definition = scope.environment.names.get(name)
    if definition and definition.kind is Declared.FUNCTION:
        return _call_own(definition, node, scope)
    if found := table.BY_NAME.get(name.casefold()):
        return found.call(node, scope)
    if name.casefold() == "hit_rate":
        hint = (
            "write accuracy for the share of all calls that are right, or sensitivity for the share of positives found"
        )
        raise BayesError("hit_rate means different things in different fields", hint, node.function.span)
    if definition or name in ("P", "Q", "N"):
        raise BayesError(f"{name} is not a function", f"to multiply, write {name}*(...)", node.function.span)
    own = scope.environment.names_of(Declared.FUNCTION)
    hint = suggestion(name, [*own, *table.NAMES]) or "help lists them all"
    raise BayesError(f"there is no function or measure named {name}", hint, node.function.span)


def _call_own(definition: Definition, node: Call, scope: Scope) -> Value:
    names, body = [each.name for each in definition.written.parameters or ()], definition.written.subjects[1]
    if node.options or len(node.arguments) != len(names):
        raise BayesError(f"{definition.name} is called as {definition.name}({', '.join(names)})")
    arguments = {name: Deferred(scope, _evaluating(each)) for name, each in zip(names, node.arguments, strict=True)}
    for argument in arguments.values():
        argument.read(scope.mode)
    value = scope.inside(definition.name, definition, _evaluating(body), arguments, (*scope.call_sites, node.span))
    return value._replace(name=text_of(node)) if isinstance(value, Test) else value


def _evaluating(node: Expression) -> Callable[[Scope], Value]:
    return lambda scope: evaluate(node, scope)


def _attribute(node: Attribute, scope: Scope) -> Value:
    owner = node.owner
    if isinstance(owner, Name) and owner.name.casefold() == "costs" and not scope.environment.names.get(owner.name):
        return cast(Number, ScopedSituation(scope).costs._asdict()[target_of(node, scope).slot.field])
    if inside := in_a_population(node, scope):
        return evaluate(inside[1], scope.within(inside[0]))
    definition = scope.environment.names.get(owner.name) if isinstance(owner, Name) else None
    word = node.attribute.name.casefold()
    if definition and definition.kind is Declared.ACTION and word in ("positives", "negatives"):
        return ScopedSituation(scope).costs.loss(Action(definition.name), int(word == "negatives"))
    value = evaluate(owner, scope)
    if isinstance(value, DataSet):
        return value.scale_named(node.attribute.name, text_of(node), scope.view)
    return _call(Call(node.span, node.attribute, (owner,)), scope)


def _index(node: Index, scope: Scope) -> Value:
    items = scope.evaluate(node.items, LIST)
    place = evaluate(node.place, scope)
    if isinstance(place, str):
        if place not in (items.labels or ()):
            raise BayesError(f'no row is named "{place}"', suggestion(place, items.labels or ()), node.place.span)
        first, *others = (number for number, label in enumerate(items.labels or (), 1) if label == place)
        if others:
            raise BayesError(
                f'{len(others) + 1} rows are named "{place}"',
                f"give each row its own name, or pick one by its place: {node.items.span.text}[{first}]",
                node.place.span,
            )
        return items.values[first - 1]
    number = whole_number(place, node.place.span, least=1)
    labels = list(items.labels or ()) if items.heading else []
    if any(each.isdigit() for each in labels) and labels[number - 1 : number] != [str(number)]:
        hint = f'pick a group by its label, in quotes: {node.items.span.text}["{number}"]'
        raise BayesError(f"{number} could be a group's label or its place in the list", hint, node.place.span)
    if number > len(items.values):
        raise BayesError(f"there is no item {number} in a list of {len(items.values)}", span=node.place.span)
    return items.values[number - 1]


def _prefixed(node: Prefixed, scope: Scope) -> Value:
    def minus(value: Value) -> Value:
        operand = (NUMBER | SCALE).check(value, node.operand.span)
        return operand.reversed() if isinstance(operand, Scale) else formula.negative(operand)

    def inverse(value: Value) -> Value:
        operand = (TEST | TRUTH).check(value, node.operand.span)
        return Test(text_of(node), negation(operand.strategy)) if isinstance(operand, Test) else formula.negate(operand)

    return each_of(minus if node.operator == "-" else inverse, [evaluate(node.operand, scope)])


def _chain(node: Chain, scope: Scope) -> Value:
    operate = operators.BY_LEVEL[node.level]
    return each_of(lambda *values: operate(node, values, scope), [evaluate(each, scope) for each in node.operands])


def _scoped(node: Scoped, scope: Scope) -> Value:
    if node.overrides.by:
        from bayesdsl.interpreter.scopes.each_group import grouped

        return grouped(scope, node.overrides, lambda inner, rest: _scoped(node._replace(overrides=rest), inner))
    laid = AppliedOverrides(scope, node.overrides)
    with scope.provenance.watched() as traces:
        value = evaluate(node.body, laid.scope)
    laid.check_rows_read(traces)
    is_test = isinstance(value, Test | Scale)
    if is_test and node.overrides.population and (laid.scope.subgroups or not traces.of(Given)):
        raise BayesError("a test has no population of its own", "put in after the measure, as in ppv(T) in referred")
    laid.check_effect(is_test)
    return value._replace(name=f"({text_of(node)})") if isinstance(value, Test) else value
