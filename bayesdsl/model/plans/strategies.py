"""Strategies: which tests a person is given, in what order, and the action that they end in."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.events import (
    Event,
    Result,
    also,
    conditional,
    either,
    every,
    opposite,
    replaced,
    results_in,
    threshold,
)
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, CALLS, Action


class Step:
    """A strategy that gives something. `ends` has the event that a person ends in each action."""

    def __init__(self, ends: dict[Action, Event], parts: Sequence[Strategy] = ()) -> None:
        self.ends = ends
        self.parts = parts
        self.size: int = 1 + sum(part.size for part in parts if isinstance(part, Step))
        limits.PLAN_PARTS.check(self.size)

    @cached_property
    def stages(self) -> list[Stage]:
        return list(_stages(self, True))

    @cached_property
    def purchases(self) -> list[Purchase]:
        found: dict[Hashable, tuple[Result, list[Event]]] = {}
        pending = list(self.stages)
        for reached, step in pending:
            if step.parts:
                pending += [inner for part in step.parts for inner in _stages(part, reached)]
                continue
            for result in results_in(*step.ends.values()):
                if result.instrument.is_test:
                    found.setdefault(result.purchase, (result, []))[1].append(reached)
        return [Purchase(result, either(*dict.fromkeys(ways))) for result, ways in found.values()]


Strategy = Step | Action


class Stage(NamedTuple):
    """A step that is not a branch, and the event that a person gets that far."""

    reached: Event
    step: Step


class Purchase(NamedTuple):
    """One of a test's results, and the event that a person is given that test."""

    result: Result
    given: Event


def ends_of(strategy: Strategy) -> dict[Action, Event]:
    """Both calls come first, even if no one gets them."""
    return strategy.ends if isinstance(strategy, Step) else {each: each == strategy for each in (*CALLS, strategy)}


def called_positive(strategy: Strategy) -> Event:
    return ends_of(strategy)[CALL_POSITIVE]


def other_actions(strategy: Strategy) -> list[Action]:
    return list(ends_of(strategy))[len(CALLS) :]


def parts_of(strategy: Strategy) -> Sequence[Strategy]:
    return strategy.parts if isinstance(strategy, Step) else ()


def stages_of(strategy: Strategy) -> list[Stage]:
    return strategy.stages if isinstance(strategy, Step) else []


def purchases_of(strategy: Strategy) -> list[Purchase]:
    return strategy.purchases if isinstance(strategy, Step) else []


def _calls(event: Event) -> dict[Action, Event]:
    return {CALL_POSITIVE: event, CALL_NEGATIVE: opposite(event)}


class Check(Step):
    """The call is whether an event holds. A person gets all its tests, or else what the strategy `gives`.

    If it is a cut, its `subject` is the scale.
    """

    def __init__(
        self, event: Event, label: str = "", opposite_label: str = "", gives: Strategy | None = None, subject: str = ""
    ) -> None:
        super().__init__(_calls(event), [gives] if gives else [])
        self.label = label
        self.opposite_label = opposite_label
        self.subject = subject


class Vote(Step):
    """Everyone gets all the parts, and the call is positive when from `least` to `most` of them are."""

    def __init__(self, parts: Sequence[Strategy], least: int, most: int) -> None:
        for action in (action for part in parts for action in other_actions(part)):
            raise BayesError(
                f"{action.name} is an action, where a plan ends, so it cannot stand under not, and, or or a vote",
                "join plans that hold an action with then and else",
            )
        super().__init__(_calls(threshold(list(map(called_positive, parts)), least, most)), parts)
        self.least = least
        self.most = most

    @property
    def is_negation(self) -> bool:
        return len(self.parts) == 1 and self.most == 0


class Branch(Step):
    """The first part's call says which of the other two a person gets. Any other action of its own is final."""

    def __init__(self, first: Strategy, if_positive: Strategy, if_negative: Strategy) -> None:
        before, yes, no = map(ends_of, (first, if_positive, if_negative))
        positive, negative, stops = before[CALL_POSITIVE], before[CALL_NEGATIVE], other_actions(first)

        def ending_in(action: Action) -> Event:
            if_not = no.get(action, False)
            later = conditional(positive, yes.get(action, False), every(negative, if_not) if stops else if_not)
            return either(before[action], later) if action in stops else later

        actions = before | yes | no
        ends = {each: ending_in(each) for each in actions} if len(actions) > 2 else _calls(ending_in(CALL_POSITIVE))
        super().__init__(ends, (first, if_positive, if_negative))


def vote(parts: Sequence[Strategy], least: int, most: int) -> Strategy:
    whole = Vote(parts, least, most)
    if not any(isinstance(part, Step) for part in parts):
        return CALL_POSITIVE if called_positive(whole) else CALL_NEGATIVE
    return parts[0] if len(parts) == least == 1 else whole


def negation(strategy: Strategy) -> Strategy:
    if isinstance(strategy, Check) and strategy.opposite_label:
        return Check(strategy.ends[CALL_NEGATIVE], strategy.opposite_label, strategy.label, subject=strategy.subject)
    return strategy.parts[0] if isinstance(strategy, Vote) and strategy.is_negation else vote([strategy], 0, 0)


def branch(first: Strategy, if_positive: Strategy, if_negative: Strategy) -> Strategy:
    if isinstance(first, Action):
        return if_positive if first == CALL_POSITIVE else if_negative if first == CALL_NEGATIVE else first
    return Branch(first, if_positive, if_negative)


def _stages(strategy: Strategy, reached: Event) -> Iterator[Stage]:
    if isinstance(strategy, Branch):
        first, *after = strategy.parts
        yield from _stages(first, reached)
        for call, part in zip(CALLS, after, strict=True):
            if isinstance(part, Step):
                yield from _stages(part, also(reached, ends_of(first)[call]))
    elif isinstance(strategy, Step):
        yield Stage(reached, strategy)


def with_checks(strategy: Strategy, change: Callable[[Check], Strategy]) -> Strategy:
    """The same strategy with each check exchanged."""
    if not isinstance(strategy, Vote | Branch):
        return change(strategy) if isinstance(strategy, Check) else strategy
    parts = [with_checks(part, change) for part in strategy.parts]
    return Vote(parts, strategy.least, strategy.most) if isinstance(strategy, Vote) else branch(*parts)


def retest(strategy: Strategy, mark: Hashable) -> Strategy:
    fresh = {each: each.relabelled(f"retest({each.label})", mark) for each in results_in(*ends_of(strategy).values())}

    def again(check: Check) -> Check:
        gives = with_checks(check.parts[0], again) if check.parts else None
        return Check(replaced(called_positive(check), fresh), f"retest({check.label})", gives=gives)

    return with_checks(strategy, again)


Subgroups = str | tuple[str, ...]  # One by name, or several that are worked out at once.


class Test(NamedTuple):
    """A strategy with a name. `in_subgroup` gives what the same words mean in each subgroup of a mixture."""

    name: str
    strategy: Strategy
    in_subgroup: Callable[[Subgroups], Test] | None = None

    @staticmethod
    def of_result(result: Result) -> Test:
        return Test(result.label, Check(result, result.label))

    @property
    def event(self) -> Event:
        return called_positive(self.strategy)

    def within(self, subgroup: Subgroups) -> Test:
        return self.in_subgroup(subgroup) if self.in_subgroup and subgroup else self

    def renamed(self, name: str) -> Test:
        """A single result is spoken of by that name from then on."""
        if isinstance(self.strategy, Check) and isinstance(self.event, Result):
            return Test.of_result(self.event.relabelled(name))._replace(in_subgroup=self.in_subgroup)
        return self._replace(name=name)


def check_distinct(tests: Sequence[Test]) -> None:
    seen: set[Event] = set()
    for test in tests:
        if test.event in seen and not isinstance(test.event, bool):
            raise BayesError(
                f"{test.name} appears twice, but one name is one result",
                f"for a second, independent result write retest({test.name})",
            )
        seen.add(test.event)
    limits.COMBINED_TESTS.check(len({result.purchase for result in results_in(*seen) if result.instrument.is_test}))
