"""Scales given by formulas: two normal curves, or the power law."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import cast

from bayesdsl.errors import Undecided
from bayesdsl.model.bivariate_normal import both_pass
from bayesdsl.model.plans.events import Event, Result, every, opposite
from bayesdsl.model.plans.instruments import Cut, Instrument, Pattern, Sitting, nested_patterns
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES, NEGATIVES, POSITIVES
from bayesdsl.model.scales.quotas import drawn_from, note_the_rival
from bayesdsl.model.scales.scale import Distributions, Normal, Points, Scale
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.solver.results import Interval
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import Number, Truth, divide, maximum, minimum, power
from bayesdsl.symbolic.functions import phi, sqrt, z
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import INF, ONE, ZERO, Real


class Curves(Instrument):
    lies_in_unit = False
    is_valid_by_design = False
    reach: Real = INF  # How far from 0 a cut can be, and still have rates that are good enough to search on.

    def share_above(self, at: Number, among: int) -> Number:
        raise NotImplementedError

    def area(self) -> Number:
        raise NotImplementedError

    def partial_area(self, max_p2: float, direction: int) -> float:
        raise NotImplementedError

    def extent(self, what: str) -> tuple[float, float]:
        """Scores between which all but a trace of both classes lie."""
        raise NotImplementedError

    def false_positive_cut(self, p2: float) -> float:
        raise NotImplementedError

    def log_ratio(self, at: float) -> float:
        """The logarithm of a score's likelihood ratio."""
        raise NotImplementedError

    def even_scores(self) -> list[float]:
        """Those with a likelihood ratio of 1, in rising order."""
        raise NotImplementedError

    def best_region(self, width: float) -> tuple[float, float, bool]:
        """Ends of the scores with the highest likelihood ratios, and whether those lie between or outside them.

        The region grows from nothing to everything as `width` goes from -1 to 1.
        """
        raise NotImplementedError

    def cut_for(self, quota: Number) -> Number | None:
        """The cut that fills a quota, if it is the best rule for that and a formula gives it."""
        return None

    def patterns(self, sitting: Sitting, among: int) -> Iterator[tuple[Pattern, Number]]:
        return nested_patterns(sitting.results, lambda cut: self.share_above(cut.at, among))

    def half_line(self, width: float, upward: bool) -> tuple[float, float, bool]:
        low, high = self.extent("a quota")
        reach = (high - low) * 5 * width
        return ((low + high) / 2 - reach, INF, True) if upward else (-INF, (low + high) / 2 + reach, True)


def _binormal_area(a: float, b: float, max_p2: float) -> float:
    """The area under z(p1) = a + b z(p2): the negatives past the cut, less those who outscore a positive."""
    if b > 1:  # With the axes swapped, the correlation stays far from 1, where the joint chance loses digits.
        max_p1 = cast(float, phi(a + b * z(max_p2)))
        return max_p2 * max_p1 - _binormal_area(-a / b, 1 / b, max_p1)
    spread = math.hypot(1, b)
    return max_p2 - cast(float, both_pass(b / spread, max_p2, phi(-a / spread)))


class NormalCurves(Curves):
    def __init__(self, key: Hashable, curves: Sequence[Normal], price: Number = ZERO, family: Hashable = None) -> None:
        self.key = (key, tuple(curves))
        self.curves = curves
        self.price = price
        self.family = family or key

    def _floats(self, what: str) -> list[tuple[float, float]]:
        return [(plain(curve.mean, what), plain(curve.sd, what)) for curve in self.curves]

    def share_above(self, at: Number, among: int) -> Number:
        return phi(divide(self.curves[among].mean - at, self.curves[among].sd))

    def area(self) -> Number:
        a, b = self.curves
        return phi(divide(a.mean - b.mean, sqrt(a.sd * a.sd + b.sd * b.sd)))

    def partial_area(self, max_p2: float, direction: int) -> float:
        (m1, s1), (m2, s2) = self._floats("a partial area")
        return _binormal_area((m1 - m2) * direction / s1, s2 / s1, max_p2)

    def extent(self, what: str) -> tuple[float, float]:
        ends = [mean + side * 4 * sd for mean, sd in self._floats(what) for side in (-1, 1)]
        return min(ends), max(ends)

    def false_positive_cut(self, p2: float) -> float:
        mean, sd = self._floats("the curve")[NEGATIVES]
        return mean - sd * plain(z(p2), "the curve")

    def log_ratio(self, at: float) -> float:
        (m1, s1), (m2, s2) = self._floats("zones")
        return math.log(s2 / s1) + (((at - m2) / s2) ** 2 - ((at - m1) / s1) ** 2) / 2

    def even_scores(self) -> list[float]:
        (m1, s1), (m2, s2) = self._floats("zones")
        if s1 == s2:
            return [(m1 + m2) / 2]
        reach = s1 * s2 * math.sqrt((m1 - m2) ** 2 + 2 * (s1**2 - s2**2) * math.log(s1 / s2))
        return sorted((m2 * s1**2 - m1 * s2**2 + side * reach) / (s1**2 - s2**2) for side in (-1, 1))

    def best_region(self, width: float) -> tuple[float, float, bool]:
        (m1, s1), (m2, s2) = self._floats("select")
        if s1 == s2:
            return self.half_line(width, m1 >= m2)
        # The log likelihood ratio is a parabola, so the best scores are those nearest to, or furthest from, its vertex.
        vertex = (m1 / s1**2 - m2 / s2**2) / (1 / s1**2 - 1 / s2**2)
        furthest = max(abs(vertex - m1), abs(vertex - m2)) + 40 * max(s1, s2)
        radius = furthest * (1 + (width if s1 < s2 else -width)) / 2
        return vertex - radius, vertex + radius, s1 < s2


class PowerLaw(Curves):
    lies_in_unit = True

    def __init__(self, key: Hashable, k: Number, price: Number) -> None:
        self.key = (key, k)
        self.family = key
        self.k = k
        self.price = price

    def share_above(self, at: Number, among: int) -> Number:
        p2 = minimum(ONE, maximum(ZERO, 1 - at))
        return power(p2, self.k) if among == POSITIVES else p2

    def area(self) -> Number:
        return divide(ONE, self.k + 1)

    def partial_area(self, max_p2: float, direction: int) -> float:
        k = plain(self.k, "a partial area")
        if direction > 0:
            return math.pow(max_p2, k + 1) / (k + 1)
        return max_p2 + math.expm1((k + 1) * math.log1p(-max_p2)) / (k + 1)

    def extent(self, what: str) -> tuple[float, float]:
        plain(self.k, what)
        return 0.0, 1.0

    def false_positive_cut(self, p2: float) -> float:
        return 1 - p2

    def log_ratio(self, at: float) -> float:
        k = plain(self.k, "zones")
        return math.log(k) + (k - 1) * math.log(min(max(1 - at, tolerances.TINY), 1))

    def even_scores(self) -> list[float]:
        k = plain(self.k, "zones")
        return [1 - k ** (1 / (1 - k))] if k != 1 else []

    def best_region(self, width: float) -> tuple[float, float, bool]:
        return self.half_line(width, plain(self.k, "select") <= 1)


class ParametricScale(Scale):
    def __init__(self, name: str, curves: Curves, is_reversed: bool = False) -> None:
        super().__init__(name, is_reversed)
        self.curves = curves
        self.direction = -1 if is_reversed else 1

    @property
    def lies_in_unit(self) -> bool:
        return self.curves.lies_in_unit and self.direction > 0

    def above(self, at: Number, strict: bool) -> Event:
        if self.direction < 0:
            return opposite(self.reversed().above(-at, not strict))
        return Result(self.curves, Cut(None, at, False), *self.labels(at, strict), subject=self.own_name)

    @property
    def is_valid_by_design(self) -> bool:
        return self.curves.is_valid_by_design and not self.is_reversed

    def searchable(self, cut: Number) -> Truth:
        return self.curves.reach == INF or Interval(-self.curves.reach, self.curves.reach).contains(cut)

    def reversed(self) -> ParametricScale:
        return ParametricScale(self.own_name, self.curves, not self.is_reversed)

    def _share(self, at: float, among: int) -> float:
        share = plain(self.curves.share_above(at * self.direction, among), "this")
        return share if self.direction > 0 else 1 - share

    def _sensitivity_at(self, p2: float) -> float:
        at = self.curves.false_positive_cut(p2 if self.direction > 0 else 1 - p2)
        return self._share(at * self.direction, POSITIVES)

    def area(self, situation: Situation, max_p2: Number | None = None) -> Number:
        if max_p2 is None or max_p2 == 1:
            return self.curves.area() if self.direction > 0 else 1 - self.curves.area()
        return max(0.0, float(self.curves.partial_area(plain(max_p2, "a partial area"), self.direction)))

    def roc(self) -> Points:
        self.curves.extent("a picture")
        return [(p2, self._sensitivity_at(p2)) for p2 in (math.sin(math.pi * step / 400) ** 2 for step in range(201))]

    def pointing(self, high: bool, situation: Situation) -> tuple[Number, Number] | None:
        stretches = list(pairwise([-INF, *sorted(each * self.direction for each in self.curves.even_scores()), INF]))
        low, top = self.curves.extent("zones")
        step = (top - low) / 8
        for lower, upper in stretches[::-1] if high else stretches:
            inside = (
                (lower + upper) / 2
                if math.isfinite(lower + upper)
                else upper - step
                if upper < INF
                else max(lower, -1e9) + step
            )
            if self.curves.log_ratio(inside * self.direction) * (1 if high else -1) > tolerances.NOISE:
                # Past the far end lie scores that point the other way. They matter only if someone has them.
                far = upper if high else lower
                if all(
                    min(share, 1 - share) < tolerances.NO_ONE
                    for share in (self._share(far, among) for among in CLASSES)
                ):
                    return (lower, INF) if high else (-INF, upper)
                return lower, upper
        return None

    def likelihoods_beside(self, cut: Number, above: bool) -> tuple[Number, Number]:
        log_ratio = self.curves.log_ratio(plain(cut, "zones") * self.direction)
        return math.exp(min(log_ratio, 0)), math.exp(min(-log_ratio, 0))

    def distributions(self) -> Distributions:
        low, high = sorted(end * self.direction for end in self.curves.extent("a picture"))
        step = (high - low) / 200
        starts = [low + step * index for index in range(200)]
        first, second = (
            [(at + step / 2, (self._share(at, among) - self._share(at + step, among)) / step) for at in starts]
            for among in CLASSES
        )
        return Distributions(first, second)

    def top(self, quota: Number, situation: Situation) -> Event:
        if (cut := self.curves.cut_for(quota)) is not None:
            note_the_rival(situation)
            return drawn_from(self.above(cut, False), ONE, quota)
        return self._filled(lambda width: self.curves.half_line(width, self.direction > 0), quota, situation)

    def select(self, quota: Number, situation: Situation) -> Event:
        if self.curves.cut_for(quota) is not None:
            return (self.reversed() if self.is_reversed else self).top(quota, situation)
        return self._filled(self.curves.best_region, quota, situation)

    def _filled(
        self, region: Callable[[float], tuple[float, float, bool]], quota: Number, situation: Situation
    ) -> Event:
        prevalence, target = (plain(each, "a quota on a continuous scale") for each in (situation.prevalence, quota))
        forward = self if self.direction > 0 else self.reversed()

        def size(width: float) -> float:
            low, high, inside = region(width)
            p1, p2 = (forward._share(low, among) - forward._share(high, among) for among in CLASSES)
            between = prevalence * p1 + (1 - prevalence) * p2
            return between if inside else 1 - between

        width = boundary(lambda each: size(each) >= target, 1, -1) if 0 < target < 1 else 2 * target - 1
        if not math.isclose(size(width), target, rel_tol=tolerances.FILLED):
            raise Undecided(f"the cut that fills this quota lies too far out on {forward.name} to work with")
        low, high, inside = region(width)
        ends = [
            f"{forward.name} {sign} {written(at)}"
            for sign, at in zip(("><", "<>")[not inside], (low, high), strict=True)
            if abs(at) < INF
        ]
        situation.provenance.note(
            f"The quota takes everyone with {(' and ' if inside else ' or ').join(ends)}; no one is drawn at random."
        )
        note_the_rival(situation)
        between = every(forward.above(low, False), opposite(forward.above(high, False)))
        return drawn_from(between if inside else opposite(between), ONE, quota)
