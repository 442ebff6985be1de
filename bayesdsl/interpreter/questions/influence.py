"""What `influence` varies, and which verdict that may turn."""

from fractions import Fraction

from bayesdsl.answers import Answer
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import NUMBER, TEST
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.provenance import Input
from bayesdsl.reports.influence import influence_report
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.symbolic.formula import Condition, Truth, compare
from bayesdsl.symbolic.scalars import ONE, ZERO
from bayesdsl.syntax.ast import Call, Chain, Expression, Group, text_of


def _even_point(node: Expression) -> Fraction | None:
    """Where neither side is ahead, in a difference or in the ratio of one measure of two tests."""
    if isinstance(node, Group):
        return _even_point(node.inner)
    match node:
        case Chain(operators=["-"]):
            return ZERO
        case Chain(operators=["/"], operands=[Call(function=a), Call(function=b)]) if text_of(a) == text_of(b):
            return ONE
    return None


def influence_of(question: Question, as_a_picture: bool) -> Answer:
    """A test stands for its lead over no test, and a measure has the verdict of the test that it is of."""
    scope, node, label = question.scope.counting, question.subject, text_of(question.subject)
    with question.provenance.watched() as traces:
        value = scope.evaluate(node, NUMBER | TEST)
        uses = {each.use.name: each.use for each in question.provenance.traces.of(Measured) if each.is_a_rule}
        yardstick = yardstick_in(ScopedSituation(scope))
        if isinstance(value, Test):
            uses, label = {label: Performance(value, ScopedSituation(scope))}, f"{yardstick.advantage.name}({label})"
            value = yardstick.advantage.number(*uses.values())
    verdict: Truth = True
    with question.provenance.apart() as of_the_verdict:
        if len(uses) == 1:
            verdict, claim = yardstick.holds(*uses.values()), f"{next(iter(uses))} is {yardstick.standings[0]}"
        elif uses and (even := _even_point(node)) is not None:
            verdict, claim = compare(">", value, even), f"{label} is above {even}"
    if isinstance(verdict, Condition):
        question.provenance.note(f"The verdict is whether {claim}.")
    return influence_report(label, value, verdict, [*traces.of(Input), *of_the_verdict.of(Input)], as_a_picture)
