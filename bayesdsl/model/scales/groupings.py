"""How a scale or a test sorts the rows of its sample into groups."""

from collections.abc import Hashable
from functools import cache
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.events import Event, replaced, results_in
from bayesdsl.model.plans.instruments import cut_of
from bayesdsl.model.plans.strategies import Check, Test
from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.parts import Grouping
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.missing.gaps import column_of
from bayesdsl.model.scales.missing.stages import Rows
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.symbolic.formula import need_numbers
from bayesdsl.symbolic.scalars import Array

# While anything holds a grouping, the same words give the same one.
_GROUPINGS: WeakValueDictionary[Hashable, Grouping] = WeakValueDictionary()


def by_score(scale: EmpiricalScale) -> Grouping:
    """A group for each label, band or score."""
    column = scale.labels_of.coded() if scale.labels_of else scale.column
    if found := _GROUPINGS.get(column):
        return found
    if scale.labels_of:
        names = column.measurement.levels
    else:
        counts = column.counts
        limits.GROUPS.check(len(counts))
        ranks = range(len(counts))
        names = tuple(scale.band_name(at, at) if column.edge else scale.score_label(counts.point(at)) for at in ranks)

    def codes(scores: Array) -> Array:
        if scale.labels_of:
            return cast(Array, np.nan_to_num(scores - 1, nan=-1).astype(np.int32))
        places = counts.points.searchsorted(scores)
        return np.where(counts.points.take(places, mode="clip") == scores, places, -1)

    others = None if column.others is None else codes(column.others)
    grouping = Grouping([column], names, list(map(codes, column.scores)), not column.edge, others)
    return _GROUPINGS.setdefault(column, grouping)


def by_call(test: Test, is_an_equality: bool) -> Grouping:
    """Those whom a test calls positive, and then the rest. A missing cell matters only if it could change the call."""
    results = results_in(test.event)
    if not results or not all(isinstance(each.instrument, Rows) and not each.sitting for each in results):
        raise BayesError(f"{test.name} does not pick out rows", 'compare a column with a value, as in D.site == "a"')
    need_numbers("picking out rows", *(cut_of(each).at for each in results))
    columns = list(map(column_of, results))
    if any(each.sample is not columns[0].sample for each in columns):
        raise BayesError(f"{test.name} is about the rows of more than one file", "give each its own among")
    if found := _GROUPINGS.get(key := (test.event, is_an_equality)):
        return found

    @cache
    def codes(event: Event, among: int | None) -> Any:
        """With None, for the people in neither class."""
        if isinstance(event, bool):
            return np.int8(not event)
        result = results_in(event)[0]
        column, (_, at, strict) = column_of(result), cut_of(result)
        passed, failed = (codes(replaced(event, {result: side}), among) for side in (True, False))
        if among is None:
            scores, cut = cast(Array, column.others), plain(at, "picking out rows")
            passes, present = scores > cut if strict else scores >= cut, ~np.isnan(scores)
        else:
            passes, present = column.passes(at, strict, among), column.present[among]
        return np.where(present | (passed == failed), np.where(passes, passed, failed), np.int8(-1))

    check = test.strategy if isinstance(test.strategy, Check) else None
    names = test.name, (check and check.opposite_label) or f"not ({test.name})"
    others = None if any(each.others is None for each in columns) else codes(test.event, None)
    grouping = Grouping(columns, names, [codes(test.event, among) for among in CLASSES], is_an_equality, others)
    return _GROUPINGS.setdefault(key, grouping)
