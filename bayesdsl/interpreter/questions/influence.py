"""What `influence` varies, and which verdict that may turn."""

from fractions import Fraction

from bayesdsl.answers import Answer
from bayesdsl.interpreter.builtins.calls import Measured
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import NUMBER, TEST
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.provenance import WIDENED_FOR_A_CHOICE, Input, chosen_among
from bayesdsl.model.statistics.estimates import Estimate
from bayesdsl.model.statistics.intervals import simultaneous
from bayesdsl.reports.influence import influence_report
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.symbolic.formula import Condition, Ranged, Truth, compare, symbols_in
from bayesdsl.symbolic.scalars import ONE, ZERO
from bayesdsl.syntax.ast import Call, Chain, Expression, Group, text_of


def _even_point(node: Expression) -> Fraction | None:
    """Where neither side is ahead, in a difference or in the ratio of one measure of two tests."""
    match node:
        case Group():
            return _even_point(node.inner)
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
        uses = [each.use for each in question.provenance.traces.of(Measured) if each.is_a_rule]
        yardstick = yardstick_in(ScopedSituation(scope))
        if isinstance(value, Test):
            uses, label = [Performance(value, ScopedSituation(scope))], f"{yardstick.advantage.name}({label})"
            value = yardstick.advantage.number(uses[0])
    verdict: Truth = True
    with question.provenance.apart() as of_the_verdict:
        if len({(use.name, use.P, use.p1, use.p2) for use in uses}) == 1:
            verdict, claim = yardstick.holds(uses[0]), f"{uses[0].name} is {yardstick.standings[0]}"
        elif uses and (even := _even_point(node)) is not None:
            verdict, claim = compare(">", value, even), f"{label} is above {even}"
    if not all(isinstance(each, Estimate | Ranged) for each in symbols_in(verdict)):
        verdict = True
    if isinstance(verdict, Condition):
        question.provenance.traces.update(of_the_verdict)
        question.provenance.note(f"The verdict is whether {claim}.")
    if (options := chosen_among(traces)) > 1:
        question.provenance.leave(WIDENED_FOR_A_CHOICE)
    named = [*traces.of(Input), *of_the_verdict.of(Input)]
    return influence_report(label, value, verdict, named, simultaneous(0.95, options), as_a_picture)
