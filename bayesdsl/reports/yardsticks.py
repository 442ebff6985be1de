"""What a report judges by: the count of errors or, once they are declared, the costs."""

from collections.abc import Sequence
from fractions import Fraction

from bayesdsl.answers import Advice, Amount, Inline, phrase
from bayesdsl.errors import listed
from bayesdsl.model import measures
from bayesdsl.model.measures import MEASURE_NAMED, SHARE, Measure
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.instruments import dropping_out
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, ERRORS, Action, Costs
from bayesdsl.model.provenance import Provenance
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.reports.phrases import amount, base_rate, settled
from bayesdsl.symbolic.formula import (
    Number,
    Relation,
    Truth,
    all_of,
    compare,
    divide,
    has_unknowns,
    maximum,
    symbols_in,
)
from bayesdsl.symbolic.scalars import HALF, ZERO, Undefined

ERRORS_ALIKE = "This counts a miss and a false alarm alike."
WEIGH_THEM = Advice("To weigh them, declare costs, as in: costs fp=1 fn=10")


def _choice(condition: Truth, if_true: str, if_false: str, otherwise: str) -> str:
    result = settled(condition)
    return if_true if result is True else if_false if result is False else otherwise


def _costs_in(situation: Situation) -> list[Costs]:
    return [each.costs for each in Performance(Test("", CALL_POSITIVE), situation).strata]


def _costed_actions(situation: Situation) -> list[Action]:
    first, *others = (each.others for each in _costs_in(situation))
    return [action for action in first if all(action in each for each in others)]


class Yardstick:
    costs: Costs | None  # None for those that are declared.
    score: Measure  # What a test gets.
    direction: int  # 1 if a higher score is better.
    advantage: Measure  # How far it is ahead of no test.
    condition: Measure  # Whether it is ahead.
    opening: str
    scoring: str
    score_heading: str
    standings: tuple[str, str, str]  # Ahead of no test, level with it, and behind.
    better: str
    best: str
    aim: str
    caveat: str

    def no_test(self, use: Performance) -> list[Inline]:
        raise NotImplementedError

    def leave_caveat(self, provenance: Provenance) -> None:
        if self.caveat:
            provenance.note(self.caveat)
            provenance.leave(WEIGH_THEM)

    def is_ahead_if(self, use: Performance) -> Truth:
        """The same as `condition`, as two comparisons that are straight lines in P."""
        return all_of(compare(">", each, ZERO) for each in use.leads(self.costs))

    def margins(self, use: Performance) -> Sequence[Number]:
        """It is ahead of no test just when all of these are above 0."""
        return use.leads(self.costs)

    def merit(self, use: Performance) -> Number:
        return self.score.number(use) if self.direction > 0 else -self.score.number(use)

    def scored(self, use: Performance) -> Amount:
        return amount(self.score.number(use), self.score.style)

    def setting(self, use: Performance) -> list[Inline]:
        return phrase(self.opening, base_rate(use.P))

    def against_no_test(self, use: Performance) -> list[Inline]:
        return phrase("{}; {}. ", phrase(self.scoring, self.scored(use)), self.no_test(use))

    def holds(self, use: Performance) -> Truth:
        return measures.worthwhile(use) if self.costs is None else measures.useful(use)

    def is_ahead(self, use: Performance) -> bool:
        return not has_unknowns(self.advantage.of(use)) and settled(self.holds(use)) is True

    def standing(self, use: Performance) -> str:
        """Against no test. Nothing, if that rests on unknowns."""
        advantage = self.advantage.number(use)
        return "" if has_unknowns(advantage) else self.standing_of(advantage, self.holds(use))

    def standing_of(self, advantage: Number, holds: Truth) -> str:
        if has_unknowns(advantage) or isinstance(holds, Undefined):
            return "" if has_unknowns(advantage) else "undefined"
        ahead, level, behind = self.standings
        standings: dict[Relation, str] = {">": ahead, "==": level, "<": behind, "<=": level}
        sure = (word for sign, word in standings.items() if settled(compare(sign, advantage, ZERO)) is True)
        return next(sure, f"{ahead} or not, depending on {listed(each.name for each in symbols_in(advantage))}")

    def judgement(self, use: Performance, name: str) -> list[Inline]:
        if not (standing := self.standing(use)):
            return []
        if isinstance(condition := self.holds(use), Undefined):
            return [f"There is no verdict on {name}: {condition.reason}. "]
        verb = "is" if standing in self.standings else "may be"
        return phrase("{}, {} {} {}. {}", self.setting(use), name, verb, standing, self.against_no_test(use))


class _ByErrors(Yardstick):
    costs, direction, score_heading = ERRORS, 1, "Accuracy"
    score, advantage, condition = (MEASURE_NAMED[name] for name in ("accuracy", "gain", "useful"))
    opening, scoring = "At P = {}, counting all errors alike", "It is right {} of the time"
    standings = ("better than no test", "no better than no test", "worse than no test")
    better, best, aim, caveat = "more accurate", "most accurate", "makes fewer errors than", ERRORS_ALIKE

    def margins(self, use: Performance) -> Sequence[Number]:
        """Both its calls must be more often right than wrong. These have intervals that need no simulation."""
        leads, shares = use.leads(ERRORS), (measures.ppv(use), measures.npv(use))
        if use.other_actions:
            return leads
        return [
            each if isinstance(share, Undefined) else share - HALF for share, each in zip(shares, leads, strict=True)
        ]

    def no_test(self, use: Performance) -> list[Inline]:
        rule = _choice(compare("<=", use.P, HALF), "negative", "positive", "by the commoner class")
        return phrase("calling everyone {} is right {}", rule, amount(maximum(use.P, use.Q), SHARE))


class _ByCosts(Yardstick):
    costs, direction, score_heading = None, -1, "Cost"
    score, advantage, condition = (MEASURE_NAMED[name] for name in ("expected_cost", "saving", "worthwhile"))
    opening, scoring = "With your costs, at P = {}", "It costs {} a person"
    standings = ("worthwhile", "not worthwhile", "not worthwhile")
    better, best, aim, caveat = "cheaper", "cheapest", "costs less than", ""

    def no_test(self, use: Performance) -> list[Inline]:
        cheaper = compare("<=", use.cost_of_giving_all(CALL_NEGATIVE), use.cost_of_giving_all(CALL_POSITIVE))
        rule = _choice(cheaper, "calling no one positive", "calling everyone positive", "the cheaper rule with no test")
        words = phrase("{} costs {}", rule, amount(use.cost_without_test))
        if dropping_out(use.strategy) is not False and settled(cheaper) is False:
            nobody = amount(use.cost_of_giving_all(CALL_NEGATIVE))
            words += phrase(" if no one drops out of that, and calling no one costs {}", nobody)
        # The verdict is against the two calls, but these need no test either.
        for action in _costed_actions(use.situation):
            cost = use.cost_of_giving_all(action)
            if not has_unknowns(cost) and settled(compare("<", cost, use.cost_without_test)) is not False:
                words += phrase(", but ending everyone in {} with no test costs {}", action.name, amount(cost))
        return words


BY_ERRORS, BY_COSTS = _ByErrors(), _ByCosts()


def note_other_actions(situation: Situation) -> None:
    """For a report over base rates, whose rivals are the two calls."""
    if names := listed(action.name for action in _costed_actions(situation)):
        situation.provenance.note(
            f"No test here means calling everyone alike. Ending everyone in {names} may cost less."
        )
        situation.provenance.leave(Advice("To weigh that too, use best."))


def hardest_base_rate(situation: Situation) -> Fraction | None:
    """Where the two rules with no test tie. A test saves most there, so a priced one may save nowhere else."""
    with situation.provenance.apart():
        costs, *other_subgroups = _costs_in(situation)
    tie = as_observed(divide(costs.fp - costs.tn, costs.fp - costs.tn + costs.fn - costs.tp))
    return tie if isinstance(tie, Fraction) and 0 < tie < 1 and not other_subgroups else None


def greatest_lead(use: Performance) -> Sequence[Number]:
    """At the `hardest_base_rate`, if there is one. It is above 0 just when the test helps at some base rate."""
    if (use.priced_tests or use.other_actions) and hardest_base_rate(use.situation):
        return use.leads(yardstick_in(use.situation).costs)[:1]
    return [use.p1 - use.p2]


def yardstick_in(situation: Situation) -> Yardstick:
    with situation.provenance.apart():  # Merely asking must not put a note about costs under the answer.
        return BY_COSTS if any(each.declared for each in _costs_in(situation)) else BY_ERRORS
