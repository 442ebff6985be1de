"""Integer polynomials: taking them apart, and proving their sign on a box.

Signs come from Bernstein coefficients: a polynomial on a box lies between the least and the greatest of them. Source:
the manual of Scilab's Global Optimization toolbox.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from sympy import ZZ
from sympy.polys.rings import PolyRing

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.symbolic.formula import ANY_SIGN, Domain
from bayesdsl.symbolic.scalars import as_typed, is_infinite, sign

Poly = Any  # SymPy's PolyElement: a dictionary from exponents to coefficients.


@cache
def ring_of(size: int) -> Any:
    """Generators are numbered, so that no user's text reaches SymPy."""
    return PolyRing([f"x{index}" for index in range(max(size, 1))], ZZ)


def times(a: Poly, b: Poly) -> Poly:
    if len(a) * len(b) > limits.TERM_PAIRS:
        raise Undecided("the formulas grow too long")
    return a * b


def degrees(poly: Poly) -> dict[int, int]:
    """The degree in each generator that occurs."""
    return {index: top for index, top in enumerate(map(max, zip(*poly, strict=True))) if top}


def coefficients(poly: Poly, index: int) -> list[Poly]:
    """The polynomial's coefficients in one generator, lowest power first."""
    found = [poly.ring.zero for _ in range(1 + max((exponents[index] for exponents in poly), default=0))]
    for exponents, coefficient in poly.items():
        found[exponents[index]][(*exponents[:index], 0, *exponents[index + 1 :])] = coefficient
    return found


def grouped(poly: Poly, indices: Sequence[int]) -> dict[tuple[int, ...], Poly]:
    """The coefficient of each product of powers of some generators."""
    found: dict[tuple[int, ...], Poly] = {}
    for exponents, coefficient in poly.items():
        others = tuple(0 if index in indices else each for index, each in enumerate(exponents))
        powers = tuple(exponents[index] for index in indices)
        found[powers] = found.get(powers, poly.ring.zero) + poly.ring({others: coefficient})
    return found


def pseudo_remainder(poly: Poly, divisor: Poly, index: int) -> tuple[Poly, int]:
    """The remainder in one generator, and how many times it was multiplied by the divisor's leading coefficient."""
    leading, scalings = coefficients(divisor, index)[-1], 0
    while poly and (gap := poly.degree(index) - divisor.degree(index)) >= 0:
        poly = times(poly, leading) - times(divisor, coefficients(poly, index)[-1]) * poly.ring.gens[index] ** gap
        scalings += 1
    return poly, scalings


def factorised(poly: Poly) -> tuple[int, list[Poly]]:
    """A whole number and factors, with repeats, whose product is the polynomial.

    The factors are irreducible unless that would take long to find out, which no caller relies on.
    """
    content, poly = poly.primitive()
    if poly.LC < 0:
        content, poly = -content, -poly
    common = tuple(map(min, zip(*poly, strict=True)))
    factors = [generator for generator, power in zip(poly.ring.gens, common, strict=True) for _ in range(power)]
    if factors:
        poly = poly.quo_term((common, 1))
    return int(content), factors if poly.is_ground else factors + _split(poly)


def _has_no_rational_root(quadratic: Poly, index: int) -> bool:
    """Proved if, at some whole numbers for the other generators, the discriminant is not a square."""
    parts = [0, 0, 0]
    for exponents, coefficient in quadratic.items():
        others = ((101 + 6 * at) ** power for at, power in enumerate(exponents) if power and at != index)
        parts[exponents[index]] += int(coefficient) * math.prod(others)
    discriminant = parts[1] ** 2 - 4 * parts[0] * parts[2]
    return discriminant < 0 or math.isqrt(discriminant) ** 2 != discriminant


def _split(poly: Poly) -> list[Poly]:
    """SymPy's own factoring is slow in many variables, and ours are mostly of degree one in each."""
    present = degrees(poly)
    index = min(present, key=present.__getitem__)
    factors = []
    smallest = min(filter(None, coefficients(poly, index)), key=len)
    for candidate in factorised(smallest)[1] if len(smallest) > 1 else []:
        quotient, remainder = divmod(poly, candidate)
        if not remainder:
            factors.append(candidate)
            poly = quotient.copy()  # SymPy leaves a quotient with the hash that it had while it was being built.
    if present[index] == 1 or (present[index] == 2 and _has_no_rational_root(poly, index)):
        return [*factors, poly]
    if len(present) == 1 and present[index] > 24:
        _, found = poly.sqf_list()
    elif len(present) == 1 or (len(poly) <= 60 and len(present) <= 8 and sum(present.values()) <= 24):
        _, found = poly.factor_list()
    else:
        found = [(poly, 1)]
    return factors + [factor if factor.LC > 0 else -factor for factor, power in found for _ in range(power)]


@cache
def _end_weights(domain: Domain, degree: int) -> list[list[int]]:
    """Row k holds the coefficients that x^k gets when t from 0 to infinity is mapped onto the domain."""
    if is_infinite(domain.lower) or is_infinite(domain.upper):
        start = as_typed(domain.upper if is_infinite(domain.lower) else domain.lower)
        top = (start.numerator, start.denominator * (-1 if is_infinite(domain.lower) else 1))
        bottom = (start.denominator, 0)
    else:
        lower, upper = map(as_typed, domain)
        top = (lower.numerator * upper.denominator, upper.numerator * lower.denominator)
        bottom = (lower.denominator * upper.denominator,) * 2
    rows = []
    for power in range(degree + 1):
        row = [1]
        for constant, slope in [top] * power + [bottom] * (degree - power):
            row = [constant * a + slope * b for a, b in zip([*row, 0], [0, *row], strict=True)]
        rows.append(row)
    return rows


def signs_on_box(
    poly: Poly, domains: Sequence[Domain], closed: Sequence[bool], known: dict[Poly, frozenset[int]]
) -> frozenset[int]:
    """Signs that the polynomial may take; never too few.

    It is written as a sum of terms that are positive inside the domain of one variable. If their coefficients
    agree in sign, so does the sum.
    """
    if poly.is_ground:
        return frozenset([sign(int(poly.LC))])
    if poly not in known:
        known[poly] = _signs_by_parts(poly, domains, closed, known)
    return known[poly]


def _signs_by_parts(
    poly: Poly, domains: Sequence[Domain], closed: Sequence[bool], known: dict[Poly, frozenset[int]]
) -> frozenset[int]:
    index, degree = next(iter(degrees(poly).items()))
    lower, upper = domains[index]
    parts = coefficients(poly, index)
    if degree > 40 or len(known) > 20_000:
        return ANY_SIGN
    if is_infinite(lower) and is_infinite(upper):
        if any(parts[1::2]):
            return ANY_SIGN
        reached = [0]
    else:
        columns = zip(*_end_weights(domains[index], degree), strict=True)
        parts = [
            sum((part * weight for part, weight in zip(parts, column, strict=True) if weight), poly.ring.zero)
            for column in columns
        ]
        reached = [] if not closed[index] else [0] if is_infinite(lower) or is_infinite(upper) else [0, -1]
    seen: list[frozenset[int]] = []
    possible: frozenset[int] = frozenset()
    for part in parts:
        seen.append(signs_on_box(part, domains, closed, known))
        possible |= seen[-1]
        if possible >= {-1, 1}:
            return ANY_SIGN
    never_zero = any(0 not in signs for signs in seen) and all(0 not in seen[end] for end in reached)
    return possible - {0} if never_zero else possible
