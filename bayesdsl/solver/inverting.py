"""A line with other unknowns, on which the variable also lies inside functions that only rise or only fall.

The sign of a factor that holds such a function is the sign of a simpler formula: the function is undone on both
sides, or logarithms are taken. What that makes of the other unknowns, such as log(Q/P), is one more generator.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import cast

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials
from bayesdsl.solver.cad.cells import Point
from bayesdsl.solver.cad.evaluator import Evaluator, Extended
from bayesdsl.solver.cad.parametric_line import ParametricLine
from bayesdsl.solver.cad.quantities import Quantity, Ratio, scaled
from bayesdsl.solver.cad.regions import SignOf
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.solver.simplifying.tidying import tidy
from bayesdsl.solver.simplifying.writing import Writer
from bayesdsl.symbolic.formula import (
    Formula,
    Function,
    Node,
    Number,
    Symbol,
    divide,
    is_rounded,
    multiply,
    power,
    product,
    substitute,
    symbols_in,
    total,
)
from bayesdsl.symbolic.functions import exp, log, phi, sqrt, z
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import INF, ONE, Undefined, as_typed, is_infinite


def applied(function: Function, x: Number) -> Number:
    """A value that is only approximate is left spelt out, as log(0.01) is."""
    if isinstance(x, Formula) and x.op is function.inverse:
        return cast(Number, x.args[0])
    if function is phi and isinstance(x, Formula) and x.op == "negative" and x.args[0].op is z:
        return cast(Number, 1 - x.args[0].args[0])
    value = function(x)
    return Formula.of(function, x) if isinstance(x, Fraction) and is_rounded(value) else value


def logarithm_of(atom: Node) -> Number | None:
    """For an atom that is always positive, and whose logarithm is simpler."""
    if atom.op == "^":
        return multiply(atom.args[1], applied(log, atom.args[0]))
    return atom.args[0] if atom.op is exp else None


def undone(atom: Node, value: Number, variable: Symbol) -> tuple[Number, Number] | None:
    """The atom's operand, and what that is where the atom has a value. None if the atom does not only rise."""
    if atom.op == "^" and variable not in symbols_in(atom.args[1]):
        return atom.args[0], power(value, divide(ONE, atom.args[1]))
    if atom.op is sqrt:
        return atom.args[0], power(value, 2 * ONE)
    if isinstance(atom.op, Function) and atom.op.inverse:
        return atom.args[0], applied(atom.op.inverse, value)
    return None


class InvertingLine(ParametricLine):
    @property
    def _variable(self) -> Symbol:
        return self.space.symbols[self.index]

    def _moving(self, generators: Iterable[int]) -> list[int]:
        return [each for each in generators if self._variable in self.space.atoms[each].symbols]

    def _sign_of(self, value: Number) -> int:
        evaluator = Evaluator(self.space, self.sign)
        if isinstance(found := evaluator.value(value), Undefined):
            raise Undecided(found.reason)
        return evaluator.sign(found)

    def sign(self, factor: Factor) -> int:
        moving = self._moving(factor.degrees)
        if moving in ([], [self.index]):
            return super().sign(factor)
        if len(factor.signs) == 1:
            return min(factor.signs)
        terms = polynomials.grouped(factor.poly, moving)
        if len(terms) == 1:  # It is the atom itself.
            terms[(0,) * len(moving)] = self.space.ring.zero
        atoms = [self.space.atoms[each] for each in moving]
        if len(terms) == 2:
            (high, a), (low, b) = ((key, Ratio.of(self.space, terms[key])) for key in sorted(terms, reverse=True))
            if not (side := self.parameters.sign(a)):
                return self._sign_of(
                    product(map(power, atoms, map(Fraction, low), strict=True))
                ) * self.parameters.sign(b)
            level = self.parameters.divide(scaled(b, -1), a)
            if (above := self._above(atoms, [x - y for x, y in zip(high, low, strict=True)], level)) is not None:
                return side * above
        inside = next(each for each in atoms if each is not self._variable)
        raise Undecided(f"{self._variable.name} cannot be brought out of {written(inside)}")

    def _above(self, atoms: Sequence[Formula], powers: Sequence[int], level: Quantity) -> int | None:
        """The sign of a product of powers of atoms, less a level that does not move."""
        number, (atom, *others) = Writer(self.space).number(level), atoms
        if not others and powers == [1] and undone(atom, ONE, self._variable):
            for end, side in zip(self.space.domains[self.space.index[atom]], (1, -1), strict=True):
                if not is_infinite(end) and self.parameters.compare(level, self.point(as_typed(end))) != side:
                    return side
            operand, bound = cast(tuple[Number, Number], undone(atom, number, self._variable))
            direction = self._sign_of(atom.args[1]) if atom.op == "^" else 1
            return direction * self._sign_of(operand - bound) if direction else self._sign_of(1 - number)
        logarithms = [each for each in map(logarithm_of, atoms) if each is not None]
        if len(logarithms) < len(atoms):
            return None
        if self.parameters.sign(level) <= 0:
            return 1
        if others and all(each.op == "^" and each.args[1] is atom.args[-1] for each in atoms):  # a^n/b^n is (a/b)^n.
            base = tidy(product(power(each.args[0], ONE * k) for each, k in zip(atoms, powers, strict=True)))
            is_inverse = isinstance(base, Formula) and base.op == "/" and base.args[0] == 1
            side, base = (-1, base.args[1]) if is_inverse else (1, base)
            return self._sign_of(side * atom.args[1] * applied(log, base) - applied(log, number))
        return self._sign_of(
            total(map(multiply, map(Fraction, powers), logarithms, strict=True)) - applied(log, number)
        )

    def value_at(self, value: Quantity, point: Point) -> Point:
        writer = Writer(self.space)
        found = self.parameters.value(substitute(writer.number(value), {self._variable: writer.number(point)}))
        if isinstance(found, Undefined):
            raise Undecided("a limit could not be found")
        return found

    def limit(self, value: Extended, point: Point, rising: int) -> Point:
        """Each function is continuous, even at an infinite end."""
        found = value if isinstance(value, float) else self.value_at(value, point)
        return INF * rising if is_infinite(found) and not isinstance(value, float) else found


def line_with_parameters(space: Space, variable: Symbol, signs: SignOf) -> ParametricLine:
    kind = InvertingLine if any(variable in atom.symbols for atom in space.opaque) else ParametricLine
    return kind(space, space.index[variable], signs)
