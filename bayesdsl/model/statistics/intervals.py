"""Confidence intervals for counts.

Each is a score interval: the values that a score test does not reject. Those fall short of their level when a cell
holds only one or two people, always by staying too far from the near end of the scale. So by default that end is
moved out to the Poisson bound of Brown, Cai and DasGupta (2001). Naming a method gives it as published. Sources: the
manuals of `binomCI` in R's MKmisc (Wilson, and its modification), `moverci` in ratesci (Newcombe), and `riskscoreci`
and `scoreci.mp` in PropCIs (Koopman, Tango).
"""

import math
from functools import lru_cache

from bayesdsl import limits
from bayesdsl.model.statistics import incomplete_beta
from bayesdsl.model.statistics.estimates import ConfidenceInterval, Ends, Method
from bayesdsl.symbolic.bisection import boundary

Tally = tuple[int, int]  # Hits, and how many were counted.


def critical_z(level: float) -> float:
    from statistics import NormalDist

    return -NormalDist().inv_cdf((1 - level) / 2)


@lru_cache(maxsize=10_000)
def critical_t(level: float, freedom: float) -> float:
    """With many degrees of freedom, Fisher's expansion about z gives seven digits."""
    z = critical_z(level)
    if freedom < 10 * max(z * z, 3):
        return math.sqrt(freedom) * math.exp(-incomplete_beta.log_odds_at(freedom / 2, 1 / 2, 1 - level) / 2)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def simultaneous(level: float, comparisons: float) -> float:
    """Bonferroni's level, at which an interval holds for every rule at once, and so for one that the counts chose."""
    limits.COMPARISONS.check(comparisons)
    return 1 - (1 - level) / max(comparisons, 1)


def satterthwaite(parts: list[tuple[float, float]]) -> float:
    """The degrees of freedom of a sum of independent variances, each given with its own."""
    return sum(variance for variance, _ in parts) ** 2 / sum(variance**2 / freedom for variance, freedom in parts)


def hull(*intervals: Ends) -> Ends:
    return min(lower for lower, _ in intervals), max(upper for _, upper in intervals)


def wilson(counted: Tally, level: float) -> Ends:
    (hits, size), z = counted, critical_z(level)
    centre, reach = hits + z * z / 2, z * math.sqrt(hits * (size - hits) / (size or 1) + z * z / 4)
    return (centre - reach) / (size + z * z) if hits else 0.0, (centre + reach) / (size + z * z) if hits < size else 1.0


def _poisson_bound(hits: int, size: int, level: float) -> float:
    """The least rate at which so few hits are not too many, or 1 if the hits are not few."""
    if hits not in (1, 2) or 4 * hits > size:
        return 1.0
    return boundary(lambda mean: math.exp(-mean) * (1 + mean * (hits - 1)) >= level, 0.0, hits) / size


def modified_wilson(counted: Tally, level: float) -> Ends:
    hits, size = counted
    bounds = _poisson_bound(hits, size, level), 1 - _poisson_bound(size - hits, size, level)
    return hull(wilson(counted, level), bounds)


def clopper_pearson(counted: Tally, level: float) -> Ends:
    (hits, size), tail = counted, (1 - level) / 2
    hit_odds, miss_odds = (
        math.exp(incomplete_beta.log_odds_at(each, size - each + 1, tail)) if each else 0.0
        for each in (hits, size - hits)
    )
    return hit_odds / (1 + hit_odds), 1 / (1 + miss_odds)


def _chosen(own: Method, method: Method | None, level: float, published: Ends, wide: Ends) -> ConfidenceInterval | None:
    ends = published if method else hull(published, wide)
    return ConfidenceInterval(*ends, level, own, ends != published) if method in (None, own) else None


def of_rate(counted: Tally, level: float, method: Method | None) -> ConfidenceInterval | None:
    if method is Method.EXACT:
        return ConfidenceInterval(*clopper_pearson(counted, level), level, method)
    return _chosen(Method.WILSON, method, level, wilson(counted, level), modified_wilson(counted, level))


def _recovered_difference(first: Tally, second: Tally, first_ends: Ends, second_ends: Ends) -> Ends:
    """The method of variance estimates recovery: each rate's own ends stand in for its error on that side."""
    a, b = first[0] / first[1], second[0] / second[1]
    (a_low, a_high), (b_low, b_high) = first_ends, second_ends
    return a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)


def of_difference(first: Tally, second: Tally, level: float, method: Method | None) -> ConfidenceInterval | None:
    """Newcombe's hybrid score interval, for the first rate less the second."""
    published, wide = (
        _recovered_difference(first, second, ends(first, level), ends(second, level))
        for ends in (wilson, modified_wilson)
    )
    return _chosen(Method.NEWCOMBE, method, level, published, wide)


def koopman(first: Tally, second: Tally, level: float) -> Ends:
    (x1, n1), (x2, n2), limit = first, second, critical_z(level) ** 2

    def is_inside(log_ratio: float) -> bool:
        ratio = math.exp(log_ratio)
        # The likeliest second rate, given the ratio, is the smaller root of a quadratic.
        linear = ratio * (n1 + x2) + x1 + n2
        rate = 2 * (x1 + x2) / (linear + math.sqrt(max(linear**2 - 4 * ratio * (n1 + n2) * (x1 + x2), 0)))
        cells = ((x1, n1, ratio * rate), (x2, n2, rate))
        return sum((x - n * p) ** 2 / (n * p * (1 - p)) for x, n, p in cells if p < 1) <= limit

    start = math.log(max(x1, 1e-9) / n1 / (max(x2, 1e-9) / n2))
    lower = math.exp(boundary(is_inside, start, start - 80)) if x1 else 0.0
    return lower, math.exp(boundary(is_inside, start, start + 80)) if x2 else math.inf


def of_ratio(first: Tally, second: Tally, level: float, method: Method | None) -> ConfidenceInterval | None:
    """Koopman's interval, for the first rate over the second."""
    a, b = first[0] / first[1], second[0] / second[1]
    least_a, least_b = (_poisson_bound(*each, level) for each in (first, second))
    wide = least_a / b if least_a < 1 and b else math.inf, a / least_b if least_b < 1 else 0.0
    return _chosen(Method.KOOPMAN, method, level, koopman(first, second, level), wide)


def tango(gains: int, losses: int, size: int, level: float) -> Ends:
    limit = critical_z(level) ** 2

    def is_inside(difference: float) -> bool:
        # The likeliest chance of a loss, given the difference, is the larger root of a quadratic.
        linear, constant = (
            (2 * size - gains + losses) * difference - gains - losses,
            losses * difference * (1 - difference),
        )
        loss = (math.sqrt(max(linear**2 + 8 * size * constant, 0)) - linear) / (4 * size)
        return (gains - losses - size * difference) ** 2 <= limit * size * (2 * loss + difference * (1 - difference))

    observed = (gains - losses) / size
    return boundary(is_inside, observed, -1.0), boundary(is_inside, observed, 1.0)


def of_paired_difference(
    gains: int, losses: int, size: int, level: float, method: Method | None
) -> ConfidenceInterval | None:
    """Tango's interval. `gains` people hit on the first rate alone, and `losses` on the second alone."""
    published = tango(gains, losses, size, level)
    return _chosen(Method.TANGO, method, level, published, published)


def mcnemar(gains: int, losses: int) -> float:
    """The exact two-sided p-value: the discordant pairs are tosses of a fair coin."""
    fewer, more = sorted((gains, losses))
    return 1.0 if fewer == more else min(1.0, 2 * incomplete_beta.lower_tail(more, fewer + 1, log_odds=0))


def hanley_mcneil(area: float, positives: int, negatives: int) -> float:
    """The standard error of an area, from the area and the two sample sizes alone."""
    excess = (positives - 1) * (area / (2 - area) - area**2) + (negatives - 1) * (2 * area**2 / (1 + area) - area**2)
    return math.sqrt(max(area * (1 - area) + excess, 0) / (positives * negatives))


def normal(centre: float, error: float, level: float, within: Ends) -> Ends:
    reach = critical_z(level) * error
    return max(centre - reach, within[0]), min(centre + reach, within[1])


def on_logit_scale(share: float, reach: float) -> Ends:
    """`share` plus or minus `reach`, taken on the logit scale by the delta method, so that it stays from 0 to 1."""
    factor = math.exp(min(reach / (share * (1 - share)), 700))
    return share / (share + (1 - share) * factor), share / (share + (1 - share) / factor)
