"""The things that `at` can set and that a query can vary, and laying their values over a scope."""

from collections.abc import Mapping
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from bayesdsl.errors import BayesError, suggestion
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Declared, Definition, Slot
from bayesdsl.interpreter.scopes.fields import FIELDS, main_name
from bayesdsl.interpreter.scopes.populations import fields_of
from bayesdsl.interpreter.scopes.scope import BASE_RATE_SLOT, POPULATION_SLOTS, Deferred, Scope, check_rows_read
from bayesdsl.interpreter.scopes.situation import quantity_of
from bayesdsl.model.plans.instruments import RateSymbol
from bayesdsl.model.population import BASE_RATE, NEGATIVES, PEOPLE, POSITIVES
from bayesdsl.model.provenance import BaseRateRead, Given, Traces
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import NON_NEGATIVE, REALS, UNIT, Number, Symbol, symbol
from bayesdsl.syntax.ast import Attribute, Expression, Field, Name, Overrides, StatementKind

if TYPE_CHECKING:
    from bayesdsl.model.samples.columns import Sample

# Each field's class, and whether it is one minus the share of that class who are called positive.
RATE_FIELDS = {"p1": (POSITIVES, False), "q1": (POSITIVES, True), "p2": (NEGATIVES, False), "q2": (NEGATIVES, True)}


def rate_slot(test: str, among: int) -> Slot:
    return Slot(test, f"p{among + 1}")


class Target(NamedTuple):
    """A `flipped` target, such as Q, is one minus what its slot holds."""

    slot: Slot
    symbol: Symbol
    span: Span
    flipped: bool = False
    is_new: bool = False

    def stored(self, value: Number) -> Number:
        return 1 - value if self.flipped else value


def population_quantity(word: str) -> Symbol | None:
    if word in ("P", "N"):
        return BASE_RATE if word == "P" else PEOPLE
    return BASE_RATE if word.casefold() in ("prevalence", "base_rate") else None


def target_of(node: Expression, scope: Scope) -> Target:
    if isinstance(node, Attribute) and (inside := in_a_population(node, scope)):
        population, inner = inside[0].name, target_of(inside[1], scope)
        if inner.slot == BASE_RATE_SLOT and fields_of(inside[0]).parts:
            hint = f"name a subgroup, as in {fields_of(inside[0]).parts[0].name}.P"
            raise BayesError("in a mixture, P is worked out from the subgroups", hint, node.span)
        own = quantity_of(population, inner.symbol)
        return inner._replace(slot=inner.slot._replace(population=population), symbol=own, span=node.span)
    if isinstance(node, Attribute) and isinstance(node.owner, Name):
        return _field_target(node.owner, node.attribute, node.span, scope)
    if not isinstance(node, Name):
        raise BayesError(f"{node.span.text} is not a variable", "name one with for, as in: for P", node.span)
    name, definition = node.name, scope.environment.names.get(node.name)
    if name == "Q":
        return Target(BASE_RATE_SLOT, symbol("Q", UNIT, "P"), node.span, flipped=True)
    if definition is None and (quantity := population_quantity(name)):
        return Target(Slot(quantity.name), quantity, node.span)
    if definition and definition.kind not in (Declared.LET, Declared.UNKNOWN, Declared.PYTHON):
        hint = f"name one of its rates, as in {name}.p1" if definition.kind is Declared.TEST else ""
        raise BayesError(
            f"{name} is a {definition.kind.value}, not a number that can be set or varied", hint, node.span
        )
    own = definition.value if definition and isinstance(definition.value, Symbol) else symbol(name, REALS)
    return Target(Slot(name), own, node.span, is_new=definition is None)


def in_a_population(node: Attribute, scope: Scope) -> tuple[Definition, Expression] | None:
    """`young.P` is P in the population young, and `old.T.p1` is T.p1 in old."""
    owner, environment = node.owner, scope.environment
    if isinstance(owner, Attribute):
        inside = in_a_population(owner, scope)
        return inside and (inside[0], node._replace(owner=inside[1], span=inside[1].span.through(node.span)))
    if not isinstance(owner, Name) or owner.name not in environment.in_force.populations:
        return None
    is_shadowed = owner.name in scope.locals or owner.name in environment.names
    return None if is_shadowed else (environment.in_force.populations[owner.name], node.attribute)


def _field_target(owner: Name, attribute: Name, span: Span, scope: Scope) -> Target:
    definition = scope.environment.names.get(owner.name)
    if definition is None and owner.name.casefold() == "costs":
        if not (field := main_name(attribute.name, FIELDS[StatementKind.COSTS])):
            raise BayesError(f"costs has no field {attribute.name}", "it has fp, fn, tp and tn", attribute.span)
        return Target(Slot("costs", field), symbol(f"costs.{field}", REALS), span)  # A gain is a cost below 0.
    if definition is None:
        raise undeclared(owner, scope)
    if definition.kind is Declared.ACTION and (field := main_name(attribute.name, FIELDS[StatementKind.ACTION])):
        return Target(Slot(owner.name, field), symbol(f"{owner.name}.{field}", REALS), span)
    field = main_name(attribute.name, FIELDS[StatementKind.TEST])
    if field == "cost" and definition.kind in (Declared.TEST, Declared.SCALE):
        return Target(Slot(owner.name, field), symbol(f"{owner.name}.cost", NON_NEGATIVE), span)
    if definition.kind is not Declared.TEST or field not in RATE_FIELDS:
        hint = "only the rates and the cost of a test declared with `test` can be, as in T.p1 or T.specificity"
        raise BayesError(f"{span.text} is worked out from other values, so it cannot be set or varied", hint, span)
    among, flipped = RATE_FIELDS[field]
    own = symbol(f"{owner.name}.{attribute.name.lower()}", UNIT) if flipped else RateSymbol.named(owner.name, among)
    return Target(rate_slot(owner.name, among), own, span, flipped)


def undeclared(name: Name, scope: Scope) -> BayesError:
    word = name.name
    if word in scope.environment.in_force.populations:
        return BayesError(f"{word} is a population", f"write: in {word}, or: use {word}", name.span)
    if hint := _as_a_field(word, scope):
        return BayesError(f"{word} belongs to a test", hint, name.span)
    hint = name_meant(word, scope) or f"declare it first, with test {word}: ..., let {word} = ... or unknown {word}"
    return BayesError(f"{word} is not declared", hint, name.span)


def _as_a_field(word: str, scope: Scope) -> str:
    tests = scope.environment.names_of(Declared.TEST)
    return f"name it too, as in {tests[-1]}.{word}" if tests and main_name(word, FIELDS[StatementKind.TEST]) else ""


def name_meant(word: str, scope: Scope) -> str:
    known = [*scope.locals, *scope.environment.names, "P", "Q", "N", "ans", "inf"]
    return _as_a_field(word, scope) or suggestion(word, known)


def population_named(name: Name, scope: Scope) -> Definition:
    populations = scope.environment.in_force.populations
    if name.name not in populations:
        hint = suggestion(name.name, populations) or f"declare it: population {name.name}: P=.1"
        raise BayesError(f"there is no population named {name.name}", hint, name.span)
    return populations[name.name]


class AppliedOverrides:
    """A scope with `among`, `in` and `at` laid over it, and before `at` any variable of the query."""

    def __init__(self, outer: Scope, overrides: Overrides, variables: Mapping[Slot, Number] = {}) -> None:
        def with_variable(scope: Scope) -> Scope:
            return reduce(lambda inner, each: inner.varying(*each), variables.items(), scope)

        def laid_over(outer: Scope) -> Scope:
            population = self._population and population_named(self._population, outer)
            scope, changed = with_variable(outer.within(population) if population else outer), {}
            for field in overrides.values:
                target = target_of(field.key, outer)
                if target.is_new and target.slot not in scope.overrides:
                    raise undeclared(Name(target.span, target.symbol.name), outer)
                if target.slot in changed:
                    raise BayesError(f"{target.span.text} is given a value twice", "keep one", field.span)
                changed[target.slot] = _deferred(field, target, with_variable(outer))
                self._values.setdefault(target.slot, (target, []))[1].append(changed[target.slot])
            return scope.overriding(changed) if changed else scope

        self._values: dict[Slot, tuple[Target, list[Deferred]]] = {}
        self._population = overrides.population
        self._parts: Mapping[Sample, Span] = {}
        if overrides.by:
            raise BayesError(
                "this cannot be given for several groups at once", "ask about each with among", overrides.by[0].span
            )
        if overrides.among:
            from bayesdsl.interpreter.scopes.selection import kept

            # The condition sees what `in` and `at` set, and their values are then worked out on the rows that it keeps.
            narrow, self._parts = kept(laid_over(outer), overrides.among)
            outer = reduce(Scope.on_rows, narrow.mode.rows, outer)
        self.scope = laid_over(outer)

    def check_rows_read(self, traces: Traces) -> None:
        check_rows_read(self._parts, traces)

    def check_effect(self, result_is_a_test: bool = False) -> None:
        provenance = self.scope.provenance
        self.check_rows_read(provenance.traces)
        is_mixed = bool(self.scope.subgroups) and BaseRateRead() in provenance.traces
        if (
            self._population
            and not is_mixed
            and all(each.population != self._population.name for each in provenance.traces.of(Given))
        ):
            provenance.note(f"This does not depend on the population {self._population.name}.")
        for slot, (target, deferred) in self._values.items():
            if any(each in provenance.traces for each in deferred):
                continue
            if slot in POPULATION_SLOTS and not result_is_a_test:
                provenance.note(f"This does not depend on {slot.name}.")
                continue
            hint = "put at after the measure, as in ppv(T) at P=.3" if slot in POPULATION_SLOTS else "remove it"
            raise BayesError(f"setting {target.span.text} has no effect here", hint, target.span)


def value_for(field: Field, target: Target, scope: Scope) -> Number:
    wanted = target.symbol
    is_bounded = bool(target.slot.field) or wanted.domain != REALS  # Only the user's own names may be infinite.
    domain = wanted.domain if is_bounded else None
    value = checks.named_number(scope, field.value, wanted.name, wanted.complement, domain)
    return target.stored(checks.within(scope, value, wanted.domain, wanted.name, field.value.span, is_bounded))


def _deferred(field: Field, target: Target, outer: Scope) -> Deferred:
    def on_its_own_rows(scope: Scope) -> Number:
        return value_for(field, target, scope.in_mode(scope.mode._replace(rows=outer.mode.rows)))

    deferred = Deferred(outer, on_its_own_rows)
    with outer.provenance.apart():
        deferred.read(outer.mode)  # A mistake in it should show even if it is never used.
    return deferred
