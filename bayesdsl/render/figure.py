"""Pictures as files: SVG, and through matplotlib PNG and PDF. No label is ever read as mathematics."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bayesdsl.answers import Picture
from bayesdsl.host import BORROWING
from bayesdsl.render import svg
from bayesdsl.render.layout import FILE_WIDTH, laid_out
from bayesdsl.render.layout.scene import FONT_SIZE, INK, Dot, Label, Patch, Shape, Stroke

_PIXELS_TO_AN_INCH = 96
_POINT = 72 / _PIXELS_TO_AN_INCH
_TALLEST_PNG = 30_000
_SETTINGS: Any = {"text.parse_math": False, "text.usetex": False, "pdf.fonttype": 42, "lines.scale_dashes": False}
_NO_DATE = {"png": {}, "pdf": {"CreationDate": None}}


@contextmanager
def _own_settings() -> Iterator[None]:
    """matplotlib's defaults and ours, whatever the host program has set, and nothing changed afterwards."""
    logger = logging.getLogger("matplotlib")
    with BORROWING, warnings.catch_warnings(action="ignore"):
        level = logger.level
        logger.setLevel(logging.ERROR)  # It would otherwise remark on its own caches.
        try:
            from matplotlib import style

            with style.context(["default", _SETTINGS]):
                yield
        finally:
            logger.setLevel(level)


def draw(picture: Picture, file_format: str) -> bytes:
    if file_format == "svg":
        return svg.document(picture)
    scene, output = laid_out(picture, FILE_WIDTH), io.BytesIO()
    with _own_settings():
        from matplotlib.figure import Figure

        figure = Figure(figsize=(scene.width / _PIXELS_TO_AN_INCH, scene.height / _PIXELS_TO_AN_INCH))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
        axes.axis("off")
        for depth, shape in enumerate(scene.shapes):
            _add(axes, shape).set_zorder(depth)
        dpi = _PIXELS_TO_AN_INCH * min(3, _TALLEST_PNG / scene.height)
        figure.savefig(output, format=file_format, dpi=dpi, metadata=_NO_DATE[file_format])
    return output.getvalue()


def _paint(colour: str, opacity: float = 1) -> dict[str, Any]:
    return {"color": "black" if colour == INK else colour, "alpha": opacity}


def _add(axes: Any, shape: Shape) -> Any:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle, Polygon

    match shape:
        case Stroke(points, colour, opacity, width, dashes):
            style: Any = (0, [each * _POINT for each in dashes]) if dashes else "-"
            xs, ys = zip(*points, strict=True)
            return axes.add_artist(Line2D(xs, ys, linewidth=width * _POINT, linestyle=style, **_paint(colour, opacity)))
        case Patch(corners, colour, opacity):
            return axes.add_artist(Polygon(corners, linewidth=0, **_paint(colour, opacity)))
        case Dot(centre, radius, colour):
            return axes.add_artist(Circle(centre, radius, linewidth=0, **_paint(colour)))
        case Label(place, text, anchor, is_bold, runs_upwards):
            return axes.text(
                *place,
                text,
                horizontalalignment={"start": "left", "middle": "center", "end": "right"}[anchor],
                fontsize=FONT_SIZE * _POINT,
                fontweight="bold" if is_bold else "normal",
                rotation=90 * runs_upwards,
                rotation_mode="anchor",
            )
