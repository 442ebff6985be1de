"""What planning works on. A state is a number that stands for the results known so far."""

from collections.abc import Sequence
from typing import NamedTuple

from bayesdsl.symbolic.formula import Number


class Group[Money: (int, Number)](NamedTuple):
    """One class of one subgroup: what each action and each offer costs, and how many are in each state."""

    losses: Sequence[Money]
    prices: Sequence[Money]
    weights: Sequence[Money]


class Move(NamedTuple):
    """Giving an offer, which leads to a state for each of its results."""

    offer: int
    is_paid_for: bool
    after: range
