"""Pictures drawn in characters."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise

from bayesdsl.answers import Chart, Forest, Mark, Picture, Series, Tree, Whisker, relabelled
from bayesdsl.render.inline import Inliner
from bayesdsl.render.layout.axes import axis_label, chart_axes, forest_axis, traced
from bayesdsl.render.layout.regions import Outline, crossings
from bayesdsl.render.terminal import Terminal, width_of, wrapped
from bayesdsl.symbolic import tolerances

_COLOURS = ["34", "33", "32", "35", "36", "31"]
_MARKERS = "*o+x#@"
_SHADES = {True: "░▒▓█·×+~oabcdefghijklmnpqrs", False: ":/#@.x+~oabcdefghijklmnpqrs"}
_DOT_BITS = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]]  # Braille has 2 by 4 dots to a character.


def sketch(picture: Picture, inliner: Inliner, terminal: Terminal) -> Iterator[str]:
    picture = relabelled(picture, inliner.vocabulary)
    if isinstance(picture, Forest):
        return _forest(picture, terminal)
    if isinstance(picture, Tree):
        return chain(_title(picture, terminal), _tree(picture, "", "", inliner, terminal))
    return _chart(picture, terminal)


def _title(picture: Picture, terminal: Terminal) -> list[str]:
    lines = wrapped(terminal.safe(picture.title), terminal.width) if picture.title else ()
    return [terminal.styled(each, "heading") for each in lines]


def _tree(tree: Tree, start: str, indent: str, inliner: Inliner, terminal: Terminal) -> Iterator[str]:
    tee, bar, corner = ("├─ ", "│  ", "└─ ") if terminal.unicode else ("+- ", "|  ", "`- ")
    colour = {True: "32", False: "31", None: ""}[tree.is_right]
    for number, line in enumerate(wrapped(inliner.line(tree.line), max(terminal.width - len(start) - 3, 30))):
        yield (indent + (bar if tree.branches else "   ") if number else start) + terminal.styled(line, colour)
    for branch in tree.branches:
        is_last = branch is tree.branches[-1]
        yield from _tree(
            branch, indent + (corner if is_last else tee), indent + ("   " if is_last else bar), inliner, terminal
        )


def _forest(forest: Forest, terminal: Terminal) -> Iterator[str]:
    labels = [terminal.safe(label)[:26] for label, _ in forest.rows]
    margin = max(map(width_of, labels)) + 2
    room, ruler = (terminal.width - margin) // len(forest.panels), forest_axis(forest)
    low, high = ruler.low, ruler.high
    columns, line = room - (2 if forest.as_bars else 8), ("█" if forest.as_bars else "─") if terminal.unicode else "-"

    def drawn(whisker: Whisker) -> str:
        if math.isnan(sum(whisker)):
            return " " * room
        first, middle, last = (round(ruler.share(ruler.clamped(x)) * (columns - 1)) for x in whisker)
        text = " " * first + line * (middle - first) + ("|" if forest.as_bars else "o") + line * (last - middle)
        return (text if forest.as_bars else f"{whisker.point:5.3f} {text}").ljust(room)

    yield from _title(forest, terminal)
    for label, (_, row) in zip(labels, forest.rows, strict=True):
        yield (label + " " * (margin - width_of(label)) + "".join(map(drawn, row))).rstrip()
    indent = "" if forest.as_bars else " " * 6
    axis = (indent + _tick(low) + _tick(high).rjust(columns - len(_tick(low)))).ljust(room)
    yield (" " * margin + axis * len(forest.panels)).rstrip()
    names = ((indent + terminal.safe(name)[:columns].center(columns)).ljust(room) for name in forest.panels)
    yield (" " * margin + "".join(names)).rstrip()


class _Canvas:
    """Fine dots where colour tells the lines apart, and otherwise a marker for each."""

    def __init__(self, chart: Chart, terminal: Terminal) -> None:
        self.terminal = terminal
        self.columns, self.rows = (min(42, terminal.width - 12), 19) if chart.square else (terminal.width - 12, 17)
        self.across, self.up = chart_axes(chart)
        lines = sum(series.mark is Mark.LINE for series in chart.series)
        self.is_fine = terminal.unicode and (terminal.colour or lines == 1)
        self.cells: dict[tuple[int, int], tuple[str, str]] = {}

    def _scaled(self, point: tuple[float, float]) -> tuple[float, float]:
        x, y = point
        return x * (self.columns - 1) + 0.5, (1 - y) * (self.rows - 1) + 0.5

    def _mark(self, x: float, y: float, marker: str, colour: str) -> None:
        cell = int(x), int(y)
        if marker == "⠶":
            old, old_colour = self.cells.get(cell, (" ", ""))
            dots = ord(old) if "\u2800" <= old <= "\u28ff" and old_colour == colour else 0x2800
            marker = chr(dots | _DOT_BITS[int(x % 1 * 2)][int(y % 1 * 4)])
        self.cells[cell] = marker, colour

    def draw(self, series: Series, marker: str, colour: str) -> None:
        for run in traced(series, self.across, self.up):
            points = list(map(self._scaled, run))
            if series.mark is Mark.AREA:
                self._fill(points, marker, colour)
                continue
            for x, y in points:
                self._mark(x, y, marker, colour)
            for (x1, y1), (x2, y2) in pairwise(points if series.mark is not Mark.POINTS else []):
                steps = int(4 * max(abs(x2 - x1), abs(y2 - y1))) + 1
                for step in range(1, steps):
                    self._mark(x1 + (x2 - x1) * step / steps, y1 + (y2 - y1) * step / steps, marker, colour)

    def _fill(self, corners: Outline, marker: str, colour: str) -> None:
        for row in range(self.rows):
            ends = crossings(min(max(row + 0.5, 0.51), self.rows - 0.51), corners)
            for column in range(self.columns):
                if bisect_left(ends, min(max(column + 0.5, 0.51), self.columns - 0.51)) % 2:
                    self.cells[column, row] = marker, colour


def _tick(value: float) -> str:
    return f"{value:.4g}"


def _chart(chart: Chart, terminal: Terminal) -> Iterator[str]:
    canvas = _Canvas(chart, terminal)
    shades, legend = _SHADES[terminal.unicode], {}
    seen = dict.fromkeys(Mark, 0)
    for series in sorted(chart.series, key=lambda each: list(Mark).index(each.mark)):
        number = seen[series.mark]
        seen[series.mark] += 1
        colour = _COLOURS[(number + seen[Mark.LINE] * (series.mark is Mark.POINTS)) % len(_COLOURS)]
        marker, colour = {
            Mark.AREA: (shades[number % len(shades)], "note"),
            Mark.REFERENCE: (".|"[number % 2], "note"),
            Mark.LINE: ("⠶" if canvas.is_fine else _MARKERS[number % len(_MARKERS)], colour),
            Mark.POINTS: (chr(ord("A") + number % 26), colour),
        }[series.mark]
        canvas.draw(series, marker, colour)
        legend[id(series)] = marker, colour, terminal.safe(series.label)
    yield from _title(chart, terminal)
    yield from wrapped(terminal.safe(axis_label(chart.y_label, canvas.up)), terminal.width)
    for row in range(canvas.rows):
        is_ticked = row * 2 % (canvas.rows - 1) == 0
        label = _tick(canvas.up.value(1 - row / (canvas.rows - 1))) + " +" if is_ticked else "|"
        cells = (terminal.styled(*canvas.cells.get((column, row), (" ", ""))) for column in range(canvas.columns))
        yield f"{label:>12}{''.join(cells)}".rstrip()
    axis, across = "", canvas.across
    values = across.ticks(5) if across.is_log else [across.value(share) for share in (0, 0.5, 1)]
    for value, tick in enumerate(chart.x_names) if chart.x_names else ((each, _tick(each)) for each in values):
        tick, place = terminal.safe(tick), int(across.share(value) * (canvas.columns - 1) + tolerances.NEAR)
        start = min(place - len(tick) // 2, canvas.columns - len(tick))
        axis = axis.ljust(start) + tick if not axis or start > len(axis) else axis
    yield " " * 11 + "+" + "-" * canvas.columns
    yield " " * 12 + axis
    yield (" " * 12 + terminal.safe(axis_label(chart.x_label, canvas.across)).center(canvas.columns)).rstrip()
    line, used = "", 0
    for marker, colour, label in (legend[id(series)] for series in chart.series):
        if used and used + width_of(label) + 5 > terminal.width:
            yield line
            line, used = "", 0
        line += f"   {terminal.styled(marker, colour)} {label[: terminal.width - 5]}"
        used += width_of(label) + 5
    yield line
