"""Functions that move in steps: where a number falls among sorted points, and a share looked up by that place."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bayesdsl.symbolic.formula import UNIT, Formula, Function, Node, Number
from bayesdsl.symbolic.scalars import (
    INF,
    ZERO_OVER_ZERO,
    Real,
    Scalar,
    Undefined,
    as_read,
    is_infinite,
    to_float,
)


class Place(Function):
    """How many of the sorted, distinct `points` are below x, or with `inclusive` at or below it.

    `exact` holds the points as fractions where floats cannot. With `only_at_points`, the rank is undefined
    between one point and the next.
    """

    def __init__(self, points: Any, inclusive: bool, exact: Sequence[Real] | None, only_at_points: bool) -> None:
        self.points = points
        self.inclusive = inclusive
        self.exact = exact
        self.only_at_points = only_at_points

    def point(self, index: int) -> Real:
        if self.exact is not None:
            return self.exact[index]
        return as_read(float(self.points[index]))

    def of_number(self, x: Real) -> Scalar:
        if self.only_at_points and is_infinite(x):  # An open band's edge is no one's score.
            return Fraction(len(self.points) * (x > 0))
        index = int(self.points.searchsorted(to_float(x)))
        x = as_read(x)
        on_point = index < len(self.points) and self.point(index) == x
        if self.only_at_points and not on_point:
            return Undefined("the cut falls inside a band")
        # A fraction can round to the same float as a point and still lie just above it.
        passed = index < len(self.points) and self.point(index) < x
        return Fraction(index + (passed or (on_point and self.inclusive)))

    def of_array(self, x: Any) -> Any:
        import numpy

        ranks = self.points.searchsorted(x, side="right" if self.inclusive else "left")
        if not self.only_at_points:
            return numpy.where(numpy.isnan(x), numpy.nan, ranks)
        ranks = numpy.where(numpy.isin(x, self.points), ranks, numpy.nan)
        return numpy.where(numpy.isinf(x), len(self.points) * (x > 0), ranks)


class Rank(Place):
    """The place of a cut among a scale's scores or edges."""

    name = "the cut "

    def __call__(self, x: Number) -> Number:
        if isinstance(x, Formula) and isinstance(x.op, PointAt) and x.op.rank is self:
            rank: Number = x.args[0]
            return rank
        return super().__call__(x)


class PointAt(Function):
    """The lowest score at a rank or above, so the cut that has that rank."""

    name = "the score at "

    def __init__(self, rank: Rank) -> None:
        self.rank = rank

    def of_number(self, x: Real) -> Scalar:
        return self.rank.point(int(x)) if x < len(self.rank.points) else INF


class Share(Function):
    """`counts[rank]` out of `whole`. A share of no one is `empty`."""

    name, values = "the share at", UNIT

    def __init__(self, counts: Any, whole: int, empty: Undefined = ZERO_OVER_ZERO) -> None:
        self.counts = counts
        self.whole = whole
        self.empty = empty

    def __call__(self, x: Number) -> Number:
        return super().__call__(x) if self.whole else self.empty

    def of_number(self, x: Real) -> Scalar:
        return Fraction(int(self.counts[int(x)]), self.whole)

    def of_array(self, x: Any) -> Any:
        import numpy

        if isinstance(x, slice):  # A run of ranks, which needs no copy.
            return self.counts[x] / self.whole
        shares = self.counts[numpy.nan_to_num(x).astype(int)] / self.whole
        return numpy.where(numpy.isnan(x), numpy.nan, shares)


def steps_in(kind: type[Function], *values: object) -> list[Node]:
    parts = (part for value in values if isinstance(value, Node) for part in value.parts())
    return list(dict.fromkeys(part for part in parts if isinstance(part.op, kind)))


def most_pieces(*values: object) -> int:
    """Of any function in these that moves in steps, other than a cut."""
    steps = (step.op for step in steps_in(Place, *values))
    return max((len(x.points) for x in steps if isinstance(x, Place) and not isinstance(x, Rank)), default=0)
