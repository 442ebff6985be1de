"""Scales that are worked out from the scores of others, row by row."""

from collections.abc import Sequence

from bayesdsl.errors import BayesError
from bayesdsl.model.samples import arithmetic
from bayesdsl.model.samples.columns import Column
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.missing.cohorts import check_no_later_stage
from bayesdsl.model.scales.scale import Scale
from bayesdsl.symbolic.formula import Formula, Function, Number, Operation
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, Undefined


def computed_scale(name: str, operation: Operation | Function, operands: Sequence[Number | Scale]) -> EmpiricalScale:
    values = list(map(_operand, operands))
    columns = [each for each in values if isinstance(each, Column)]
    arithmetic.check_operands(columns)

    def load() -> Column:
        if (key := (operation, *values)) not in columns[0].derived:
            check_no_later_stage(columns)
            columns[0].derived[key] = arithmetic.computed(name, operation, values)
        return columns[0].derived[key]

    return EmpiricalScale(name, load)


def _operand(value: Number | Scale) -> Column | Real:
    if isinstance(value, EmpiricalScale):
        return value.column
    if isinstance(value, Scale):
        raise BayesError(f"arithmetic needs observed scores, and {value.name} is a pair of curves")
    if isinstance(value, Formula | Undefined):
        hint = "to try several, list them, as in: for w from 0 to 1 step .1"
        raise BayesError(f"arithmetic on columns takes plain numbers, not {written(value)}", hint)
    return value
