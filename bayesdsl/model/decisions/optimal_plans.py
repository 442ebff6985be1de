"""The cheapest adaptive plan over some tests.

Backward induction over every set of results that could be known: at each, either stop with the cheapest action or
give the test that leaves the least expected cost. Source for this dynamic programme: Rostami, Creemers, Wei and Leus
(2018), on sequential testing.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import accumulate, pairwise, product
from typing import TYPE_CHECKING, NamedTuple

from bayesdsl import limits, solver
from bayesdsl.errors import BayesError
from bayesdsl.model.decisions.envelope import Exact, Option
from bayesdsl.model.decisions.states import Group, Move
from bayesdsl.model.performance import Performance, Stratum
from bayesdsl.model.plans.events import every, opposite, results_in
from bayesdsl.model.plans.instruments import dropping_out
from bayesdsl.model.plans.joint import Joint
from bayesdsl.model.plans.situation import Situation, Subgroup
from bayesdsl.model.plans.strategies import (
    Branch,
    Check,
    Purchase,
    Strategy,
    Subgroups,
    Test,
    called_positive,
    check_distinct,
    negation,
    other_actions,
    purchases_of,
)
from bayesdsl.model.plans.wording import as_language
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, CALLS, CLASSES, Action
from bayesdsl.model.provenance import Chosen, Counted, Provenance, people_counted
from bayesdsl.symbolic.formula import Number, Truth, compare, need_numbers

if TYPE_CHECKING:
    from bayesdsl.model.decisions.screening import Screen

_FEW_STATES = 3**5  # For so few, trying every move at every base rate is quicker than loading NumPy.


class Offer(NamedTuple):
    """A test that a plan may give. Its `cuts` run from the strictest down; a yes-or-no test has one."""

    name: str
    cuts: Sequence[Test]

    def checks(self, subgroup: Subgroups) -> list[Strategy]:
        own = (cut.within(subgroup) for cut in self.cuts)
        return [x.strategy if len(self.cuts) > 1 else Check(x.event, self.cuts[0].name, gives=x.strategy) for x in own]


class Give(NamedTuple):
    """Give an offer, and go on by its result."""

    offer: int
    after: tuple[Plan, ...]


Plan = Action | Give


def strategy_of(plan: Plan, offers: Sequence[Offer], subgroup: Subgroups = "") -> Strategy:
    checks = [offer.checks(subgroup) for offer in offers]

    @cache  # A long plan ends in the same few ways again and again.
    def built(plan: Plan) -> Strategy:
        if isinstance(plan, Action):
            return plan
        rest = built(plan.after[-1])
        for place, check in reversed(list(enumerate(checks[plan.offer]))):
            if plan.after[place] != plan.after[place + 1]:
                test, yes, no = check, built(plan.after[place]), rest
                if yes == CALL_NEGATIVE or no == CALL_POSITIVE:
                    test, yes, no = negation(test), no, yes
                rest = test if (yes, no) == CALLS else Branch(test, yes, no)
        return rest

    return built(plan)


def test_of(plan: Plan, offers: Sequence[Offer]) -> Test:
    strategy = strategy_of(plan, offers)
    return Test(as_language(strategy), strategy, lambda subgroup: Test("", strategy_of(plan, offers, subgroup)))


class Planner:
    """A state has a digit for each offer: its result, or one more than the last result if it has not been given."""

    def __init__(self, offers: Sequence[Offer], situation: Situation) -> None:
        self._results = [len(offer.cuts) + 1 for offer in offers]
        limits.PLANNED_TESTS.check(len(offers))
        limits.PLANNED_STATES.check(math.prod(each + 1 for each in self._results))
        check_distinct([cut for offer in offers for cut in offer.cuts])
        self.offers = offers
        self.exact = Exact("best")
        priced = [each.situation.costs.others for each in situation.subgroups]
        self.actions = [*CALLS[::-1], *(action for action in priced[0] if all(action in each for each in priced))]
        self._steps = list(accumulate((each + 1 for each in self._results), operator.mul, initial=1))
        purchases = [self._only_purchase(offer, situation.subgroups[0].name).result.purchase for offer in offers]
        self._sharing = [[at for at, other in enumerate(purchases) if other == own] for own in purchases]
        self._check_draws_apart(situation.subgroups[0].name)
        self.moves = [self._moves_from(state) for state in range(self._steps[-1])]
        for offer in offers:  # Any of them may come first, so all are counted on the same people.
            use = Performance(offer.cuts[0], situation)
            use.read_inputs_and_prices()
            use.note_reach_of_everyone()
            if dropping_out(use.strategy) is not False:
                situation.provenance.note(
                    "To best, dropping out is a negative result, with the same next step. "
                    "To treat those people otherwise, write the plan out and compare it."
                )
        strata = [Stratum(each, CALL_POSITIVE) for each in situation.subgroups]
        self.sizes = [stratum.sizes[among] for among in CLASSES for stratum in strata]
        self._groups = [self._group(subgroup, among) for among in CLASSES for subgroup in situation.subgroups]
        self.amounts = [x for group in self._groups for part in group for x in part]
        self.inputs = [*self.sizes, *self.amounts]

    def record_choice(self, choice: Hashable, provenance: Provenance) -> None:
        """On shared rows each pattern of results has its own count. Otherwise only each test's own results do."""
        people = people_counted(provenance.traces)
        share_rows = 0 < len(people) < len(self.offers)
        regions = math.prod(self._results) if share_rows else sum(self._results) - len(self.offers) + 1
        if Counted() in provenance.traces:
            provenance.leave(Chosen(choice, people, regions=regions))

    @staticmethod
    def _only_purchase(offer: Offer, subgroup: Subgroups) -> Purchase:
        bought = purchases_of(offer.cuts[0].within(subgroup).strategy)
        if len(bought) != 1 or other_actions(offer.cuts[0].strategy):
            message = f"best builds its own combinations, and {offer.name} is not a single test"
            raise BayesError(message, "name the tests one by one")
        return bought[0]

    def _check_draws_apart(self, subgroup: Subgroups) -> None:
        """An offer that some drop out of is priced by its uptake, which no other offer's result may tell about."""
        results = [set(results_in(offer.cuts[0].within(subgroup).event)) for offer in self.offers]
        for at, offer in enumerate(self.offers):
            is_shared = len(self._sharing[at]) > 1 or any(results[at] & x for x in results if x is not results[at])
            if is_shared and self._only_purchase(offer, subgroup).given is not True:
                raise BayesError(
                    f"{offer.name} has an uptake, and shares that or its test with another that best may give",
                    "name each test once, with an uptake of its own",
                )

    def _moves_from(self, state: int) -> list[Move]:
        untested = [
            state // step % (count + 1) == count for step, count in zip(self._steps, self._results, strict=False)
        ]
        return [
            Move(at, not all(untested[other] for other in self._sharing[at]), range(state - count * step, state, step))
            for at, (step, count) in enumerate(zip(self._steps, self._results, strict=False))
            if untested[at]
        ]

    def _group(self, subgroup: Subgroup, among: int) -> Group[Number]:
        """Its weights are only for the states in which every result is known."""
        cuts = [[called_positive(check) for check in offer.checks(subgroup.name)] for offer in self.offers]
        joint = Joint([event for each in cuts for event in each], subgroup.situation)
        results = [[every(own, opposite(above)) for above, own in pairwise([False, *each, True])] for each in cuts]
        bought = (self._only_purchase(offer, subgroup.name) for offer in self.offers)
        return Group(
            [subgroup.situation.costs.loss(action, among) for action in self.actions],
            [
                x.instrument.price if given is True else x.instrument.price * joint.chance(given, among)
                for x, given in bought
            ],
            [joint.chance(every(*pattern[::-1]), among) for pattern in product(*results[::-1])],
        )

    def _in_every_state[Money: (int, Number)](self, known: Iterable[Money]) -> list[Money]:
        weights: list[Money] = []
        remaining = iter(known)
        for moves in self.moves:
            weights.append(reduce(operator.add, map(weights.__getitem__, moves[0].after)) if moves else next(remaining))
        return weights

    @cached_property
    def _money(self) -> int:
        return math.lcm(*(self.exact(x).denominator for group in self._groups for x in (*group.losses, *group.prices)))

    @cached_property
    def whole_groups(self) -> list[Group[int]]:
        """In whole numbers, whose sums are quick and whose ties are exact."""

        def whole(values: Sequence[Number], unit: int = 0) -> list[int]:
            unit = unit or math.lcm(*(self.exact(each).denominator for each in values))
            return [int(self.exact(each) * unit) for each in values]

        return [
            Group(whole(losses, self._money), whole(prices, self._money), self._in_every_state(whole(weights)))
            for losses, prices, weights in self._groups
        ]

    def _induction[Money: (int, Number)](
        self,
        groups: Sequence[Group[Money]],
        is_less: Callable[[Money, Money], bool],
        moves: Mapping[int, Sequence[Move]],
    ) -> Plan:
        """`moves` are those to try from each state, in rising order of state."""
        weights = [[group.weights[state] for state in moves] for group in groups]

        def column(amounts: Iterable[Money]) -> list[Money]:
            rows = ([amount * weight for weight in own] for amount, own in zip(amounts, weights, strict=True))
            return reduce(lambda a, b: list(map(operator.add, a, b, strict=True)), rows)

        losses, prices = (list(map(column, zip(*(group[part] for group in groups), strict=True))) for part in (0, 1))
        values: dict[int, Money] = {}
        choices: dict[int, Action | Move] = {}
        for place, (state, own) in enumerate(moves.items()):
            value, choices[state] = losses[0][place], self.actions[0]
            for action, loss in zip(self.actions[1:], losses[1:], strict=True):
                if is_less(loss[place], value):
                    value, choices[state] = loss[place], action
            for move in own:
                tested = reduce(operator.add, map(values.__getitem__, move.after))
                if is_less(tested := tested if move.is_paid_for else tested + prices[move.offer][place], value):
                    value, choices[state] = tested, move
            values[state] = value

        def plan_from(state: int) -> Plan:
            choice = choices[state]
            return choice if isinstance(choice, Action) else Give(choice.offer, tuple(map(plan_from, choice.after)))

        return plan_from(len(self.moves) - 1)

    def _cost(self, plan: Plan, group: Group[int], state: int) -> int:
        if isinstance(plan, Action):
            return group.weights[state] * group.losses[self.actions.index(plan)]
        move = next(each for each in self.moves[state] if each.offer == plan.offer)
        later = sum(map(self._cost, plan.after, [group] * len(move.after), move.after, strict=True))
        return later if move.is_paid_for else later + group.weights[state] * group.prices[move.offer]

    def costs_of(self, plan: Plan) -> list[Fraction]:
        """For one person of each group."""
        return [
            Fraction(self._cost(plan, x, len(self.moves) - 1), x.weights[-1] * self._money) for x in self.whole_groups
        ]

    @cached_property
    def _every_move(self) -> dict[int, Sequence[Move]]:
        return dict(enumerate(self.moves))

    @cached_property
    def _screen(self) -> Screen:
        from bayesdsl.model.decisions.screening import Screen

        return Screen(self.moves, self.whole_groups)

    def cheapest(self) -> Plan:
        """Among plans of equal cost, it is the one that gives the fewest tests."""
        return self._cheapest(list(map(self.exact, self.sizes)), is_screened=False)

    def _cheapest(self, sizes: Sequence[Fraction], is_screened: bool) -> Plan:
        shares = [size / group.weights[-1] for size, group in zip(sizes, self.whole_groups, strict=True)]
        people = math.lcm(*(share.denominator for share in shares))
        # Costs are scaled up so far that the count of tests given, added to them, only breaks ties.
        scale = (len(self.offers) + 1) * people
        groups = [
            Group([x * scale * multiple for x in losses], [(x * scale + 1) * multiple for x in prices], weights)
            for share, (losses, prices, weights) in zip(shares, self.whole_groups, strict=True)
            for multiple in [int(share * people)]
        ]
        return self._induction(
            groups, operator.lt, self._screen.contenders(groups) if is_screened else self._every_move
        )

    def cheapest_at(self, prevalence: Fraction) -> Option[Plan]:
        """For a population that is not a mixture."""
        plan = self._cheapest([prevalence, 1 - prevalence], is_screened=len(self.moves) > _FEW_STATES)
        among_positives, among_negatives = self.costs_of(plan)
        return Option(among_positives, among_negatives, plan)

    def by_cases(self) -> list[tuple[Truth, Plan]]:
        """With unknowns among its inputs."""
        if len(self.moves) > limits.STATES_WITH_UNKNOWNS:
            need_numbers(f"best of {len(self.offers)} tests", *self.amounts)
        groups = [
            group._replace(weights=self._in_every_state(size * each for each in group.weights))
            for size, group in zip(self.sizes, self._groups, strict=True)
        ]
        return solver.by_cases(
            self.inputs, lambda holds: self._induction(groups, lambda a, b: holds(compare("<", a, b)), self._every_move)
        )
