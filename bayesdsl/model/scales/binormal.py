"""Two normal curves behind ordered ratings, by maximum likelihood.

The ratings are bands of a hidden score, which is normal(0, 1) among negatives. On z axes the ROC curve is then the line
z(p1) = a + b*z(p2). a, b and the bands' edges are found by Fisher's method of scoring, as by Dorfman and Alf (1969).
Source: Chakraborty, "Binormal model".
"""

import math
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES, NEGATIVES, POSITIVES
from bayesdsl.model.samples.counts import Counts
from bayesdsl.model.scales.scale import Normal
from bayesdsl.symbolic import normal, tolerances
from bayesdsl.symbolic.scalars import ONE, ZERO, Array

_MOST_RATINGS = 200
_STEPS, _HALVINGS = 200, 40
_FLATTEST = 1e-3  # A slope below this, or above its inverse, is on its way to 0 or to infinity.


class BinormalFit(NamedTuple):
    intercept: float
    slope: float

    @property
    def curves(self) -> list[Normal]:
        return [Normal(self.intercept / self.slope, 1 / self.slope), Normal(ZERO, ONE)]


def z_points(counts: Counts) -> list[tuple[float, float]]:
    """(z(p2), z(p1)) at each cut where both are finite."""
    p1, p2 = (counts.above[among] / counts.sizes[among] for among in CLASSES)
    inside = (p1 > 0) & (p1 < 1) & (p2 > 0) & (p2 < 1)
    return list(zip(normal.quantile(p2[inside]).tolist(), normal.quantile(p1[inside]).tolist(), strict=True))


def _ratings(counts: Counts) -> Array:
    """People of each class in each rating. A run of ratings with one class alone says no more than its total."""
    people = -np.diff(np.array(counts.above, float))
    people = people[:, people.any(axis=0)]
    kind = np.sign(people[POSITIVES]) - np.sign(people[NEGATIVES])
    is_new = np.concatenate([[True], (kind[1:] == 0) | (kind[1:] != kind[:-1])])
    return np.add.reduceat(people, np.flatnonzero(is_new), axis=1)


def _chances(parameters: Array) -> tuple[Array, Array]:
    """The chance of each rating in each class, and its derivatives in a, b and the edges."""
    (a, b), edges = parameters[:2], parameters[2:]
    scores = np.array([b * edges - a, edges])
    slopes = np.zeros((2, len(edges), len(parameters)))
    slopes[POSITIVES, :, 0], slopes[POSITIVES, :, 1] = -1, edges
    slopes[:, :, 2:] = np.array([b, 1])[:, None, None] * np.eye(len(edges))
    slopes *= (np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi))[:, :, None]
    return np.diff(normal.area_below(scores), prepend=0, append=1), np.diff(slopes, axis=1, prepend=0, append=0)


def _log_likelihood(people: Array, parameters: Array) -> float:
    chances = _chances(parameters)[0]
    return float((people * np.log(chances)).sum()) if (chances > 0).all() else -math.inf


def fit(name: str, counts: Counts) -> BinormalFit:
    people = _ratings(counts)
    if people.shape[1] > _MOST_RATINGS:
        raise BayesError(f"{name} has too many distinct scores to be ratings", "band it first, or use fit_normal")
    if len(set(z_points(counts))) < 2:
        raise BayesError(
            f"a binormal curve cannot be fitted to {name}: it needs two cuts that each class lies on both sides of",
            "auc gives the area of the ratings as they are",
        )
    padded = people + people.mean(axis=1, keepdims=True) / 20  # In proportion, as weights may be in any unit.
    below = normal.quantile(padded.cumsum(axis=1)[:, :-1] / padded.sum(axis=1, keepdims=True))
    parameters = np.concatenate([[np.mean(below[NEGATIVES] - below[POSITIVES]), 1], below[NEGATIVES]])
    for _ in range(_STEPS):
        chances, slopes = _chances(parameters)
        score = np.einsum("cr,crp->p", people / chances, slopes)
        scaled = slopes / np.sqrt(chances)[:, :, None]  # An empty cell's chance can be too small to have an inverse.
        information = np.einsum("c,crp,crq->pq", people.sum(axis=1), scaled, scaled, optimize=True)
        step, _, rank, _ = np.linalg.lstsq(information, score, rcond=tolerances.NO_WIDTH)
        if rank < len(parameters) or not _FLATTEST < parameters[1] < 1 / _FLATTEST:
            break
        if abs(step).max() < tolerances.SETTLED * 10:
            return BinormalFit(*(parameters + step)[:2].tolist())
        before = _log_likelihood(people, parameters)
        tried = (parameters + step / 2**halving for halving in range(_HALVINGS))
        scored = ((_log_likelihood(people, x), x) for x in tried)
        better = (each for each in scored if each[0] >= before * (1 + tolerances.NOISE))
        # Where the curves fit badly, whole steps swing from side to side, and half a step gains more.
        _, parameters = max(islice(better, 2), key=itemgetter(0), default=(before, parameters))
    raise BayesError(
        f"no binormal curve fits {name} best: the fit keeps improving as it turns into a straight edge",
        "auc gives the area of the ratings as they are",
    )
