"""`derive`: from the people to a formula, and the steps set out as a teacher would hand them out."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import groupby, pairwise

from bayesdsl import limits
from bayesdsl.answers import Answer, AnswerKind, Inline, Math, Paragraph, equation, say
from bayesdsl.errors import listed
from bayesdsl.model.performance import Performance, Stratum
from bayesdsl.model.population import CALLS, CLASSES, POSITIVES, Action
from bayesdsl.model.vocabulary import P1, P2, Term
from bayesdsl.reports.solutions import with_roots_named
from bayesdsl.solver.derivation import Step
from bayesdsl.symbolic.formula import Condition, Formula, Node, Number, Symbol, Truth, is_rounded, unguarded
from bayesdsl.symbolic.printing import written

_CELLS = dict(zip(("found", "false_alarms", "missed", "cleared"), itertools.product(CALLS, CLASSES), strict=True))
_BY_SUBGROUP = "Start from the people. Add up, over the subgroups, its share times the size of a class times a rate."
_FROM_THE_PEOPLE = "Start from the people. Each of these shares is the size of a class times one of its rates."


def _rates(use: Performance) -> Iterator[Step]:
    joint = use.strata[0].joint
    if len(joint.tests) < 2 or use.subgroup_count > 1 or use.situation.free_events:
        return
    labels = [each.results[0].label for each in joint.tests]
    names = listed(labels) if len(set(labels)) == len(labels) else "the results"
    why = (
        "with the dependence as declared"
        if joint.has_dependence
        else f"since {names} are independent within each class"
    )
    ways = (
        "the product rule" if isinstance(use.p1, Formula) and use.p1.op == "*" else "adding up a product for each way"
    )
    reason = f"The chance of a positive call comes by {ways}, {why}."
    for name, rate in ((P1, use.p1), (P2, use.p2)):
        yield Step(reason, rate, Term(f"{name}({use.name})", f"{name.in_words}({use.name})"))


def _added_up(use: Performance, call: Action, among: int) -> Number:
    """With nothing worked out."""

    def term(stratum: Stratum) -> Formula:
        P = stratum.subgroup.situation.prevalence
        size = Formula.of("*", stratum.subgroup.share, P if among == POSITIVES else 1 - P)
        return Formula.of("*", size, stratum.chance(call, among))

    return reduce(partial(Formula.of, "+"), map(term, use.strata))


def steps_from_the_people(worked: Sequence[tuple[str, str, Number | Truth, Performance]]) -> Iterator[Step]:
    """Each measure comes with its subject, its reason, its value and the test that it is of."""
    worked = [each for each in worked if not isinstance(each[2], Symbol)]
    uses = {use.name: use for *_, use in worked}
    parts = {part for _, _, value, _ in worked if isinstance(value, Node) for part in value.parts()}
    for use in uses.values():
        yield from (step for step in _rates(use) if step.result in parts and step.subject not in [x[0] for x in worked])
    for name, use in uses.items():
        for cell, (call, among) in _CELLS.items():
            label = cell.replace("_", " ") + (f" by {name}" if len(uses) > 1 else "")
            if 1 < len(use.strata) <= limits.PLACES_NAMED:
                yield Step(_BY_SUBGROUP, _added_up(use, call, among), label)
            elif isinstance(share := use.people(call, among), Formula) and share in parts and share.args:
                yield Step(_FROM_THE_PEOPLE, share, label)
    for subject, reason, value, use in worked:
        by_rule = next((step for step in _rates(use) if step.subject == subject), None)
        yield by_rule or Step(f"Write out {subject}: {reason}.", value, subject)


def _shown(value: Number | Truth) -> Number | Truth:
    return unguarded(value)[0] if isinstance(value, Formula) else value


def _lines(step: Step) -> list[Paragraph]:
    """Each case has a line of its own."""
    result, subject = _shown(step.result), step.subject
    sign = " means " if isinstance(result, bool | Condition) else " = "
    opening: list[Inline] = [subject if isinstance(subject, str) else Math(subject), sign] if subject else []
    cases = result.args if isinstance(result, Condition) and result.op == "or" and result.size > 12 else [result]
    return [equation("or " if place else opening, Math(each)) for place, each in enumerate(cases)]


def _only_rounds(before: Step, step: Step) -> bool:
    """A move on approximate numbers may change nothing but their last digits."""
    is_alike = is_rounded(step.result) and step.subject == before.subject
    return is_alike and written(step.result) == written(before.result)


def derivation_report(steps: Sequence[Step], closing: str, final: Answer) -> Answer:
    lines: list[Paragraph] = []
    steps = [*steps[:1], *(step for before, step in pairwise(steps) if not _only_rounds(before, step))]
    groups = [(reason, list(group)) for reason, group in groupby(steps, key=lambda step: step.reason)]
    in_hand: object = None
    for number, (reason, group) in enumerate(groups, 1):
        lines.append(say(f"{number}. {reason}"))
        for step in group:
            is_new = isinstance(step.subject, str) or step.subject not in (in_hand, step.result)
            lines += _lines(step if is_new else step._replace(subject=""))
            in_hand = step.subject
    records = [
        {
            "reason": reason,
            "subject": Math(subject) if isinstance(subject, Condition) else subject or None,
            "result": Math(_shown(result)),
        }
        | ({} if given is True else {"given": given})
        for reason, result, subject, given in steps
    ]
    blocks = [*with_roots_named(lines), say(f"{len(groups) + 1}. {closing}"), *final.blocks]
    facts = {"steps": records, "answer": {"kind": final.kind, **final.facts}}
    return Answer(AnswerKind.DERIVATION, blocks, facts, final.value)
