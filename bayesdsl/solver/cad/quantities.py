"""Exact values in a space: ratios of polynomials, and sums of those with square roots."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad.polynomials import Poly, times
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.symbolic.scalars import ONE, ZERO


class Ratio:
    """scale * rest * the product of `powers`. Factors stay apart for as long as they can, since signs need them."""

    def __init__(self, space: Space, scale: Fraction, powers: dict[Factor, int] | None = None, rest: Poly = None):
        self.space = space
        self.scale = scale
        self.powers = {factor: power for factor, power in powers.items() if power} if powers and scale else {}
        self.rest = rest if scale else None  # Not yet factorised; None stands for 1.

    @staticmethod
    def of(space: Space, poly: Poly) -> Ratio:
        """One object for each polynomial, so that what is learnt of it is kept."""
        found: Ratio | None = space.memory.get(key := (Ratio.of, poly))
        if found is None:
            found = Ratio(space, Fraction(int(poly.LC))) if poly.is_ground else Ratio(space, ONE, rest=poly)
            space.memory[key] = found
        return found

    @cached_property
    def factored(self) -> Ratio:
        if self.rest is None:
            return self
        scale, powers = self.space.factorise(self.rest)
        return Ratio(self.space, self.scale * scale, _merged(self.powers, powers))

    @cached_property
    def key(self) -> Hashable:
        return self.factored.scale.as_integer_ratio(), frozenset(self.factored.powers.items())

    @property
    def constant(self) -> Fraction | None:
        return None if self.factored.powers else self.factored.scale

    def expanded(self, taken_out: dict[Factor, int]) -> Poly:
        """The polynomial that is left, but for the scale, when some powers are taken out."""
        poly = self.space.ring.one if self.rest is None else self.rest
        for factor, power in _merged(self.powers, taken_out, -1).items():
            if power * max(factor.degrees.values()) > limits.DEGREE:
                raise Undecided(f"the degree is above {limits.DEGREE}")
            for _ in range(power):
                poly = times(poly, factor.poly)
        return poly

    def top_and_bottom(self) -> tuple[Poly, Poly]:
        below = {factor: power for factor, power in self.factored.powers.items() if power < 0}
        scale = self.factored.scale
        top, bottom = self.factored.expanded(below), Ratio(self.space, ONE).expanded(below)
        return top * scale.numerator, bottom * scale.denominator

    def plus(self, other: Ratio) -> Ratio:
        if not (self.scale and other.scale):
            return self if self.scale else other
        shared = {
            factor: min(self.powers.get(factor, 0), other.powers.get(factor, 0))
            for factor in self.powers | other.powers
        }
        whole = lcm(self.scale.denominator, other.scale.denominator)
        total = self.expanded(shared) * int(self.scale * whole) + other.expanded(shared) * int(other.scale * whole)
        return Ratio.of(self.space, total).times(Ratio(self.space, Fraction(1, whole), shared))

    def times(self, other: Ratio) -> Ratio:
        if self.rest is not None and other.rest is not None:
            return self.factored.times(other)
        rest = other.rest if self.rest is None else self.rest
        return Ratio(self.space, self.scale * other.scale, _merged(self.powers, other.powers), rest)

    def raised(self, exponent: int) -> Ratio:
        powers = {factor: power * exponent for factor, power in self.factored.powers.items()}
        if abs(exponent) * (self.factored.scale.numerator * self.factored.scale.denominator).bit_length() > 100_000:
            raise Undecided("the numbers grow too long")
        return Ratio(self.space, self.factored.scale**exponent, powers)


def _merged(first: dict[Factor, int], second: dict[Factor, int], weight: int = 1) -> dict[Factor, int]:
    merged = dict(first)
    for factor, power in second.items():
        merged[factor] = merged.get(factor, 0) + weight * power
    return merged


class Surd:
    """plain + multiple * sqrt(radicand), for a positive radicand.

    Roots are ranked in the order of their first use, and all three parts hold only roots of lower rank.
    """

    def __init__(self, plain: Quantity, multiple: Quantity, radicand: Quantity) -> None:
        self.plain = plain
        self.multiple = multiple
        self.radicand = radicand
        self.space: Space = radicand.space
        ranks: dict[Hashable, int] = self.space.memory.setdefault(Surd, {})
        self.rank = ranks.setdefault(radicand.key, len(ranks))

    @cached_property
    def key(self) -> Hashable:
        return self.plain.key, self.multiple.key, self.rank

    @property
    def root_term_squared(self) -> Quantity:
        """The square of multiple * sqrt(radicand)."""
        return multiply(multiply(self.multiple, self.multiple), self.radicand)

    @cached_property
    def norm(self) -> Quantity:
        """Its product with its conjugate, which is free of this root."""
        return subtract(multiply(self.plain, self.plain), self.root_term_squared)


Quantity = Ratio | Surd


def square_root(radicand: Quantity) -> Quantity:
    space, outside = radicand.space, ONE
    if isinstance(radicand, Ratio):
        scale = radicand.factored.scale
        inside, outside = scale.numerator * scale.denominator, Fraction(1, scale.denominator)
        for divisor in range(2, 100):
            while inside % divisor**2 == 0:
                inside, outside = inside // divisor**2, outside * divisor
        radicand = Ratio(space, Fraction(inside), radicand.factored.powers)
        if radicand.constant == 1:
            return Ratio(space, outside)
    return Surd(Ratio(space, ZERO), Ratio(space, outside), radicand)


def _surd(plain: Quantity, multiple: Quantity, radicand: Quantity) -> Quantity:
    return plain if isinstance(multiple, Ratio) and not multiple.scale else Surd(plain, multiple, radicand)


def _aligned(a: Quantity, b: Quantity) -> tuple[Quantity, Quantity, Quantity, Quantity, Quantity]:
    """Both quantities as plain part and multiple of the highest root in either, and that root's radicand."""
    top = max((each for each in (a, b) if isinstance(each, Surd)), key=lambda each: each.rank)

    def parts(x: Quantity) -> tuple[Quantity, Quantity]:
        return (x.plain, x.multiple) if isinstance(x, Surd) and x.rank == top.rank else (x, Ratio(x.space, ZERO))

    return *parts(a), *parts(b), top.radicand


def add(x: Quantity, y: Quantity) -> Quantity:
    if isinstance(x, Ratio) and isinstance(y, Ratio):
        return x.plus(y)
    a, b, c, d, radicand = _aligned(x, y)
    return _surd(add(a, c), add(b, d), radicand)


def multiply(x: Quantity, y: Quantity) -> Quantity:
    if isinstance(x, Ratio) and isinstance(y, Ratio):
        return x.times(y)
    a, b, c, d, radicand = _aligned(x, y)
    plain = add(multiply(a, c), multiply(multiply(b, d), radicand))
    return _surd(plain, add(multiply(a, d), multiply(b, c)), radicand)


def scaled(x: Quantity, factor: Fraction | int) -> Quantity:
    return multiply(x, Ratio(x.space, Fraction(factor)))


def subtract(x: Quantity, y: Quantity) -> Quantity:
    return add(x, scaled(y, -1))


def polynomial_at(coefficients: Sequence[Poly], x: Quantity) -> Quantity:
    """The coefficients come lowest power first."""
    value: Quantity = Ratio(x.space, ZERO)
    for coefficient in reversed(coefficients):
        value = add(multiply(value, x), Ratio.of(x.space, coefficient))
    return value
