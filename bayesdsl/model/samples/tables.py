"""Columns whose scores are a short list: a published table, or labels that are put in order."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError, listed
from bayesdsl.model.population import NEGATIVES, POSITIVES
from bayesdsl.model.samples.columns import Basis, Column, Edge, Sample
from bayesdsl.model.samples.measurements import Measurement
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, as_read, as_typed


def in_order(coded: Column, measurement: Measurement, levels: tuple[str, ...]) -> Column:
    places = {level.strip().casefold(): place for place, level in enumerate(levels, 1)}
    scores = np.array([np.nan, *(places.get(label.casefold(), 0) for label in coded.measurement.levels)])
    recoded = [scores[np.nan_to_num(each).astype(int)] for each in coded.scores]
    others = np.unique(np.concatenate([codes[own == 0] for codes, own in zip(coded.scores, recoded, strict=True)]))
    if len(others):
        named = listed(f'"{coded.measurement.levels[int(code) - 1]}"' for code in others[: limits.ITEMS_IN_A_LINE])
        raise BayesError(f"{coded.name} also has {named}", "give every label its place among the levels")
    points = [Fraction(place) for place in places.values()]
    column = Column(coded.sample, measurement._replace(levels=levels), recoded, points)
    column.others = None if coded.others is None else scores[np.nan_to_num(coded.others).astype(int)]
    return column


def distinct(points: Sequence[Real]) -> list[Real]:
    ordered = sorted(map(as_read, points))
    for a, b in pairwise(ordered):
        if float(a) == float(b):
            raise BayesError(f"{written(a)} is listed twice", "each score or edge stands once")
    return ordered


def tabled(
    name: str,
    points: Sequence[Real],
    edge: Edge | None,
    frequencies: Sequence[Sequence[Real]],
    price: Number,
    levels: tuple[str, ...],
) -> Column:
    """The column for a published table. Frequencies that are not whole are proportions, and give no intervals."""
    exact = [list(map(as_typed, each)) for each in frequencies]
    wholes = [math.lcm(*(count.denominator for count in each)) for each in exact]
    weights = [[int(count * whole) for count in each] for each, whole in zip(exact, wholes, strict=True)]
    limits.PEOPLE.check(max(sum(weights[POSITIVES]), sum(weights[NEGATIVES])))
    basis = Basis.COUNTS if wholes == [1, 1] else Basis.PROPORTIONS
    sample = Sample([np.array(each, np.int64) for each in weights], [len(points)] * 2, basis, family=name)
    measurement = Measurement(name, levels=levels).named(name, price)
    return Column(sample, measurement, [np.array(points, float)] * 2, distinct(points), edge)
