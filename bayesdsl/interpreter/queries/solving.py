"""`solve`, `maximize`, `minimize`, `argmax` and `argmin`."""

from bayesdsl.answers import Answer
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.expressions.last_answer import remember
from bayesdsl.interpreter.questions.problems import Problem
from bayesdsl.interpreter.questions.shown import showable
from bayesdsl.reports.solutions import optimum_report, solution_report
from bayesdsl.reports.values import value_report
from bayesdsl.solver.results import Case
from bayesdsl.syntax.ast import StatementKind, text_of


def solve(execution: Execution) -> Answer:
    solution = Problem(execution).solution()
    match solution.cases:
        case [Case(True, [only])] if only.is_point and not only.above:
            remember(only.lower, execution.root)
    return solution_report(solution, text_of(execution.subject))


def optimum(execution: Execution) -> Answer:
    problem = Problem(execution)
    return optimum_report(problem.search, problem.optima())


def place(execution: Execution) -> Answer:
    from bayesdsl.interpreter.questions.results import value_of_query

    value = value_of_query(execution.query, execution.root)
    remember(value, execution.root)
    names = ", ".join(text_of(each.target) for each in execution.query.variables) or text_of(execution.subject)
    return value_report(showable(value, execution.query.span), names, execution.provenance)


HANDLERS: Handlers = {
    StatementKind.SOLVE: solve,
    StatementKind.MAXIMIZE: optimum,
    StatementKind.MINIMIZE: optimum,
    StatementKind.ARGMAX: place,
    StatementKind.ARGMIN: place,
}
