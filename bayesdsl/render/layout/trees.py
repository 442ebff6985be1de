"""Trees of boxes: in columns where they fit, and otherwise indented like an outline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesdsl.answers import Tree
from bayesdsl.render.inline import Inliner
from bayesdsl.render.layout.axes import Point
from bayesdsl.render.layout.scene import (
    BAD,
    GOOD,
    INK,
    LINE_HEIGHT,
    MARGIN,
    Patch,
    Scene,
    Shape,
    Stroke,
    heading,
    lines_of,
    rectangle,
    stacked,
    text_width,
)

_PADDING, _ROW_GAP, _COLUMN_GAP, _INDENT = 5, 7, 20, 20
_NARROWEST, _WIDEST = 84, 190


def _levels(tree: Tree, depth: int = 0) -> Iterator[tuple[int, Tree]]:
    yield depth, tree
    for branch in tree.branches:
        yield from _levels(branch, depth + 1)


def _count(tree: Tree) -> str:
    return Inliner().line([tree.people]) if tree.people else ""


class _Box(NamedTuple):
    """The `figure` is its count, in bold, above the words or `beside` them."""

    figure: Sequence[str]
    words: Sequence[str]
    width: float
    is_right: bool | None
    beside: float

    @staticmethod
    def around(tree: Tree, width: float, on_one_line: bool = False) -> _Box:
        room = width - 2 * _PADDING
        count = lines_of(_count(tree), room, is_bold=True)
        beside = text_width(count[0], is_bold=True) + 6 if on_one_line and len(count) == 1 else 0
        beside = beside if beside < room / 2 else 0
        result, colon, sequel = tree.label.partition(": ")
        label = [tree.label] if text_width(tree.label) <= room - beside else [result + colon, sequel]
        words = [line for text in (*label, Inliner().line(tree.details)) for line in lines_of(text, room - beside)]
        return _Box(count, words, width, tree.is_right, beside)

    @property
    def _above(self) -> float:
        return 0 if self.beside else LINE_HEIGHT * len(self.figure)

    @property
    def height(self) -> float:
        return self._above + LINE_HEIGHT * len(self.words) + 2 * _PADDING

    def draw(self, left: float, top: float) -> list[Shape]:
        corners = rectangle(left, top, left + self.width, top + self.height)
        colour = {True: GOOD, False: BAD, None: INK}[self.is_right]
        return [
            Patch(corners, colour, 0.05 if self.is_right is None else 0.17),
            Stroke(corners, colour, 0.35 if self.is_right is None else 0.8),
            *stacked(self.figure, left + _PADDING, top + _PADDING, is_bold=True),
            *stacked(self.words, left + _PADDING + self.beside, top + _PADDING + self._above),
        ]


def _twig(*points: Point) -> Stroke:
    return Stroke(points, opacity=0.5)


def _in_columns(tree: Tree, left: float, top: float, column: float, shapes: list[Shape]) -> tuple[float, float]:
    """Draws a subtree, and gives the middle of its root and the height at which it ends."""
    box, right = _Box.around(tree, column), left + column
    middles, end = [], top
    for branch in tree.branches:
        middle, end = _in_columns(branch, right + _COLUMN_GAP, end, column, shapes)
        middles.append(middle)
    middle = max((middles[0] + middles[-1]) / 2 if middles else top, top + box.height / 2)
    fork = right + _COLUMN_GAP / 2
    shapes += [_twig((right, middle), (fork, middle), (fork, y), (right + _COLUMN_GAP, y)) for y in middles]
    shapes += box.draw(left, middle - box.height / 2)
    return middle, max(end, middle + box.height / 2 + _ROW_GAP)


def _indented(tree: Tree, left: float, top: float, right: float, indent: float, shapes: list[Shape]) -> float:
    """Draws a subtree, and gives the height at which it ends."""
    box = _Box.around(tree, right - left, on_one_line=True)
    shapes += box.draw(left, top)
    stem, end = (left + indent / 2, top + box.height), top + box.height + _ROW_GAP
    for branch in tree.branches:
        fork = stem[0], end + _PADDING + LINE_HEIGHT / 2
        shapes.append(_twig(stem, fork, (left + indent, fork[1])))
        stem, end = fork, _indented(branch, left + indent, end, right, indent, shapes)
    return end


def tree_scene(tree: Tree, width: float) -> Scene:
    levels = list(_levels(tree))
    depth = max(level for level, _ in levels)
    column = min((width - 2 * MARGIN - _COLUMN_GAP * depth) / (depth + 1), _WIDEST)
    words = (word for _, each in levels for word in (_count(each), *each.label.split()))
    needed = max(_NARROWEST * (1.4 if tree.details else 1), *(text_width(word) + 2 * _PADDING for word in words))
    if column >= needed:
        width = 2 * MARGIN + column + (column + _COLUMN_GAP) * depth
    shapes, top = heading(tree.title, width)
    if column >= needed:
        _, end = _in_columns(tree, MARGIN, top, column, shapes)
    else:
        end = _indented(tree, MARGIN, top, width - MARGIN, min(_INDENT, width / 2 / (depth + 1)), shapes)
    said = "; ".join(Inliner().line(each.line) for _, each in levels)
    return Scene(width, end - _ROW_GAP + MARGIN, shapes, f"{tree.title or 'A tree'}: {said}")
