"""What `influence` varies, and which verdict that may turn."""

from bayesdsl.answers import Answer
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import NUMBER, TEST
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.reports.influence import influence_report
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.symbolic.formula import Condition, compare
from bayesdsl.symbolic.scalars import ZERO
from bayesdsl.syntax.ast import text_of


def influence_of(question: Question, as_a_picture: bool) -> Answer:
    """A test stands for its lead over no test, and a measure has the verdict of the test that it is of."""
    scope, node, label = question.scope.counting, question.subject, text_of(question.subject)
    with question.provenance.watched() as traces:
        value = scope.evaluate(node, NUMBER | TEST)
        uses = {each.use.name: each.use for each in question.provenance.traces.of(Measured)}
        yardstick = yardstick_in(ScopedSituation(scope))
        if isinstance(value, Test):
            uses, label = {label: Performance(value, ScopedSituation(scope))}, f"{yardstick.advantage.name}({label})"
            value = yardstick.advantage.number(*uses.values())
    with question.provenance.apart():
        verdict = yardstick.holds(*uses.values()) if len(uses) == 1 else compare(">", value, ZERO) if uses else True
    if len(uses) == 1 and isinstance(verdict, Condition):
        question.provenance.note(f"The verdict is whether {next(iter(uses))} is {yardstick.standings[0]}.")
    return influence_report(label, value, verdict, traces, as_a_picture)
