"""`solve`, `maximize` and `minimize`, as questions for the solver."""

from collections.abc import Iterable, Sequence
from itertools import chain, product
from typing import NamedTuple, cast

from bayesdsl import progress, solver
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.questions.variables import check_involved, settings_at, variables_of
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import NUMBER, TRUTH
from bayesdsl.model.scales.scale import BelowChance
from bayesdsl.reports.solutions import Search
from bayesdsl.solver.results import Case, Interval, Optimum, Solution, Stack
from bayesdsl.symbolic.formula import Number, Truth, all_of, symbols_in, uses_outside
from bayesdsl.symbolic.scalars import ONE, ZERO, Real, Undefined
from bayesdsl.symbolic.steps.functions import Rank, steps_in
from bayesdsl.syntax.ast import StatementKind, text_of

_MAXIMIZING = (StatementKind.MAXIMIZE, StatementKind.ARGMAX)


class Instance(NamedTuple):
    """The query at one `place`: a value for each variable that has only a few. `possible` is what declarations need."""

    place: tuple[Real, ...]
    objective: Number
    condition: Truth
    possible: Truth


class Problem:
    """Variables that have only a few values come first. The rest are `free`, and go to the solver."""

    def __init__(self, question: Question, outer: Scope | None = None) -> None:
        self.question = question
        self.outer = outer or question.root
        self.variables = sorted(variables_of(question), key=lambda each: each.values is None)
        self.free = [each.symbol for each in self.variables if each.values is None]
        self.direction = 1 if question.query.kind in _MAXIMIZING else -1
        places = list(product(*(each.values for each in self.variables if each.values)))
        self.instances = self._tried(places) if len(places) > 1 else list(map(self.at, places))
        self.parts = [part for each in self.instances for part in (each.objective, each.condition)]
        self.cuts = steps_in(Rank, *self.parts)
        check_involved(question, self.variables, self.parts)
        # The variable of a query that this one stands in may reach the ends of its domain.
        outside = (each.read(self.outer.mode) for each in self.outer.overrides.values() if each.slot)
        self._closed = symbols_in(*outside)

    def _tried(self, places: Sequence[tuple[Real, ...]]) -> list[Instance]:
        """Advice to reverse a scale is kept only if it holds at every place, as it would be read of the winner."""
        provenance, instances, all_traces = self.question.provenance, [], []
        for place in progress.tracked(places, "trying each value"):
            with provenance.apart() as traces:
                instances.append(self.at(place))
            all_traces.append(traces)
        for trace in dict.fromkeys(chain(*all_traces)):
            if not isinstance(trace, BelowChance) or all(trace in each for each in all_traces):
                provenance.leave(trace)
        return instances

    def at(self, place: tuple[Real, ...], elsewhere: Question | None = None) -> Instance:
        question, outer = (elsewhere, elsewhere.root) if elsewhere else (self.question, self.outer)
        query, subject = question.query, question.subject
        with question.provenance.watched() as traces:
            scope = question.varying(settings_at(self.variables, place), outer)
            if query.kind is StatementKind.SOLVE:
                objective, condition = cast(Number, ZERO), scope.evaluate(subject, TRUTH)
            else:
                condition = scope.evaluate(query.clauses["where"], TRUTH) if "where" in query.clauses else True
                is_ruled_out = condition is False and place and not elsewhere  # It may then have no meaning.
                objective = Undefined("it is ruled out") if is_ruled_out else scope.evaluate(subject, NUMBER)
        limited = all_of([condition, *(each.limits for each in self.variables[len(place) :])])
        return Instance(place, objective, limited, traces.constraint)

    def _under(self, place: Sequence[Real], intervals: tuple[Interval, ...]) -> tuple[Interval, ...]:
        """The free variables' intervals, stacked on a place."""
        for at in reversed(range(len(place))):
            above = Stack(self.variables[at + 1].symbol, intervals) if intervals else None
            intervals = (Interval(place[at], place[at], above=above),)
        return intervals

    def _cancelled(self, value: Number) -> Number:
        return solver.tidy(value) if any(each.hidden for each in self.variables) else value

    def _check_cancelled(self, cases: Iterable[tuple[Truth, Sequence[Interval]]], *values: Number) -> None:
        parts = [x for when, intervals in cases for x in (when, *(end for each in intervals for end in each.ends()))]
        for variable in self.variables:
            variable.check_cancelled(*parts, *values)

    def solution(self) -> Solution:
        if isinstance(undefined := self.instances[0].condition, Undefined) and len(self.instances) == 1:
            raise BayesError(f"this is undefined whatever {self.variables[0].symbol.name} is: {undefined.reason}")
        if not self.instances[0].place:
            found = self._solved(self.instances[0])
        else:
            options = [
                Case(when, self._under(each.place, intervals))
                for each in self.instances
                for when, intervals in self._cases(each)
            ]
            found = solver.solution_among(self.variables[0].symbol, options)
        self._check_cancelled(found.cases)
        return found

    def _solved(self, instance: Instance) -> Solution:
        return solver.solve(instance.condition, self.free, instance.possible, self._closed)

    def _cases(self, instance: Instance) -> Sequence[Case]:
        return (
            self._solved(instance).in_full if self.free else [Case(all_of([instance.possible, instance.condition]), ())]
        )

    def optima(self) -> list[Optimum]:
        if self.cuts and any(uses_outside(each.objective, self.free, self.cuts) for each in self.instances):
            names = listed(each.name for each in self.free)
            self.question.provenance.note(f"{names} runs over the observed scores or edges, and any bounds set on it.")
        found = [
            x._replace(places=self._under(each.place, x.places)) for each in self.instances for x in self._optima(each)
        ]
        found = solver.best_of(found, self.direction) if self.instances[0].place else found
        found = [each._replace(best=self._cancelled(each.best)) for each in found]
        self._check_cancelled(((each.when, each.places) for each in found), *(each.best for each in found))
        return found

    def _optima(self, instance: Instance) -> list[Optimum]:
        allowed = all_of([instance.possible, instance.condition])
        if not self.free:
            return [Optimum(allowed, instance.objective, True, ())]
        return solver.optimise(instance.objective, self.free, allowed, self.direction, self._closed)

    def _meaning_of_end(self, cut: Real) -> str:
        """What a cut past every score amounts to, found by trying it on the tests that the query makes."""
        with self.question.provenance.apart() as traces:
            self.at((cut,))
            rates = {(each.use.p1, each.use.p2) for each in traces.of(Measured)}
        meanings = {(ZERO, ZERO): "call no one positive", (ONE, ONE): "call everyone positive"}
        return next((meanings[each] for each in meanings if each in rates), "a cut past every score")

    @property
    def search(self) -> Search:
        first, *others = (each.symbol for each in self.variables)
        meaning = self._meaning_of_end if self.cuts and not others else None
        is_itself = not others and all(each.objective in (first, *each.place) for each in self.instances)
        return Search(text_of(self.question.subject), first, self.direction, is_itself, bool(self.cuts), meaning)
