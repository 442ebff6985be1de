"""`breakeven` of a test."""

from bayesdsl.answers import Answer, AnswerKind, Block, Inline, phrase, say
from bayesdsl.errors import BayesError
from bayesdsl.model.measures import SHARE, break_even_points
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.statistics import inference
from bayesdsl.model.statistics.estimates import estimates_in
from bayesdsl.reports.choices import errors_cost_more
from bayesdsl.reports.notes import note_domains
from bayesdsl.reports.of_tests.base_rates import base_rates_where, doubt_of_validity
from bayesdsl.reports.phrases import amount, interval_amount
from bayesdsl.reports.solutions import over_ranges, solution_facts, solution_paragraphs
from bayesdsl.reports.subject import SAMPLED, TestSubject
from bayesdsl.reports.yardsticks import BY_COSTS, BY_ERRORS, ERRORS_ALIKE, WEIGH_THEM, note_other_actions
from bayesdsl.solver.results import Case, Solution
from bayesdsl.symbolic.formula import UNIT, clamped, has_unknowns

_BEYOND_THE_ENDS = (
    "Below the lower end its positives are more often wrong than right, so calling everyone negative makes "
    "fewer errors. Above the upper end the same is true of its negatives, and of calling everyone positive."
)


def _has_two_ends(solution: Solution) -> bool:
    match solution.cases:
        case [Case(_, [interval])]:
            return not (interval.lower_closed or interval.upper_closed)
    return False


def break_even_report(subject: TestSubject) -> Answer:
    name, use = subject.name, subject.use
    useful = base_rates_where(subject, BY_ERRORS)
    aside = "Costs aside, it" if subject.yardstick is BY_COSTS else name
    aim = "makes more right calls than" if use.other_actions else BY_ERRORS.aim
    use.note_right_calls()
    use.note_reach_of_everyone()
    blocks: list[Block] = [
        *solution_paragraphs(useful, f"{aside} {aim} no test", SHARE),
        *over_ranges(useful),
    ]
    if _has_two_ends(useful) and use.has_fixed_odds:
        blocks.append(say(_BEYOND_THE_ENDS))
    facts = solution_facts(useful)
    verdict = useful
    if subject.yardstick is BY_COSTS:
        verdict = worthwhile = base_rates_where(subject, BY_COSTS)
        opening = [
            *solution_paragraphs(worthwhile, f"With your costs, {name} is worthwhile", SHARE),
            *over_ranges(worthwhile),
        ]
        if _has_two_ends(worthwhile) and errors_cost_more(use.situation.costs):
            opening.append(say("Below that, calling no one costs less; above it, calling everyone does."))
        note_other_actions(use.situation)
        blocks = [*opening, *blocks]
        facts["worthwhile"] = solution_facts(worthwhile)
    else:
        blocks.append(say(ERRORS_ALIKE, " ", WEIGH_THEM))
    use.read_rates()
    if subject.is_counted and not has_unknowns(use.p1, use.p2):
        blocks.insert(1, say(doubt_of_validity(subject), _sampling_error(subject) if verdict.cases else []))
    note_domains(subject.provenance, use.p1, use.p2, apart_from=BASE_RATE)
    return Answer(AnswerKind.SOLUTION, blocks, facts, useful)


def _sampling_error(subject: TestSubject) -> list[Inline]:
    try:
        with subject.provenance.apart():
            crossings = [
                clamped(end, UNIT) for end in break_even_points(subject.seen(SAMPLED), subject.yardstick.costs)
            ]
        ends = [
            interval_amount(inference.interval(x, subject.level), SHARE) if estimates_in(x) else amount(x, SHARE)
            for x in crossings
        ]
    except BayesError as error:
        return [f"The ends rest on counts, and their sampling error is not known: {error.message}."]
    return phrase("The ends rest on counts. Their 95% intervals are {} and {}.", *ends)
