"""The base rates at which a test beats no test. Every report that gives them gets them here."""

from bayesdsl import solver
from bayesdsl.answers import Advice, Inline, Math, phrase
from bayesdsl.errors import BayesError
from bayesdsl.model.measures import SHARE, worthwhile_miss_costs
from bayesdsl.model.performance import Performance
from bayesdsl.model.population import BASE_RATE, ERRORS
from bayesdsl.reports.phrases import amount, settled
from bayesdsl.reports.solutions import intervals_parts
from bayesdsl.reports.subject import TestSubject
from bayesdsl.reports.yardsticks import (
    BY_COSTS,
    BY_ERRORS,
    Yardstick,
    greatest_lead,
    hardest_base_rate,
    note_other_actions,
)
from bayesdsl.solver.results import Solution
from bayesdsl.symbolic.formula import (
    UNIT,
    all_of,
    clamped,
    compare,
    has_unknowns,
    maximum,
    minimum,
    ranges_in,
    symbols_in,
)
from bayesdsl.symbolic.scalars import HALF, INF, ZERO, Undefined


def base_rates_where(subject: TestSubject, yardstick: Yardstick) -> Solution:
    use, possible = subject.over_base_rates
    with subject.provenance.apart():
        condition = yardstick.is_ahead_if(use)
    if isinstance(condition, Undefined):
        raise BayesError(f"{subject.name} has no range of base rates: {condition.reason}")
    return solver.solve(condition, BASE_RATE, possible)


def _as_stretch(solution: Solution, yardstick: Yardstick) -> list[Inline]:
    intervals = solution.cases[0].intervals
    lower, upper = intervals[0][:2]
    if len(intervals) > 1 or has_unknowns(lower, upper) or not ranges_in(lower, upper):
        return intervals_parts(intervals, BASE_RATE, SHARE)
    if yardstick is BY_ERRORS:  # Wherever it helps at all, the ends lie on either side of one half.
        lower, upper = minimum(lower, HALF), maximum(upper, HALF)
    elif settled(solution.cases[0].when) is not True:  # Their bounds would take in values at which it never helps.
        return []
    ends = (amount(clamped(end, UNIT), SHARE) for end in (lower, upper))
    return phrase("P between a lower end of {} and an upper end of {}", *ends)


def where_it_helps(subject: TestSubject) -> list[Inline]:
    yardstick, use = subject.yardstick, subject.use
    if use.is_a_mixture:
        return []
    start = "It is worthwhile" if yardstick is BY_COSTS else f"{subject.name} helps"
    try:
        solution = base_rates_where(subject, yardstick)
        stretch = _as_stretch(solution, yardstick) if len(solution.cases) == 1 else []
    except BayesError:
        return ["No formula gives its range of base rates. ", Advice("Use sweep to see it.")]
    if not solution.cases:
        is_invalid = not use.other_actions and settled(compare(">", use.p1, use.p2)) is False
        return [
            start,
            " at no base rate",
            ", since it flags negatives at least as often as positives. " if is_invalid else ". ",
            "" if has_unknowns(use.P) else doubt_of_validity(subject),
        ]
    if not stretch:
        return [
            Advice(f"For the base rates at which it is {yardstick.condition.name}, ask `breakeven {subject.name}`.")
        ]
    if yardstick is BY_COSTS:
        note_other_actions(use.situation)
    only = " only" if yardstick is BY_ERRORS and not yardstick.is_ahead(use) else ""
    when = solution.cases[0].when
    if has_unknowns(when) or settled(when) is not True:
        return phrase("{}{} for {}, provided that {}.", start, only, stretch, Math(when))
    return phrase(
        "{}{} for {}{}", start, only, stretch, _declared_miss_costs(use) if yardstick is BY_COSTS else _miss_costs(use)
    )


def _miss_costs(use: Performance) -> list[Inline]:
    """The costs of a miss at which the test is cheapest. "Useful" alone would count both errors alike."""
    least, most = worthwhile_miss_costs(use, ERRORS, ZERO)
    is_valid = settled(compare(">", use.p1, use.p2)) is True
    if (
        use.other_actions
        or not is_valid
        or has_unknowns(least, most)
        or settled(compare("==", use.P * use.Q, ZERO)) is True
    ):
        return ["."]
    joint = ", and at this P as long as" if BY_ERRORS.is_ahead(use) else ", or if"
    if (least, most) == (0, INF):
        return [", whatever the errors cost."]
    if ranges_in(least, most):
        template = "{} a miss costs enough false alarms ({}), but not too many ({})."
        return phrase(template, joint, amount(least), amount(most))
    if most == INF:
        return phrase("{} a miss costs more than {} false alarms.", joint, amount(least))
    return phrase("{} a miss costs between {} and {} false alarms.", joint, amount(least), amount(most))


def _declared_miss_costs(use: Performance) -> list[Inline]:
    """The same in the user's own unit, with the other costs and the tests' prices as declared."""
    least, most = worthwhile_miss_costs(use, use.situation.costs, use.testing_cost)
    if (
        use.other_actions
        or symbols_in(least, most)
        or all_of([compare("<", least, most), compare(">", use.p1, use.p2)]) is not True
    ):
        return ["."]
    if most == INF:
        return phrase(". At this P it is worthwhile if a miss costs more than {}.", amount(least))
    return phrase(". At this P it is worthwhile if a miss costs between {} and {}.", amount(least), amount(most))


def doubt_of_validity(subject: TestSubject) -> str:
    base_rate = None if subject.use.is_a_mixture else hardest_base_rate(subject.use.situation)
    return subject.doubt(greatest_lead, f"whether {subject.name} helps at all", base_rate)
