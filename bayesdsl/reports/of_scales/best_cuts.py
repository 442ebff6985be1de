"""The best cut on a scale: at one base rate, and at each."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from bayesdsl import limits, solver
from bayesdsl.answers import Advice, Amount, Answer, AnswerKind, Inline, Paragraph, Table, lead, phrase
from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.decisions.envelope import Exact, Option, envelope
from bayesdsl.model.measures import MEASURE_NAMED, SHARE, saving
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Strategy, Test
from bayesdsl.model.population import BASE_RATE, CALLS
from bayesdsl.model.provenance import Counted
from bayesdsl.model.scales.scale import Scale, direction_warning
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.reports.choices import errors_cost_more, pieces_report
from bayesdsl.reports.doubt import doubt, rests_on_counts
from bayesdsl.reports.phrases import amount
from bayesdsl.reports.solutions import intervals_parts
from bayesdsl.reports.subject import AS_ASKED, View, Views
from bayesdsl.reports.yardsticks import BY_COSTS, greatest_lead, hardest_base_rate, note_other_actions, yardstick_in
from bayesdsl.solver.results import Interval, Optimum
from bayesdsl.symbolic.formula import REALS, Number, compare, need_numbers, substitute, symbol, symbols_in
from bayesdsl.symbolic.scalars import HALF, ONE, ZERO, Undefined

CUT = symbol("the cut", REALS)
_SOME_BASE_RATES = [Fraction(percent, 100) for percent in (1, 5, 10, 25, 50, 75, 90, 99)]
_OPTIMISM = "A cut does less well on new people than on those that it was chosen for."


def best_cut(scale: Scale, situation: Situation) -> Optimum | None:
    """How far the best cuts are ahead of no test, and where they are. None if none is ahead."""
    advantage = yardstick_in(situation).advantage.number(Performance(scale.test_at(CUT), situation))
    need_numbers(f"the best cut on {scale.name}", advantage, apart_from=CUT)
    found = solver.optimise(advantage, CUT, scale.searchable(CUT), 1)
    return found[0] if found and found[0].attained and compare(">", found[0].best, ZERO) is True else None


def _doubt(
    views: Views[Scale],
    scale: Scale,
    margins_of: Callable[[Performance], Sequence[Number]],
    cut: Number,
    base_rate: Number | None = None,
) -> str:
    def margins(sampling: bool) -> Sequence[Number]:
        again, situation = views.seen(View(sampling, base_rate))
        return margins_of(Performance(again.test_at(cut), situation))

    if rests_on_counts(views.provenance, margins):
        views.provenance.note(_OPTIMISM)
        views.provenance.leave(Advice("To see by how much, use validate."))
    return doubt(views.provenance, margins, "whether it beats no test", scale.distinct_cuts())


def _at_this_base_rate(views: Views[Scale], scale: Scale, situation: Situation) -> list[Inline]:
    yardstick, use = yardstick_in(situation), Performance(scale.test_at(CUT), situation)
    advantage = yardstick.advantage.number(use)
    if isinstance(advantage, Undefined):
        return [f"There is no verdict on {scale.name}: {advantage.reason}."]
    if others := [each.name for each in symbols_in(advantage) if each is not CUT]:
        return [
            f"Which cut on {scale.name} is best depends on {listed(others)}. ",
            Advice(f"For P, ask: breakeven {scale.name}"),
        ]
    try:
        best = best_cut(scale, situation)
    except Undecided as error:
        return [f"The best cut on {scale.name} is {error.message}."]
    if best is None:
        where = " on these counts" if Counted() in views.provenance.traces else ""
        if yardstick is BY_COSTS:
            note_other_actions(situation)
        return phrase(
            "{}, no cut on {} is {} than no test{}.", yardstick.setting(use), scale.name, yardstick.better, where
        )
    tests = [scale.test_at(place.lower) for place in best.places[: limits.TIES_NAMED]]
    names = listed((each.name for each in tests), "or")
    names += f" ({len(best.places):,} cuts tie)" if len(best.places) > 1 else ""
    score = yardstick.against_no_test(Performance(tests[0], situation))
    unsettled = _doubt(views, scale, yardstick.margins, best.places[0].lower)
    return phrase("{}, the best cut is {}. {}{}", yardstick.setting(use), names, score, unsettled)


def scale_verdict(views: Views[Scale]) -> Paragraph:
    scale, situation = views.seen(AS_ASKED)
    yardstick_in(situation).leave_caveat(views.provenance)
    return lead(direction_warning(scale, situation), _at_this_base_rate(views, scale, situation))


def break_even_cuts(views: Views[Scale]) -> Answer:
    scale, situation = views.seen(AS_ASKED)
    cuts = scale.cuts_worth_trying(situation)
    answer = (
        _at_some_base_rates(views, scale, situation) if cuts is None else _by_envelope(views, scale, situation, cuts)
    )
    if yardstick_in(situation) is BY_COSTS:
        note_other_actions(situation)
    if warning := direction_warning(scale, situation):
        answer.blocks.insert(0, lead(warning))
    return answer


def _by_envelope(views: Views[Scale], scale: Scale, situation: Situation, cuts: Sequence[Number]) -> Answer:
    exact, yardstick, youden = Exact("breakeven"), yardstick_in(situation), MEASURE_NAMED["youden"]
    if not errors_cost_more(situation.costs):
        raise BayesError(
            "the best cut is found only where each error costs more than the right call", "check the costs"
        )

    def option(strategy: Strategy) -> Option[Strategy]:
        cost = Performance(Test("", strategy), situation).expected_cost
        return Option(exact(substitute(cost, {BASE_RATE: ONE})), exact(substitute(cost, {BASE_RATE: ZERO})), strategy)

    options = list(map(option, [*CALLS[::-1], *(scale.test_at(cut).strategy for cut in cuts)]))
    found = envelope(lambda prevalence: min(options, key=lambda each: each.cost(prevalence)))
    pieces = [(exact.shown(start), exact.shown(end), each.choice) for start, end, each in found]
    surest = max(
        cuts, key=lambda cut: plain(youden.number(Performance(scale.test_at(cut), situation)), "this"), default=ZERO
    )
    unsettled = _doubt(views, scale, greatest_lead, surest, hardest_base_rate(situation)) if cuts else ""
    if not (helpful := [piece for piece in pieces if piece[2] not in CALLS]):
        opening: list[Inline] = [f"No cut on {scale.name} {yardstick.aim} no test, at any base rate. ", unsettled]
    else:
        where = intervals_parts([Interval(helpful[0][0], helpful[-1][1], False, False)], BASE_RATE, SHARE)
        opening = phrase(
            "Some cut on {} {} no test for {}, and only there. {}", scale.name, yardstick.aim, where, unsettled
        )
    return pieces_report(AnswerKind.CUTS, "Best cut", pieces, opening)


def _at_some_base_rates(views: Views[Scale], scale: Scale, situation: Situation) -> Answer:
    rows: list[list[Inline | None]] = []
    for prevalence in sorted({*_SOME_BASE_RATES, hardest_base_rate(situation) or HALF}):
        here, situation = views.seen(View(base_rate=prevalence))
        need_numbers(
            "breakeven of a continuous scale", saving(Performance(here.test_at(CUT), situation)), apart_from=CUT
        )
        try:
            best = best_cut(here, situation)
            found: list[Inline | None] = (
                [here.test_at(best.places[0].lower).name, amount(best.best)] if best else ["no test", None]
            )
        except Undecided:
            found = ["too far out to find", None]
        rows.append([Amount(prevalence, SHARE), *found])
    opening = lead(
        f"{scale.name} is continuous, so its best cut moves with P: it lies where the two curves cross, "
        "once they are weighted by P and the costs."
    )
    return Answer(AnswerKind.TABLE, [opening, Table("cuts", ["Base rate", "Best cut", "Saving per person"], rows)])
