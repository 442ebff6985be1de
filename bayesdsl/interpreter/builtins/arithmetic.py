"""Built-in functions of numbers and lists."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import cast

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.builtins import uncertainty
from bayesdsl.interpreter.builtins.calls import Invocation, Led
from bayesdsl.interpreter.scopes.values import Value, calculate, plain_number, whole_number
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.statistics.estimates import ConfidenceInterval, as_observed, estimates_in
from bayesdsl.solver import range_of
from bayesdsl.symbolic.formula import Number, Operation, add, because, divide, maximum, minimum, symbols_in, total
from bayesdsl.symbolic.functions import sqrt
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import HALF, ONE, ZERO, Real, Undefined, as_typed, is_infinite, sign


def end(which: int, call: Invocation, value: Number | ConfidenceInterval) -> Number:
    if isinstance(value, ConfidenceInterval):
        call.scope.provenance.note(f"From a {percent(value.level, 12)} interval ({value.described}).")
        return value.upper if which else value.lower
    return range_of(value)[which]


def _summarised(call: Invocation, values: Sequence[Value]) -> list[Number]:
    if uncertainty.is_over_rows(call, values):
        raise BayesError(
            f"{call.node.function.name} over the rows of a file has no interval: the rows' own errors would inflate it",
            "ask about the mean, or about each row",
        )
    return call.numbers(values)


def extreme(choose: Operation, call: Invocation, *values: Value) -> Number | Scale:
    scales = [each for each in values if isinstance(each, Scale)]
    others = [each for each in values if not isinstance(each, Scale)]
    operands: list[Number | Scale] = [*scales, *(_summarised(call, others) if others else [])]
    if scales and len(operands) == 1:
        raise BayesError(f"{choose} of columns takes two or more, and gives a score for each row")
    found = reduce(lambda a, b: calculate(choose, [a, b], call.node.span), operands)
    if not isinstance(found, Scale):
        _record_leader(call, found, cast(list[Number], operands))
    return found


def _record_leader(call: Invocation, found: Number, operands: Sequence[Number]) -> None:
    """Draws of the largest of several near ties all lie high, so by themselves they would flatter it."""
    if len(rivals := {each for each in operands if estimates_in(each)}) > 1 and len(estimates_in(*rivals)) > 1:
        seen = as_observed(found)
        if (leader := next((each for each in operands if as_observed(each) == seen), None)) is not None:
            call.scope.provenance.leave(Led(found, leader, len(rivals)))


def summed(call: Invocation, *values: Value) -> Number:
    return total(call.numbers(values))


def median(call: Invocation, *values: Value) -> Number:
    numbers = _summarised(call, values)
    for each in numbers:
        if isinstance(each, Undefined):
            return each
    ordered = _sorted_as_formulas(numbers) if symbols_in(*numbers) else sorted(cast(list[Real], numbers))
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return low if low is high else divide(add(low, high), 2 * ONE)


def _sorted_as_formulas(numbers: Sequence[Number]) -> list[Number]:
    """By odd-even transposition, in which every step is a min and a max."""
    limits.UNKNOWNS.check(len(numbers))
    row = list(numbers)
    for turn in range(len(row)):
        for at in range(turn % 2, len(row) - 1, 2):
            row[at : at + 2] = minimum(*row[at : at + 2]), maximum(*row[at : at + 2])
    return row


def mean(call: Invocation, *values: Value) -> Number:
    numbers = call.numbers(values)
    if uncertainty.is_over_rows(call, values):
        return uncertainty.mean_over_rows(call)
    if call.scope.mode.sampling and len(numbers) > 2:
        call.scope.provenance.note(
            "This is for the mean of just these. To speak of others like them, make them rows of a file."
        )
    return divide(total(numbers), ONE * len(numbers))


def deviation(call: Invocation, *values: Value) -> Number:
    numbers = _summarised(call, values)
    centre = divide(total(numbers), ONE * len(numbers))
    if any(map(is_infinite, numbers)):
        return Undefined("the list holds an infinite number")
    squares = total((each - centre) * (each - centre) for each in numbers)
    return sqrt(because("one number has no spread", divide(squares, ONE * (len(numbers) - 1))))


def rounded(call: Invocation, value: Number, places: Number = ZERO) -> Number:
    digits = whole_number(places, call.span(1), -limits.DIGITS.most)
    limits.DIGITS.check(digits)
    if isinstance(value, Undefined) or is_infinite(value):
        return value
    number, scale = as_typed(plain_number(value, call.span(0))), (10 * ONE) ** digits
    return sign(number) * math.floor(abs(number) * scale + HALF) / scale


def odds(call: Invocation, share: Number | Scale) -> Number | Scale:
    if isinstance(share, Scale):
        if not share.lies_in_unit:
            raise BayesError(f"the scores of {share.name} go outside 0 to 1, so they are not probabilities")
        return calculate("/", [share, calculate("-", [ONE, share], call.node.span)], call.node.span)
    return share if isinstance(share, Undefined) else divide(call.share(share, "a probability", 0), 1 - share)
