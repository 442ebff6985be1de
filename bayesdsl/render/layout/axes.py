"""The ends and ticks of a picture's axes, for every way of drawing it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from bayesdsl.answers import Chart, Forest, Mark, Series, outlines
from bayesdsl.symbolic import tolerances

Point = tuple[float, float]

_PIECES = 60  # A line that crosses a whole log axis bends in so many places.


class Axis(NamedTuple):
    low: float
    high: float
    is_log: bool = False

    @property
    def _log_span(self) -> float:
        return math.log(self.high) - math.log(self.low)

    def share(self, value: float) -> float:
        """How far along the value lies, from 0 to 1. On a log axis, zero is endlessly far back."""
        if not self.is_log:
            return (value - self.low) / (self.high - self.low)
        return -math.inf if value <= 0 else (math.log(value) - math.log(self.low)) / self._log_span

    def holds(self, value: float) -> bool:
        return -tolerances.FILLED <= self.share(value) <= 1 + tolerances.FILLED

    def clamped(self, value: float) -> float:
        return value if math.isnan(value) else min(max(value, self.low), self.high)

    def value(self, share: float) -> float:
        if self.is_log:
            return math.exp(math.log(self.low) + self._log_span * share)
        return self.low * (1 - share) + self.high * share

    def ticks(self, most: int) -> list[float]:
        """Round values, and no more than `most` steps between them."""
        if self.is_log and self.high >= 10 * self.low:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            fine, coarse = (self._within(x * 10.0**power for power in powers for x in xs) for xs in ((1, 2, 5), (1,)))
            if len(fine) <= most + 1 or len(coarse) < 2:
                return fine
            return coarse[:: -math.ceil((len(coarse) - 1) / most)][::-1]
        step = self._step(most)
        return self._within(x * step for x in range(math.floor(self.low / step), math.ceil(self.high / step) + 1))

    def rounded_out(self, most: int) -> Axis:
        """Widened to end on ticks."""
        if self.is_log:
            low, high = math.log10(self.low) + tolerances.NEAR, math.log10(self.high) - tolerances.NEAR
            return Axis(10.0 ** math.floor(low), 10.0 ** math.ceil(high), True) if high - low > 1 else self
        step = self._step(most)
        low, high = self.low / step + tolerances.NEAR, self.high / step - tolerances.NEAR
        return Axis(math.floor(low) * step, math.ceil(high) * step)

    def _step(self, most: int) -> float:
        least = (self.high - self.low) / most * (1 - tolerances.NEAR)
        power = 10.0 ** math.floor(math.log10(least))
        return next(each * power for each in (1, 2, 5, 10) if each * power >= least)

    def _within(self, values: Iterable[float]) -> list[float]:
        return [each for each in values if self.holds(each)]


def tick_text(value: float) -> str:
    if value and not 1e-6 <= abs(value) < 1e9:
        figure, _, power = f"{value:.11e}".partition("e")
        return f"{figure.rstrip('0').rstrip('.')}e{int(power)}"
    return f"{Decimal(f'{value:.12g}'):,f}"


def axis_label(label: str, axis: Axis) -> str:
    return (label or "value") + (" (log scale)" if axis.is_log else "")


def is_drawable(value: float, is_log: bool = False) -> bool:
    return 1 / tolerances.HUGE < value < tolerances.HUGE if is_log else abs(value) < tolerances.HUGE


def _spanning(values: Sequence[float], is_log: bool = False) -> Axis:
    values = [each for each in values if is_drawable(each, is_log)]
    low, high = min(values, default=1), max(values, default=1)
    if high - low > max(tolerances.TINY, tolerances.NEAR * abs(high)):
        return Axis(low, high, is_log)
    slack = max(0.5, abs(low) / 10)
    return Axis(low / 2, high * 2, True) if is_log else Axis(low - slack, high + slack)


def chart_axes(chart: Chart) -> tuple[Axis, Axis]:
    logs = chart.log_x, chart.log_y
    if chart.frame:
        return _spanning(chart.frame[0], logs[0]), _spanning(chart.frame[1], logs[1])
    points = [(x, y) for series in chart.series for x, y in series.points if is_drawable(x) and is_drawable(y)]
    return _spanning([x for x, _ in points], logs[0]), _spanning([max(y, chart.floor) for _, y in points], logs[1])


def forest_axis(forest: Forest) -> Axis:
    return _spanning(forest.ends or [end for _, row in forest.rows for whisker in row for end in whisker])


def _bent(points: Sequence[Point], axes: Sequence[Axis]) -> Iterator[Point]:
    """A straight line is a curve on a log axis, so it gets points along the way."""
    yield points[0]
    for start, end in pairwise(points):
        stops: set[float] = set()
        for axis, first, last in zip(axes, start, end, strict=True):
            if axis.is_log and first != last and math.isfinite(first + last):
                low, high = (axis.share(axis.clamped(each)) for each in (first, last))
                pieces = math.ceil(abs(high - low) * _PIECES)
                values = (axis.value(low + (high - low) * piece / pieces) for piece in range(pieces + bool(pieces)))
                stops.update((value - first) / (last - first) for value in values)
        for stop in sorted(each for each in stops if 0 < each < 1):
            yield start[0] + (end[0] - start[0]) * stop, start[1] + (end[1] - start[1]) * stop
        yield end


def traced(series: Series, across: Axis, up: Axis) -> Iterator[list[Point]]:
    """Each unbroken run or outline, as shares of the axes. What lies beyond them is cut off."""
    if series.is_upright:
        foot = min(y for _, y in series.points)
        series = series._replace(points=[(x, up.low if y == foot else up.high) for x, y in series.points])
    for run in outlines(series):
        points = _bent(run, (across, up)) if (across.is_log or up.is_log) and series.mark is not Mark.POINTS else run
        stretches = groupby(
            points, key=lambda at: series.mark is Mark.AREA or (across.holds(at[0]) and up.holds(at[1]))
        )
        for stretch in (stretch for is_shown, stretch in stretches if is_shown):
            yield [(across.share(across.clamped(x)), up.share(up.clamped(y))) for x, y in stretch]
