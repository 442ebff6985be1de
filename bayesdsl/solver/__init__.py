"""The one way in to solving, optimising, bounding and simplifying. It loads only what a question needs."""

import math
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import cast

from bayesdsl.solver import linear
from bayesdsl.solver.bounds import range_of
from bayesdsl.solver.claims import counterexample, example, is_proved
from bayesdsl.solver.finite_search import best_of, by_cases, solution_among
from bayesdsl.solver.results import Optimum, Solution
from bayesdsl.solver.simplifying.shortness import length
from bayesdsl.symbolic.formula import REALS, Condition, Domain, Node, Number, Symbol, Truth, all_of, symbols_in
from bayesdsl.symbolic.scalars import as_typed, is_infinite
from bayesdsl.symbolic.steps.functions import Rank, steps_in

__all__ = ["best_of", "by_cases", "counterexample", "example", "is_proved", "length", "range_of", "solution_among"]


def load() -> None:
    """Ahead of need, while a prompt is idle."""
    for part in ("deciding", "optimising"):
        import_module(f"{__name__}.{part}")


def solve(
    condition: Truth, variables: Symbol | Sequence[Symbol], possible: Truth = True, closed: Collection[Symbol] = ()
) -> Solution:
    """`possible` is what the declarations need. Other unknowns lie strictly inside their domains unless `closed`."""
    variable, *others = variables = [variables] if isinstance(variables, Symbol) else variables
    parts = possible.args if isinstance(possible, Condition) and possible.op == "and" else [possible]
    fixed = [part for part in parts if not set(variables) & set(symbols_in(part))]
    condition, assuming = all_of([*(part for part in parts if part not in fixed), condition]), all_of(fixed)
    if others:
        from bayesdsl.solver.two_variables import solve_for_both

        return solve_for_both(condition, variable, others[0], assuming)
    if assuming is True and (found := linear.solve(condition, variable)):
        return found
    if steps_in(Rank, condition) and symbols_in(condition, assuming) == [variable]:
        from bayesdsl.solver.cuts.search import Cuts, cuts_where

        cuts = Cuts.of(variable, condition)
        is_plain = cuts and len(cuts.ranks) == 1 and not any(rank.only_at_points for rank in cuts.ranks.values())
        if cuts and is_plain and cuts.is_only_a_cut_in(condition):
            return cuts_where(condition, cuts)
    from bayesdsl.solver import solving

    return solving.solve(condition, variable, assuming, closed)


def optimise(
    objective: Number,
    variables: Symbol | Sequence[Symbol],
    condition: Truth,
    direction: int,
    closed: Collection[Symbol] = (),
) -> list[Optimum]:
    """`direction` is 1 for the greatest value and -1 for the least. There is an optimum for each case."""
    variable, *others = [variables] if isinstance(variables, Symbol) else variables
    if steps_in(Rank, objective, condition):
        from bayesdsl.solver.cuts.search import Cuts, best_cuts

        cuts = [found for each in (variable, *others) if (found := Cuts.of(each, objective, condition))]
        if cuts and not others:
            return best_cuts(objective, cuts[0], condition, direction)
        if len(cuts) > 1:
            from bayesdsl.solver.cuts.pairs import best_pairs

            return best_pairs(objective, cuts, condition, direction)
    if others:
        from bayesdsl.solver.two_variables import optimise_both

        return optimise_both(objective, variable, others[0], condition, direction)
    from bayesdsl.solver import optimising

    return optimising.optimise(objective, variable, condition, direction, closed)


def tidy[Tidied: (Number, Truth)](value: Tidied) -> Tidied:
    """A formula, or each side of a condition, in the form that a person would write."""
    if not isinstance(value, Node) or not value.args:
        return value
    from bayesdsl.solver.simplifying import tidying

    return cast(Tidied, tidying.tidy(value))


def simplified(condition: Truth) -> Truth:
    """A short condition that is true just where this one is."""
    if not isinstance(condition, Condition):
        return condition
    from bayesdsl.solver import deciding

    return deciding.simplified(condition)


def enclosing_domain(value: Number) -> Domain:
    ends = enclosure(value)
    if any(map(math.isnan, ends)):
        return REALS
    return Domain(*(end if is_infinite(end) else as_typed(round(end, 10) + 0.0) for end in ends))


def enclosure(value: Number) -> tuple[float, float]:
    """Quick bounds, which may be loose, over the domains of all its symbols."""
    from numpy import float64

    from bayesdsl.solver.numeric.interval_arithmetic import enclose

    boxes = {each: (float64(each.domain.lower), float64(each.domain.upper)) for each in symbols_in(value)}
    least, most = enclose(value, boxes)
    return float(least), float(most)
