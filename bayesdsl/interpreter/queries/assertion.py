"""`assert`."""

from collections.abc import Iterator

from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import NUMBER, TRUTH, Items, Value
from bayesdsl.solver import counterexample
from bayesdsl.symbolic.formula import Formula, Number, Symbol, substitute, symbols_in
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.rounding import number_text
from bayesdsl.symbolic.scalars import Undefined
from bayesdsl.syntax.ast import Chain, Expression, Group, Prefixed, StatementKind, text_of


def _leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, Items):
        for item in value.values:
            yield from _leaves(item)
    else:
        yield value


def check(execution: Execution) -> None:
    value = execution.scope.value(execution.subject)
    for place, claim in enumerate(_leaves(value)):
        try:
            point = counterexample(TRUTH.check(claim, execution.subject.span), execution.provenance.traces.constraint)
        except Undecided as error:
            raise Undecided(f"assertion {error.message}", error.hint) from error
        if point is None:
            continue
        values = listed(f"{symbol.name} = {written(number)}" for symbol, number in point.items())
        where = (
            f" at {values}"
            if point
            else (
                f" for some irrational {listed(each.name for each in symbols_in(claim))}" if symbols_in(claim) else ""
            )
        )
        item = f" for item {place + 1}" if isinstance(value, Items) else ""
        if isinstance(value, Items) and value.labels and value.depth == 1:
            item = f' for "{value.labels[place]}"'
        raise BayesError(
            f"assertion failed{item}{where}",
            "; ".join(_sides(execution.subject, execution.scope, point, place)),
            execution.subject.span,
        )


def _sides(node: Expression, scope: Scope, point: dict[Symbol, Number], place: int) -> Iterator[str]:
    """What each side of each comparison came to."""
    if isinstance(node, Group | Prefixed):
        yield from _sides(node.inner if isinstance(node, Group) else node.operand, scope, point, place)
    elif isinstance(node, Chain) and node.level in ("any", "all"):
        for operand in node.operands:
            yield from _sides(operand, scope, point, place)
    else:
        operands = node.operands if isinstance(node, Chain) and node.level == "comparison" else [node]
        leaves = [list(_leaves(scope.value(operand))) for operand in operands]
        values = [substitute(each[min(place, len(each) - 1)], point) for each in leaves]
        numbers = [value for value in values if NUMBER.holds(value) and not isinstance(value, Formula | Undefined)]
        words = ("the left side", "the right side") if len(operands) == 2 else map(text_of, operands)
        for word, value in zip(words, values, strict=True):
            reason = f" ({value.reason})" if isinstance(value, Undefined) else ""
            text = number_text(value, numbers) if any(value is each for each in numbers) else written(value)
            yield f"{word} is {text}{reason}"


HANDLERS: Handlers = {StatementKind.ASSERT: check}
