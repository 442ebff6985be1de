"""`validate` for any search: the whole query is asked again of each resample, and of the people left out of it."""

from contextlib import suppress
from functools import cache
from typing import cast

import numpy as np

from bayesdsl import progress
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.scope import CallStack
from bayesdsl.model.performance import Performance
from bayesdsl.model.provenance import Chosen, Provenance
from bayesdsl.model.samples import parts
from bayesdsl.model.samples.columns import Sample
from bayesdsl.model.scales.missing.gaps import Entry
from bayesdsl.model.statistics.estimates import estimates_in
from bayesdsl.model.validation.bootstrap import Validation
from bayesdsl.model.validation.resampling import Resampler
from bayesdsl.symbolic.formula import Formula, Number, compare, symbols_in
from bayesdsl.symbolic.scalars import HALF, Real, Undefined, to_float
from bayesdsl.syntax.ast import Statement


def resampled_samples(problem: Problem) -> list[Sample]:
    samples = list(dict.fromkeys(each.column.sample for each in problem.question.provenance.traces.of(Entry)))
    if not samples or not (problem.cuts or problem.instances[0].place):
        raise BayesError(
            f"validate resamples observed scores, but {problem.variables[0].symbol.name} is not a cut on any",
            "for example: validate maximize youden(D.x >= c) for c",
        )
    for notes in (" ".join(each.notes) for each in samples if not each.counted):
        raise BayesError("validate resamples people, and weights and proportions do not count them", notes)
    if len({each.root for each in samples}) < len(samples):
        raise BayesError("validate resamples one set of rows", "put among at the end of the query")
    if any(each.people for each in problem.question.provenance.traces.of(Chosen)):
        raise BayesError(
            "this holds another choice that is made on the rows, which would flatter the people left out",
            "search for both cuts at once, as in: for a, b; or write the other choice out; for select, use top",
        )
    return samples


def _has_an_empty_cell(use: Performance) -> bool:
    """No error in the common class, where each would weigh most."""
    return use.p1 == 1 if compare(">", use.P, HALF) is True else use.p2 == 0


def _in_estimates(problem: Problem, place: tuple[Real, ...], query: Statement) -> Number:
    scope = problem.question.root._replace(provenance=Provenance()).counting
    return problem.at(place, Question(scope, query)).objective


def check_no_second_choice(problem: Problem) -> None:
    """The greater of two scores would be chosen again on the people left out. The lesser is only a harder target."""
    try:
        objective = _in_estimates(problem, problem.instances[0].place, problem.question.query)
    except BayesError:  # It has no interval, which resampling does not need.
        return
    choosing = ("max", "abs") if problem.direction > 0 else ("min",)
    if isinstance(objective, Formula) and objective.op in choosing and all(map(symbols_in, objective.args)):
        raise BayesError(
            f"{objective.op} would choose again among the people left out, which would flatter the choice",
            "make that choice a variable too, as in: youden([D.a, D.b][k] >= c) for k in [1, 2], c",
        )


def _is_a_ratio(problem: Problem, place: tuple[Real, ...], query: Statement) -> bool:
    """Whether the objective divides by something that is counted."""
    objective = _in_estimates(problem, place, query)
    return isinstance(objective, Formula) and any(x.op == "/" and estimates_in(x.args[1]) for x in objective.parts())


def by_asking_again(problem: Problem, resamples: int, seed: int) -> Validation:
    samples, generator = resampled_samples(problem), np.random.default_rng(seed)
    query = problem.question.query
    query = query._replace(overrides=query.overrides._replace(among=()))  # The samples are already narrowed.
    resamplers = {
        each: [
            Resampler(np.ones(rows, int) if x is None else x)
            for x, rows in zip(each.weights, each.lengths, strict=True)
        ]
        for each in samples
    }
    values, allowed, empty_cells = [], [], 0
    places: list[tuple[Real, ...]] = []
    is_a_ratio = cache(lambda: _is_a_ratio(problem, places[0], query))
    for turn in progress.tracked(range(resamples), "resampling"):
        drawn, left_out = (problem.question.root._replace(provenance=Provenance(), stack=CallStack()) for _ in range(2))
        for sample, own in resamplers.items():
            times, missed = zip(*(np.diff(each.running(1, generator))[:, 0] for each in own), strict=True)
            drawn = drawn.on_rows(parts.reweighted(sample, times))
            left_out = left_out.on_rows(parts.reweighted(sample, missed))
        with suppress(BayesError):  # Too few people were left out, and such resamples are counted in the answer.
            if optima := Problem(Question(drawn, query)).optima():
                # Taking the first and the last of tied places by turns favours neither.
                place = tuple(cast(list[Real], optima[0].places[-(turn % 2)].coordinates()))
                tried = problem.at(place, Question(left_out, query))
                if not isinstance(tried.objective, Formula | Undefined):
                    values.append(to_float(tried.objective))
                    allowed.append(tried.condition is True)
                    places.append(place)
                empty_cells += any(_has_an_empty_cell(x.use) for x in left_out.provenance.traces.of(Measured))
        if places and empty_cells > resamples / 10 and is_a_ratio():
            raise BayesError(
                "those left out often hold no error in the common class, so this ratio's mean would flatter the choice",
                "validate expected_cost, accuracy or youden, or keep to cuts that more people pass",
            )
    return Validation.of(
        resamples, seed, np.array(values), np.array(allowed), [np.array(x, object) for x in zip(*places, strict=True)]
    )
