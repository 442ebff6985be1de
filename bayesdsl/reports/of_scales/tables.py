"""`evaluate` of a scale, `cuts` and `bands`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from bayesdsl import limits
from bayesdsl.answers import Advice, Amount, Answer, AnswerKind, Inline, LazyRows, Table, lead, phrase, say
from bayesdsl.model.measures import COUNT, MEASURE_NAMED, SHARE
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CALL_POSITIVE
from bayesdsl.model.scales.scale import Scale, ScoreRow, ScoreTable
from bayesdsl.reports.long_tables import MANY_ROWS
from bayesdsl.reports.of_scales.areas import AreaFound
from bayesdsl.reports.of_scales.best_cuts import scale_verdict
from bayesdsl.reports.phrases import SHARES_OF_A_GROUP, Columns, amount, base_rate, cells, interval_amount
from bayesdsl.reports.subject import AS_ASKED, Views
from bayesdsl.reports.yardsticks import BY_COSTS, yardstick_in
from bayesdsl.symbolic.formula import has_unknowns, symbols_in
from bayesdsl.symbolic.scalars import HALF, INF, Undefined

_RATES = {"p1": "p1", "p2": "p2"}
_AT_A_BASE_RATE = {"accuracy": "accuracy", "R_P": "r_p", "ppv": "ppv", "npv": "npv"}
_AT_ANY_BASE_RATE = {
    "LR+": "lr_positive",
    "youden": "youden",
    "Useful above": "min_useful_p",
    "Useful below": "max_useful_p",
}
_OF_COUNTS = "Pos. and Neg. are the sample's positives and negatives who pass the cut. "
_LEGEND = "p1 is the sensitivity, p2 is 1 - specificity, and R_P is the share of people called positive."
Row = list[Inline | None]


def scale_report(views: Views[Scale]) -> Answer:
    area = AreaFound.under(views)
    template = (
        "A positive outscores a negative {} of the time, with ties as half: that is the area under the ROC curve."
    )
    parts = phrase(template, amount(area.value, SHARE, exact=True))
    if area.interval:
        parts += phrase(" Its 95% interval is {} ({}).", interval_amount(area.interval, SHARE), area.interval.described)
    details = [] if isinstance(area.value, Undefined) else [say(parts, " ", area.why_no_interval)]
    return Answer(
        AnswerKind.EVALUATION, [scale_verdict(views), *details], {"scale": area.name, "auc": amount(area.value)}
    )


def _from_the_top(
    scores: ScoreTable, row: Callable[[ScoreRow], Row], use: Performance, columns: Columns
) -> Sequence[Sequence[Inline | None]]:
    """Rows of plain numbers cannot fail, so they are left until they are shown."""
    rows = LazyRows(scores.size, lambda place: row(scores.row(scores.size - 1 - place)))
    if not symbols_in(*(MEASURE_NAMED[name].of(use.with_rates(HALF, HALF / 2)) for name in columns.values())):
        return rows
    limits.SYMBOLIC_ROWS.check(scores.size)
    return list(rows)


def cuts_report(views: Views[Scale]) -> Answer:
    scale, situation = views.seen(AS_ASKED)
    scores, whole = scale.tabulated("cuts", situation), Performance(scale.test_at(-INF), situation)
    columns = _RATES | (_AT_ANY_BASE_RATE if has_unknowns(whole.P) else _AT_A_BASE_RATE)
    if yardstick_in(situation) is BY_COSTS and not has_unknowns(whole.P):
        columns["cost"] = "expected_cost"

    def row(score: ScoreRow) -> Row:
        passing = (Amount(Fraction(count), COUNT) for count in score.passing)
        return [score.cut, *passing, *cells(columns, whole.with_rates(*score.cut_rates))]

    headers = ["Cut", *(["Pos.", "Neg."] if scores.row(0).passing else []), *columns]
    rows = _from_the_top(scores, row, whole, columns)
    if isinstance(rows, LazyRows) and len(rows) >= MANY_ROWS:
        from bayesdsl.reports.of_scales.long_cuts import by_columns

        rows = by_columns(rows, scale, whole, columns)
    table = Table("cuts", headers, rows)
    return Answer(
        AnswerKind.TABLE, [scale_verdict(views), table, say(_OF_COUNTS if scores.row(0).passing else "", _LEGEND)]
    )


def bands_report(views: Views[Scale]) -> Answer:
    scale, situation = views.seen(AS_ASKED)
    scores, whole = scale.tabulated("bands", situation), Performance(Test("", CALL_POSITIVE), situation)
    columns = {"Likelihood ratio": "lr_positive"} | SHARES_OF_A_GROUP
    opening = lead(phrase("At P = {}, this is what a score in each band means.", base_rate(whole.P)))
    if has_unknowns(whole.P):
        columns = {header: name for header, name in columns.items() if name in ("lr_positive", *_RATES)}
        opening = lead(
            "Each band multiplies the odds by its likelihood ratio. ", Advice("Declare a population to see chances.")
        )

    if scores.is_sparse:
        situation.provenance.note("So few people have each score that its figures are mostly noise.")
        situation.provenance.leave(Advice(f"Group them first, as in: bands band({scale.name}, [10, 5, -inf])"))
    of_rates = cache(lambda rates: cells(columns, whole.with_rates(*rates)))  # Many scores hold one person each.

    def row(score: ScoreRow) -> Row:
        return [score.name, *of_rates(score.rates)]

    table = Table("bands", ["Band", *columns], _from_the_top(scores, row, whole, columns))
    return Answer(AnswerKind.TABLE, [opening, table])
