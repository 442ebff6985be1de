"""Pictures as SVG, with no library. They hold no ids, scripts or styles, so any number can stand in one page."""

from collections.abc import Sequence
from html import escape

from bayesdsl.answers import Picture
from bayesdsl.render.layout import FILE_WIDTH, PAGE_WIDTH, laid_out
from bayesdsl.render.layout.axes import Point
from bayesdsl.render.layout.scene import FONT_SIZE, Dot, Label, Patch, Scene, Shape, Stroke
from bayesdsl.render.terminal import Terminal


def _points(points: Sequence[Point]) -> str:
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def _element(shape: Shape) -> str:
    match shape:
        case Stroke(points, colour, opacity, width, dashes):
            pattern = f' stroke-dasharray="{" ".join(map(str, dashes))}"' if dashes else ""
            pen = f'stroke="{colour}" stroke-opacity="{opacity}" stroke-width="{width}"{pattern}'
            return f'<polyline points="{_points(points)}" fill="none" {pen}/>'
        case Patch(corners, colour, opacity):
            return f'<polygon points="{_points(corners)}" fill="{colour}" fill-opacity="{opacity}"/>'
        case Dot((x, y), radius, colour):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'
        case Label((x, y), text, anchor, is_bold, runs_upwards):
            weight = ' font-weight="600"' if is_bold else ""
            turn = f' transform="rotate(-90 {x:.1f} {y:.1f})"' if runs_upwards else ""
            return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{weight}{turn}>{escape(text)}</text>'


def _svg(scene: Scene, background: str = "") -> str:
    width, height = round(scene.width), round(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'role="img" aria-label="{escape(Terminal().safe(scene.description))}" fill="currentColor" '
        f'font-family="system-ui, sans-serif" font-size="{FONT_SIZE}" stroke-linejoin="round">'
        f"{background}{''.join(map(_element, scene.shapes))}</svg>"
    )


def element(picture: Picture) -> str:
    """For a page, whose colours it takes."""
    return _svg(laid_out(picture, PAGE_WIDTH))


def document(picture: Picture) -> bytes:
    """For a file: black on white, wherever it is shown."""
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_svg(laid_out(picture, FILE_WIDTH), paper)}\n'.encode()
