"""Turning numbers and conditions into the pieces of an answer."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum

from bayesdsl import solver
from bayesdsl.answers import Amount, Inline
from bayesdsl.errors import Undecided
from bayesdsl.model.measures import MEASURE_NAMED, PLAIN, SHARE, Measure, Style
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.statistics.estimates import ConfidenceInterval
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import Condition, Formula, Number, Truth, has_unknowns, ranges_in, symbols_in, unguarded
from bayesdsl.symbolic.scalars import Undefined
from bayesdsl.symbolic.steps.functions import Place, steps_in


class Depends(Enum):
    """A condition that holds for some values of its ranges, and not for others."""

    DEPENDS = "depends"


DEPENDS = Depends.DEPENDS


def check_printable(value: object) -> None:
    for step in steps_in(Place, value):
        hint = "use cuts, sweep, solve or maximize"
        raise Undecided(f"this moves in steps with {symbols_in(step)[0].name}, so no formula gives it", hint)


def _tidied(value: Number) -> Number:
    check_printable(value)
    return solver.tidy(unguarded(value)[0]) if isinstance(value, Formula) else value


def shown(value: Number) -> Number | Range:
    """A number as an answer gives it: ranges worked out, and formulas as a person would write them."""
    if not isinstance(value, Formula):
        return value
    if not ranges_in(value):
        return _tidied(value)
    lower, upper = map(_tidied, solver.range_of(value))
    return lower if isinstance(lower, Undefined) else Range(lower, upper)


def amount(value: Number, style: Style = PLAIN, exact: bool = False) -> Amount:
    return Amount(shown(value), style, exact)


def base_rate(value: Number) -> Amount:
    return Amount(shown(value), SHARE, is_base_rate=True)


def interval_amount(interval: ConfidenceInterval, style: Style = PLAIN) -> Amount:
    return Amount(Range(interval.lower, interval.upper), style)


def interval_facts(interval: ConfidenceInterval) -> dict[str, object]:
    return {"lower": interval.lower, "upper": interval.upper, "level": interval.level, "method": interval.described}


def outcome(truth: Truth, assuming: Truth = True) -> bool | Depends | Undefined | None:
    """How a condition comes out over all its ranges. None if unknowns matter."""
    if not isinstance(truth, Condition):
        return truth
    if solver.counterexample(truth, assuming) is None:
        return True
    if solver.example(truth, lambda result: result is not False, assuming) is None:
        return False
    if has_unknowns(truth):
        return None
    if solver.example(truth, lambda result: result is True, assuming) is not None:
        return DEPENDS
    is_ever_false = solver.example(truth, lambda result: result is False, assuming) is not None
    return False if is_ever_false else Undefined("it is undefined throughout the range")


def settled(truth: Truth) -> bool | Depends | None:
    """None if it is undefined, rests on unknowns, or could not be decided. A report then claims neither way."""
    with suppress(Undecided):
        result = outcome(truth)
        return None if isinstance(result, Undefined) else result
    return None


def class_names(situation: Situation) -> tuple[str, str]:
    """Each follows a number of people."""
    condition = situation.condition
    return (f"have {condition}", f"do not have {condition}") if condition else ("really positive", "really negative")


def joined(pieces: Iterable[Sequence[Inline]], separator: str) -> list[Inline]:
    return [part for piece in pieces for part in (separator, *piece)][1:]


def bounded(value: Number, style: Style, exact: bool = False) -> Amount | None:
    """None where bounds cannot be proved, so that one such cell does not cost the whole report."""
    with suppress(Undecided):
        return amount(value, style, exact)
    return None


def measured(measure: Measure, use: Performance, exact: bool = False) -> Amount | None:
    with suppress(Undecided):
        return bounded(measure.number(use), measure.style, exact)
    return None


Columns = Mapping[str, str]  # Each header, and the name of the measure under it.
SHARES_OF_A_GROUP = {
    "Of the positives": "p1",
    "Of the negatives": "p2",
    "Of all": "r_p",
    "Chance of being positive": "ppv",
}


def cells(columns: Columns, use: Performance) -> list[Amount | None]:
    return [measured(MEASURE_NAMED[name], use) for name in columns.values()]
