"""Curves, points and areas between two axes, with a legend beneath."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from bayesdsl.answers import Chart, Mark, Series
from bayesdsl.render.layout.axes import Point, axis_label, chart_axes, traced
from bayesdsl.render.layout.regions import roomiest_spot
from bayesdsl.render.layout.rulers import AXIS_OPACITY, GRID_OPACITY, Ruler, numbered
from bayesdsl.render.layout.scene import (
    BAD,
    COLOURS,
    FONT_SIZE,
    GOOD,
    INK,
    LINE_HEIGHT,
    MARGIN,
    Dot,
    Label,
    Patch,
    Scene,
    Shape,
    Stroke,
    diamond,
    heading,
    lines_of,
    rectangle,
    stacked,
    widest,
)

_DASHES = [(), (9, 4), (10, 4, 2, 4), (3, 3)]  # They tell lines apart in print.
_REFERENCE_DASHES = [(5, 4), (1.5, 3), (9, 3, 1.5, 3)]
_SWATCH = 26
_STEPS_UP = 6


class _Pen(NamedTuple):
    """A `tag` is written in an area, where there are too many for colour alone."""

    mark: Mark
    colour: str
    opacity: float = 1
    dashes: Sequence[float] = ()
    radius: float = 0
    is_diamond: bool = False
    tag: str = ""

    def draw(self, points: Sequence[Point]) -> list[Shape]:
        if self.mark is Mark.AREA:
            return [Patch(points, self.colour, self.opacity)]
        if self.mark is not Mark.POINTS and len(points) > 1:
            return [Stroke(points, self.colour, self.opacity, 2.2 if self.mark is Mark.LINE else 1.2, self.dashes)]
        if self.is_diamond:
            return [Patch(diamond(each, self.radius * 1.35), self.colour) for each in points]
        return [Dot(each, self.radius or 2.5, self.colour) for each in points]

    def swatch(self, left: float, top: float) -> list[Shape]:
        middle, y = left + _SWATCH / 2, top + LINE_HEIGHT / 2
        if self.mark is Mark.AREA:
            box = rectangle(left, top + 1, left + _SWATCH, top + LINE_HEIGHT - 1)
            return [*self.draw(box), *stacked([self.tag] if self.tag else [], middle, top, "middle")]
        return self.draw([(middle, y)] if self.mark is Mark.POINTS else [(left, y), (left + _SWATCH, y)])


def _pens(chart: Chart) -> Iterator[_Pen]:
    is_a_map = chart.is_a_map
    areas, references, colours, lines, markers = (count() for _ in range(5))
    colour = COLOURS[0]
    for series in chart.series:
        if series.mark is Mark.AREA:
            number = next(areas)
            tag = str(number + 1) if is_a_map and len(chart.series) > 1 else ""
            shades = COLOURS if is_a_map else [GOOD, BAD]
            yield _Pen(Mark.AREA, shades[number % len(shades)], 0.45 if is_a_map else 0.16, tag=tag)
        elif series.mark is Mark.REFERENCE:
            yield _Pen(Mark.REFERENCE, INK, 0.7, _REFERENCE_DASHES[next(references) % len(_REFERENCE_DASHES)])
        else:
            colour = colour if series.goes_with_the_last else COLOURS[next(colours) % len(COLOURS)]
            if series.mark is Mark.POINTS:
                radius = 5 if len(series.points) == 1 else 3.2
                yield _Pen(Mark.POINTS, colour, radius=radius, is_diamond=next(markers) % 2 == 1)
            else:
                yield _Pen(Mark.LINE, colour, dashes=_DASHES[next(lines) % len(_DASHES)])


def _drawn(series: Series, pen: _Pen, across: Ruler, up: Ruler) -> Iterator[Shape]:
    runs = [[(across.along(x), up.along(y)) for x, y in run] for run in traced(series, across.axis, up.axis)]
    for run in runs:
        yield from pen.draw(run)
    if pen.tag and (spot := roomiest_spot(runs, FONT_SIZE)):
        yield Label((spot[0], spot[1] + FONT_SIZE / 3), pen.tag, "middle", is_bold=True)


def _legend(entries: Sequence[tuple[str, _Pen]], top: float, width: float) -> tuple[list[Shape], float]:
    """Entries run on like words."""
    shapes: list[Shape] = []
    left, bottom = float(MARGIN), top
    for label, pen in entries:
        lines = lines_of(label, width - 2 * MARGIN - _SWATCH - 6)
        size = _SWATCH + 6 + widest(lines)
        if left > MARGIN and left + size > width - MARGIN:
            left, top = MARGIN, bottom
        shapes += [*pen.swatch(left, top), *stacked(lines, left + _SWATCH + 6, top)]
        left, bottom = left + size + 14, max(bottom, top + LINE_HEIGHT * len(lines) + 3)
    return shapes, bottom


def chart_scene(chart: Chart, width: int) -> Scene:
    width = min(width, 460) if chart.square else width
    x_axis, y_axis = chart_axes(chart)
    y_axis = y_axis if chart.frame else y_axis.rounded_out(_STEPS_UP)
    shapes, top = heading(chart.title, width)
    ticks, y_lines = numbered(y_axis, _STEPS_UP + 1), lines_of(axis_label(chart.y_label, y_axis), width * 0.6)
    left = MARGIN + LINE_HEIGHT * len(y_lines) + widest(text for _, text in ticks) + 12
    right, top = width - MARGIN - 8, top + 6
    bottom = top + (right - left if chart.square else math.ceil(width * 0.58))
    across, up = Ruler(x_axis, left, right), Ruler(y_axis, bottom, top)
    for row, line in enumerate(y_lines):
        place = MARGIN + LINE_HEIGHT * row + FONT_SIZE - 2, (top + bottom) / 2
        shapes.append(Label(place, line, "middle", runs_upwards=True))
    shapes.append(Stroke([(left, top), (left, bottom)], opacity=AXIS_OPACITY))
    for value, text in ticks:
        y = up.at(value)
        shapes += [Stroke([(left - 4, y), (right, y)], opacity=GRID_OPACITY), Label((left - 7, y + 4.5), text, "end")]
    ruler, height = across.along_the_bottom(top, bottom, chart.x_label, width, chart.x_names)
    shapes += ruler
    penned = list(zip(chart.series, _pens(chart), strict=True))
    for series, pen in sorted(penned, key=lambda each: list(Mark).index(each[0].mark)):
        shapes += _drawn(series, pen, across, up)
    if [each.label for each in chart.series] != [chart.y_label]:
        legend, height = _legend([(series.label, pen) for series, pen in penned], height + 6, width)
        shapes += legend
    said = [
        chart.title,
        f"{axis_label(chart.y_label, y_axis)} against {chart.x_label}",
        ", ".join(each.label for each in chart.series),
    ]
    return Scene(width, height + MARGIN, shapes, ". ".join(filter(None, said)))
