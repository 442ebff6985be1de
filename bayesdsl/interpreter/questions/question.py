"""A query in a scope: its `in` and `at`, and its variables."""

from collections.abc import Mapping
from functools import cached_property

from bayesdsl.interpreter.scopes.environment import Slot
from bayesdsl.interpreter.scopes.overrides import AppliedOverrides
from bayesdsl.interpreter.scopes.scope import PEOPLE_SLOT, Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import Kind
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import PEOPLE
from bayesdsl.reports.subject import USUAL_PEOPLE, View, Views
from bayesdsl.symbolic.formula import Number, has_unknowns
from bayesdsl.syntax.ast import Expression, Name, Statement, StatementKind

Settings = Mapping[Slot, Number]


class Question:
    def __init__(self, root: Scope, query: Statement) -> None:
        self.root = root
        self.query = _with_population_told_from_list(query, root)
        self.provenance = root.provenance
        self._first_applied: AppliedOverrides | None = None

    def varying(self, settings: Settings, outer: Scope | None = None) -> Scope:
        """The query's scope, with its variables set to values or to unknowns."""
        applied = AppliedOverrides(outer or self.root, self.query.overrides, settings)
        self._first_applied = self._first_applied or applied
        return applied.scope

    @cached_property
    def scope(self) -> Scope:
        """With the `in` and `at` that end the query."""
        return self.varying({})

    @cached_property
    def for_some_people(self) -> Scope:
        """Reports count among N people, or among 10,000 if P is known and N is not."""
        with self.provenance.apart():
            situation = ScopedSituation(self.scope)
            is_kept = situation.people is not PEOPLE or has_unknowns(situation.prevalence)
        return self.scope if is_kept else self.scope.varying(PEOPLE_SLOT, USUAL_PEOPLE)

    @property
    def subject(self) -> Expression:
        return self.query.subjects[0]

    def check_effect(self) -> None:
        if self._first_applied:
            self._first_applied.check_effect()


def _with_population_told_from_list(query: Statement, scope: Scope) -> Statement:
    """In `for P in clinic`, only the name says whether it is a population or a list of values."""
    if not query.variables or query.overrides.population or not isinstance(name := query.variables[-1].values, Name):
        return query
    is_value = name.name in scope.locals or name.name in scope.environment.names or name.name.casefold() == "ans"
    is_population = name.name in scope.environment.in_force.populations or not is_value
    if not is_population or query.kind in (StatementKind.SWEEP, StatementKind.PLOT):
        return query
    variables = (*query.variables[:-1], query.variables[-1]._replace(values=None))
    return query._replace(variables=variables, overrides=query.overrides._replace(population=name))


def views_of[Seen](node: Expression, scope: Scope, kind: Kind[Seen]) -> Views[Seen]:
    """How a report gets at what an expression means, as asked and in the other ways that it needs."""

    def seen(view: View) -> tuple[Seen, Situation]:
        inner = scope if view.base_rate is None else scope.trying(view.base_rate)
        inner = inner.counting if view.sampling else inner
        inner = inner.in_mode(inner.mode._replace(at_a_new_site=view.at_a_new_site))
        return inner.evaluate(node, kind), ScopedSituation(inner)

    return Views(seen, scope.provenance)
