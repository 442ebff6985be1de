"""Turning polynomials back into formulas, in the form that a person would write."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import cast

from bayesdsl import limits
from bayesdsl.solver.cad import polynomials, quantities
from bayesdsl.solver.cad.evaluator import Extended
from bayesdsl.solver.cad.parametric_line import Algebraic, AtRoot
from bayesdsl.solver.cad.polynomials import Poly
from bayesdsl.solver.cad.quantities import Quantity, Ratio, Surd
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.solver.simplifying.shortness import Powers, is_complement, length, quotient, with_named_ratios
from bayesdsl.symbolic.formula import (
    RELATION_FOR,
    UNIT,
    Formula,
    Number,
    Relation,
    Symbol,
    Truth,
    compare,
    divide,
    exchanged,
    power,
    product,
    turned,
)
from bayesdsl.symbolic.functions import Logarithm, log, sqrt
from bayesdsl.symbolic.named_roots import root_between
from bayesdsl.symbolic.printing import short_decimal
from bayesdsl.symbolic.scalars import ONE, ZERO, Real, exact_root, sign

Term = tuple[Fraction, tuple[Number, ...]]  # A coefficient, and the things that it multiplies.


def _is_mostly_negative(factor: Factor) -> bool:
    if factor.signs >= {-1, 1}:
        return factor.samples[-1].bit_count() > 3 * factor.samples[1].bit_count()
    return -1 in factor.signs


class Writer:
    """`is_negative` lets a factor be written the way round that is positive."""

    def __init__(self, space: Space, is_negative: Callable[[Factor], bool] = _is_mostly_negative) -> None:
        self.space = space
        self._is_negative = cache(lambda factor: len(factor.poly) > 1 and is_negative(factor))
        self._terms: dict[Poly, list[Term]] = space.memory.setdefault(Writer, {})
        self._tries = 0

    def number(self, value: Extended | Algebraic | AtRoot) -> Number:
        match value:
            case float():
                return value
            case Ratio():
                return self._ratio(value.factored)
            case Algebraic():
                return self._algebraic(value)
            case AtRoot(inner, root):
                return cast(Number, exchanged(self.number(inner), {self.space.atoms[root.variable]: self.number(root)}))
        bottom = self.denominator(value)
        in_full = divide(self._surd_sum(quantities.multiply(value, bottom)), self._ratio(bottom))
        return min([in_full, *self._as_one_root(value)], key=length)

    def _as_one_root(self, value: Surd) -> Iterator[Number]:
        """With its multiple under the root, where the sign of that is plain."""
        multiple, radicand = value.multiple, value.radicand
        is_alone = isinstance(value.plain, Ratio) and not value.plain.scale
        if is_alone and isinstance(multiple, Ratio) and isinstance(radicand, Ratio) and (side := plain_sign(multiple)):
            root = self.root(multiple.raised(2).times(radicand), 2)
            yield root if side > 0 else -root

    def root(self, value: Ratio, degree: int) -> Number:
        """Of a positive ratio, with whole powers taken outside."""
        ratio = value.factored
        whole = {factor: int(each / degree) for factor, each in ratio.powers.items() if len(factor.signs) == 1}
        outside = Ratio(self.space, exact_root(abs(ratio.scale), degree) or ONE, whole)
        outside = outside.times(Ratio(self.space, ONE * plain_sign(outside)))
        inside = self._ratio(ratio.times(outside.raised(-degree)))
        if inside == 1:
            return self._ratio(outside)
        root = Formula.of(sqrt, inside) if degree == 2 else Formula.of("^", inside, Fraction(1, degree))
        scale, powers = self._as_product(outside)
        return quotient(scale, powers | {root: 1})

    def _algebraic(self, root: Algebraic) -> Number:
        """A pure power of the variable, or of its complement, is undone. Any other root is known by its polynomial."""
        poly, index = root.factor.poly, root.variable
        generator, domain = self.space.ring.gens[index], self.space.domains[index]
        for is_flipped in (False, True) if domain == UNIT else (False,) if domain.lower >= 0 else ():
            first, *between, last = polynomials.coefficients(
                poly.compose(generator, 1 - generator) if is_flipped else poly, index
            )
            if not any(between):
                found = self.root(
                    Ratio.of(self.space, -first).times(Ratio.of(self.space, last).raised(-1)), len(between) + 1
                )
                return 1 - found if is_flipped else found
        parts = polynomials.coefficients(poly, index)
        side = plain_sign(Ratio.of(self.space, parts[-1])) or 1
        coefficients = (self.number(Ratio.of(self.space, x * side)) for x in parts)
        return Formula.of(root_between, *map(self.number, root.cell[:2]), *coefficients)

    def comparison(self, factor: Factor, signs: frozenset[int]) -> Truth:
        """`factor` has one of `signs`, with its negative terms moved to the right."""
        terms = self.terms(factor.poly)
        if not any(coefficient > 0 and things for coefficient, things in terms):
            terms, signs = _scaled(terms, -ONE), frozenset(-each for each in signs)
        named = [coefficient for coefficient, things in terms if things]
        terms = _scaled(terms, 1 / abs(named[0]) if len(named) == 1 else self._shrinking(terms))
        left, right = [term for term in terms if term[0] > 0], _scaled([term for term in terms if term[0] < 0], -ONE)
        plain = compare(RELATION_FOR[signs], self._sum(left), self._sum(right))
        if len(left) != 1 or len(right) != 1:
            return plain
        return min([plain, *self._in_ratios(RELATION_FOR[signs], left[0], right[0])], key=length)

    def _in_ratios(self, relation: Relation, left: Term, right: Term) -> Iterator[Truth]:
        """One product against another, as what their named ratios must come to."""
        powers: Powers = {}
        for (_, things), side in ((left, 1), (right, -1)):
            for thing in things:
                base, each = thing.args if isinstance(thing, Formula) and thing.op == "^" else (thing, 1)
                if isinstance(each, Formula) or each % 1:
                    return
                symbol = base.args[1] if is_complement(base) else base
                if (
                    not isinstance(symbol, Symbol)
                    or self.space.closed[self.space.index[symbol]]
                    or symbol.domain.lower < 0
                ):
                    return
                powers[base] = powers.get(base, 0) + int(each) * side
        named, rest = with_named_ratios(powers)
        if named:
            side = 1 if max(named.values()) > 0 else -1
            kept = {thing: each * side for thing, each in named.items() if each * side > 0}
            moved = {thing: -each * side for thing, each in (rest | named).items() if thing not in kept}
            bound = quotient(self._size((right[0] / left[0]) ** side), moved)
            yield compare(relation if side > 0 else turned(relation), quotient(ONE, kept), bound)

    def denominator(self, value: Quantity) -> Ratio:
        if isinstance(value, Ratio):
            ratio = value.factored
            below = {factor: -each for factor, each in ratio.powers.items() if each < 0}
            bottom = Ratio(self.space, ONE * ratio.scale.denominator, below)
            flips = sum(each for factor, each in below.items() if self._is_negative(factor))
            return bottom.times(Ratio(self.space, -ONE if flips % 2 else ONE))
        first = self.denominator(value.multiple)
        return first.times(self.denominator(quantities.multiply(value.plain, first)))

    def _surd_sum(self, value: Quantity) -> Number:
        assert isinstance(value, Surd)
        root = Formula.of(sqrt, self.number(value.radicand))
        terms: list[Term] = []
        for part, things in ((value.plain, ()), (value.multiple, (root,))):
            if isinstance(part, Surd):
                terms.append((ONE, (self.number(part), *things)))
            else:
                terms += self._times(part.top_and_bottom()[0], things)
        return self._sum(terms)

    def _oriented(self, ratio: Ratio) -> tuple[Fraction, dict[Factor, list[Term]]]:
        """Each factor as a sum, the way round that reads best, and what is then left of the scale."""
        scale = ratio.scale
        sums = {factor: self.terms(factor.poly) for factor in sorted(ratio.powers, key=_reading_order)}
        for factor, terms in sums.items():
            shrink = self._shrinking(terms) * (-1 if self._is_negative(factor) else 1)
            sums[factor], scale = _scaled(terms, shrink), scale / shrink ** ratio.powers[factor]
        odd_sums = [factor for factor, terms in sums.items() if len(terms) > 1 and ratio.powers[factor] % 2]
        if scale < 0 and odd_sums:
            flipped = max(odd_sums, key=lambda factor: (len(factor.signs), ratio.powers[factor]))
            sums[flipped], scale = _scaled(sums[flipped], -ONE), -scale
        return scale, sums

    def _as_product(self, ratio: Ratio) -> tuple[Real, Powers]:
        scale, sums = self._oriented(ratio)
        powers: Powers = {}
        for factor, terms in sums.items():
            if scale < 0 and ratio.powers[factor] == 1 and len(terms) == 1:
                negated = _turned_positive((-ONE, terms[0][1]))
                if negated[0] > 0:
                    scale, terms = -scale, [negated]
            base = self._sum(terms)
            powers[base] = powers.get(base, 0) + ratio.powers[factor]
        return self._size(scale), powers

    def _ratio(self, ratio: Ratio) -> Number:
        if list(ratio.powers.values()) == [1]:
            scale, sums = self._oriented(ratio)
            spread = _scaled(next(iter(sums.values())), scale)
            if self.space.approximate or all(short_decimal(coefficient) for coefficient, _ in spread):
                return min(self._sum(spread), quotient(*self._as_product(ratio)), key=length)
        return quotient(*self._as_product(ratio))

    def _size(self, x: Fraction) -> Real:
        return float(x) if self.space.approximate and x.denominator * abs(x.numerator) > 1000 else x

    def _shrinking(self, terms: list[Term]) -> Fraction:
        """Whole coefficients that stand for approximations are absurdly long, so those are scaled down."""
        return 1 / max(abs(coefficient) for coefficient, _ in terms) if self.space.approximate else ONE

    def _sum(self, terms: list[Term]) -> Number:
        """Positive terms first, and a constant last unless something is taken from it."""
        terms = list(map(_turned_positive, terms))
        subtracts = any(coefficient < 0 and things for coefficient, things in terms)
        total: Number = ZERO
        for coefficient, things in sorted(terms, key=lambda term: (term[0] < 0, bool(term[1]) == subtracts)):
            size = self._size(abs(coefficient))
            if coefficient < 0 and total == 0 and size != 1:
                total = product([-size, *things])
            else:
                total = total - product([size, *things]) if coefficient < 0 else total + product([size, *things])
        return total

    def terms(self, poly: Poly) -> list[Term]:
        """The shortest sum that we can find for a polynomial."""
        if poly not in self._terms:
            self._terms[poly] = min(self._groupings(poly), key=self._length_either_way)
        return self._terms[poly]

    def _length_either_way(self, terms: list[Term]) -> float:
        return min(length(self._sum(_scaled(terms, side))) for side in (ONE, -ONE)) + len(terms) / 1000

    def _groupings(self, poly: Poly) -> Iterator[list[Term]]:
        atoms = self.space.atoms
        yield [
            (ONE * int(value), tuple(power(atoms[index], ONE * each) for index, each in enumerate(exponents) if each))
            for exponents, value in poly.terms()
        ]
        if len(poly) > limits.REGROUPED_TERMS or (len(poly) == 2 and poly.is_linear and sum(poly.values())):
            return
        occurrences = {index: sum(bool(each[index]) for each in poly) for index in polynomials.degrees(poly)}
        repeated = [index for index, count in occurrences.items() if count > 1]
        repeated.sort(key=poly.degree)
        # A share that stands alone beside a constant may read better as its complement.
        alone = [index for index, count in occurrences.items() if count == 1 and poly.ring.gens[index].LM in poly]
        for index in repeated[: 4 if len(poly) <= 12 else 1] + (alone if poly.const() else [])[:2]:
            self._tries += len(poly)
            if self._tries > limits.REGROUPINGS:
                return
            yield from self._in_bases(poly, index, index in repeated)

    def _in_bases(self, poly: Poly, index: int, is_repeated: bool) -> Iterator[list[Term]]:
        """By powers of one generator; and for a share, by powers of its complement, or of both (Bernstein's basis)."""
        atom, generator = self.space.atoms[index], poly.ring.gens[index]
        plain, degree = polynomials.coefficients(poly, index), poly.degree(index)
        bases = [{(k, 0): each for k, each in enumerate(plain)}] if is_repeated else []
        if self.space.domains[index] == UNIT and degree <= 12:
            flipped = polynomials.coefficients(poly.compose(generator, 1 - generator), index)
            both = {
                (k, degree - k): sum(math.comb(degree - j, k - j) * plain[j] for j in range(k + 1))
                for k in range(degree + 1)
            }
            bases = [*([both] if is_repeated else []), *bases, {(0, k): each for k, each in enumerate(flipped)}]
        for basis in bases:
            yield [
                term
                for powers, coefficient in reversed(basis.items())
                for term in self._times(
                    coefficient, tuple(power(x, ONE * k) for x, k in zip((atom, 1 - atom), powers, strict=True) if k)
                )
            ]

    def _times(self, poly: Poly, things: tuple[Number, ...]) -> list[Term]:
        """The polynomial times some things: one product, or a plain sum if there is nothing to bracket it for."""
        if not poly:
            return []
        scale, powers = self.space.factorise(poly)
        if not things and list(powers.values()) == [1]:
            return _scaled(self.terms(next(iter(powers)).poly), scale)
        for factor in sorted(powers, key=_reading_order):
            turn = -ONE if self._is_negative(factor) else ONE
            scale *= turn ** powers[factor]
            things += (power(self._sum(_scaled(self.terms(factor.poly), turn)), ONE * powers[factor]),)
        return [(scale, tuple(sorted(things, key=lambda thing: not _leads(thing))))]


def _leads(thing: Number) -> bool:
    """A symbol with a named complement, or that complement, is written first in a product."""
    return isinstance(thing, Formula) and all(symbol.complement for symbol in thing.symbols) and thing.depth <= 2


def _turned_positive(term: Term) -> Term:
    """-log(a/b) is log(b/a), and -x*(a - b) is x*(b - a)."""
    match term:
        case coefficient, (first, Formula(op="-", args=(Symbol() as a, Symbol() as b))) if coefficient < 0:
            return -coefficient, (first, b - a)
        case coefficient, (Formula(op=Logarithm(), args=(Formula(op="/", args=(a, b)),)),) if coefficient < 0:
            return -coefficient, (Formula.of(log, divide(b, a)),)
    return term


def plain_sign(value: Ratio) -> int:
    """The sign, where the domains alone settle it, and otherwise 0."""
    ratio = value.factored
    signs = (sum(factor.signs) ** abs(each) if len(factor.signs) == 1 else 0 for factor, each in ratio.powers.items())
    return sign(ratio.scale) * math.prod(signs)


def _reading_order(factor: Factor) -> tuple[int, int]:
    return min(factor.degrees), len(factor.poly)


def _scaled(terms: list[Term], scale: Fraction) -> list[Term]:
    return [(coefficient * scale, things) for coefficient, things in terms]
