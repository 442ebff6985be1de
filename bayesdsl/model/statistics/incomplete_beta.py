"""The beta distribution's tail and its inverse, from which exact intervals, the binomial test and Student's t follow.

A place in the distribution is given by its log odds, so that both x and 1 - x keep their digits.
"""

import math
from itertools import count

from bayesdsl.symbolic import tolerances


def _stirling_error(n: float) -> float:
    """By how much Stirling's formula falls short of log(n!)."""
    if n < 15:
        return math.lgamma(n + 1) - (n + 0.5) * math.log(n) + n - math.log(math.tau) / 2
    s = 1 / (n * n)
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / n


def _deviance(seen: float, expected: float) -> float:
    """seen * log(seen / expected) - seen + expected, by a series where those terms would cancel."""
    v = (seen - expected) / (seen + expected)
    if abs(v) > 0.01:
        return seen * math.log(seen / expected) - seen + expected
    return (seen - expected) * v + 2 * seen * v**3 * (1 / 3 + v * v * (1 / 5 + v * v * (1 / 7 + v * v / 9)))


def _continued_fraction(a: float, b: float, x: float, y: float) -> float:
    """The density of the log odds over the lower tail, by Lentz's method. It settles fast below the mean."""
    slack = a * y - b * x + 1
    value = upper = a * slack / (a + 1)
    lower = 0.0
    for m in count(1):
        part = m * (b - m) * x / (a + (2 * m - 1))
        numerator = part * x * (a + (m - 1)) * (a + b + (m - 1)) / (a + (2 * m - 1))
        denominator = m + part + (a + m) * (slack + m * (1 + y)) / (a + 2 * m + 1)
        upper, lower = denominator + numerator / upper, 1 / (denominator + numerator * lower)
        value *= upper * lower
        if abs(upper * lower - 1) < tolerances.SEVERAL_ROUNDINGS:
            break
    return value


def _log_tail_and_slope(a: float, b: float, log_odds: float) -> tuple[float, float]:
    x, y, size = 1 / (1 + math.exp(-log_odds)), 1 / (1 + math.exp(log_odds)), a + b
    # The saddle-point form of x^a y^b / B(a, b). A difference of log-gammas would lose its digits on large counts.
    log_density = math.log(a * b / size / math.tau) / 2 - _deviance(a, size * x) - _deviance(b, size * y)
    log_density += _stirling_error(size) - _stirling_error(a) - _stirling_error(b)
    if (a + 1) * y > (b + 1) * x:
        slope = _continued_fraction(a, b, x, y)
        return log_density - math.log(slope), slope
    density = math.exp(log_density)
    other_tail = density / _continued_fraction(b, a, y, x)
    return math.log1p(-other_tail), density / (1 - other_tail)


def lower_tail(a: float, b: float, log_odds: float) -> float:
    """The regularised incomplete beta function."""
    return math.exp(_log_tail_and_slope(a, b, log_odds)[0])


def log_odds_at(a: float, b: float, tail: float) -> float:
    """The inverse of `lower_tail`, by Newton's method. The tail's logarithm is concave, so that cannot go astray."""
    spread = math.sqrt(1 / a + 1 / b)
    from statistics import NormalDist

    log_odds, step = math.log(a / b) + NormalDist().inv_cdf(tail) * spread, math.inf
    while abs(step) > max(tolerances.SETTLED * spread, tolerances.NO_WIDTH):
        log_tail, slope = _log_tail_and_slope(a, b, log_odds)
        step = (math.log(tail) - log_tail) / slope
        log_odds += step
    return log_odds
