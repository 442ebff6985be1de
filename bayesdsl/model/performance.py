"""A test in a situation: one table of the state that a person is in against the action that they get.

A state is a class within a subgroup. Every measure is made from this table, by adding up people.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model import subgroups
from bayesdsl.model.plans.events import Event, Result, ResultSource, either, opposite, results_in
from bayesdsl.model.plans.instruments import RatedTest, dropping_out
from bayesdsl.model.plans.joint import Joint
from bayesdsl.model.plans.situation import Situation, Subgroup
from bayesdsl.model.plans.strategies import Check, Purchase, Strategy, Test, ends_of, purchases_of
from bayesdsl.model.population import (
    CALL_NEGATIVE,
    CALL_POSITIVE,
    CALLS,
    CLASSES,
    ERRORS,
    NEGATIVES,
    POSITIVES,
    Action,
    Costs,
)
from bayesdsl.model.subgroups import collapsed, differs_by_subgroup
from bayesdsl.symbolic.formula import Number, add, compare, divide, is_rounded, minimum, subtract, symbols_in, total
from bayesdsl.symbolic.scalars import ONE, ZERO, NearOne, is_approximate


class Stratum:
    """A subgroup, or several at once, with the strategy as it is there. `rates`, if given, stand in for p1 and p2."""

    def __init__(
        self, subgroup: Subgroup, strategy: Strategy, joint: Joint | None = None, rates: Sequence[Number] = ()
    ) -> None:
        self.subgroup = subgroup
        self.strategy = strategy
        self.joint = joint or Joint(list(ends_of(strategy).values()), subgroup.situation)
        self.actions = CALLS if rates else list(ends_of(strategy))
        self._people: dict[tuple[Action, int], Number] = {}
        self._chances = {(CALL_POSITIVE, among): rate for among, rate in enumerate(rates)}

    @cached_property
    def sizes(self) -> tuple[Number, Number]:
        """The share of all people who are in each of its classes."""
        prevalence = self.subgroup.situation.prevalence
        return self.subgroup.share * prevalence, self.subgroup.share * (1 - prevalence)

    @cached_property
    def costs(self) -> Costs:
        return self.subgroup.situation.costs

    def added_up(self, value: Number) -> Number:
        """Over the subgroups that it stands for. All its other numbers are for one of them."""
        return subgroups.added_up(value, len(self.subgroup.members)) if self.subgroup.members else value

    def chance(self, action: Action, among: int) -> Number:
        if (action, among) not in self._chances:
            self._chances[action, among] = self._worked_out(action, among)
        return self._chances[action, among]

    def _worked_out(self, action: Action, among: int) -> Number:
        if action == CALL_NEGATIVE and len(self.actions) == len(CALLS):
            return 1 - self.chance(CALL_POSITIVE, among)
        event = ends_of(self.strategy).get(action, False)
        chance = self.joint.chance(event, among)
        if isinstance(chance, float) and NearOne.is_needed_for(chance):
            rest = self.joint.chance(opposite(event), among)
            return NearOne.of(chance, float(rest)) if isinstance(rest, float) else chance
        return chance

    def share(self, event: Event) -> Number:
        """Of all people: those in this subgroup for whom an event holds."""
        if event is True:
            return self.subgroup.share
        return total(self.sizes[among] * self.joint.chance(event, among) for among in CLASSES)

    def people(self, action: Action, among: int) -> Number:
        """As a share of everyone."""
        if (action, among) not in self._people:
            self._people[action, among] = self.sizes[among] * self.chance(action, among)
        return self._people[action, among]


def _instruments(strategy: Strategy) -> list[ResultSource]:
    return [each.instrument for each in results_in(*ends_of(strategy).values())]


def _differ_only_in_numbers(test: Test, together: Subgroup) -> bool:
    costs, instruments = together.situation.costs, _instruments(test.within(together.members).strategy)
    rated = [each for each in instruments if isinstance(each, RatedTest)]
    numbers = [together.situation.prevalence, *costs[:4], *chain(*costs.others.values())]
    numbers += [number for each in rated for number in (*each.rates, each.price)]
    is_small = len(symbols_in(*numbers)) <= limits.DIFFERENCES_TOGETHER and len(rated) <= limits.RESULTS_TOGETHER
    return (
        is_small
        and rated == instruments
        and all(type(each) is Fraction or (differs_by_subgroup(each) and not is_rounded(each)) for each in numbers)
    )


def _gathered(test: Test, situation: Situation, alike: Sequence[Subgroup]) -> Sequence[Subgroup]:
    """As one, where that can be done. If it meets an error, they say one by one what is wrong."""
    if len(alike) >= limits.FEWEST_TOGETHER and all(isinstance(x, RatedTest) for x in _instruments(test.strategy)):
        with suppress(BayesError), situation.provenance.apart():
            if _differ_only_in_numbers(test, together := situation.together(alike)):
                return [together]
    return alike


class State(NamedTuple):
    stratum: Stratum
    among: int

    @property
    def size(self) -> Number:
        return self.stratum.sizes[self.among]

    def people(self, action: Action) -> Number:
        return self.stratum.people(action, self.among)

    def loss(self, action: Action, costs: Costs | None) -> Number:
        return (costs or self.stratum.costs).loss(action, self.among)


class Performance:
    """Each quantity is read only when it is asked for, so an answer names only the assumptions that it rests on.

    Where a method takes `costs`, None means those of each subgroup, and the tests' prices too.
    """

    def __init__(self, test: Test, situation: Situation, moves_with_base_rate: bool = False) -> None:
        self.name = test.name
        self.situation = situation
        self.moves_with_base_rate = moves_with_base_rate  # Whether its rates do, as a quota's do.
        self.is_planned = False  # Then its two rates are counts still to be made, and the rest stays as declared.
        self._leads: dict[int, tuple[Number, Number]] = {}
        gathered = (each for alike in situation.alike for each in _gathered(test, situation, alike))
        self.strata = [Stratum(each, test.within(each.members or each.name).strategy) for each in gathered]

    def _with(self, name: str, strata: Iterable[Stratum]) -> Performance:
        other = copy(self)
        other.name, other.strata, other._leads = name, list(strata), {}
        vars(other).pop("testing_cost", None)
        return other

    def part(self, name: str, event_in: Callable[[Strategy], Event]) -> Performance:
        """An event made of this test's results, counted on the same people."""
        return self.narrowed(name, lambda strategy: Check(event_in(strategy)))

    @property
    def is_a_mixture(self) -> bool:
        return len(self.strata) > 1 or self.strata[0].subgroup.situation is not self.situation

    @property
    def subgroup_count(self) -> int:
        return sum(len(each.subgroup.names) for each in self.strata)

    def by_stratum(self) -> list[Performance]:
        """Each as the whole population. Where one stands for several subgroups, its measures differ by subgroup."""
        found = [
            self._with(self.name, [Stratum(x.subgroup._replace(share=ONE, members=()), x.strategy, x.joint)])
            for x in self.strata
        ]
        for each in found:
            each.situation = each.strata[0].subgroup.situation
        return found

    def narrowed(self, name: str, part_of: Callable[[Strategy], Strategy]) -> Performance:
        return self._with(name, (Stratum(x.subgroup, part_of(x.strategy), x.joint) for x in self.strata))

    def read_rates(self) -> None:
        """So that they leave their traces, or raise their errors."""
        for state in self.states():
            state.stratum.chance(CALL_POSITIVE, state.among)

    def read_inputs(self) -> None:
        self.read_rates()
        self.cost_of_giving_all(CALL_POSITIVE)

    def read_inputs_and_prices(self) -> Number:
        self.read_rates()
        return self.testing_cost

    @property
    def has_fixed_odds(self) -> bool:
        """Whether each of its two calls multiplies the odds by the same ratio at every base rate."""
        return not (self.moves_with_base_rate or self.other_actions or self.is_a_mixture)

    def with_rates(self, p1: Number, p2: Number) -> Performance:
        return self.with_rates_from(lambda stratum: (p1, p2))

    def with_rates_from(self, rates_in: Callable[[Stratum], Sequence[Number]]) -> Performance:
        return self._with(self.name, (Stratum(x.subgroup, x.strategy, x.joint, rates_in(x)) for x in self.strata))

    @property
    def strategy(self) -> Strategy:
        """For its shape and its names. In a mixture, only what `has_one_wording` may be put in words."""
        return self.strata[0].strategy

    @property
    def has_one_wording(self) -> bool:
        from bayesdsl.model.plans.wording import as_language

        return len(self.strata) == 1 or len({as_language(each.strategy) for each in self.strata}) == 1

    def check_one_wording(self) -> None:
        if not self.has_one_wording:
            hint = f"ask about one, with: in {self.strata[0].subgroup.names[0]}; evaluate adds them up"
            raise BayesError(f"the stages of {self.name} differ between the subgroups", hint)

    @property
    def other_actions(self) -> list[Action]:
        return list(self.strata[0].actions[len(CALLS) :])

    def states(self, *classes: int) -> list[State]:
        return [State(stratum, among) for among in classes or CLASSES for stratum in self.strata]

    def _total(self, amount: Callable[[State], Number], *classes: int) -> Number:
        return total(state.stratum.added_up(amount(state)) for state in self.states(*classes))

    def rate(self, action: Action, among: int) -> Number:
        """The share of a class that gets an action."""
        first, *others = (collapsed(each.chance(action, among)) for each in self.strata)
        is_shared = not (self.strata[0].subgroup.members and differs_by_subgroup(first))
        if is_shared and all(each is first or each == first for each in others):  # Even if the class is empty.
            return first
        return divide(self.people(action, among), self._total(lambda state: state.size, among))

    def people(self, action: Action, *classes: int) -> Number:
        """The share of everyone that gets an action, and is in one of these classes if any are named."""
        return self._total(lambda state: state.people(action), *classes)

    @property
    def p1(self) -> Number:
        return self.rate(CALL_POSITIVE, POSITIVES)

    @property
    def p2(self) -> Number:
        return self.rate(CALL_POSITIVE, NEGATIVES)

    @property
    def q1(self) -> Number:
        return self.rate(CALL_NEGATIVE, POSITIVES)

    @property
    def q2(self) -> Number:
        return self.rate(CALL_NEGATIVE, NEGATIVES)

    @property
    def P(self) -> Number:
        return self._total(lambda state: state.size, POSITIVES)

    @property
    def Q(self) -> Number:
        return 1 - self.P

    @property
    def N(self) -> Number:
        return self.situation.people

    @property
    def found(self) -> Number:
        return self.people(CALL_POSITIVE, POSITIVES)

    @property
    def false_alarms(self) -> Number:
        return self.people(CALL_POSITIVE, NEGATIVES)

    @property
    def missed(self) -> Number:
        return self.people(CALL_NEGATIVE, POSITIVES)

    @property
    def cleared(self) -> Number:
        return self.people(CALL_NEGATIVE, NEGATIVES)

    @property
    def called_positive(self) -> Number:
        return self.people(CALL_POSITIVE)

    @property
    def called_negative(self) -> Number:
        return self.people(CALL_NEGATIVE)

    def per_person(self, amount: Callable[[Purchase], Number]) -> Number:
        """The mean, over everyone, of an amount for each test that a person is given."""
        for later in purchases_of(self.strategy) if self.is_planned else ():
            if amount(later) != 0 and any(result.instrument.is_test for result in results_in(later.given)):
                raise BayesError(
                    f"a study is planned for two rates, and they do not tell how many are given {later.result.label}",
                    "try sizes with ci, giving each test the counts that you expect",
                )
        return total(
            stratum.added_up(each * stratum.share(purchase.given))
            for stratum in self.strata
            for purchase in purchases_of(stratum.strategy)
            if (each := amount(purchase)) != 0
        )

    def given(self, test: Result) -> Number:
        """The share of everyone who is given a test at least once. A retest that is not in the plan stands for any."""

        def event(strategy: Strategy) -> Event:
            bought = [x for x in purchases_of(strategy) if x.result.needs(test)]
            if test.sitting:
                bought = [x for x in bought if x.result.sitting == test.sitting] or [
                    x for x in bought if x.result.sitting
                ]
            return either(*(each.given for each in bought))

        return total(stratum.added_up(stratum.share(event(stratum.strategy))) for stratum in self.strata)

    @property
    def priced_tests(self) -> list[str]:
        bought = (each.result for stratum in self.strata for each in purchases_of(stratum.strategy))
        return [result.label for result in bought if result.instrument.price != 0]

    @property
    def price(self) -> Number:
        return self.per_person(lambda purchase: purchase.result.instrument.price)

    @cached_property
    def testing_cost(self) -> Number:
        """The price, once it is known to be in the unit of the other costs."""
        if (priced := self.priced_tests) and not all(stratum.costs.have_a_unit for stratum in self.strata):
            raise BayesError(
                f"{priced[0]} has a cost, but there are no costs of errors to set it against",
                "declare them in the same unit, for example: costs fp=1 fn=10",
            )
        return self.price if priced else ZERO

    @property
    def expected_cost(self) -> Number:
        def cost(state: State) -> Number:
            stratum, among = state
            return state.size * total(stratum.chance(each, among) * state.loss(each, None) for each in stratum.actions)

        return self.testing_cost + self._total(cost)

    def cost_of_giving_all(self, action: Action, costs: Costs | None = None) -> Number:
        return self._total(lambda state: state.size * state.loss(action, costs))

    @property
    def cost_without_test(self) -> Number:
        return minimum(self.cost_of_giving_all(CALL_NEGATIVE), self.cost_of_giving_all(CALL_POSITIVE))

    def _lead_over(self, rule: Action, costs: Costs | None) -> Number:
        """Only people whom it treats differently count: those that the rule gets wrong, less those it gets right."""

        def difference(among: int, side: int) -> Number:
            return total(
                state.stratum.added_up(
                    state.people(action) * subtract(*(state.loss(each, costs) for each in (rule, action)[::side]))
                )
                for state in self.states(among)
                for action in state.stratum.actions
                if action != rule
            )

        right = CALLS.index(rule)
        return subtract(difference(1 - right, 1), difference(right, -1) + (ZERO if costs else self.testing_cost))

    def note_right_calls(self) -> None:
        if self.other_actions:
            self.situation.provenance.note("Only right calls count, so whoever ends in an action counts as an error.")

    def leads(self, costs: Costs | None = None) -> tuple[Number, Number]:
        """What it saves against calling no one positive, and against calling everyone."""
        if costs is ERRORS:
            self.note_right_calls()
        if (key := id(costs)) not in self._leads:
            self._leads[key] = self._both_leads(costs)
        if compare("<", *self._leads[key]) is not True:
            self.note_reach_of_everyone()
        return self._leads[key]

    def note_reach_of_everyone(self) -> None:
        if dropping_out(self.strategy) is not False:
            self.situation.provenance.note(
                "Calling everyone positive is taken to reach even those who would drop out. "
                "If it cannot, the rival is: uptake(...) then everyone."
            )

    def _both_leads(self, costs: Costs | None) -> tuple[Number, Number]:
        rates = self.strata[0].chance(CALL_POSITIVE, POSITIVES) + self.strata[0].chance(CALL_POSITIVE, NEGATIVES)
        if not (isinstance(rates, float) and is_approximate(rates)):
            return self._lead_over(CALL_NEGATIVE, costs), self._lead_over(CALL_POSITIVE, costs)
        # Approximate rates keep their digits only against the rule that the test is nearer to.
        near = self._lead_over(CALL_NEGATIVE if rates < 1 else CALL_POSITIVE, costs)
        gap = subtract(self.cost_of_giving_all(CALL_POSITIVE, costs), self.cost_of_giving_all(CALL_NEGATIVE, costs))
        return (near, add(near, gap)) if rates < 1 else (subtract(near, gap), near)

    @property
    def sample_P(self) -> Number:
        tests = self.strata[0].joint.tests
        if len(tests) != 1:
            raise BayesError(f"{self.name} does not come from one sample", "ask for sample_P of one of its parts")
        return tests[0].instrument.sample_share(tests[0])
