"""Which axes are logarithmic, and where along them a curve is worked out."""

import math
from fractions import Fraction
from typing import NamedTuple

from bayesdsl.answers import Chart, Mark
from bayesdsl.errors import BayesError
from bayesdsl.symbolic.scalars import Real

STEPS = 200
RARE = Fraction(1, 50)  # At this base rate or below, all that matters is crowded against one edge of an even axis.


class Logs(NamedTuple):
    x: bool = False
    y: bool = False


def reaches_the_rare(low: Real, high: Real) -> bool:
    """Whether a stretch of base rates starts among rare ones, and is too long to show them evenly."""
    return 0 < low <= RARE / 4 and high >= 50 * low


def geometric(start: Real, end: Real, steps: int) -> list[Real]:
    """Those between the ends have few digits, so exact arithmetic on them stays quick."""
    first, last = math.log(start), math.log(end)
    digits = 4 + max(0, -math.floor(math.log10(abs(last - first) or 1)))
    between = (math.exp(first + (last - first) * step / steps) for step in range(1, steps))
    return [start, *(Fraction(f"{each:.{digits}g}") for each in between), end]


def with_logs(chart: Chart, logs: Logs) -> Chart:
    if logs.x and chart.x_names:
        raise BayesError("these scores stand side by side, so their axis cannot be logarithmic", 'use log="y"')
    for place, name in enumerate(logs._fields):
        values = [point[place] for series in chart.series for point in series.points]
        # A line may run off towards 0, but a lone point there would be lost unseen.
        lone = [point[place] for series in chart.series if series.mark is Mark.POINTS for point in series.points]
        if logs[place] and (0 in lone or any(x < 0 for x in values) or not any(0 < x < math.inf for x in values)):
            raise BayesError(f"a log axis shows only values above 0, and {name} is not always above it", "remove log=")
    return chart._replace(log_x=logs.x, log_y=logs.y, frame=None if any(logs) else chart.frame)
