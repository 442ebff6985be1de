"""The answer to a bare expression."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bayesdsl import limits, solver
from bayesdsl.answers import ITSELF, Amount, Answer, AnswerKind, Block, Inline, Math, Paragraph, Table, lead
from bayesdsl.errors import Undecided, listed
from bayesdsl.model.provenance import Provenance
from bayesdsl.model.statistics.estimates import ConfidenceInterval
from bayesdsl.reports.groups import without_answers
from bayesdsl.reports.notes import note_domains
from bayesdsl.reports.phrases import (
    DEPENDS,
    amount,
    check_printable,
    interval_amount,
    interval_facts,
    joined,
    outcome,
    shown,
)
from bayesdsl.reports.solutions import solution_facts, solution_paragraphs
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import (
    Condition,
    Formula,
    Number,
    Truth,
    UndefinedTruth,
    all_of,
    compare,
    has_unknowns,
    symbols_in,
    unguarded,
)
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import INF, Undefined, as_typed


class Listing(NamedTuple):
    values: Sequence[Shown]
    labels: Sequence[str] | None
    heading: str = ""  # Over the labels.
    titles: Sequence[str] = ()  # For items with no labels.

    @property
    def names(self) -> Sequence[str]:
        return self.labels or self.titles or [str(place + 1) for place in range(len(self.values))]


Single = Number | Truth | ConfidenceInterval | str
Shown = Single | Listing


def value_report(value: Shown, label: str, provenance: Provenance) -> Answer:
    match value:
        case bool() | Condition() | UndefinedTruth():
            return _truth(value, label, provenance)
        case ConfidenceInterval():
            facts = interval_facts(value) | {"level": as_typed(value.level)}
            line = _labelled(label, " = ", cell(value, provenance))
            return Answer(AnswerKind.RANGE, [line], facts, Range(value.lower, value.upper))
        case Listing():
            return _list(value, label, provenance)
        case str():
            return Answer(AnswerKind.TEXT, [lead(value)], {"value": value}, value)
    return _number(value, label, provenance)


def _labelled(label: str, sign: str, *parts: Inline) -> Paragraph:
    label = label if len(label) <= limits.LABEL_WRITTEN else f"{label[:60]} ..."
    return lead(*([label, sign] if label else []), *parts)


def _number(value: Number, label: str, provenance: Provenance) -> Answer:
    result = shown(value)
    if isinstance(result, Undefined):
        line = _labelled(label, " is ", Amount(result), f": {result.reason}")
        return Answer(AnswerKind.NUMBER, [line], {ITSELF: result, "reason": result.reason}, result)
    line = _labelled(label, " = ", Amount(result, exact=True))
    if isinstance(result, Range):
        provenance.note(_gaps(value))
        return Answer(AnswerKind.RANGE, [line], result._asdict(), result)
    facts: dict[str, object] = {ITSELF: result}
    if isinstance(value, Formula) and isinstance(guard := unguarded(value)[1], Condition):
        line, facts["when"] = lead(*line.parts, " if ", Math(guard), "; otherwise undefined"), guard
    return Answer(AnswerKind.FORMULA if isinstance(result, Formula) else AnswerKind.NUMBER, [line], facts, result)


def _gaps(value: Number) -> str:
    try:
        if not isinstance(value, Formula) or value.total or solver.counterexample(compare("<=", value, INF)) is None:
            return ""
    except Undecided:
        return "These are its bounds wherever it is defined."
    return "It is undefined somewhere in the ranges; these are its bounds where it is defined."


def _truth(truth: Truth, label: str, provenance: Provenance) -> Answer:
    try:
        result = outcome(truth, provenance.traces.constraint)
    except Undecided:
        if not has_unknowns(truth):
            raise
        result = None  # The condition itself is then the answer.
    note_domains(provenance, truth)
    if result is DEPENDS:
        return _depends(truth, label, provenance)
    if result is None:
        open_ = _simplified(truth)
        return Answer(
            AnswerKind.FORMULA, [lead(f"{label} holds if ", Math(open_))], {"exact": open_, "value": None}, open_
        )
    words = f"undefined: {result.reason}" if isinstance(result, Undefined) else str(result).lower()
    facts = {"value": result if isinstance(result, bool) else "undefined"}
    return Answer(AnswerKind.TRUTH, [_labelled(label, " is ", words)], facts, result)


def _simplified(condition: Truth) -> Truth:
    result = solver.simplified(condition)
    check_printable(result)
    return result


def _depends(condition: Truth, label: str, provenance: Provenance) -> Answer:
    symbols = symbols_in(condition)
    names = [symbol.name for symbol in symbols]
    facts: dict[str, object] = {"value": DEPENDS, "on": names}
    if len(names) == 1:
        solution = solver.solve(all_of([condition, provenance.traces.constraint]), symbols[0])
        where = solution_paragraphs(solution, "It holds")[0].parts
        facts |= solution_facts(solution)
    else:
        facts["when"] = when = _simplified(condition)
        where = ["It holds if ", Math(when), "."]
    return Answer(AnswerKind.TRUTH, [lead(f"{label} depends on {listed(names)}. ", *where)], facts, DEPENDS)


def cell(value: Single, provenance: Provenance) -> Inline:
    """A value as a table holds it."""
    match value:
        case ConfidenceInterval():
            provenance.note(f"A {percent(value.level, 12)} confidence interval ({value.described}).")
            return interval_amount(value)
        case bool() | Condition() | UndefinedTruth():
            result = outcome(value, provenance.traces.constraint)
            return result.value if result is DEPENDS else Math(_simplified(value) if result is None else result)
        case str():
            return value
    return amount(value)


def _as_table(items: Listing, label: str, provenance: Provenance) -> Table | None:
    """A long or labelled list has a row for each item. Lists inside a labelled one make its columns."""
    if not items.labels and len(items.values) <= limits.ITEMS_IN_A_LINE:
        return None
    inner = [each for each in items.values if isinstance(each, Listing)]
    headers = list(dict.fromkeys(chain(*(each.names for each in inner)))) if inner else [label]
    if inner and (not items.labels or len(headers) > limits.COMPARED.most):
        return None
    rows: list[list[Inline | None]] = []
    for name, item in zip(items.names, items.values, strict=True):
        own = (
            dict(zip(item.names, item.values, strict=True))
            if isinstance(item, Listing)
            else dict.fromkeys(headers, item)
        )
        singles = {header: each for header, each in own.items() if not isinstance(each, Listing)}
        if len(singles) < len(item.values if isinstance(item, Listing) else own):
            return None
        rows.append([name, *(cell(singles[each], provenance) if each in singles else None for each in headers)])
    return Table("items", [items.heading or "Row", *headers], rows)


def _list(items: Listing, label: str, provenance: Provenance) -> Answer:
    answers = [value_report(each, "", provenance) for each in items.values]
    block: Block = _as_table(items, label, provenance) or _labelled(label, " = ", *_inline(items, provenance))
    for sentence in without_answers(items.names, items.values) if items.heading else ():
        provenance.note(sentence)
    facts: dict[str, object] = {"items": [{"kind": each.kind, **each.facts} for each in answers]}
    facts |= {"labels": list(items.labels)} if items.labels else {}
    return Answer(AnswerKind.LIST, [block], facts, [each.value for each in answers])


def _inline(value: Shown, provenance: Provenance) -> list[Inline]:
    if isinstance(value, Listing):
        return ["[", *joined((_inline(each, provenance) for each in value.values), ", "), "]"]
    part = cell(value, provenance)
    return [part._replace(exact=True) if isinstance(part, Amount) else part]
