"""Drawing people with replacement, when they stand in rows that may each hold many."""

from typing import TYPE_CHECKING

import numpy as np

from bayesdsl import limits
from bayesdsl.symbolic.scalars import Array

if TYPE_CHECKING:
    from numpy.random import Generator

_CROWD = 2_000  # From this many people in a row, they are no longer drawn one by one.


class Resampler:
    """For one class of people, with so many in each row."""

    def __init__(self, people: Array) -> None:
        self._is_crowd = people >= _CROWD
        self._crowds = people[self._is_crowd]
        self._ends = np.concatenate([[0], np.cumsum(people * ~self._is_crowd)])
        self.singles = int(self._ends[-1])
        self.everyone = int(people.sum())
        limits.RESAMPLED_PEOPLE.check(self.singles)

    def running(self, size: int, generator: Generator) -> tuple[Array, Array]:
        """In each resample, how many draws fall in the first 0, 1, 2... rows, and how many people there get none."""
        offsets = np.arange(size) * self.singles
        if len(self._crowds):
            draws = generator.multinomial(self.everyone, np.array([*self._crowds, self.singles]) / self.everyone, size)
            picks = generator.integers(self.singles or 1, size=draws[:, -1].sum()) + offsets.repeat(draws[:, -1])
        else:
            picks = generator.integers(self.singles or 1, size=(size, self.singles)) + offsets[:, None]
        times = np.bincount(picks.ravel(), minlength=size * self.singles).reshape(size, self.singles)
        drawn, left_out = (_running(each).take(self._ends, axis=1) for each in (times, times == 0))
        if not len(self._crowds):
            return drawn, left_out
        in_rows = np.zeros((2, size, len(self._is_crowd)), np.int64)
        in_rows[..., self._is_crowd] = draws[:, :-1], self._missed(draws[:, :-1], generator)
        return drawn + _running(in_rows[0]), left_out + _running(in_rows[1])

    def _missed(self, draws: Array, generator: Generator) -> Array:
        """How many of a crowd so many draws miss. That has the occupancy distribution, which is all but normal."""
        rate = draws / self._crowds
        mean = self._crowds * np.exp(-rate)
        missed: Array = generator.normal(mean, np.sqrt(mean * (1 - (1 + rate) * np.exp(-rate)))).round()
        return missed


def _running(times: Array) -> Array:
    totals = np.zeros((len(times), times.shape[1] + 1), np.int64)
    np.cumsum(times, axis=1, out=totals[:, 1:])
    return totals
