"""A bare expression, and `evaluate`."""

from bayesdsl.answers import Answer
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.expressions.last_answer import remember
from bayesdsl.interpreter.questions.question import views_of
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import (
    SCALE,
    TEST,
    DataSet,
    Items,
)
from bayesdsl.model.performance import Performance
from bayesdsl.reports.subject import TestSubject
from bayesdsl.syntax.ast import Literal, Scoped, StatementKind, text_of


def show(execution: Execution) -> Answer:
    value = execution.scope.value(execution.subject)
    remember(value, execution.root, execution.query)
    if (TEST | SCALE).holds(value) or (isinstance(value, Items) and value.values and TEST.holds(value.values[0])):
        return evaluate(execution)
    if isinstance(value, DataSet):
        return value.summary()
    label = "" if isinstance(execution.subject, Literal) else text_of(execution.query)
    if (
        isinstance(execution.subject, Scoped) and execution.subject.overrides.by
    ):  # The table's first column says by what.
        label = text_of(execution.subject.body)
    from bayesdsl.interpreter.questions.shown import showable
    from bayesdsl.reports.values import value_report

    return value_report(showable(value, execution.subject.span), label, execution.provenance)


def evaluate(execution: Execution) -> Answer:
    node, scope = execution.subject, execution.scope
    if SCALE.holds(value := scope.value(node)):
        from bayesdsl.reports.of_scales.tables import scale_report

        return scale_report(views_of(node, scope, SCALE))
    from bayesdsl.reports.of_tests.evaluation import evaluation_report, report_for_each

    if isinstance(value, Items):
        uses = [Performance(TEST.check(each, node.span), ScopedSituation(scope)) for each in value.values]
        return report_for_each(node.span.text, uses, value.labels)
    return evaluation_report(TestSubject(views_of(node, execution.for_some_people, TEST)))


HANDLERS: Handlers = {StatementKind.SHOW: show, StatementKind.EVALUATE: evaluate}
