"""The best pair of cuts, exactly, without trying every pair.

It is branch and bound on boxes of cuts. Any sum of shares is a total over people, so in a box it is bounded by giving
each person whom the box leaves open their least and their most. Interval arithmetic carries those bounds through the
rest of the formula. Floats discard the boxes that cannot hold the best pair, and fractions settle what is left.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np

from bayesdsl import progress
from bayesdsl.errors import Undecided
from bayesdsl.solver.cuts.search import Cuts, settled, with_slack
from bayesdsl.solver.numeric.interval_arithmetic import Bounds, enclose
from bayesdsl.solver.results import Interval, Optimum, Stack
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import (
    REALS,
    Formula,
    Node,
    Number,
    Symbol,
    Truth,
    exchanged,
    fold,
    need_numbers,
    substitute,
    symbol_of,
    symbols_in,
)
from bayesdsl.symbolic.scalars import INF, ONE, ZERO, Array, Real, compare, is_infinite
from bayesdsl.symbolic.steps.functions import Rank, Share, steps_in
from bayesdsl.symbolic.steps.joint_shares import JointShare

_FIRST_GRID = 32
_MOST_BOXES, _MOST_TIES = 1_000_000, 10_000
_CHUNK = 1 << 14
_PAIRS_LISTED = 200  # More ties than this are given as ranges of cuts.

Boxes = Array  # For each variable, the first and last of its cuts in each box.
Sum = dict[Node | None, Real]  # The multiple of each share, and under None a constant.


def _sum_of_shares(node: Node, operands: list[Sum | None]) -> Sum | None:
    if isinstance(node.op, Share | JointShare):
        return {node: ONE}
    if not operands or (a := operands[0]) is None or (b := operands[-1]) is None:
        return None
    if node.op in ("+", "-", "negative"):
        a, sign = {} if node.op == "negative" else a, 1 if node.op == "+" else -1
        addends = {each: (a.get(each, ZERO), sign * b.get(each, ZERO)) for each in a | b}
        return {each: x + y for each, (x, y) in addends.items() if compare(x, -y)}
    a, b = (b, a) if node.op == "*" and list(a) == [None] else (a, b)
    if list(b) == [None] and (node.op == "*" or (node.op == "/" and b[None])):
        return {each: x * b[None] if node.op == "*" else x / b[None] for each, x in a.items()}
    return None


def _as_margin(node: Node | None, terms: Sum) -> Node | None:
    """A share past one cut as the margin of a table that has the same people, so that they are bounded together."""
    if node is None or not isinstance(share := node.op, Share):
        return node
    for joint in (each for each in terms if each is not None and node.args[0] in each.args):
        if isinstance(table := joint.op, JointShare) and table.whole == share.whole:
            is_own = [rank is node.args[0] for rank in joint.args]
            if np.array_equal(table.people(*(np.arange(len(share.counts)) * own for own in is_own)), share.counts):
                return Formula.of(table, *(node.args[0] if own else ZERO for own in is_own))
    return node


def _by_table(terms: Sum) -> Sum:
    found: Sum = defaultdict(Fraction)
    for node, multiple in terms.items():
        found[_as_margin(node, terms)] += multiple
    return dict(found)


class _Bounded(Symbol):
    """It stands for a sum whose bounds are given. It is no unknown, so it does not count towards their limit."""

    def __init__(self, *description: Any) -> None:
        super().__init__(*description)
        self.symbols = frozenset()


class _Terms:
    """Formulas in terms of their largest sums of shares, and of their largest parts that hold no share."""

    def __init__(self, *values: Any) -> None:
        self.sums: dict[Symbol, Sum] = {}
        self.others: list[Node] = []
        self._symbols: dict[Node, Symbol] = {}
        self._found: dict[Node, Sum | None] = {}
        for value in values:
            fold(value, self._record, self._constant)
        self.values = [exchanged(value, self._largest(value)) for value in values]

    @staticmethod
    def _constant(x: object) -> Sum | None:
        return {None: x} if isinstance(x, Fraction | float) and not is_infinite(x) else None

    def _record(self, node: Node, operands: list[Sum | None]) -> Sum | None:
        return self._found.setdefault(node, _sum_of_shares(node, operands))

    def _largest(self, value: object) -> dict[Node, Symbol]:
        pending, seen = [value], set()
        for node in pending:
            if not isinstance(node, Node) or node in seen:
                continue
            seen.add(node)
            if (found := self._found[node]) is not None:
                own = self._symbols.setdefault(node, symbol_of(_Bounded, f"sum {len(self._symbols)}", REALS))
                self.sums[own] = _by_table(found)
            elif steps_in(Rank, node):
                pending += node.args
            else:
                self.others.append(node)
        return self._symbols


class _Counter:
    """Bounds on sums of shares, for some boxes and for the lowest corner of each."""

    def __init__(self, ranges: Mapping[Node, Bounds]) -> None:
        self.matters: dict[Symbol, Any] = defaultdict(bool)  # In which boxes each cut changes anything.
        self._people = cache(self._count)
        self._ends = cache(lambda rank: enclose(rank, ranges))

    def _count(self, table: JointShare, across: Number, x_end: int, up: Number, y_end: int) -> Any:
        return table.people(self._ends(across)[x_end], self._ends(up)[y_end])

    def note_change(self, cause: object, where: Any) -> None:
        for variable in symbols_in(cause):
            self.matters[variable] = self.matters[variable] | where

    def _zones(self, table: JointShare, across: Number, up: Number, last: int) -> Iterator[tuple[int, int, Any]]:
        """How many fail (0), may pass (1) and pass (2) each of the two cuts."""

        def at_least(x: int, y: int) -> Any:
            if 3 in (x, y):
                return 0
            return self._people(table, across if x else ZERO, last * (x == 2), up if y else ZERO, last * (y == 2))

        for x, y in product((0, 1, 2) if last else (0, 2), repeat=2):
            yield x, y, at_least(x, y) - at_least(x + 1, y) - at_least(x, y + 1) + at_least(x + 1, y + 1)

    def _by_person(self, joint: Node, multiples: Sequence[Real], last: int) -> tuple[Real, Any, Any]:
        """The most that a table's people could add, and bounds on the change from that.

        Those with the best outcome change it by exactly 0, so that the rounding of a huge cost hides no small one.
        """
        table, (across, up), (both, first, second) = cast(JointShare, joint.op), joint.args, multiples
        worth = {(a, b): first * a + second * b + both * a * b for a, b in product((False, True), repeat=2)}
        best = max(worth.values())
        change = {outcome: float((x - best) / table.whole) for outcome, x in worth.items()}
        least = most = 0.0
        for x, y, people in self._zones(table, across, up, last):
            passes, also = {x > 0, x > 1}, {y > 0, y > 1}
            changes = [change[outcome] for outcome in product(passes, also)]
            least, most = least + people * min(changes), most + people * max(changes)
            for rank, zone, own, others in ((across, x, first, also), (up, y, second, passes)):
                if zone == 1 and any(compare(own, -both * each) for each in others):
                    self.note_change(rank, people > 0)
        return best * Fraction(int(self._people(table, ZERO, 0, ZERO, 0)), table.whole), least, most

    def bounds(self, terms: Sum, last: int) -> Bounds:
        """With `last` 0, they are for the lowest corner alone."""
        constant = terms.get(None, ZERO)
        least: Any = 0.0
        most: Any = 0.0
        rounded = sum(abs(x) for x in terms.values() if isinstance(x, float))
        left = {node: x for node, x in terms.items() if node is not None}
        while left:
            node = max(left, key=lambda each: len(symbols_in(each)))
            if isinstance(table := node.op, JointShare):
                across, up = node.args
                keys = (Formula.of(table, *ranks) for ranks in ((across, up), (across, ZERO), (ZERO, up)))
                best, low, high = self._by_person(node, [left.pop(key, ZERO) for key in keys], last)
                constant += best
            else:
                multiple, ends = float(left.pop(node)), self._ends(node.args[0])
                one, other = (multiple * cast(Share, node.op).of_array(ends[end]) for end in (0, last))
                low, high = np.minimum(one, other), np.maximum(one, other)
                rounded += abs(multiple)
                self.note_change(node, one != other)
            least, most = least + low, most + high
        base = float(constant)
        below, above = (tolerances.NOISE * np.maximum(abs(each), abs(base) + rounded) for each in (least, most))
        return base + least - below, base + most + above


class _Judgement(NamedTuple):
    """Of each box. Where neither cut matters, no one who counts is treated differently, so all its pairs tie."""

    most: Array
    matters: Array  # A row for each cut.
    reached: Array  # What its lowest corner is sure to give.


class _Search:
    def __init__(self, objective: Number, cuts: Sequence[Cuts], condition: Truth, direction: int) -> None:
        self.terms = _Terms(objective if direction > 0 else -objective, condition)
        self.variables = [each.variable for each in cuts]
        self.axes = [each.whole_run() for each in cuts]
        self.sizes = [len(indices) for indices, _ in self.axes]

    def judge(self, boxes: Boxes) -> _Judgement:
        chunks = (self._judged(boxes[..., start : start + _CHUNK]) for start in range(0, boxes.shape[-1] or 1, _CHUNK))
        return _Judgement(*(np.concatenate(each, axis=-1) for each in zip(*chunks, strict=True)))

    def _ranges(self, boxes: Boxes, last: int) -> dict[Any, Bounds]:
        pairs = zip(self.axes, boxes, strict=True)
        return {node: (x[ends[0]], x[ends[last]]) for (_, given), ends in pairs for node, x in given.items()}

    def _judged(self, boxes: Boxes) -> _Judgement:
        corner, whole, size = self._ranges(boxes, 0), self._ranges(boxes, 1), boxes.shape[-1]
        counter = _Counter(dict(whole))
        for node in self.terms.others:
            counter.note_change(node, np.not_equal(*enclose(node, whole)))
        for own, terms in self.terms.sums.items():
            corner[own], whole[own] = counter.bounds(terms, 0), counter.bounds(terms, 1)
        (_, most), (_, may_hold) = (enclose(each, whole) for each in self.terms.values)
        (reached, _), (holds, _) = (enclose(each, corner) for each in self.terms.values)
        return _Judgement(
            np.broadcast_to(np.where(may_hold == 1, most, np.nan), size),
            np.array([counter.matters[x] & (a < b) for x, (a, b) in zip(self.variables, boxes, strict=True)]),
            np.broadcast_to(np.where(holds == 1, reached, np.nan), size),
        )

    def finalists(self) -> tuple[Boxes, Array]:
        """Boxes of tied pairs that may hold the best value, and the most that each can give."""
        boxes = _divided(np.array([[[0], [size - 1]] for size in self.sizes]), _FIRST_GRID)
        floor = -INF
        found: list[tuple[Boxes, Array]] = []
        while boxes.shape[-1]:
            progress.report("trying pairs of cuts")
            tied = sum(int((most >= with_slack(floor)).sum()) for _, most in found)
            if boxes.shape[-1] > _MOST_BOXES or tied > _MOST_TIES:
                hint = "narrow the choice with where, as in: where p1(...) >= .8"
                raise Undecided("undecided: too many different pairs of cuts tie, or nearly", hint)
            most, matters, reached = self.judge(boxes)
            floor = max(floor, float(np.fmax.reduce(reached, initial=-INF)))
            is_open, is_flat = most >= with_slack(floor), ~matters.any(axis=0)
            found.append((boxes[..., is_open & is_flat], most[is_open & is_flat]))
            boxes = _divided(boxes[..., is_open & ~is_flat], 2, matters[:, is_open & ~is_flat])
        boxes, most = (np.concatenate(each, axis=-1) for each in zip(*found, strict=True))
        return boxes[..., most >= with_slack(floor)], most[most >= with_slack(floor)]

    def shares_at(self, boxes: Boxes) -> dict[Node, list[Fraction]]:
        """Exactly, at each box's lowest corner."""
        corner, found = self._ranges(boxes, 0), {}
        for node in (each for terms in self.terms.sums.values() for each in terms if each is not None):
            if isinstance(node.op, JointShare):
                people = node.op.people(*(enclose(rank, corner)[0] for rank in node.args))
                found[node] = [Fraction(count, node.op.whole) for count in people.tolist()]
        return found


def _divided(boxes: Boxes, pieces: int, sides: Array | bool = True) -> Boxes:
    counts = np.where(np.broadcast_to(sides, (2, boxes.shape[-1])), pieces, 1)
    for axis in (0, 1):
        first, last = boxes[axis]
        edges = first + (last - first + 1) * np.minimum(np.arange(pieces + 1)[:, None], counts[axis]) // counts[axis]
        boxes, counts = np.tile(boxes, pieces), np.tile(counts, pieces)
        boxes[axis] = edges[:-1].ravel(), edges[1:].ravel() - 1
        is_filled = boxes[axis, 0] <= boxes[axis, 1]
        boxes, counts = boxes[..., is_filled], counts[:, is_filled]
    return boxes


def _between(cuts: Cuts, first: int, last: int) -> Interval:
    return Interval(cuts.value(first), cuts.value(last))


def best_pairs(objective: Number, cuts: Sequence[Cuts], condition: Truth, direction: int) -> list[Optimum]:
    variables = [each.variable for each in cuts]
    need_numbers("a search of two cuts", *(each for each in symbols_in(objective, condition) if each not in variables))
    if not all(each.is_only_a_cut_in(objective) for each in cuts):
        raise Undecided(
            "undecided: with two cuts, each may stand in the objective only as a cut", "list the values of one"
        )
    search = _Search(objective, cuts, condition, direction)
    boxes, most = search.finalists()
    shares = search.shares_at(boxes)
    across, up = (indices[ends].T.tolist() for (indices, _), ends in zip(search.axes, boxes, strict=True))

    @cache  # Thousands of pairs may tie, and each cut is in many of them.
    def with_ranks(axis: int, index: int) -> dict[Node, Any]:
        given = cuts[axis].exactly(index)
        return given | {node: substitute(node, given) for node in cuts[axis].ranks}

    def exactly(box: int) -> dict[Node, Any]:
        own = {node: each[box] for node, each in shares.items()}
        return own | with_ranks(0, across[box][0]) | with_ranks(1, up[box][0])

    best, winners = settled(objective, condition, direction, most, exactly)
    tied = boxes[..., winners]
    if (tied[:, 1] - tied[:, 0] + 1).prod(axis=0).sum() <= _PAIRS_LISTED:
        while (tied[:, 0] < tied[:, 1]).any():
            tied = _divided(tied, 2)
    across, up = (indices[ends].T.tolist() for (indices, _), ends in zip(search.axes, tied, strict=True))
    places = (
        _between(cuts[0], *first)._replace(above=Stack(variables[1], (_between(cuts[1], *second),)))
        for first, second in sorted(zip(across, up, strict=True))
    )
    return [] if best is None else [Optimum(True, best, True, tuple(places))]
