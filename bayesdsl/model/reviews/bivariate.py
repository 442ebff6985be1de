"""The bivariate binomial model of a review, fitted by maximum likelihood.

Each study's logits of p1 and p2 are drawn from one bivariate normal curve, and its counts are binomial (Chu and Cole,
2006, as the manual of `meta.dt` in R's altmeta gives it). The logits are integrated out by Gauss-Hermite quadrature,
centred and scaled for each study. The five parameters are the two means and the Cholesky factor of the covariance,
so that a fit on the boundary is an ordinary optimum.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from bayesdsl import progress
from bayesdsl.symbolic.normal import expit, softplus
from bayesdsl.symbolic.scalars import Array

_NODES = 21
_FLAT = 1e-4  # The slope of the log-likelihood at which a fit has converged.
_EDGE = 0.02  # A factor this near 0 is on the boundary.
MEANS, SPREADS = (0, 1), (2, 4)  # The places of the parameters.


class Fit(NamedTuple):
    """`errors` is the covariance of the two means, and `spread` that of the studies' logits."""

    parameters: Array
    errors: Array

    @property
    def spread(self) -> Array:
        return cast(Array, _factor(self.parameters) @ _factor(self.parameters).T)

    def is_at_edge(self, among: int) -> bool:
        return bool(abs(self.parameters[SPREADS[among]]) < _EDGE)


def _factor(parameters: Array) -> Array:
    return np.array([[parameters[2], 0], [parameters[3], parameters[4]]])


class Likelihood:
    """`hits` and `sizes` have a row for each study and a column for each class."""

    def __init__(self, hits: Array, sizes: Array) -> None:
        self.hits, self.sizes = hits, sizes
        nodes, weights = np.polynomial.hermite_e.hermegauss(_NODES)
        self._grid = np.stack(np.meshgrid(nodes, nodes), -1).reshape(-1, 2)
        self._log_weights = np.log(np.outer(weights, weights).ravel() / math.tau) + (self._grid**2).sum(-1) / 2

    def _log_joint(self, effects: Array, parameters: Array) -> Array:
        """For standard normal effects, in an array of studies by points by 2."""
        logits = parameters[:2] + effects @ _factor(parameters).T
        terms = self.hits[:, None] * logits - self.sizes[:, None] * softplus(logits) - effects**2 / 2
        return cast(Array, terms[..., 0] + terms[..., 1])

    def _modes(self, parameters: Array) -> tuple[Array, Array]:
        """Each study's likeliest effects and the curvature there, by Newton's method with step halving."""
        factor, modes = _factor(parameters), np.zeros((len(self.hits), 2))
        shares = 0.5 ** np.arange(16)[:, None]
        for _ in range(100):
            rates = expit(parameters[:2] + modes @ factor.T)
            curvature = np.eye(2) + np.einsum("sc,ci,cj->sij", self.sizes * rates * (1 - rates), factor, factor)
            step = np.linalg.solve(curvature, ((self.hits - self.sizes * rates) @ factor - modes)[..., None])[..., 0]
            if np.abs(step).max() < 1e-7:
                break
            tries = modes[:, None] + shares * step[:, None]
            modes = tries[np.arange(len(modes)), self._log_joint(tries, parameters).argmax(1)]
        return modes, curvature

    def with_slope(self, parameters: Array) -> tuple[float, Array]:
        """The log-likelihood, less its constant. The slope is the mean of each study's score given its counts."""
        modes, curvature = self._modes(parameters)
        roots = np.linalg.cholesky(np.linalg.inv(curvature))
        effects = modes[:, None] + self._grid @ roots.transpose(0, 2, 1)
        logs = self._log_joint(effects, parameters) + self._log_weights
        each = logsumexp(logs, 1)
        rates = expit(parameters[:2] + effects @ _factor(parameters).T)
        scores = np.exp(logs - each[:, None])[..., None] * (self.hits[:, None] - self.sizes[:, None] * rates)
        by_factor = scores.reshape(-1, 2).T @ effects.reshape(-1, 2)
        slope = np.array([*scores.sum((0, 1)), by_factor[0, 0], by_factor[1, 0], by_factor[1, 1]])
        return float(each.sum() + np.log(np.linalg.det(roots)).sum()), slope

    def maximised(self, free: Sequence[int]) -> Fit | None:
        """With the other parameters at 0. None unless it converges to a peak."""
        places = list(free)

        def whole(values: Array) -> Array:
            parameters = np.zeros(5)
            parameters[places] = values
            return parameters

        def loss(values: Array) -> tuple[float, Array]:
            progress.report("fitting the review")
            value, slope = self.with_slope(whole(values))
            return -value, -slope[places]

        def curvature(values: Array) -> Array:
            rows = np.array([loss(values + step)[1] - loss(values - step)[1] for step in 1e-4 * np.eye(len(places))])
            return cast(Array, (rows + rows.T) / 4e-4)

        logits = np.log((self.hits + 0.5) / (self.sizes - self.hits + 0.5))
        usual = np.array([*logits.mean(0), logits[:, 0].std() + 0.2, 0, logits[:, 1].std() + 0.2])
        values = minimize(loss, usual[places], jac=True, method="BFGS").x
        for _ in range(8):  # Newton's steps settle what the line search leaves.
            slope, information = loss(values)[1], curvature(values)
            if not np.isfinite(information).all() or np.linalg.eigvalsh(information)[0] < 1e-7:
                return None
            if np.abs(slope).max() < _FLAT:
                errors = np.zeros((5, 5))
                errors[np.ix_(places, places)] = np.linalg.inv(information)
                return Fit(whole(values), errors[:2, :2])
            values = values - np.linalg.solve(information, slope)
        return None
