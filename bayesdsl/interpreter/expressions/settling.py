"""From the figures that a test is declared by to its two rates, with the uncertainty that they carry."""

from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from itertools import chain

from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.expressions.figures import Claim, claims_in, counted, note_if_exact, share_in
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import CELLS, Fields
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import IntervalNote
from bayesdsl.model.statistics.estimates import as_observed, estimates_in
from bayesdsl.model.statistics.rates import Count, count_behind
from bayesdsl.symbolic.formula import UNIT, Number, absolute, compare, divide, pick
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import HALF, INF, ONE, ZERO
from bayesdsl.syntax.ast import Field

_HAIR = Fraction(1, 10**11)


_OF_UNKNOWN_CORRELATION = IntervalNote(
    "Intervals allow for any correlation between two figures from one study. "
    "Its counts, or its sensitivity and specificity, would give narrower ones."
)


def _as_one_table(name: str, fields: Fields, p1: Number, p2: Number) -> tuple[Number, Number] | None:
    """Predictive values and `sample_P` that are counts from one fourfold table give that table's own two counts."""
    if "sample_P" not in fields:
        return None
    share, a, b = map(as_observed, (share_in(name, fields, "sample_P"), p1, p2))
    if not (isinstance(share, Fraction) and isinstance(a, Fraction) and isinstance(b, Fraction)):
        return None
    called = share * a + (1 - share) * b
    # The share of the whole study that each field is counted on.
    bases = {
        "p1": share,
        "q1": share,
        "p2": 1 - share,
        "q2": 1 - share,
        "ppv": called,
        "npv": 1 - called,
        "sample_P": ONE,
    }
    counts = {field: count_behind(share_in(name, fields, field)) for field in bases if field in fields}
    sizes = {count.size / bases[field] for field, count in counts.items() if count and bases[field]}
    cells = [size * each for size in sizes for each in (share * a, share, (1 - share) * b, 1 - share)]
    if len(sizes) != 1 or any(cell.denominator > 1 for cell in cells):
        return None
    first, second = (
        counted(fields.scope, Count(*map(int, cells[2 * among :][:2])), (fields.span, among)) for among in CLASSES
    )
    return first, second


def _tie_together(claims: Sequence[Claim], fields: Fields) -> None:
    """A ratio or a predictive value rests on both classes, so it shares people with any other figure of its study."""
    match [estimates_in(claim.as_given[1]) for claim in claims]:
        case [[first], [second]] if first is not second:
            second.partner = first
            fields.scope.provenance.leave(_OF_UNKNOWN_CORRELATION)


def _estimates_first(claims: list[Claim], name: str, fields: Fields) -> list[Claim]:
    """A bare figure is taken as exact, so it must not take the place of one that says how uncertain it is."""
    if len(claims) <= 2:
        return claims
    counting = copy(fields)
    counting.scope = fields.scope.counting
    with fields.scope.provenance.apart():
        bare = {claim.field.span for claim in claims_in(name, counting) if not estimates_in(claim.value)}
    is_enough = len({claim.about for claim in claims if claim.field.span not in bare}) > 1
    return sorted(claims, key=lambda claim: claim.field.span in bare) if is_enough else claims


def _from_ratios(name: str, fields: Fields, used: Sequence[Claim]) -> tuple[Number, Number]:
    p1, p2 = _solved({claim.about: claim.value for claim in used})
    sources = listed(claim.field.span.text for claim in used)
    if p1 is None or p2 is None:
        hint = "add a rate, or the other ratio"
        raise BayesError(f"{sources} alone does not settle the test's rates", hint, fields.span)

    def impossible() -> BayesError:
        hint = "check them against the source"
        return BayesError(f"{sources} do not settle a pair of rates from 0 to 1", hint, fields.span)

    for rate in (p1, p2):
        checks.require(fields.scope, compare(">=", rate * (1 - rate), ZERO), impossible)
    if fields.scope.mode.sampling and (table := _as_one_table(name, fields, p1, p2)):
        return table
    note_if_exact(fields.scope, [each.as_given[1] for each in used])
    _tie_together(used, fields)
    if _are_both_estimates(*(each.value if each.is_a_ratio else ZERO for each in used)):
        return p1, p2
    return checks.kept_within(p1, UNIT), checks.kept_within(p2, UNIT)


def rates_in(name: str, fields: Fields, for_an_interval: bool = True) -> tuple[Number | None, Number | None]:
    """Any two independent fields settle both rates, and any others must agree with them."""
    claims = _estimates_first(list(claims_in(name, fields)), name, fields)
    used = [claim for claim in claims if claim is next(first for first in claims if first.about == claim.about)][:2]
    is_from_ratios = any(each.is_a_ratio for each in used)
    rates = _from_ratios(name, fields, used) if is_from_ratios else _solved({x.about: x.value for x in used})
    if not (others := [claim for claim in claims if claim not in used]):
        return rates
    fitted = _in_agreement(name, fields, [*used, *others], *rates)
    # Moving rates that were solved from a ratio would move its interval too.
    is_distorted = fitted != rates and any(each.is_a_ratio and estimates_in(each.value) for each in used)
    is_set_aside = any(estimates_in(x.value) for x in others) and not all(estimates_in(x.value) for x in used)
    if for_an_interval and (is_distorted or is_set_aside):
        hint = "give the counts, or the intervals of the sensitivity and the specificity, or only two figures"
        raise BayesError(f"the figures of {name} do not say how uncertain its two rates are", hint, fields.span)
    return fitted


def _in_agreement(
    name: str, fields: Fields, claims: Sequence[Claim], p1: Number | None, p2: Number | None
) -> tuple[Number | None, Number | None]:
    from bayesdsl.interpreter.expressions.agreement import Printed, check_agreement, rates_that_fit
    from bayesdsl.syntax.published import rounding_of

    def printed(about: str, value: Number, field: Field) -> Printed:
        is_a_cell = field.key.span.text.casefold() in chain(*CELLS)
        is_exact = is_a_cell or (not about.startswith("lr_") and field.value.span.text in ("0", "1"))
        return Printed(about, as_observed(value), ZERO if is_exact else rounding_of(field.value), field)

    figures = [printed(*claim.as_given, claim.field) for claim in claims]
    if "sample_P" in fields:
        figures.insert(0, printed("sample_P", share_in(name, fields, "sample_P"), fields.given["sample_P"]))
    first, second = (HALF if each is None else as_observed(each) for each in (p1, p2))
    share = figures[0].value if "sample_P" in fields else HALF
    check_agreement(figures, first, second, share)
    if p1 is None or p2 is None or (fitting := rates_that_fit(figures, first, second, share)) == (first, second):
        return p1, p2
    fields.scope.provenance.note(
        f"To fit all its figures within their rounding, {name} is taken to have a sensitivity of "
        f"{percent(fitting[0], 6)} and a specificity of {percent(1 - fitting[1], 6)}."
    )
    return checks.kept_within(p1 + (fitting[0] - first), UNIT), checks.kept_within(p2 + (fitting[1] - second), UNIT)


def _are_both_estimates(a: Number, b: Number) -> bool:
    """Of two ratios, which were also seen on opposite sides of 1."""
    return bool(estimates_in(a) and estimates_in(b)) and as_observed(compare("<", (a - 1) * (b - 1), ZERO)) is True


def _as_some_test(a: Number, b: Number) -> tuple[Number, Number]:
    """No test has both its ratios on one side of 1. In such a draw the nearer goes to 1, and the other stays.

    It stops a hair short, so that the other is not 0/0 and the test does not count as valid.
    """
    is_possible = compare("<", (a - 1) * (b - 1), ZERO)
    a_is_nearer = compare("<", absolute(a - 1) * (b + 1), absolute(b - 1) * (a + 1))
    moved_a, moved_b = (1 + _HAIR * divide(other - 1, other + 1) for other in (b, a))
    return pick(is_possible, a, pick(a_is_nearer, moved_a, a)), pick(is_possible, b, pick(a_is_nearer, b, moved_b))


def _solved(known: dict[str, Number]) -> tuple[Number | None, Number | None]:
    p1, p2, positive, negative = map(known.get, ("p1", "p2", "lr_positive", "lr_negative"))
    if positive is not None and negative is not None:
        if _are_both_estimates(positive, negative):
            positive, negative = _as_some_test(positive, negative)
        p2 = divide(1 - negative, positive - negative)
        return 1 - negative if positive == INF else positive * p2, p2
    if positive is not None:
        return positive * p2 if p2 is not None else p1, divide(p1, positive) if p1 is not None else p2
    if negative is not None:
        return 1 - negative * (1 - p2) if p2 is not None else p1, 1 - divide(1 - p1, negative) if p1 is not None else p2
    return p1, p2
