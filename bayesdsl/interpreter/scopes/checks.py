"""Checks on the numbers that users supply. With unknowns in a number, a check limits their values instead."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from bayesdsl.errors import BayesError, Undecided
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import NUMBER
from bayesdsl.model.provenance import Constraint, Counted, Input
from bayesdsl.model.statistics.estimates import Estimate, as_observed, estimates_in
from bayesdsl.model.statistics.rates import count_behind, shares_of_one_count
from bayesdsl.model.subgroups import Unlike, in_each
from bayesdsl.solver import counterexample, example
from bayesdsl.source import Span
from bayesdsl.symbolic import multilinear
from bayesdsl.symbolic.formula import (
    NON_NEGATIVE,
    REALS,
    UNIT,
    Condition,
    Domain,
    Number,
    Ranged,
    Symbol,
    Truth,
    all_of,
    clamped,
    compare,
    ranges_in,
    symbol_of,
    symbols_in,
    total,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ONE, ZERO, Undefined, is_infinite
from bayesdsl.syntax.ast import Chain, Expression, Published


def require(scope: Scope, condition: Truth, error: Callable[[], BayesError]) -> None:
    """Estimates are checked as they were observed. It is for the caller to keep their draws within bounds."""
    condition = as_observed(condition)
    if condition is True:
        return
    if not isinstance(condition, Condition):
        raise error()
    if isinstance(scope.mode.subgroup, tuple):
        if any(holds is not True for (holds,) in in_each(condition)):
            raise Unlike  # One by one, they will say what is wrong.
        return
    with suppress(Undecided):  # It then stands as a limit on the unknowns, which the answer names.
        if counterexample(condition) is None:
            return
        only_ranges = ranges_in(condition) == symbols_in(condition)
        if only_ranges or example(condition, lambda truth: truth is True) is None:
            raise error()
    scope.provenance.leave(Constraint(condition))


def kept_within(value: Number, domain: Domain) -> Number:
    """A draw that would leave the domain stops at its end. Dropping it would narrow the interval unseen."""
    own = estimates_in(value)
    is_inside = len(own) == 1 and value in (own[0], 1 - own[0]) and own[0].domain == domain
    return clamped(value, domain) if own and not (is_inside or count_behind(value)) else value


def within(scope: Scope, value: Number, domain: Domain, what: str, span: Span, finite: bool = True) -> Number:
    if type(value) is Fraction and domain.holds(value):
        return value
    if isinstance(observed := as_observed(value), Undefined):
        raise BayesError(f"{what} is undefined: {observed.reason}", span=span)
    if finite and is_infinite(value):
        raise BayesError(f"{what} must be finite", span=span)
    if isinstance(value, Symbol) and all(map(domain.holds, value.domain)):
        return value

    def outside() -> BayesError:
        shown = (
            f"{written(value.domain.lower)} to {written(value.domain.upper)}"
            if isinstance(value, Ranged)
            else written(value)
        )
        wanted = (
            f"not be negative, and {shown} is"
            if domain == NON_NEGATIVE
            else f"lie from {written(domain.lower)} to {written(domain.upper)}, and {shown} does not"
        )
        ends = value.domain if isinstance(value, Ranged) else [value]
        percentage = (
            domain == UNIT
            and "%" not in span.text
            and all(isinstance(end, Fraction) and 0 <= end <= 100 for end in ends)
        )
        hint = "for a percentage, write " + " to ".join(f"{written(end)}%" for end in ends) if percentage else ""
        return BayesError(f"{what} must {wanted}", hint, span)

    above = is_infinite(domain.lower) or compare("<=", domain.lower, value)
    require(scope, all_of([above, is_infinite(domain.upper) or compare("<=", value, domain.upper)]), outside)
    return kept_within(value, domain)


def shares_of_a_whole(scope: Scope, values: Sequence[Number], noun: str, span: Span) -> list[Number]:
    shares = [within(scope, each, UNIT, f"a {noun}", span) for each in values]
    whole = total(shares)
    if multilinear.polynomial(whole) != multilinear.constant(ONE):
        hint = "write the last as 1 less the others"
        require(
            scope,
            compare("==", whole, ONE),
            lambda: BayesError(f"the {noun}s add up to {written(whole)}, not 1", hint, span),
        )
        if estimates_in(whole):
            counts = list(filter(None, map(count_behind, shares)))
            if len(counts) < len(shares) or len({each.size for each in counts}) > 1:
                hint = "count them all in one total, as in 200 of 300, 100 of 300; or name one w, and write w, 1 - w"
                raise BayesError(f"{noun}s that are separate estimates need not add up to 1", hint, span)
            return list(shares_of_one_count([each.hits for each in counts], tuple(estimates_in(whole))))
    return shares


def positive(scope: Scope, value: Number, what: str, span: Span) -> Number:
    value = within(scope, value, NON_NEGATIVE, what, span)
    if not isinstance(value, Symbol) or value.reaches_ends:
        require(scope, compare(">", value, ZERO), lambda: BayesError(f"{what} must be above 0", span=span))
    return value


def reported(scope: Scope, node: Published, domain: Domain | None = None, what: str = "") -> Number:
    """With no `domain`, it is a share if it could be one, and otherwise a positive amount if it could be."""
    from bayesdsl.model.statistics.published import Reported

    if domain is None or domain == REALS:
        usual = (UNIT, NON_NEGATIVE, REALS) if domain is None else (NON_NEGATIVE, REALS)
        domain = next(each for each in usual if each.holds(node.lower) and each.holds(node.upper))
    for figure in (node.point, node.lower, node.upper):
        within(scope, figure, domain, what if figure is node.point else f"the interval of {what}", node.span)
    scope.provenance.leave(Counted())
    estimate = Reported.given(
        node.point, (node.lower, node.upper), float(node.level), domain, (*scope.call_sites, node.span)
    )
    return estimate if scope.mode.sampling else node.point


def named_number(
    scope: Scope, node: Expression, name: str, complement: str | None = None, domain: Domain | None = None
) -> Number:
    """A number that is given a name. If it is written as a range, formulas and answers call the range by that name."""
    value = reported(scope, node, domain, name) if isinstance(node, Published) else scope.evaluate(node, NUMBER)
    if isinstance(value, Ranged) and isinstance(node, Chain) and node.level == "range":
        return symbol_of(Ranged, name, value.domain, node.span, complement)
    if isinstance(value, Estimate):
        scope.provenance.leave(Input(name, value))
    return value


def named_within(scope: Scope, node: Expression, name: str, domain: Domain, complement: str | None = None) -> Number:
    return within(scope, named_number(scope, node, name, complement, domain), domain, name, node.span)
