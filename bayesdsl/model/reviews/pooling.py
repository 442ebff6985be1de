"""The test that a list of studies estimates.

Where the bivariate model cannot be fitted, it is made simpler as Takwoingi, Guo, Riley and Deeks (2017) advise: first
with no correlation, and then with no spread in a rate whose spread comes out as 0.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self, cast

import numpy as np

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES, POSITIVES, nobody
from bayesdsl.model.statistics import intervals
from bayesdsl.model.statistics.estimates import HALVES, ConfidenceInterval, Draws, Estimate, Method
from bayesdsl.model.statistics.rates import Count, Rate
from bayesdsl.symbolic.formula import UNIT, Number, symbol_of
from bayesdsl.symbolic.normal import expit
from bayesdsl.symbolic.scalars import Array

if TYPE_CHECKING:
    from bayesdsl.model.reviews.bivariate import Fit

Studies = tuple[tuple[Count, Count], ...]  # Each study's counts behind p1 and p2.
_FEWEST_FOR_A_CORRELATION = 4


class Summary(NamedTuple):
    """The logits of p1 and p2, the covariance of their errors, and that of the studies' own logits.

    A rate that every study found to be 0, or 1, has no logit, and its `totals` stand in for it.
    """

    logits: Array
    errors: Array
    spread: Array
    studies: Sequence[int]  # How many have each class.
    totals: Sequence[Count | None]
    model: str
    is_bivariate: bool = False
    lends_correlation: Fit | None = None  # To a simpler model. A joint interval holds with and without it.

    def freedom(self, among: int, at_a_new_site: bool) -> int:
        return max(self.studies[among] - 1 - at_a_new_site, 1)

    def covariance(self, at_a_new_site: bool, is_lent: bool = False) -> Array:
        """Maximum likelihood divides by k where an unbiased variance divides by k - 1."""
        scales = np.sqrt([each / max(each - 1, 1) for each in self.studies])
        covariance = self.errors + at_a_new_site * self.spread
        if is_lent and (fit := self.lends_correlation):
            correlated = fit.errors + at_a_new_site * fit.spread
            covariance, scales = correlated, scales * np.sqrt(covariance.diagonal() / correlated.diagonal())
        return cast(Array, covariance * np.outer(scales, scales))

    def region(self, at_a_new_site: bool) -> list[tuple[float, float]]:
        """The outline, as points (p2, p1), of the 95% ellipse on the logits. Its radius is from the F distribution."""
        freedom = max(min(self.studies) - 2, 1)
        radius, angles = math.sqrt(freedom * (20 ** (2 / freedom) - 1)), np.linspace(0, math.tau, 201)
        # Only a lean across the ROC curve widens the region where it matters, towards the corner.
        is_lent = self.lends_correlation is not None and self.lends_correlation.spread[0, 1] < 0
        sizes, axes = np.linalg.eigh(self.covariance(at_a_new_site, is_lent))
        outline = self.logits[:, None] + radius * axes * np.sqrt(np.abs(sizes)) @ [np.cos(angles), np.sin(angles)]
        p1, p2 = expit(outline).tolist()
        return list(zip(p2, p1, strict=True))


@lru_cache(maxsize=64)
def summary_of(studies: Studies) -> Summary:
    from bayesdsl.model.reviews.bivariate import MEANS, SPREADS, Likelihood

    hits, sizes = np.array(studies, float).transpose(2, 0, 1)
    sums = [Count(int(hits[:, among].sum()), int(sizes[:, among].sum())) for among in CLASSES]
    totals = [each if each.hits in (0, each.size) else None for each in sums]
    fitted, having = [among for among in CLASSES if not totals[among]], np.count_nonzero(sizes, 0).tolist()
    likelihood = Likelihood(*(each * np.isin(CLASSES, fitted) for each in (hits, sizes)))
    if not fitted:
        return Summary(np.zeros(2), np.zeros((2, 2)), np.zeros((2, 2)), having, totals, "the summed counts")
    is_enough = len(fitted) == 2 and min(having) >= _FEWEST_FOR_A_CORRELATION
    fit = likelihood.maximised(range(5)) if is_enough else None
    if fit and not any(map(fit.is_at_edge, CLASSES)):
        return Summary(fit.parameters[:2], fit.errors, fit.spread, having, totals, "the bivariate binomial model", True)
    lender = fit if fit and not fit.is_at_edge(POSITIVES) else None
    varying = [among for among in fitted if having[among] > 1]
    while True:
        fit = likelihood.maximised([*(MEANS[among] for among in fitted), *(SPREADS[among] for among in varying)])
        if not fit:
            raise BayesError("no model of these studies could be fitted", "plot forest(...) shows how they differ")
        if not any(map(fit.is_at_edge, varying)):
            break
        varying = [among for among in varying if not fit.is_at_edge(among)]
    kinds = [
        "random effects" if x in varying else "a fixed effect" if x in fitted else "the summed counts" for x in CLASSES
    ]
    why = (
        "the bivariate model's fit lies on its boundary" if is_enough else "there is too little for the bivariate model"
    )
    model = f"univariate logistic models, with {kinds[0]} for sensitivity and {kinds[1]} for specificity, since {why}"
    return Summary(fit.parameters[:2], fit.errors, fit.spread, having, totals, model, lends_correlation=lender)


class SummaryRate(Estimate):
    """The summary p1 or p2 of a review, or that rate at a new site. Its logit follows Student's t."""

    summary: Summary
    among: int
    at_a_new_site: bool

    @staticmethod
    def pooled(studies: Studies, among: int, at_a_new_site: bool) -> Number:
        summary = summary_of(studies)
        if total := summary.totals[among]:
            return Rate.counted(total, (studies, among)) if total.size else nobody(among)
        rate = symbol_of(SummaryRate, f"(the pooled p{among + 1})", UNIT, (studies, at_a_new_site))
        rate.summary, rate.among, rate.at_a_new_site = summary, among, at_a_new_site
        rate.is_drawn_two_ways = summary.lends_correlation is not None
        rate.observed, rate.source = float(expit(summary.logits[among])), studies
        if not summary.spread[among, among]:  # A fixed effect is the summed count, which may meet a target exactly.
            rate.observed = Fraction(*map(sum, zip(*(study[among] for study in studies), strict=True)))
        return rate

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        if method not in (None, Method.T):
            return None
        error = math.sqrt(self.summary.covariance(self.at_a_new_site)[self.among, self.among])
        reach = error * intervals.critical_t(level, self.summary.freedom(self.among, self.at_a_new_site))
        lower, upper = expit(self.summary.logits[self.among] + np.array([-reach, reach])).tolist()
        return ConfidenceInterval(lower, upper, level, Method.T)

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        summary, at_a_new_site = estimates[0].summary, estimates[0].at_a_new_site
        freedom = min(summary.freedom(each.among, at_a_new_site) for each in estimates)
        errors = np.empty((draws.size, 2))
        for half, is_lent in zip(HALVES, (False, True), strict=True):
            covariance = summary.covariance(at_a_new_site, is_lent)
            errors[half] = draws.generator.multivariate_normal([0, 0], covariance, len(errors[half]), method="eigh")
        logits = summary.logits + errors / np.sqrt(draws.generator.chisquare(freedom, (draws.size, 1)) / freedom)
        return {each: expit(logits[:, each.among]) for each in estimates}
