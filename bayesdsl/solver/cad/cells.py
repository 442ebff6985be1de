"""Walking along one variable, cell by cell."""

from collections.abc import Callable, Iterator
from copy import copy
from fractions import Fraction
from typing import Any, NamedTuple, Self

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials
from bayesdsl.solver.cad.evaluator import Evaluator, Extended
from bayesdsl.solver.cad.polynomials import Poly
from bayesdsl.solver.cad.quantities import Quantity, Ratio
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.scalars import INF, ZERO, as_typed, is_infinite

Point = Any  # Each kind of line has its own points and values; the infinities are floats in all.


class Cell(NamedTuple):
    """A stretch of the line. A walk yields single points and open stretches; runs of them make other intervals."""

    lower: Point
    upper: Point
    lower_closed: bool = False
    upper_closed: bool = False

    @staticmethod
    def at(point: Point) -> Cell:
        return Cell(point, point, True, True)

    @property
    def is_point(self) -> bool:
        return self.lower is self.upper


def joined(cells: list[Cell]) -> list[Cell]:
    """Join neighbours in a list that is in order."""
    runs: list[Cell] = []
    for cell in cells:
        if runs and runs[-1].upper is cell.lower and (runs[-1].upper_closed or cell.lower_closed):
            upper_closed = cell.upper_closed or (cell.is_point and runs[-1].upper_closed)
            runs[-1] = runs[-1]._replace(upper=cell.upper, upper_closed=upper_closed)
        else:
            runs.append(cell)
    return runs


class Line:
    """The domain of one generator. A subclass knows how to find where a factor changes sign."""

    def __init__(self, space: Space, index: int) -> None:
        self.space = space
        self.index = index
        lower, upper = (end if is_infinite(end) else self.point(as_typed(end)) for end in space.domains[index])
        self.cell = Cell(lower, upper)
        ends = [[Cell.at(end)] if space.closed[index] and not is_infinite(end) else [] for end in (lower, upper)]
        self._pending = [*ends[1], self.cell, *ends[0]]

    def walk[Result](self, decide: Callable[[Evaluator], Result]) -> Iterator[tuple[Cell, Result]]:
        """Decide each cell in turn, from the left. A cell shrinks while it is decided, until its signs are fixed."""
        for _ in range(limits.CELLS):
            if not self._pending:
                return
            self.cell = self._pending.pop()
            result = decide(Evaluator(self.space, self.sign))
            yield self.cell, result
        raise Undecided(f"the variable's range falls into more than {limits.CELLS:,} pieces")

    def within(self, cell: Cell) -> Self:
        """The same line, to be walked over one open cell."""
        other = copy(self)
        other._pending = [cell]
        return other

    def cut(self, root: Point) -> None:
        """Keep the part of the cell left of a root, and leave the rest for later."""
        self._pending += [Cell(root, self.cell.upper), Cell.at(root)]
        self.cell = Cell(self.cell.lower, root)

    def sign(self, factor: Factor) -> int:
        return self.sign_at(factor, self.cell.lower) if self.cell.is_point else self.sign_across(factor)

    def point(self, number: Fraction) -> Point:
        return number

    def sign_at(self, factor: Factor, point: Point) -> int:
        raise NotImplementedError

    def sign_across(self, factor: Factor) -> int:
        """The sign on the present cell, which is first cut at any root."""
        raise NotImplementedError

    def value_at(self, value: Quantity, point: Point) -> Point:
        raise NotImplementedError

    def compare(self, a: Point, b: Point) -> int:
        raise NotImplementedError

    def number(self, point: Point) -> Number:
        """A point or value as the rest of the program holds it. The domain's own ends are always exact."""
        is_exact = not self.space.approximate or point in self.space.domains[self.index]
        number: Number = point if is_exact else float(point)
        return number

    def limit(self, value: Extended, point: Point, rising: int) -> Point:
        """What a value tends to at an end of a cell. `rising` is the sign of its change on the way there."""
        if isinstance(value, float):
            return value
        if not isinstance(value, Ratio):
            raise Undecided("the objective holds a square root")
        top, bottom = value.top_and_bottom()
        if is_infinite(point):
            # The limit at infinity is the limit at zero after putting 1/x for x.
            degree = max(len(polynomials.coefficients(poly, self.index)) for poly in (top, bottom)) - 1
            top, bottom, point = self._reversed(top, degree), self._reversed(bottom, degree), self.point(ZERO)
        signs = Evaluator(self.space, lambda factor: self.sign_at(factor, point))
        variable = self.space.ring.gens[self.index]
        while bottom and signs.sign(Ratio.of(self.space, bottom)) == 0:
            if signs.sign(Ratio.of(self.space, top)) != 0:
                return INF * rising
            top, bottom = top.diff(variable), bottom.diff(variable)  # L'Hôpital's rule.
        if not bottom:
            raise Undecided("a limit could not be found")
        return self.value_at(signs.divide(Ratio.of(self.space, top), Ratio.of(self.space, bottom)), point)

    def _reversed(self, poly: Poly, degree: int) -> Poly:
        at = self.index
        return poly.ring({(*power[:at], degree - power[at], *power[at + 1 :]): value for power, value in poly.items()})
