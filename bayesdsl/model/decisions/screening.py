"""Backward induction in floats, on whole arrays. It only rules moves out; exact arithmetic chooses among the rest.

It adds up regrets, which are costs less those of acting on every result. They are found exactly, and like prices are
never below 0. So nothing cancels, and even the tiny prices that only break ties keep their digits.
"""

import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesdsl.model.decisions.states import Group, Move
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.scalars import Array


class _Batch(NamedTuple):
    """The moves from states that have equally many, with a row for each move and a column for each state."""

    states: Array
    offers: Array
    paying: Array  # The share of each group that pays. Its first axis is the group.
    after: Array  # Its first axis is the result, padded with a state that costs nothing.


class Screen:
    def __init__(self, moves: Sequence[Sequence[Move]], groups: Sequence[Group[int]]) -> None:
        self._moves = moves
        self._shares = np.array([[weight / group.weights[-1] for weight in group.weights] for group in groups])
        counts = np.array(list(map(len, moves)))
        self._ends = np.flatnonzero(counts == 0)
        self._at_the_ends = [np.array(group.weights, object)[self._ends] for group in groups]
        self._batches = [self._batch(np.flatnonzero(counts == count)) for count in range(1, counts.max() + 1)]

    def _batch(self, states: Array) -> _Batch:
        fields = [
            [(move.offer, move.is_paid_for, move.after.start, move.after.step) for move in self._moves[state]]
            for state in states.tolist()
        ]
        offers, is_paid_for, starts, steps = np.array(fields).T.copy()
        after = starts + steps * np.arange(max(len(move.after) for move in self._moves[-1]))[:, None, None]
        paying = (1 - is_paid_for) * self._shares[:, None, states]
        return _Batch(states, offers, paying, np.where(after < states, after, len(self._moves)))

    def _regrets(self, groups: Sequence[Group[int]], unit: int) -> Array:
        """Of the best action in each state."""
        by_action = zip(*(group.losses for group in groups), strict=True)
        losses = np.array([sum(map(operator.mul, self._at_the_ends, each, strict=True)) for each in by_action])
        regrets = np.zeros((len(losses), len(self._moves) + 1))
        regrets[:, self._ends] = (losses - losses.min(axis=0)) / unit
        for batch in self._batches:
            regrets[:, batch.states] = regrets.take(batch.after[:, 0], axis=1).sum(axis=1)
        return np.asarray(regrets.min(axis=0))

    def contenders(self, groups: Sequence[Group[int]]) -> dict[int, Sequence[Move]]:
        """The moves that may be cheapest, from each state that such moves lead to, in rising order of state.

        The groups have the weights that they had at first, but any losses and prices.
        """
        unit = max(abs(amount) * group.weights[-1] for group in groups for amount in (*group.losses, *group.prices))
        prices = np.array([[price * group.weights[-1] / unit for price in group.prices] for group in groups])
        values, costs = self._regrets(groups, unit), []
        for states, offers, paying, after in self._batches:
            costs.append(values.take(after).sum(axis=0) + (prices.take(offers, axis=1) * paying).sum(axis=0))
            values[states] = np.minimum(values[states], costs[-1].min(axis=0))
        is_reached = np.zeros(len(values), bool)
        is_reached[len(self._moves) - 1] = True
        kept: dict[int, list[Move]] = {}
        for batch, cost in zip(self._batches[::-1], costs[::-1], strict=True):
            columns = np.flatnonzero(is_reached[batch.states])
            states = batch.states[columns]
            places, near = np.nonzero(cost[:, columns] <= values[states] * (1 + tolerances.NEAR) + tolerances.TINY)
            is_reached[batch.after[:, places, columns[near]]] = True
            for state, place in zip(states[near].tolist(), places.tolist(), strict=True):
                kept.setdefault(state, []).append(self._moves[state][place])
        return {state: kept.get(state, ()) for state in np.flatnonzero(is_reached[:-1]).tolist()}
