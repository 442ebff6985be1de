"""`ci`, `se` and `chance`, and what a mean over rows is under them."""

import math
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, cast

from bayesdsl import solver
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.builtins.calls import Bounded, Invocation, Led, Sampled
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import Failed, Items, Value, plain_number
from bayesdsl.model.provenance import ALLOWS_FOR_A_CHOICE, BaseRateRead, Chosen, Trace, chosen_among
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Method, as_observed, estimates_in, plain
from bayesdsl.model.statistics.intervals import hull, simultaneous
from bayesdsl.model.statistics.rates import count_behind
from bayesdsl.symbolic.formula import (
    REALS,
    UNIT,
    Domain,
    Node,
    Number,
    Truth,
    divide,
    need_numbers,
    substitute,
    total,
)
from bayesdsl.symbolic.scalars import ONE, Undefined, is_infinite

if TYPE_CHECKING:
    from bayesdsl.model.statistics.inference import AreaOfRates


class MeanOver(Trace):
    def __init__(self, rows: tuple[Hashable, ...], values: tuple[float, ...]) -> None:
        self.rows = rows
        self.values = values


def counting(options: Fields) -> Scope:
    if options.scope.mode.sampling:
        raise BayesError("an interval, error or chance cannot be taken of another")
    return options.scope.counting


def _area_of_rates(call: Invocation, value: Number) -> AreaOfRates | None:
    from bayesdsl.model.statistics.inference import AreaOfRates

    for each in call.traces.of(Sampled):
        if each.value is value and each.measure.is_area:
            first, second = count_behind(each.use.p1), count_behind(each.use.p2)
            return first and second and AreaOfRates(first.size, second.size)
    return None


def level_in(options: Fields) -> float:
    if not (field := options.given.get("level")):
        return 0.95
    level = float(plain_number(checks.named_within(options.scope, field.value, "level", UNIT), field.span))
    if not 0.01 <= level <= 1 - 1e-9:
        raise BayesError("level must be at least 1% and below 100%", span=field.span)
    return level


def _method(options: Fields) -> Method | None:
    name = options.text("method")
    if name is not None and name.upper() not in Method.__members__:
        names = (f'"{each.name.lower()}"' for each in Method)
        raise BayesError(f'there is no method "{name}"', f"choose {listed(names, 'or')}")
    return None if name is None else Method[name.upper()]


def _with_leaders(found: ConfidenceInterval, value: Number, call: Invocation) -> ConfidenceInterval:
    """Widened to hold the interval that it has with each max or min fixed on the one that was seen to lead."""
    from bayesdsl.model.statistics import inference

    fixed = value
    for each in reversed(call.traces.of(Led)):  # From the outermost in.
        fixed = substitute(fixed, {each.extreme: each.leader})
    if fixed is value or not estimates_in(fixed):
        return found
    call.scope.provenance.note("The interval allows for which of several estimates came out on top.")
    choices = math.prod(each.rivals for each in call.traces.of(Led))
    lower, upper = hull(inference.interval(fixed, simultaneous(found.level, choices))[:2], found[:2])
    return found._replace(lower=lower, upper=upper)


def confidence_interval(call: Invocation, value: Number) -> ConfidenceInterval | Undefined:
    from bayesdsl.model.statistics import inference

    level, method = level_in(call.options), _method(call.options)
    if isinstance(observed := as_observed(value), Undefined):
        return observed
    if (options := chosen_among(call.traces)) > 1:
        if not estimates_in(value):
            raise BayesError("a chosen cut has no interval of its own", "validate gives its spread over resamples")
        call.scope.provenance.leave(ALLOWS_FOR_A_CHOICE)
    found = inference.interval(value, simultaneous(level, options), method, _area_of_rates(call, value))
    found = _with_leaders(found, value, call)._replace(level=level)
    if len(means := call.traces.of(MeanOver)) > 1:
        is_paired = len({row for each in means for row in each.rows}) < sum(len(each.rows) for each in means)
        call.scope.provenance.note("Rows with the same label are paired." if is_paired else "The means are unpaired.")
    return (
        found
        if found.has_width or method is Method.DELONG
        else Undefined("it has the same value at all, or nearly all, the rates that the counts allow")
    )


def _check_not_chosen(call: Invocation) -> None:
    if chosen_among(call.traces) > 1:
        raise BayesError("this would flatter a choice that was made on the same counts", "ci and validate allow for it")


def standard_error(call: Invocation, value: Number) -> float | Undefined:
    from bayesdsl.model.statistics import inference

    if isinstance(observed := as_observed(value), Undefined):
        return observed
    _check_not_chosen(call)
    error, method = inference.standard_error(value, _area_of_rates(call, value))
    call.scope.provenance.note(f"Method: {method}.")
    return error


def chance(call: Invocation, condition: Truth) -> float | Undefined:
    from bayesdsl.model.statistics import inference

    if isinstance(condition, Undefined):
        return Undefined(condition.reason)
    _check_not_chosen(call)
    call.scope.provenance.note("Method: seeded simulation.")
    found = inference.posterior_chance(condition)
    from bayesdsl.model.statistics.simulation import share_undefined

    if (lost := share_undefined(cast(Node, condition))) >= 0.005:
        call.scope.provenance.note(
            f"In {lost:.0%} of the draws something in it has no value, and those count as not holding. "
            f"If they should hold, the chance is about {min(found + lost, 1):.2f}."
        )
    return found


def is_over_rows(call: Invocation, values: Sequence[Value]) -> bool:
    """Whether an interval is wanted, and some argument is a list with an estimate for each row of a file."""
    return call.scope.mode.sampling and any(
        isinstance(each, Items) and (each.heading or (each.labels and any(map(estimates_in, each.values))))
        for each in values
    )


def _domain(call: Invocation, item: Number, values: Sequence[float], bounded: Sequence[Bounded]) -> Domain:
    """Of the rows' values, going by one of them, which may have no estimate of its own."""
    if measure := next((each.measure for each in call.traces.of(Sampled) if each.value == item), None):
        found = measure.values
    elif estimates_in(item):
        found = solver.enclosing_domain(item)
    else:
        is_one_measure = {plain(each.value, "a mean") for each in bounded} == set(values)
        found = bounded[0].domain if is_one_measure else REALS
    return found if all(map(found.holds, values)) else REALS


def mean_over_rows(call: Invocation) -> Number:
    """The spread of the rows holds each row's own sampling error. What all rows share, such as P, adds its own."""
    from bayesdsl.model.statistics.means import Mean

    node, *others = call.node.arguments
    with call.scope.provenance.watched() as of_the_rows:
        rows = call.scope.value(node)
    is_chosen = len(of_the_rows.of(Chosen)) > 1 and chosen_among(of_the_rows) > 1
    if is_chosen or len(of_the_rows.of(Led)) > 1:  # More rows would narrow the interval, and leave the bias.
        raise BayesError(
            "each row's value is biased by a choice that was made on its own counts, so their mean has no interval",
            "write out one rule and one measure for them all, or choose on other rows with among",
        )
    if not isinstance(rows, Items) or rows.depth > 1 or others:
        raise BayesError("a mean over rows has an interval only for one list", "give each list its own mean")
    sampled = call.numbers([rows])
    with call.scope.provenance.watched() as traces:
        observed = call.numbers([call.scope.in_mode(call.scope.mode._replace(sampling=False)).value(node)])
    need_numbers("sampling error", *observed)
    values = tuple(plain(each, "a mean") for each in observed)
    labels = tuple(rows.labels or ())
    for label, value in zip(labels, observed, strict=True):
        if isinstance(value, Undefined) or is_infinite(value):
            fault = f"undefined ({value.reason})" if isinstance(value, Undefined) else "infinite"
            hint = "" if isinstance(value, Failed) else 'for d_prime and criterion, add correction="loglinear"'
            raise BayesError(f'the value for "{label}" is {fault}, so the mean has no sampling error', hint)
    # Groups are the same wherever their labels are. The rows of files are paired only if all their labels agree.
    places = (
        tuple((rows.heading, x) for x in labels)
        if rows.heading
        else tuple((hash(labels), x) for x in range(len(labels)))
    )
    is_sampled = not any(isinstance(each, Undefined) for each in sampled)
    if not is_sampled and BaseRateRead() in traces and estimates_in(call.situation.prevalence):
        raise BayesError("the groups' values have no interval, so they cannot carry that of P", "give P as a number")
    mean = Mean.over(
        places, values, _domain(call, sampled[0] if is_sampled else observed[0], values, traces.of(Bounded))
    )
    call.scope.provenance.note(f"The {len(values):,} rows are taken as a sample of people or studies, who differ.")
    call.scope.provenance.leave(MeanOver(places, values))
    shared = set.intersection(*(set(estimates_in(each)) for each in sampled))
    if not shared:
        return mean
    own = {each: each.observed for each in chain(*map(estimates_in, sampled)) if each not in shared}
    moving = divide(total(substitute(each, own) for each in sampled), ONE * len(values))
    return checks.kept_within(mean + moving - as_observed(moving), mean.domain)
