"""Taylor and Russell's model: a normal score, correlated with a normal criterion whose top share are the positives."""

import math
from collections.abc import Hashable
from fractions import Fraction

from bayesdsl.errors import BayesError
from bayesdsl.model.bivariate_normal import both_pass
from bayesdsl.model.population import NEGATIVES, POSITIVES
from bayesdsl.model.scales.parametric import Curves
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.symbolic import arrays
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import REALS, Number, because, divide, subtract, symbol
from bayesdsl.symbolic.functions import phi, z


class ValidityCurves(Curves):
    reach, is_valid_by_design = Fraction(6), True

    def __init__(self, key: Hashable, validity: Number, prevalence: Number, price: Number) -> None:
        self.key = (key, validity, prevalence)
        self.family = key
        self.validity = validity
        self.prevalence = prevalence
        self.price = price

    def share_above(self, at: Number, among: int) -> Number:
        passing = phi(-at)
        found = both_pass(self.validity, passing, self.prevalence)
        share = (
            divide(found, self.prevalence)
            if among == POSITIVES
            else divide(subtract(passing, found), 1 - self.prevalence)
        )
        return because("a scale that is given by its validity needs people of both classes", share)

    def cut_for(self, quota: Number) -> Number | None:
        return -z(quota)

    def _floats(self, what: str) -> tuple[float, float]:
        validity, prevalence = plain(self.validity, what), plain(self.prevalence, what)
        if prevalence in (0, 1):
            raise BayesError(f"{what} needs people of both classes")
        return validity, prevalence

    def area(self) -> Number:
        return self._mean_above(-9, 9)

    def partial_area(self, max_p2: float, direction: int) -> float:
        self._floats("a partial area")
        if max_p2 == 0:
            return 0.0
        if direction > 0:
            return max_p2 * self._mean_above(self.false_positive_cut(max_p2), 9)
        return max_p2 * (1 - self._mean_above(-9, self.false_positive_cut(1 - max_p2)))

    def _mean_above(self, low: float, high: float) -> float:
        """The positives' share above each score, averaged over the negatives between two, by the trapezoid rule."""
        import numpy as np

        validity, prevalence = self._floats("this area")
        scores = np.linspace(low, high, 3601)
        density = np.exp(-(scores**2) / 2) * phi.of_array(
            (-z.of_array(prevalence) - validity * scores) / math.sqrt(1 - validity**2)
        )
        density[[0, -1]] /= 2
        above = arrays.evaluate(self.share_above(at := symbol("", REALS), POSITIVES), {at: scores})
        return float(density @ above / density.sum())

    def extent(self, what: str) -> tuple[float, float]:
        validity, prevalence = self._floats(what)
        edge = -validity * plain(z(prevalence), what)
        return min(edge, 0) - 4, max(edge, 0) + 4

    def false_positive_cut(self, p2: float) -> float:
        return boundary(lambda at: plain(self.share_above(at, NEGATIVES), "the curve") >= p2, -12, 12)

    def log_ratio(self, at: float) -> float:
        validity, prevalence = self._floats("zones")
        lead = (validity * at + plain(z(prevalence), "zones")) / math.sqrt(1 - validity**2)
        return float(phi.log_of_array(lead) - phi.log_of_array(-lead)) - math.log(prevalence / (1 - prevalence))

    def even_scores(self) -> list[float]:
        validity, prevalence = self._floats("zones")
        return [plain(z(prevalence), "zones") * (math.sqrt(1 - validity**2) - 1) / validity] if validity else []
