"""Areas under ROC curves, and `compare` for scales."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from bayesdsl.answers import Amount, Answer, AnswerKind, Inline, Table, lead, phrase
from bayesdsl.errors import BayesError
from bayesdsl.model.provenance import ALLOWS_FOR_A_CHOICE, Counted, chosen_among
from bayesdsl.model.scales.scale import Scale, direction_warning
from bayesdsl.model.statistics import inference
from bayesdsl.model.statistics.estimates import ConfidenceInterval, as_observed, estimates_in
from bayesdsl.model.statistics.intervals import simultaneous
from bayesdsl.reports.phrases import amount, interval_amount, interval_facts
from bayesdsl.reports.subject import AS_ASKED, SAMPLED, Views
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import Undefined


class AreaFound(NamedTuple):
    name: str
    estimate: Number
    interval: ConfidenceInterval | None
    why_no_interval: str = ""
    options: float = 1  # That the same counts chose it among.

    @staticmethod
    def under(views: Views[Scale]) -> AreaFound:
        with views.provenance.watched() as traces:
            scale, situation = views.seen(AS_ASKED)
            value = scale.area(situation)
        if Counted() not in traces or isinstance(value, Undefined):
            return AreaFound(scale.name, value, None)
        try:
            with views.provenance.apart():
                sampled, situation = views.seen(SAMPLED)
                estimate = sampled.area(situation)
            if (options := chosen_among(traces)) > 1:
                views.provenance.leave(ALLOWS_FOR_A_CHOICE)
            return AreaFound(scale.name, estimate, _interval(estimate, options), options=options)
        except BayesError as error:
            return AreaFound(
                scale.name, value, None, f"The sampling error of {scale.name} is not known: {error.message}. "
            )

    @property
    def value(self) -> Number:
        observed: Number = as_observed(self.estimate)
        return observed


def _interval(estimate: Number, options: float) -> ConfidenceInterval:
    return inference.interval(estimate, simultaneous(0.95, options))._replace(level=0.95)


def _difference(a: AreaFound, b: AreaFound, pairs: int) -> tuple[list[Inline], dict[str, object]]:
    gap = amount(a.value - b.value)
    parts = phrase("The area of {} less that of {} is {}. ", a.name, b.name, gap)
    facts: dict[str, object] = {"scales": [a.name, b.name], "difference": gap, "p_value": None}
    if not (a.interval and b.interval):
        return [*parts, a.why_no_interval, b.why_no_interval, "A test of that needs counts for both."], facts
    if not estimates_in(difference := a.estimate - b.estimate):
        return parts, facts | {"p_value": 1.0}
    options = max(a.options, b.options)
    found, p_value = _interval(difference, options), inference.delong_test(difference) if options <= 1 else None
    parts += phrase("Its 95% interval is {} ({}). ", interval_amount(found), found.described)
    if found.lower <= 0 <= found.upper or (p_value or 0) > 0.05:
        parts.append("The data cannot settle which is greater. ")
    elif (p_value or 0) * pairs > 0.05:  # Bonferroni's rule.
        parts.append(f"Among {pairs} pairs, one could differ so much by chance. ")
    if p_value is not None:
        design = "paired" if len({each.source for each in estimates_in(difference)}) == 1 else "unpaired"
        parts += phrase("DeLong's test, {}, gives p = {}.", design, Amount(p_value))
    return parts, facts | {"p_value": p_value, "interval": interval_facts(found)}


def compare_areas(scales: Sequence[Views[Scale]], as_typed: Sequence[str]) -> Answer:
    areas = list(map(AreaFound.under, scales))
    if len({each.name for each in areas}) < len(areas):  # As for one column among different rows.
        areas = [each._replace(name=text) for each, text in zip(areas, as_typed, strict=True)]
    rows: list[list[Inline | None]] = [
        [
            x.name,
            amount(x.value, exact=True),
            x.interval and interval_amount(x.interval),
            x.interval and x.interval.described,
        ]
        for x in areas
    ]
    rivals = list(combinations(areas, 2))
    sentences, pairs = zip(*(_difference(a, b, len(rivals)) for a, b in rivals), strict=True)
    opening = lead(*(direction_warning(*each.seen(AS_ASKED)) for each in scales), sentences[0])
    table = Table("areas", ["Scale", "Area", "95% interval", "Method"], rows)
    facts = {"p_value": pairs[0]["p_value"], "areas": {area.name: amount(area.value) for area in areas}, "pairs": pairs}
    return Answer(AnswerKind.COMPARISON, [opening, *map(lead, sentences[1:]), table], facts)
