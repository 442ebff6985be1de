"""The population, costs and dependence that are in force in a scope."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from bayesdsl import limits, solver
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Declared, Definition, Slot
from bayesdsl.interpreter.scopes.fields import FIELDS, Fields
from bayesdsl.interpreter.scopes.populations import fields_of
from bayesdsl.interpreter.scopes.scope import BASE_RATE_SLOT, Letter, Scope
from bayesdsl.interpreter.scopes.values import LIST, NUMBER, TEST
from bayesdsl.model.plans.situation import Dependence, FreeEvents, Subgroup
from bayesdsl.model.population import BASE_RATE, PEOPLE, Action, Costs
from bayesdsl.model.provenance import BaseRateRead, Given, Note, Pooled, Traces
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.model.subgroups import by_subgroup, in_each
from bayesdsl.reports.yardsticks import WEIGH_THEM
from bayesdsl.symbolic.formula import (
    REALS,
    Domain,
    Formula,
    Number,
    Symbol,
    Truth,
    compare,
    divide,
    has_unknowns,
    product,
    subtract,
    symbol,
    total,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ONE, ZERO

_CORRELATIONS = Domain(ZERO, Fraction(9999, 10000))
COST_FIELDS = ("tp", "fn", "fp", "tn")


def lettered(scope: Scope, letter: Symbol, value: Number) -> Number:
    if not scope.mode.lettered or isinstance(value, Formula) or scope.subgroups:  # There one letter has many values.
        return value
    scope.provenance.leave(Letter(letter, value))
    return letter


def own_fields(population: Definition, scope: Scope) -> Fields:
    statement = population.written
    return Fields(fields_of(population).own, FIELDS[statement.kind], statement.kind, statement.span, scope)


def population_value(scope: Scope, population: Definition, quantity: Symbol) -> Number:
    def work_out(inner: Scope) -> Number:
        is_part = population is not scope.current_population
        fields = own_fields(population, inner := inner.within(population) if is_part else inner)
        if not (field := fields.given.get(quantity.name)):
            return total(_sizes(inner, population)) if "mix" in fields and "shares" not in fields else quantity
        if quantity is PEOPLE and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", typed := field.value.span.text):
            hint = f"write {typed.replace('.', '')}"
            raise BayesError(f"{typed} people is unlikely to be meant", hint, field.value.span)
        own = quantity_of(population.name, quantity) if is_part else quantity
        return checks.named_within(inner, field.value, own.name, own.domain, own.complement)

    if (slot := Slot(quantity.name, population=population.name)) in scope.overrides and population.name:
        return scope.set_value(slot)
    return scope.defined(f"{quantity.name} of {population.name or 'the population'}", population, work_out)


def quantity_of(population: str, quantity: Symbol) -> Symbol:
    complement = quantity.complement and f"{population}.{quantity.complement}"
    return symbol(f"{population}.{quantity.name}", quantity.domain, complement)


def _sizes(scope: Scope, mixture: Definition) -> list[Number]:
    parts = (scope.environment.in_force.populations[part.name] for part in fields_of(mixture).parts)
    if PEOPLE in (sizes := [population_value(scope, each, PEOPLE) for each in parts]):
        hint = "add shares=[70%, 30%], or give each subgroup its N"
        raise BayesError("a mixture needs each subgroup's share", hint, mixture.written.span)
    return sizes


def _shares(scope: Scope, mixture: Definition) -> dict[str, Number]:
    def work_out(inner: Scope) -> dict[str, Number]:
        fields, names = own_fields(mixture, inner), [part.name for part in fields_of(mixture).parts]
        if "shares" not in fields:
            whole = total(sizes := _sizes(inner, mixture))
            shares, span = [divide(each, whole) for each in sizes], fields.span
        else:
            span = fields.given["shares"].value.span
            shares = [NUMBER.check(each, span) for each in fields.evaluate("shares", LIST).values]
        if len(shares) != len(names):
            raise BayesError(f"there are {len(names)} subgroups but {len(shares)} shares", "give one for each", span)
        return dict(zip(names, checks.shares_of_a_whole(inner, shares, "share", span), strict=True))

    return scope.defined(f"the shares of {mixture.name or 'the population'}", mixture, work_out)


def _action_costs(scope: Scope, definition: Definition) -> tuple[Number, Number] | None:
    def work_out(inner: Scope) -> tuple[Number, Number] | None:
        fields = Fields.of(definition.written, inner)
        amounts = {name: inner.override(Slot(definition.name, name)) for name in ("positives", "negatives")}
        if not fields.given and set(amounts.values()) == {None}:
            return None
        fields.need(*(name for name, each in amounts.items() if each is None))
        first, second = (
            checks.named_within(inner, fields.given[name].value, f"{definition.name}.{name}", REALS) if x is None else x
            for name, x in amounts.items()
        )
        return first, second

    return scope.defined(f"the costs of {definition.name}", definition, work_out)


def costs_of_actions(scope: Scope) -> dict[Action, tuple[Number, Number]]:
    names = scope.environment.names
    actions = (names[each] for each in scope.environment.in_force.actions if names[each].kind is Declared.ACTION)
    return {Action(each.name): costs for each in actions if (costs := _action_costs(scope, each))}


def _declared_costs(scope: Scope, definition: Definition) -> dict[str, Number]:
    def work_out(inner: Scope) -> dict[str, Number]:
        fields = Fields.of(definition.written, inner)
        fields.need("fp", "fn")
        return {
            name: checks.named_within(inner, each.value, f"costs.{name}", REALS) for name, each in fields.given.items()
        }

    return scope.defined("the costs", definition, work_out)


def _check_not_utilities(costs: Costs) -> None:
    gains = [as_observed(subtract(right, wrong)) for right, wrong in ((costs.tp, costs.fn), (costs.tn, costs.fp))]
    if not has_unknowns(*gains) and all(compare(">", solver.range_of(each).lower, ZERO) is True for each in gains):
        ends = (dict.fromkeys(solver.range_of(-as_observed(each))) for each in costs[:4])
        amounts = (f"{name}={' to '.join(map(written, each))}" for name, each in zip(COST_FIELDS, ends, strict=True))
        raise BayesError(
            "both errors cost less than the right calls, so these look like utilities or gains, not costs",
            f"a cost is what is lost, so change each sign: costs {' '.join(amounts)}",
        )


def costs_in(scope: Scope) -> Costs:
    definition = scope.environment.in_force.costs
    amounts = dict(_declared_costs(scope, definition)) if definition else {}
    for name in COST_FIELDS:
        if (value := scope.override(Slot("costs", name))) is not None or name in amounts:
            amounts[name] = scope.read(Slot("costs", name), amounts[name] if value is None else value)
    unset = [words for name, words in (("fp", "a false alarm"), ("fn", "a miss")) if name not in amounts]
    if not amounts:
        scope.provenance.note("No costs are declared, so each error costs 1.")
        scope.provenance.leave(WEIGH_THEM)
        return Costs(others=costs_of_actions(scope))
    scope.provenance.note(f"The cost of {listed(unset, 'or')} is not given, so it is 1." if unset else "")
    tp, fn, fp, tn = map(amounts.get, COST_FIELDS, (ZERO, ONE, ONE, ZERO), strict=True)
    costs = Costs(tp, fn, fp, tn, declared=True, have_a_unit=not unset, others=costs_of_actions(scope))
    for amounts_in_one in in_each(tp, fn, fp, tn):
        _check_not_utilities(Costs(*amounts_in_one))
    return costs


def dependence_of(scope: Scope, definition: Definition) -> Dependence:
    def work_out(inner: Scope) -> Dependence:
        statement, inner = (
            definition.written,
            inner.in_mode(inner.mode._replace(is_in_a_dependence=inner.mode.sampling)),
        )
        with inner.provenance.apart() as traces:  # A member that an answer rests on will give its own notes.
            members = [inner.evaluate(name, TEST) for name in statement.names]
        inner.provenance.traces.update(Traces(each for each in traces if not isinstance(each, Note | Pooled)))
        fields = Fields.of(statement, inner)
        if "correlation" in fields:
            fields.only(["correlation"], "beside a correlation")
            node = fields.given["correlation"].value
            return Dependence(members, None, checks.named_within(inner, node, "the correlation", _CORRELATIONS))
        fields.need("cov1", "cov2")
        if len(members) != 2:
            raise BayesError("covariances describe a pair of tests", "for a group, give correlation=", statement.span)
        first, second = (checks.named_within(inner, fields.given[name].value, name, REALS) for name in ("cov1", "cov2"))
        return Dependence(members, (first, second), None)

    return scope.defined(f"the dependence of {definition.name}", definition, work_out)


class ScopedSituation:
    """A scope as the model sees it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.provenance = scope.provenance

    def _population(self, quantity: Symbol) -> Number:
        scope, slot, population = self.scope, Slot(quantity.name), self.scope.current_population
        if slot in scope.overrides:
            value, population = scope.set_value(slot), None
        else:
            value = population_value(scope.in_subgroup(""), population, quantity) if population else quantity
        varied = Slot(quantity.name, population=population.name if population else "")
        if value is not quantity and not (varied in scope.overrides and scope.overrides[varied].slot):
            self.provenance.leave(Given(quantity.name, as_observed(value), population.name if population else ""))
        return lettered(scope, quantity, scope.read(slot, value))

    @property
    def prevalence(self) -> Number:
        self.provenance.leave(BaseRateRead())
        if not self.scope.subgroups:
            return self._population(BASE_RATE)
        return self.scope.remembered(
            (BASE_RATE, self.scope.mode),
            lambda: total(each.share * each.situation.prevalence for each in self.subgroups),
            self.scope.results,
        )

    @property
    def condition(self) -> str:
        scope = self.scope

        def first_named() -> str:
            populations = (*scope.populations, *(path[-1] for path in scope.subgroups.values()))
            return next(filter(None, (own_fields(each, scope).text("condition") for each in populations)), "")

        return scope.remembered((ScopedSituation.condition, scope.mode), first_named, scope.results)

    @property
    def people(self) -> Number:
        return self._population(PEOPLE)

    @property
    def costs(self) -> Costs:
        return costs_in(self.scope)

    @property
    def subgroups(self) -> Sequence[Subgroup]:
        if self.scope.mode.is_alone:
            return _InSubgroup(self.scope).subgroups
        scope, paths = self.scope.in_subgroup(""), self.scope.subgroups
        if not paths:
            return [Subgroup("", ONE, self)]
        if BASE_RATE_SLOT in scope.overrides:
            first = next(iter(paths.values()))[-1].name
            hint = f"vary or set that of a subgroup, as in {first}.P; or ask about one, with: in {first}"
            raise BayesError("in a mixture, P is worked out from the subgroups", hint)
        mixture = scope.populations[0].name
        self.provenance.note(
            f"People are added up over the subgroups{mixture and ' of '}{mixture}. What is assumed holds within each."
        )

        shares = (product(_shares(scope, a)[b.name] for a, b in pairwise(path)) for path in paths.values())
        return [Subgroup(x, share, _InSubgroup(scope.in_subgroup(x))) for x, share in zip(paths, shares, strict=True)]

    @property
    def alike(self) -> Sequence[Sequence[Subgroup]]:
        subgroups, mode = self.subgroups, self.scope.mode
        if len(subgroups) == 1 or mode.lettered or mode.free_events or self.scope.environment.in_force.dependences:
            return [[each] for each in subgroups]
        paths = self.scope.subgroups
        found: dict[frozenset[Slot], list[Subgroup]] = {}
        for each in subgroups:
            slots = frozenset(slot for population in paths[each.name][1:] for slot in fields_of(population).settings)
            found.setdefault(slots, []).append(each)
        most = limits.MOST_TOGETHER
        return [each[start : start + most] for each in found.values() for start in range(0, len(each), most)]

    def together(self, subgroups: Sequence[Subgroup]) -> Subgroup:
        names = tuple(each.name for each in subgroups)
        share = by_subgroup([each.share for each in subgroups])
        return Subgroup("", share, _InSubgroup(self.scope.in_subgroup("").in_subgroup(names)), names)

    @cached_property
    def dependences(self) -> list[Dependence]:
        declared = () if self.scope.mode.is_in_a_dependence else self.scope.environment.in_force.dependences
        return [dependence_of(self.scope, each) for each in declared]

    @property
    def sampling(self) -> bool:
        return self.scope.mode.sampling

    @property
    def free_events(self) -> FreeEvents | None:
        return self.scope.mode.free_events

    def require(self, condition: Truth, error: Callable[[], BayesError]) -> None:
        checks.require(self.scope, condition, error)


class _InSubgroup(ScopedSituation):
    @property
    def prevalence(self) -> Number:
        if isinstance((scope := self.scope).mode.subgroup, tuple):
            return scope.remembered(
                (_InSubgroup, scope.mode),
                lambda: by_subgroup([_InSubgroup(each).prevalence for each in scope.members]),
                scope.results,
            )
        population = self.scope.populations[0]
        value = population_value(self.scope, population, BASE_RATE)
        self.provenance.leave(BaseRateRead())
        return quantity_of(population.name, BASE_RATE) if value is BASE_RATE else value

    @property
    def subgroups(self) -> Sequence[Subgroup]:
        name = self.scope.mode.subgroup
        return [Subgroup(name if isinstance(name, str) else "", ONE, self)]
