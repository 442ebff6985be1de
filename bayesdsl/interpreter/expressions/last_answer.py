"""`ans`."""

from fractions import Fraction

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes.environment import Remembered, Slot
from bayesdsl.interpreter.scopes.overrides import AppliedOverrides
from bayesdsl.interpreter.scopes.scope import POPULATION_SLOTS, Mode, Read, Scope
from bayesdsl.interpreter.scopes.values import Value, each_of
from bayesdsl.model.provenance import Constraint, Counted, Given, Traces
from bayesdsl.symbolic.formula import Condition, Formula, Node, Number, substitute
from bayesdsl.symbolic.scalars import compare
from bayesdsl.syntax.ast import Name, Statement, StatementKind
from bayesdsl.syntax.resolver import lone_answers, mentions_ans


def remember(value: Value, scope: Scope, statement: Statement | None = None) -> None:
    """`statement` is the expression that gave the value. Only one that uses `ans` keeps the `ans` before it."""
    kept = Traces(each for each in scope.provenance.traces if each.concerns_the_value)
    before = scope.ans if statement and mentions_ans(statement) else None
    scope.environment.ans = Remembered(value, kept, statement, before, scope.environment.edition)


def last_answer(node: Name, scope: Scope) -> Value:
    """A fixed value, except that what stands for `ans` alone can be asked under other values, or for its interval."""
    ans = scope.ans
    if ans is None:
        raise BayesError("there is no ans yet", "it is the value of the last expression")
    if isinstance(ans, StatementKind):
        hint = "write out the number or the expression that you mean"
        raise BayesError(f"{ans.value} gave no single value, so there is no ans", hint)
    is_varied = node.span in scope.stack.lone_answers and bool(scope.overrides or scope.population)
    looks_behind = (scope.mode.sampling or scope.mode.free_events) and not scope.stack.active
    if ans.edition != scope.environment.edition:
        numbers = (each for each in ans.traces.of(Given) if not isinstance(each.value, Formula))
        if looks_behind or (is_varied and any(scope.population or Slot(x.name) in scope.overrides for x in numbers)):
            raise BayesError(
                "declarations have changed since ans, so the counts and tests behind it are gone",
                "write the expression out; or, to take it as a fixed number, name it first: let x = ans",
            )
    elif ans.statement and (is_varied or looks_behind):
        outer = (scope if is_varied else scope.as_declared)._replace(ans=ans.before)
        scope.stack.lone_answers.update(lone_answers(ans.statement))
        inner, subject = AppliedOverrides(outer, ans.statement.overrides).scope, ans.statement.subjects[0]
        if not is_varied:
            _check_the_same(ans.value, inner.in_mode(Mode(rows=inner.mode.rows)).value(subject))
        return inner.value(subject)
    if scope.mode.sampling and Counted() in ans.traces:
        scope.provenance.note("A value that was named from ans is taken as exact, though it came from counts.")
    return _with_unknowns_set(ans, scope)


def _check_the_same(before: Value, again: Value) -> None:
    if isinstance(before, Fraction | float) and isinstance(again, Fraction | float) and compare(before, again):
        raise BayesError("ans was counted on other people than this statement is", "write its expression out")


def _with_unknowns_set(ans: Remembered, scope: Scope) -> Value:
    changes = {
        read: new
        for read in ans.traces.of(Read)
        if read.slot in scope.overrides
        for new in [scope.set_value(read.slot)]
    }
    values = {node: each for read, new in changes.items() for node, each in _replacements(read.value, new).items()}
    for trace in ans.traces:
        if isinstance(trace, Constraint):
            if (limit := substitute(trace.condition, values)) is False:
                raise BayesError("these values are impossible with what was declared when ans was worked out")
            if isinstance(limit, Condition):
                scope.provenance.leave(Constraint(limit))
        elif not (isinstance(trace, Given) and trace.value in values) and trace not in changes:
            scope.provenance.leave(trace)
    for read, new in changes.items():
        if read.slot in POPULATION_SLOTS and not scope.overrides[read.slot].slot:
            scope.provenance.leave(Given(read.slot.name, new, ""))
        scope.read(read.slot, new)
    return each_of(lambda each: substitute(each, values), [ans.value])


def _replacements(old: Formula, new: Number) -> dict[Node, Number]:
    """A rate that was declared by its complement, as with specificity, is 1 less a symbol."""
    symbol, *others = old.symbols
    return {old: new, symbol: 1 - new} if not others and old is 1 - symbol else {old: new}
