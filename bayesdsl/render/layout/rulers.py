"""An axis, laid along a stretch of pixels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bayesdsl.render.layout.axes import Axis, axis_label, tick_text
from bayesdsl.render.layout.scene import LINE_HEIGHT, Shape, Stroke, lines_of, stacked, widest

_TICK_GAP, _NARROWEST_NAME = 8, 84
GRID_OPACITY, AXIS_OPACITY = 0.12, 0.6


def numbered(axis: Axis, most: int) -> list[tuple[float, str]]:
    return [(each, tick_text(each).replace("-", "−")) for each in axis.ticks(most)]


class Ruler(NamedTuple):
    axis: Axis
    start: float
    end: float

    def at(self, value: float) -> float:
        return self.along(self.axis.share(value))

    def along(self, share: float) -> float:
        return self.start + (self.end - self.start) * share

    def _choices(self, names: Sequence[str]) -> Iterator[list[tuple[float, list[str]]]]:
        """Each tick's value and lines, from the most ticks to the fewest."""
        for step in range(1, len(names) + 1):
            room = max(self.at(step) - self.at(0) - _TICK_GAP, _NARROWEST_NAME)
            yield [(place, lines_of(names[place], room)) for place in range(0, len(names), step)]
        for most in (8, 6, 5, 4, 3, 2, 1):
            yield [(value, [text]) for value, text in numbered(self.axis, most)]

    def _has_room(self, ticks: Sequence[tuple[float, Sequence[str]]]) -> bool:
        return all(
            self.at(after) - self.at(before) >= (widest(first) + widest(second)) / 2 + _TICK_GAP
            for (before, first), (after, second) in pairwise(ticks)
        )

    def along_the_bottom(
        self, top: float, bottom: float, label: str, width: float, names: Sequence[str] = ()
    ) -> tuple[list[Shape], float]:
        """Grid lines, as many ticks as fit and the label, within the picture's `width`; and where they end."""
        shapes: list[Shape] = [Stroke([(self.start, bottom), (self.end, bottom)], opacity=AXIS_OPACITY)]
        ticks = next(filter(self._has_room, self._choices(names)), [])
        for value, lines in ticks:
            x, half = self.at(value), widest(lines) / 2
            shapes += [
                Stroke([(x, top), (x, bottom)], opacity=GRID_OPACITY),
                Stroke([(x, bottom), (x, bottom + 4)], opacity=AXIS_OPACITY),
                *stacked(lines, min(max(x, half), width - half), bottom + 5, "middle"),
            ]
        bottom += 7 + LINE_HEIGHT * max((len(lines) for _, lines in ticks), default=0)
        lines = lines_of(axis_label(label, self.axis), self.end - self.start + 16)
        shapes += stacked(lines, (self.start + self.end) / 2, bottom, "middle")
        return shapes, bottom + 2 + LINE_HEIGHT * len(lines)
