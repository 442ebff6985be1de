"""Which option is cheapest over which base rates. Every option's cost is a straight line in P.

The lower envelope is found by the method of Eisner and Severance, which asks for the cheapest option about twice for
each piece of the answer. Source: "Offer curves", in the manual of HAEO, after Eisner and Severance (1976),
doi:10.1145/321978.321982.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from bayesdsl import progress
from bayesdsl.errors import BayesError
from bayesdsl.symbolic.formula import Formula, Number, need_numbers
from bayesdsl.symbolic.scalars import ONE, ZERO, Undefined, as_typed, is_approximate


class Exact:
    """Turns numbers into fractions, and remembers whether any was only an approximation."""

    def __init__(self, task: str) -> None:
        self.task = task
        self.rounded = False

    def __call__(self, value: Number) -> Fraction:
        if isinstance(value, Undefined):
            raise BayesError(f"{self.task} met a value that is undefined: {value.reason}")
        need_numbers(self.task, value)
        assert not isinstance(value, Formula)
        self.rounded |= is_approximate(value)
        return as_typed(value)

    def shown(self, value: Fraction) -> Number:
        return float(value) if self.rounded and value not in (0, 1) else value


class Option[Choice](NamedTuple):
    among_positives: Fraction
    among_negatives: Fraction
    choice: Choice

    def cost(self, prevalence: Fraction) -> Fraction:
        return prevalence * self.among_positives + (1 - prevalence) * self.among_negatives


def envelope[Choice](
    cheapest_at: Callable[[Fraction], Option[Choice]],
) -> list[tuple[Fraction, Fraction, Option[Choice]]]:
    """Where two cheapest lines cross, either nothing is cheaper, or what is splits the problem in two."""
    pieces: list[tuple[Fraction, Fraction, Option[Choice]]] = []

    def keep(start: Fraction, end: Fraction, option: Option[Choice]) -> None:
        if pieces and pieces[-1][2][:2] == option[:2]:
            start, _, option = pieces.pop()
        if start < end:
            pieces.append((start, end, option))

    pending = [(ZERO, cheapest_at(ZERO), ONE, cheapest_at(ONE))]
    while pending:
        start, left, end, right = pending.pop()
        progress.report("following the base rate", float(start))
        at_zero, at_one = left.cost(ZERO) - right.cost(ZERO), left.cost(ONE) - right.cost(ONE)
        crossing = end if at_zero == at_one else at_zero / (at_zero - at_one)
        middle = cheapest_at(crossing) if start < crossing < end else left
        if middle.cost(crossing) < left.cost(crossing):
            pending += [(crossing, middle, end, right), (start, left, crossing, middle)]
        else:
            keep(start, crossing, left)
            keep(crossing, end, right)
    return pieces
