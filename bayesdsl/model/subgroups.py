"""Numbers that differ by subgroup, so that many subgroups can be worked out at once.

Where subgroups differ only in their numbers, each such number is a symbol. The model then builds one formula for them
all, and it is worked out here on whole columns.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

from bayesdsl.errors import BayesError
from bayesdsl.symbolic.formula import REALS, Node, Number, Symbol, apply, fold, multiply, symbol_of, total
from bayesdsl.symbolic.scalars import of_a_workable_size


class Unlike(BayesError):
    """These subgroups must be worked out one by one."""

    def __init__(self) -> None:
        super().__init__("the subgroups differ in more than their numbers")


class _Column(NamedTuple):
    """Fractions over one denominator, since whole numbers add and multiply many times faster."""

    tops: Sequence[int]
    bottom: int

    @staticmethod
    def of(values: Sequence[Fraction]) -> _Column:
        ratios = [each.as_integer_ratio() for each in values]
        bottom = math.lcm(*{own for _, own in ratios})
        return _Column([top * (bottom // own) for top, own in ratios], bottom)

    def over(self, bottom: int) -> Sequence[int]:
        factor = bottom // self.bottom
        return self.tops if factor == 1 else [top * factor for top in self.tops]

    @property
    def values(self) -> list[Any]:
        return [of_a_workable_size(Fraction(top, self.bottom)) for top in self.tops]


class BySubgroup(Symbol):
    column: _Column


def by_subgroup(values: Sequence[object]) -> Number:
    """One number for the subgroups' several."""
    if any(type(each) is not Fraction for each in values):
        raise Unlike
    column = _Column.of(cast(Sequence[Fraction], values))
    if len(set(column.tops)) == 1:
        return cast(Fraction, values[0])
    found = symbol_of(BySubgroup, "each subgroup's own", REALS, (*column.tops, column.bottom))
    found.column = column
    return found


def differs_by_subgroup(value: object) -> bool:
    """And in nothing else: it holds no unknown, range or estimate."""
    return isinstance(value, Node) and all(isinstance(each, BySubgroup) for each in value.symbols)


_ON_TOPS: dict[object, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "min": min, "max": max}


def _worked_out(value: object, count: int) -> _Column | list[Any]:
    def constant(x: object) -> _Column | list[Any]:
        return _Column([x.numerator] * count, x.denominator) if isinstance(x, Fraction) else [x] * count

    def combine(node: Node, args: list[Any]) -> _Column | list[Any]:
        if not args:
            return node.column if isinstance(node, BySubgroup) else constant(node)
        a, b = args[0], args[-1]
        if isinstance(a, _Column) and isinstance(b, _Column):
            if node.op == "*":
                return _Column(list(map(operator.mul, a.tops, b.tops, strict=True)), a.bottom * b.bottom)
            if node.op in _ON_TOPS:
                bottom = math.lcm(a.bottom, b.bottom)
                return _Column(list(map(_ON_TOPS[node.op], a.over(bottom), b.over(bottom), strict=True)), bottom)
        return [apply(node.op, *row) for row in zip(*map(_values, args), strict=True)]

    return fold(value, combine, constant)


def _values(found: _Column | list[Any]) -> list[Any]:
    return found.values if isinstance(found, _Column) else found


def _count(*values: object) -> int:
    """How many subgroups these differ over; 0 if they do not."""
    symbols = (each for value in values if isinstance(value, Node) for each in value.symbols)
    return next((len(each.column.tops) for each in symbols if isinstance(each, BySubgroup)), 0)


def in_each(*values: object, count: int = 1) -> list[tuple[Any, ...]]:
    """A row of these values for each subgroup. There are `count` rows if none of them differs."""
    if not (subgroups := _count(*values)):
        return [values] * count
    return list(zip(*(_values(_worked_out(each, subgroups)) for each in values), strict=True))


def for_each(work: Callable[[Sequence[Number]], Number], values: Sequence[Number]) -> Number:
    """For work that needs numbers, such as a sort."""
    return by_subgroup(list(map(work, in_each(*values)))) if _count(*values) else work(values)


def collapsed(value: Number) -> Number:
    """The one number, if it turns out not to differ."""
    if not (count := _count(value)):
        return value
    found = _worked_out(value, count)
    is_constant = len(set(found.tops if isinstance(found, _Column) else found)) == 1
    return cast(Number, _values(found)[0]) if is_constant else value


def added_up(value: Number, count: int) -> Number:
    """Over so many subgroups."""
    if not _count(value):
        return multiply(Fraction(count), value)
    found = _worked_out(value, count)
    return of_a_workable_size(Fraction(sum(found.tops), found.bottom)) if isinstance(found, _Column) else total(found)
