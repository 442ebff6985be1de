"""What is known of a column apart from its scores: its name, its price, and how its floats are to be read."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, cast

from bayesdsl.symbolic.formula import Number, Relation, Truth, any_of, compare, total
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, as_read, as_typed


class DetectionLimit(NamedTuple):
    """Scores known only to lie beyond `edge`: below it if `side` is -1, and above it if 1. They all tie."""

    side: int
    edge: float
    is_strict: bool

    @property
    def stand_in(self) -> float:
        """The score that they are given, which passes just the cuts that they are known to."""
        return math.nextafter(self.edge, self.side * math.inf) if self.is_strict else self.edge

    def _takes_the_edge(self, strict: bool) -> bool:
        return self.is_strict or strict != (self.side > 0)

    def settles(self, cut: Number, strict: bool) -> Truth:
        """Whether they are known to lie on one side of a cut."""
        relation = cast(Relation, ("<" if self.side > 0 else ">") + ("=" if self._takes_the_edge(strict) else ""))
        return any_of([compare(relation, cut, as_typed(self.edge)), compare("==", cut, self.side * math.inf)])

    def leaves_in_doubt(self, cut: Any, strict: bool) -> Any:
        """The opposite, for a float or an array. A cut at the stand-in, which only we can make, is in no doubt."""
        beyond = (cut - self.stand_in) * self.side
        return (abs(cut) < math.inf) & ((beyond > 0) if self._takes_the_edge(strict) else (beyond >= 0))

    def __str__(self) -> str:
        return f"{'>' if self.side > 0 else '<'}{'' if self.is_strict else '='}{written(as_typed(self.edge))}"


class Measurement(NamedTuple):
    """What was measured. The columns made from it, such as its reversal and its bands, have the same gaps."""

    name: str
    place: int = 0  # In its file.
    note: str = ""
    levels: tuple[str, ...] = ()  # The names of the scores 1, 2, 3 and so on.
    prices: tuple[tuple[str, Number], ...] = ()  # Of each priced scale that it is worked out from.
    sitting: tuple[Hashable, ...] = ()  # A mark for each time that it is a retest.
    limits: tuple[DetectionLimit, ...] = ()
    exactly: Callable[[float], Real] = as_read  # The number that a float stands for.
    tolerance: float = 0  # If its scores were rounded on the way, those this close tie.
    made_from: frozenset[str] = frozenset()
    other_columns: Callable[[], Iterable[Any]] = tuple  # Those of its file, which may explain its gaps.

    @property
    def names(self) -> frozenset[str]:
        return self.made_from | {self.name}

    @property
    def price(self) -> Number:
        return total(price for _, price in self.prices)

    def named(self, name: str, price: Number) -> Measurement:
        return self._replace(name=name, made_from=self.names, prices=((name, price),) if price != 0 else ())

    def negated(self) -> Measurement:
        limits = tuple(DetectionLimit(-side, -edge, is_strict) for side, edge, is_strict in self.limits)
        return self._replace(limits=limits, exactly=lambda score: -self.exactly(-score))
