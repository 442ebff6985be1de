"""Forest plots and tornadoes."""

import math
from itertools import accumulate, pairwise

from bayesdsl.answers import Forest, Whisker
from bayesdsl.render.layout.axes import forest_axis
from bayesdsl.render.layout.rulers import Ruler
from bayesdsl.render.layout.scene import (
    COLOURS,
    LINE_HEIGHT,
    MARGIN,
    Dot,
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

_GAP = 22


def _interval(whisker: Whisker, ruler: Ruler, y: float, as_a_bar: bool, is_summary: bool) -> list[Shape]:
    if any(map(math.isnan, whisker)):
        return []
    lower, point, upper = (ruler.at(ruler.axis.clamped(each)) for each in whisker)
    if as_a_bar:
        return [Patch(rectangle(lower - 0.5, y - 7, upper + 0.5, y + 7), COLOURS[0])]
    colour = COLOURS[is_summary]
    marker = Patch(diamond((point, y), 6), colour) if is_summary else Dot((point, y), 3.2, colour)
    return [Stroke([(lower, y), (upper, y)], colour, width=1.6), marker]


def forest_scene(forest: Forest, width: int) -> Scene:
    """A line runs through the last row's point, which is the summary or the central value."""
    shapes, top = heading(forest.title, width)
    labels = [lines_of(label, width * 0.36) for label, _ in forest.rows]
    margin = MARGIN + max(map(widest, labels))
    edges = list(accumulate((LINE_HEIGHT * max(len(lines), 1) + 6 for lines in labels), initial=top))
    for lines, edge in zip(labels, edges, strict=False):
        shapes += stacked(lines, margin, edge + 3, "end")
    axis = forest_axis(forest) if forest.ends else forest_axis(forest).rounded_out(6)
    room, bottom = (width - MARGIN - 8 - margin) / len(forest.panels), edges[-1] + 4
    height = bottom
    for place, name in enumerate(forest.panels):
        ruler = Ruler(axis, margin + room * place + _GAP, margin + room * (place + 1))
        scale, end = ruler.along_the_bottom(top, bottom, name, width)
        shapes, height = shapes + scale, max(height, end)
        for (_, row), (above, below) in zip(forest.rows, pairwise(edges), strict=True):
            shapes += _interval(row[place], ruler, (above + below) / 2, forest.as_bars, below == edges[-1])
        if math.isfinite(centre := forest.rows[-1][1][place].point):
            shapes.append(Stroke([(ruler.at(centre), top), (ruler.at(centre), bottom)], opacity=0.7, dashes=(5, 4)))
    return Scene(width, height + MARGIN, shapes, f"{forest.title}: {', '.join(label for label, _ in forest.rows)}")
