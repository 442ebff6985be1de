"""Choosing the kind of line that suits a question about one variable."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from bayesdsl import limits
from bayesdsl.errors import Undecided, listed
from bayesdsl.solver.cad.cells import Cell, Line, Point
from bayesdsl.solver.cad.exact_line import ExactLine
from bayesdsl.solver.cad.space import Space, is_transcendental, parts_where
from bayesdsl.solver.results import Interval
from bayesdsl.symbolic.formula import Condition, Formula, Number, Symbol, Truth, symbols_in
from bayesdsl.symbolic.functions import phi, sqrt
from bayesdsl.symbolic.steps.functions import most_pieces


def check_pieces(*values: object) -> None:
    """For work that walks through every piece."""
    if most_pieces(*values) > limits.PIECES_WALKED:
        raise Undecided("the quota's edge passes too many scores; band the scale, or use sweep")


def with_few_pieces(condition: Truth, variable: Symbol) -> Truth:
    """The same condition, which has no other unknowns, in a form that is quick to walk along."""
    if not isinstance(condition, Condition) or most_pieces(condition) <= limits.PIECES_UNSCREENED:
        return condition
    from bayesdsl.solver.numeric.screening import screened

    if (found := screened(condition, variable)) is not None:
        return found
    check_pieces(condition)
    return condition


def along_one[Result](
    variable: Symbol, values: Sequence[object], job: Callable[[Line], Result], closed: bool = True
) -> Result:
    """Do a job on the exact line if algebra can, and otherwise on the numeric one. There are no other unknowns."""
    opaque = parts_where(is_transcendental, values)
    roots = parts_where(lambda node: node.op is sqrt and bool(node.symbols), values)

    def space_with(atoms: Sequence[Formula]) -> Space:
        mirrors = [Formula.of(phi, -node.args[0]) for node in atoms if node.op is phi]
        return Space([variable, *values], dict.fromkeys([*atoms, *mirrors]), lambda symbol: closed)

    def numerically(atoms: Sequence[Formula]) -> Result:
        from bayesdsl.solver.numeric.numeric_line import NumericLine

        return job(NumericLine(space_with(atoms), 0))

    def exactly() -> Result:
        return job(ExactLine(space_with([]), 0))

    if not roots:
        return numerically(opaque) if opaque else exactly()
    with suppress(Undecided):
        if not opaque:
            return exactly()
    with suppress(Undecided):  # Squaring the roots away is the more accurate way, unless there are many.
        return numerically(opaque)
    return numerically([*opaque, *roots])


def with_parameters(variable: Symbol, values: Sequence[object], closed: Collection[Symbol] = ()) -> Space:
    """The variable reaches the ends of its domain, and so do ranges and any other unknowns that are `closed`."""
    check_pieces(*values)
    is_inverted = any(variable in atom.symbols for atom in parts_where(is_transcendental, values))
    return Space(
        [variable, *values],
        is_closed=lambda symbol: symbol is variable or symbol.reaches_ends or symbol in closed,
        spare=limits.NEW_FUNCTIONS if is_inverted else 0,
    )


def needing_values(error: Undecided, variable: Symbol | None, values: Sequence[object]) -> Undecided:
    """Say what was not decided, and which values would let it be."""
    others = [symbol.name for symbol in symbols_in(*values) if symbol is not variable]
    hint = f"give a value to {listed(others, 'or')}, for example with: at {others[0]}=.5" if others else ""
    return Undecided(f"undecided: {error.message}", hint)


def interval(cell: Cell, number: Callable[[Point], Number]) -> Interval:
    return Interval(number(cell.lower), number(cell.upper), cell.lower_closed, cell.upper_closed)
