"""Interval arithmetic: bounds that contain every value of a formula over many boxes at once."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import ANY_SIGN, RELATIONS, Function, Multivariate, Node, fold
from bayesdsl.symbolic.scalars import to_float
from bayesdsl.symbolic.steps.functions import Place

Bounds = tuple[Any, Any]  # Both are NaN where the formula is undefined throughout the box.


def enclose(value: object, boxes: Mapping[Any, Bounds]) -> Bounds:
    with np.errstate(all="ignore"):
        return fold(value, _combine, _constant, boxes)


def enclose_parts(value: Node, boxes: Mapping[Any, Bounds]) -> dict[Node, Bounds]:
    found = dict(boxes)
    with np.errstate(all="ignore"):
        fold(value, lambda node, args: found.setdefault(node, _combine(node, args)), _constant, boxes)
    return found


def _constant(x: Any) -> Bounds:
    return (np.float64(to_float(x)),) * 2


def _outward(low: Any, high: Any) -> Bounds:
    return -_up(-low), _up(high)


def _up(x: Any) -> Any:
    return np.where(
        np.abs(x) < tolerances.SMALLEST_BOUND,
        (x > 0) * tolerances.SMALLEST_BOUND,
        x * (1 + tolerances.ONE_ROUNDING * np.sign(x)),
    )


def _kept_from_zero(x: Any) -> Any:
    """For a result that is known not to be zero, though it may be too small for a float."""
    return np.where(x == 0, np.copysign(tolerances.SMALLEST_BOUND / 2, x), x)


def _hull(*values: Any) -> Bounds:
    return reduce(np.fmin, values), reduce(np.fmax, values)


def _combine(node: Node, args: list[Bounds]) -> Bounds:
    (a, b), (c, d) = args[0], args[-1]
    match node.op:
        case Place() as rank:
            return rank.points.searchsorted(a).astype(float), rank.points.searchsorted(b, side="right").astype(float)
        case Multivariate() as function:
            return float(function.values.lower), float(function.values.upper)
        case Function() as function:
            return _outward(*_function(function, a, b))
        case "+":
            return _outward(a + c, b + d)
        case "-":
            return _outward(a - d, b - c)
        case "negative":
            return -b, -a
        case "*":
            return _power((a, b), Fraction(2)) if node.args[0] is node.args[1] else times((a, b), (c, d))
        case "/":
            return times((a, b), _reciprocal(c, d))
        case "^" if isinstance(node.args[1], Fraction) and node.args[1].denominator == 1:
            return _power((a, b), node.args[1])
        case "^":
            low, high = _outward(*_hull(*(np.power(x, y) for x in (np.maximum(a, 0), b) for y in (c, d))))
            return low, np.where(b < 0, np.nan, high)
        case "min" | "and":
            return reduce(np.minimum, (x for x, _ in args)), reduce(np.minimum, (x for _, x in args))
        case "max" | "or":
            return reduce(np.maximum, (x for x, _ in args)), reduce(np.maximum, (x for _, x in args))
        case "abs":
            return _magnitude(a, b)
        case "pick":
            either = _hull(*args[1], c, d)
            low, high = (np.where(a == 1, args[1][i], np.where(b == 0, args[2][i], either[i])) for i in (0, 1))
            return low, high
        case _:
            possible = {-1: a < d, 0: (a <= d) & (c <= b), 1: b > c}
            holds = reduce(np.logical_or, (possible[sign] for sign in RELATIONS[node.relation]))
            fails = reduce(np.logical_or, (possible[sign] for sign in ANY_SIGN - RELATIONS[node.relation]))
            return (holds & ~fails).astype(float), holds.astype(float)


def _magnitude(low: Any, high: Any) -> Bounds:
    return np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high)


def times(left: Bounds, right: Bounds) -> Bounds:
    # An end of zero times an end of infinity is zero: the infinite end is approached, not reached.
    corners = (np.where((x == 0) | (y == 0), 0.0, _kept_from_zero(x * y)) for x in left for y in right)
    return _outward(*_hull(*corners))


def _reciprocal(low: Any, high: Any) -> Bounds:
    spans_zero = (low < 0) & (high >= 0)
    least, most = np.divide(1, high + 0.0), np.divide(1, low + 0.0)  # Python's own floats would raise at 0.
    return np.where(spans_zero, -np.inf, least), np.where(spans_zero, np.inf, most)


def _power(base: Bounds, exponent: Fraction) -> Bounds:
    low, high = _magnitude(*base) if exponent % 2 == 0 else base
    raised = _outward(*(np.where(x == 0, 0.0, _kept_from_zero(x ** abs(float(exponent)))) for x in (low, high)))
    return _reciprocal(*raised) if exponent < 0 else raised


def _function(function: Function, low: Any, high: Any) -> Bounds:
    first, last = map(float, function.domain)
    outside = (high < first) | (low > last)
    low, high = np.clip(low, first, last), np.clip(high, first, last)
    places = [low, high, *(np.clip(turn, low, high) for turn in function.turns)]
    least, most = _hull(*map(function.of_array, places))
    return np.where(outside, np.nan, least), np.where(outside, np.nan, most)
