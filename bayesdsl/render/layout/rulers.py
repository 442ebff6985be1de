"""An axis, laid along a stretch of pixels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bayesdsl.render.layout.axes import Axis, axis_label, tick_text
from bayesdsl.render.layout.scene import LINE_HEIGHT, Label, Shape, Stroke, lines_of, stacked, text_width

Ticks = Sequence[tuple[float, str]]
GRID_OPACITY, AXIS_OPACITY = 0.12, 0.6


def numbered(axis: Axis, most: int) -> Ticks:
    return [(each, tick_text(each).replace("-", "−")) for each in axis.ticks(most)]


class Ruler(NamedTuple):
    axis: Axis
    start: float
    end: float

    def at(self, value: float) -> float:
        return self.along(self.axis.share(value))

    def along(self, share: float) -> float:
        return self.start + (self.end - self.start) * share

    def _choices(self, names: Sequence[str]) -> Iterator[Ticks]:
        if names:
            yield from (list(enumerate(names))[::step] for step in range(1, len(names) + 1))
        yield from (numbered(self.axis, most) for most in (8, 6, 5, 4, 3, 2))

    def _has_room(self, ticks: Ticks) -> bool:
        return all(
            self.at(after) - self.at(before) >= (text_width(first) + text_width(second)) / 2 + 8
            for (before, first), (after, second) in pairwise(ticks)
        )

    def along_the_bottom(
        self, top: float, bottom: float, label: str, width: float, names: Sequence[str] = ()
    ) -> tuple[list[Shape], float]:
        """Grid lines, as many ticks as fit and the label, within the picture's `width`; and where they end."""
        shapes: list[Shape] = [Stroke([(self.start, bottom), (self.end, bottom)], opacity=AXIS_OPACITY)]
        for value, text in next(filter(self._has_room, self._choices(names)), numbered(self.axis, 1)):
            x, half = self.at(value), text_width(text) / 2
            shapes += [
                Stroke([(x, top), (x, bottom)], opacity=GRID_OPACITY),
                Stroke([(x, bottom), (x, bottom + 4)], opacity=AXIS_OPACITY),
                Label((min(max(x, half), width - half), bottom + 18), text, "middle"),
            ]
        lines = lines_of(axis_label(label, self.axis), self.end - self.start + 16)
        shapes += stacked(lines, (self.start + self.end) / 2, bottom + 24, "middle")
        return shapes, bottom + 26 + LINE_HEIGHT * len(lines)
