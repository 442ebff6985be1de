"""`validate`: how much a chosen cut's performance will shrink."""

import math
from collections.abc import Sequence

import numpy as np

from bayesdsl.answers import Amount, Answer, AnswerKind, Inline, Table, lead, phrase
from bayesdsl.errors import BayesError
from bayesdsl.model.measures import SHARE
from bayesdsl.model.provenance import Provenance
from bayesdsl.model.statistics.estimates import plain
from bayesdsl.model.validation.bootstrap import Validation
from bayesdsl.reports.solutions import Search
from bayesdsl.solver.results import Optimum, Range
from bayesdsl.symbolic import tolerances


def validation_report(
    search: Search,
    variables: Sequence[str],
    optima: Sequence[Optimum],
    found: Validation,
    is_constrained: bool,
    provenance: Provenance,
) -> Answer:
    apparent = plain(optima[0].best, "validate") if optima else np.nan
    if not np.isfinite([apparent, *found.out_of_bag]).all():
        raise BayesError(
            "the best value is not finite in this sample or in its resamples, so it has no mean",
            "validate a bounded measure, such as youden",
        )
    best, fresh = optima[0], found.expected(apparent, search.direction)
    shrinkage = (
        0.0 if math.isclose(apparent, fresh, rel_tol=tolerances.NO_WIDTH) else (apparent - fresh) * search.direction
    )
    spreads = [(middle, Range(low, high)) for low, middle, high in found.spreads]
    chosen = ["Cut"] if len(variables) == 1 and search.is_a_cut else variables
    spread = Range(*map(float, np.quantile(found.out_of_bag, [0.025, 0.975])))
    still_met = Amount(float(found.still_allowed.mean()), SHARE)
    opening = lead(
        phrase(
            "The best {} in this sample is {}, at {}. ",
            search.objective,
            Amount(best.best),
            search.places_in_words(best),
        ),
        phrase(
            "On new cases, expect {} from {} in this way.",
            Amount(fresh),
            "a cut chosen" if chosen == ["Cut"] else "a choice made",
        ),
        phrase(" The condition held for those left out in {} of resamples.", still_met) if is_constrained else "",
    )
    rows: list[list[Inline | None]] = [
        ["Apparent value", Amount(best.best), None],
        ["Out-of-bag value", Amount(fresh), Amount(spread)],
        ["Shrinkage", Amount(shrinkage), None],
    ]
    for name, (middle, ends) in zip(chosen, spreads, strict=True):
        rows.append([f"{name} chosen (median)", Amount(middle), Amount(ends)])
    if is_constrained:
        rows.append(["Condition still met out of bag", still_met, None])
    skipped = found.resamples - len(found.out_of_bag)
    provenance.note(
        f"From {found.resamples:,} resamples within each class, with seed {found.seed}"
        + (f"; {skipped:,} of them gave no value out of bag" if skipped else "")
        + ". Each chooses on about 63% of the people, and is scored on the rest."
    )
    facts: dict[str, object] = {
        "apparent": best.best,
        "at": [place.coordinates() if place.above else place.lower for place in best.places],
        "out_of_bag": fresh,
    }
    facts |= {"shrinkage": shrinkage, "cut": spreads[0][1], "resamples": found.resamples, "seed": found.seed}
    facts |= {"second_cut": spreads[1][1]} if spreads[1:] else {}
    facts |= {"condition_met": still_met} if is_constrained else {}
    table = Table("validation", ["", "Value", "Middle 95% of resamples"], rows)
    return Answer(AnswerKind.VALIDATION, [opening, table], facts)
