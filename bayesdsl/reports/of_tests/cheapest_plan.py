"""`best`: the cheapest plan."""

from collections.abc import Sequence
from fractions import Fraction

from bayesdsl import limits, progress
from bayesdsl.answers import Amount, Answer, AnswerKind, Block, Inline, Math, Table, equation, lead, phrase, say
from bayesdsl.errors import listed
from bayesdsl.model.decisions.envelope import envelope
from bayesdsl.model.decisions.optimal_plans import Give, Offer, Plan, Planner, strategy_of, test_of
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Strategy
from bayesdsl.model.plans.wording import as_language
from bayesdsl.model.population import CALLS
from bayesdsl.model.provenance import Counted
from bayesdsl.reports.choices import choice_in_words, pieces_report
from bayesdsl.reports.doubt import doubt
from bayesdsl.reports.notes import note_domains
from bayesdsl.reports.of_tests.trees import plan_in_words
from bayesdsl.reports.phrases import amount, base_rate
from bayesdsl.reports.subject import AS_ASKED, View, Views
from bayesdsl.symbolic.formula import UNIT, Domain, Number, Symbol, subtract, symbols_in
from bayesdsl.symbolic.scalars import ZERO


def cheapest_plan(views: Views[Sequence[Offer]]) -> Answer:
    offers, situation = views.seen(AS_ASKED)
    planner, prevalence, provenance = Planner(offers, situation), situation.prevalence, views.provenance
    if Counted() in provenance.traces:
        provenance.note("The choice rests on counts, so a plan that is close behind may be the cheapest in truth.")
    if isinstance(prevalence, Symbol) and len(situation.subgroups) == 1 and not symbols_in(*planner.amounts):
        return _over_base_rates(planner, prevalence.domain)
    if symbols_in(*planner.inputs):
        note_domains(provenance, *planner.inputs)
        return _by_cases(planner)
    plan = planner.cheapest()
    planner.record_choice(cheapest_plan, provenance)
    chosen, exact = test_of(plan, offers), planner.exact
    cost = exact.shown(sum(map(Fraction.__mul__, map(exact, planner.sizes), planner.costs_of(plan), strict=True), ZERO))
    singles = (Give(at, CALLS) for at, offer in enumerate(offers) if len(offer.cuts) == 1)
    rivals: list[Plan] = [*singles, *planner.actions]
    rivals = [each for each in rivals if each != plan]

    def margins(sampling: bool) -> list[Number]:
        again, place = views.seen(View(sampling))
        own, *costs = (Performance(test_of(each, again), place).expected_cost for each in (plan, *rivals))
        return [each - own for each in costs]

    is_long = len(chosen.name) > limits.PLAN_IN_A_LINE
    template, words = "At P = {}, the cheapest plan is {}. It costs {} a person. ", choice_in_words(chosen.strategy)
    opening = lead(
        phrase(template, base_rate(prevalence), "the one below" if is_long else words, Amount(cost, exact=True)),
        doubt(provenance, margins, "whether it beats the others below") if Counted() in provenance.traces else "",
    )
    rows: list[list[Inline]] = [["the one above" if is_long else chosen.name, Amount(cost)]]
    rows += [[(x := test_of(each, offers)).name, amount(Performance(x, situation).expected_cost)] for each in rivals]
    blocks = [
        opening,
        *([plan_in_words(chosen.strategy)] if is_long else []),
        Table("costs", ["Plan", "Cost per person"], rows),
    ]
    tailored, facts = _for_each_subgroup(offers, situation, cost) if len(situation.subgroups) > 1 else ([], {})
    return Answer(
        AnswerKind.PLAN, [*blocks, *tailored], {"plan": chosen.name, "expected_cost": cost} | facts, chosen.name
    )


def _for_each_subgroup(
    offers: Sequence[Offer], situation: Situation, cost: Number
) -> tuple[list[Block], dict[str, object]]:
    rows: list[list[Inline]] = []
    plans, saved = {}, cost
    for name, share, place, _ in progress.tracked(situation.subgroups, "planning for each subgroup"):
        test = test_of(Planner(offers, place).cheapest(), offers)
        own, plans[name] = Performance(test, place).expected_cost, test.name
        rows.append([name, choice_in_words(test.strategy), amount(own)])
        saved = subtract(saved, share * own)
    words = phrase("A plan for each subgroup would save {} a person.", amount(saved, exact=True))
    blocks: list[Block] = [say(words), Table("subgroups", ["Subgroup", "Its cheapest plan", "Cost per person"], rows)]
    return blocks if saved != 0 else [say("A plan for each subgroup would save nothing.")], {
        "plans": plans,
        "saving_by_subgroup": saved,
    }


def _always(where: str, strategy: Strategy) -> Answer:
    opening = lead(f"{where}, the cheapest plan is {choice_in_words(strategy)}.")
    return Answer(AnswerKind.PLAN, [opening], {"plan": as_language(strategy)}, as_language(strategy))


def _over_base_rates(planner: Planner, base_rates: Domain) -> Answer:
    exact, (low, high) = planner.exact, base_rates
    found = [(max(start, low), min(end, high), option.choice) for start, end, option in envelope(planner.cheapest_at)]
    pieces = [
        (exact.shown(exact(start)), exact.shown(exact(end)), strategy_of(plan, planner.offers))
        for start, end, plan in found
        if start < end
    ]
    if len(pieces) > 1:
        return pieces_report(AnswerKind.PLANS, "Cheapest plan", pieces, ["The cheapest plan depends on the base rate."])
    return _always("Whatever the base rate" if base_rates == UNIT else "Throughout the given range of P", pieces[0][2])


def _by_cases(planner: Planner) -> Answer:
    cases = [(when, strategy_of(plan, planner.offers)) for when, plan in planner.by_cases()]
    names = listed(each.name for each in symbols_in(*planner.inputs))
    if len(cases) == 1:
        return _always(f"For all values of {names}", cases[0][1])
    lines = [equation("if ", Math(when), ": ", choice_in_words(strategy)) for when, strategy in cases]
    facts = {"cases": [{"when": when, "plan": as_language(strategy)} for when, strategy in cases]}
    return Answer(AnswerKind.PLANS, [lead(f"The cheapest plan depends on {names}:"), *lines], facts)
