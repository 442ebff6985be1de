"""Quantities that a study measured, as symbols that remember the evidence behind them."""

import math
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bayesdsl.symbolic import tolerances
from bayesdsl.symbolic.formula import (
    Domain,
    Formula,
    Function,
    Node,
    Number,
    Symbol,
    need_numbers,
    substitute,
    symbols_in,
)
from bayesdsl.symbolic.scalars import ONE, Array, Real, to_float

if TYPE_CHECKING:
    from numpy.random import Generator

Ends = tuple[float, float]
HALVES = slice(0, None, 2), slice(1, None, 2)  # Of the draws, one for each extreme of a correlation that is not known.


class Method(Enum):
    """How an interval or an error is worked out. `method=` takes a name in lower case."""

    WILSON = "Wilson"
    EXACT = "Clopper-Pearson"
    NEWCOMBE = "Newcombe"
    KOOPMAN = "Koopman"
    TANGO = "Tango"
    DELONG = "DeLong"
    HANLEY = "Hanley and McNeil"
    LOGIT = "logit and score"
    SCORE = "normal and score"
    T = "Student's t"
    PUBLISHED = "from the published ends"
    SIMULATION = "simulation"


class ConfidenceInterval(NamedTuple):
    """`widened` says that the method's own ends were moved out, where it is known to fall short."""

    lower: float
    upper: float
    level: float
    method: Method
    widened: bool = False
    defined_throughout: bool = True

    @property
    def has_width(self) -> bool:
        return not math.isclose(self.lower, self.upper, rel_tol=tolerances.NO_WIDTH)

    @property
    def described(self) -> str:
        name = "seeded simulation" if self.method is Method.SIMULATION else self.method.value
        widened = ", widened near the end of the scale" if self.widened else ""
        return name + widened + ("" if self.defined_throughout else "; it may also have no value at all")


class Draws(NamedTuple):
    """How to simulate. `prior` is the people added to each cell of a count."""

    generator: Generator
    size: int
    prior: float


class _KnownToBeAShare(Function):
    """Changes nothing. It marks a formula in estimates whose true value cannot lie outside 0 to 1."""

    name = "share"

    def of_number(self, x: Real) -> Real:
        return x

    def of_array(self, x: Array) -> Array:
        return x

    def slope(self, x: Number) -> Number:
        return ONE


known_to_be_a_share = _KnownToBeAShare()


class Estimate(Symbol):
    """Estimates with one `source` are drawn together, and those with different sources are independent.

    So two sources may not both rest on one of the groups of `people`.
    """

    observed: Real
    source: Hashable
    people: frozenset[Hashable] = frozenset()
    partner: Estimate | None = None  # Another figure from its study, which it depends on in a way that is not known.
    is_drawn_two_ways = False  # In the two `HALVES`.
    is_estimate = True
    is_from_counts = True
    _serials = count()

    def __init__(self, name: str, domain: Domain, complement: str | None = None) -> None:
        super().__init__(name, domain, complement)
        self.serial = next(self._serials)  # Orders estimates that look alike, so that seeded draws repeat.

    def interval(self, level: float, method: Method | None) -> ConfidenceInterval | None:
        """By the named method if it applies, or else None. With no method, by the default."""
        raise NotImplementedError

    @classmethod
    def drawn(cls, estimates: Sequence[Self], draws: Draws) -> Mapping[Self, Array]:
        """Joint draws of the true values behind some estimates of one source."""
        raise NotImplementedError

    @classmethod
    def error_of_sum(cls, multiples: Mapping[Self, float]) -> tuple[float, str] | None:
        """The standard error of a weighted sum of estimates of this kind, and its method, if a formula gives it."""
        return None


def estimates_in(*values: object) -> list[Estimate]:
    found = (each for each in symbols_in(*values) if isinstance(each, Estimate))
    return sorted(found, key=lambda each: (each.name, each.serial))


def as_observed(value: Any) -> Any:
    return (
        substitute(value, {each: each.observed for each in estimates_in(value)}) if isinstance(value, Node) else value
    )


def plain(value: Number, what: str) -> float:
    need_numbers(what, value)
    assert not isinstance(value, Formula)
    return to_float(value)
