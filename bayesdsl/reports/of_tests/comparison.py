"""`compare`: tests side by side."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from bayesdsl import solver
from bayesdsl.answers import Advice, Amount, Answer, AnswerKind, Inline, Paragraph, Table, lead, phrase, say
from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.measures import SHARE
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.provenance import chosen_among
from bayesdsl.model.statistics import inference
from bayesdsl.model.statistics.estimates import estimates_in
from bayesdsl.model.statistics.intervals import mcnemar
from bayesdsl.model.statistics.rates import Rate, count_behind
from bayesdsl.model.statistics.transformation import discordant
from bayesdsl.reports.doubt import doubt
from bayesdsl.reports.notes import note_domains
from bayesdsl.reports.of_tests.evaluation import main_measures
from bayesdsl.reports.of_tests.subgroups import leaders_by_subgroup
from bayesdsl.reports.phrases import interval_amount, joined, settled
from bayesdsl.reports.solutions import solution_facts, solution_paragraphs
from bayesdsl.reports.subject import SAMPLED, TestSubject, View
from bayesdsl.symbolic.formula import Number, Relation, Truth, all_of, compare, has_unknowns
from bayesdsl.symbolic.scalars import Undefined


def compare_tests(subjects: Sequence[TestSubject]) -> Answer:
    provenance = subjects[0].provenance
    rows: list[list[Inline | None]] = [[label, *values] for label, _, values in main_measures(subjects)]
    is_mixed = subjects[0].use.is_a_mixture
    where, solutions = (leaders_by_subgroup(subjects), {}) if is_mixed else _where_best(subjects)
    table = Table("measures", ["Measure", *(subject.name for subject in subjects)], rows)
    note_domains(provenance, *(rate for subject in subjects for rate in (subject.use.p1, subject.use.p2)))
    if not is_mixed:
        provenance.note("These ranges set the tests against each other, and not against no test.")
        provenance.leave(Advice("To set one against no test, use breakeven."))
    subjects[0].yardstick.leave_caveat(provenance)
    paired = [found for pair in combinations(subjects, 2) for found in _mcnemar(*pair)]
    facts = {"best_for": solutions, "mcnemar": [facts for _, facts in paired]}
    return Answer(AnswerKind.COMPARISON, [*_here(subjects), *(words for words, _ in paired), *where, table], facts)


def _mcnemar(first: TestSubject, second: TestSubject) -> Iterator[tuple[Paragraph, dict[str, object]]]:
    """For each class in which both tests were counted on the same people."""
    a, b = first.sampled, second.sampled
    if chosen_among(first.provenance.traces) > 1:  # The test would take no account of that choice.
        return
    for among, rates in (("positives", (a.p1, b.p1)), ("negatives", (a.p2, b.p2))) if a and b else ():
        counted = [
            each for rate in rates if count_behind(rate) for each in estimates_in(rate) if isinstance(each, Rate)
        ]
        flips = rates[0] not in counted, rates[1] not in counted
        if len(counted) == 2 and (pairs := discordant(counted[0], counted[1], flips)):
            template = "Among the {}, only {} flags {} and only {} flags {}: McNemar's exact test gives p = {}."
            p_value, names = mcnemar(*pairs), [first.name, second.name]
            words = say(phrase(template, among, names[0], f"{pairs[0]:,}", names[1], f"{pairs[1]:,}", Amount(p_value)))
            yield words, {"tests": names, "among": among, "discordant": pairs, "p_value": p_value}


def _leads(merits: list[Number], place: int, relation: Relation) -> Truth:
    return all_of(compare(relation, merits[place], other) for other in merits[:place] + merits[place + 1 :])


def _superlative(subjects: Sequence[TestSubject]) -> str:
    return subjects[0].yardstick.better if len(subjects) == 2 else subjects[0].yardstick.best


def _here(subjects: Sequence[TestSubject]) -> list[Paragraph]:
    yardstick, use, superlative = subjects[0].yardstick, subjects[0].use, _superlative(subjects)
    merits = [yardstick.merit(subject.use) for subject in subjects]
    if has_unknowns(use.P, *merits):
        return []
    if undefined := [each for each in merits if isinstance(each, Undefined)]:
        return [lead(f"There is no verdict: {undefined[0].reason}.")]
    leaders = [subject for place, subject in enumerate(subjects) if settled(_leads(merits, place, ">=")) is True]
    if not leaders:
        result = f"which is {superlative} depends on the ranges"
    else:
        result = listed(each.name for each in leaders) + (f" is {superlative}" if len(leaders) == 1 else " tie")
    scores = joined((phrase("{} {}", subject.name, yardstick.scored(subject.use)) for subject in subjects), ", ")
    sentence = phrase("{}, {}: {}; {}. ", yardstick.setting(use), result, scores, yardstick.no_test(use))

    def margins(sampling: bool) -> list[Number]:
        ordered = sorted(subjects, key=lambda each: each not in leaders)
        own, *others = (yardstick.merit(each.seen(View(sampling))) for each in ordered)
        return [own - other for other in others]

    is_counted = any(subject.is_counted for subject in subjects)
    unsettled = doubt(use.situation.provenance, margins, f"which is {superlative}") if is_counted else ""
    return [lead(sentence, _lead_interval(*subjects) if is_counted and len(subjects) == 2 else [], unsettled)]


def _lead_interval(first: TestSubject, second: TestSubject) -> list[Inline]:
    yardstick, level = first.yardstick, first.level
    with suppress(BayesError), first.provenance.apart():  # The doubt that follows gives the reason.
        found = inference.interval(yardstick.merit(first.seen(SAMPLED)) - yardstick.merit(second.seen(SAMPLED)), level)
        ends = interval_amount(found, yardstick.score.style)
        return phrase("The 95% interval for the lead of {} is {} ({}). ", first.name, ends, found.described)
    return []


def _where_best(subjects: Sequence[TestSubject]) -> tuple[list[Paragraph], dict[str, object]]:
    paragraphs: list[Paragraph] = []
    facts: dict[str, object] = {}
    try:
        with subjects[0].provenance.apart():
            merits = [subject.yardstick.merit(subject.over_base_rates[0]) for subject in subjects]
        if undefined := [each for each in merits if isinstance(each, Undefined)]:
            raise Undecided(undefined[0].reason)
        possible = all_of(subject.over_base_rates[1] for subject in subjects)
        for place, subject in enumerate(subjects):
            rivals = [each for each in merits if each != merits[place]] or merits  # Two that are alike lead together.
            solution = solver.solve(all_of([possible, _leads([merits[place], *rivals], 0, ">")]), BASE_RATE)
            first, *cases = solution_paragraphs(
                solution, f"Of these, {subject.name} is {_superlative(subjects)}", SHARE
            )
            paragraphs += [say(*first.parts), *cases]
            facts[subject.name] = solution_facts(solution)
    except Undecided as error:
        return [say(f"The base rate at which the better one changes is not given: {error.message}.")], {}
    return paragraphs, facts
