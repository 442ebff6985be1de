"""Backward induction in floats, on whole arrays. It only rules moves out; exact arithmetic chooses among the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesdsl.model.decisions.states import Group, Move
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.scalars import Array


class _Batch(NamedTuple):
    """The moves from states that have equally many, with a row for each move and a column for each state."""

    states: Array
    prices: Array  # Its first axis is the group.
    after: Array  # Its first axis is the result, padded with a state that costs nothing.


class Screen:
    def __init__(self, moves: Sequence[Sequence[Move]], groups: Sequence[Group[int]]) -> None:
        self._moves = moves
        largest = max(abs(amount) for group in groups for amount in (*group.losses, *group.prices)) or 1
        self._losses = np.array([[amount / largest for amount in group.losses] for group in groups])
        self._prices = np.array([[amount / largest for amount in group.prices] for group in groups])
        self._weights = np.array([[weight / group.weights[-1] for weight in group.weights] for group in groups])
        counts = np.array(list(map(len, moves)))
        self._batches = [self._batch(np.flatnonzero(counts == count)) for count in range(1, counts.max() + 1)]

    def _batch(self, states: Array) -> _Batch:
        fields = [
            [(move.offer, move.is_paid_for, move.after.start, move.after.step) for move in self._moves[state]]
            for state in states.tolist()
        ]
        offers, is_paid_for, starts, steps = np.array(fields).T.copy()
        results = np.arange(max(len(move.after) for move in self._moves[-1]))[:, None, None]
        after = starts + steps * results
        prices = np.where(is_paid_for, 0.0, (self._prices[:, offers] * self._weights[:, None, states]))
        return _Batch(states, prices, np.where(after < states, after, len(self._moves)))

    def contenders(self, sizes: Sequence[float]) -> dict[int, Sequence[Move]]:
        """The moves that may be cheapest, from each state that such moves lead to, in rising order of state."""
        people = np.array(sizes)[:, None] * self._weights
        values = np.append(np.einsum("ga,gs->as", self._losses, people).min(axis=0), 0.0)
        slack = tolerances.NEAR * people.sum(axis=0) + tolerances.TINY
        costs = []
        for states, prices, after in self._batches:
            costs.append(values.take(after).sum(axis=0) + np.einsum("g,gms->ms", sizes, prices))
            values[states] = np.minimum(values[states], costs[-1].min(axis=0))
        is_reached = np.zeros(len(values), bool)
        is_reached[len(self._moves) - 1] = True
        kept: dict[int, list[Move]] = {}
        for batch, cost in zip(self._batches[::-1], costs[::-1], strict=True):
            columns = np.flatnonzero(is_reached[batch.states])
            states = batch.states[columns]
            places, near = np.nonzero(cost[:, columns] <= values[states] + slack[states])
            is_reached[batch.after[:, places, columns[near]]] = True
            for state, place in zip(states[near].tolist(), places.tolist(), strict=True):
                kept.setdefault(state, []).append(self._moves[state][place])
        return {state: kept.get(state, ()) for state in np.flatnonzero(is_reached[:-1]).tolist()}
