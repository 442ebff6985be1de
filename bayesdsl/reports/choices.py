"""Which plan or cut is cheapest over which range of base rates."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from bayesdsl import limits
from bayesdsl.answers import Advice, Amount, Answer, AnswerKind, Inline, Table, lead, say
from bayesdsl.model.plans.strategies import Strategy, stages_of
from bayesdsl.model.plans.wording import as_language, given_in_words
from bayesdsl.model.population import CALL_POSITIVE, CALLS, Costs
from bayesdsl.reports.phrases import settled
from bayesdsl.symbolic.formula import Number, compare


def errors_cost_more(costs: Costs) -> bool:
    """Than the right calls."""
    pairs = (costs.fn, costs.tp), (costs.fp, costs.tn)
    return all(settled(compare(">", wrong, right)) is True for wrong, right in pairs)


def choice_in_words(strategy: Strategy) -> str:
    if strategy not in CALLS:
        return as_language(strategy)
    return f"no test: call {'everyone' if strategy == CALL_POSITIVE else 'no one'} positive"


def _by_first_test(pieces: Sequence[tuple[Number, Number, Strategy]]) -> list[list[Inline]]:
    def opening(plan: Strategy) -> str:
        return f"start with {given_in_words(stages_of(plan)[0].step)}" if stages_of(plan) else choice_in_words(plan)

    runs = ((words, list(run)) for words, run in groupby(pieces, key=lambda piece: opening(piece[2])))
    return [
        [Amount(run[0][0]), Amount(run[-1][1]), f"{len(run)} plans that {words}" if len(run) > 1 else words]
        for words, run in runs
    ]


def pieces_report(
    kind: AnswerKind, heading: str, pieces: Sequence[tuple[Number, Number, Strategy]], opening: Sequence[Inline]
) -> Answer:
    rows: list[list[Inline]] = [
        [Amount(start, exact=True), Amount(end, exact=True), choice_in_words(each)] for start, end, each in pieces
    ]
    closing = say("Where two ranges meet, both do equally well.")
    if kind is AnswerKind.PLANS and sum(len(cast(str, row[-1])) for row in rows) > limits.PLANS_WRITTEN:
        rows, heading = _by_first_test(pieces), "Cheapest plans"
        closing = say("They are too long to list. ", Advice("To see one, give P a number; JSON has them all."))
    key = "plan" if kind is AnswerKind.PLANS else "cut"
    facts = [{"lower": start, "upper": end, key: as_language(each)} for start, end, each in pieces]
    table = Table(kind.value, ["From P", "To P", heading], rows)
    return Answer(kind, [lead(*opening), table, closing], {kind.value: facts})
