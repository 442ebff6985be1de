"""Settling a condition by interval arithmetic wherever that can, so that algebra is left only a few of its pieces."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from bayesdsl.solver.numeric.interval_arithmetic import enclose_parts
from bayesdsl.solver.results import Interval
from bayesdsl.symbolic.formula import UNIT, Condition, Function, Node, Symbol, Truth, all_of, any_of, compare
from bayesdsl.symbolic.scalars import Array, is_infinite
from bayesdsl.symbolic.steps.functions import Place, Share

_SPLITS, _ROUNDS, _MOST_BOXES = 16, 12, 20_000
_FALSE, _TRUE, _OPEN = range(3)


def _is_defined_where_finite(part: Node) -> bool:
    return part.op != "^" and (not isinstance(part.op, Function) or isinstance(part.op, Place | Share))


def _verdicts(condition: Condition, variable: Symbol, starts: Array, ends: Array) -> tuple[Array, Array]:
    """For each box, with the most steps that any part of the condition takes there."""
    bounds = enclose_parts(condition, {variable: (starts, ends)})
    is_defined, steps = np.ones(len(starts), bool), np.zeros(len(starts))
    for part, (low, high) in bounds.items():
        is_defined &= np.isfinite(low) & np.isfinite(high)
        for branch in part.args[1:] if part.op == "pick" else ():
            is_defined &= isinstance(branch, Node | Fraction)
        steps = np.maximum(steps, high - low) if isinstance(part.op, Place) else steps
    least, most = bounds[condition]
    return np.where(is_defined & (least == most), least, _OPEN), steps


def screened(condition: Condition, variable: Symbol) -> Truth | None:
    """The same condition, or None if bounds cannot show where it is defined.

    Boxes are split until each is settled or holds few steps. On an endless domain, only 0 to 1 is looked at.
    """
    if not all(map(_is_defined_where_finite, condition.parts())):
        return None
    window = UNIT if any(map(is_infinite, variable.domain)) else variable.domain
    lower, upper = map(float, window)
    starts, ends = np.array([lower]), np.array([upper])
    boxes: list[tuple[float, float, int]] = []
    for rounds_left in reversed(range(_ROUNDS)):
        edges = np.linspace(starts, ends, _SPLITS + 1, axis=1)
        starts, ends = edges[:, :-1].ravel(), edges[:, 1:].ravel()
        verdicts, steps = _verdicts(condition, variable, starts, ends)
        goes_on = (verdicts == _OPEN) & (steps > 0) & (rounds_left > 0)
        goes_on &= goes_on.sum() * _SPLITS <= _MOST_BOXES and steps.max(where=goes_on, initial=0) > 1
        boxes += zip(*(each[~goes_on].tolist() for each in (starts, ends, verdicts)), strict=True)
        starts, ends = starts[goes_on], ends[goes_on]
        if not len(starts):
            break
    beyond = any_of([compare("<", variable, Fraction(lower)), compare(">", variable, Fraction(upper))])
    stretches = [all_of([beyond, condition])]
    for verdict, run in groupby(sorted(boxes), key=lambda box: box[2]):
        first, *rest = run
        inside = Interval(Fraction(first[0]), Fraction((rest or [first])[-1][1])).contains(variable)
        stretches.append(all_of([inside, condition if verdict == _OPEN else verdict == _TRUE]))
    return any_of(stretches)
