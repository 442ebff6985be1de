"""A query as a value: what stands after `let x =`, or in brackets."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import cast

from bayesdsl import limits, solver
from bayesdsl.answers import Advice
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.planning import offers_in
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.scope import Deferred, RowsKept, RowsRead, Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import Items, Value
from bayesdsl.model.decisions.optimal_plans import Planner, test_of
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.provenance import BaseRateRead, Chosen, Counted, CountedOn, Traces, people_counted
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.reports.subject import AS_ASKED
from bayesdsl.solver.results import Interval, Optimum
from bayesdsl.symbolic.formula import (
    UNIT,
    Condition,
    Domain,
    Number,
    Ranged,
    Truth,
    any_of,
    has_unknowns,
    need_numbers,
    pick,
    symbol_of,
    symbols_in,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, Undefined, is_infinite
from bayesdsl.symbolic.steps.functions import Rank
from bayesdsl.syntax.ast import Statement, StatementKind, text_of

_PLACES = (StatementKind.ARGMAX, StatementKind.ARGMIN)
_CHOICES = (*_PLACES, StatementKind.BEST, StatementKind.SOLVE)


def _is_a_choice(query: Statement) -> bool:
    """`maximize c where ...` gives a place too."""
    variables = {text_of(each.target) for each in query.variables} or {each.name for each in query.names}
    return query.kind in _CHOICES or not variables.isdisjoint(map(text_of, query.subjects))


def _knows_base_rate(scope: Scope) -> bool:
    with scope.provenance.apart():
        return not (scope.subgroups or has_unknowns(ScopedSituation(_as_observed(scope)).prevalence))


@contextmanager
def _chosen_once(scope: Scope) -> Iterator[None]:
    """What is chosen at a known P is then a fixed rule, whose rates do not move with P."""
    with scope.provenance.apart() as traces:
        yield
    is_fixed = BaseRateRead() in traces and _knows_base_rate(scope)
    scope.provenance.traces.update(Traces(x for x in traces if not (is_fixed and isinstance(x, BaseRateRead))))


def value_of_query(query: Statement, scope: Scope) -> Value:
    outer = scope = scope.in_mode(scope.mode._replace(lettered=False))
    if _is_a_choice(query) and (own := scope.at_own_base_rate) is not scope and _knows_base_rate(own):
        scope = own
    if query.overrides.among and scope.mode.rows:
        from bayesdsl.interpreter.scopes.selection import pinned

        scope = pinned(scope, query.overrides.among, _is_a_choice(query))
    with scope.provenance.watched() as traces:
        value = _by_group(query, scope) if query.overrides.by else _value(query, scope, outer)
    rows = scope.mode.rows if scope.rows_at_use is None else scope.rows_at_use
    # Rows that its own among has replaced, or that its definition names, are no surprise.
    parts = [each.sample for each in rows if each.groups and scope.mode.rows & outer.mode.rows]
    parts += [part for part, cohort in scope.cohorts.items() if cohort.needed]
    if (traces.of(Chosen) or query.kind in _PLACES) and any(
        each.part is part or each.part.is_within(part) for each in traces.of(RowsRead) for part in parts
    ):
        scope.provenance.note("A cut or plan in this is chosen afresh on just these rows.")
        scope.provenance.leave(Advice("To keep one for them all, ask for it, and then write it out."))
    if query.kind in _PLACES and BASE_RATE in symbols_in(*(value.values if isinstance(value, Items) else [value])):
        scope.provenance.note("A choice in this is made afresh at each P.")
    return value


def _by_group(query: Statement, scope: Scope) -> Value:
    from bayesdsl.interpreter.scopes.each_group import grouped

    return grouped(scope, query.overrides, lambda inner, rest: _value(query._replace(overrides=rest), inner, inner))


def _value(query: Statement, scope: Scope, used_in: Scope) -> Value:
    is_a_choice = _is_a_choice(query)
    with scope.provenance.apart() as traces:
        question = Question(scope, query)
        if query.kind is StatementKind.BEST:
            value: Value = _best_plan(question, used_in)
        else:
            with _chosen_once(scope) if is_a_choice else nullcontext():
                value = _solved(question)
        question.check_effect()
    # The value of any other solve moves with the counts, and so is counted on their people.
    is_fixed = query.kind is not StatementKind.SOLVE or any(each.choice == query.span for each in traces.of(Chosen))
    for trace in traces:  # Its own variables and tests are nothing to the query that it stands in.
        is_its_variable = isinstance(trace, Deferred) and trace.slot and trace not in scope.overrides.values()
        is_only_a_choice = isinstance(trace, CountedOn) and is_a_choice and is_fixed
        if isinstance(trace, RowsKept) and is_a_choice:
            scope.provenance.note(f"A choice in this was made among {trace.who}.")
        elif not (is_its_variable or is_only_a_choice or isinstance(trace, Measured)):
            scope.provenance.leave(trace)
    return value


def _as_observed(scope: Scope) -> Scope:
    return scope.in_mode(scope.mode._replace(sampling=False))


def _note_choice(question: Question, cuts: int) -> None:
    if Counted() in question.provenance.traces:
        question.provenance.leave(Chosen(question.query.span, people_counted(question.provenance.traces), cuts))


def _best_plan(question: Question, used_in: Scope) -> Test:
    """Like a cut, it is chosen on the query's own rows, and then given to those where it is used."""
    with _chosen_once(question.root):
        offers, situation = offers_in(question, _as_observed(question.scope)).seen(AS_ASKED)
        planner = Planner(offers, situation)
        need_numbers("best, as a value,", *planner.inputs)
        planner.record_choice(question.query.span, question.provenance)
    there = question.varying({}, question.root._replace(overrides=used_in.overrides, results={}))
    there = there._replace(mode=there.mode._replace(rows=used_in.mode.rows), results={})
    return test_of(planner.cheapest(), offers_in(question, there).seen(AS_ASKED)[0])


def _needs_a_tie(when: Truth) -> bool:
    if isinstance(when, Condition) and when.op in ("and", "or"):
        return (any if when.op == "and" else all)(map(_needs_a_tie, when.args))
    return isinstance(when, Condition) and when.op == "=="


def _solved(question: Question) -> Value:
    """A choice among cuts or listed values is made on the counts as observed. Anything else moves with them."""
    problem = Problem(question, _as_observed(question.root))
    if is_a_choice := bool(problem.cuts or problem.instances[0].place):
        scores = {cut.args[0]: len(cast(Rank, cut.op).points) for cut in problem.cuts}
        _note_choice(question, len(problem.instances) * math.prod(scores.values()))
    elif question.root.mode.sampling:
        problem = Problem(question)
    if question.query.kind is StatementKind.SOLVE:
        # Estimates that were seen to differ are never exactly equal, so a case that needs them to be is dropped.
        cases = [
            (when, each)
            for when, each in problem.solution().in_full
            if each[0].is_one_point or as_observed(when) is not False or not _needs_a_tie(when)
        ]
        return _in_cases([(when, partial(_only_solution, problem, each)) for when, each in cases])
    optima = problem.optima()
    if question.query.kind in _PLACES:
        return _in_cases([(each.when, partial(_only_place, problem, each)) for each in optima])
    if is_a_choice and question.root.mode.sampling and len(optima) == 1:
        place = optima[0].places[0].coordinates()
        need_numbers("sampling error", *place)
        return problem.at(cast(tuple[Real, ...], tuple(place)), Question(question.root, question.query)).objective
    return _in_cases([(each.when, partial(list, [each.best])) for each in optima])


def _in_words(problem: Problem, intervals: Sequence[Interval]) -> str:
    symbol, more = problem.variables[0].symbol, len(intervals) - limits.PLACES_NAMED
    named = [written(each.contains(symbol)).replace("==", "=") for each in intervals[: limits.PLACES_NAMED]]
    return "; ".join([*named, *([f"and {more:,} more"] if more > 0 else [])])


def _only_solution(problem: Problem, intervals: Sequence[Interval]) -> list[Number]:
    first, name, span = intervals[0], problem.variables[0].symbol.name, problem.question.query.span
    if len(intervals) == 1 and first.is_one_point:
        return first.coordinates()
    if len(intervals) == 1 and not first.above:
        if not symbols_in(first.lower, first.upper):
            return [symbol_of(Ranged, name, Domain(*cast(list[Real], first.ends())), span)]
        if not any(map(is_infinite, first.ends())):
            return [first.lower + symbol_of(Ranged, f"the place of {name}", UNIT, span) * (first.upper - first.lower)]
    hint = "narrow the condition with and"
    raise BayesError(f"this is not one point or one range: it holds for {_in_words(problem, intervals)}", hint)


def _only_place(problem: Problem, best: Optimum) -> list[Number]:
    if not best.attained:
        raise BayesError(
            f"no place attains the best value: it is only approached, at {_in_words(problem, best.places)}"
        )
    if len(best.places) > 1 or not best.places[0].is_one_point:
        raise BayesError(f"these places tie: {_in_words(problem, best.places)}", "choose among them with where")
    return best.places[0].coordinates()


def _in_cases(cases: Sequence[tuple[Truth, Callable[[], list[Number]]]]) -> Value:
    """With unknowns, it is undefined in any case that has no single value. Two variables give a list."""
    found: list[tuple[Truth, list[Number]]] = []
    errors: list[BayesError] = []
    for when, work_out in cases:
        try:
            found.append((when, work_out()))
        except BayesError as error:
            errors.append(error)
    if not found:
        raise errors[0] if errors else BayesError("no value meets the condition")
    values = found[-1][1]
    for when, own in reversed(found[:-1]):
        values = [pick(when, *pair) for pair in zip(own, values, strict=True)]
    otherwise = Undefined(errors[0].message if errors else "no value meets the condition")
    values = [pick(any_of(when for when, _ in found), solver.tidy(each), otherwise) for each in values]
    return values[0] if len(values) == 1 else Items(values)
