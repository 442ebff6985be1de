"""The unknowns of one problem, and the irreducible polynomials in them that have turned up."""

import operator
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from typing import Any

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials
from bayesdsl.solver.cad.polynomials import Poly
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import (
    ANY_SIGN,
    NON_NEGATIVE,
    REALS,
    Domain,
    Formula,
    Function,
    Node,
    Number,
    Symbol,
    is_rounded,
    symbols_in,
)
from bayesdsl.symbolic.functions import sqrt
from bayesdsl.symbolic.scalars import ONE, as_typed, compare, is_infinite, simplest_near
from bayesdsl.symbolic.steps.functions import Place, Share

SAMPLES = 96


def whole_exponent(node: Node) -> int | None:
    exponent = node.args[1]
    return int(exponent) if isinstance(exponent, Fraction) and exponent.denominator == 1 else None


def is_transcendental(node: Node) -> bool:
    """Whether polynomials and square roots cannot express it."""
    if node.op == "^":
        exponent = whole_exponent(node)
        return exponent is None or abs(exponent) > limits.DEGREE
    return isinstance(node.op, Function) and node.op is not sqrt and not isinstance(node.op, Place | Share)


def parts_where(test: Callable[[Node], bool], values: Iterable[object]) -> list[Any]:
    parts = (part for value in values if isinstance(value, Node) for part in value.parts())
    return list(dict.fromkeys(filter(test, parts)))


def _domain_of(atom: Formula) -> Domain:
    if isinstance(atom, Symbol):
        return atom.domain
    if isinstance(atom.op, Function):
        return atom.op.values
    return NON_NEGATIVE if atom.op == "^" and whole_exponent(atom) is None else REALS


@cache
def _sample_values(domain: Domain) -> Callable[[int], Fraction]:
    """The value that is so many thousandths of the way along a domain."""

    @cache
    def value(thousandths: int) -> Fraction:
        t = Fraction(thousandths, 1000)
        above = -1 / t if is_infinite(domain.lower) else as_typed(domain.lower)
        below = 1 / (1 - t) if is_infinite(domain.upper) else as_typed(domain.upper)
        if is_infinite(domain.lower) != is_infinite(domain.upper):
            return below + above + 1 if is_infinite(domain.lower) else above + below - 1
        return above + below if is_infinite(domain.lower) else above + t * (below - above)

    return value


@cache
def _sample_column(index: int, domain: Domain) -> tuple[list[Fraction], list[float]]:
    """Fixed, scattered values for one unknown, with plenty near the ends."""
    draw, value = random.Random(index), _sample_values(domain)
    values = [
        value(draw.choice([1, 10, 50, 950, 990, 999]) if draw.random() < 0.4 else 20 * draw.randint(1, 49))
        for _ in range(SAMPLES)
    ]
    return values, list(map(float, values))


def scattered_points(symbols: Sequence[Symbol], count: int) -> Iterator[dict[Symbol, Fraction]]:
    for place in range(count):
        yield {each: _sample_column(index, each.domain)[0][place] for index, each in enumerate(symbols)}


class Factor:
    """One irreducible polynomial. A space makes each only once, so they compare by identity."""

    def __init__(self, poly: Poly, space: Space) -> None:
        self.poly = poly
        self.space = space
        self.degrees = polynomials.degrees(poly)

    @cached_property
    def plainer(self) -> tuple[Number, Number] | None:
        """Two numbers whose difference has its sign, if it is f(x) - f(y) for a function that only rises."""
        atoms = [self.space.atoms[index] for index in self.degrees]
        function, slopes = atoms[0].op, [self.poly.coeff(self.space.ring.gens[index]) for index in self.degrees]
        if not (isinstance(function, Function) and function.inverse and self.poly.is_linear):
            return None
        if len(atoms) == 2 and atoms[1].op is function and slopes == [1, -1] and len(self.poly) == 2:
            return atoms[0].args[0], atoms[1].args[0]
        level = Fraction(-int(self.poly.const()), int(slopes[0]))
        if len(atoms) == 1 and abs(level) <= 1 and isinstance(place := function.inverse(level), Fraction):
            return atoms[0].args[0], place
        return None

    @cached_property
    def samples(self) -> dict[int, int]:
        """For each sign, a bit mask of the space's sample points at which the factor surely has it."""
        largest = max(abs(int(coefficient)) for coefficient in self.poly.values())
        terms = []
        for exponents, coefficient in self.poly.items():
            term = [int(coefficient) / largest] * SAMPLES
            for index in self.degrees:
                for _ in range(exponents[index]):
                    term = list(map(float.__mul__, term, self.space.sample_column(index)[1], strict=True))
            terms.append(term)
        masks = {-1: 0, 0: 0, 1: 0}
        for bit, values in enumerate(zip(*terms, strict=True)):
            total = sum(values)
            if abs(total) > tolerances.NEAR * sum(map(abs, values)) > 1e-200:
                masks[1 if total > 0 else -1] |= 1 << bit
        return masks

    @cached_property
    def signs(self) -> frozenset[int]:
        """The signs that it may have, going by the domains alone."""
        if len(self.poly) > 8 and self.samples[1] and self.samples[-1]:
            return ANY_SIGN
        return polynomials.signs_on_box(self.poly, self.space.domains, self.space.closed, self.space.known_signs)


def samples_in(facts: Mapping[Factor, frozenset[int]]) -> int:
    masks = (sum(factor.samples[each] for each in signs) for factor, signs in facts.items())
    return reduce(operator.and_, masks, (1 << SAMPLES) - 1)


class Space:
    """Each symbol is a generator of a polynomial ring. So is each `opaque` part, such as exp(x)."""

    def __init__(
        self,
        values: Iterable[object],
        opaque: Iterable[Formula] | None = None,
        is_closed: Callable[[Symbol], bool] = lambda symbol: symbol.reaches_ends,
        spare: int = 0,
    ) -> None:
        values = list(values)
        self.symbols = symbols_in(*values)
        self.opaque: list[Formula] = parts_where(is_transcendental, values) if opaque is None else list(opaque)
        self.atoms: list[Formula] = [*self.symbols, *self.opaque]
        self.index = {atom: index for index, atom in enumerate(self.atoms)}
        self.domains = [_domain_of(atom) for atom in self.atoms]
        self.closed = [isinstance(atom, Symbol) and is_closed(atom) for atom in self.atoms]
        self.ring = polynomials.ring_of(len(self.atoms) + spare)
        self.approximate = any(map(is_rounded, values))
        self.known_signs: dict[Poly, frozenset[int]] = {}
        self.memory: dict[object, Any] = {}  # Results that hold whatever the signs are.
        self._columns: dict[int, tuple[list[Fraction], list[float]]] = {}
        self._fractions: dict[float, Fraction] = {}
        self._factors: dict[Poly, Factor] = {}
        self._factorised: dict[Poly, tuple[Fraction, dict[Factor, int]]] = {}

    def generator(self, atom: Formula) -> Poly:
        """One that turns up on the way takes a spare place."""
        if atom not in self.index:
            if len(self.atoms) == len(self.ring.gens):
                raise Undecided("too many functions of the unknowns turn up on the way")
            self.index[atom] = len(self.atoms)
            self.atoms.append(atom)
            self.domains.append(_domain_of(atom))
            self.closed.append(False)
        return self.ring.gens[self.index[atom]]

    def fraction_for(self, x: float) -> Fraction:
        """Approximations that only rounding parts, from each other or from a simple fraction, must tie in algebra."""
        self.approximate = True
        if x not in self._fractions:
            twins = (fraction for other, fraction in self._fractions.items() if compare(x, other) == 0)
            self._fractions[x] = next(twins, None) or simplest_near(x)
        return self._fractions[x]

    def sample_column(self, index: int) -> tuple[list[Fraction], list[float]]:
        return self._columns.get(index) or _sample_column(index, self.domains[index])

    def sample_within(self, facts: Mapping[Factor, frozenset[int]]) -> None:
        """Draw the sample points again, keeping only those at which the factors have these signs."""
        kept: dict[int, list[Fraction]] = {index: [] for factor in facts for index in factor.degrees}
        for batch in range(1, limits.SAMPLE_BATCHES):
            self._use_columns({index: _sample_column(index + 1000 * batch, self.domains[index])[0] for index in kept})
            mask = samples_in(facts)
            for index, values in kept.items():
                values += (x for bit, x in enumerate(self._columns[index][0]) if mask >> bit & 1)
            if len(next(iter(kept.values()))) >= SAMPLES:
                break
        self._use_columns({index: (values * SAMPLES)[:SAMPLES] for index, values in kept.items() if values})

    def _use_columns(self, columns: Mapping[int, list[Fraction]]) -> None:
        self._columns |= {index: (values, list(map(float, values))) for index, values in columns.items()}
        for factor in self._factors.values():
            vars(factor).pop("samples", None)

    def factorise(self, poly: Poly) -> tuple[Fraction, dict[Factor, int]]:
        """A number and powers of factors whose product is the polynomial."""
        if poly.is_ground:
            return ONE * int(poly.LC), {}
        if poly not in self._factorised:
            content, found = polynomials.factorised(poly)
            powers: dict[Factor, int] = {}
            for each in found:
                if each not in self._factors:
                    self._factors[each] = Factor(each, self)
                powers[self._factors[each]] = powers.get(self._factors[each], 0) + 1
            self._factorised[poly] = Fraction(content), powers
        return self._factorised[poly]
