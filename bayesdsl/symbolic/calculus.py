"""Derivatives of formulas."""

from bayesdsl.symbolic.formula import (
    Formula,
    Function,
    Multivariate,
    Node,
    Number,
    Symbol,
    compare,
    divide,
    pick,
    power,
)
from bayesdsl.symbolic.functions import log
from bayesdsl.symbolic.scalars import ONE, ZERO, Undefined
from bayesdsl.symbolic.steps.functions import Place, Rank, Share, steps_in


def derivative(value: Number, variable: Symbol, between_steps: bool = False) -> Number:
    """The slope in one variable. At a kink it is the slope on one side. A jump spoils it, unless `between_steps`."""
    if not isinstance(value, Formula):
        return ZERO
    slopes: dict[object, Number] = {variable: ONE}
    for node in value.parts():
        is_flat = between_steps and isinstance(node.op, Place | Share) and not steps_in(Rank, node)
        if isinstance(node, Formula) and node.args and variable in node.symbols and not is_flat:
            slopes[node] = _slope(node, [slopes.get(arg, ZERO) for arg in node.args])
    return slopes.get(value, ZERO)


def _scaled(slope: Number, factor: Number) -> Number:
    """A slope that is plainly 0 stays 0, even beside a factor that may be infinite."""
    return ZERO if slope == 0 else slope * factor


def _slope(node: Node, slopes: list[Number]) -> Number:
    a, da = node.args[0], slopes[0]
    b, db = node.args[-1], slopes[-1]
    match node.op:
        case Multivariate():
            return Undefined("it has no formula for its slope")
        case Function() as function:
            return da * function.slope(a)
        case "+":
            return da + db
        case "-":
            return da - db
        case "negative":
            return -da
        case "*":
            return _scaled(da, b) + _scaled(db, a)
        case "/":
            return divide(da, b) if db == 0 else divide(_scaled(da, b) - _scaled(db, a), b * b)
        case "^":
            return _scaled(da, b * power(a, b - 1)) + (ZERO if db == 0 else db * power(a, b) * log(a))
        case "min" | "max":
            return pick(compare("<" if node.op == "min" else ">", a, b), da, db)
        case "abs":
            return pick(compare("<", a, ZERO), -da, da)
        case _:
            return pick(a, slopes[1], db)
