"""What the operators of each level do with their operands."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import cast

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.expressions.figures import counted
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import (
    NUMBER,
    NUMBER_OR_SCALE,
    TEST,
    TRUTH,
    Kind,
    Probability,
    Value,
    calculate,
    plain_number,
    whole_number,
)
from bayesdsl.model.measures import MEASURE_NAMED, SHARE
from bayesdsl.model.plans.instruments import dropping_out
from bayesdsl.model.plans.strategies import (
    Check,
    Strategy,
    Test,
    branch,
    called_positive,
    check_distinct,
    negation,
    purchases_of,
    vote,
)
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.model.statistics.rates import Count
from bayesdsl.source import Span
from bayesdsl.symbolic import formula
from bayesdsl.symbolic.formula import (
    Domain,
    Number,
    Operation,
    Ranged,
    Relation,
    Truth,
    all_of,
    any_of,
    compare,
    symbol_of,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ZERO, Undefined
from bayesdsl.syntax.ast import Attribute, Call, Chain, Expression, Literal, text_of
from bayesdsl.syntax.resolver import mentions

Values = Sequence[Value]


def _checked[Found](kind: Kind[Found], node: Chain, values: Values) -> list[Found]:
    return [kind.check(value, operand.span) for value, operand in zip(values, node.operands, strict=True)]


def _check_not_a_share_of_a_count(node: Chain) -> None:
    """`.9*50 of 50` would be .9 times a perfect record: the value that was meant, with far too narrow an interval."""
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        match operator, operand:
            case "*", Chain(level="counted", operands=[hits, size]) if text_of(hits) == text_of(size):
                meant = f"({node.span._replace(end=hits.span.end).text}) of {size.span.text}"
                raise BayesError("of binds tighter than *, so this is not one count", f"write {meant}", node.span)


def _arithmetic(node: Chain, values: Values, scope: Scope) -> Number | Scale:
    _check_not_a_share_of_a_count(node)
    if dotted := re.search(r"(?<![\w.])(\d+)·(\d+)(?![\w.])", node.span.text if node.level == "product" else ""):
        scope.provenance.note(f"{dotted[0]} is read as {dotted[1]} times {dotted[2]}.")
    result, *rest = _checked(NUMBER_OR_SCALE, node, values)
    for operator, operand, value in zip(node.operators, node.operands[1:], rest, strict=True):
        result = calculate(cast(Operation, operator), [result, value], node.span._replace(end=operand.span.end))
    return result


def _counted(node: Chain, values: Values, scope: Scope) -> Number:
    first, second = node.operands
    hits, size = whole_number(values[0], first.span), whole_number(values[1], second.span, least=1)
    if hits > size:
        raise BayesError(f"{hits} of {size} is more than all", "the smaller count comes first")
    return counted(scope, Count(hits, size), (*scope.call_sites, node.span))


def _range(node: Chain, values: Values, scope: Scope) -> Number:
    lower, upper = (plain_number(value, operand.span) for value, operand in zip(values, node.operands, strict=True))
    if lower > upper:
        percent = "%" in node.operands[1].span.text and "%" not in node.operands[0].span.text
        raise BayesError(
            "this range runs backwards", "give both ends their % sign" if percent else "the lower end comes first"
        )
    name = f"({written(lower)} to {written(upper)})"
    return lower if lower == upper else symbol_of(Ranged, name, Domain(lower, upper), node.span)


def _cut(scale: Scale, relation: Relation, value: Value, node: Expression, scope: Scope) -> Strategy:
    """In a subgroup a cut goes by its name, since another subgroup may give that another value."""
    found = _cut_at(scale, relation, value, node.span, scope)
    if not scope.mode.subgroup or not any(mentions(node)) or not isinstance(found, Check):
        return found
    failing = formula.RELATION_FOR[formula.ANY_SIGN - formula.RELATIONS[relation]]
    labels = (f"{scale.name} {each} {text_of(node)}" for each in (relation, failing))
    return Check(called_positive(found), next(labels), next(labels), subject=found.subject)


def _cut_at(scale: Scale, relation: Relation, value: Value, span: Span, scope: Scope) -> Strategy:
    value = str(value) if isinstance(value, bool) else value
    if isinstance(value, str) and scale.levels:
        return scale.cut(relation, scale.score_of(value))
    if isinstance(value, str) and relation in ("==", "!="):
        return scale.has_label(value) if relation == "==" else negation(scale.has_label(value))
    if isinstance(value := NUMBER.check(value, span), Undefined):
        raise BayesError(f"this cut is undefined: {value.reason}", span=span)
    if isinstance(value, Probability) and not scale.lies_in_unit:
        raise BayesError(
            f"{value.name} is declared as a probability, but the scores of {scale.name} go outside 0 to 1",
            f"a cut needs no declaration; or give it a range, as in unknown {value.name}: -inf to inf",
            span,
        )
    scale.require_settled(relation, value, ScopedSituation(scope))
    return scale.cut(relation, as_observed(value))  # The cut that is used is the one from the evidence as it stands.


def _note_missing_percent(left: Expression, right: Expression, scope: Scope) -> None:
    name = left.function.name if isinstance(left, Call) else left.attribute.name if isinstance(left, Attribute) else ""
    is_share = name.casefold() in MEASURE_NAMED and MEASURE_NAMED[name.casefold()].style is SHARE
    if is_share and isinstance(right, Literal) and isinstance(right.value, Fraction) and 1 < right.value <= 100:
        scope.provenance.note(f"{name} is never above 1. For a percentage, write {right.span.text}%.")


def _comparison(node: Chain, values: Values, scope: Scope) -> Value:
    links: list[Truth] = []
    cuts: list[Strategy] = []
    for place, operator in enumerate(node.operators):
        (a, b), (left, right) = values[place : place + 2], node.operands[place : place + 2]
        relation = cast(Relation, "==" if operator == "=" else operator)
        if isinstance(a, Scale) and isinstance(b, Scale):
            from bayesdsl.model.scales.computed import computed_scale

            cuts.append(computed_scale(f"{a.name} - {b.name}", "-", [a, b]).cut(relation, ZERO))
        elif isinstance(a, Scale):
            cuts.append(_cut(a, relation, b, right, scope))
        elif isinstance(b, Scale):
            cuts.append(_cut(b, formula.turned(relation), a, left, scope))
        elif any(isinstance(value, Scale) for value in values):
            raise BayesError("each comparison in a cut must involve the scale", "as in 200 <= G < 300")
        elif (
            relation in ("==", "!=") and TRUTH.holds(a) and TRUTH.holds(b) and not (NUMBER.holds(a) or NUMBER.holds(b))
        ):
            other = b if relation == "==" else formula.negate(b)
            links.append(any_of([all_of([a, other]), all_of(map(formula.negate, [a, other]))]))
        else:
            _note_missing_percent(left, right, scope)
            links.append(compare(relation, NUMBER.check(a, left.span), NUMBER.check(b, right.span)))
    return Test(text_of(node), vote(cuts, len(cuts), len(cuts))) if cuts else all_of(links)


def _strategies(node: Chain, values: Values) -> list[Strategy]:
    tests = _checked(TEST, node, values)
    check_distinct(tests)
    return [test.strategy for test in tests]


def _logic(node: Chain, values: Values, scope: Scope) -> Value:
    needs_all = node.level == "all"
    if isinstance(_checked(TEST | TRUTH, node, values)[0], Test):
        return Test(text_of(node), vote(_strategies(node, values), len(values) if needs_all else 1, len(values)))
    return (all_of if needs_all else any_of)(_checked(TRUTH, node, values))


def _plan(node: Chain, values: Values, scope: Scope) -> Test:
    steps = _strategies(node, values)
    for place, operator in enumerate(node.operators):
        before_it = steps[0 if node.operators[0] == "then" else place]
        if operator == "else" and purchases_of(steps[place + 1]) and (gone := dropping_out(before_it)) is not False:
            name = text_of(node.operands[place + 1])
            scope.provenance.note(
                "The same people drop out both times, as one name is one draw. To ask them again, write uptake(...)."
                if gone == dropping_out(steps[place + 1])
                else f"Those who drop out get {name}. To keep it from them, write uptake(...) then (... else {name})."
            )
    if node.operators == ("then", "else"):
        return Test(text_of(node), branch(*steps))

    def before(rest: Strategy, step: Strategy) -> Strategy:
        return branch(step, rest, CALL_NEGATIVE) if node.operators[0] == "then" else branch(step, CALL_POSITIVE, rest)

    return Test(text_of(node), reduce(before, reversed(steps)))


BY_LEVEL: dict[str, Callable[[Chain, Values, Scope], Value]] = {
    "plan": _plan,
    "any": _logic,
    "all": _logic,
    "comparison": _comparison,
    "range": _range,
    "sum": _arithmetic,
    "product": _arithmetic,
    "power": _arithmetic,
    "counted": _counted,
}
