"""What the solver found, in words: solutions and optima."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from bayesdsl import limits, solver
from bayesdsl.answers import Amount, Answer, AnswerKind, Inline, Math, Paragraph, Stretch, equation, lead, phrase, say
from bayesdsl.model.measures import PLAIN, Style
from bayesdsl.model.population import BASE_RATE
from bayesdsl.reports.phrases import amount, joined
from bayesdsl.solver.results import Case, Interval, Optimum, Solution
from bayesdsl.symbolic.formula import (
    Formula,
    Number,
    Relation,
    Symbol,
    Truth,
    any_of,
    compare,
    divide,
    exchanged,
    has_unknowns,
    negate,
    product,
    symbols_in,
)
from bayesdsl.symbolic.named_roots import names_for_roots, polynomial_of
from bayesdsl.symbolic.printing import spread_out
from bayesdsl.symbolic.scalars import INF, ONE, Real, is_infinite


def intervals_parts(intervals: Sequence[Interval], variable: Symbol, style: Style = PLAIN) -> list[Inline]:
    if len(intervals) > 2 and all(each.is_point and not each.above for each in intervals):
        first, *others = intervals
        return joined([[Stretch(first, variable.name, style)], *([Amount(x.lower, style, True)] for x in others)], ", ")
    separator = "; or " if any(each.above for each in intervals) else ", or "
    return joined((interval_parts(each, variable, style) for each in intervals), separator)


def interval_parts(interval: Interval, variable: Symbol, style: Style = PLAIN) -> list[Inline]:
    second = intervals_parts(interval.above.intervals, interval.above.variable, style) if interval.above else []
    return [Stretch(interval, variable.name, style), *([" and ", *second] if second else [])]


def interval_record(interval: Interval) -> dict[str, object]:
    record: dict[str, object] = dict(zip(Interval._fields[:4], interval, strict=False))
    if stack := interval.above:
        record["second"] = {"variable": stack.variable.name, "intervals": list(map(interval_record, stack.intervals))}
    return record


def _odds_of(share: Number) -> Number:
    """A quotient keeps its top, which is the way round that is positive."""
    top, bottom = share.args if isinstance(share, Formula) and share.op == "/" else (share, ONE)
    odds = solver.tidy(divide(top, bottom - top))
    # With both signs changed, odds that grow without limit would come out as minus infinity.
    factor = solver.tidy(divide(odds.args[0], top)) if isinstance(odds, Formula) and odds.op == "/" else ONE
    return divide(top, solver.tidy(bottom - top)) if isinstance(factor, Fraction | float) and factor < 0 else odds


def in_odds(interval: Interval) -> Truth | None:
    """An interval of P as a condition on P/Q, where that is the shorter."""
    if interval.above or interval.is_point or not has_unknowns(*interval.ends()):
        return None
    odds = divide(BASE_RATE, 1 - BASE_RATE)
    lower, upper = (-INF if x == 0 else INF if x == 1 else _odds_of(x) for x in interval.ends())
    condition = interval._replace(lower=lower, upper=upper).contains(odds)
    if is_infinite(upper) or is_infinite(lower):
        relation, bound = (">", lower) if is_infinite(upper) else ("<", upper)
        relation = cast(Relation, relation + "=" if interval[2 + is_infinite(lower)] else relation)
        is_inverse = isinstance(bound, Formula) and bound.op == "/" and not symbols_in(bound.args[0])
        sides = (
            (product([odds, *spread_out(bound.args[1], "*")]), bound.args[0])
            if isinstance(bound, Formula) and is_inverse
            else (odds, bound)
        )
        condition = compare(relation, *sides)
    ends = (end for end in (lower, upper) if not is_infinite(end))
    return condition if sum(map(solver.length, ends)) < 0.8 * sum(map(solver.length, interval.ends())) else None


def _lines(case: Case, variable: Symbol, style: Style) -> Iterator[Paragraph]:
    opening: list[Inline] = [] if case.when is True else ["if ", Math(case.when), ": "]
    pieces = [[each] for each in case.intervals] if case.intervals[0].above else [list(case.intervals)]
    for piece in pieces:
        yield equation(opening, intervals_parts(piece, variable, style))
    if variable is BASE_RATE and len(case.intervals) == 1 and (odds := in_odds(case.intervals[0])):
        yield equation("in odds: ", Math(odds))


def with_roots_named(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Each root that has no short spelling gets a letter, and a line that says what it is."""

    def values(part: Inline) -> list[object]:
        return (
            [*part.interval.ends()]
            if isinstance(part, Stretch)
            else [part.value]
            if isinstance(part, Math | Amount)
            else []
        )

    names = names_for_roots(*(value for each in paragraphs for part in each.parts for value in values(part)))

    def named(part: Inline) -> Inline:
        if isinstance(part, Stretch):
            lower, upper = (exchanged(end, names) for end in part.interval[:2])
            return part._replace(interval=part.interval._replace(lower=lower, upper=upper))
        return part._replace(value=exchanged(part.value, names)) if isinstance(part, Math | Amount) else part

    template = "Here {} is the one root between {} and {} of {}."
    meanings = (
        phrase(template, name.name, *(Math(exchanged(x, names)) for x in (*root.args[:2], polynomial_of(root, name))))
        for root, name in names.items()
    )
    return [*(each._replace(parts=list(map(named, each.parts))) for each in paragraphs), *map(say, meanings)]


def solution_paragraphs(solution: Solution, subject: str, style: Style = PLAIN) -> list[Paragraph]:
    """`subject` is the start of a sentence, such as "T is useful"."""
    variable = solution.variable
    if not solution.cases:
        return [lead(f"{subject} for no {variable.name}.")]
    when, intervals = solution.cases[0]
    lines = [line for case in solution.cases for line in _lines(case, variable, style)]
    if when is True and not (intervals[0].above and len(intervals) > 1):
        return with_roots_named([lead(f"{subject} for ", list(lines[0].parts), "."), *lines[1:]])
    covered = any_of([negate(solution.assuming), *(case.when for case in solution.cases)])
    is_covered = when is True or (len(solution.cases) > 1 and solver.is_proved(covered))
    return with_roots_named([lead(f"{subject} for:"), *lines, *([] if is_covered else [equation("otherwise none")])])


def solution_facts(solution: Solution) -> dict[str, object]:
    cases = [
        {"when": None if when is True else when, "intervals": list(map(interval_record, intervals))}
        for when, intervals in solution.in_full
    ]
    return {"variable": solution.variable.name, "cases": cases}


def over_ranges(solution: Solution) -> list[Paragraph]:
    """Where the ends of a solution are formulas in ranges, how far they can move."""
    if [(case.when, len(case.intervals)) for case in solution.cases] != [(True, 1)] or solution.cases[0].intervals[
        0
    ].above:
        return []
    ends = zip(("lower", "upper"), solution.cases[0].intervals[0][:2], strict=True)
    moving: list[list[Inline]] = [
        [f"the {word} end is ", amount(end, exact=True)]
        for word, end in ends
        if isinstance(end, Formula) and not has_unknowns(end)
    ]
    return [say("Over the ranges, ", joined(moving, ", and "), ".")] if moving else []


def solution_report(solution: Solution, condition: str) -> Answer:
    blocks = [*solution_paragraphs(solution, f"{condition} holds"), *over_ranges(solution)]
    return Answer(AnswerKind.SOLUTION, blocks, solution_facts(solution), solution)


class Search(NamedTuple):
    """What was optimised. For a single cut, `meaning_of_end` says what one past every score amounts to."""

    objective: str
    variable: Symbol
    direction: int
    is_its_own_objective: bool
    is_a_cut: bool
    meaning_of_end: Callable[[Real], str] | None

    def places_in_words(self, best: Optimum) -> list[Inline]:
        def in_words(place: Interval, variable: Symbol = self.variable) -> list[Inline]:
            if not (self.is_a_cut and place.is_one_point):
                return interval_parts(place, variable)
            # A rounded score would be another cut, so a cut is given just as it was observed.
            parts: list[Inline] = [f"{variable.name} = ", Math(place.lower)]
            if place.above:
                return [*parts, ", ", *in_words(place.above.intervals[0], place.above.variable)]
            is_past = self.meaning_of_end and is_infinite(place.lower)
            return [
                *parts,
                f" ({self.meaning_of_end(cast(Real, place.lower))})" if self.meaning_of_end and is_past else "",
            ]

        named, others = best.places[: limits.PLACES_NAMED], len(best.places) - limits.PLACES_NAMED
        rest = f", and at {others:,} more, which --format json lists" if others > 0 else ""
        return [*joined(map(in_words, named), " and at "), rest]

    def in_words(self, best: Optimum) -> list[Inline]:
        most, value = "greatest" if self.direction > 0 else "least", Amount(solver.tidy(best.best), exact=True)
        joint = ", at " if best.attained else " towards "
        where = [] if self.is_its_own_objective else [joint, *self.places_in_words(best)]
        if best.attained:
            return phrase("The {} {} is {}{}.", most, self.objective, value, where)
        template = "{} has no {} value: it approaches {}{}, which is not attained."
        return phrase(template, self.objective, most, value, where)


def _facts(best: Optimum) -> dict[str, object]:
    points = [place.ends()[::2] if place.above else place.lower for place in best.places if place.is_one_point]
    stretches = [interval_record(place) for place in best.places if not place.is_one_point]
    when = None if best.when is True else best.when
    return {"when": when, "best": best.best, "attained": best.attained, "at": points, "intervals": stretches}


def optimum_report(search: Search, optima: Sequence[Optimum]) -> Answer:
    name = search.variable.name
    if not optima:
        nothing = lead(f"No {name} meets the condition and gives {search.objective} a value.")
        facts: dict[str, object] = {
            "variable": name,
            "when": None,
            "best": None,
            "attained": False,
            "at": [],
            "intervals": [],
        }
        return Answer(AnswerKind.OPTIMUM, [nothing], facts)
    if optima[0].when is True:
        blocks = [lead(search.in_words(optima[0]))]
    else:
        cases = [equation("if ", Math(each.when), ": ", search.in_words(each)) for each in optima]
        blocks = [lead(f"The answer depends on the unknowns. Outside these cases no {name} qualifies."), *cases]
    blocks = with_roots_named(blocks)
    if len(optima) > 1:
        return Answer(AnswerKind.OPTIMA, blocks, {"variable": name, "cases": list(map(_facts, optima))}, optima)
    return Answer(AnswerKind.OPTIMUM, blocks, {"variable": name} | _facts(optima[0]), optima[0].best)
