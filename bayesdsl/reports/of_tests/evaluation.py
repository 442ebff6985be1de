"""`evaluate` and `table`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from bayesdsl.answers import Advice, Amount, Answer, AnswerKind, Block, Inline, Table, lead, phrase, say
from bayesdsl.errors import BayesError
from bayesdsl.model.measures import COUNT, MEASURE_NAMED, DoesNotApply, Measure
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.events import Event, threshold
from bayesdsl.model.plans.instruments import dropping_out, is_a_pathway
from bayesdsl.model.plans.strategies import Branch, Strategy, Vote, called_positive, parts_of, purchases_of
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, CALLS, CLASSES
from bayesdsl.model.provenance import WIDENED_FOR_A_CHOICE, chosen_among
from bayesdsl.model.statistics.rates import count_behind
from bayesdsl.model.vocabulary import P1, P2, Term
from bayesdsl.reports.of_tests.subgroups import subgroup_rows
from bayesdsl.reports.of_tests.verdicts import verdict, verdict_facts
from bayesdsl.reports.phrases import (
    SHARES_OF_A_GROUP,
    amount,
    cells,
    class_names,
    interval_amount,
    interval_facts,
    measured,
)
from bayesdsl.reports.subject import TestSubject
from bayesdsl.reports.yardsticks import BY_COSTS
from bayesdsl.symbolic.formula import Formula, Number, has_unknowns, subtract
from bayesdsl.symbolic.scalars import ONE
from bayesdsl.symbolic.steps.functions import Place

_LABELS = {
    "p1": Term("Sensitivity (p1)", "Sensitivity"),
    "q2": Term("Specificity (q2)", "Specificity"),
    "ppv": "Positives that are real (ppv)",
    "npv": "Negatives that are real (npv)",
    "accuracy": "Calls that are right (accuracy)",
    "selection_ratio": "Called positive",
    "lr_positive": "Likelihood ratio, positive",
    "lr_negative": "Likelihood ratio, negative",
    "min_useful_P": "Useful above P",
    "max_useful_P": "Useful below P",
    "tests_given": "Tests per person",
    "expected_cost": "Cost per person",
    "saving": "Saving per person",
}
# These would need a simulation, and so NumPy, even for the plainest test. ci gives them.
_WITHOUT_INTERVAL = ("accuracy", "selection_ratio")


def with_its_count(measure: Measure, subject: TestSubject, exact: bool) -> Amount | None:
    found = measured(measure, subject.use, exact)
    if found and subject.sampled and measure.name in ("p1", "q2"):
        with suppress(BayesError), subject.provenance.apart():  # Only some of a plan's ends may rest on counts.
            return found._replace(counted=count_behind(measure.number(subject.sampled)))
    return found


def main_measures(
    subjects: Sequence[TestSubject], exact: bool = False
) -> Iterator[tuple[str, Measure, list[Amount | None]]]:
    """Each label and measure that applies to all the tests, with its value for each."""
    left_out = [] if subjects[0].yardstick is BY_COSTS else ["expected_cost", "saving"]
    if all(len(purchases_of(subject.use.strategy)) == 1 for subject in subjects):
        left_out += ["tests_given"]
    for name, label in _LABELS.items():
        if name not in left_out:
            with suppress(DoesNotApply):
                measure = MEASURE_NAMED[name.casefold()]
                yield label, measure, [with_its_count(measure, subject, exact) for subject in subjects]


def fourfold(use: Performance) -> Table:
    names = {CALL_POSITIVE: "Called positive", CALL_NEGATIVE: "Called negative"}
    rows: list[tuple[str, list[Number]]] = [
        (names.get(action, action.name), [*(use.people(action, among) for among in CLASSES), use.people(action)])
        for action in (*CALLS, *use.other_actions)
    ]
    if dropping_out(use.strategy) is not False:
        left = use.part("", dropping_out)
        rows.insert(2, ("Dropped out", [left.found, left.false_alarms, left.called_positive]))
        rows[1] = rows[1][0], list(map(subtract, rows[1][1], rows[2][1], strict=True))
    rows.append(("All", [use.P, use.Q, ONE]))
    headers = ["People", *(name[0].upper() + name[1:] for name in class_names(use.situation)), "All"]
    return Table("fourfold", headers, [[label, *(amount(use.N * x, COUNT) for x in shares)] for label, shares in rows])


def reading(use: Performance) -> list[Block]:
    is_compound = len(purchases_of(use.strategy)) > 1 or is_a_pathway(use.strategy)
    if not (is_compound and isinstance(use.strategy, Branch | Vote) and use.has_one_wording):
        return []
    from bayesdsl.reports.of_tests.trees import plan_in_words

    return [plan_in_words(use.strategy)]


def by_count(use: Performance) -> list[Block]:
    """For a vote, the chance of each number of positive results."""
    size = len(use.strategy.parts) if isinstance(use.strategy, Vote) else 0
    if size < 2 or has_unknowns(use.p1, use.p2) or not reading(use):
        return []

    def exactly(count: int, strategy: Strategy) -> Event:
        return threshold(list(map(called_positive, parts_of(strategy))), count, count)

    rows: list[list[Inline | None]] = [
        [str(count), *cells(SHARES_OF_A_GROUP, use.part("", partial(exactly, count)))] for count in range(size + 1)
    ]
    return [Table("counts", ["Positive results", *SHARES_OF_A_GROUP], rows)]


def _measures_table(subject: TestSubject) -> tuple[Table, dict[str, object]]:
    chosen = list(main_measures([subject], exact=True))
    found = {each.name: subject.interval(each) for _, each, _ in chosen if each.name not in _WITHOUT_INTERVAL}
    intervals = {name: interval for name, interval in found.items() if interval}
    rows: list[list[Inline | None]] = []
    for label, measure, values in chosen:
        rows.append([label, *values])
        if interval := intervals.get(measure.name):
            rows[-1] += [interval_amount(interval, measure.style), interval.method.value]
        elif intervals:
            rows[-1] += [None, None]
    if intervals and chosen_among(subject.provenance.traces) > 1:
        subject.provenance.leave(WIDENED_FOR_A_CHOICE)
    elif any(each.widened for each in intervals.values()):
        subject.provenance.note("Where a count is only one or two people, its method's interval is widened.")
    headers = ["Measure", "Value", "95% interval", "Method"] if intervals else ["Measure", "Value"]
    facts: dict[str, object] = {measure.name: values[0] for _, measure, values in chosen}
    facts["intervals"] = {name: interval_facts(each) for name, each in intervals.items()}
    return Table("measures", headers, rows), facts


def _is_in_pieces(rate: Number) -> bool:
    """Of more than a few, as a quota's on a scale is."""
    parts = rate.parts() if isinstance(rate, Formula) else []
    return any(isinstance(part.op, Place) for part in parts) or sum(part.op == "min" for part in parts) > 2


def evaluation_report(subject: TestSubject) -> Answer:
    use, (measures, facts) = subject.use, _measures_table(subject)
    people = [] if has_unknowns(use.P) else [fourfold(use)]
    subgroups, more = subgroup_rows(subject)
    blocks = [*verdict(subject), *subgroups, *reading(use), *people]
    answer = Answer(AnswerKind.EVALUATION, blocks, verdict_facts(subject) | facts | more)
    if use.moves_with_base_rate and has_unknowns(use.P) and _is_in_pieces(use.p1):
        answer.blocks.append(say("Its rates move with P, in pieces. ", Advice("Use sweep to see them.")))
        answer.appendix = [measures]
    else:
        answer.blocks += [measures, *by_count(use)]
    return answer


def report_for_each(name: str, uses: Sequence[Performance], labels: Sequence[str] | None) -> Answer:
    here = ["min_useful_P", "max_useful_P"] if not uses or has_unknowns(uses[0].P) else ["ppv", "npv", "gain"]
    columns = {name: name.casefold() for name in (P1, P2, "d_prime", "a_prime", *here)}
    pairs = zip(labels or [use.name for use in uses], uses, strict=True)
    rows: list[list[Inline | None]] = [[label, *cells(columns, use)] for label, use in pairs]
    opening = lead(f"There are {len(uses):,} tests. ", Advice(f"For the verdict on one, ask: evaluate {name}[1]"))
    return Answer(AnswerKind.TABLE, [opening, Table("tests", ["Row", *columns], rows)])


def table_report(subject: TestSubject) -> Answer:
    use = subject.use
    counts = {name: amount(MEASURE_NAMED[name].number(use), COUNT) for name in ("tp", "fp", "fn", "tn")}
    tp, fp, fn, tn = counts.values()
    shares = (ONE, use.called_positive, use.called_negative, use.P)
    everyone, positives, negatives, real = (amount(use.N * share, COUNT) for share in shares)
    if has_unknowns(use.P):
        use.situation.provenance.leave(Advice("For numbers, say how common positives are, as in: population P=10%"))
    words = lead(
        phrase("Among {} people given {}, ", everyone, use.name),
        phrase("{} of {} positives are real, and {} of {} negatives. ", tp, positives, tn, negatives),
        phrase("It raises {} false alarms and misses {} of {}.", fp, fn, real),
    )
    return Answer(
        AnswerKind.TABLE, [words, *reading(use), fourfold(use), *subgroup_rows(subject)[0], *by_count(use)], counts
    )
