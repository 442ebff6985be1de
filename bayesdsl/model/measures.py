"""The measures of a test. Each is one record, which serves calls, reports, solving, help and the reference."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple, cast

from bayesdsl.errors import BayesError
from bayesdsl.model import single_point_areas
from bayesdsl.model.performance import Performance
from bayesdsl.model.population import BASE_RATE, ERRORS, NEGATIVES, POSITIVES, Costs
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.model.statistics.rates import Count, Rate, count_behind
from bayesdsl.symbolic.formula import (
    NON_NEGATIVE,
    REALS,
    UNIT,
    Condition,
    Domain,
    Number,
    Truth,
    UndefinedTruth,
    add,
    because,
    compare,
    divide,
    minimum,
    need_numbers,
    pick,
    substitute,
    subtract,
)
from bayesdsl.symbolic.functions import sqrt, z
from bayesdsl.symbolic.scalars import HALF, ONE, ZERO, Real, Undefined, as_typed


class Style(Enum):
    """How reports show a number."""

    SHARE = auto()
    PLAIN = auto()
    COUNT = auto()


SHARE, PLAIN, COUNT = Style


class DoesNotApply(BayesError):
    """A measure has no meaning for a test, so a report leaves it out."""


_SIGNED = Domain(-ONE, ONE)


class Measure(NamedTuple):
    """The first name is the main one. A measure with `of_number` also takes the number that it is made from."""

    names: str
    meaning: str
    definition: str
    of: Callable[[Performance], Number | Truth]
    style: Style = SHARE
    of_number: tuple[Callable[[Number], Number], Domain] | None = None
    is_area: bool = False
    correctable: bool = False  # Whether it takes correction="loglinear".
    values: Domain = UNIT
    reason: str = ""  # For derive, where the meaning alone does not show why the formula is right.

    @property
    def explained(self) -> str:
        return self.reason or self.meaning

    @property
    def name(self) -> str:
        return self.names.split()[0]

    def number(self, use: Performance) -> Number:
        """For a measure that is not a condition."""
        value = self.of(use)
        assert not isinstance(value, bool | Condition)
        return value


def ppv(t: Performance) -> Number:
    return because("no one is called positive", divide(t.found, t.called_positive))


def npv(t: Performance) -> Number:
    return because("no one is called negative", divide(t.cleared, t.called_negative))


def accuracy(t: Performance) -> Number:
    t.note_right_calls()
    return t.found + t.cleared


def gain(t: Performance) -> Number:
    return minimum(*t.leads(ERRORS))


def saving(t: Performance) -> Number:
    return minimum(*t.leads())


def _is_ahead(t: Performance, advantage: Number) -> Truth:
    if any(isinstance(a, float) and isinstance(b, float) and a == b == 0 for a, b in ((t.p1, t.p2), (t.q1, t.q2))):
        return UndefinedTruth("the cut lies too far out in both tails to tell")
    return compare(">", advantage, ZERO)


def useful(t: Performance) -> Truth:
    return _is_ahead(t, gain(t))


def worthwhile(t: Performance) -> Truth:
    return _is_ahead(t, saving(t))


def worthwhile_miss_costs(t: Performance, costs: Costs, price: Number) -> tuple[Number, Number]:
    """The costs of a miss between which a test beats both calling no one and calling everyone."""
    alarm = costs.fp - costs.tn
    least, most = divide(t.Q * t.p2 * alarm + price, t.P * t.p1), divide(t.Q * t.q2 * alarm - price, t.P * t.q1)
    return add(least, costs.tp), add(most, costs.tp)


def break_even_points(t: Performance, costs: Costs | None) -> list[Number]:
    """Where each lead over a rule with no test, which is a straight line in an unknown P, crosses 0."""
    _check_fixed(t)
    at_ends = [[substitute(lead, {BASE_RATE: end}) for end in (ZERO, ONE)] for lead in t.leads(costs)]
    return [divide(start, start - end) for start, end in at_ends]


def _check_fixed(t: Performance) -> None:
    if t.is_a_mixture:
        raise DoesNotApply("in a mixture, P is worked out from the subgroups", "ask about one, with in")
    if t.moves_with_base_rate:
        raise DoesNotApply(f"the rates of {t.name} move with P, so no formula gives this", "use breakeven")


def _useful_end(t: Performance, which: int) -> Number:
    _check_fixed(t)
    not_found, not_cleared = (1 - t.p1, 1 - t.q2) if t.other_actions else (t.q1, t.p2)
    end = divide(t.q2, not_found + t.q2) if which else divide(not_cleared, t.p1 + not_cleared)
    reason = "too few are called rightly" if t.other_actions else "p1 <= p2"
    return pick(compare(">", t.p1, not_cleared), end, Undefined(f"{reason}, so the test is never useful"))


def _mcc(t: Performance) -> Number:
    spread = sqrt(t.P * t.Q * t.called_positive * (1 - t.called_positive if t.other_actions else t.called_negative))
    return because("a row or column of the table is empty", divide(t.P * t.Q * (t.p1 - t.p2), spread))


def _ratio(top: Number, bottom: Number) -> Number:
    return because("both rates are 0", divide(top, bottom))


def _a_prime(t: Performance) -> Number:
    return single_point_areas.a_prime(t.p1, t.p2)


def _power_k(t: Performance) -> Number:
    return single_point_areas.power_k(t.p1, t.p2)


_LEADS = (
    "Against calling no one positive it gains those found and loses the false alarms; against calling everyone, "
    "it gains those cleared and loses those missed"
)
MEASURES = [
    Measure("p1 sensitivity recall", "share of the positives that the test finds", "p1", lambda t: t.p1),
    Measure("p2 false_positive_rate", "share of the negatives that it calls positive", "p2", lambda t: t.p2),
    Measure(
        "q1 false_negative_rate",
        "share of the positives that it calls negative; with no other action",
        "1 - p1",
        lambda t: t.q1,
    ),
    Measure(
        "q2 specificity",
        "share of the negatives that it calls negative; with no other action",
        "1 - p2",
        lambda t: t.q2,
    ),
    Measure(
        "ppv H_P precision",
        "share of positive calls that are right, by Bayes' theorem",
        "P*p1/(P*p1 + Q*p2)",
        ppv,
        reason="the share of positive calls that are right: found over found plus false alarms. That is Bayes' theorem",
    ),
    Measure(
        "npv H_N",
        "share of negative calls that are right, by Bayes' theorem",
        "Q*q2/(P*q1 + Q*q2)",
        npv,
        reason="the share of negative calls that are right: cleared over missed plus cleared. That is Bayes' theorem",
    ),
    Measure("accuracy H_T", "share of all calls that are right", "P*p1 + Q*q2", accuracy),
    Measure(
        "gain",
        "accuracy less that of always calling the commoner class",
        "accuracy - max(P, Q)",
        gain,
        values=_SIGNED,
        reason=f"the smaller of its two leads. {_LEADS}",
    ),
    Measure(
        "useful",
        "whether the test makes fewer errors than no test",
        "gain > 0",
        useful,
        reason=f"whether both its leads are above 0. {_LEADS}",
    ),
    Measure(
        "min_useful_P",
        "base rate above which the test is useful",
        "p2/(p1 + p2)",
        lambda t: _useful_end(t, 0),
    ),
    Measure(
        "max_useful_P",
        "base rate below which the test is useful",
        "q2/(q1 + q2)",
        lambda t: _useful_end(t, 1),
    ),
    Measure("selection_ratio R_P", "share of people called positive", "P*p1 + Q*p2", lambda t: t.called_positive),
    Measure("R_N", "share of people called negative", "P*q1 + Q*q2", lambda t: t.called_negative),
    Measure(
        "tp",
        "positives found, expected among N people",
        "N*P*p1",
        lambda t: t.N * t.found,
        COUNT,
        values=NON_NEGATIVE,
    ),
    Measure(
        "fp",
        "false alarms, expected among N people",
        "N*Q*p2",
        lambda t: t.N * t.false_alarms,
        COUNT,
        values=NON_NEGATIVE,
    ),
    Measure(
        "fn",
        "positives missed, expected among N people",
        "N*P*q1",
        lambda t: t.N * t.missed,
        COUNT,
        values=NON_NEGATIVE,
    ),
    Measure(
        "tn",
        "negatives cleared, expected among N people",
        "N*Q*q2",
        lambda t: t.N * t.cleared,
        COUNT,
        values=NON_NEGATIVE,
    ),
    Measure(
        "lr_positive",
        "what a positive result multiplies the odds by",
        "p1/p2",
        lambda t: _ratio(t.p1, t.p2),
        PLAIN,
        values=NON_NEGATIVE,
    ),
    Measure(
        "lr_negative",
        "what a negative result multiplies the odds by",
        "q1/q2",
        lambda t: _ratio(t.q1, t.q2),
        PLAIN,
        values=NON_NEGATIVE,
    ),
    Measure(
        "odds_ratio",
        "the diagnostic odds ratio",
        "p1*q2/(p2*q1)",
        lambda t: divide(t.p1 * t.q2, t.p2 * t.q1),
        PLAIN,
        values=NON_NEGATIVE,
    ),
    Measure("youden", "Youden's index", "p1 - p2", lambda t: t.p1 - t.p2, PLAIN, values=_SIGNED),
    Measure(
        "f1",
        "harmonic mean of ppv and sensitivity",
        "2*P*p1/(P + selection_ratio)",
        lambda t: divide(2 * t.P * t.p1, t.P + t.called_positive),
        PLAIN,
    ),
    Measure(
        "mcc",
        "Matthews correlation of call and truth",
        "P*Q*youden/sqrt(P*Q*R_P*(1 - R_P))",
        _mcc,
        PLAIN,
        values=_SIGNED,
    ),
    Measure("sample_P", "share of positives in the counts that the test came from", "", lambda t: t.sample_P),
    Measure(
        "tests_given",
        "tests given per person; each scale in a plan is one, even if it is worked out from others",
        "",
        lambda t: t.per_person(lambda test: ONE),
        PLAIN,
        values=NON_NEGATIVE,
    ),
    Measure(
        "expected_cost",
        "cost per person of the tests and of the outcomes",
        "",
        lambda t: t.expected_cost,
        PLAIN,
        values=REALS,
    ),
    Measure(
        "saving",
        "cost per person saved against calling everyone or no one, whichever is cheaper",
        "",
        saving,
        PLAIN,
        reason=f"the smaller of its two leads, each weighed by the costs. {_LEADS}",
        values=REALS,
    ),
    Measure(
        "worthwhile",
        "whether the test costs less than both calling everyone and calling no one",
        "saving > 0",
        worthwhile,
        reason=f"whether both its leads, weighed by the costs, are above 0. {_LEADS}",
    ),
    Measure(
        "a_prime",
        "A', the area that one pair of rates suggests, mirrored below chance",
        "1/2 + youden*(1 + abs(youden))/(4*max(p1, p2)*(1 - min(p1, p2)))",
        _a_prime,
        PLAIN,
    ),
    Measure(
        "a_double_prime",
        "A'', the area under the curve of all points with the same A'",
        "",
        lambda t: single_point_areas.a_double_prime(_a_prime(t)),
        PLAIN,
        (single_point_areas.a_double_prime, UNIT),
        is_area=True,
    ),
    Measure(
        "d_prime",
        "d', the distance between two normal curves",
        "z(p1) - z(p2)",
        lambda t: subtract(z(t.p1), z(t.p2)),
        PLAIN,
        correctable=True,
        values=REALS,
    ),
    Measure(
        "criterion",
        "the cut's distance from midway between those curves",
        "-(z(p1) + z(p2))/2",
        lambda t: -HALF * add(z(t.p1), z(t.p2)),
        PLAIN,
        correctable=True,
        values=REALS,
    ),
    Measure("power_k", "k in the power law p1 = p2^k", "log(p1)/log(p2)", _power_k, PLAIN, values=NON_NEGATIVE),
    Measure(
        "power_area",
        "area under that power curve",
        "1/(power_k + 1)",
        lambda t: single_point_areas.power_area(_power_k(t)),
        PLAIN,
        (single_point_areas.power_area, NON_NEGATIVE),
        is_area=True,
    ),
    Measure(
        "power_d_prime",
        "d' where that power curve meets the negative diagonal",
        "",
        lambda t: single_point_areas.power_d_prime(_power_k(t)),
        PLAIN,
        (single_point_areas.power_d_prime, NON_NEGATIVE),
        values=REALS,
    ),
]

MEASURE_NAMED = {name.casefold(): measure for measure in MEASURES for name in measure.names.split()}


def loglinear(t: Performance) -> Performance:
    """The test with half a person added to each cell of its counts."""

    def corrected(rate: Number) -> Number:
        if isinstance(rate, Undefined):
            return rate
        if not (count := count_behind(rate)):
            raise BayesError(f"the correction needs the counts behind both rates of {t.name}", "as in p1=10 of 10")
        return (rate * count.size + HALF) * Fraction(1, count.size + 1)

    return t.with_rates(corrected(t.p1), corrected(t.p2))


def as_if_counted(t: Performance, people: int, identity: Hashable) -> Performance:
    """With the counts that a study of so many people, drawn where the test is used, would expect."""
    need_numbers("sample_size", t.P)
    if t.P in (0, 1):
        raise BayesError("a study needs people of both classes")
    sizes = [people * as_typed(cast(Real, share)) for share in (t.P, t.Q)]
    if t.other_actions:
        raise BayesError(f"a study is planned for a test with two results, and {t.name} has more")

    def counted(rate: Number, among: int) -> Rate:
        need_numbers("sample_size", rate)
        return Rate.counted(
            cast(Any, Count)(as_typed(cast(Real, rate)) * sizes[among], sizes[among]), (identity, among)
        )

    planned = t.with_rates(counted(as_observed(t.p1), POSITIVES), counted(as_observed(t.p2), NEGATIVES))
    planned.is_planned = True
    return planned


def net_benefit(t: Performance, threshold: Number) -> Number:
    return t.found - divide(t.false_alarms * threshold, 1 - threshold)
