"""`derive`: the steps to an answer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from bayesdsl import limits, solver
from bayesdsl.answers import Answer, AnswerKind, lead
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.builtins.calls import Worked
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.interpreter.questions.variables import settings_at
from bayesdsl.interpreter.scopes.scope import Letter, Mode
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import NUMBER, TEST, TRUTH
from bayesdsl.model.measures import MEASURE_NAMED
from bayesdsl.model.performance import Performance
from bayesdsl.model.population import BASE_RATE
from bayesdsl.reports.derivations import derivation_report, steps_from_the_people
from bayesdsl.reports.phrases import check_printable
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.solver import derivation
from bayesdsl.solver.derivation import Step
from bayesdsl.symbolic.formula import (
    Node,
    Number,
    Symbol,
    Truth,
    any_of,
    compare,
    exchanged,
    substitute,
    symbols_in,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ZERO
from bayesdsl.syntax.ast import Expression, StatementKind, text_of


class _Sheet:
    """The steps so far. `value` is the formula or condition in hand, and `numbers` are what its letters stand for."""

    def __init__(self, execution: Execution, pose: Callable[[Mode], Number | Truth], *variables: Symbol) -> None:
        provenance = execution.provenance
        with provenance.apart() as traces:
            value = pose(mode := Mode(rows=execution.scope.mode.rows))
        with suppress(BayesError), provenance.apart() as in_letters:  # It is then worked in numbers.
            general = pose(mode._replace(lettered=True))
            # Under `in` or `at`, a letter can have two values, or be an unknown in one place and a number in another.
            letters = [letter.symbol for letter in in_letters.of(Letter)] + symbols_in(value, *variables)
            if _is_short(general) and len(set(letters)) == len(letters):
                value, traces = general, in_letters
        check_printable(value)
        if not _is_short(value):
            raise BayesError("this formula is too long to follow step by step", "leave out derive to get the answer")
        self.value = value
        self.numbers = {letter.symbol: letter.value for letter in traces.of(Letter)}
        worked = [(each.subject, each.reason, each.value, each.use) for each in traces.of(Worked)]
        with provenance.apart():
            self.steps = list(steps_from_the_people(worked))
        self.subject = "" if TRUTH.holds(value) else text_of(execution.subject)
        if not (isinstance(value, Symbol) or (worked and worked[-1][2] is value)):
            self.steps.append(
                Step("Put these in the question." if self.steps else "Write the question out.", value, self.subject)
            )

    @property
    def condition(self) -> Truth:
        assert TRUTH.holds(self.value)
        return self.value

    def add(self, reason: str, value: Number | Truth) -> None:
        if value is not self.value:
            self.follow([Step(reason, value, self.subject)])

    def follow(self, steps: Sequence[Step]) -> None:
        self.steps += steps
        self.value = steps[-1].result if steps else self.value

    def put_in_numbers(self) -> None:
        if used := {each: self.numbers[each] for each in symbols_in(self.value) if each in self.numbers}:
            given = listed(f"{symbol.name} = {written(number)}" for symbol, number in used.items())
            self.add(f"Put in {given}.", exchanged(self.value, used))
            self.value = substitute(self.value, {})
            if symbols_in(self.value):
                worked_out = self.value if TRUTH.holds(self.value) else solver.tidy(cast(Number, self.value))
                self.follow([Step("Work that out.", worked_out, self.subject)])
        self.numbers = {}

    def solve_for(self, variable: Symbol) -> None:
        """In letters for as long as that needs no cases."""
        if solver.length(self.value) > 30:
            self.put_in_numbers()
        steps = derivation.solving_steps(self.condition, variable, self.numbers)
        if self.numbers and any(solver.length(x.result) > 30 or getattr(x.result, "op", "") == "or" for x in steps):
            self.put_in_numbers()
            steps = derivation.solving_steps(self.condition, variable, {})
        self.follow(steps)
        if not set(symbols_in(self.value)) <= {variable, *self.numbers}:
            self.put_in_numbers()
            self.steps += derivation.side_conditions(self.condition, variable)
        self.put_in_numbers()

    def solve_for_first(self, first: Symbol, second: Symbol) -> None:
        there = any_of(case.when for case in solver.solve(self.condition, second, closed=[first]).cases)
        subject = f"some {second.name} will do"
        steps = [Step(f"Gather when {subject}.", there), *derivation.solving_steps(there, first, {})]
        self.steps += (each._replace(subject=subject) for each in steps if there is not True)


def _is_short(value: object) -> bool:
    return not isinstance(value, Node) or value.size <= limits.DERIVED_OPERATIONS


def _ends(*variables: Symbol) -> str:
    return f"Keep what lies in the range of {listed(each.name for each in variables)}, and try the ends of that range."


def _expression(execution: Execution) -> tuple[list[Step], str]:
    sheet = _Sheet(execution, lambda mode: execution.scope.in_mode(mode).evaluate(execution.subject, NUMBER | TRUTH))
    if execution.query.kind is StatementKind.ASSERT and not sheet.numbers:
        sheet.follow(derivation.proving_steps(sheet.condition))
    elif TRUTH.holds(sheet.value):
        sheet.put_in_numbers()
        sheet.follow(derivation.simplifying_steps(sheet.condition))
    else:
        sheet.add("Collect like terms, and cancel.", solver.tidy(cast(Number, sheet.value)))
        sheet.put_in_numbers()
    return sheet.steps, "So:"


def _against_no_test(execution: Execution) -> tuple[list[Step], str]:
    is_hurdle = execution.query.kind is StatementKind.HURDLE
    scope = execution.scope if is_hurdle else execution.scope.trying(BASE_RATE)

    def pose(mode: Mode) -> Truth:
        inner = scope.in_mode(mode)
        use = Performance(inner.evaluate(execution.subject, TEST), ScopedSituation(inner))
        yardstick = yardstick_in(use.situation)
        for measure in [*([MEASURE_NAMED["ppv"]] if is_hurdle else []), yardstick.condition]:
            inner.provenance.leave(Worked(f"{measure.name}({use.name})", measure.explained, measure.of(use), use))
        return yardstick.holds(use)

    sheet = _Sheet(execution, pose, *([] if is_hurdle else [BASE_RATE]))
    if BASE_RATE in symbols_in(sheet.value) and BASE_RATE not in sheet.numbers:
        sheet.solve_for(BASE_RATE)
        return sheet.steps, _ends(BASE_RATE)
    sheet.put_in_numbers()
    sheet.follow(derivation.simplifying_steps(sheet.condition))
    return sheet.steps, "So:"


def _by_trying(problem: Problem) -> tuple[list[Step], str]:
    query, names = problem.question.query, [each.symbol.name for each in problem.variables]
    if problem.cuts:
        return [], "The rates change only at an observed score, so try the cut at each one."
    steps = [
        Step(
            f"Work out {text_of(query.subjects[0])} at each value.",
            solver.tidy(each.condition) if query.kind is StatementKind.SOLVE else solver.tidy(each.objective),
            "its value at " + ", ".join(f"{name} = {written(x)}" for name, x in zip(names, each.place, strict=False)),
        )
        for each in problem.instances[: limits.ROWS_SAMPLED]
    ]
    return steps, "Compare them all."


def _posed(execution: Execution, problem: Problem, node: Expression) -> _Sheet:
    """A variable such as odds(P) comes in by a step of its own."""
    inputs = {slot: x for each in problem.variables for slot, x in (each.inputs or settings_at([each])).items()}

    def pose(mode: Mode) -> Number | Truth:
        return execution.varying(inputs, execution.root.in_mode(mode)).evaluate(node, NUMBER | TRUTH)

    sheet = _Sheet(execution, pose, *problem.free, *symbols_in(*inputs.values()))
    for slot, value in settings_at(problem.variables).items():
        if value is not inputs[slot]:
            put = substitute(sheet.value, {inputs[slot]: value})
            sheet.add(f"Put in {written(inputs[slot])} = {written(value)}, and cancel.", solver.tidy(put))
    return sheet


def _solving(execution: Execution) -> tuple[list[Step], str]:
    problem, where = Problem(execution), execution.query.clauses.get("where")
    if problem.cuts or problem.instances[0].place:
        return _by_trying(problem)
    variable, sheet = problem.free[-1], _posed(execution, problem, execution.subject)
    if execution.query.kind is StatementKind.SOLVE:
        sheet.solve_for(variable)
        if len(problem.free) > 1:
            sheet.solve_for_first(*problem.free)
        return sheet.steps, _ends(*problem.free)
    sheet.put_in_numbers()
    if sheet.value is not variable:
        slope = derivation.slope_of(cast(Number, sheet.value), variable)
        sheet.steps.append(Step(f"Find its slope in {variable.name}, up to a positive constant.", slope, "the slope"))
        sheet.subject = ""
        sheet.add("It rises where the slope is above 0.", compare(">", slope, ZERO))
        sheet.solve_for(variable)
    if where:
        allowed = _posed(execution, problem, where)
        allowed.solve_for(variable)
        sheet.steps += [each for each in allowed.steps if each not in sheet.steps]
    return sheet.steps, "The best value lies where it turns, or at an end of what is allowed. Compare those places."


def derive(execution: Execution) -> Answer:
    final = execution.runner.answer_to_query(execution)
    final = final or Answer(AnswerKind.TRUTH, [lead(f"{text_of(execution.subject)} holds.")], {"value": True}, True)
    match execution.query.kind:
        case StatementKind.SHOW | StatementKind.ASSERT:
            steps, closing = _expression(execution)
        case StatementKind.BREAKEVEN | StatementKind.HURDLE:
            steps, closing = _against_no_test(execution)
        case _:
            steps, closing = _solving(execution)
    return derivation_report(steps, closing, final)


HANDLERS: Handlers = {StatementKind.DERIVE: derive}
