"""`table`, `hurdle`, `breakeven`, `compare` and `best`."""

from bayesdsl import limits
from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.questions.question import views_of
from bayesdsl.interpreter.scopes.values import SCALE, TEST
from bayesdsl.model.population import BASE_RATE
from bayesdsl.reports.subject import TestSubject
from bayesdsl.syntax.ast import StatementKind, text_of


def _counted_subject(execution: Execution) -> TestSubject:
    return TestSubject(views_of(execution.subject, execution.for_some_people, TEST))


def table(execution: Execution) -> Answer:
    from bayesdsl.reports.of_tests.evaluation import table_report

    return table_report(_counted_subject(execution))


def hurdle(execution: Execution) -> Answer:
    from bayesdsl.reports.of_tests.hurdles import hurdle_report

    return hurdle_report(_counted_subject(execution))


def breakeven(execution: Execution) -> Answer:
    scope = execution.scope.trying(BASE_RATE)
    if SCALE.holds(scope.value(execution.subject)):
        from bayesdsl.reports.of_scales.best_cuts import break_even_cuts

        return break_even_cuts(views_of(execution.subject, scope, SCALE))
    from bayesdsl.reports.of_tests.break_even import break_even_report

    return break_even_report(TestSubject(views_of(execution.subject, scope, TEST)))


def compare(execution: Execution) -> Answer:
    nodes, scope = execution.query.subjects, execution.scope
    limits.COMPARED.check(len(nodes))
    if len(nodes) < 2:
        raise BayesError("compare takes two or more tests or scales", "as in compare A, B")
    if SCALE.holds(scope.value(nodes[0])):
        from bayesdsl.reports.of_scales.areas import compare_areas

        return compare_areas([views_of(node, scope, SCALE) for node in nodes], list(map(text_of, nodes)))
    from bayesdsl.reports.of_tests.comparison import compare_tests

    return compare_tests([TestSubject(views_of(node, scope, TEST)) for node in nodes])


def best(execution: Execution) -> Answer:
    from bayesdsl.interpreter.questions.planning import offers_in
    from bayesdsl.reports.of_tests.cheapest_plan import cheapest_plan

    return cheapest_plan(offers_in(execution, execution.scope))


HANDLERS: Handlers = {
    StatementKind.TABLE: table,
    StatementKind.HURDLE: hurdle,
    StatementKind.BREAKEVEN: breakeven,
    StatementKind.COMPARE: compare,
    StatementKind.BEST: best,
}
