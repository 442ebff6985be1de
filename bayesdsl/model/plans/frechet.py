"""Sharp bounds on the chance of an event when only each test's own rates are known.

Where each test appears once, Fréchet's inequalities bound "and" and "or", and Rüger's bound a vote. Otherwise the
bound is the optimum of a linear programme over all joint distributions. Random draws stay independent of everything.
Sources: "Fréchet inequalities", Wikipedia; Hart and Weiss (1997), Statistics & Probability Letters 35, 43.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations
from typing import cast

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.model.plans.column_generation import most_weight
from bayesdsl.model.plans.covariances import Member, pair_patterns
from bayesdsl.model.plans.decision_diagram import expanded, sittings
from bayesdsl.model.plans.events import Conditional, Event, OpenEvent, Threshold, either, every, opposite, results_in
from bayesdsl.model.plans.instruments import Sitting, Spread, gathered
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.subgroups import differs_by_subgroup, for_each
from bayesdsl.symbolic.formula import (
    UNIT,
    Domain,
    Formula,
    Number,
    Ranged,
    divide,
    maximum,
    minimum,
    symbol_of,
    total,
)
from bayesdsl.symbolic.scalars import ONE, ZERO, Real, Undefined, as_typed, is_approximate


def free_chance(event: Event, among: int, situation: Situation) -> Number | None:
    """A range that stands for the chance of an event, or None if the event rests on one test alone."""
    if sum(test.instrument.is_test for test in sittings([event], situation, by_purchase=True)) < 2:
        return None
    situation.provenance.note("The range is over every joint distribution that the tests' own rates allow.")
    certain, weight, event = _after_draws(event, among, situation)
    return certain + weight * _free_of_tests(event, among, situation)


def _after_draws(event: Event, among: int, situation: Situation) -> tuple[Number, Number, Event]:
    """The chance that the random draws alone make the event hold, and the chance that they leave this other event."""
    spread: Spread = {event: ONE}
    for draw in sittings([event], situation):
        spread = spread if draw.instrument.is_test else expanded(spread, draw, among)
    certain = spread.pop(True, ZERO)
    if len(spread) > 1:
        raise Undecided("a random draw that chooses between rules cannot be combined with unknown dependence")
    event, weight = next(iter(spread.items()), (False, ZERO))
    return certain, weight, event


def _free_of_tests(event: Event, among: int, situation: Situation) -> Number:
    tests = sittings([event], situation, by_purchase=True)
    if len(tests) < 2:
        return _most(event, True, among, situation)
    results = [result for test in tests for result in test.results]
    if len(results) == 2:
        # One number settles all four cells of a pair, so any formula in them stays sharp.
        a, b = (test.chance(test.results[0], among) for test in tests)
        both = _free(frozenset(results), every(*results), among, situation)
        members = [Member(result.label, result, True) for result in results]
        return gathered(event, pair_patterns(members, a, b, both)).get(True, ZERO)
    return _free(event, event, among, situation)


def _free(identity: object, event: Event, among: int, situation: Situation) -> Number:
    assert situation.free_events is not None and isinstance(event, OpenEvent)
    subgroup = situation.subgroups[0].name
    for result in event.results:
        if situation.free_events.by_purchase.setdefault((subgroup, result.purchase), identity) != identity:
            raise Undecided(
                f"any_dependence cannot bound several different combinations that share {result.label}",
                "ask about just two tests, or about one combination without the cost or number of tests given",
            )
    lower, upper = bounds(event, among, situation)
    if isinstance(lower + upper, Undefined):
        return lower + upper
    where = f" in {subgroup}" if subgroup else ""
    name, key = f"the joint rate p{among + 1}{where}", (identity, among, situation.free_events)
    if isinstance(lower, Formula) or isinstance(upper, Formula):
        place = symbol_of(Ranged, f"joint p{among + 1}'s place in its range{where}", UNIT, key)
        return lower + place * (upper - lower)
    return lower if lower == upper else symbol_of(Ranged, name, Domain(cast(Real, lower), cast(Real, upper)), key)


def bounds(event: Event, among: int, situation: Situation) -> tuple[Number, Number]:
    certain, weight, event = _after_draws(event, among, situation)
    least, most = _complement(_most(event, False, among, situation)), _most(event, True, among, situation)
    return certain + weight * least, certain + weight * most


def _complement(chance: Number) -> Number:
    """1 - min(a, b) is easier to read as max(1 - a, 1 - b)."""
    return maximum(*map(_complement, chance.args)) if isinstance(chance, Formula) and chance.op == "min" else 1 - chance


def _as_vote(event: Event) -> Event:
    """As an event, a chain of then is an and, and a chain of else is an or."""
    if not isinstance(event, Conditional) or not (event.parts[2] is False or event.parts[1] is True):
        return event
    way, parts = (1 if event.parts[2] is False else 2), []
    while isinstance(event, Conditional) and event.parts[3 - way] is (way == 2):
        parts.append(event.parts[0])
        event = event.parts[way]
    return (every if way == 1 else either)(*parts, event)


def _most(event: Event, outcome: bool, among: int, situation: Situation) -> Number:
    """The greatest chance that an event comes out a given way. Parts that share no test can each be at their best."""
    event, tests = _as_vote(event), sittings([event], situation, by_purchase=True)
    wanted = event if outcome else opposite(event)
    if isinstance(event, bool) or len(tests) == 1:
        return tests[0].chance(wanted, among) if tests else ONE * (wanted is True)
    separate = sum(len({result.purchase for result in results_in(part)}) for part in event.parts) == len(tests)
    if separate and isinstance(event, Threshold) and event.is_negation:
        return _most(event.parts[0], not outcome, among, situation)
    if separate and isinstance(event, Threshold) and event.most == len(event.parts):
        needed = event.least if outcome else len(event.parts) - event.least + 1
        return _most_of_several([_most(part, outcome, among, situation) for part in event.parts], needed)
    if separate and isinstance(event, Conditional):
        first, *after = event.parts
        ways = zip((True, False), after, strict=True)
        return _most_of_several(
            [
                minimum(_most(first, way, among, situation), _most(part, outcome, among, situation))
                for way, part in ways
            ],
            1,
        )
    return _by_programming(wanted, tests, among)


def _most_of_several(chances: Sequence[Number], needed: int) -> Number:
    """Rüger's bound on at least `needed` events: leave out the r likeliest, and apply Markov's inequality."""
    if 1 < needed < len(chances) and any(map(differs_by_subgroup, chances)):
        return for_each(partial(_most_of_several, needed=needed), chances)
    if any(isinstance(chance, Formula | Undefined) for chance in chances):
        sizes = [1] if needed == len(chances) else range(len(chances) - needed + 1, len(chances) + 1)
        limits.PLAN_STATES.check(2 ** len(chances) if 1 < needed < len(chances) else 0)
        subsets = [subset for size in sizes for subset in combinations(chances, size)]
    else:
        ordered = tuple(sorted(cast(Sequence[Real], chances)))
        subsets = [ordered[: len(chances) - left_out] for left_out in range(needed)]
    shares = [divide(total(subset), ONE * (needed - len(chances) + len(subset))) for subset in subsets]
    return reduce(minimum, shares if needed == len(chances) else [ONE, *shares])


def _by_programming(event: Event, tests: Sequence[Sitting], among: int) -> Number:
    limits.DEPENDENT_TESTS.check(len(tests))
    outcomes = [list(test.patterns(among)) for test in tests]

    def most(chances: Sequence[Number]) -> Number:
        if not all(isinstance(chance, Fraction | float) for chance in chances):
            raise Undecided(
                "for exactly, or a test that is used twice, "
                "unknown dependence can be bounded only with numbers for the rates"
            )
        exact = map(as_typed, cast(Sequence[Real], chances))
        found = most_weight(event, [[(pattern, next(exact)) for pattern, _ in test] for test in outcomes])
        return float(found) if any(map(is_approximate, chances)) else found

    return for_each(most, [chance for test in outcomes for _, chance in test])
