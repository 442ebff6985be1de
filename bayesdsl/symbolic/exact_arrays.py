"""Formulas of plain arithmetic, worked out exactly on whole columns of fractions."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bayesdsl.symbolic.formula import RELATIONS, Node, fold
from bayesdsl.symbolic.scalars import Array, Undefined

_MACHINE_WORD, _EXACT_IN_A_FLOAT = 2**62, 2**53
_LONGEST = 2**1000  # Nothing is cancelled here, so past this it is quicker to work on single fractions.

Whole = Any  # One whole number for all rows, or an array: of machine words while they fit, and then of Python's.


class NotExact(Exception):
    """The formula is more than arithmetic on short fractions."""


def _reach(x: Whole) -> int:
    return abs(x) if isinstance(x, int) else max(int(x.max(initial=0)), -int(x.min(initial=0)))


def _combined(operation: Callable[[Whole, Whole], Whole], a: Whole, b: Whole) -> Whole:
    """For sums and products."""
    is_long = any(isinstance(each, np.ndarray) and each.dtype == object for each in (a, b))
    if is_long or operation(_reach(a) + 1, _reach(b) + 1) >= _MACHINE_WORD:
        return operation(_long(a), _long(b))
    return operation(a, b)


def _long(x: Whole) -> Whole:
    return x if isinstance(x, int) else x.astype(object, copy=False)


def _times(a: Whole, b: Whole) -> Whole:
    return a if isinstance(b, int) and b == 1 else _combined(operator.mul, a, b)


def _either(truth: Any, a: Whole, b: Whole) -> Whole:
    if not np.ndim(truth):
        return a if truth else b
    kind = np.int64 if max(_reach(a), _reach(b)) < _MACHINE_WORD else object
    return np.where(truth, np.asarray(a, kind), np.asarray(b, kind))


class Ratios(NamedTuple):
    """A column of fractions, not in lowest terms. Each `bottom` is above 0."""

    top: Whole
    bottom: Whole

    @staticmethod
    def of(numbers: Sequence[object]) -> Ratios:
        ratios = [each.as_integer_ratio() for each in numbers if isinstance(each, Fraction)]
        if len(ratios) < len(numbers) or (unit := math.lcm(*{bottom for _, bottom in ratios})) > _LONGEST:
            raise NotExact
        tops = np.array([top * (unit // bottom) for top, bottom in ratios], object)
        found: Ratios = _checked(Ratios(tops.astype(np.int64) if _reach(tops) < _MACHINE_WORD else tops, unit))
        return found

    def spread_over(self, size: int) -> Ratios:
        """With an array for its top, even if all rows are alike."""
        return self if np.ndim(self.top) else self._replace(top=_either(np.ones(size, bool), self.top, 0))

    def at(self, rows: Array) -> Ratios:
        return Ratios(*(each if isinstance(each, int) else each[rows] for each in self))

    def differs_from(self, other: Ratios) -> Array:
        return np.asarray(_holds(RELATIONS["!="], self, other))

    def fractions(self) -> list[Fraction]:
        return list(
            map(Fraction, *(each.tolist() for each in np.broadcast_arrays(_long(self.top), self.bottom)), strict=True)
        )

    def floats(self) -> Array:
        """Correctly rounded."""
        is_short = max(map(_reach, self)) <= _EXACT_IN_A_FLOAT
        return np.asarray(self.top / self.bottom if is_short else _long(self.top) / _long(self.bottom), float)


def _over_one_bottom(a: Ratios, b: Ratios) -> tuple[Whole, Whole, Whole]:
    """Their tops, and what a's bottom is multiplied by."""
    if a.bottom is b.bottom:
        return a.top, b.top, 1
    left, right = a.bottom, b.bottom
    if isinstance(left, int) and isinstance(right, int):
        left, right = Fraction(left, right).as_integer_ratio()
    return _times(a.top, right), _times(b.top, left), right


def _sum(a: Ratios, b: Ratios) -> Ratios:
    first, second, factor = _over_one_bottom(a, b)
    return Ratios(_combined(operator.add, first, second), _times(a.bottom, factor))


def _product(a: Ratios, b: Ratios) -> Ratios:
    return Ratios(_times(a.top, b.top), _times(a.bottom, b.bottom))


def _negative(a: Ratios) -> Ratios:
    return Ratios(-a.top, a.bottom)


def _holds(signs: frozenset[int], a: Ratios, b: Ratios) -> Any:
    first, second, _ = _over_one_bottom(a, b)
    tests = {-1: operator.lt, 0: operator.eq, 1: operator.gt}
    return reduce(np.logical_or, (tests[sign](first, second) for sign in signs))


def _picked(truth: Any, a: Ratios, b: Ratios) -> Ratios:
    return Ratios(*(_either(truth, x, y) for x, y in zip(a, b, strict=True)))


def _checked(found: Any) -> Any:
    if isinstance(found, Ratios) and max(map(_reach, found)) > _LONGEST:
        raise NotExact
    return found


def evaluate(value: object, given: Mapping[Any, Ratios], left_out: Array) -> Any:
    """`Ratios`, or truths for a condition. It marks in `left_out` the rows that meet anything infinite or undefined."""

    def constant(x: object) -> Ratios | Undefined:
        if not isinstance(x, Fraction | Undefined):
            raise NotExact
        return Ratios(*x.as_integer_ratio()) if isinstance(x, Fraction) else x

    def combine(node: Node, args: list[Any]) -> Any:
        if node.op == "pick" and isinstance(args[2], Undefined):
            left_out[:] |= np.logical_not(args[0])
            args[2] = args[1]
        if not args or any(isinstance(each, Undefined) for each in args):
            raise NotExact
        a, b = args[0], args[-1]
        match node.op:
            case "+" | "-":
                return _sum(a, b if node.op == "+" else _negative(b))
            case "*":
                return _product(a, b)
            case "/":
                top, bottom, _ = _over_one_bottom(a, b)
                left_out[:] |= bottom == 0
                if np.all(bottom > 0):
                    return Ratios(top, bottom)
                return _picked(bottom < 0, Ratios(-top, -bottom), Ratios(top, _either(bottom == 0, 1, bottom)))
            case "^" if isinstance(node.args[1], Fraction) and b.bottom == 1 and 0 < b.top <= _LONGEST.bit_length():
                return reduce(lambda so_far, base: _checked(_product(so_far, base)), [a] * b.top)
            case "negative":
                return _negative(a)
            case "abs":
                return Ratios(abs(a.top), a.bottom)
            case "min" | "max":
                return _picked(_holds(RELATIONS["<" if node.op == "min" else ">"], a, b), a, b)
            case "pick":
                return _picked(*args)
            case "and" | "or":
                return reduce(np.logical_and if node.op == "and" else np.logical_or, args)
        if node.op not in RELATIONS:
            raise NotExact
        return _holds(RELATIONS[node.relation], a, b)

    found: Any = fold(value, lambda node, args: _checked(combine(node, args)), lambda x: _checked(constant(x)), given)
    if isinstance(found, Undefined):
        raise NotExact
    return found.spread_over(len(left_out)) if isinstance(found, Ratios) else np.broadcast_to(found, len(left_out))
