"""Every value of a variable at which a condition holds."""

from collections.abc import Collection, Hashable, Sequence

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad.cells import Cell, Line, Point, joined
from bayesdsl.solver.cad.evaluator import Evaluator
from bayesdsl.solver.cad.parametric_line import Algebraic, AtRoot
from bayesdsl.solver.cad.quantities import Ratio
from bayesdsl.solver.cad.regions import Regions, SignOf
from bayesdsl.solver.choosing_a_line import along_one, interval, needing_values, with_few_pieces, with_parameters
from bayesdsl.solver.inverting import line_with_parameters
from bayesdsl.solver.results import Case, Interval, Solution
from bayesdsl.solver.simplifying.cases import cases_of
from bayesdsl.symbolic.formula import Symbol, Truth, all_of, symbols_in


def solve(condition: Truth, variable: Symbol, assuming: Truth = True, closed: Collection[Symbol] = ()) -> Solution:
    """`assuming` is about the other unknowns alone."""
    try:
        if symbols_in(condition, assuming, variable) != [variable]:
            return Solution(variable, tuple(_with_parameters(condition, variable, assuming, closed)), assuming)
        walked = with_few_pieces(condition, variable)
        intervals = along_one(variable, [walked], lambda line: _intervals(line, walked))
    except Undecided as error:
        raise needing_values(error, variable, [condition]) from error
    return Solution(variable, (Case(True, intervals),) if intervals else ())


def _cells(line: Line, condition: Truth) -> list[Cell]:
    return joined([cell for cell, holds in line.walk(lambda evaluator: evaluator.holds(condition)) if holds])


def _intervals(line: Line, condition: Truth) -> tuple[Interval, ...]:
    return tuple(interval(cell, line.number) for cell in _cells(line, condition))


def _with_parameters(condition: Truth, variable: Symbol, assuming: Truth, closed: Collection[Symbol]) -> list[Case]:
    regions = Regions(with_parameters(variable, [condition, assuming], closed))
    condition = all_of([regions.assume(assuming), condition])

    def decide(signs: SignOf) -> list[Cell] | None:
        return _cells(line_with_parameters(regions.space, variable, signs), condition) or None

    found = cases_of(regions, decide, cells_key, cells_coincide)
    return [Case(when, tuple(interval(cell, writer.number) for cell in cells)) for when, cells, writer in found]


def cells_key(cells: Sequence[Cell]) -> Hashable:
    return tuple(tuple(getattr(part, "key", part) for part in cell) for cell in cells)


def cells_coincide(general: Sequence[Cell], special: Sequence[Cell], signs: SignOf) -> bool:
    """Whether the general intervals are defined, and are the special ones, wherever these signs hold."""
    return len(general) == len(special) and all(
        a[2:] == b[2:] and _same(a.lower, b.lower, signs) and _same(a.upper, b.upper, signs)
        for a, b in zip(general, special, strict=True)
    )


def _same(general: Point, special: Point, signs: SignOf) -> bool:
    if isinstance(general, float) or isinstance(special, float):
        return bool(general == special)
    if isinstance(general, Algebraic | AtRoot) or isinstance(special, Algebraic | AtRoot):
        return bool(general.key == special.key)
    return _is_defined(general, signs) and Evaluator(general.space, signs).compare(general, special) == 0


def _is_defined(value: Point, signs: SignOf) -> bool:
    if isinstance(value, Ratio):
        return all(signs(factor) != 0 for factor, power in value.factored.powers.items() if power < 0)
    parts = (value.plain, value.multiple, value.radicand)
    return all(_is_defined(part, signs) for part in parts) and Evaluator(value.space, signs).sign(value.radicand) >= 0
