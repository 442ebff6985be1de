"""Shapes and words, placed in pixels from the top left corner."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from bayesdsl.render.layout.axes import Point
from bayesdsl.render.terminal import Terminal, width_of, wrapped

Anchor = Literal["start", "middle", "end"]

FONT_SIZE = 13
LINE_HEIGHT = 17
MARGIN = 6
_LONGEST_LABEL = 300

INK = "currentColor"  # That of the text around the picture. Tints are see-through, so both suit a dark page too.
# Okabe and Ito's colours, which people with colour blindness can tell apart, with the blue lightened for dark pages.
COLOURS = ["#1F83C6", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C7AE6"]
GOOD, BAD = COLOURS[2], COLOURS[1]


class Stroke(NamedTuple):
    points: Sequence[Point]
    colour: str = INK
    opacity: float = 1
    width: float = 1
    dashes: Sequence[float] = ()


class Patch(NamedTuple):
    corners: Sequence[Point]
    colour: str
    opacity: float = 1


class Dot(NamedTuple):
    centre: Point
    radius: float
    colour: str


class Label(NamedTuple):
    """One line of text. `place` is on its baseline."""

    place: Point
    text: str
    anchor: Anchor = "start"
    is_bold: bool = False
    runs_upwards: bool = False


Shape = Stroke | Patch | Dot | Label


class Scene(NamedTuple):
    """Shapes run from back to front. The `description` is for those who cannot see them."""

    width: float
    height: float
    shapes: Sequence[Shape]
    description: str


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def diamond(centre: Point, radius: float) -> list[Point]:
    x, y = centre
    return [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]


_EMS = {
    **dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZ&", 0.74),
    **dict.fromkeys(" .,:;'!|ijlI", 0.32),
    **dict.fromkeys('frt()[]/-"', 0.41),
    **dict.fromkeys("mwMW%@<>=+≈≤≥^#~", 0.92),
}


def text_width(text: str, is_bold: bool = False) -> float:
    """The reader's font is unknown, so this allows for a wide one."""
    return FONT_SIZE * (1.13 if is_bold else 1) * sum(_EMS.get(each) or 0.62 * width_of(each) for each in text)


def widest(lines: Iterable[str]) -> float:
    return max(map(text_width, lines), default=0)


def lines_of(text: str, room: float, is_bold: bool = False) -> list[str]:
    """Safe to draw, and wrapped to the room."""
    text = Terminal().safe(text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "…")
    lines, characters = [" ".join(text.split())] if text.strip() else [], int(room / FONT_SIZE * 2.2)
    while characters > 1 and any(text_width(line, is_bold) > room for line in lines):
        lines, characters = list(wrapped(text.strip(), characters)), characters - 1
    return lines


def stacked(lines: Sequence[str], x: float, top: float, anchor: Anchor = "start", is_bold: bool = False) -> list[Shape]:
    return [Label((x, top + LINE_HEIGHT * row + FONT_SIZE), line, anchor, is_bold) for row, line in enumerate(lines)]


def heading(title: str, width: float) -> tuple[list[Shape], float]:
    """The title, and the height at which the rest starts."""
    lines = lines_of(title, width - 2 * MARGIN, is_bold=True)
    return stacked(lines, MARGIN, MARGIN, is_bold=True), MARGIN + (LINE_HEIGHT * len(lines) + 8 if lines else 0)
