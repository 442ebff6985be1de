"""Whether the counts behind a verdict settle it."""

from collections.abc import Callable, Sequence
from itertools import product

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.model.provenance import Counted, Provenance, chosen_among
from bayesdsl.model.statistics.estimates import estimates_in, plain
from bayesdsl.model.statistics.intervals import simultaneous
from bayesdsl.symbolic.formula import Number, has_unknowns, ranges_in, substitute

# Given whether counts are to be estimates. The verdict is that all of these are above 0.
Margins = Callable[[bool], Sequence[Number]]


def _is_open(margins: Sequence[Number], level: float, is_met_at_0: bool) -> bool:
    lowers = []
    from bayesdsl.model.statistics import inference

    for margin in margins:
        lower, upper = inference.interval(margin, level)[:2] if estimates_in(margin) else [plain(margin, "this")] * 2
        if upper <= 0 and not (is_met_at_0 and upper == 0):
            return False
        lowers.append(lower)
    return not all(lower >= 0 if is_met_at_0 else lower > 0 for lower in lowers)


def rests_on_counts(provenance: Provenance, margins: Margins) -> bool:
    """And on no unknowns, so that there is a verdict to doubt."""
    with provenance.apart() as traces:
        return not has_unknowns(*margins(False)) and Counted() in traces


def doubt(
    provenance: Provenance, margins: Margins, question: str = "this", cuts: int = 1, is_met_at_0: bool = False
) -> str:
    """A sentence if the 95% intervals allow either verdict, at any corner of the ranges, or cannot be found."""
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
        corners = (dict(zip(ranges, corner, strict=True)) for corner in product(*(each.domain for each in ranges)))
        if not any(_is_open([substitute(each, corner) for each in sampled], level, is_met_at_0) for corner in corners):
            return ""
    except BayesError as error:
        return f"This rests on counts, and whether they settle {question} is not known: {error.message}. "
    where = " everywhere in the ranges" if ranges else ""
    choice = ", which allow for the choice that was made," if options > 1 else ""
    evidence = "counts" if all(each.is_from_counts for each in estimates_in(*sampled)) else "evidence"
    return f"The {evidence} cannot settle {question}{where}: the 95% intervals{choice} allow either verdict. "
