"""A root that has no short spelling, as a function of its polynomial and of two numbers that it lies between."""

from itertools import count
from typing import Any

from bayesdsl.symbolic.bisection import boundaries
from bayesdsl.symbolic.formula import (
    REALS,
    Formula,
    Multivariate,
    Node,
    Number,
    Symbol,
    negative,
    power,
    symbol,
    symbols_in,
)
from bayesdsl.symbolic.scalars import ONE, ZERO
from bayesdsl.symbolic.steps.functions import steps_in


class _RootBetween(Multivariate):
    """Its operands are the two ends and then the coefficients, lowest power first. The polynomial crosses 0 once."""

    name = "root"

    def of_arrays(self, *xs: Any) -> Any:
        import numpy as np

        lower, upper, *coefficients = np.broadcast_arrays(*xs)

        def sign_at(angle: Any) -> Any:
            return np.sign(np.polyval(coefficients[::-1], np.tan(angle)))

        # Halving the angle copes with an infinite end.
        start = sign_at(np.arctan(lower))
        return np.tan(boundaries(lambda angle: sign_at(angle) == start, np.arctan(lower), np.arctan(upper), np.where))


root_between = _RootBetween()


def polynomial_of(root: Node, variable: Symbol) -> Number:
    terms = [(each, power(variable, ONE * degree) if degree else ONE) for degree, each in enumerate(root.args[2:])]
    whole: Number = ZERO
    for each, term in (pair for pair in reversed(terms) if pair[0] != 0):
        is_negative = each.op == "negative" if isinstance(each, Formula) else each < 0
        whole = whole - negative(each) * term if is_negative and whole != 0 else whole + each * term
    return whole


def names_for_roots(*values: object) -> dict[Node, Symbol]:
    """Inner roots come first."""
    taken = {each.name for each in symbols_in(*values)}
    names = (name for number in count(1) if (name := f"r{number if number > 1 else ''}") not in taken)
    return {root: symbol(next(names), REALS) for root in steps_in(_RootBetween, *values)}
