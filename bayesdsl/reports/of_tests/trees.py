"""Trees: of natural frequencies, of the flow of people through a pathway, and of a plan by itself."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.answers import Block, Tree, phrase, say
from bayesdsl.errors import BayesError
from bayesdsl.model.measures import COUNT
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.events import every
from bayesdsl.model.plans.instruments import is_a_pathway, uptake_of
from bayesdsl.model.plans.strategies import Branch, Check, Strategy, stages_of
from bayesdsl.model.plans.wording import (
    action_in_words,
    as_language,
    given_in_words,
    in_turn,
    in_words,
    is_a_chain,
    is_already_given,
    results_in_words,
)
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, CALLS, CLASSES, NEGATIVES, POSITIVES, Action
from bayesdsl.reports.phrases import amount, class_names

_OUTCOMES = {CALL_POSITIVE: ("found", "false alarms"), CALL_NEGATIVE: ("missed", "cleared")}
_Path = tuple[tuple[int, Action], ...]  # The place of each stage that was passed, and its call.


class _Place(NamedTuple):
    """A strategy, the place of its first stage among all stages, and where each of its calls leads."""

    strategy: Strategy
    place: int
    after: tuple[_Place, _Place] | None

    def settled(self) -> _Place:
        """The next stage that is given, or else the action that ends the whole."""
        if isinstance(self.strategy, Branch):
            first, yes, no = self.strategy.parts
            if_positive = _Place(yes, self.place + len(stages_of(first)), self.after)
            if_negative = _Place(no, if_positive.place + len(stages_of(yes)), self.after)
            return _Place(first, self.place, (if_positive, if_negative)).settled()
        if self.after and isinstance(self.strategy, Action) and self.strategy in CALLS:
            return self.after[CALLS.index(self.strategy)].settled()
        return self


class _Node(NamedTuple):
    """Those who have had some results. They get the step `then`, or end in it if it is an action."""

    path: _Path
    result: str
    has_dropped_out: bool
    then: Strategy
    branches: Sequence[_Node]


def _grown(strategy: Strategy, name: str) -> _Node:
    limits.STAGES.check(len(stages_of(strategy)))
    grown_so_far = itertools.count(1)

    def onward(path: _Path, result: str, has_dropped_out: bool, here: _Place) -> _Node:
        here = here.settled()
        if isinstance(step := here.strategy, Action):
            return _Node(path, result, has_dropped_out, step, [])
        limits.STAGES.check(next(grown_so_far))
        is_named = step is strategy and not isinstance(step, Check)
        results = (f"{name} positive", f"{name} negative") if is_named else results_in_words(step)
        is_uptake = bool(uptake_of(step))
        branches = [
            onward(
                (*path, (here.place, call)), words, is_uptake and call == CALL_NEGATIVE, here._replace(strategy=call)
            )
            for call, words in zip(CALLS, ("attend", "drop out") if is_uptake else results, strict=True)
        ]
        return _Node(path, result, has_dropped_out, step, branches)

    return onward((), "", False, _Place(strategy, 0, None))


def _on_path(use: Performance, path: _Path) -> Performance:
    return use.part("", lambda strategy: every(*(stages_of(strategy)[at].step.ends[call] for at, call in path)))


def _outcome(node: _Node, among: int) -> str:
    assert isinstance(node.then, Action)
    if node.has_dropped_out and node.then == CALL_NEGATIVE:
        return ("missed", "never cleared")[among]
    return _OUTCOMES[node.then][among] if node.then in CALLS else node.then.name


def frequency_tree(use: Performance) -> Tree:
    """Each class by itself; or for a pathway, its flow chart."""
    use.check_one_wording()
    if is_a_pathway(use.strategy):
        return flow_chart(use)

    def tree(node: _Node, label: str, among: int) -> Tree:
        people = amount(use.N * _on_path(use, node.path).people(CALL_POSITIVE, among), COUNT)
        if isinstance(node.then, Action):
            return Tree(people, f"{label}: {_outcome(node, among)}", is_right=node.then == CALLS[among])
        return Tree(people, label, [tree(each, each.result, among) for each in node.branches])

    root, names = _grown(use.strategy, use.name), class_names(use.situation)
    return Tree(amount(use.N, COUNT), "people", [tree(root, names[among], among) for among in CLASSES])


def _next_in_words(node: _Node, before: Strategy | None) -> str:
    if isinstance(node.then, Action):
        is_plain = node.has_dropped_out and node.then == CALL_NEGATIVE
        return "" if is_plain else action_in_words(node.then)
    if uptake_of(node.then):
        return "invite them"
    return "" if is_already_given(node.then, before) else f"give {given_in_words(node.then)}"


def _label(node: _Node, before: Strategy | None) -> str:
    if before is None and uptake_of(node.then):
        return "invited"
    return ": ".join(filter(None, [node.result or "people", _next_in_words(node, before)]))


def flow_chart(use: Performance) -> Tree:
    def tree(node: _Node, before: Strategy | None) -> Tree:
        here = _on_path(use, node.path)
        positives, negatives, everyone = (
            amount(use.N * x, COUNT) for x in (here.found, here.false_alarms, here.called_positive)
        )
        details = phrase("{} {}", positives, class_names(use.situation)[POSITIVES])
        if isinstance(node.then, Action) and node.then in CALLS:
            details = phrase("{} {}, {} {}", positives, _outcome(node, POSITIVES), negatives, _outcome(node, NEGATIVES))
        return Tree(everyone, _label(node, before), [tree(each, node.then) for each in node.branches], details=details)

    return tree(_grown(use.strategy, use.name), None)


def outline(strategy: Strategy) -> Tree:
    def tree(node: _Node, before: Strategy | None) -> Tree:
        return Tree(None, _label(node, before), [tree(each, node.then) for each in node.branches])

    root = _grown(strategy, as_language(strategy))
    return tree(root, None)._replace(label=_next_in_words(root, None))


def plan_in_words(strategy: Strategy) -> Block:
    """A short chain is a paragraph, and any other plan a tree."""
    if (
        not isinstance(strategy, Branch)
        or in_turn(strategy)
        or (is_a_chain(strategy) and len(stages_of(strategy)) <= limits.STAGES_IN_WORDS)
    ):
        return say(in_words(strategy))
    try:
        return outline(strategy)
    except BayesError:  # It has too many branches to draw.
        return say("The plan is ", as_language(strategy), ".")
