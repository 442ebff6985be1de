"""Columns in which some scores are known only to lie past a limit of detection, as <0.5 and >100 are."""

from collections.abc import Sequence

import numpy as np

from bayesdsl.model.population import CLASSES
from bayesdsl.model.samples.columns import Column, Sample
from bayesdsl.model.samples.measurements import DetectionLimit, Measurement
from bayesdsl.symbolic.scalars import Array


class CensoredColumn(Column):
    """Each row's `bounds` is 0 if it is exact, -1 or 1 if it is at or past its value, and -2 or 2 if it is past it."""

    def __init__(
        self, sample: Sample, measurement: Measurement, values: Sequence[Array], bounds: Sequence[Array]
    ) -> None:
        self._values, self._bounds = values, bounds
        all_values, all_bounds = np.concatenate(values), np.concatenate(bounds)
        scores, found = all_values.copy(), []
        for side in (-1, 1):
            if (beyond := np.sign(all_bounds) == side).any():
                edge = float((all_values[beyond] * side).min() * side)  # The nearest limit holds for them all.
                found.append(
                    DetectionLimit(side, edge, bool((all_bounds[beyond & (all_values == edge)] == 2 * side).all()))
                )
                scores[beyond] = found[-1].stand_in
        super().__init__(sample, measurement._replace(limits=tuple(found)), np.split(scores, [len(values[0])]))

    def at_rows(self, sample: Sample, rows: Sequence[Array]) -> Column:
        """Another site may have another limit, so they are found again."""
        values, bounds = ([each[among][rows[among]] for among in CLASSES] for each in (self._values, self._bounds))
        return CensoredColumn(sample, self.measurement, values, bounds)
