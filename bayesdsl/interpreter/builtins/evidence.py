"""Built-in functions of evidence: the base rate behind a share of positives, reviews, and the size of a study."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, cast

from bayesdsl import limits, progress, solver
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.builtins import uncertainty
from bayesdsl.interpreter.builtins.calls import Invocation, Measured
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import LIST, NUMBER, SCALE, TEST, Drawing, Figure, Items, Review
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import RatedTest
from bayesdsl.model.plans.strategies import Test, purchases_of
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import BaseRateRead, Counted, Input, Pooled
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.statistics import inference
from bayesdsl.model.statistics.estimates import (
    ConfidenceInterval,
    Method,
    as_observed,
    estimates_in,
    known_to_be_a_share,
    plain,
)
from bayesdsl.model.statistics.rates import Count, Rate, count_behind
from bayesdsl.symbolic.formula import (
    UNIT,
    Number,
    Relation,
    all_of,
    clamped,
    compare,
    divide,
    has_unknowns,
    need_numbers,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import ONE, ZERO, Real, Undefined

if TYPE_CHECKING:
    from bayesdsl.model.reviews.pooling import Studies


_DOUBLINGS = 33  # Which is everyone alive.
_FEWEST_IN_A_CLASS = 3  # If so many are expected, 95% of studies have at least one.


def true_prevalence(call: Invocation, test: Test, share: Number) -> Number:
    """Rogan and Gladen's estimate. A share that only sampling error puts out of reach gives 0 or 1."""
    use, share = Performance(test, call.situation), call.share(share, "the share of positive results", 1)
    call.scope.provenance.leave(Input("the share of positive results", share))
    with call.scope.provenance.watched() as traces:
        call.scope.value(call.node.arguments[0])
        p1, p2, seen = map(as_observed, (use.p1, use.p2, share))
    if BaseRateRead() in traces:
        raise BayesError(f"the rates of {test.name} themselves rest on P, so they cannot be used to find it")
    if compare("==", p1, p2) is True:
        raise BayesError(
            f"{test.name} flags positives and negatives alike, so its results say nothing of the base rate"
        )
    observed = divide(seen - p2, p1 - p2)
    if has_unknowns(observed):
        is_explained = all_of([compare("<=", ZERO, observed), compare("<=", observed, ONE)])
        checks.require(
            call.scope, is_explained, lambda: BayesError("no base rate explains that share of positive results")
        )
    for end, relation, rate in cast(Sequence[tuple[Fraction, Relation, Number]], [(ZERO, "<", p2), (ONE, ">", p1)]):
        if has_unknowns(observed) or not solver.is_proved(compare(relation, observed, end)):
            continue
        if not _is_within_sampling_error(call, end):
            who = "if no one were positive" if end == 0 else "if everyone were positive"
            cause = f"{test.name} would flag {percent(rate)} even {who}"
            hint = "its rates must be different where this share was seen"
            raise BayesError(f"no base rate explains {percent(seen)} positive results: {cause}", hint)
        call.scope.provenance.note(
            f"The share of positive results is past what any base rate gives, so the estimate is {end}."
        )
    estimate = divide(share - use.p2, use.p1 - use.p2)
    return clamped(known_to_be_a_share(estimate) if estimates_in(use.p1, use.p2) else estimate, UNIT)


def _is_within_sampling_error(call: Invocation, end: Fraction) -> bool:
    scope, (test, share) = call.scope.counting, call.node.arguments
    with scope.provenance.apart():
        use = Performance(scope.evaluate(test, TEST), ScopedSituation(scope))
        gap = scope.evaluate(share, NUMBER) - (use.p1 if end else use.p2)
    if not estimates_in(gap):
        return False
    lower, upper = inference.interval(gap)[:2]
    return lower <= 0 <= upper


def studies_in(call: Invocation) -> tuple[Sequence[str], Studies]:
    """Their labels, and their counts."""
    node, scope = call.node.arguments[0], call.scope.counting
    with scope.provenance.apart():
        tests = [TEST.check(each, node.span) for each in scope.evaluate(node, LIST).values]
        uses = [Performance(test, ScopedSituation(scope)) for test in tests]
        counts = [
            [Count(0, 0) if isinstance(x, Undefined) else count_behind(x) for x in (use.p1, use.p2)] for use in uses
        ]
    limits.STUDIES.check(len(tests))
    for test in (test for test, own in zip(tests, counts, strict=True) if None in own):
        raise BayesError(f"a review needs each study's counts, and {test.name} has none", "give tp= fn= fp= tn=")
    if len(tests) < 2:
        raise BayesError("a review needs two or more studies", "use the one study as it is")
    labels = call.scope.evaluate(node, LIST).labels or [test.name for test in tests]
    return labels, cast("Studies", tuple(map(tuple, counts)))


def pool(call: Invocation, tests: Items) -> Test:
    from bayesdsl.model.reviews.pooling import SummaryRate, summary_of

    (_, studies), mode, provenance = studies_in(call), call.scope.mode, call.scope.provenance
    p1, p2 = (SummaryRate.pooled(studies, among, mode.at_a_new_site) for among in CLASSES)
    provenance.note(f"{call.text} is from {len(studies):,} studies, by {summary_of(studies).model}.")
    for trace in (Pooled(), Counted(), Input("the pooled sensitivity", p1), Input("the pooled 1 - specificity", p2)):
        provenance.leave(trace)
    rates = (p1, p2) if mode.sampling else (as_observed(p1), as_observed(p2))
    prices = {purchases_of(cast(Test, each).strategy)[0].result.instrument.price for each in tests.values} - {ZERO}
    if len(prices) > 1:
        raise BayesError("the studies give the test different costs", "give them one cost, or give it in just one")
    instrument = RatedTest(studies, rates, next(iter(prices), ZERO))
    return Test.of_result(Result(instrument, None, call.text))


def review_drawing(figure: Figure, call: Invocation) -> Drawing:
    return Drawing(figure, [], Review(*studies_in(call)))


def roc(call: Invocation, *subjects: Test | Scale | Items) -> Drawing:
    if len(subjects) == 1 and isinstance(subjects[0], Items):
        return review_drawing(Figure.ROC, call)
    return Drawing(Figure.ROC, [(TEST | SCALE).check(each, call.span(at)) for at, each in enumerate(subjects)])


def sample_size(call: Invocation, value: Number) -> Real:
    """By doubling and then halving, since an interval narrows as a study grows."""
    call.options.need("margin")
    scope, node, field = call.scope, call.node.arguments[0], call.options.given["margin"]
    margin = plain(checks.positive(scope, call.options.number("margin"), "the margin", field.span), "sample_size")
    need_numbers("sample_size", as_observed(value))
    if isinstance(as_observed(value), Undefined):
        raise BayesError("a study needs a value to estimate")
    if not estimates_in(value):
        raise BayesError("sample_size is for a measure of a test", "as in sample_size(sensitivity(T), margin=5%)")

    def as_planned(people: int) -> Number:
        with scope.provenance.apart():
            return scope.in_mode(scope.mode._replace(planned=people)).evaluate(node, NUMBER)

    @cache
    def interval(people: int) -> ConfidenceInterval:
        return inference.interval(as_planned(people), uncertainty.level_in(call.options))

    def is_enough(people: int) -> bool:
        return interval(people).upper - interval(people).lower <= 2 * margin

    if is_enough(1):
        hint = "a margin of 5 points is written 5%"
        raise BayesError(f"a margin of {written(margin)} is so wide that it needs no study", hint, field.span)
    if not is_enough(2**_DOUBLINGS):
        raise BayesError(f"no study of any real size gives a margin of {written(margin)}")
    most = next(2**power for power in progress.tracked(range(1, _DOUBLINGS + 1), "trying sizes") if is_enough(2**power))
    people = most // 2 + bisect_left(range(most // 2, most), True, key=is_enough)
    rarest = min((each.count.size for each in estimates_in(value) if isinstance(each, Rate)), default=1)
    if people < (fewest := math.ceil(_FEWEST_IN_A_CLASS / rarest)):
        people = fewest
        scope.provenance.note("Fewer would give that margin, but might well have no one of a class that it needs.")
    uses = dict.fromkeys((each.use.name, each.use.P) for each in call.traces.of(Measured) if each.use.is_planned)
    positives = listed(dict.fromkeys(f"{round(people * plain(share, '')):,}" for _, share in uses))
    names = listed(dict.fromkeys(name for name, _ in uses))
    scope.provenance.note(
        f"About {positives} of them would be positive. The interval is at the expected "
        f"counts ({interval(people).described}), with all but the two rates of {names} taken as known."
    )
    if len(uses) > 1:
        scope.provenance.note(
            "Each test is given to that many people of its own, so no dependence between them counts."
        )
    return float(people) if interval(people).method is Method.SIMULATION else Fraction(people)


def as_planned_view(options: Fields) -> Scope:
    if options.scope.mode.sampling or options.scope.mode.planned:
        raise BayesError("a sample size has no interval of its own")
    return options.scope.in_mode(options.scope.mode._replace(planned=1))
