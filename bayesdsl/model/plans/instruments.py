"""Sources of results. An instrument knows the joint chances of its own readings."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.events import Event, Result, ResultSource, also, either, every, replaced
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Branch, Check, Strategy, called_positive, ends_of, other_actions, stages_of
from bayesdsl.model.population import CALL_NEGATIVE, CALLS, CLASSES
from bayesdsl.symbolic.formula import UNIT, Formula, Node, Number, Symbol, maximum, minimum, symbol_of
from bayesdsl.symbolic.scalars import ONE, ZERO, is_approximate

Pattern = dict[Result, bool]
Spread = dict[Event, Number]  # What is left of an event after some results are known, and how likely each is.


class Instrument(ResultSource):
    def check_beside_its_family(self) -> None:
        """For one that has its own reason to be the only result from its people in a plan."""

    def has_rates_for_everyone(self, sitting: Sitting) -> bool:
        """Whether each of its tests has rates of its own, whatever the others' results."""
        return True

    def patterns(self, sitting: Sitting, among: int) -> Iterator[tuple[Pattern, Number]]:
        """Each way that the results can come out in one class of people, and its chance."""
        raise NotImplementedError

    def spread(self, event: Event, sitting: Sitting, among: int) -> Spread:
        return gathered(event, self.patterns(sitting, among))

    def sample_share(self, sitting: Sitting) -> Number:
        raise BayesError(
            "this test does not come from counts, so it has no sample_P", "declare it with tp= fn= fp= tn="
        )


class Sitting:
    """The results that come from one instrument on one occasion, in a strategy with these `ends`."""

    def __init__(self, results: Sequence[Result], ends: Sequence[Event], situation: Situation) -> None:
        assert isinstance(results[0].instrument, Instrument)
        self.results = results
        self.instrument: Instrument = results[0].instrument
        self.ends = ends
        self.situation = situation
        self.memory: object = None  # For the instrument's own use.

    def spread(self, event: Event, among: int) -> Spread:
        return self.instrument.spread(event, self, among)

    def patterns(self, among: int) -> Iterator[tuple[Pattern, Number]]:
        return self.instrument.patterns(self, among)

    def chance(self, event: Event, among: int) -> Number:
        return self.spread(event, among).get(True, ZERO)


def gathered(event: Event, patterns: Iterator[tuple[Pattern, Number]]) -> Spread:
    spread: Spread = {}
    for pattern, chance in patterns:
        if chance != 0 or is_approximate(chance):
            left = replaced(event, pattern)
            spread[left] = spread[left] + chance if left in spread else chance
    return spread


class RateSymbol(Symbol):
    """A declared test's p1 or p2, as an unknown."""

    test: str
    among: int

    @staticmethod
    def named(test: str, among: int) -> RateSymbol:
        rate = symbol_of(RateSymbol, f"{test}.p{among + 1}", UNIT)
        rate.test, rate.among = test, among
        return rate

    def name_for(self, node: Node) -> str | None:
        if node is 1 - self:
            return f"{self.test}.q{self.among + 1}"
        p1, p2 = (RateSymbol.named(self.test, among) for among in CLASSES)
        ratios = {(p1, p2): "lr_positive", (1 - p1, 1 - p2): "lr_negative"}
        return f"{self.test}.{ratios[node.args]}" if node.op == "/" and node.args in ratios else None


class RatedTest(Instrument):
    """A test given by its two rates. `share` gives the share of positives in its sample, if it has one."""

    def __init__(
        self,
        key: Hashable,
        rates: tuple[Number, Number],
        price: Number = ZERO,
        share: Callable[[bool], Number | None] = lambda sampling: None,
        family: Hashable = None,
    ) -> None:
        self.key = (key, rates)
        self.family = family or key
        self.rates = rates
        self.price = price
        self._share = share

    def patterns(self, sitting: Sitting, among: int) -> Iterator[tuple[Pattern, Number]]:
        yield {sitting.results[0]: True}, self.rates[among]
        yield {sitting.results[0]: False}, self._complements[among]

    @cached_property
    def _complements(self) -> list[Number]:
        return [1 - rate for rate in self.rates]

    def sample_share(self, sitting: Sitting) -> Number:
        share = self._share(sitting.situation.sampling)
        return super().sample_share(sitting) if share is None else share


class Uptake(RatedTest):
    """Whether a person goes on to the next stage: a random draw, the same for both classes."""

    is_test = False
    share_name = ""  # Where its value may differ by subgroup.


def uptake_of(step: Strategy) -> Uptake | None:
    event = called_positive(step) if isinstance(step, Check) else None
    return event.instrument if isinstance(event, Result) and isinstance(event.instrument, Uptake) else None


def is_a_pathway(strategy: Strategy) -> bool:
    return bool(other_actions(strategy)) or any(uptake_of(stage.step) for stage in stages_of(strategy))


def dropping_out(strategy: Strategy, reached: Event = True) -> Event:
    """The event that a person is called negative because they did not go on."""
    if not isinstance(strategy, Branch):
        return every(reached, ends_of(strategy)[CALL_NEGATIVE]) if uptake_of(strategy) else False
    first, *after = strategy.parts
    later = (dropping_out(part, also(reached, ends_of(first)[call])) for call, part in zip(CALLS, after, strict=True))
    return either(after[1] == CALL_NEGATIVE and dropping_out(first, reached), *later)


class Cut(NamedTuple):
    """The reading `score >= at`, or `score > at` if strict."""

    column: Hashable  # None on a curve.
    at: Number
    strict: bool


def cut_of(result: Result) -> Cut:
    assert isinstance(result.reading, Cut)
    return result.reading


def nested_patterns(
    results: Sequence[Result], share_above: Callable[[Cut], Number], whole: Number = ONE
) -> Iterator[tuple[Pattern, Number]]:
    """Patterns of cuts on one score. Whoever passes a higher cut passes every lower one."""
    moving = [result for result in results if isinstance(cut_of(result).at, Formula)]
    fixed = sorted((result for result in results if result not in moving), key=lambda result: cut_of(result)[1:])
    limits.PLAN_STATES.check(2 ** len(moving))
    shares = {result: share_above(cut_of(result)) for result in results}
    for passed in range(len(fixed) + 1):
        for outcomes in product((True, False), repeat=len(moving)):
            pattern = {result: place < passed for place, result in enumerate(fixed)}
            pattern.update(zip(moving, outcomes, strict=True))
            deciding = fixed[max(passed - 1, 0) : passed + 1] + moving
            above, below = ([shares[each] for each in deciding if pattern[each] is side] for side in (True, False))
            chance = (reduce(minimum, above) if above else whole) - (reduce(maximum, below) if below else ZERO)
            yield pattern, maximum(ZERO, chance) if moving and above and below else chance
