"""Pictures in two variables: where a condition holds, and which plan is cheapest."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bayesdsl import limits, progress
from bayesdsl.answers import Chart, Mark, Series
from bayesdsl.errors import BayesError
from bayesdsl.symbolic import arrays, tolerances
from bayesdsl.symbolic.formula import Number, Symbol, Truth, need_numbers, symbols_in
from bayesdsl.symbolic.scalars import Array

_FINE, _COARSE = 401, 9


class Axis(NamedTuple):
    symbol: Symbol
    start: float
    end: float
    is_log: bool


class _Grid:
    def __init__(self, across: Axis, up: Axis) -> None:
        self.axes = across, up
        self.xs, self.ys = (
            np.geomspace(x.start, x.end, _FINE) if x.is_log else np.linspace(x.start, x.end, _FINE) for x in self.axes
        )

    def values(self, value: Number | Truth) -> Array:
        """A row for each x."""
        symbols = [each.symbol for each in self.axes]
        need_numbers("this picture", *(each for each in symbols_in(value) if each not in symbols))
        given = dict(zip(symbols, np.meshgrid(self.xs, self.ys, indexing="ij"), strict=True))
        return np.broadcast_to(arrays.evaluate(value, given), (_FINE, _FINE))

    def area(self, label: str, inside: Array) -> Series:
        """Runs that lie side by side in neighbouring columns are joined into one outline."""
        edges = np.concatenate([self.ys[:1], (self.ys[1:] + self.ys[:-1]) / 2, self.ys[-1:]])
        sides = np.concatenate([self.xs[:1], (self.xs[1:] + self.xs[:-1]) / 2, self.xs[-1:]])
        shapes: list[list[tuple[int, int, int]]] = []
        for column, row in enumerate(inside):
            for low, high in np.flatnonzero(np.diff(row, prepend=False, append=False)).reshape(-1, 2).tolist():
                beside = (x for x in shapes if x[-1][0] == column - 1 and x[-1][1] < high and low < x[-1][2])
                if (shape := next(beside, None)) is None:
                    shapes.append(shape := [])
                shape.append((column, low, high))
        points: list[tuple[float, float]] = []
        for shape in shapes:
            bottom = [(sides[column + side], edges[low]) for column, low, _ in shape for side in (0, 1)]
            top = [(sides[column + side], edges[high]) for column, _, high in shape for side in (0, 1)]
            points += [*_corners(bottom), *_corners(top[::-1]), (math.nan, math.nan)]
        return Series(label, points[:-1], Mark.AREA)

    def chart(self, title: str, series: Sequence[Series]) -> Chart:
        across, up = self.axes
        chart = Chart(title, across.symbol.name, up.symbol.name, series, frame=(across[1:3], up[1:3]))
        return chart._replace(log_x=across.is_log, log_y=up.is_log)


def _corners(path: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of each level stretch of a staircase, the two ends."""
    levels = (list(level) for _, level in groupby(path, key=lambda point: point[1]))
    return [(float(x), float(y)) for level in levels for x, y in (level[0], level[-1])]


def region_map(text: str, condition: Truth, across: Axis, up: Axis) -> Chart:
    grid = _Grid(across, up)
    if not (inside := grid.values(condition) == 1).any():
        raise BayesError(f"there is nothing to draw: {text} was not found to hold anywhere in these ranges")
    return grid.chart(f"Where {text}", [grid.area(text, inside)])


def plan_map(cheapest_at: Callable[[float, float], tuple[str, Number]], across: Axis, up: Axis) -> Chart:
    """`cheapest_at` gives a plan's name, and its cost at every point.

    Plans are gathered on a coarse grid, and then where the regions of those found so far meet, until no more turn up.
    """
    grid, costs = _Grid(across, up), dict[str, Array]()
    spots = np.linspace(1, _FINE - 2, _COARSE).astype(int).tolist()
    pending, tried = {(x, y) for x in spots for y in spots}, set[tuple[int, int]]()
    while pending:
        for x, y in progress.tracked(sorted(pending), "finding the plans"):
            name, cost = cheapest_at(float(grid.xs[x]), float(grid.ys[y]))
            if name not in costs:
                limits.MAPPED_PLANS.check(len(costs) + 1)
                costs[name] = np.nan_to_num(grid.values(cost), nan=np.inf)
        stacked = np.array(list(costs.values()))
        least = stacked.min(axis=0)
        winners = (stacked <= least + tolerances.NEAR * np.abs(least)).argmax(axis=0)
        tried |= pending
        pending = set(_meeting_places(winners)) - tried
    areas = (grid.area(name, winners == place) for place, name in enumerate(costs) if (winners == place).any())
    return grid.chart("The cheapest plan", list(areas))


def _meeting_places(winners: Array) -> Iterator[tuple[int, int]]:
    """A few points along each border. A plan that was missed is cheapest along some border of those that were not."""
    borders: dict[frozenset[int], list[tuple[int, int]]] = {}
    for dx, dy in ((1, 0), (0, 1)):
        for x, y in np.argwhere(winners[dx:, dy:] != winners[: _FINE - dx, : _FINE - dy]).tolist():
            borders.setdefault(frozenset([winners[x, y], winners[x + dx, y + dy]]), []).append((x, y))
    for border in map(sorted, borders.values()):
        yield from (border[(len(border) - 1) * step // 4] for step in range(5))
