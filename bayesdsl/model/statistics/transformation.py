"""The transformation principle: a formula that rises or falls with one parameter takes that parameter's interval.

Each parameter is a share u/(u + v) of two multilinear forms in the rates. A formula depends on the share alone just
when it is homogeneous of degree 0 in u and v, which is read off its operations.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, pairwise, permutations, product
from typing import Any, NamedTuple

from bayesdsl import limits
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Estimate, Method
from bayesdsl.model.statistics.rates import Count, Rate
from bayesdsl.symbolic import multilinear, tolerances
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import RELATIONS, Node, Number, fold, substitute
from bayesdsl.symbolic.multilinear import Polynomial
from bayesdsl.symbolic.scalars import HALF, ONE, ZERO, Undefined, to_float

_PLACES_AT_AN_EDGE = 12  # Floats tie to 14 digits, so the last value that exists lies a hair past the true one.


class Parameter(NamedTuple):
    """`at(t)` gives values of the estimates at which the parameter is t."""

    interval: Callable[[float, Method | None], ConfidenceInterval | None]
    at: Callable[[float], Mapping[Any, float]]


class _Side(NamedTuple):
    """A counted rate, or its complement."""

    rate: Rate
    flipped: bool

    @property
    def tally(self) -> Count:
        return self.rate.count.complement if self.flipped else self.rate.count

    @property
    def form(self) -> Number:
        return 1 - self.rate if self.flipped else self.rate

    def at(self, value: float) -> dict[Rate, float]:
        return {self.rate: 1 - value if self.flipped else value}


_Candidate = tuple[Number, Number, Parameter]  # u, v, and the parameter u/(u + v).


def _as_share(
    interval: Callable[..., ConfidenceInterval | None],
    share: Callable[[float], float],
    level: float,
    method: Method | None,
) -> ConfidenceInterval | None:
    found = interval(level, method)
    return found and found._replace(lower=share(found.lower), upper=share(found.upper))


def discordant(first: Rate, second: Rate, flips: tuple[bool, bool]) -> tuple[int, int] | None:
    """How many people hit on the first rate alone, and on the second alone, if both count the same people."""
    a, b = first.membership, second.membership
    if not (a and b and first.source == second.source and (a.counted == b.counted).all()):
        return None
    hit_a, hit_b = a.hit != flips[0], b.hit != flips[1]
    return a.people(a.counted & hit_a & ~hit_b), a.people(a.counted & hit_b & ~hit_a)


def _of_two(a: _Side, b: _Side) -> Iterator[_Candidate]:
    def at(t: float) -> dict[Rate, float]:
        return a.at(t) | b.at(1 - t)

    def difference(interval: Callable[..., ConfidenceInterval | None]) -> _Candidate:
        share = partial(_as_share, interval, lambda x: min(max((1 + x) / 2, 0.0), 1.0))
        return (1 + a.form - b.form) * HALF, (1 - a.form + b.form) * HALF, Parameter(share, at)

    if a.rate.source != b.rate.source:
        yield difference(partial(intervals.of_difference, a.tally, b.tally))
        ratio = partial(intervals.of_ratio, a.tally, b.tally)
        yield a.form, b.form, Parameter(partial(_as_share, ratio, lambda x: x / (1 + x) if x < math.inf else 1.0), at)
    elif pairs := discordant(a.rate, b.rate, (a.flipped, b.flipped)):
        assert a.rate.membership and b.rate.membership
        if not (a.flipped or b.flipped) and b.rate.membership.implies(a.rate.membership):
            between = partial(intervals.of_rate, (pairs[0], a.tally.size))  # The difference is itself a count.
            yield a.form - b.form, 1 - a.form + b.form, Parameter(between, lambda t: a.at(t) | b.at(0.0))
        elif not a.rate.membership.implies(b.rate.membership):
            yield difference(partial(intervals.of_paired_difference, *pairs, a.tally.size))


def _of_table(share: Rate, a: _Side, b: _Side) -> Iterator[_Candidate]:
    """At the sample's own base rate, predictive values and accuracy are plain rates in the fourfold table."""
    first, second, hits = share * a.form, (1 - share) * b.form, a.tally.hits + b.tally.hits
    of_row, of_all = (partial(intervals.of_rate, count) for count in ((a.tally.hits, hits), (hits, share.count.size)))
    yield first, second, Parameter(of_row, lambda t: {share: 0.5} | a.at(t) | b.at(1 - t))
    yield first + second, 1 - first - second, Parameter(of_all, lambda t: {share: 0.5} | a.at(t) | b.at(t))


def _candidates(rates: Sequence[Rate]) -> Iterator[_Candidate]:
    flips = list(product((False, True), repeat=2))
    if len(rates) == 2:
        for (first, second), (a, b) in product(flips, permutations(rates)):
            yield from _of_two(_Side(a, first), _Side(b, second))
    if len(rates) == len({rate.source for rate in rates}) == 3:
        for (first, second), (share, a, b) in product(flips, permutations(rates)):
            if share.count == (a.count.size, a.count.size + b.count.size):
                yield from _of_table(share, _Side(a, first), _Side(b, second))


_multiplied_out = lru_cache(maxsize=256)(multilinear.polynomial)  # Each measure and candidate meets the same parts.


def _is_in_span(form: Polynomial, u: Polynomial, v: Polynomial) -> bool:
    """For independent u and v: every 3 by 3 minor of the three forms' coefficients is 0."""
    rows = [[each.get(term, ZERO) for each in (form, u, v)] for term in form.keys() | u.keys() | v.keys()]
    return not any(
        sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3)) for a, b, c in combinations(rows, 3)
    )


def _depends_on_share_alone(formula: Number, u: Number, v: Number) -> bool:
    forms = [_multiplied_out(each) or {} for each in (u, v)]
    is_whole = multilinear.combined("+", forms) == multilinear.constant(ONE)  # Then u is the share itself.

    def degree(x: Polynomial | Fraction | None) -> Fraction | None:
        if not isinstance(x, dict):
            return x
        return ZERO if not any(x) else None if not _is_in_span(x, *forms) else ZERO if is_whole else ONE

    def combine(node: Node, args: list[Polynomial | Fraction | None]) -> Polynomial | Fraction | None:
        known = [arg for arg in args if isinstance(arg, dict)]
        if len(known) == len(args):
            if node.op in RELATIONS:
                return None if degree(multilinear.combined("-", known)) is None else ZERO
            if (form := _multiplied_out(node)) is not None:
                return form
        degrees = [each for each in map(degree, args) if each is not None]
        if len(degrees) < len(args):
            return None
        if node.op in ("*", "/"):
            return degrees[0] + degrees[1] if node.op == "*" else degrees[0] - degrees[1]
        if node.op == "^" and isinstance(node.args[1], Fraction):
            return degrees[0] * node.args[1]
        if node.op in ("+", "-", "min", "max", "negative", "abs"):
            return degrees[0] if degrees[0] == degrees[-1] else None
        return None if any(degrees) else ZERO

    def of_constant(x: Any) -> Polynomial | Fraction:
        return ZERO if (form := multilinear.constant(x)) is None else form

    return degree(fold(formula, combine, of_constant)) == 0


def parameters_of(formula: Number, estimates: Sequence[Estimate]) -> Iterator[Parameter]:
    """The parameters on which alone the formula depends."""
    if len(estimates) == 1:
        yield Parameter(estimates[0].interval, lambda t: {estimates[0]: t})
    rates = [each for each in estimates if isinstance(each, Rate) and each.count.size]
    for u, v, parameter in _candidates(rates) if len(rates) == len(estimates) else ():
        if _depends_on_share_alone(formula, u, v):
            yield parameter


def _kinks(formula: Number, parameter: Parameter, places: Sequence[float]) -> Iterator[float]:
    """Where a min or a max changes sides. A narrow peak there could lie between two places."""
    extremes = [part for part in formula.parts() if part.op in ("min", "max")] if isinstance(formula, Node) else []

    def is_first(extreme: Node, t: float) -> bool:
        first, second = (to_float(substitute(each, parameter.at(t))) for each in extreme.args)
        return first < second

    for extreme in extremes[: limits.KINKS_PROBED]:
        sides = {t: is_first(extreme, t) for t in places}
        for a, b in pairwise(places):
            if sides[a] != sides[b]:
                yield boundary(partial(is_first, extreme), *((a, b) if sides[a] else (b, a)))


def carried(formula: Number, parameter: Parameter, found: ConfidenceInterval) -> ConfidenceInterval | None:
    """The formula's interval, or None if it turns within the parameter's."""

    def value(t: float) -> float:
        result: Fraction | float | Undefined = substitute(formula, parameter.at(t))
        return to_float(result)

    lower, upper = found[:2]
    # The outer two show a turn close to an end.
    shares = (tolerances.TOUCH, *(step / 16 for step in range(1, 16)), 1 - tolerances.TOUCH)
    places = [lower, *(lower + (upper - lower) * share for share in shares), upper]
    values = {t: value(t) for t in sorted([*places, *_kinks(formula, parameter, places)])}
    for a, b in pairwise(list(values)):
        if math.isnan(values[a]) != math.isnan(values[b]):
            edge = boundary(lambda t: not math.isnan(value(t)), *((b, a) if math.isnan(values[a]) else (a, b)))
            values[edge] = round(value(edge), _PLACES_AT_AN_EDGE)
    defined = [values[t] for t in sorted(values) if not math.isnan(values[t])]
    if not defined or defined not in (sorted(defined), sorted(defined, reverse=True)):
        return None
    return found._replace(lower=min(defined), upper=max(defined), defined_throughout=len(defined) == len(values))
