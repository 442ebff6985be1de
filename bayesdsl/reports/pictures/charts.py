"""Curves against a variable, a test against the base rate, and ROC charts."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import repeat

from bayesdsl import solver
from bayesdsl.answers import Chart, Mark, Series
from bayesdsl.errors import BayesError, listed
from bayesdsl.model import single_point_areas
from bayesdsl.model.measures import MEASURE_NAMED
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.scales.scale import Scale, note_direction
from bayesdsl.model.statistics.estimates import ConfidenceInterval
from bayesdsl.reports.of_tests.base_rates import base_rates_where
from bayesdsl.reports.phrases import settled, shown
from bayesdsl.reports.pictures.spacing import RARE, STEPS, Logs, geometric, with_logs
from bayesdsl.reports.subject import TestSubject, View
from bayesdsl.reports.yardsticks import BY_COSTS
from bayesdsl.solver.results import Case, Range
from bayesdsl.symbolic.formula import Formula, Number, compiled, has_unknowns, maximum, symbols_in
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, Undefined, to_float

ROC_AXES = "false positive rate (1 - specificity)", "true positive rate (sensitivity)"
CHANCE = Series("chance", [(0, 0), (1, 1)], Mark.REFERENCE)


def as_float(value: Number | Range) -> float:
    if isinstance(value, Formula | Range):
        names = [symbol.name for symbol in symbols_in(*(value if isinstance(value, Range) else [value]))]
        raise BayesError(f"this picture needs a value for {listed(names) or 'each range'}", "give one with at")
    return to_float(value)


def _lines(label: str, across: Sequence[Real], values: Sequence[Number | ConfidenceInterval]) -> list[Series]:
    """One line, or two where the values are ranges or intervals."""
    results = [Range(*each[:2]) if isinstance(each, ConfidenceInterval) else shown(each) for each in values]
    ends = {" (lower)": 0, " (upper)": 1} if any(isinstance(each, Range) for each in results) else {"": 0}
    pairs = list(zip(map(float, across), results, strict=True))
    return [
        Series(
            label + suffix,
            [(x, as_float(each[end] if isinstance(each, Range) else each)) for x, each in pairs],
            goes_with_the_last=bool(end),
        )
        for suffix, end in ends.items()
    ]


def curves(
    variable: str, across: Sequence[Real], columns: Sequence[tuple[str, Sequence[Number | ConfidenceInterval]]]
) -> Chart:
    series = [line for label, values in columns for line in _lines(label, across, values)]
    if not any(math.isfinite(x + y) for each in series for x, y in each.points):
        raise BayesError("there is nothing to draw: no value is a finite number")
    return Chart("", variable, columns[0][0] if len(columns) == 1 else "", series)


def checked_area(scale: Scale, situation: Situation) -> Number:
    if isinstance(area := scale.area(situation), Undefined):
        raise BayesError(f"this picture needs people of both classes, and {area.reason}")
    note_direction(scale, situation)
    return area


def upright(label: str, places: Sequence[float], bottom: float, top: float, mark: Mark) -> Series:
    """A line at one place, or a band between two."""
    corners = [*((x, bottom) for x in places), *((x, top) for x in places[::-1])]
    return Series(label, corners, mark, is_upright=True)


def _where_ahead(subject: TestSubject) -> list[tuple[float, float]]:
    """With ranges, only the stretches that hold for all their values."""
    with suppress(BayesError):  # Nothing is then shaded.
        match base_rates_where(subject, subject.yardstick).cases:
            case [Case(when, intervals)] if settled(when) is True:
                ends = ((solver.range_of(each.lower).upper, solver.range_of(each.upper).lower) for each in intervals)
                return [(as_float(low), as_float(high)) for low, high in ends if as_float(low) < as_float(high)]
    return []


def _base_rates(here: Number, steps: int, is_log: bool) -> list[Real]:
    if not is_log:
        return [Fraction(step, steps) for step in range(steps + 1)]
    decades = -math.floor(math.log10(here)) + 1 if isinstance(here, Fraction | float) and here > 0 else 0
    return geometric(Fraction(1, 10 ** max(decades, 3)), Fraction(1), steps)


def _at_each(
    subject: TestSubject, quantities: Sequence[Callable[[Performance], Number]], base_rates: Sequence[Real]
) -> list[list[Number]]:
    """Where the test is the same at every base rate, one formula for each is far quicker than starting afresh."""
    with suppress(BayesError):  # Starting afresh then raises any error that is real.
        use, possible = subject.over_base_rates
        formulas = [each(use) for each in quantities]
        if possible is True and not symbols_in(use.p1, use.p2) and symbols_in(*formulas) == [BASE_RATE]:
            return [list(map(compiled(each, BASE_RATE), base_rates)) for each in formulas]
    uses = [subject.seen(View(base_rate=place)) for place in base_rates]
    if has_unknowns(sample := uses[len(uses) // 2].p1 + uses[len(uses) // 2].p2):
        as_float(sample)
    return [list(map(each, uses)) for each in quantities]


def against_base_rate(subject: TestSubject, logs: Logs | None) -> Chart:
    if isinstance(rates := subject.use.p1 + subject.use.p2, Undefined):
        raise BayesError(f"this picture needs both rates, and {rates.reason}")
    steps = STEPS // 5 if symbols_in(rates) else STEPS
    here, by_costs = subject.use.P, subject.yardstick is BY_COSTS
    is_rare = isinstance(here, Fraction | float) and 0 < here <= RARE
    across = _base_rates(here, steps, logs.x if logs else is_rare)
    names = ["expected_cost"] if by_costs else ["ppv", "npv", "accuracy"]
    quantities = {name: MEASURE_NAMED[name].number for name in names}
    quantities["no test"] = lambda use: use.cost_without_test if by_costs else maximum(use.P, use.Q)
    with subject.provenance.apart():
        *own, without = map(_lines, quantities, repeat(across), _at_each(subject, list(quantities.values()), across))
    series = [line for lines in own for line in lines]
    series += [line._replace(mark=Mark.REFERENCE) for line in without]
    heights = [y for line in series for _, y in line.points if math.isfinite(y)]
    bottom, top = (min(heights), max(heights)) if by_costs else (0, 1)
    logs = logs or Logs(is_rare, is_rare and by_costs and bottom >= 0 and top > 0)
    for low, high in _where_ahead(subject):
        label = f"{subject.yardstick.condition.name}: {low:.3g} < P < {high:.3g}"
        series.insert(0, upright(label, [low, high], bottom, top, Mark.AREA))
    if not isinstance(here, Formula):
        series.append(upright(f"P = {written(here)}", [as_float(here)], bottom, top, Mark.REFERENCE))
    y_label = "cost per person" if by_costs else "share of calls that are right"
    return with_logs(Chart(f"{subject.name} at each base rate", "base rate P", y_label, series), logs)


def roc(subjects: Sequence[Test | Scale], situation: Situation) -> Chart:
    series = []
    for each in subjects:
        if isinstance(each, Scale):
            series.append(Series(f"{each.name} (area {as_float(checked_area(each, situation)):.4g})", each.roc()))
        else:
            use = Performance(each, situation)
            series.append(Series(each.name, [(as_float(shown(use.p2)), as_float(shown(use.p1)))], Mark.POINTS))
    if len(subjects) == 1 and series[0].mark is Mark.POINTS:
        series = [*_around_one_test(*series[0].points[0]), *series]
    return Chart("ROC", *ROC_AXES, [*series, CHANCE], square=True)


def _around_one_test(x: float, y: float) -> list[Series]:
    """Guessing on some cases moves a test along the lines to (0, 0) and (1, 1). Those lines bound both regions."""
    area = math.nan if math.isnan(x + y) else as_float(single_point_areas.a_prime(y, x))
    if math.isnan(area):
        return []
    across = [math.sin(math.pi * step / (2 * STEPS)) ** 2 for step in range(STEPS + 1)]
    curve = Series(f"A' = {area:.4g}", [(at, single_point_areas.constant_a_prime(area, at)) for at in across])
    if y <= x:
        return [curve]
    better = [(x, y), (x / y, 1), (0, 1), (0, (y - x) / (1 - x))]
    return [Series("better", better, Mark.AREA), Series("worse", [(0, 0), (x, y), (1, 1), (1, 0)], Mark.AREA), curve]
