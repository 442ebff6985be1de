"""Intervals, standard errors and posterior chances for any formula in estimates. This is the one route to them."""

import math
from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from bayesdsl import solver
from bayesdsl.errors import BayesError
from bayesdsl.model.overlap import check_apart
from bayesdsl.model.statistics import intervals, transformation
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Estimate, Method, as_observed, estimates_in
from bayesdsl.model.statistics.rates import Rate
from bayesdsl.symbolic import multilinear, tolerances
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import (
    Domain,
    Formula,
    Node,
    Number,
    Ranged,
    Truth,
    need_numbers,
    substitute,
    symbol_of,
    symbols_in,
)
from bayesdsl.symbolic.scalars import Undefined, as_typed, to_float


class AreaOfRates(NamedTuple):
    """Says that a value is an area inferred from one pair of rates, which these many people gave."""

    positives: int
    negatives: int


def _estimates(value: Number | Truth) -> list[Estimate]:
    found = estimates_in(value)
    if not found:
        raise BayesError(
            "this does not come from counts or from an interval, so its sampling error is not known",
            "give the counts, as in p1=49 of 89, or the published interval, as in p1=55% (45% to 65%)",
        )
    need_numbers("sampling error", *(each for each in symbols_in(value) if not isinstance(each, Estimate)))
    sources: dict[Hashable, Hashable] = {}
    for each in found:
        if any(sources.setdefault(group, each.source) != each.source for group in each.people):
            raise BayesError(
                "an area or a quota cannot share one interval with another figure from the same rows",
                "ask about each by itself",
            )
    check_apart(sources)
    return found


def _slopes(value: Number, estimates: list[Estimate]) -> dict[Any, float]:
    return {each: to_float(as_observed(derivative(value, each))) for each in estimates}


def _error_by_formula(value: Number, estimates: list[Estimate]) -> tuple[float, str] | None:
    """By the delta method, for estimates of one kind. A count is too lumpy for that unless the formula is linear."""
    kind = type(estimates[0])
    if any(type(each) is not kind for each in estimates) or (kind is Rate and not multilinear.is_linear(value)):
        return None
    return kind.error_of_sum(_slopes(value, estimates))


def _image(value: Number, estimate: Estimate, level: float) -> ConfidenceInterval | None:
    """All that it can be within its one estimate's interval. Percentiles would cut off a peak."""
    own = estimate.interval(level, None)
    assert own
    ends = Domain(*(round(as_typed(end), 12) for end in own[:2]))
    with suppress(BayesError):
        lower, upper = solver.range_of(substitute(value, {estimate: symbol_of(Ranged, estimate.name, ends)}))
        if isinstance(lower, Fraction | float) and isinstance(upper, Fraction | float):
            is_defined = not any(isinstance(substitute(value, {estimate: end}), Undefined) for end in ends)
            return own._replace(lower=to_float(lower), upper=to_float(upper), defined_throughout=is_defined)
    return None


def _by_formula(
    value: Number, estimates: list[Estimate], level: float, method: Method | None, area: AreaOfRates | None
) -> ConfidenceInterval | None:
    observed = to_float(as_observed(value))
    if method is Method.HANLEY and area:
        ends = intervals.normal(observed, intervals.hanley_mcneil(observed, *area), level, (0.0, 1.0))
        return ConfidenceInterval(*ends, level, method)
    for parameter in transformation.parameters_of(value, estimates):
        if (own := parameter.interval(level, method)) and (found := transformation.carried(value, parameter, own)):
            return found
    if len(estimates) == 1 and method is None and (found := _image(value, estimates[0], level)):
        return found
    if any(isinstance(each, Rate) for each in estimates) or not (error := _error_by_formula(value, estimates)):
        return None
    if method is Method.DELONG and error[1] == method.value:
        return ConfidenceInterval(*intervals.normal(observed, error[0], level, solver.enclosure(value)), level, method)
    from bayesdsl.model.statistics.means import Mean

    if isinstance(estimates[0], Mean) and method in (None, Method.T) and multilinear.is_linear(value):
        reach, (least, most) = Mean.reach_of_sum(_slopes(value, estimates), level), solver.enclosure(value)
        return ConfidenceInterval(max(observed - reach, least), min(observed + reach, most), level, Method.T)
    return None


def interval(
    value: Number, level: float = 0.95, method: Method | None = None, area: AreaOfRates | None = None
) -> ConfidenceInterval:
    estimates = _estimates(value)
    if method is not Method.SIMULATION and (found := _by_formula(value, estimates, level, method, area)):
        return found
    if method not in (None, Method.SIMULATION):
        usual = interval(value, level).method
        raise BayesError(
            f"the {method.value} interval does not apply to this", f"leave out method= to get {usual.value}"
        )
    from bayesdsl.model.statistics import simulation

    assert isinstance(value, Formula)
    return simulation.interval(value, to_float(as_observed(value)), level)


def _simulated_error(value: Number) -> float:
    from bayesdsl.model.statistics import simulation

    assert isinstance(value, Node)
    return simulation.standard_error(value)


def _runs_through_infinity(value: Number) -> bool:
    from bayesdsl.model.statistics.simulation import runs_through_infinity

    return isinstance(value, Node) and runs_through_infinity(value, 0.95)


def standard_error(value: Number, area: AreaOfRates | None) -> tuple[float, str]:
    """The error, and its method."""
    estimates, observed = _estimates(value), to_float(as_observed(value))
    if not math.isfinite(observed) or _runs_through_infinity(value):
        error, method = math.nan, ""
    elif area:
        error, method = intervals.hanley_mcneil(observed, *area), Method.HANLEY.value
    else:
        error, method = _error_by_formula(value, estimates) or (_simulated_error(value), "seeded simulation")
    if not error > tolerances.NO_WIDTH:
        raise BayesError("at this extreme the counts give no honest standard error", "ci gives an interval")
    return error, method


def posterior_chance(condition: Truth) -> float:
    _estimates(condition)
    from bayesdsl.model.statistics import simulation

    assert isinstance(condition, Node)
    return simulation.chance(condition)


def delong_test(difference: Number) -> float | None:
    """The two-sided p-value for a difference of areas being zero, or None if it has no error to go by."""
    estimates, observed = estimates_in(difference), to_float(as_observed(difference))
    error, _ = (estimates and _error_by_formula(difference, estimates)) or (0, "")
    if error < tolerances.NO_WIDTH:
        return 1.0 if observed == 0 else None
    return math.erfc(abs(observed) / error / math.sqrt(2))
