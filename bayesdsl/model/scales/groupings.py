"""How a scale or a test sorts the rows of its sample into groups."""

from collections.abc import Hashable
from functools import cache
from typing import Any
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
from bayesdsl.symbolic.formula import need_numbers

# While anything holds a grouping, the same words give the same one.
_GROUPINGS: WeakValueDictionary[Hashable, Grouping] = WeakValueDictionary()


def by_score(scale: EmpiricalScale) -> Grouping:
    """A group for each label, band or score."""
    column = scale.labels_of.coded() if scale.labels_of else scale.column
    if found := _GROUPINGS.get(column):
        return found
    if scale.labels_of:
        names = column.measurement.levels
        codes = [np.nan_to_num(scores - 1, nan=-1).astype(np.int32) for scores in column.scores]
    else:
        counts = column.counts
        limits.GROUPS.check(len(counts))
        ranks = range(len(counts))
        names = tuple(scale.band_name(at, at) if column.edge else scale.score_label(counts.point(at)) for at in ranks)
        codes = [np.where(np.isnan(scores), -1, counts.points.searchsorted(scores)) for scores in column.scores]
    return _GROUPINGS.setdefault(column, Grouping([column], names, codes, not column.edge))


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
    def codes(event: Event, among: int) -> Any:
        if isinstance(event, bool):
            return np.int8(not event)
        result = results_in(event)[0]
        column, (_, at, strict) = column_of(result), cut_of(result)
        passed, failed = (codes(replaced(event, {result: side}), among) for side in (True, False))
        known = np.where(column.passes(at, strict, among), passed, failed)
        return np.where(column.present[among] | (passed == failed), known, np.int8(-1))

    check = test.strategy if isinstance(test.strategy, Check) else None
    names = test.name, (check and check.opposite_label) or f"not ({test.name})"
    grouping = Grouping(columns, names, [codes(test.event, among) for among in CLASSES], is_an_equality)
    return _GROUPINGS.setdefault(key, grouping)
