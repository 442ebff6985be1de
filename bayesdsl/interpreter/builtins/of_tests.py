"""Built-in functions of tests: measures, one person's results, and combinations."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.builtins.calls import Invocation, Sampled, Worked
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.values import NUMBER, Items, Repeats, Value, whole_number
from bayesdsl.model import measures
from bayesdsl.model.measures import Measure
from bayesdsl.model.plans import strategies
from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import Uptake
from bayesdsl.model.plans.situation import FreeEvents
from bayesdsl.model.plans.strategies import Check, Subgroups, Test, check_distinct, purchases_of, vote
from bayesdsl.model.population import Action
from bayesdsl.model.scales.scale import Scale
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.reports.yardsticks import BY_COSTS, note_other_actions
from bayesdsl.symbolic.formula import NON_NEGATIVE, Number, because, divide, total
from bayesdsl.symbolic.scalars import INF
from bayesdsl.syntax.ast import text_of
from bayesdsl.syntax.resolver import mentions


def measured(measure: Measure, call: Invocation, subject: Test | Number) -> Value:
    correction = call.options.text("correction")
    if not isinstance(subject, Test):
        assert measure.of_number
        function, domain = measure.of_number
        return function(checks.within(call.scope, subject, domain, "the number", call.span(0), finite=False))
    if correction is not None and correction.casefold() != "loglinear":
        raise BayesError(f'there is no correction "{correction}"', 'write correction="loglinear"')
    mode = call.options.scope.mode
    # An interval is for the true value. Correcting the rates that it draws would pull them inwards a second time.
    use = measures.loglinear(call.use(subject)) if correction and not mode.sampling else call.use(subject)
    value = measure.of(use)
    if use.other_actions and measure in (BY_COSTS.advantage, BY_COSTS.condition):
        note_other_actions(call.situation)
    if mode.sampling:
        call.scope.provenance.leave(Sampled(measure, use, value))
    elif isinstance(value, Fraction | float):
        call.bounded(value, measure.values)
    if mode.lettered:
        call.scope.provenance.leave(Worked(call.text, measure.explained, value, use))
    return value if mode.sampling or mode.planned else as_observed(value)


def net_benefit(call: Invocation, test: Test, threshold: Number) -> Number:
    return measures.net_benefit(call.use(test), call.share(threshold, "the threshold", 1))


def price(call: Invocation, test: Test) -> Number:
    bought, *others = (purchases_of(test.within(each.name).strategy) for each in call.situation.subgroups)
    if len(bought) != 1:
        raise BayesError(f"{test.name} is not a single test, so it has no one price", "use expected_cost")
    if any(each[0].result.instrument.price != bought[0].result.instrument.price for each in others):
        raise BayesError(f"the cost of {test.name} differs between the subgroups", "ask about one, with in")
    return bought[0].result.instrument.price


def uptake(call: Invocation, share: Number) -> Test:
    share, place = call.share(share, "an uptake", 0), (*call.scope.call_sites, call.node.span)
    draw, node = Uptake(place, (share, share)), call.node.arguments[0]
    draw.share_name = text_of(node) if call.scope.mode.subgroup and any(mentions(node)) else ""
    return Test.of_result(Result(draw, None, call.text))


def share_ending_in(call: Invocation, test: Test, end: Test) -> Number:
    if not isinstance(end.strategy, Action):
        hint = "name an action, or everyone or no_one for the calls; given(...) is the share who get a test"
        raise BayesError(f"{end.name} is not an action", hint, call.span(1))
    return call.use(test).people(end.strategy)


def share_given(call: Invocation, plan: Test, part: Test | Scale) -> Number:
    bought = purchases_of((part.test_at(-INF) if isinstance(part, Scale) else part).strategy)
    if len(bought) != 1:
        raise BayesError(
            f"{part.name} is not a single test", "share(...) is the share who end in an action", call.span(1)
        )
    return call.use(plan).given(bought[0].result)


def _together(tests: Sequence[Test], subgroup: Subgroups = "") -> Test:
    strategy = vote([each.within(subgroup).strategy for each in tests], len(tests), len(tests))
    return Test("", strategy, partial(_together, tests))


def posttest(call: Invocation, *results: Test) -> Number:
    check_distinct(results)
    use = call.use(_together(results)._replace(name=call.text), is_a_rule=False)
    if "lr" in call.options:
        span = call.options.given["lr"].span
        ratio = checks.within(call.scope, call.options.number("lr"), NON_NEGATIVE, "lr", span, finite=False)
        use = use.with_rates(use.p1, use.p2 * 0) if ratio == INF else use.with_rates(use.p1 * ratio, use.p2)
    has_a_score = any(isinstance(each.strategy, Check) and each.strategy.subject for each in results)
    reason = "no one has those results" + (" (for one score on a curve, give a narrow band)" if has_a_score else "")
    value = because(reason, divide(use.P * use.p1, use.called_positive))
    if call.scope.mode.lettered:
        call.scope.provenance.leave(
            Worked(call.text, "the chance of being positive with those results, by Bayes' theorem", value, use)
        )
    return value


def bayes(call: Invocation, priors: Items, likelihoods: Items) -> Items:
    if len(priors.values) != len(likelihoods.values):
        raise BayesError(f"there are {len(priors.values)} priors but {len(likelihoods.values)} likelihoods")
    chances = checks.shares_of_a_whole(call.scope, call.numbers([priors]), "prior", call.span(0))
    joint = [
        prior * call.share(NUMBER.check(each, call.span(1)), "a likelihood", 1)
        for prior, each in zip(chances, likelihoods.values, strict=True)
    ]
    evidence = total(joint)
    return Items([because("the event cannot happen", divide(each, evidence)) for each in joint])


def voted(exact: bool, call: Invocation, number: Number, *tests: Test) -> Test:
    needed = whole_number(number, call.span(0))
    if needed > len(tests):
        raise BayesError(f"{needed} cannot be positive out of {len(tests)}", span=call.span(0))
    check_distinct(tests)
    return Test(call.text, vote([test.strategy for test in tests], needed, needed if exact else len(tests)))


def retest(call: Invocation, test: Test | Scale, number: Number | None = None) -> Test | Scale | Repeats:
    def fresh(*turn: int) -> Test | Scale:
        mark = (*call.scope.call_sites, call.node.span, *turn)
        if isinstance(test, Scale):
            return test.retested(mark)
        return Test(f"retest({test.name})", strategies.retest(test.strategy, mark))

    if number is None:
        return fresh()
    limits.COMBINED_TESTS.check(count := whole_number(number, call.span(1), least=1))
    return Repeats(list(map(fresh, range(count))))


def unchanged(call: Invocation, value: Value) -> Value:
    return value


def with_free_dependence(options: Fields) -> Scope:
    return options.scope.in_mode(options.scope.mode._replace(free_events=FreeEvents()))
