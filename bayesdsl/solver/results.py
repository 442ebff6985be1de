"""What the solvers find."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesdsl.symbolic.formula import Number, Symbol, Truth, all_of, any_of, compare, substitute
from bayesdsl.symbolic.scalars import is_infinite


class Range(NamedTuple):
    lower: Number
    upper: Number


class Interval(NamedTuple):
    """With two variables, `above` has the values that the second takes at each point of this."""

    lower: Number
    upper: Number
    lower_closed: bool = True
    upper_closed: bool = True
    above: Stack | None = None

    @property
    def is_point(self) -> bool:
        return self.lower_closed and self.upper_closed and self.lower == self.upper

    @property
    def is_one_point(self) -> bool:
        """In the second variable too."""
        return self.is_point and (not self.above or [each.is_point for each in self.above.intervals] == [True])

    def contains(self, x: Number) -> Truth:
        second = self.above.contains() if self.above else True
        if self.is_point:
            return all_of([compare("==", x, self.lower), second])
        if is_infinite(self.upper) and not is_infinite(self.lower):
            return all_of([compare(">=" if self.lower_closed else ">", x, self.lower), second])
        return all_of([
            is_infinite(self.lower) or compare("<=" if self.lower_closed else "<", self.lower, x),
            is_infinite(self.upper) or compare("<=" if self.upper_closed else "<", x, self.upper),
            second,
        ])  # fmt: skip

    def with_values(self, values: Mapping[Symbol, Number]) -> Interval:
        above = self.above and Stack(self.above.variable, tuple(x.with_values(values) for x in self.above.intervals))
        return self._replace(lower=substitute(self.lower, values), upper=substitute(self.upper, values), above=above)

    def coordinates(self) -> list[Number]:
        """Of one point, or else of its lower ends."""
        return [self.lower, *(self.above.intervals[0].coordinates() if self.above else [])]

    def ends(self) -> list[Number]:
        return [*self[:2], *(end for each in (self.above.intervals if self.above else ()) for end in each.ends())]


class Stack(NamedTuple):
    variable: Symbol
    intervals: tuple[Interval, ...]

    def contains(self) -> Truth:
        return any_of(each.contains(self.variable) for each in self.intervals)


class Case(NamedTuple):
    when: Truth
    intervals: tuple[Interval, ...]


class Solution(NamedTuple):
    """The cases exclude each other, and where none holds there is no solution.

    They are written for values of the other unknowns that meet `assuming`, outside which there is none either.
    """

    variable: Symbol
    cases: tuple[Case, ...]
    assuming: Truth = True

    @property
    def in_full(self) -> list[Case]:
        return [Case(all_of([self.assuming, when]), intervals) for when, intervals in self.cases]

    def as_condition(self) -> Truth:
        cases = (all_of([when, Stack(self.variable, intervals).contains()]) for when, intervals in self.cases)
        return all_of([self.assuming, any_of(cases)])


class Optimum(NamedTuple):
    """The best value in one case of the parameters, and the places that give it or, if none does, approach it."""

    when: Truth
    best: Number
    attained: bool
    places: tuple[Interval, ...]
