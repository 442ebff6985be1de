"""`hurdle`: tests given one after another."""

import itertools
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from bayesdsl import limits, solver
from bayesdsl.answers import Amount, Answer, AnswerKind, Block, Inline, Math, Paragraph, Table, lead, phrase, say
from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model import measures
from bayesdsl.model.measures import COUNT, MEASURE_NAMED, SHARE
from bayesdsl.model.performance import Performance, Stratum
from bayesdsl.model.plans import frechet
from bayesdsl.model.plans.events import Event, Result, either, every, opposite
from bayesdsl.model.plans.instruments import RateSymbol, is_a_pathway, uptake_of
from bayesdsl.model.plans.strategies import Check, Strategy, branch, called_positive, ends_of, purchases_of, stages_of
from bayesdsl.model.plans.wording import as_language, is_a_chain
from bayesdsl.model.population import (
    BASE_RATE,
    CALL_NEGATIVE,
    CALL_POSITIVE,
    CALLS,
    CLASSES,
    NEGATIVES,
    POSITIVES,
    Action,
)
from bayesdsl.reports.notes import note_domains
from bayesdsl.reports.of_tests.base_rates import where_it_helps
from bayesdsl.reports.of_tests.evaluation import by_count, fourfold, reading
from bayesdsl.reports.of_tests.subgroups import subgroup_rows
from bayesdsl.reports.of_tests.trees import flow_chart
from bayesdsl.reports.of_tests.verdicts import how_many_are_real, judgement, verdict, verdict_facts
from bayesdsl.reports.phrases import amount, measured, shown
from bayesdsl.reports.subject import TestSubject
from bayesdsl.reports.yardsticks import BY_ERRORS
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import Number, Truth, all_of, has_unknowns, substitute, symbols_in, total
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import ONE, ZERO, Undefined

_ROUND_RATES = [Fraction(each, 1000) for each in (600, 700, 800, 850, 900, 950, 980, 990, 999)]
_NAMES = {"p1": "sensitivity", "q2": "specificity"}


def _stage(strategy: Strategy, place: int | None) -> tuple[Event, Strategy]:
    """Who reaches it, and what they get. None stands for the whole."""
    return (True, strategy) if place is None else stages_of(strategy)[place]


def _ending(place: int | None, action: Action, strategy: Strategy) -> Event:
    reached, step = _stage(strategy, place)
    return every(reached, ends_of(step)[action])


def _stage_row(use: Performance, name: str, place: int | None, cost: Number) -> list[Inline]:
    entering = use.part("", lambda strategy: _stage(strategy, place)[0])
    passing, failing = (use.part("", partial(_ending, place, call)) for call in CALLS)
    shares = [passing.found, failing.found, passing.false_alarms, *([cost] if use.priced_tests else [])]
    tested = amount(use.N * entering.called_positive, COUNT)
    return [name, tested, amount(measures.ppv(entering), SHARE), *(amount(use.N * each, COUNT) for each in shares)]


def _costs_by_stage(stratum: Stratum) -> Iterator[Number]:
    """A test that an earlier stage gave is not paid for again."""
    given: dict[Hashable, Event] = {}
    for reached, step in stages_of(stratum.strategy):
        cost: Number = ZERO
        for result, inside in step.purchases:
            here, before = every(reached, inside), given.get(result.purchase, False)
            if result.instrument.price != 0:
                cost += result.instrument.price * stratum.share(every(here, opposite(before)))
            given[result.purchase] = either(before, here)
        yield stratum.added_up(cost)


def _tests_used(use: Performance) -> Table:
    rows: dict[Hashable, list[Inline | None]] = {}
    for result, _ in purchases_of(use.strategy):

        def only(value: Callable[[Result], Number], kind: Hashable = result.kind_of_test) -> Amount:
            return amount(
                use.N * use.per_person(lambda x: value(x.result) if x.result.kind_of_test == kind else ZERO), COUNT
            )

        if result.kind_of_test not in rows:
            cost = [only(lambda each: each.instrument.price)] if use.priced_tests else []
            rows[result.kind_of_test] = [result.subject or result.label, only(lambda each: ONE), *cost]
    return Table("tests", ["Test", "Given", *(["Cost"] if use.priced_tests else [])], list(rows.values()))


def _stages(use: Performance) -> Table:
    costs = map(total, zip(*map(_costs_by_stage, use.strata), strict=True))
    names = (as_language(stage.step) for stage in stages_of(use.strategy))
    rows = [_stage_row(use, name, place, cost) for place, (name, cost) in enumerate(zip(names, costs, strict=True))]
    if len(rows) != 1:
        rows.append(_stage_row(use, "Whole", None, use.price))
    headers = ["Stage", "Tested", "Base rate", "Found", "Missed", "False alarms"]
    return Table("stages", [*headers, "Cost of tests"] if use.priced_tests else headers, rows)


def _reaching(use: Performance) -> list[Block]:
    return [say(phrase("Of those whom {} calls positive, {} really are.", use.name, amount(measures.ppv(use), SHARE)))]


def _first_alone(subject: TestSubject) -> list[Inline]:
    tests = [
        (place, each.step) for place, each in enumerate(stages_of(subject.use.strategy)) if not uptake_of(each.step)
    ]
    if len(tests) < 2:
        return []
    place, name = tests[0][0], as_language(tests[0][1], nested=True)

    def alone(strategy: Strategy) -> Strategy:
        reached, step = stages_of(strategy)[place]
        return branch(Check(reached), step, CALL_NEGATIVE) if place else step

    first = subject.part(lambda use: use.narrowed(name, alone))
    if has_unknowns(first.yardstick.advantage.of(first.use)):
        return []
    details = [*how_many_are_real(first.use, CALL_POSITIVE), *where_it_helps(first)]
    return [*judgement(first, f"{name} alone, with the same uptake," if place else f"{name} alone"), *details]


def _requirement(subject: TestSubject) -> list[Paragraph]:
    """What the unknown tests must achieve."""
    condition = subject.yardstick.holds(subject.use)
    if BASE_RATE in symbols_in(condition) or not has_unknowns(condition):
        return []
    owners = listed(dict.fromkeys(x.test if isinstance(x, RateSymbol) else x.name for x in symbols_in(condition)))
    condition = all_of([subject.provenance.traces.constraint, condition])  # Rates must also be possible.
    needed, aim = solver.simplified(condition), f"be {subject.yardstick.standings[0]}"
    if isinstance(needed, bool):
        return [say(f"Whatever the rates of {owners}, {subject.name} will {'' if needed else 'never '}{aim}.")]
    return [say(f"For {subject.name} to {aim}, {owners} must achieve ", Math(needed), _example(condition), ".")]


def _example(condition: Truth) -> list[Inline]:
    """Round rates that are enough, if the unknowns are all rates."""
    rates = [each for each in symbols_in(condition) if isinstance(each, RateSymbol)]
    for specificity, sensitivity in itertools.product(_ROUND_RATES, _ROUND_RATES):
        values = {each: sensitivity if each.among == POSITIVES else 1 - specificity for each in rates}
        if (
            sensitivity + Fraction(1, 10) >= min(specificity, Fraction(9, 10)) >= sensitivity - Fraction(1, 10)
            and substitute(condition, values) is True
        ):
            named = {POSITIVES: ("sensitivity", sensitivity), NEGATIVES: ("specificity", specificity)}
            used = (named[among] for among in sorted({each.among for each in rates}))
            return [", for example with ", listed(f"a {name} of {percent(rate)}" for name, rate in used)]
    return []


def _end(value: Number, which: int) -> Number:
    result = shown(value)
    return result[which] if isinstance(result, Range) else result


def _without_independence(use: Performance) -> tuple[list[Block], dict[str, Range]]:
    joint = use.strata[0].joint
    if len(joint.tests) < 2:
        return [], {}
    try:
        if isinstance(use.p1 + use.p2, Undefined) or not all(
            x.instrument.has_rates_for_everyone(x) for x in joint.tests
        ):
            raise BayesError("not every test has rates for everyone")
        ends = {
            x: [frechet.bounds(called_positive(x.strategy), among, x.subgroup.situation) for among in CLASSES]
            for x in use.strata
        }
    except BayesError as error:
        return [say(f"The range under any dependence is not given: {error.message}.")], {}
    # Each of these measures rises with p1 and falls with p2.
    worst = use.with_rates_from(lambda stratum: (ends[stratum][POSITIVES][0], ends[stratum][NEGATIVES][1]))
    best = use.with_rates_from(lambda stratum: (ends[stratum][POSITIVES][1], ends[stratum][NEGATIVES][0]))
    names = ("p1", "q2", "ppv") if has_unknowns(use.p1, use.p2) else ("ppv", "npv", "accuracy")
    ranges = {}
    for name in ("p1", "ppv") if use.other_actions else names:
        with suppress(Undecided):  # The row is then left out.
            lower, upper = _end(MEASURE_NAMED[name].number(worst), 0), _end(MEASURE_NAMED[name].number(best), 1)
            ranges[name] = Range(
                upper if isinstance(lower, Undefined) else lower, lower if isinstance(upper, Undefined) else upper
            )
    rows: list[list[Inline | None]] = [
        [_NAMES.get(name, name), measured(MEASURE_NAMED[name], use), Amount(ends, SHARE)]
        for name, ends in ranges.items()
    ]
    assumption = joint.independence or "The dependence is as declared."
    words = say(assumption, " Without that, the whole could lie anywhere in these ranges:")
    headers = ["Measure", "As declared" if joint.has_dependence else "If independent", "Under any dependence"]
    return [words, Table("dependence", headers, rows)], ranges


def hurdle_report(subject: TestSubject) -> Answer:
    use = subject.use
    limits.STAGES.check(len(stages_of(use.strategy)))
    use.check_one_wording()
    first = _first_alone(subject)
    subgroups, more = subgroup_rows(subject)
    whole = verdict(subject)
    if first and has_unknowns(use.p1, use.p2) and subject.yardstick is BY_ERRORS:
        opening = [lead(*first), *_requirement(subject), *(say(*each.parts) for each in whole), *subgroups]
    else:
        opening = [*whole, *_requirement(subject), *subgroups, *([say(*first)] if first else [])]
    dependence, ranges = _without_independence(use)
    is_flow = is_a_pathway(use.strategy) or not is_a_chain(use.strategy)
    stages: list[Block] = [flow_chart(use), fourfold(use), _tests_used(use)] if is_flow else [_stages(use)]
    details = [*stages, *by_count(use), *dependence]
    # With unknowns the tables would only restate formulas.
    is_symbolic = has_unknowns(use.p1, use.p2, use.P)
    blocks = [
        *opening,
        *(reading(use) if is_symbolic or not is_flow else []),
        *(_reaching(use) if is_symbolic else details),
    ]
    note_domains(subject.provenance, use.p1, use.p2, apart_from=BASE_RATE)
    facts = {name: amount(MEASURE_NAMED[name].number(use)) for name in ("p1", "p2", "ppv", "npv", "accuracy")}
    answer = Answer(AnswerKind.HURDLE, blocks, verdict_facts(subject) | facts | more | {"any_dependence": ranges})
    answer.appendix = [each for each in details if isinstance(each, Table) and is_symbolic]
    answer.appendix += [_stages(use)] if is_flow and not is_a_pathway(use.strategy) else []
    return answer
