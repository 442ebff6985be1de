"""The range of a formula whose inputs are known only to lie in ranges. Bounds are proved, never sampled."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import cast

from bayesdsl import limits
from bayesdsl.errors import Undecided, listed
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import (
    Domain,
    Formula,
    Number,
    Ranged,
    Symbol,
    all_of,
    compare,
    maximum,
    minimum,
    ranges_in,
    substitute,
    symbol_of,
    symbols_in,
    uses_outside,
)
from bayesdsl.symbolic.scalars import INF, ZERO, Undefined
from bayesdsl.symbolic.steps.functions import Rank, steps_in


def range_of(value: Number) -> Range:
    """The least and greatest values, wherever it is defined. Other unknowns stay in the ends."""
    return Range(_extreme(value, -1), _extreme(value, 1))


def _extreme(value: Number, direction: int) -> Number:
    ranges = ranges_in(value)
    if not isinstance(value, Formula) or not ranges:
        return value
    if value in ranges:
        return ranges[0].domain[direction > 0]
    if len(value.symbols) == 1:
        from bayesdsl.solver.optimising import optimise

        optima = optimise(value, ranges[0], True, direction)
        return optima[0].best if optima else Undefined("it is undefined throughout the range")
    if steps_in(Rank, value):
        raise Undecided("a cut that is a range cannot be combined with other ranges or unknowns", "try sweep")
    if (simpler := _with_a_part_bounded(value)) is not value:
        return _extreme(simpler, direction)
    for variable in ranges:
        if trend := _trend(value, variable):
            at_end = _extreme(substitute(value, {variable: variable.domain[trend == direction]}), direction)
            if not isinstance(at_end, Undefined):
                return at_end
    for variable in ranges:
        if value.total and variable not in symbols_in(derivative(value, variable)):
            ends = (_extreme(substitute(value, {variable: end}), direction) for end in variable.domain)
            return (maximum if direction > 0 else minimum)(*ends)
    if unknowns := [each.name for each in symbols_in(value) if each not in ranges]:
        raise Undecided("undecided: where this is greatest depends on unknowns", f"give a value to {listed(unknowns)}")
    from bayesdsl.solver.numeric.branch_and_bound import upper_bound

    return upper_bound(value if direction > 0 else Formula.of("negative", value), ranges) * direction + 0.0


@lru_cache(maxsize=256)
def _with_a_part_bounded(value: Formula) -> Number:
    """A part with no jump, made of ranges that appear nowhere else, is no more than one range."""
    for part in reversed(value.parts()[:-1]):
        if not (isinstance(part, Formula) and part.total and 1 < len(ranges_in(part)) == len(part.symbols)):
            continue
        if not uses_outside(value, part.symbols, [part]):
            with suppress(Undecided):
                lower, upper = range_of(part)
                if isinstance(lower, Fraction) and isinstance(upper, Fraction) and not part.approximate:
                    whole = symbol_of(Ranged, "a part of it", Domain(lower, upper), part)
                    return cast(Number, substitute(value, {part: whole if lower < upper else lower}))
    return value


@lru_cache(maxsize=256)
def _trend(value: Formula, variable: Symbol) -> int:
    """1 or -1 if it is proved never to fall, or never to rise, with the variable; otherwise 0."""
    from bayesdsl.solver.deciding import holds_inside

    slope = derivative(value, variable)
    # Positive divisors rule out poles inside, and make x/0 on the boundary agree with the limit.
    divisors = [part.args[1] for part in value.parts() if part.op == "/" and isinstance(part.args[1], Formula)]
    smooth = [compare("<", -INF, value), compare("<", value, INF), *(compare(">", each, ZERO) for each in divisors)]
    claims = {1: compare(">=", slope, ZERO), -1: compare("<=", slope, ZERO)}
    return next(
        (trend for trend, claim in claims.items() if holds_inside(all_of([claim, *smooth]), limits.EFFORT_IN_ALL)), 0
    )
