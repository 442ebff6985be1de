"""Finding every root of a polynomial in x and functions of x, by halving boxes until each has a known sign.

Terms are held as logarithms, so that the far tails of a normal curve can still be weighed against each other. The
enclosures are those of interval arithmetic; see van Emden and Moa (2004), doi:10.1007/978-1-4613-0251-3_32.
"""

import math
from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad.quantities import Ratio
from bayesdsl.solver.cad.space import Factor, Space
from bayesdsl.solver.numeric.interval_arithmetic import enclose
from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import Function
from bayesdsl.symbolic.scalars import ZERO, Array, sign, simplest_between

_FAR = 35.0  # e^-35 is about 1e-15. Where all terms are that small or large, signs are sampled, not proved.


def _order(x: Any) -> Any:
    """Floats as integers in the same order. Halving those reaches any float in 64 steps."""
    bits = np.abs(np.clip(x, -tolerances.HUGE, tolerances.HUGE)).view(np.int64)
    return np.where(x < 0, -bits, bits)


def _from_order(order: Any) -> Any:
    return np.abs(order).view(np.float64) * np.sign(order)


def _log_size(x: Any) -> float:
    return math.log(abs(int(x.numerator))) - math.log(int(x.denominator))


def spaced(lower: float, upper: float, steps: int) -> Any:
    first, last = map(int, _order(np.array([lower, upper])))
    return _from_order(np.array([first + (last - first) * step // steps for step in range(steps + 1)]))


class Scanner:
    def __init__(self, space: Space, index: int) -> None:
        self.space = space
        self.index = index

    def _atom(self, index: int, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """Its sign in each box (0 if that varies), and the least and greatest logarithm of its size."""
        atom, box = self.space.atoms[index], {self.space.atoms[self.index]: (low, high)}
        if isinstance(atom.op, Function):
            logs = [atom.op.log_of_array(end) for end in enclose(atom.args[0], box)]
            if logs[0] is not None:
                return np.ones_like(low), logs[0], logs[1]
        least, most = enclose(atom, box)
        signs = np.where(least >= 0, 1.0, np.where(most <= 0, -1.0, 0.0))
        smallest = np.where(signs == 0, 0, np.minimum(np.abs(least), np.abs(most)))
        return signs, np.log(smallest), np.log(np.maximum(np.abs(least), np.abs(most)))

    def _measured_from(self, origin: Fraction, factor: Factor) -> dict[tuple[int, ...], Fraction]:
        """The factor's terms in powers of x - origin, which do not cancel each other near the origin."""
        at, terms = self.index, defaultdict[tuple[int, ...], Fraction](Fraction)
        for exponents, coefficient in factor.poly.items():
            for power in range(exponents[at] + 1):
                share = math.comb(exponents[at], power) * origin ** (exponents[at] - power)
                terms[*exponents[:at], power, *exponents[at + 1 :]] += int(coefficient) * share
        return {exponents: coefficient for exponents, coefficient in terms.items() if coefficient}

    def _terms(
        self, factor: Factor, low: Array, high: Array, origin: Fraction = ZERO
    ) -> tuple[Array, Array, Array, Array]:
        """A row for each term: its signs, the two logarithms of its atoms, and the logarithm of its coefficient."""
        atoms = {index: self._atom(index, low, high) for index in factor.degrees}
        if origin:
            atoms[self.index] = self._atom(self.index, low - float(origin), high - float(origin))
        rows = []
        for exponents, coefficient in (self._measured_from(origin, factor) if origin else factor.poly).items():
            signs, least, most = np.full(len(low), 1.0 if coefficient > 0 else -1.0), 0 * low, 0 * low
            for index, (atom_signs, atom_least, atom_most) in atoms.items():
                if power := exponents[index]:
                    signs = signs * atom_signs if power % 2 else signs
                    least, most = least + power * atom_least, most + power * atom_most
            rows.append((signs, least, most, [_log_size(coefficient)]))
        signs, least, most, sizes = map(np.array, zip(*rows, strict=True))
        return signs, np.nan_to_num(least, nan=-np.inf, neginf=-np.inf), np.where(np.isnan(most), np.inf, most), sizes

    def _weigh(self, factor: Factor, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """For each box: the sign or 0 if unproved, how loose the bounds are, and the size of the largest term."""
        with np.errstate(all="ignore"):
            signs, least, most, sizes = self._terms(factor, low, high)
            least, most = least + sizes - sizes.max(), most + sizes - sizes.max()
            largest = most.max(axis=0)
            margin = tolerances.SEVERAL_ROUNDINGS * (1 + np.abs(np.nan_to_num(largest, posinf=0, neginf=0)))

            def total(logs: Any, chosen: Any) -> Any:
                return np.logaddexp.reduce(np.where(chosen, logs, -np.inf), axis=0)

            positive = total(least, signs > 0) > total(most, signs <= 0) + margin
            negative = total(least, signs < 0) > total(most, signs >= 0) + margin
            looseness = total(most, True) - total(least, signs != 0) + margin
        # Near the end of the floats, some logarithms overflow before others.
        return np.where(np.abs(largest) < 1e100, positive.astype(int) - negative, 0), looseness, largest

    def signs(self, factor: Factor, low: Array, high: Array) -> Array:
        return self._weigh(factor, low, high)[0]

    @np.errstate(all="ignore")
    def _sums(self, factor: Factor, points: Array, origin: Fraction) -> tuple[Array, Array, Array, Array]:
        """The positive terms' sum, the negative terms' and their error, in units whose logarithm comes last."""
        signs, least, most, sizes = self._terms(factor, points, points, origin)
        # The two bounds differ only by rounding. Either will do, if all factors use the same.
        largest = most.max(axis=0)
        unit = np.where(np.isneginf(largest), 0, largest)
        least, most = (np.exp(logs - unit + sizes - sizes.max()) for logs in (least, most))
        error = (most - least * np.abs(signs) + tolerances.SEVERAL_ROUNDINGS * (1 + np.abs(unit)) * most).sum(axis=0)
        return (most * (signs > 0)).sum(axis=0), (most * (signs < 0)).sum(axis=0), error, unit + sizes.max()

    @np.errstate(all="ignore")
    def values(self, ratio: Ratio, points: Array, origin: Fraction = ZERO) -> tuple[Any, Any]:
        """Its values, and bounds on their relative errors."""
        result, log_size, errors = float(sign(ratio.factored.scale)), _log_size(ratio.factored.scale), 0
        for factor, power in ratio.factored.powers.items():
            positive, negative, error, unit = self._sums(factor, points, origin)
            total = np.where(np.abs(positive - negative) > error, positive - negative, 0)
            total = np.where(error > tolerances.TOLERABLE * (positive + negative), np.nan, total)
            result, log_size = result * np.sign(total) ** power, log_size + power * (np.log(np.abs(total)) + unit)
            errors = errors + abs(power) * error / np.abs(total)
        return result * np.exp(log_size), errors

    @np.errstate(all="ignore")
    def balance(self, factor: Factor, points: Array, origin: Fraction) -> Array:
        """The logarithm of its positive terms over its negative ones, or NaN where rounding spoils that."""
        positive, negative, error, _ = self._sums(factor, points, origin)
        is_clear = error < tolerances.TOLERABLE * np.abs(positive - negative)
        return np.where(is_clear, np.log(positive) - np.log(negative), np.nan)

    def _boxes(self, factor: Factor, lower: float, upper: float) -> tuple[Array, Array, Array, Array]:
        """The middles of boxes that cover the stretch, in order, with their signs, and which are far or unproved."""
        edges = _order(spaced(lower, upper, 256))
        low, high = edges[:-1], edges[1:]
        done = []
        while len(low):
            middle = low + (high - low) // 2
            points = _from_order(middle)
            signs, looseness, largest = self._weigh(factor, _from_order(low), _from_order(high))
            sampled, point_looseness, point_largest = self._weigh(factor, points, points)
            far = (np.abs(largest) > _FAR) & (np.abs(point_largest) > _FAR)
            with np.errstate(all="ignore"):
                fine = (looseness <= 4 * point_looseness) | (far & (looseness < 0.02 * np.abs(point_largest)))
            settled = (signs != 0) | fine | (high - low <= 2) | ~np.isfinite(point_largest)
            gave_up = ~settled if np.count_nonzero(~settled) > limits.ROOT_BOXES else np.zeros_like(settled)
            settled |= gave_up
            done.append(np.array([points, np.where(signs != 0, signs, sampled), far, gave_up])[:, settled])
            low = np.concatenate([low[~settled], middle[~settled]])
            high = np.concatenate([middle[~settled], high[~settled]])
        boxes = np.concatenate(done, axis=1)
        points, signs, far, gave_up = boxes[:, np.argsort(boxes[0])]
        return points, signs.astype(int), far > 0, gave_up > 0

    def crossings(self, factor: Factor, lower: float, upper: float) -> tuple[list[float], list[int]]:
        """The roots strictly inside a stretch, and the signs before, between and after them."""
        points, signs, far, gave_up = self._boxes(factor, lower, upper)
        doubtful = np.flatnonzero((gave_up | (signs == 0)) & ~far)
        for run in np.split(doubtful, np.flatnonzero(np.diff(doubtful) > 1) + 1) if len(doubtful) else []:
            first, last = points[run[0]], points[run[-1]]
            if last - first > tolerances.WIDEST_ROOT * max(abs(first), abs(last), 1):
                raise Undecided(f"between {first:.4g} and {last:.4g} the two sides are too close to tell apart")
        known = np.flatnonzero(signs)
        if not len(known):
            raise Undecided("the two sides are too close to tell apart")
        roots: list[float] = []
        found, first_touch = [int(signs[known[0]])], math.nan
        for place in np.flatnonzero((np.diff(signs[known]) != 0) | (np.diff(known) > 1)):
            before, after = known[place], known[place + 1]
            if signs[before] != signs[after] or not far[before + 1 : after].all():
                inside = points[before + 1] if signs[before] == signs[after] else None
                root = self._root(factor, points[before], points[after], inside)
                # Where two sides only touch, rounding hides the sign here and there over a short stretch.
                if inside is not None and math.isclose(root, first_touch, rel_tol=tolerances.TOUCH):
                    roots[-1] = (first_touch + root) / 2
                    continue
                first_touch = math.nan if inside is None else root
                roots.append(root)
                found.append(int(signs[after]))
        return roots, found

    def _root(self, factor: Factor, low: float, high: float, inside: float | None) -> float:
        """Close in from both sides on the stretch where the sign is lost in rounding, and take its simplest number."""
        ends = []
        for near, other in ((low, high), (high, low)):
            beyond = other if inside is None else inside
            for _ in range(11):
                points = spaced(near, beyond, 64)
                signs = self.signs(factor, points, points)
                step = max(int(np.argmax(signs != signs[0])), 1)
                near, beyond = points[step - 1], points[step]
            ends.append(float(near))
        return float(simplest_between(*ends)) if ends[0] < ends[1] else ends[0]
