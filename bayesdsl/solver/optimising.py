"""The greatest or least value of a formula over the values of one variable that meet a condition."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad.cells import Cell, Line, Point, joined
from bayesdsl.solver.cad.evaluator import Evaluator, Extended
from bayesdsl.solver.cad.quantities import Ratio
from bayesdsl.solver.cad.regions import Regions
from bayesdsl.solver.choosing_a_line import along_one, check_pieces, interval, needing_values, with_parameters
from bayesdsl.solver.inverting import line_with_parameters
from bayesdsl.solver.results import Optimum
from bayesdsl.solver.simplifying.cases import cases_of
from bayesdsl.solver.solving import cells_coincide, cells_key
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import Number, Symbol, Truth, symbols_in
from bayesdsl.symbolic.scalars import Undefined


class _Best(NamedTuple):
    value: Point
    attained: bool
    places: list[Cell]

    def as_cells(self) -> list[Cell]:
        return [Cell(self.value, self.value, self.attained), *self.places]

    def as_optimum(self, when: Truth, number: Callable[[Point], Number]) -> Optimum:
        return Optimum(when, number(self.value), self.attained, tuple(interval(cell, number) for cell in self.places))


def optimise(
    objective: Number, variable: Symbol, condition: Truth, direction: int, closed: Collection[Symbol] = ()
) -> list[Optimum]:
    """`direction` is 1 for the greatest value and -1 for the least. There is an optimum for each case."""
    slope = derivative(objective, variable, between_steps=True)
    values = [objective, slope, condition]

    def best_on(line: Line) -> _Best | None:
        return _best(line, objective, slope, condition, direction)

    def alone(line: Line) -> list[Optimum]:
        best = best_on(line)
        return [] if best is None else [best.as_optimum(True, line.number)]

    try:
        check_pieces(*values)
        if symbols_in(*values, variable) == [variable]:
            return along_one(variable, values, alone)
        space = with_parameters(variable, values, closed)
        found = cases_of(
            Regions(space),
            lambda signs: best_on(line_with_parameters(space, variable, signs)),
            lambda best: cells_key(best.as_cells()),
            lambda general, special, signs: cells_coincide(general.as_cells(), special.as_cells(), signs),
        )
    except Undecided as error:
        raise needing_values(error, variable, values) from error
    return [best.as_optimum(when, writer.number) for when, best, writer in found]


def _best(line: Line, objective: Number, slope: Number, condition: Truth, direction: int) -> _Best | None:
    def examine(evaluator: Evaluator) -> tuple[Extended, int] | None:
        """The objective on a cell, and which way it runs there. Asking for that cuts the cell at each turn."""
        if not evaluator.holds(condition) or isinstance(value := evaluator.value(objective), Undefined):
            return None
        if line.cell.is_point or isinstance(value, float) or (isinstance(value, Ratio) and value.constant is not None):
            return value, 0
        rise = evaluator.value(slope)
        if isinstance(rise, Undefined):
            raise Undecided("the objective has no slope to follow")
        return value, evaluator.sign(rise)

    candidates: list[tuple[Point, bool, Cell]] = []
    for cell, found in line.walk(examine):
        if found is None:
            continue
        value, rise = found
        if rise:
            end = cell.upper if rise == direction else cell.lower
            candidates.append((line.limit(value, end, direction), False, Cell.at(end)))
        elif cell.is_point and not isinstance(value, float):
            candidates.append((line.value_at(value, cell.lower), True, cell))
        else:
            candidates.append((line.limit(value, cell.lower, direction), True, cell))
    if not candidates:
        return None
    leaders = candidates[:1]
    for candidate in candidates[1:]:
        lead = line.compare(candidate[0], leaders[0][0]) * direction
        leaders = [candidate] if lead > 0 else [*leaders, candidate] if lead == 0 else leaders
    leaders = [leader for leader in leaders if leader[1]] or leaders
    return _Best(leaders[0][0], leaders[0][1], joined([place for _, _, place in leaders]))
