"""What follows `for`: the quantity that varies, and the values that it takes."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from bayesdsl import limits, solver
from bayesdsl.answers import LazyRows
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.questions.question import Question, Settings
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Declared, Slot
from bayesdsl.interpreter.scopes.overrides import RATE_FIELDS, name_meant, rate_slot, target_of
from bayesdsl.interpreter.scopes.scope import BASE_RATE_SLOT, Deferred, Scope
from bayesdsl.interpreter.scopes.situation import COST_FIELDS
from bayesdsl.interpreter.scopes.values import LIST, NUMBER, plain_number
from bayesdsl.model.measures import MEASURE_NAMED, Measure
from bayesdsl.model.plans.instruments import RateSymbol
from bayesdsl.model.population import BASE_RATE, CLASSES
from bayesdsl.reports.notes import note_domains
from bayesdsl.solver.results import Interval
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import Number, Symbol, Truth, all_of, any_of, compare, substitute, symbol, symbols_in
from bayesdsl.symbolic.scalars import ONE, Real, as_typed, is_infinite
from bayesdsl.syntax.ast import Attribute, Call, Expression, Varying, text_of
from bayesdsl.syntax.resolver import Usage, mentions


class Variable(NamedTuple):
    """`settings` says what the inputs are when it has a value. They may hold `hidden` unknowns, which must cancel.

    It takes only the `values`, if there are any, and otherwise all those that meet `limits`.
    """

    symbol: Symbol
    span: Span
    settings: Callable[[Number], Settings]
    is_new: bool = False
    hidden: Sequence[Symbol] = ()
    limits: Truth = True
    inputs: Settings | None = None  # For a quantity such as odds(P), what it is made of.
    values: Sequence[Real] | None = None

    def check_cancelled(self, *values: object) -> None:
        if left := [each.name for each in symbols_in(*values) if each in self.hidden]:
            raise BayesError(
                f"this depends on {listed(left)} as well as on {self.symbol.name}",
                "make one of the test's rates the variable",
                self.span,
            )


def settings_at(variables: Sequence[Variable], values: Sequence[Number] = ()) -> Settings:
    """The variables that get no value are left as unknowns."""
    values = [*values, *(each.symbol for each in variables[len(values) :])]
    return {slot: x for each, value in zip(variables, values, strict=True) for slot, x in each.settings(value).items()}


def variables_of(question: Question, usual_steps: int | None = None) -> list[Variable]:
    """With `usual_steps`, each must have values, and a stretch with no step is cut into that many."""
    clauses = question.query.variables or [Varying(question.subject.span, question.subject)]
    variables = [_with_values(_variable(each.target, question), each, question.root, usual_steps) for each in clauses]
    if len(settings_at(variables)) < sum(len(settings_at([each])) for each in variables):
        raise BayesError("these two variables set the same thing", "choose another for one", variables[-1].span)
    limits.SWEEP_ROWS.check(math.prod(len(each.values or ()) or 1 for each in variables) - 1)
    return variables


def _variable(node: Expression, question: Question) -> Variable:
    name = node.attribute.name if isinstance(node, Attribute) else node.function.name if isinstance(node, Call) else ""
    measure = MEASURE_NAMED.get(name.casefold())
    if question.query.variables and (
        isinstance(node, Call) or (measure and measure.name not in (*RATE_FIELDS, *COST_FIELDS))
    ):
        return _derived(node, measure, question)
    target = target_of(node, question.root)
    if (
        target.is_new
        and node.span.text.casefold() in MEASURE_NAMED
        and not (question.query.variables or question.query.clauses)
    ):
        raise BayesError(f"{node.span.text} is a function", f"call it, as in {node.span.text}(T)", node.span)
    return Variable(target.symbol, target.span, lambda value: {target.slot: target.stored(value)}, target.is_new)


def _inputs(node: Expression, scope: Scope) -> dict[Slot, Symbol]:
    inputs: dict[Slot, Symbol] = {}
    for name in (each.name for each in mentions(node) if each.role is not Usage.FUNCTION):
        if name.name in scope.environment.names_of(Declared.TEST):
            inputs |= {rate_slot(name.name, among): RateSymbol.named(name.name, among) for among in CLASSES}
        else:
            target = target_of(name, scope)
            inputs[target.slot] = BASE_RATE if target.slot == BASE_RATE_SLOT else target.symbol
    return inputs


def _derived(node: Expression, measure: Measure | None, question: Question) -> Variable:
    """A quantity such as T.lr_positive or odds(P). One of its inputs is put in terms of it and of the others."""
    inputs = _inputs(node, question.root)
    with question.provenance.apart():
        formula = Question(question.root, question.query).varying(inputs).evaluate(node, NUMBER)
    inputs = {slot: each for slot, each in inputs.items() if each in symbols_in(formula)}
    own = symbol(text_of(node), measure.values if measure else solver.enclosing_domain(formula))
    for slot, pivot in inputs.items():
        cases = solver.solve(compare("==", formula, own), pivot, closed=[own]).cases
        general = [case for case in cases if own in symbols_in(*case.intervals[0][:2])]
        if len(general) == 1 and [each.is_point for each in general[0].intervals] == [True]:
            inverse, hidden = general[0].intervals[0], [each for each in inputs.values() if each is not pivot]
            allowed = True if hidden else any_of(case.when for case in cases)
            return Variable(
                own, node.span, partial(_inverted, inputs, slot, inverse.lower, own), False, hidden, allowed, inputs
            )
    raise BayesError(f"{own.name} does not settle any one input, so it cannot be varied", "vary a rate or P", node.span)


def _inverted(inputs: Settings, slot: Slot, inverse: Number, own: Symbol, value: Number) -> Settings:
    return {**inputs, slot: substitute(inverse, {own: value})}


def _with_values(variable: Variable, clause: Varying, scope: Scope, usual_steps: int | None) -> Variable:
    values: Sequence[Real]
    name, domain = variable.symbol.name, variable.symbol.domain
    if clause.values:
        values = [plain_number(each, clause.values.span) for each in scope.evaluate(clause.values, LIST).values]
        if not values:
            raise BayesError("the list is empty", span=clause.values.span)
    elif clause.stretch:
        values = _series(clause.stretch, scope, usual_steps or 1)
    elif usual_steps:
        raise BayesError(
            f"say which values {name} takes", f"as in: for {name} from 0 to 1, or in [.1, .5]", clause.span
        )
    else:
        return variable
    is_finite = not all(map(is_infinite, domain)) or any(slot.field for slot in settings_at([variable]))
    for end in (min(values), max(values)) if clause.values else (values[0], values[-1]):
        place = (clause.values or clause.target).span
        checks.within(scope, end, domain, name, place, is_finite)
    if usual_steps:
        variable.check_cancelled(*variable.hidden)
    if usual_steps or len(clause.stretch) != 2:
        return variable._replace(values=values if usual_steps else sorted(set(values)))
    return variable._replace(
        limits=all_of([variable.limits, Interval(min(values), max(values)).contains(variable.symbol)])
    )


def _series(nodes: Sequence[Expression], scope: Scope, usual_steps: int) -> Sequence[Real]:
    numbers = [plain_number(scope.value(node), node.span) for node in nodes]
    if any(map(is_infinite, numbers)):
        raise BayesError("from, to and step must be finite")
    start, end, *given = map(as_typed, numbers)
    span = end - start
    if span < 0 and "%" in nodes[1].span.text and "%" not in nodes[0].span.text:
        raise BayesError("this runs backwards", "give both ends their % sign", nodes[0].span)
    step = given[0] if given else span / usual_steps or ONE
    if step == 0 or (step < 0 < span):
        raise BayesError("these steps never get there", span=nodes[-1].span)
    step = -abs(step) if span < 0 else abs(step)
    limits.SWEEP_ROWS.check(span // step)
    unit = math.lcm(start.denominator, step.denominator)
    first, stride = int(start * unit), int(step * unit)
    return LazyRows(span // step + 1, lambda place: Fraction(first + stride * place, unit))


def check_involved(question: Question, variables: Sequence[Variable], values: Sequence[object]) -> None:
    provenance = question.provenance
    read = {each.slot for each in provenance.traces.of(Deferred)}
    for variable in variables:
        name, is_read = variable.symbol.name, not read.isdisjoint(settings_at([variable]))
        if not is_read and (variable.is_new or question.query.overrides.values):
            offer = name_meant(name, question.root) if variable.is_new else ""
            hint = offer or f"use {name} in it, or choose another variable"
            raise BayesError(f"{name} plays no part in this", hint, variable.span)
        if not is_read or (variable.values is None and variable.symbol not in symbols_in(*values)):
            provenance.note(f"This does not depend on {name}.")
    own = {x for each in variables for x in (each.symbol, *each.hidden)}
    note_domains(provenance, *(each for each in symbols_in(*values) if each not in own))
