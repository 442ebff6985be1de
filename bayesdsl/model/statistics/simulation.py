"""Monte Carlo propagation: a formula worked out on seeded draws of the true values behind its estimates."""

import math
import zlib
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from bayesdsl import limits, solver
from bayesdsl.errors import BayesError
from bayesdsl.model.statistics.estimates import (
    HALVES,
    ConfidenceInterval,
    Draws,
    Estimate,
    Method,
    as_observed,
    estimates_in,
    known_to_be_a_share,
)
from bayesdsl.model.statistics.intervals import hull
from bayesdsl.model.statistics.rates import Rate
from bayesdsl.symbolic import arrays
from bayesdsl.symbolic.formula import Formula, Multivariate, Node, substitute, unguarded
from bayesdsl.symbolic.scalars import ZERO, Array, simplest_between, to_float

_DRAWS, _FEWER_DRAWS = 100_000, 20_000
_JEFFREYS = 0.5


@lru_cache(maxsize=100)
def _drawn(estimates: tuple[Estimate, ...], place: int, size: int, prior: float) -> Mapping[Estimate, Array]:
    """A report asks about the same estimates many times over. `place` tells apart sources that look alike."""
    seed = [1955, place, zlib.crc32(" ".join(each.name for each in estimates).encode())]
    return estimates[0].drawn(estimates, Draws(np.random.default_rng(seed), size, prior))


def _draws(value: Node, prior: float) -> dict[Estimate, Array]:
    is_slow = len(value.parts()) > 100 or any(isinstance(part.op, Multivariate) for part in value.parts())
    sources: dict[tuple[type, Hashable], list[Estimate]] = {}
    for estimate in estimates_in(value):
        sources.setdefault((type(estimate), estimate.source), []).append(estimate)
    found: dict[Estimate, Array] = {}
    alike: Counter[str] = Counter()
    for group in sources.values():
        found |= _drawn(tuple(group), alike[group[0].name], _FEWER_DRAWS if is_slow else _DRAWS, prior)
        alike[group[0].name] += 1
    return found | {each: _in_step(own, found[each.partner]) for each, own in found.items() if each.partner in found}


def _in_step(own: Array, other: Array) -> Array:
    """The same draws, ordered so that the even ones rise with the other's and the odd ones fall."""
    ordered = np.empty_like(own)
    for half, way in zip(HALVES, (1, -1), strict=True):
        ordered[half][other[half].argsort()] = np.sort(own[half])[::way]
    return ordered


def simulated(value: Node) -> Array:
    """With Jeffreys's prior on each count."""
    values: Array = arrays.evaluate(value, _draws(value, _JEFFREYS))
    return values


def _selections(value: Node, draws: Mapping[Estimate, Array]) -> list[Array | slice]:
    """All the draws; each extreme of an unknown correlation; and those in which what must be a share is one.

    A large survey with few positive results rules out most false-alarm rates that a small study allows. Stopping
    those draws at 0 would pile them there, and leave the upper end far too low.
    """
    shares = [arrays.evaluate(part, draws) for part in value.parts() if part.op is known_to_be_a_share]
    is_possible = np.all([(each >= 0) & (each <= 1) for each in shares], axis=0)
    extremes = HALVES if any(each.is_drawn_two_ways or each.partner in draws for each in draws) else ()
    return [slice(None), *extremes, *([is_possible] if shares and is_possible.any() else [])]


def _share_past_0(draws: Array) -> float:
    """On the side that has fewer."""
    return float(min((draws < 0).mean(), (draws > 0).mean()))


def _at_kinks(value: Node, draws: Mapping[Estimate, Array], level: float) -> Iterator[Array]:
    """The draws nearest each tie that the counts allow within a min or a max. Percentiles would cut off its peak."""
    kinks = [x for x in value.parts() if x.op in ("min", "max") and all(isinstance(y, Formula) for y in x.args)]
    for kink in kinks[-limits.KINKS_PROBED :]:
        gap = arrays.evaluate(kink.args[0] - kink.args[1], draws)
        if np.ndim(gap) and _share_past_0(gap) > (1 - level) / 4:
            yield abs(gap).argpartition(nearest := len(gap) // 50)[:nearest]


def standard_error(value: Node) -> float:
    draws = _draws(value, _JEFFREYS)
    values = arrays.evaluate(value, draws)
    return float(np.max([values[each].std() for each in _selections(value, draws)]))


def chance(condition: Node) -> float:
    """The least certain within the range that the selections of the draws give."""
    draws = _draws(condition, _JEFFREYS)
    holds = arrays.evaluate(condition, draws) == 1
    # Half a draw is added to each side, since a simulation cannot show that anything is certain.
    chances = [(holds[each].sum() + 0.5) / (len(holds[each]) + 1) for each in _selections(condition, draws)]
    return float(np.clip(0.5, min(chances), max(chances)))


def share_undefined(condition: Node) -> float:
    return float(np.mean(simulated(condition) == 0.5))


def _may_be_0(value: Formula, level: float) -> bool:
    least, most = solver.enclosure(value)
    return bool(least < 0 < most) and _share_past_0(simulated(value)) > (1 - level) / 2


def _has_a_pole(value: Node, level: float) -> bool:
    return any(_may_be_0(divisor, level) for part in value.parts() if (divisor := _divisor_of(part)) is not None)


def runs_through_infinity(value: Node, level: float) -> bool:
    """Whether a divisor's own interval holds 0. The values then lie in two rays, and percentiles would hide that."""
    return _has_a_pole(value, level) and _soar(simulated(value))


def _soar(values: Array) -> bool:
    """As they do beside a pole, and not where what is divided vanishes with its divisor."""
    finite = values[np.isfinite(values)]
    return bool(len(finite) and np.ptp(finite) > 20 * np.ptp(np.quantile(finite, [0.025, 0.975])))


def _is_folded_at_0(value: Node, level: float) -> bool:
    """No percentile of a size reaches 0, even where the interval of what it is the size of holds 0."""
    match value.op, value.args:
        case ("abs", [Formula() as signed]) | ("^", [Formula() as signed, 2]):
            return _may_be_0(signed, level)
    return False


def _divisor_of(part: Node) -> Formula | None:
    match part.op, part.args:
        case "/", [_, Formula() as divisor]:
            return divisor
        case "^", [Formula() as divisor, Fraction() | float() as power] if power < 0:
            return divisor
    return None


def _percentiles(value: Formula, level: float, prior: float) -> tuple[float, float, bool]:
    draws = _draws(value, prior)
    values, unguarded_value = arrays.evaluate(value, draws), unguarded(value)[0]
    bare = values if unguarded_value is value else arrays.evaluate(unguarded_value, draws)
    defined = values[~np.isnan(values)]
    if len(defined) < len(values) // 100:
        raise BayesError("this is undefined for nearly all the rates that the counts allow")
    is_defined = len(defined) / len(values) >= (1 + level) / 2
    if np.nanmin(bare) < 0 < np.nanmax(bare) and _has_a_pole(value, level) and _soar(bare):
        least, most = solver.enclosure(value)
        lower = -_no_further(-least, -defined, -bare) if np.nanmin(bare) < defined.min() else least
        return lower, _no_further(most, defined, bare) if np.nanmax(bare) > defined.max() else most, is_defined
    # A draw that gives no number is never dropped: it counts as lying beyond whichever end is being found.
    ends = [
        np.quantile(np.where(np.isnan(bare), side * np.inf, bare)[each], (1 + side * level) / 2, method="nearest")
        for each in (*_selections(value, draws), *_at_kinks(value, draws, level))
        for side in (-1, 1)
    ]
    return -_no_further(-min(ends[::2]), -defined, -bare), _no_further(max(ends[1::2]), defined, bare), is_defined


def _no_further(end: float, defined: Array, bare: Array) -> float:
    """An upper end stops where the value ceases to exist: at the simplest number between the draws on each side."""
    last = float(defined.max())
    beyond = bare[bare > last]
    return float(simplest_between(last, float(beyond.min())) if end > last and len(beyond) else min(end, last))


def _rounded(end: float, observed: float) -> float:
    """Far past what the draws can tell, so that an end that stops a hair from a bound is at it."""
    reach = abs(end - observed)
    return round(end, 7 - math.floor(math.log10(min(reach, 1)))) + 0.0 if reach > 0 else end


def interval(value: Formula, observed: float, level: float) -> ConfidenceInterval:
    counts = [each.count for each in estimates_in(value) if isinstance(each, Rate)]
    # A small count needs a little more prior than Jeffreys's, or a perfect record flatters the test. But the priors
    # of many counts add up to a bias the other way, so the ends must also hold with one prior shared among them.
    is_small = any(min(count.hits, count.complement.hits) < 50 * len(counts) for count in counts)
    lower, upper, is_defined = _percentiles(value, level, 1.5 * _JEFFREYS if is_small else _JEFFREYS)
    if is_small:
        lower, upper = hull((lower, upper), _percentiles(value, level, _JEFFREYS / len(counts))[:2])
    if folds := {part: ZERO for part in value.parts() if _is_folded_at_0(part, level)}:
        at_the_fold = to_float(as_observed(substitute(value, folds)))
        lower, upper = float(np.fmin(lower, at_the_fold)), float(np.fmax(upper, at_the_fold))
    # With an empty cell the observed value lies at an edge that no draw reaches.
    lower, upper = (_rounded(float(end), observed) for end in (np.fmin(lower, observed), np.fmax(upper, observed)))
    return ConfidenceInterval(lower, upper, level, Method.SIMULATION, defined_throughout=is_defined)
