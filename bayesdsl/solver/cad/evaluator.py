"""Working out a formula on a piece of its domain on which every factor that matters keeps one sign."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from bayesdsl.solver.cad import quantities
from bayesdsl.solver.cad.quantities import Quantity, Ratio, Surd
from bayesdsl.solver.cad.space import Factor, Space, whole_exponent
from bayesdsl.symbolic import formula
from bayesdsl.symbolic.formula import (
    RELATIONS,
    Condition,
    Formula,
    Function,
    Multivariate,
    Node,
    Number,
    Radical,
    Truth,
)
from bayesdsl.symbolic.functions import phi, sqrt
from bayesdsl.symbolic.scalars import INF, ONE, ZERO, Undefined, as_typed, is_infinite, sign
from bayesdsl.symbolic.steps.functions import Place

Extended = Quantity | float  # The floats are the two infinities.
Outcome = Extended | Undefined

_ARITHMETIC = {"+": quantities.add, "-": quantities.subtract, "*": quantities.multiply}


class Evaluator:
    """It asks for no more signs than it needs, so that the domain is split no more than it must be."""

    def __init__(self, space: Space, sign_of_factor: Callable[[Factor], int]) -> None:
        self.space = space
        self.sign_of_factor = sign_of_factor
        self._values: dict[Formula, Outcome] = {}
        self._truths: dict[Condition, bool | Undefined] = {}

    def sign(self, x: Extended) -> int:
        if isinstance(x, float):
            return sign(x)
        if isinstance(x, Surd):
            plain, multiple = self.sign(x.plain), self.sign(x.multiple)
            return plain * self.sign(x.norm) if plain * multiple < 0 else plain or multiple
        result = sign(x.factored.scale.numerator)
        for factor, power in x.factored.powers.items():
            if result and (power > 0 or power % 2):
                result *= self._sign_of(factor) ** abs(power)
        return result

    def _sign_of(self, factor: Factor) -> int:
        sides = [x for each in factor.plainer or () if not isinstance(x := self.value(each), Undefined)]
        return self.compare(*sides) if len(sides) == 2 else self.sign_of_factor(factor)

    def compare(self, a: Extended, b: Extended) -> int:
        if isinstance(a, float) or isinstance(b, float):
            left, right = (x if isinstance(x, float) else 0 for x in (a, b))
            return (left > right) - (left < right)
        return self.sign(self.remembered(quantities.subtract, a, b))

    def truth(self, truth: Truth) -> bool | Undefined:
        if not isinstance(truth, Condition):
            return truth
        if truth not in self._truths:
            self._truths[truth] = self._decide(truth)
        return self._truths[truth]

    def holds(self, truth: Truth) -> bool:
        """Whether it is true. Not telling false from undefined saves splits."""
        if isinstance(truth, Condition) and truth.op in ("and", "or"):
            return (all if truth.op == "and" else any)(map(self.holds, truth.args))
        return self.truth(truth) is True

    def _decide(self, condition: Condition) -> bool | Undefined:
        if condition.op in RELATIONS:
            a, b = map(self.value, condition.args)
            if isinstance(a, Undefined):
                return a
            if isinstance(b, Undefined):
                return b
            return self.compare(a, b) in RELATIONS[condition.relation]
        decisive = condition.op == "or"
        result: bool | Undefined = not decisive
        for truth in map(self.truth, condition.args):
            if truth is decisive:
                return decisive
            result = truth if isinstance(truth, Undefined) else result
        return result

    def value(self, x: Number) -> Outcome:
        if isinstance(x, Formula):
            if x not in self._values:
                self._values[x] = self._work_out(x)
            return self._values[x]
        if isinstance(x, Radical) and not self.space.opaque and not _has_power(x.spelling):
            return self.value(x.spelling)
        if isinstance(x, Undefined) or (isinstance(x, float) and is_infinite(x)):
            return x
        return self.remembered(Ratio, self.space, self.space.fraction_for(x) if isinstance(x, float) else x)

    def divide(self, a: Quantity, b: Quantity) -> Quantity:
        """For a divisor that is known not to be zero."""
        if isinstance(b, Ratio):
            return self.remembered(quantities.multiply, a, self.remembered(Ratio.raised, b, -1))
        if self.sign(b.norm) == 0:  # The conjugate is zero, so both halves of the sum are equal.
            return self.divide(a, quantities.scaled(b.plain, 2))
        conjugate = Surd(b.plain, quantities.scaled(b.multiple, -1), b.radicand)
        return self.divide(quantities.multiply(a, conjugate), b.norm)

    def remembered(self, operation: Callable[..., Quantity], *operands: Any) -> Quantity:
        """Every piece of the domain repeats the same algebra, so it is done once."""
        key = (operation, *operands)
        result: Quantity | None = self.space.memory.get(key)
        if result is None:
            result = self.space.memory[key] = operation(*operands)
        return result

    def _atom(self, node: Formula) -> Quantity:
        return self.remembered(Ratio.of, self.space, self.space.generator(node))

    def _work_out(self, node: Formula) -> Outcome:
        if not node.args:
            return self._atom(node)
        if node.op == "pick":
            truth = self.truth(node.args[0])
            return truth if isinstance(truth, Undefined) else self.value(node.args[1 if truth else 2])
        operands: list[Extended] = []
        for operand in map(self.value, node.args):
            if isinstance(operand, Undefined):
                return operand
            operands.append(operand)
        a, b = operands[0], operands[-1]
        match node.op:
            case Place() as rank:
                return self._rank(rank, a)
            case Multivariate():
                return self._atom(node)
            case Function() as function:
                return self._function(node, function, a)
            case "min" | "max":
                return a if (self.compare(a, b) <= 0) == (node.op == "min") else b
            case "abs" | "negative":
                if node.op == "abs" and self.sign(a) >= 0:
                    return a
                return -a if isinstance(a, float) else self.remembered(quantities.scaled, a, -1)
            case "^":
                return self._power(node, a, b)
        if isinstance(a, float) or isinstance(b, float) or (node.op == "/" and self.sign(b) == 0):
            # Beside an infinity or over zero, only signs count.
            standing = (x if isinstance(x, float) else ZERO if node.op in "+-" else ONE * self.sign(x) for x in (a, b))
            return self.value(formula.apply(node.op, *standing))
        return self.divide(a, b) if node.op == "/" else self.remembered(_ARITHMETIC[node.op], a, b)

    def _power(self, node: Formula, base: Extended, exponent: Extended) -> Outcome:
        whole = whole_exponent(node)
        if isinstance(base, float) or isinstance(exponent, float):
            side = base if isinstance(base, float) else Fraction(2) ** self.compare(base, Ratio(self.space, ONE))
            power = exponent if isinstance(exponent, float) else ONE * (whole or self.sign(exponent))
            return self.value(formula.power(side if isinstance(base, float) else side * self.sign(base), power))
        if (whole is None or whole < 0) and self.sign(base) == 0:
            return self.value(formula.power(ZERO, ONE * self.sign(exponent)))
        if whole is None and self.sign(base) < 0:
            return Undefined("a fractional power of a negative number")
        if whole is None:
            constants = [x.constant for x in (base, exponent) if isinstance(x, Ratio) and x.constant is not None]
            return self.value(formula.power(*constants)) if len(constants) == 2 else self._atom(node)
        if node in self.space.index:
            return self._atom(node)
        if isinstance(base, Ratio):
            return self.remembered(Ratio.raised, base, whole)
        raised = quantities.polynomial_at([self.space.ring.zero] * abs(whole) + [self.space.ring.one], base)
        return raised if whole >= 0 else self.divide(Ratio(self.space, ONE), raised)

    def _function(self, node: Formula, function: Function, x: Extended) -> Outcome:
        if isinstance(x, float):
            return self.value(function(x))
        if isinstance(x, Ratio) and x.constant is not None and node.symbols:
            return self.value(function(x.constant))
        for end, outward in zip(function.domain, (-1, 1), strict=True):
            side = -outward if is_infinite(end) else self.compare(x, Ratio(self.space, as_typed(end)))
            if side != -outward:
                return self.value(function(end + side))
        if function is sqrt and node not in self.space.index:
            return self.remembered(quantities.square_root, x)
        if function is phi and (mirror := Formula.of(phi, -node.args[0])) in self.space.index and self.sign(x) > 0:
            # Near 1 a float cannot hold the tail, so the tail itself is made the generator.
            return self.remembered(quantities.subtract, self.remembered(Ratio, self.space, ONE), self._atom(mirror))
        return self._atom(node)

    def _rank(self, rank: Place, x: Extended) -> Outcome:
        if isinstance(x, float):
            return self.value(rank(x))

        def side_of(index: int) -> int:
            point = rank.point(index)
            return self.compare(INF * sign(point) if is_infinite(point) else Ratio(self.space, as_typed(point)), x)

        below = bisect_left(range(len(rank.points)), 0, key=side_of)
        if below < len(rank.points) and side_of(below) == 0:
            return self.value(rank(rank.point(below)))
        return Undefined("the cut falls inside a band") if rank.only_at_points else self.value(Fraction(below))


def _has_power(spelling: Node) -> bool:
    return any(part.op == "^" for part in spelling.parts())
