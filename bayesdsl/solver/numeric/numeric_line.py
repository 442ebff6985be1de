"""A line for conditions that algebra cannot solve, on which roots are found by interval arithmetic."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials
from bayesdsl.solver.cad.cells import Line, Point
from bayesdsl.solver.cad.evaluator import Evaluator, Extended
from bayesdsl.solver.cad.quantities import Quantity, Surd
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.solver.numeric.extrapolation import Trend, approach
from bayesdsl.solver.numeric.root_isolation import Scanner
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import Formula, Function, Multivariate
from bayesdsl.symbolic.scalars import ZERO, Array, Undefined, is_approximate, is_infinite, to_float


class NumericLine(Line):
    def __init__(self, space: Space, index: int) -> None:
        super().__init__(space, index)
        self._scanner = Scanner(space, index)
        self._roots: set[tuple[Factor, float]] = set()
        self._scans: dict[Factor, list[tuple[float, float, list[float], list[int]]]] = {}

    def _exact_root(self, factor: Factor) -> Fraction | None:
        if factor.degrees != {self.index: 1}:
            return None
        constant, slope = (int(each.LC) for each in polynomials.coefficients(factor.poly, self.index))
        return Fraction(-constant, slope)

    def sign_at(self, factor: Factor, point: Point) -> int:
        root = self._exact_root(factor)
        if root is not None:
            return _side(point, root)
        if (factor, point) in self._roots:
            return 0
        slack = 0 if isinstance(point, Fraction) else abs(point) * tolerances.SAME_POINT
        return int(self._scanner.signs(factor, np.array([float(point) - slack]), np.array([float(point) + slack]))[0])

    def _scan(self, factor: Factor) -> tuple[list[Point], list[int]]:
        """Roots, and the signs around them, over a stretch that holds the present cell."""
        root = self._exact_root(factor)
        if root is not None:
            return [root], [-1, 1]
        lower, upper = float(self.cell.lower), float(self.cell.upper)
        scans = self._scans.setdefault(factor, [])
        if not any(first <= lower and upper <= last for first, last, *_ in scans):
            roots, signs = self._scanner.crossings(factor, lower, upper)
            for end in self.cell[:2]:
                self._check_end(factor, end, self._beside(end, roots, signs))
            scans.append((lower, upper, roots, signs))
            self._roots.update((factor, root) for root in roots)
        return next((roots, signs) for first, last, roots, signs in scans if first <= lower and upper <= last)

    def _check_end(self, factor: Factor, end: Point, last_sign: int) -> None:
        """A root can lie between the last float and the end itself, where no scan will find it."""
        if is_approximate(end):
            return
        limit = self._factor_limit(factor, end)
        if abs(limit) > 0:
            turns = limit * last_sign < 0
        else:
            turns = Trend.of(self._scanner.balance(factor, *self._approach(end))).heads_through_zero
        if turns:
            place = f"too far towards {end}" if is_infinite(end) else f"too close to {float(end):g}"
            raise Undecided(f"the answer turns at a number {place} to work with")

    def sign_across(self, factor: Factor) -> int:
        roots, signs = self._scan(factor)
        inside = [root for root in roots if _side(root, self.cell.lower) > 0 > _side(root, self.cell.upper)]
        if inside:
            self.cut(inside[0])
        return self._beside(self.cell.lower, roots, signs)

    def value_at(self, value: Quantity, point: Point) -> Point:
        if isinstance(value, Surd):
            plain, multiple, radicand = (self.value_at(x, point) for x in (value.plain, value.multiple, value.radicand))
            return plain + multiple * math.sqrt(abs(radicand))
        if value.constant is not None:
            return value.constant
        found = float(self._scanner.values(value, np.array([float(point)]))[0][0])
        if not math.isfinite(found):
            raise Undecided(f"the value at {float(point):.4g} is too large or too small to work with")
        return found

    def limit(self, value: Extended, point: Point, rising: int) -> Point:
        found = self._limit(value, point)
        if math.isnan(found):
            raise Undecided("a limit could not be found numerically")
        with suppress(Undecided):  # Where it is continuous, the limit must tie with the value to the last digit.
            if not isinstance(value, float) and not is_infinite(point):
                there = self.value_at(value, point)
                if math.isclose(there, found, rel_tol=tolerances.FILLED, abs_tol=tolerances.NEAR * (found == 0)):
                    return there
        return found

    def _approach(self, end: Point) -> tuple[Array, Fraction]:
        """Points on the way to an end, and the origin from which to measure them."""
        start = self.cell.lower if end is self.cell.upper else self.cell.upper
        return approach(float(end), float(start)), end if isinstance(end, Fraction) else ZERO

    def _beside(self, end: Point, roots: list[Point], signs: list[int]) -> int:
        """The sign just inside one end of the cell."""
        return signs[sum(_side(root, end) < (end is self.cell.lower) for root in roots)]

    def _sign_beside(self, value: Quantity, end: Point) -> int:
        return Evaluator(self.space, lambda factor: self._beside(end, *self._scan(factor))).sign(value)

    @np.errstate(all="ignore")
    def _limit(self, value: Extended | Undefined, end: Point) -> Point:
        """From the limits of its parts or, where those leave it open, from its values on the way. NaN if unknown."""
        if isinstance(value, float | Undefined):
            return to_float(value)
        if isinstance(value, Surd):
            root = math.sqrt(abs(self._limit(value.root_term_squared, end)))
            return self._limit(value.plain, end) + (root and root * self._sign_beside(value.multiple, end))
        if value.constant is not None:
            return value.constant
        parts = [np.float64(self._factor_limit(factor, end)) ** n for factor, n in value.factored.powers.items()]
        found = to_float(value.factored.scale) * math.prod(map(float, parts))
        if math.isnan(found):
            values, errors = self._scanner.values(value, *self._approach(end))
            return Trend.of(np.where(errors < tolerances.NEAR, values, np.nan)).limit
        return abs(found) * self._sign_beside(value, end) if math.isinf(found) else found + 0.0

    @np.errstate(all="ignore")
    def _factor_limit(self, factor: Factor, end: Point) -> float:
        atoms = {index: np.float64(self._atom_limit(self.space.atoms[index], end)) for index in factor.degrees}
        largest = max(abs(int(coefficient)) for coefficient in factor.poly.values())
        terms = [
            int(coefficient) / largest * math.prod(atom ** exponents[index] for index, atom in atoms.items())
            for exponents, coefficient in factor.poly.items()
        ]
        total = float(sum(terms))
        return 0.0 if abs(total) < tolerances.SAME_POINT * sum(map(abs, terms)) else total * to_float(Fraction(largest))

    def _atom_limit(self, atom: Formula, end: Point) -> float:
        if not atom.args:
            return float(end)
        inner = [float(self._limit(Evaluator(self.space, self.sign).value(arg), end)) for arg in atom.args]
        if isinstance(atom.op, Multivariate):
            found, is_exact = float(atom.op.of_arrays(*inner)), False
        elif isinstance(atom.op, Function):
            lower, upper = map(float, atom.op.domain)
            found = float(atom.op.of_array(np.clip(inner[0], lower, upper)))
            is_exact = math.isinf(inner[0]) or atom.op.log_of_array(inner[0]) is None
        else:
            base, exponent = inner
            is_exact = base == 0 or math.isinf(base) or math.isinf(exponent)
            found = math.nan if is_exact and (base == 1 or exponent == 0) else float(np.power(base, exponent))
        # A value that merely ran out of the range of floats must not pass for zero or infinity.
        return found if is_exact or 1e-30 < abs(found) < 1e30 else math.nan

    def compare(self, a: Point, b: Point) -> int:
        return _side(a, b, tolerances.NOISE)


def _side(a: Point, b: Point, tolerance: float = tolerances.SAME_POINT) -> int:
    if (isinstance(a, float) or isinstance(b, float)) and math.isclose(a, b, rel_tol=tolerance):
        return 0
    return int(a > b) - int(a < b)
