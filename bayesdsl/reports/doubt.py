"""Whether the counts behind a verdict settle it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.provenance import Counted, Provenance, chosen_among
from bayesdsl.model.statistics.estimates import as_observed, estimates_in, plain
from bayesdsl.model.statistics.intervals import simultaneous
from bayesdsl.symbolic.bisection import boundary
from bayesdsl.symbolic.formula import Number, Symbol, has_unknowns, minimum, ranges_in, substitute
from bayesdsl.symbolic.scalars import Real, as_typed, is_infinite, to_float

# Given whether counts are to be estimates. The verdict is that all of these are above 0.
Margins = Callable[[bool], Sequence[Number]]


def _is_open(margins: Sequence[Number], level: float, is_met_at_0: bool) -> bool:
    from bayesdsl.model.statistics import inference

    def is_met(end: float) -> bool:
        return end >= 0 if is_met_at_0 else end > 0

    in_doubt = []
    for margin in margins:
        lower, upper = inference.interval(margin, level)[:2] if estimates_in(margin) else [plain(margin, "this")] * 2
        if not is_met(upper):
            return False
        in_doubt += [] if is_met(lower) else [margin]
    if len(in_doubt) < 2 or all(is_met(_observed(each)) for each in in_doubt):
        return bool(in_doubt)
    return is_met(inference.interval(reduce(minimum, in_doubt), level).upper)  # Each may hold, but never all at once.


def _observed(margin: Number) -> float:
    return to_float(as_observed(margin))


def _places_to_try(margins: Sequence[Number], ranges: Sequence[Symbol]) -> Iterator[dict[Symbol, Real]]:
    """The corners, and each place on an edge at which another margin becomes the least, since the least peaks there."""
    corners = [dict(zip(ranges, corner, strict=True)) for corner in product(*(each.domain for each in ranges))]
    yield from corners
    observed = list(map(as_observed, margins))

    def least_at(place: Mapping[Symbol, Real]) -> int:
        return min(range(len(observed)), key=lambda at: to_float(substitute(observed[at], place)))

    def turn(start: dict[Symbol, Real], moving: Symbol) -> dict[Symbol, Real]:
        first, ends = least_at(start), map(float, moving.domain)
        return start | {moving: as_typed(boundary(lambda x: least_at(start | {moving: x}) == first, *ends))}

    for start, moving in product(corners, ranges):
        is_an_edge = start[moving] == moving.domain.lower and not any(map(is_infinite, moving.domain))
        if is_an_edge and least_at(start) != least_at(start | {moving: moving.domain.upper}):
            yield turn(start, moving)


def rests_on_counts(provenance: Provenance, margins: Margins) -> bool:
    """And on no unknowns, so that there is a verdict to doubt."""
    with provenance.apart() as traces:
        return not has_unknowns(*margins(False)) and Counted() in traces


def doubt(
    provenance: Provenance, margins: Margins, question: str = "this", cuts: int = 1, is_met_at_0: bool = False
) -> str:
    """A sentence if the 95% intervals allow either verdict, anywhere in the ranges, or cannot be found."""
    if not rests_on_counts(provenance, margins):
        return ""
    try:
        with provenance.apart():
            sampled = margins(True)
        if not estimates_in(*sampled):
            return ""
        options = chosen_among(provenance.traces, cuts)
        ranges, level = ranges_in(*sampled), simultaneous(0.95, options)
        limits.DOUBTED_RANGES.check(len(ranges))
        places = _places_to_try(sampled, ranges)
        if not any(_is_open([substitute(each, place) for each in sampled], level, is_met_at_0) for place in places):
            return ""
    except BayesError as error:
        return f"This rests on counts, and whether they settle {question} is not known: {error.message}. "
    where = " everywhere in the ranges" if ranges else ""
    choice = ", which allow for the choice that was made," if options > 1 else ""
    evidence = "counts" if all(each.is_from_counts for each in estimates_in(*sampled)) else "evidence"
    return f"The {evidence} cannot settle {question}{where}: the 95% intervals{choice} allow either verdict. "
