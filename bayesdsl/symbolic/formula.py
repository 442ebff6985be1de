"""Formulas and conditions in unknowns, kept just as they were built.

Nothing is cancelled here, so a formula is undefined exactly where the same arithmetic on numbers would be.
Equal formulas are one object, which makes shared parts free and lets dictionaries key on them.
"""

import math
import threading
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any, ClassVar, Literal, NamedTuple, cast
from weakref import WeakValueDictionary

from bayesdsl import limits
from bayesdsl.errors import Undecided, listed
from bayesdsl.symbolic import scalars
from bayesdsl.symbolic.scalars import INF, ONE, ZERO, NearOne, Real, Scalar, Undefined, is_approximate, is_infinite

Relation = Literal["<", "<=", "==", "!=", ">=", ">"]
Operation = Literal["symbol", "+", "-", "*", "/", "^", "negative", "min", "max", "abs", "pick", "and", "or"] | Relation


class Domain(NamedTuple):
    """The numbers from `lower` to `upper`, with each finite end included."""

    lower: Real
    upper: Real

    def holds(self, x: Real) -> bool:
        return self.lower <= x <= self.upper


UNIT, NON_NEGATIVE, REALS = Domain(ZERO, ONE), Domain(ZERO, INF), Domain(-INF, INF)


class Function:
    """A function of one number that is not plain arithmetic. Subclasses say how to compute it."""

    name: str
    domain = REALS
    values = REALS
    turns: tuple[float, ...] = ()  # Where it changes between rising and falling.
    inverse: Function | None = None  # For one that only rises.
    constants: Sequence[Real] = ()  # Printed after its argument, to tell it from others of its name.

    def of_number(self, x: Real) -> Scalar:
        raise NotImplementedError

    def of_array(self, x: Any) -> Any:
        raise NotImplementedError

    def log_of_array(self, x: Any) -> Any:
        """The logarithm of a positive function whose values can be too small or large for a float."""
        return None

    def slope(self, x: Number) -> Number:
        """The derivative. A function that jumps has none, and that must spoil every argument from slopes."""
        return Undefined("a jump")

    def __call__(self, x: Number) -> Number:
        if isinstance(x, Formula):
            return Formula.of(self, x)
        if isinstance(x, Undefined):
            return x
        if not self.domain.holds(x):
            return Undefined(f"{self.name} of a number outside its domain")
        return self.of_number(x)


class Multivariate(Function):
    """A smooth function of several numbers, which is known only by working it out."""

    def of_arrays(self, *xs: Any) -> Any:
        raise NotImplementedError

    def __call__(self, x: Number, *others: Number) -> Number:
        xs = (x, *others)
        if undefined := [each for each in xs if isinstance(each, Undefined)]:
            return undefined[0]
        numbers = [scalars.to_float(each) for each in xs if not isinstance(each, Formula)]
        return float(self.of_arrays(*numbers)) if len(numbers) == len(xs) else Formula.of(self, *xs)


class Node:
    """What formulas and conditions share: an operation and its operands, which are nodes or constants."""

    __slots__ = ("__weakref__", "_parts", "approximate", "args", "depth", "op", "size", "symbols", "total")
    _made: ClassVar[WeakValueDictionary[Any, Any]] = WeakValueDictionary()
    _making = threading.RLock()  # Two threads must never make two objects for one formula.

    def __init__(self, op: Operation | Function, args: tuple[Any, ...]) -> None:
        self.op = op
        self.args = args
        inner = [arg for arg in args if isinstance(arg, Node)]
        self.symbols: frozenset[Symbol] = frozenset().union(*(node.symbols for node in inner))
        self.depth: int = 1 + max((node.depth for node in inner), default=0)
        self.size: int = 1 + sum(node.size for node in inner)
        self.approximate: bool = any(map(is_rounded, args))
        self.total: bool = op in _ALWAYS_FINITE and all(map(_is_total, args))
        self._parts: list[Node] | None = None
        limits.FORMULA_DEPTH.check(self.depth)
        if len(self.symbols) > limits.UNKNOWNS.most:
            limits.UNKNOWNS.check(sum(not each.is_estimate for each in self.symbols))
            limits.ESTIMATES.check(sum(each.is_estimate for each in self.symbols))

    @classmethod
    def of[Result](cls: type[Result], op: Operation | Function, *args: Any) -> Result:
        """The node for an operation, with nothing worked out. The functions below are the usual way in."""
        kinds: tuple[object, ...] = tuple(map(type, args))
        if NearOne in kinds:  # Two of those can be equal as floats, and still differ.
            kinds = tuple(each.complement if isinstance(each, NearOne) else type(each) for each in args)
        return _interned((op, args, kinds), cls, op, args)

    @property
    def relation(self) -> Relation:
        """For a comparison."""
        assert self.op in RELATIONS
        return self.op

    def parts(self) -> list[Node]:
        """Every node in this one, each once and after its operands."""
        if self._parts is None:
            seen: dict[Node, None] = {}
            pending: list[tuple[Node, bool]] = [(arg, False) for arg in self.args if isinstance(arg, Node)]
            while pending:
                node, ready = pending.pop()
                if ready:
                    seen[node] = None
                elif node not in seen:
                    pending.append((node, True))
                    pending.extend((arg, False) for arg in node.args if isinstance(arg, Node))
            self._parts = list(seen)
        return [*self._parts, self]


def _interned[Result](key: tuple[object, ...], make: Callable[..., Result], *arguments: Any) -> Result:
    node: Result | None = Node._made.get(key)
    if node is None:
        with Node._making:
            node = cast(Result, Node._made.setdefault(key, make(*arguments)))
    return node


class Formula(Node):
    __slots__ = ()

    def __add__(self, other: Number | int) -> Number:
        return add(self, _number(other))

    def __radd__(self, other: Number | int) -> Number:
        return add(_number(other), self)

    def __sub__(self, other: Number | int) -> Number:
        return subtract(self, _number(other))

    def __rsub__(self, other: Number | int) -> Number:
        return subtract(_number(other), self)

    def __mul__(self, other: Number | int) -> Number:
        return multiply(self, _number(other))

    def __rmul__(self, other: Number | int) -> Number:
        return multiply(_number(other), self)

    def __neg__(self) -> Number:
        return negative(self)


class Symbol(Formula):
    """An unknown. `complement` is a name for one minus it."""

    __slots__ = ("complement", "domain", "name")
    reaches_ends = False  # An unknown that is not being solved for lies strictly inside its domain.
    is_estimate = False

    def __init__(self, name: str, domain: Domain, complement: str | None = None) -> None:
        super().__init__("symbol", ())
        self.name = name
        self.domain = domain
        self.complement = complement
        self.symbols = frozenset([self])

    def name_for(self, node: Node) -> str | None:
        """What people call a small formula in this symbol, if it has a name of its own."""
        return None


class Ranged(Symbol):
    """A quantity known only to lie between two ends, which it may reach."""

    __slots__ = ()
    reaches_ends = True

    def __init__(self, name: str, domain: Domain, complement: str | None = None) -> None:
        super().__init__(name, domain, complement)
        self.approximate = any(map(is_approximate, domain))


class Condition(Node):
    __slots__ = ()


class UndefinedTruth(Undefined):
    """What a comparison with an undefined number gives."""

    __slots__ = ()


class Radical(float):
    """An irrational number that square roots can spell. In arithmetic it is an ordinary approximation."""

    spelling: Formula

    @staticmethod
    def spelt(value: float, spelling: Formula) -> Radical:
        radical = Radical(value)
        radical.spelling = spelling
        return radical


Number = Fraction | float | Undefined | Formula
Truth = bool | Undefined | Condition

_ALWAYS_FINITE = frozenset(["symbol", "+", "-", "*", "negative", "min", "max", "abs"])

# The signs of left - right at which each comparison holds.
RELATIONS: dict[Relation, frozenset[int]] = {
    "<": frozenset([-1]), "<=": frozenset([-1, 0]), "==": frozenset([0]),
    "!=": frozenset([-1, 1]), ">=": frozenset([0, 1]), ">": frozenset([1]),
}  # fmt: skip
RELATION_FOR = {signs: relation for relation, signs in RELATIONS.items()}
ANY_SIGN = frozenset([-1, 0, 1])


def turned(relation: Relation) -> Relation:
    """The comparison that says the same with its sides exchanged."""
    return RELATION_FOR[frozenset(-sign for sign in RELATIONS[relation])]


def _number(x: Number | int) -> Number:
    return Fraction(x) if isinstance(x, int) else x


def _is_total(x: object) -> bool:
    """Whether it is a finite number whatever its unknowns are."""
    return x.total if isinstance(x, Node) else not (is_infinite(x) or isinstance(x, Undefined))


def _is(x: Number, constant: int) -> bool:
    return type(x) is Fraction and x == constant


def is_rounded(x: object) -> bool:
    return x.approximate if isinstance(x, Node) else is_approximate(x) and not isinstance(x, Radical)


def symbol(name: str, domain: Domain, complement: str | None = None) -> Symbol:
    return symbol_of(Symbol, name, domain, complement=complement)


def symbol_of[SomeSymbol: Symbol](
    kind: type[SomeSymbol], name: str, domain: Domain, identity: Hashable = None, complement: str | None = None
) -> SomeSymbol:
    """The one symbol with this description. `identity` tells apart quantities that are described alike."""
    return _interned((name, domain, complement, kind, identity), kind, name, domain, complement)


def symbols_in(*values: object) -> list[Symbol]:
    """The symbols in the order in which a person would write them."""
    found = {each for value in values if isinstance(value, Node) for each in value.symbols}
    return sorted(found, key=lambda each: (each.complement is None, each.name, each.domain))


def shorthand(node: Node) -> str | None:
    return next(filter(None, (each.name_for(node) for each in node.symbols)), None) if node.size <= 5 else None


def ranges_in(*values: object) -> list[Symbol]:
    return [each for each in symbols_in(*values) if isinstance(each, Ranged)]


def has_unknowns(*values: object) -> bool:
    """Other than ranges."""
    return any(not each.reaches_ends for value in values if isinstance(value, Node) for each in value.symbols)


def need_numbers(task: str, *values: object, apart_from: Symbol | None = None) -> None:
    """Refuse a task that cannot be done with unknowns or ranges, and say which to settle."""
    if found := [each for each in symbols_in(*values) if each is not apart_from]:
        example = f"for example: at {found[0].name}={'100' if found[0].domain == NON_NEGATIVE else '.1'}"
        hint = "write one number in place of the range" if found[0].reaches_ends else example
        raise Undecided(f"{task} needs a single value for {listed(each.name for each in found)}", hint)


def _binary(op: Operation, on_scalars: Callable[[Real, Real], Scalar], a: Number, b: Number) -> Number:
    if isinstance(a, Undefined):
        return a
    if isinstance(b, Undefined):
        return b
    if isinstance(a, Formula) or isinstance(b, Formula):
        return Formula.of(op, a, b)
    return on_scalars(a, b)


def _is_negative(x: Number) -> bool:
    return isinstance(x, Fraction | float) and x < 0


def add(a: Number, b: Number) -> Number:
    if type(a) is type(b) is Fraction:
        return scalars.of_a_workable_size(a + b)
    if isinstance(a, Formula) and _is_negative(b):
        return subtract(a, -b)
    if isinstance(b, Formula) and b.op == "*" and _is_negative(b.args[0]) and not _is(a, 0):
        return subtract(a, multiply(-b.args[0], b.args[1]))
    if isinstance(b, Formula) and b.op == "negative":
        return subtract(a, b.args[0])
    return b if _is(a, 0) else a if _is(b, 0) else _binary("+", scalars.add, a, b)


def subtract(a: Number, b: Number) -> Number:
    if type(a) is type(b) is Fraction:
        return scalars.of_a_workable_size(a - b)
    if isinstance(a, Formula) and _is_negative(b):
        return add(a, -b)
    if isinstance(b, Formula):
        if _is(a, 0):
            return negative(b)
        if b.total and a is b:
            return ZERO
        if _is(a, 1) and b.op == "-" and _is(b.args[0], 1):
            return cast(Number, b.args[1])
    return a if _is(b, 0) else _binary("-", scalars.subtract, a, b)


def multiply(a: Number, b: Number) -> Number:
    if (_is(a, 0) and _is_total(b)) or (_is(b, 0) and _is_total(a)):
        return ZERO
    if isinstance(a, Formula) and not isinstance(b, Formula):
        a, b = b, a  # People write the number first.
    if type(a) is Fraction and a and isinstance(b, Formula) and b.op == "*" and type(b.args[0]) is Fraction:
        return multiply(scalars.multiply(a, b.args[0]), b.args[1])
    return b if _is(a, 1) else negative(b) if _is(a, -1) else _binary("*", scalars.multiply, a, b)


def divide(a: Number, b: Number) -> Number:
    return a if _is(b, 1) else _binary("/", scalars.divide, a, b)


def power(a: Number, b: Number) -> Number:
    return a if _is(b, 1) else _binary("^", scalars.power, a, b)


def minimum(a: Number, b: Number) -> Number:
    return a if a is b else _binary("min", min, a, b)


def maximum(a: Number, b: Number) -> Number:
    return a if a is b else _binary("max", max, a, b)


def negative(a: Number) -> Number:
    if isinstance(a, Formula):
        return cast(Number, a.args[0]) if a.op == "negative" else Formula.of("negative", a)
    return -a


def absolute(a: Number) -> Number:
    if isinstance(a, Formula):
        return Formula.of("abs", a)
    return -a if _is_negative(a) else a


def clamped(x: Number, domain: Domain) -> Number:
    x = x if is_infinite(domain.lower) else maximum(x, domain.lower)
    return x if is_infinite(domain.upper) else minimum(x, domain.upper)


def total(numbers: Iterable[Number]) -> Number:
    terms = list(numbers)
    if len(terms) < 3 or any(type(each) is not Fraction for each in terms):
        return reduce(add, terms) if terms else ZERO
    # Whole numbers add many times faster than fractions.
    ratios = [cast(Fraction, each).as_integer_ratio() for each in terms]
    unit = math.lcm(*{bottom for _, bottom in ratios})
    return scalars.of_a_workable_size(Fraction(sum(top * (unit // bottom) for top, bottom in ratios), unit))


def product(numbers: Iterable[Number]) -> Number:
    return reduce(multiply, numbers, cast(Number, ONE))


def pick(condition: Truth, if_true: Number, if_false: Number) -> Number:
    if isinstance(condition, Condition):
        return Formula.of("pick", condition, if_true, if_false)
    return Undefined(condition.reason) if isinstance(condition, Undefined) else if_true if condition else if_false


def because(reason: str, x: Number) -> Number:
    """Say in the caller's own terms why a 0/0 arose."""
    return Undefined(reason) if x is scalars.ZERO_OVER_ZERO else x


def compare(relation: Relation, a: Number, b: Number) -> Truth:
    if isinstance(a, Undefined):
        return UndefinedTruth(a.reason)
    if isinstance(b, Undefined):
        return UndefinedTruth(b.reason)
    if isinstance(a, Formula) or isinstance(b, Formula):
        return Condition.of(relation, a, b)
    return scalars.compare(a, b) in RELATIONS[relation]


def _connect(op: Operation, truths: Iterable[Truth]) -> Truth:
    """Three-valued `and` or `or`."""
    decisive = op == "or"
    kept: dict[Truth, None] = {}
    for truth in truths:
        if truth is decisive:
            return decisive
        if isinstance(truth, Condition) and truth.op == op:
            kept.update(dict.fromkeys(truth.args))
        elif not isinstance(truth, bool):
            kept[truth] = None
    if len(kept) > 1 and any(isinstance(truth, Condition) for truth in kept):
        return Condition.of(op, *kept)
    return next(iter(kept), not decisive)


def all_of(truths: Iterable[Truth]) -> Truth:
    return _connect("and", truths)


def any_of(truths: Iterable[Truth]) -> Truth:
    return _connect("or", truths)


def negate(truth: Truth) -> Truth:
    """Negation goes straight to the comparisons, so that no condition ever holds a `not`."""
    if not isinstance(truth, Condition):
        return truth if isinstance(truth, Undefined) else not truth
    negated: dict[Node, Truth] = {}
    for node in truth.parts():
        if node.op in ("and", "or"):
            others = (negated.get(arg, arg) for arg in node.args)
            negated[node] = _connect("or" if node.op == "and" else "and", others)
        elif isinstance(node, Condition):
            negated[node] = Condition.of(RELATION_FOR[ANY_SIGN - RELATIONS[node.relation]], *node.args)
    return negated[truth]


_BUILDERS: dict[Operation | Function, Callable[..., Any]] = {
    "+": add, "-": subtract, "*": multiply, "/": divide, "^": power, "negative": negative,
    "min": minimum, "max": maximum, "abs": absolute, "pick": pick,
    "and": lambda *truths: all_of(truths), "or": lambda *truths: any_of(truths),
    **{relation: partial(compare, relation) for relation in RELATIONS},
}  # fmt: skip


def apply(op: Operation | Function, *args: Any) -> Any:
    return _BUILDERS.get(op, cast(Function, op))(*args)


def fold[Result](
    value: object,
    combine: Callable[[Node, list[Any]], Result],
    constant: Callable[[Any], Any] = lambda x: x,
    given: Mapping[Any, Any] | None = None,
) -> Result:
    """Work out a value from its operands upwards. Nodes in `given` take the result given there."""
    if not isinstance(value, Node):
        return cast(Result, constant(value))
    done: dict[Node, Any] = dict(given or {})
    for node in value.parts():
        if node not in done:
            done[node] = combine(node, [done[arg] if isinstance(arg, Node) else constant(arg) for arg in node.args])
    return cast(Result, done[value])


def uses_outside(value: object, symbols: Container[Node], parts: Iterable[Node]) -> bool:
    """Whether any of these symbols appears in a value other than within these parts."""
    return fold(value, lambda node, uses: node in symbols or any(uses), lambda x: False, dict.fromkeys(parts, False))


def _rebuilt(node: Node, args: list[Any]) -> Any:
    return apply(node.op, *args) if args else node


def exchanged(value: Any, values: Mapping[Any, Any]) -> Any:
    """`substitute`, with nothing worked out."""
    return fold(value, lambda node, args: type(node).of(node.op, *args) if args else node, given=values)


def substitute(value: Any, values: Mapping[Any, Any]) -> Any:
    """Put values in place of symbols, or of any other parts, and work out what can then be worked out."""
    return fold(value, _rebuilt, given=values)


def unguarded(value: Formula) -> tuple[Number, Truth]:
    """A formula that is undefined unless some condition holds, as the plain formula and that condition."""
    guards = [part for part in value.parts() if part.op == "pick" and isinstance(part.args[2], Undefined)]
    if not guards:
        return value, True
    bare: Number = fold(value, lambda node, args: args[1] if node in guards else _rebuilt(node, args))
    return bare, all_of(guard.args[0] for guard in guards)


def compiled(value: Any, variable: Symbol) -> Callable[[Real], Any]:
    """`substitute` for one symbol, with the bookkeeping done once for many calls."""
    slots: list[Any] = [None]
    program: list[tuple[Callable[..., Any], int, list[int]]] = []

    def slot(content: Any) -> int:
        slots.append(content)
        return len(slots) - 1

    def instruction(node: Node, operands: list[int]) -> int:
        program.append((_BUILDERS.get(node.op, cast(Function, node.op)), slot(None), operands))
        return len(slots) - 1

    result = fold(value, instruction, slot, {variable: 0})

    def run(x: Real) -> Any:
        slots[0] = x
        for build, target, operands in program:
            slots[target] = build(*[slots[operand] for operand in operands])
        return slots[result]

    return run
