"""Built-in functions of scales."""

from typing import TYPE_CHECKING

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.builtins.calls import Invocation
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.scope import Differs
from bayesdsl.interpreter.scopes.values import Items, plain_number
from bayesdsl.model.plans.strategies import Check, Test
from bayesdsl.model.scales.scale import NoInterval, Normal, Scale, note_direction
from bayesdsl.symbolic.formula import REALS, UNIT, Number

if TYPE_CHECKING:
    from bayesdsl.model.scales.empirical import EmpiricalScale


def area(call: Invocation, scale: Scale) -> Number:
    note_direction(scale, call.situation)
    if "max_p2" not in call.options:
        return call.bounded(scale.area(call.situation), UNIT)
    limit = checks.named_within(call.scope, call.options.given["max_p2"].value, "max_p2", UNIT)
    return call.bounded(scale.area(call.situation, limit), UNIT)


def _check_one_scale(call: Invocation) -> None:
    for each in call.traces.of(Differs):
        raise BayesError(
            f"a quota needs one scale for everyone, and {each.name} differs between the subgroups", "use a cut"
        )


def top(call: Invocation, scale: Scale, quota: Number) -> Test:
    _check_one_scale(call)
    return Test(call.text, Check(scale.top(call.share(quota, "the quota", 1), call.situation), call.text))


def select(call: Invocation, subject: Test | Scale, quota: Number) -> Test:
    from bayesdsl.model.scales.quotas import select_by_test

    _check_one_scale(call)
    quota = call.share(quota, "the quota", 1)
    if isinstance(subject, Scale):
        return Test(call.text, Check(subject.select(quota, call.situation), call.text))
    return Test(call.text, Check(select_by_test(subject, call.use(subject), quota), call.text, gives=subject.strategy))


def band(call: Invocation, scale: Scale, edges: Items) -> Scale:
    return scale.banded(call.text, [plain_number(edge, call.span(1)) for edge in call.numbers([edges])])


def fit_normal(call: Invocation, scale: Scale) -> Scale:
    return scale.fitted(call.text, call.situation)


def observed(scale: Scale, task: str) -> EmpiricalScale:
    from bayesdsl.model.scales.empirical import EmpiricalScale

    if not isinstance(scale, EmpiricalScale):
        raise BayesError(f"{task} needs observed ratings, and {scale.name} is already a pair of curves")
    return scale


def fit_binormal(call: Invocation, scale: Scale) -> Scale:
    from bayesdsl.model.scales import binormal

    ratings = observed(scale, "fit_binormal")
    counts = ratings.counted(call.situation)
    if call.situation.sampling:
        raise NoInterval("fitted curves have no interval", "ask about the observed scores")
    fit = binormal.fit(scale.name, counts)
    call.scope.provenance.note(
        f"{call.text} has z(p1) = {fit.intercept:.4g} + {fit.slope:.4g}*z(p2), by maximum likelihood. "
        "Its cuts are on a hidden score, which is normal(0, 1) among negatives, and not on the ratings."
    )
    return ratings.with_curves(call.text, fit.curves)


def average_precision(call: Invocation, scale: Scale) -> Number:
    from bayesdsl.model.scales import precision

    note_direction(scale, call.situation)
    return call.bounded(precision.average_precision(scale, call.situation), UNIT)


def normal(call: Invocation, centre: Number, deviation: Number) -> Normal:
    centre = checks.within(call.scope, centre, REALS, "the mean", call.span(0))
    return Normal(centre, checks.positive(call.scope, deviation, "the standard deviation", call.span(1)))
