"""Whether a condition can come out a given way, for any values of its unknowns."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import cast

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import roots
from bayesdsl.solver.cad.cells import Line
from bayesdsl.solver.cad.evaluator import Evaluator
from bayesdsl.solver.cad.regions import Regions
from bayesdsl.solver.cad.space import Space, scattered_points
from bayesdsl.solver.choosing_a_line import along_one, needing_values, with_few_pieces
from bayesdsl.solver.results import Stack
from bayesdsl.solver.simplifying.cases import cases_of
from bayesdsl.solver.simplifying.shortness import length
from bayesdsl.solver.simplifying.tidying import tidy
from bayesdsl.solver.solving import solve
from bayesdsl.symbolic.formula import Condition, Number, Symbol, Truth, compare, substitute, symbols_in
from bayesdsl.symbolic.scalars import INF, ZERO, Undefined

Example = dict[Symbol, Number]  # Empty when such values exist but fractions cannot write them.


def find(
    condition: Truth,
    wanted: Callable[[bool | Undefined], bool],
    assuming: Truth = True,
    with_ends: bool = True,
    effort: int = limits.EFFORT_IN_ALL,
) -> Example | None:
    """Values at which the condition's truth is wanted, or None when it is proved that there are none.

    Without `with_ends`, even ranges are taken to lie strictly inside their domains.
    """
    values = [condition, assuming]
    symbols = symbols_in(*values)
    if len(symbols) == 1:
        condition = with_few_pieces(condition, symbols[0])

    def is_found(evaluator: Evaluator) -> bool:
        return evaluator.holds(assuming) and wanted(evaluator.truth(condition))

    def on_line(line: Line) -> Example | None:
        cell = next((cell for cell, found in line.walk(is_found) if found), None)
        if cell is None:
            return None
        return {symbols[0]: line.number(cell.lower) if cell.is_point else roots.between(cell.lower, cell.upper)}

    try:
        if len(symbols) == 1:
            return along_one(symbols[0], values, on_line, with_ends and symbols[0].reaches_ends)
        space = Space(values, is_closed=lambda symbol: with_ends and symbol.reaches_ends)
        return _in_regions(Regions(space, effort), is_found)
    except Undecided as error:
        raise needing_values(error, None, values) from error


@lru_cache(maxsize=1024)
def holds_inside(claim: Truth, effort: int = limits.EFFORT_ON_THE_SIDE) -> bool:
    """Whether it is proved for all values strictly inside the domains."""
    if any(substitute(claim, point) is not True for point in scattered_points(symbols_in(claim), 12)):
        return False
    with suppress(Undecided):
        return claim is True or (
            isinstance(claim, Condition)
            and find(claim, lambda x: x is not True, with_ends=False, effort=effort) is None
        )
    return False


def proved_sign(value: Number) -> int:
    """1 or -1 if it is proved to have that sign strictly inside the domains, and otherwise 0."""
    return 1 if holds_inside(compare(">", value, ZERO)) else -1 if holds_inside(compare("<", value, ZERO)) else 0


def _in_regions(regions: Regions, is_found: Callable[[Evaluator], bool]) -> Example | None:
    space, doubt = regions.space, False
    for facts, found in regions.explore(lambda signs: is_found(Evaluator(space, signs))):
        exists = found and regions.exists(facts)
        # An opaque part was treated as free, so a region that involves one may not really exist.
        if exists and all(index < len(space.symbols) for factor in facts for index in factor.degrees):
            point = regions.example(facts)
            return {symbol: point[index] for index, symbol in enumerate(space.symbols)} if point else {}
        doubt = doubt or exists is not False
    if doubt:
        raise Undecided("neither a proof nor a counterexample was found")
    return None


def _on_its_line(condition: Condition, variable: Symbol) -> Truth:
    """The domain's own ends go without saying."""
    (lower, upper), kept = variable.domain, []
    for each in (x for case in solve(condition, variable).cases for x in case.intervals):
        if not each.is_point:
            if each.lower == lower and (each.lower_closed or not variable.reaches_ends):
                each = each._replace(lower=-INF)
            if each.upper == upper and (each.upper_closed or not variable.reaches_ends):
                each = each._replace(upper=INF)
            kept.append(each)
        elif variable.reaches_ends or each.lower not in (lower, upper):
            kept.append(each)
    return Stack(variable, tuple(kept)).contains()


@lru_cache(maxsize=256)
def simplified(condition: Truth, assuming: Truth = True) -> Truth:
    """A short condition that is true just where this one is, with each unknown strictly inside its domain."""
    if not isinstance(condition, Condition) or not condition.symbols:
        return cast(Truth, substitute(condition, {}))
    with suppress(Undecided):
        if len(condition.symbols) == 1 and assuming is True:
            return _on_its_line(condition, *condition.symbols)
        regions = Regions(space := Space([condition, assuming]), limits.EFFORT_ON_THE_SIDE)
        regions.assume(assuming)
        cases = cases_of(regions, lambda signs: Evaluator(space, signs).holds(condition) or None, bool)
        return min(cases[0][0] if cases else False, tidy(condition), key=length)
    return cast(Truth, tidy(condition))
