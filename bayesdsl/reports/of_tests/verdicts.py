"""The plain sentences that open a report on a test."""

from bayesdsl.answers import Advice, Amount, Inline, Paragraph, lead, phrase, say
from bayesdsl.errors import BayesError, listed
from bayesdsl.model import measures
from bayesdsl.model.measures import SHARE
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.instruments import dropping_out, uptake_of
from bayesdsl.model.plans.strategies import stages_of
from bayesdsl.model.population import BASE_RATE, CALL_NEGATIVE, CALL_POSITIVE, CALLS, Action
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.reports.of_tests.base_rates import doubt_of_validity, where_it_helps
from bayesdsl.reports.phrases import amount, class_names, interval_amount, settled
from bayesdsl.reports.subject import TestSubject, View
from bayesdsl.reports.yardsticks import BY_COSTS, BY_ERRORS
from bayesdsl.symbolic.formula import Condition, has_unknowns, symbols_in
from bayesdsl.symbolic.scalars import Undefined


def how_many_are_real(use: Performance, call: Action) -> list[Inline]:
    word, share = ("positive", measures.ppv(use)) if call == CALL_POSITIVE else ("negative", measures.npv(use))
    if isinstance(share, Undefined):
        return [] if isinstance(use.p1 + use.p2, Undefined) else [f"It calls no one {word}. "]
    truth = class_names(use.situation)[CALLS.index(call)] if use.situation.condition else "really are"
    also = " or who drop out" if call == CALL_NEGATIVE and dropping_out(use.strategy) is not False else ""
    return phrase("Of those it calls {}{}, {} {}. ", word, also, amount(share, SHARE, exact=True), truth)


def judgement(subject: TestSubject, name: str) -> list[Inline]:
    """Whether it beats no test, and whether its counts settle that."""
    use, yardstick = subject.use, subject.yardstick
    # With no base rate, the one verdict is whether it is valid at all.
    doubt = doubt_of_validity(subject) if has_unknowns(use.P) else subject.doubt(yardstick.margins)
    return [*yardstick.judgement(use, name), doubt]


def _at_a_new_site(subject: TestSubject) -> list[Inline]:
    """A review's summary is a typical site. Any one site differs from it as the studies do."""
    from bayesdsl.model.statistics import inference

    try:
        with subject.provenance.apart():
            use = subject.seen(View(sampling=True, at_a_new_site=True))
            rates = [interval_amount(inference.interval(rate), SHARE) for rate in (use.p1, use.q2)]
            holds = subject.yardstick.holds(use)
    except BayesError as error:
        return [f"What to expect at a new site is not known: {error.message}."]
    words = phrase(
        "At a new site, expect a sensitivity of {} and a specificity of {} (95% prediction intervals). ", *rates
    )
    if not isinstance(holds, Condition) or symbols_in(as_observed(holds)):
        return words
    chance = Amount(round(inference.posterior_chance(holds), 3), SHARE)
    return [*words, *phrase("The chance that it is {} there is {}.", subject.yardstick.standings[0], chance)]


def verdict(subject: TestSubject) -> list[Paragraph]:
    """There is one verdict: by the costs if there are any, and otherwise by the count of errors."""
    use, yardstick = subject.use, subject.yardstick
    if stages_of(use.strategy) and all(uptake_of(each.step) for each in stages_of(use.strategy)):
        raise BayesError(
            f"{use.name} gives no test, so it gets no verdict", "put a test after it, as in uptake(65%) then T"
        )
    if isinstance(rates := use.p1 + use.p2, Undefined):
        return [lead(f"There is no verdict on {subject.name}: {rates.reason}.")]
    is_open = yardstick is BY_COSTS and has_unknowns(yardstick.advantage.of(use))
    cost = phrase("With your costs, {} costs {} a person. ", subject.name, yardstick.scored(use)) if is_open else []
    opening = lead(cost, judgement(subject, subject.name), where_it_helps(subject))
    names = listed(each.name for each in symbols_in(yardstick.advantage.of(use)))
    paragraphs = [opening if any(opening.parts) else lead(f"The verdict on {subject.name} depends on {names}.")]
    if yardstick is BY_ERRORS and use.priced_tests:
        subject.provenance.note("Tests' prices are left out until there are costs of errors to set them against.")
    if use.P is BASE_RATE:
        advice = Advice("For a verdict, say how common positives are where you use it, as in: population P=10%")
        paragraphs.append(say(advice))
    if not has_unknowns(use.P, use.p1, use.p2):
        ends = (phrase("{} end in {}. ", amount(use.people(x), SHARE), x.name) for x in use.other_actions)
        paragraphs.append(say(*(how_many_are_real(use, call) for call in CALLS), *ends))
    if subject.is_pooled:
        paragraphs.append(say(_at_a_new_site(subject)))
    return paragraphs


def verdict_facts(subject: TestSubject) -> dict[str, object]:
    verdicts = {each.condition.name: settled(each.holds(subject.use)) for each in (BY_ERRORS, subject.yardstick)}
    return {"test": subject.name, **verdicts}
