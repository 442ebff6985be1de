"""Comparisons of degree one in a single unknown, joined by `and`. Plain reports ask these, and must not load SymPy."""

from fractions import Fraction

from bayesdsl.solver.results import Case, Interval, Solution
from bayesdsl.symbolic import multilinear, scalars
from bayesdsl.symbolic.formula import Condition, Formula, Radical, Symbol, Truth, compare
from bayesdsl.symbolic.multilinear import Polynomial
from bayesdsl.symbolic.scalars import ONE, ZERO, Real, is_infinite


def _constant_and_slope(line: Polynomial, variable: Symbol) -> tuple[Fraction, Fraction]:
    return line.get(frozenset(), ZERO), line.get(frozenset([variable]), ZERO)


def _is_above_zero(line: Polynomial | None, variable: Symbol) -> bool:
    constant, slope = _constant_and_slope(line or {}, variable)
    return all(constant + (slope and slope * end) > 0 for end in variable.domain)


def _difference(greater: object, less: object, variable: Symbol) -> Polynomial | None:
    """A line with the sign of their difference. A side may be a quotient, if its divisor is above 0 throughout."""
    (a, b), (c, d) = (x.args if isinstance(x, Formula) and x.op == "/" else (x, ONE) for x in (greater, less))
    if not all(each is ONE or _is_above_zero(multilinear.polynomial(each), variable) for each in (b, d)):
        return None
    return multilinear.polynomial(Formula.of("-", a if d is ONE else a * d, c if b is ONE else c * b))


def solve(condition: Truth, variable: Symbol) -> Solution | None:
    """None if the condition is not of that kind."""
    if not isinstance(condition, Condition):
        condition = compare("<=" if condition is True else "<", variable, variable)
    assert isinstance(condition, Condition)
    if condition.symbols != {variable} or any(isinstance(x, Radical) for part in condition.parts() for x in part.args):
        return None
    # An end is its place and a side: 0 at the place itself, 1 just above it, and -1 just below.
    lower, upper = ((end, side if is_infinite(end) else 0) for end, side in zip(variable.domain, (1, -1), strict=True))
    for part in condition.args if condition.op == "and" else [condition]:
        if not (isinstance(part, Condition) and part.op in ("<", "<=", ">", ">=")):
            return None
        greater, less = part.args if part.op in (">", ">=") else part.args[::-1]
        line = _difference(greater, less, variable)
        if line is None:
            return None
        constant, slope = _constant_and_slope(line, variable)
        is_strict = part.op in ("<", ">")
        if not slope and (constant < 0 or (is_strict and not constant)):
            return Solution(variable, ())
        if slope:
            root: Real = -constant / slope
            root = float(root) if part.approximate and root not in variable.domain else root
            if slope > 0:
                lower = max(lower, (root, 1 if is_strict else 0))
            else:
                upper = min(upper, (root, -1 if is_strict else 0))
    if lower > upper or (scalars.compare(lower[0], upper[0]) == 0 and (lower[1] or upper[1])):
        return Solution(variable, ())
    return Solution(variable, (Case(True, (Interval(lower[0], upper[0], not lower[1], not upper[1]),)),))
