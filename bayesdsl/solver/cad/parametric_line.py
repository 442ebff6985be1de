"""A line whose roots are formulas in other unknowns.

A root of degree one or two is a quantity. One of higher degree is held as its polynomial and a stretch on which that
is monotone, and the sign of another polynomial there is found from their remainders, as in the method of Cohen and
Hörmander.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from operator import countOf
from typing import NamedTuple, cast

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials, quantities
from bayesdsl.solver.cad.cells import Cell, Line, Point
from bayesdsl.solver.cad.evaluator import Evaluator, Extended
from bayesdsl.solver.cad.polynomials import Poly
from bayesdsl.solver.cad.quantities import Quantity, Ratio, Surd, polynomial_at, scaled
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.symbolic.scalars import HALF, sign


class Contradiction(Exception):
    """The signs that were supplied cannot all hold at once."""


class Algebraic(NamedTuple):
    """The one root of a factor in an open cell. The factor's sign after it is `rising`."""

    factor: Factor
    variable: int
    cell: Cell
    rising: int

    @property
    def key(self) -> Hashable:
        return self.factor, self.rising, *(getattr(end, "key", end) for end in self.cell[:2])


class AtRoot(NamedTuple):
    value: Quantity
    root: Algebraic

    @property
    def key(self) -> Hashable:
        return self.value.key, self.root.key


def _top_of_root(a: Ratio, b: Ratio, c: Ratio, rising: int) -> Quantity:
    """In the quadratic formula, over a."""
    half = scaled(b, HALF)
    spread = quantities.subtract(quantities.multiply(half, half), a.times(c))
    return quantities.subtract(scaled(quantities.square_root(spread), rising), half)


class ParametricLine(Line):
    """Whether a root lies in a cell is read from the factor's signs at the cell's ends.

    Those are signs of polynomials in the parameters alone, which `sign_of_parameter` settles.
    """

    def __init__(self, space: Space, index: int, sign_of_parameter: Callable[[Factor], int]) -> None:
        super().__init__(space, index)
        self._implied: dict[Factor, int] = {}
        self._roots: dict[Hashable, Factor] = {}
        self._signs_at_roots: dict[tuple[Factor, Hashable], int] = {}
        self.parameters = Evaluator(space, lambda factor: self._implied.get(factor) or sign_of_parameter(factor))

    def point(self, number: Fraction) -> Point:
        return Evaluator(self.space, self.sign).remembered(Ratio, self.space, number)

    def sign(self, factor: Factor) -> int:
        return super().sign(factor) if self.index in factor.degrees else self.parameters.sign_of_factor(factor)

    def _coefficients(self, poly: Poly) -> list[Ratio]:
        if (key := (polynomials.coefficients, poly, self.index)) not in self.space.memory:
            self.space.memory[key] = [Ratio.of(self.space, each) for each in polynomials.coefficients(poly, self.index)]
        found: list[Ratio] = self.space.memory[key]
        return found

    def _at(self, poly: Poly, point: Quantity) -> Quantity:
        key = (polynomial_at, poly, self.index, point.key)
        value: Quantity | None = self.space.memory.get(key)
        if value is None:
            value = self.space.memory[key] = polynomial_at(polynomials.coefficients(poly, self.index), point)
        return value

    def sign_at(self, factor: Factor, point: Point) -> int:
        if self.index not in factor.degrees:
            return self.parameters.sign_of_factor(factor)
        if isinstance(point, Algebraic):
            if (factor, point.key) not in self._signs_at_roots:
                self._signs_at_roots[factor, point.key] = self._sign_at_root(factor, point)
            return self._signs_at_roots[factor, point.key]
        if not isinstance(point, float):
            return self.parameters.sign(self._at(factor.poly, point))
        for power, coefficient in reversed(list(enumerate(self._coefficients(factor.poly)))):
            if leading := self.parameters.sign(coefficient):
                return leading * (sign(point) if power % 2 else 1)
        return 0

    def _sign_at_root(self, factor: Factor, root: Algebraic) -> int:
        if factor is root.factor:
            return 0
        if len(factor.signs) == 1:
            return min(factor.signs)
        if factor.degrees[self.index] >= root.factor.degrees[self.index]:
            rest, scalings = polynomials.pseudo_remainder(factor.poly, root.factor.poly, self.index)
            turn: int = self.parameters.sign(self._coefficients(root.factor.poly)[-1]) ** scalings
            return turn * self._beside(root).sign(Ratio.of(self.space, rest))
        # The factor has the lower degree, so its own roots are simpler, and the root is placed among those.
        inside = self.within(root.cell)
        inside._roots = {}
        for cell, found in inside.walk(lambda evaluator: inside.sign(factor)):
            side = self.sign_at(root.factor, cell.upper) * root.rising
            if side > 0 or (side == 0 and cell.is_point):
                return found
        raise Contradiction

    def _beside(self, point: Point) -> Evaluator:
        return Evaluator(self.space, lambda factor: self.sign_at(factor, point))

    def _signs_at_ends(self, factor: Factor) -> tuple[int, int]:
        return self.sign_at(factor, self.cell.lower), self.sign_at(factor, self.cell.upper)

    def sign_across(self, factor: Factor) -> int:
        degree, coefficients = factor.degrees[self.index], self._coefficients(factor.poly)
        if len(factor.signs) == 1:
            return min(factor.signs)
        left, right = self._signs_at_ends(factor)
        if degree > 2 or (degree == 2 and left * right >= 0):
            bend = self.parameters.sign(coefficients[2]) if degree == 2 else None
            if bend is None or bend * (left or right) > 0:
                # It could dip across zero and come back, so first cut the cell where it turns.
                slope = Ratio.of(self.space, factor.poly.diff(self.space.ring.gens[self.index]))
                Evaluator(self.space, self.sign).sign(slope)
                left, right = self._signs_at_ends(factor)
            elif not (left or right):
                return -bend
        if left * right < 0:
            if degree > 2 and self.parameters.sign(coefficients[-1]) == 0:
                leading = polynomials.coefficients(factor.poly, self.index)[-1]
                lower = factor.poly - leading * self.space.ring.gens[self.index] ** degree
                return Evaluator(self.space, self.sign).sign(Ratio.of(self.space, lower))
            root = Algebraic(factor, self.index, self.cell, right) if degree > 2 else self._root(factor, right)
            # Signs that put each of two roots before the other would find both again without end.
            if root.key in self._roots or countOf(self._roots.values(), factor) == degree:
                raise Contradiction
            self._roots[root.key] = factor
            self.cut(root)
        return left or right

    def _root(self, factor: Factor, rising: int) -> Quantity:
        c, b, *square = self._coefficients(factor.poly)
        if not square or self.parameters.sign(square[0]) == 0:
            self._imply(b.factored, rising)
            return self.parameters.divide(self.parameters.remembered(scaled, c, -1), b)
        return self.parameters.divide(self.parameters.remembered(_top_of_root, square[0], b, c, rising), square[0])

    def _imply(self, value: Ratio, known_sign: int) -> None:
        """A line that crosses zero has a slope of known sign, which would otherwise take a proof."""
        open_ = [factor for factor in value.powers if len(factor.signs) > 1]
        if len(open_) == 1 and value.powers[open_[0]] % 2:
            rest = Ratio(self.space, value.scale, value.powers | {open_[0]: 0})
            self._implied[open_[0]] = known_sign * self.parameters.sign(rest)

    def value_at(self, value: Quantity, point: Point) -> Point:
        if isinstance(point, Algebraic):
            return AtRoot(value, point)
        if isinstance(value, Ratio):
            return self.parameters.divide(*(self._at(poly, point) for poly in value.top_and_bottom()))
        return self._surd(value, point, self.value_at)

    def limit(self, value: Extended, point: Point, rising: int) -> Point:
        if not isinstance(value, Surd):
            return super().limit(value, point, rising)
        if isinstance(point, Algebraic):
            raise Undecided("the objective holds a square root, and turns at a root of high degree")
        return self._surd(value, point, lambda part, end: self.limit(part, end, rising))

    def _surd(self, value: Surd, point: Point, at: Callable[[Quantity, Point], Point]) -> Quantity:
        """The multiple goes under the root first, since it may grow without limit as the root shrinks."""
        plain, square = at(value.plain, point), at(value.root_term_squared, point)
        if isinstance(plain, float) or isinstance(square, float):
            raise Undecided("the objective holds a square root, and may grow without limit")
        if self.parameters.sign(square) == 0:
            return cast(Quantity, plain)
        side = Evaluator(self.space, self.sign).sign(value.multiple)
        return quantities.add(plain, scaled(quantities.square_root(square), side))

    def compare(self, a: Point, b: Point) -> int:
        if not isinstance(a, AtRoot):
            return -self.compare(b, a) if isinstance(b, AtRoot) else self.parameters.compare(a, b)
        if isinstance(b, AtRoot) and b.root is not a.root:
            raise Undecided("the objective turns at several roots of high degree")
        return self._beside(a.root).compare(a.value, b.value if isinstance(b, AtRoot) else b)
