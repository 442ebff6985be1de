"""The top share of many scores, where either the base rate or the quota is not known.

The quota's edge is where the ROC curve meets the line P*p1 + Q*p2 = quota. That line turns about one point as P rises,
and slides as the quota does. So the edge moves one way along the curve, and its rank is a step function.
"""

from bisect import bisect_left, bisect_right
from fractions import Fraction

import numpy as np

from bayesdsl import limits
from bayesdsl.model.plans.events import Event, either, every, opposite
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import NEGATIVES, POSITIVES
from bayesdsl.model.samples.counts import Counts
from bayesdsl.model.scales.quotas import drawn_from, note_the_rival, share_taken
from bayesdsl.model.scales.scale import Scale
from bayesdsl.symbolic import exact_arrays
from bayesdsl.symbolic.exact_arrays import Ratios
from bayesdsl.symbolic.formula import UNIT, Formula, Number, divide, maximum, minimum, substitute, symbol
from bayesdsl.symbolic.scalars import ONE, Real, Scalar
from bayesdsl.symbolic.steps.functions import Place, PointAt

_RATES = _P1, _P2 = symbol("p1", UNIT), symbol("p2", UNIT)


class _CutsPassed(Place):
    """Its points are the values at which the cuts at these `ranks` take just the quota, in rising order.

    `filling` gives such a value from a cut's rates.
    """

    name = "the quota's edge at "

    def __init__(self, counts: Counts, ranks: range, filling: Number) -> None:
        self._counts, self._ranks, self._filling = counts, ranks, filling
        places = np.arange(ranks.start, ranks.stop, ranks.step)
        columns = (Ratios(x[places].astype(np.int64), size) for x, size in zip(counts.above, counts.sizes, strict=True))
        given = dict(zip(_RATES, columns, strict=True))
        points = exact_arrays.evaluate(self._filling, given, np.zeros(len(ranks), bool)).floats()
        super().__init__(points, ranks.step < 0, None, False)

    def point(self, index: int) -> Real:
        rates = self._counts.rates(self._ranks[index])
        found: Real = substitute(self._filling, dict(zip(_RATES, rates, strict=True)))
        return found

    def of_number(self, x: Real) -> Scalar:
        """Several of these points may round to one float."""
        search = bisect_right if self.inclusive else bisect_left
        return Fraction(search(range(len(self._ranks)), x, key=self.point))


def _first_that_fits(counts: Counts, quota: Number, prevalence: Number) -> Number:
    """The lowest rank whose cut takes no more than the quota. It is never 0, so that the edge has a score."""
    ranks = range(len(counts) + 1)
    if not isinstance(quota, Fraction):
        return len(counts) - _CutsPassed(counts, ranks[-2:0:-1], prevalence * _P1 + (1 - prevalence) * _P2)(quota)
    filling = divide(quota - _P2, _P1 - _P2)
    always = bisect_left(ranks, True, lo=1, key=lambda rank: max(counts.rates(rank)) <= quota)
    sometimes = bisect_left(ranks, True, lo=1, hi=always, key=lambda rank: min(counts.rates(rank)) < quota)
    if counts.rates(sometimes)[POSITIVES] > counts.rates(sometimes)[NEGATIVES]:
        return _CutsPassed(counts, ranks[sometimes:always], filling)(prevalence) + sometimes
    return always - _CutsPassed(counts, ranks[sometimes:always][::-1], filling)(prevalence)


def has_a_moving_edge(scores: int, quota: Number, prevalence: Number) -> bool:
    """With few scores, each can have a region of its own, which gives a formula that can be printed."""
    is_inside = isinstance(prevalence, Fraction) and 0 < prevalence < 1
    is_one_unknown = (
        isinstance(prevalence, Formula) if isinstance(quota, Fraction) else is_inside and isinstance(quota, Formula)
    )
    return is_one_unknown and scores > limits.SCORES_IN_A_FORMULA


def top_by_its_edge(scale: Scale, counts: Counts, quota: Number, situation: Situation) -> Event:
    prevalence = situation.prevalence
    first = _first_that_fits(counts, quota, prevalence)
    ranks = first, first - 1
    taken, with_the_edge = (
        prevalence * counts.shares[POSITIVES](rank) + (1 - prevalence) * counts.shares[NEGATIVES](rank)
        for rank in ranks
    )
    # Someone is at the edge. Saying so keeps bounds on its size away from 0.
    one_person = minimum(*map(divide, (prevalence, 1 - prevalence), (ONE * size for size in counts.sizes), strict=True))
    share = share_taken(quota - taken, maximum(with_the_edge - taken, one_person))
    inside, reached = (scale.above(PointAt(counts.ranks[0])(rank), False) for rank in ranks)
    situation.provenance.note(f"The quota takes the highest of {scale.name}, with a random draw at the last score.")
    note_the_rival(situation)
    return either(drawn_from(inside, ONE, quota), drawn_from(every(reached, opposite(inside)), share, quota, counts))
