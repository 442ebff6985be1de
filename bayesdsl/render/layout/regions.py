"""What lies inside an outline, by the even-odd rule."""

from collections.abc import Sequence
from itertools import pairwise

Outline = Sequence[tuple[float, float]]


def crossings(y: float, corners: Outline) -> list[float]:
    """Where a level line enters and leaves, in turn."""
    sides = pairwise([*corners, corners[0]])
    return sorted(x1 + (x2 - x1) * (y - y1) / (y2 - y1) for (x1, y1), (x2, y2) in sides if (y1 > y) != (y2 > y))


def roomiest_spot(outlines: Sequence[Outline], least_room: float) -> tuple[float, float] | None:
    """A place for a label, well inside one of them."""
    spots = []
    for corners in outlines:
        low, high = min(y for _, y in corners), max(y for _, y in corners)
        for y in (low + (high - low) * step / 8 for step in range(1, 8)):
            ends = crossings(y, corners)
            for left, right in zip(ends[::2], ends[1::2], strict=True):
                spots.append((min(right - left, 2 * (y - low), 2 * (high - y)), (left + right) / 2, y))
    room, x, y = max(spots, default=(0, 0, 0))
    return (x, y) if room >= least_room else None
