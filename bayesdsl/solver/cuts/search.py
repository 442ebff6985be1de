"""Solving and optimising over the possible cuts of a scale: floats find the contenders, and fractions settle them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, cast

import numpy as np

from bayesdsl import limits, progress
from bayesdsl.errors import Undecided
from bayesdsl.solver.finite_search import best_of
from bayesdsl.solver.results import Case, Interval, Optimum, Solution
from bayesdsl.symbolic import arrays, tolerances
from bayesdsl.symbolic.formula import (
    RELATIONS,
    Condition,
    Node,
    Number,
    Symbol,
    Truth,
    substitute,
    symbols_in,
    uses_outside,
)
from bayesdsl.symbolic.scalars import (
    INF,
    Real,
    Undefined,
    as_read,
    as_typed,
    compare,
    is_infinite,
    simplest_between,
    to_float,
)
from bayesdsl.symbolic.steps.functions import Rank, steps_in

_CHUNK = 1 << 15


def _bounds_on(variable: Symbol, values: Sequence[object]) -> list[Real]:
    """The numbers at which a comparison in the variable alone, such as c <= 25, starts or stops holding."""
    found: list[Number] = []
    for part in (part for value in values if isinstance(value, Condition) for part in value.parts()):
        if part.op in RELATIONS and part.symbols == {variable} and not steps_in(Rank, part):
            if variable in part.args and not all(isinstance(side, Node) for side in part.args):
                found += [side for side in part.args if side is not variable]
            else:
                from bayesdsl.solver.solving import solve

                cases = solve(cast(Condition, part), variable).cases
                found += [end for case in cases for interval in case.intervals for end in interval[:2]]
    return [end for end in found if isinstance(end, Fraction | float)]


class Cuts:
    """The values that a variable runs over when it is a cut, so that every test that it can make is tried.

    They are each score or edge in its domain, and one past those. A `condition`'s bounds on it add themselves, and
    a number on each side if no score or bound can stand for it. Where both >= and > use it, the numbers between
    scores are different tests too.
    """

    def __init__(self, variable: Symbol, nodes: list[Node], condition: Truth = True) -> None:
        bounds = _bounds_on(variable, [condition])
        self.variable = variable
        self.ranks: dict[Node, Rank] = {node: node.op for node in nodes if isinstance(node.op, Rank)}
        first, *others = self.ranks.values()
        self.points = first.points
        for other in others:
            self.points = self.points if other.points is self.points else np.union1d(self.points, other.points)
        self._below = int(any(rank.inclusive for rank in self.ranks.values()))
        self._above = int(not all(rank.inclusive for rank in self.ranks.values()))
        self._bounds = {to_float(bound): bound for bound in bounds if not is_infinite(bound)}
        self._beside: dict[float, Real] = {}  # For a number just to one side of a bound, that bound.
        if self._below and self._above:
            middles = self.points[:-1] / 2 + self.points[1:] / 2
            self.points = np.union1d(self.points, middles[np.isfinite(middles)])
        if self._bounds:
            self._add_bounds(condition)
        self._below, self._above = self._below or int(-INF in bounds), self._above or int(INF in bounds)
        self._is_plain = self.points is first.points and not others and not bounds
        lower, upper = map(to_float, variable.domain)
        self.skipped = int(self.points.searchsorted(lower, "right" if self._below and lower > -INF else "left"))
        stop = self.points.searchsorted(upper, "left" if self._above and upper < INF else "right")
        self.points = self.points[self.skipped : stop]

    def _add_bounds(self, condition: Truth) -> None:
        def effect(point: float) -> list[object]:
            return [substitute(each, {self.variable: self._exact(point)}) for each in (*self.ranks, condition)]

        points = np.union1d(self.points, list(self._bounds))
        for near, bound in self._bounds.items():
            place = int(points.searchsorted(near))
            before, after = points[place - 1] if place else -INF, points[place + 1] if place + 1 < len(points) else INF
            for low, high in ((before, near), (near, after)):
                middle = float(simplest_between(as_read(low), as_read(high)))
                ends = (end for end in (low, high) if np.isfinite(end) and self.variable.domain.holds(self._exact(end)))
                if effect(middle) not in map(effect, ends):
                    self._beside[middle] = bound
        self.points = np.union1d(points, list(self._beside))

    @staticmethod
    def of(variable: Symbol, objective: object, condition: Truth = True) -> Cuts | None:
        """None unless the variable is itself the cut wherever it moves one."""
        nodes = [node for node in steps_in(Rank, objective, condition) if variable in node.symbols]
        if not nodes or any(node.args[0] is not variable for node in nodes):
            return None
        return Cuts(variable, nodes, condition)

    def __len__(self) -> int:
        return self._below + len(self.points) + self._above

    def value(self, index: int) -> Real:
        place = index - self._below
        if not 0 <= place < len(self.points):
            return self.variable.domain[place >= 0]
        return self._exact(self.points[place])

    def _exact(self, point: float) -> Real:
        places = ((rank, int(rank.points.searchsorted(point))) for rank in self.ranks.values())
        scores = (rank.point(at) for rank, at in places if at < len(rank.points) and rank.points[at] == point)
        return next(scores, self._bounds.get(point, as_typed(point) if np.isfinite(point) else point))

    def approached(self, index: int) -> Real | None:
        """The bound, if this cut only stands for the numbers just beside one."""
        return self._beside.get(to_float(self.value(index)))

    def distinct(self, indices: Sequence[int]) -> list[int]:
        """One cut for each test that these make: an observed score if possible, or else a bound."""
        if self._is_plain:
            return sorted(indices)

        def test_and_order(index: int) -> tuple[tuple[Number, ...], int]:
            at = self.exactly(index)
            near = to_float(at[self.variable])
            is_score = is_infinite(near) or any(near in rank.points for rank in self.ranks.values())
            return tuple(
                substitute(node, at) for node in self.ranks
            ), 0 if is_score else 1 if near in self._bounds else 2

        found = {index: test_and_order(index) for index in indices}
        return sorted({found[index][0]: index for index in sorted(indices, key=lambda each: -found[each][1])}.values())

    def exactly(self, index: int) -> dict[Node, Any]:
        """What to substitute for one cut. The cuts at infinite ends lie past even an infinite score."""
        given: dict[Node, Any] = {self.variable: self.value(index)}
        if not 0 <= index - self._below < len(self.points) and is_infinite(end := given[self.variable]):
            given |= {node: Fraction(len(rank.points) * (end > 0)) for node, rank in self.ranks.items()}
        return given

    def run(self, start: int, stop: int) -> dict[Node, Any]:
        """What to substitute for a run of cuts, as arrays."""
        first, last = start - self._below, stop - self._below
        values = self.points[max(first, 0) : last]
        if first < 0 or last > len(self.points):
            lower, upper = map(to_float, self.variable.domain)
            values = np.concatenate(
                [([lower] if first < 0 else []), values, ([upper] if last > len(self.points) else [])]
            )
        given: dict[Node, Any] = {self.variable: values}
        if self._is_plain:
            given |= {node: slice(self.skipped + start, self.skipped + stop) for node in self.ranks}
        return given

    def whole_run(self) -> tuple[Any, dict[Node, Any]]:
        """The index of each cut that makes a test, which one inside a band does not, and its value and ranks."""
        values = self.run(0, len(self))[self.variable]
        given: dict[Node, Any] = {self.variable: values}
        for node, rank in self.ranks.items():
            given[node] = self.skipped + np.arange(len(self)) if self._is_plain else rank.of_array(values)
            for end in (0, -1) if len(self) else ():
                given[node][end] = to_float(substitute(node, self.exactly(end % len(self))))
        kept = np.flatnonzero(~np.isnan(sum(given[node] for node in self.ranks)))
        return kept, {node: x[kept].astype(float if node is self.variable else np.intp) for node, x in given.items()}

    def chunks(self) -> Iterator[tuple[int, dict[Node, Any]]]:
        for start in progress.tracked(range(0, len(self), _CHUNK), "trying every cut"):
            yield start, self.run(start, min(start + _CHUNK, len(self)))

    def is_only_a_cut_in(self, *values: object) -> bool:
        return not any(uses_outside(value, [self.variable], self.ranks) for value in values)


def _with_doubts(value: object, given: dict[Node, Any], size: int) -> tuple[Any, Any]:
    doubts: list[Any] = []
    result = arrays.evaluate(value, given, doubts)
    doubtful = np.zeros(size, bool)
    for mask in doubts:
        doubtful |= mask
    return result, doubtful


def best_cuts(objective: Number, cuts: Cuts, condition: Truth, direction: int) -> list[Optimum]:
    if symbols_in(objective, condition) != [cuts.variable]:
        return _with_unknowns(objective, cuts, condition, direction)
    floor, kept = -INF, []
    for start, given in cuts.chunks():
        size = len(given[cuts.variable])
        scores, unsure = _with_doubts(objective, given, size)
        truth, borderline = _with_doubts(condition, given, size)
        scores = np.broadcast_to(scores * direction, size)
        allowed = (truth == 1) & ~borderline
        floor = float(np.fmax.reduce(scores, where=allowed & ~unsure, initial=floor))
        places = np.flatnonzero((allowed | borderline) & (unsure | (scores >= with_slack(floor))))
        kept.append((places + start, np.where(unsure[places], INF, scores[places])))
    places, scores = map(np.concatenate, zip(*kept, strict=True))
    best, winners = settled(objective, condition, direction, scores, lambda at: cuts.exactly(int(places[at])))
    if best is None:
        return []
    winners = cuts.distinct(places[winners].tolist())
    if not cuts.is_only_a_cut_in(objective) and (bound := cuts.approached(winners[0])) is not None:
        steps = {node: substitute(node, cuts.exactly(winners[0])) for node in cuts.ranks}
        if compare(limit := substitute(objective, steps | {cuts.variable: bound}), best) == direction:
            return [Optimum(True, limit, False, (Interval(bound, bound),))]
    return [Optimum(True, best, True, tuple(Interval(cut, cut) for cut in map(cuts.value, winners)))]


def settled(
    objective: Number, condition: Truth, direction: int, scores: Any, exactly: Callable[[int], Mapping[Node, Any]]
) -> tuple[Real | None, list[int]]:
    """The best value among contenders, and which of them give it. `scores` are how good each may be, in floats."""
    best: Real | None = None
    winners: list[int] = []
    for at in progress.tracked(np.argsort(-scores, kind="stable").tolist(), "settling near ties"):
        if best is not None and scores[at] < with_slack(float(best) * direction):
            break
        given = exactly(at)
        value = substitute(objective, given) if substitute(condition, given) is True else Undefined("not allowed")
        if not isinstance(value, Undefined) and (lead := 1 if best is None else compare(value, best) * direction) >= 0:
            best, winners = value, winners if lead == 0 else []
            winners.append(at)
    return best, winners


def with_slack(score: float) -> float:
    return score if is_infinite(score) else score - 10 * tolerances.NEAR * abs(score) - tolerances.NOISE


def _with_unknowns(objective: Number, cuts: Cuts, condition: Truth, direction: int) -> list[Optimum]:
    from bayesdsl.solver.choosing_a_line import needing_values

    try:
        if len(cuts) > limits.CUTS_WITH_UNKNOWNS:
            raise Undecided(f"there are {len(cuts):,} cuts to compare as formulas (breakeven does that for P)")
        allowed = [index for index in range(len(cuts)) if substitute(condition, cuts.exactly(index)) is not False]
        places = map(cuts.exactly, cuts.distinct(allowed) if cuts.is_only_a_cut_in(objective) else allowed)
        options = [(at[cuts.variable], substitute(objective, at), substitute(condition, at)) for at in places]
        if steps_in(Rank, *(part for option in options for part in option)):
            raise Undecided("only one cut at a time can be unknown")
    except Undecided as error:
        raise needing_values(error, cuts.variable, [objective, condition]) from error
    return best_of([Optimum(when, value, True, (Interval(at, at),)) for at, value, when in options], direction)


def cuts_where(condition: Truth, cuts: Cuts) -> Solution:
    """For one kind of cut on one scale. A cut between two scores does what the cut at one of them does."""
    holds = np.zeros(len(cuts), bool)
    for start, given in cuts.chunks():
        truth, borderline = _with_doubts(condition, given, len(given[cuts.variable]))
        holds[start : start + len(borderline)] = truth == 1
        for place in (np.flatnonzero(borderline) + start).tolist():
            holds[place] = substitute(condition, cuts.exactly(place)) is True
    (rank,) = cuts.ranks.values()
    intervals = []
    for first, after in np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).tolist():
        lower = rank.point(cuts.skipped + first - 1) if first else cuts.variable.domain.lower
        upper = rank.point(cuts.skipped + after - 1) if after < len(cuts) else cuts.variable.domain.upper
        lower_closed = (rank.inclusive or not first) and not is_infinite(lower)
        upper_closed = (not rank.inclusive or after == len(cuts)) and not is_infinite(upper)
        if lower < upper or (lower_closed and upper_closed):
            intervals.append(Interval(lower, upper, lower_closed, upper_closed))
    return Solution(cuts.variable, (Case(True, tuple(intervals)),) if intervals else ())
