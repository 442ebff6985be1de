"""The moves of solving a comparison by hand, made with the solver's own normal forms and proofs of sign.

Each gives a condition that is true at just the same points, strictly inside the unknowns' domains.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import NamedTuple, cast

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials, quantities
from bayesdsl.solver.cad.quantities import Ratio
from bayesdsl.solver.cad.space import parts_where
from bayesdsl.solver.deciding import holds_inside, proved_sign, simplified
from bayesdsl.solver.inverting import applied, logarithm_of, undone
from bayesdsl.solver.simplifying.shortness import length
from bayesdsl.solver.simplifying.tidying import as_ratios, is_opaque, tidy
from bayesdsl.solver.simplifying.writing import Writer, plain_sign
from bayesdsl.solver.solving import solve
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import (
    NON_NEGATIVE,
    REALS,
    RELATIONS,
    Condition,
    Formula,
    Function,
    Node,
    Number,
    Relation,
    Symbol,
    Truth,
    all_of,
    any_of,
    compare,
    divide,
    exchanged,
    is_rounded,
    negate,
    power,
    product,
    substitute,
    symbol,
    turned,
)
from bayesdsl.symbolic.functions import exp, log, sqrt
from bayesdsl.symbolic.printing import spread_out, written
from bayesdsl.symbolic.scalars import HALF, INF, ONE, ZERO, Undefined, is_infinite

_SIGNS: dict[int, Relation] = {1: ">", -1: "<", 0: "=="}


class Move(NamedTuple):
    """Moves with one `reason` make one step, with all their operands in the place of its {}."""

    result: Truth
    reason: str
    operand: str = ""


def _possible(cases: Iterable[tuple[Truth, Truth]]) -> Truth:
    """Each case that can occur, with what follows in it."""
    return any_of(all_of([when, then]) for when, then in cases if not holds_inside(negate(when)))


def _signs_of(value: Number, follows: Callable[[int], Truth]) -> Truth:
    return _possible((simplified(compare(relation, value, ZERO)), follows(side)) for side, relation in _SIGNS.items())


def _scaled_by_sign(relation: Relation, left: Number, right: Number) -> dict[int, Truth]:
    """The new comparison, for each sign of the number that both sides were multiplied or divided by."""
    return {1: compare(relation, left, right), -1: compare(turned(relation), left, right)}


def _difference(comparison: Condition) -> Ratio:
    """Left less right."""
    return as_ratios([Formula.of("-", *comparison.args)])[0]


def _divides(node: Node) -> bool:
    if node.op == "^":
        return isinstance(node.args[1], Fraction) and node.args[1] < 0
    return node.op == "/" and (isinstance(node.args[1], Formula) or node.args[1] == 0)


def _divisors(value: object) -> list[Number]:
    """Those inside a function are that function's affair."""
    if not isinstance(value, Node) or (isinstance(value, Formula) and is_opaque(value)):
        return []
    own = [value.args[value.op == "/"]] if _divides(value) else []
    return list(dict.fromkeys([*own, *(each for arg in value.args for each in _divisors(arg))]))


def open_kink(comparison: Condition) -> Move | None:
    if not (kinks := parts_where(lambda node: node.op in ("min", "max", "abs", "pick"), [comparison])):
        return None
    kink = kinks[-1]
    if kink.op == "pick":
        first, options = kink.args[0], kink.args[1:]
    else:
        options = (kink.args[0], -kink.args[0]) if kink.op == "abs" else kink.args
        first = compare("<=" if kink.op == "min" else ">=", *options)
    a, b = (substitute(comparison, {kink: option}) for option in options)
    stand_in = symbol("", REALS)
    slope = derivative(substitute(comparison.args[0] - comparison.args[1], {kink: stand_in}), stand_in)
    if kink.total and comparison.op not in ("==", "!=") and not isinstance(slope, Formula | Undefined) and slope:
        both = ((slope > 0) == (1 in RELATIONS[comparison.relation])) == (kink.op == "min")
        which = f"It holds for the {'smaller' if kink.op == 'min' else 'greater'} of two numbers just when it holds for"
        return Move((all_of if both else any_of)([a, b]), f"{which} {'both' if both else 'either'}.")
    first = simplified(first) if kink.total else first
    return Move(
        _possible([(first, a), (negate(first), b)]),
        "Take cases, by whether {}, and keep those that can hold.",
        written(first),
    )


def clear_denominators(comparison: Condition) -> Move | None:
    if not (divisors := _divisors(comparison)):
        return None
    sides = as_ratios(comparison.args)
    writer = Writer(sides[0].space)
    common = writer.denominator(sides[0])
    common = common.times(writer.denominator(sides[1].times(common)))
    left, right = (writer.number(side.times(common)) for side in sides)
    multiplier = writer.number(common)
    results = _scaled_by_sign(comparison.relation, left, right) | {0: False}
    doubtful = [divisor for divisor in divisors if not proved_sign(divisor)]
    if not doubtful and (side := proved_sign(multiplier)):
        if multiplier == 1:
            return Move(results[1], "Cancel what the top and the bottom share.")
        effect = "which is positive" if side > 0 else "which is negative, and so turn the sign round"
        return Move(results[side], f"Multiply both sides by {{}}, {effect}.", written(multiplier))
    nonzero = all_of(compare("!=", divisor, ZERO) for divisor in doubtful)
    cases = _possible(
        [(nonzero, _signs_of(multiplier, results.__getitem__)), (negate(nonzero), _at_zero(comparison, doubtful))]
    )
    return Move(cases, "Multiply both sides by {}, taking cases by its sign.", written(multiplier))


def _at_zero(comparison: Condition, divisors: Sequence[Number]) -> Truth:
    """Where a divisor is 0, the quotient is infinite or undefined."""
    if len(divisors) > 1 or not isinstance(divisors[0], Formula):
        raise Undecided("several divisors may be 0")
    return simplified(exchanged(comparison, {divisors[0]: ZERO}))


def factorise(comparison: Condition) -> Move | None:
    if _divisors(comparison):
        return None
    difference = _difference(comparison)
    factored = Writer(difference.space).number(difference)
    if difference.constant == 0:
        return Move(compare(comparison.relation, ZERO, ZERO), "Multiply out. The two sides are the same.")
    return Move(Condition.of(comparison.relation, factored, ZERO), "Bring all to one side, and factor.")


def factorise_if_possible(comparison: Condition) -> Move | None:
    factors = _difference(comparison).factored.powers
    return factorise(comparison) if sum(factors.values()) != 1 else None


def drop_signed_factors(comparison: Condition) -> Move | None:
    if comparison.args[1] != 0 or _divisors(comparison):
        return None
    whole = as_ratios(comparison.args[:1])[0].factored
    signed = {factor: each for factor, each in whole.powers.items() if len(factor.signs) == 1}
    if not signed:
        return None
    divisor = Ratio(whole.space, ONE, signed)
    divisor, writer = divisor.times(Ratio(whole.space, ONE * plain_sign(divisor))), Writer(whole.space)
    rest = writer.number(whole.times(divisor.raised(-1)))
    return Move(
        compare(comparison.relation, rest, ZERO), "Divide by {}, which is positive.", written(writer.number(divisor))
    )


class Isolating:
    """The moves that bring a variable out. `numbers` are put in afterwards, and settle signs that letters cannot."""

    def __init__(self, variable: Symbol, numbers: Mapping[Symbol, Number]) -> None:
        self.variable = variable
        self.numbers = numbers
        self._two_terms = cache(self._as_two_terms)

    def holds(self, value: object) -> bool:
        return isinstance(value, Node) and self.variable in value.symbols

    def is_done(self, comparison: Condition) -> bool:
        left, right = comparison.args
        if right is self.variable and comparison.op in ("<", "<="):  # It is the start of a < x < b.
            left, right = right, left
        return not self.holds(right) and (left is self.variable or not self.holds(left))

    def move_across(self, comparison: Condition) -> Move | None:
        left, right = comparison.args
        if (
            self.holds(right)
            or left.op not in ("+", "-")
            or left.args[0] is not self.variable
            or self.holds(left.args[1])
        ):
            return None
        bound = right - left.args[1] if left.op == "+" else left.args[1] + right
        return Move(
            compare(comparison.relation, self.variable, bound), "Move {} to the other side.", written(left.args[1])
        )

    def square_both_sides(self, comparison: Condition) -> Move | None:
        for (other, root), relation in (
            (comparison.args, comparison.relation),
            (comparison.args[::-1], turned(comparison.relation)),
        ):
            if parts_where(lambda node: node.op is sqrt, [root]) and proved_sign(root) > 0:
                squares = compare(relation, *(tidy(_squared(each)) for each in (other, root)))
                cases = [(compare(">", other, ZERO), squares), (compare("<=", other, ZERO), -1 in RELATIONS[relation])]
                return Move(_possible(cases), "Square both sides, where both are positive.")
        return None

    def _gathered(self, comparison: Condition) -> tuple[Writer, list[Formula], dict[tuple[int, ...], Ratio]] | None:
        """Left less right, as the coefficient of each product of the parts that hold the variable."""
        if _divisors(comparison):
            return None
        difference = _difference(comparison)
        poly, atoms = difference.top_and_bottom()[0], difference.space.atoms
        moving = [index for index in polynomials.degrees(poly) if self.holds(atoms[index])] if poly else []
        space, unit = difference.space, Ratio(difference.space, Fraction(1, difference.factored.scale.denominator))
        terms = {key: Ratio.of(space, each).times(unit) for key, each in polynomials.grouped(poly, moving).items()}
        return Writer(space), [atoms[each] for each in moving], terms

    def _as_two_terms(self, comparison: Condition) -> tuple[Number, Number, Number, Number] | None:
        """a, x, b and y, where a*x is compared with b*y, and a and b are free of the variable."""
        if not (found := self._gathered(comparison)) or not found[1]:
            return None
        writer, atoms, terms = found
        if len(terms) == 1:
            terms[(0,) * len(atoms)] = Ratio(writer.space, ZERO)
        if len(terms) != 2:
            return None
        high, low = sorted(terms, reverse=True)
        if any(map(min, high, low, strict=True)):
            return None
        x, y = (product(power(atom, ONE * k) for atom, k in zip(atoms, each, strict=True) if k) for each in (high, low))
        return writer.number(terms[high]), x, writer.number(quantities.scaled(terms[low], -1)), y

    def collect(self, comparison: Condition) -> Move | None:
        if not (found := self._two_terms(comparison)) or found[3] != 1:
            return None
        (a, x, b, y), relation = found, comparison.relation
        if comparison.args[0] is x and not self.holds(comparison.args[1]):
            return None
        if self._reads_better_turned(a):
            a, b, relation = tidy(-a), tidy(-b), turned(relation)
        reason = "Collect the terms in {}" + (", where Q is 1 - P." if self._has_complement(comparison) else ".")
        return Move(compare(relation, a * x, b * y), reason, written(x))

    @staticmethod
    def _reads_better_turned(multiple: Number) -> bool:
        return proved_sign(multiple) < 0 and not (isinstance(multiple, Formula) and multiple.op is log)

    def _has_complement(self, comparison: Condition) -> bool:
        return bool(self.variable.complement) and 1 - self.variable in comparison.parts()

    def divide(self, comparison: Condition) -> Move | None:
        if not (found := self._two_terms(comparison)) or comparison.args[0] is found[1] or found[3] != 1:
            return None
        (a, x, b, y), relation = found, comparison.relation
        if self._reads_better_turned(a):
            a, b, relation = tidy(-a), tidy(-b), turned(relation)
        bound = tidy(divide(b, a)) * y
        results = _scaled_by_sign(relation, x, bound)
        for value, why in ((a, ""), (substitute(a, self.numbers), " with your numbers")):
            if side := proved_sign(value):
                effect = f"positive{why}" if side > 0 else f"negative{why}, and so turn the sign round"
                return Move(results[side], f"Divide by {{}}, which is {effect}.", written(a))
        results[0] = simplified(compare(relation, ZERO, b * y))
        return Move(_signs_of(a, results.__getitem__), "Divide by {}, taking cases by its sign.", written(a))

    def undo(self, comparison: Condition) -> Move | None:
        """For a function, a root or a power that stands alone on the left."""
        (atom, level), relation = comparison.args, comparison.relation
        if not isinstance(atom, Formula) or self.holds(level) or not (atom.op == "^" or isinstance(atom.op, Function)):
            return None
        if not (found := undone(atom, level, self.variable)) or not holds_inside(compare("<", atom, INF)):
            return None
        (operand, bound), values = found, atom.op.values if isinstance(atom.op, Function) else NON_NEGATIVE
        if atom.op == "^" and not proved_sign(operand) == proved_sign(atom.args[1]) == 1:
            return None
        ends = [(end, side) for end, side in zip(values, (1, -1), strict=True) if not is_infinite(end)]
        beyond = [(simplified(compare(_SIGNS[side], level, end)), side) for end, side in ends]
        cases = [(negate(within), side in RELATIONS[relation]) for within, side in beyond]
        result = _possible(
            [(all_of(within for within, _ in beyond), compare(relation, operand, self._spelt(bound))), *cases]
        )
        if isinstance(atom.op, Function):
            return Move(result, "Undo {} on both sides. It only rises, so the order is kept.", atom.op.name)
        return Move(result, "Take the root of both sides, since {} is positive.", written(operand))

    @staticmethod
    def _spelt(bound: Number) -> Number:
        if isinstance(bound, Formula) and bound.op == "^" and isinstance(exponent := bound.args[1], Fraction):
            with suppress(Undecided):
                (base,) = as_ratios(bound.args[:1])
                if exponent.numerator == 1 and plain_sign(base) > 0:
                    return Writer(base.space).root(base, exponent.denominator)
            return Formula.of(sqrt, bound.args[0]) if exponent == HALF else bound
        return bound

    def take_logarithms(self, comparison: Condition) -> Move | None:
        if not (found := self._two_terms(comparison)):
            return None
        a, x, b, y = found

        def logarithm(part: Number) -> Number | None:
            if not isinstance(part, Formula):
                return ZERO
            if part.op == "*":
                first, second = map(logarithm, part.args)
                return None if first is None or second is None else first + second
            return logarithm_of(part) if part.op is exp or (part.op == "^" and self.holds(part.args[1])) else None

        if (left := logarithm(x)) is None or not (side := proved_sign(a)):
            return None
        if y == 1 and comparison.args[0] is not x:  # It is first put by itself.
            return None
        right, level = logarithm(y), tidy(divide(b, a))
        powers = product(each for each in spread_out(x * y, "*") if not (isinstance(each, Formula) and each.op is exp))
        if right is None or proved_sign(level) <= 0 or proved_sign(powers) <= 0:
            return None
        result = compare(
            comparison.relation if side > 0 else turned(comparison.relation), left, applied(log, level) + right
        )
        return Move(result, "Put the two positive terms on opposite sides, and take logarithms.")

    def split_product(self, comparison: Condition) -> Move | None:
        if comparison.args[1] != 0 or _divisors(comparison):
            return None
        whole = as_ratios(comparison.args[:1])[0].factored
        if sum(whole.powers.values()) < 2:
            return None
        (factor, exponent), writer = next(iter(whole.powers.items())), Writer(whole.space)
        first = writer.number(Ratio(whole.space, ONE, {factor: 1}))
        rest, relation = writer.number(whole.times(Ratio(whole.space, ONE, {factor: -exponent}))), comparison.relation

        def follows(side: int) -> Truth:
            if side == 0:
                return 0 in RELATIONS[relation]
            return compare(relation if side**exponent > 0 else turned(relation), rest, ZERO)

        cases = ((compare(each, first, ZERO), follows(side)) for side, each in _SIGNS.items())
        return Move(_possible(cases), "Take cases by the sign of {}.", written(first))

    def complete_square(self, comparison: Condition) -> Move | None:
        if not (found := self._gathered(comparison)) or found[1] != [self.variable] or max(found[2]) != (2,):
            return None
        writer, _, terms = found
        c, b, a = (terms.get((k,), Ratio(writer.space, ZERO)) for k in range(3))
        leading, centre = writer.number(a), b.times(a.raised(-1)).times(Ratio(writer.space, -HALF))
        level = writer.number(cast(Ratio, quantities.subtract(centre.raised(2), c.times(a.raised(-1)))))
        square = Formula.of("^", self.variable - writer.number(centre), 2 * ONE)
        if comparison.args[0] is square or (_is_square(comparison.args[0]) and not self.holds(comparison.args[1])):
            return None
        results = _scaled_by_sign(comparison.relation, square, level)
        if leading == 1:
            return Move(results[1], "Complete the square.")
        if side := proved_sign(leading):
            turn = "" if side > 0 else ", which is negative and so turns the sign round,"
            return Move(results[side], f"Divide by {{}}{turn} and complete the square.", written(leading))
        results[0] = compare(comparison.relation, writer.number(b) * self.variable + writer.number(c), ZERO)
        reason = "Divide by {}, taking cases by its sign, and complete the square."
        return Move(_signs_of(leading, results.__getitem__), reason, written(leading))

    def open_square(self, comparison: Condition) -> Move | None:
        (square, level), signs = comparison.args, RELATIONS[comparison.relation]
        if not _is_square(square) or self.holds(level):
            return None
        root, base = Formula.of(sqrt, level), square.args[0]
        sides = [compare(turned(comparison.relation), base, -root), compare(comparison.relation, base, root)]
        within = all_of(sides) if -1 in signs else any_of(sides)
        is_real = simplified(compare(">=", level, ZERO))
        return Move(_possible([(is_real, within), (negate(is_real), 1 in signs)]), "Take square roots, of either sign.")

    def by_its_roots(self, comparison: Condition) -> Move | None:
        solution = solve(comparison, self.variable)
        ends = [end for case in solution.cases for each in case.intervals for end in each.ends()]
        how = "numerically" if any(map(is_rounded, ends)) else "between the places where it turns"
        reason = f"No simpler form brings {self.variable.name} out. Find the roots {how}, and try the sign beside each."
        return Move(solution.as_condition(), reason)


def _squared(value: Number) -> Number:
    if isinstance(value, Formula) and value.op is sqrt:
        return cast(Number, value.args[0])
    if isinstance(value, Formula) and value.op == "*":
        return product(map(_squared, value.args))
    return power(value, 2 * ONE)


def _is_square(value: object) -> bool:
    return isinstance(value, Formula) and value.op == "^" and value.args[1] == 2


def in_short(comparison: Condition) -> Move | None:
    short = simplified(comparison)
    if isinstance(short, bool):
        return Move(short, f"{{}} {'always' if short else 'never'} holds.", written(comparison))
    if length(short) < length(comparison):
        return Move(short, "Multiply out, and cancel what both sides share.")
    return None
