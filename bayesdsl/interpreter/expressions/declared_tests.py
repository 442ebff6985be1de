"""From the fields of `test` to its two rates."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Definition, Slot
from bayesdsl.interpreter.scopes.fields import CELLS, FIELDS, FILE_FIELDS, Fields
from bayesdsl.interpreter.scopes.overrides import RATE_FIELDS, rate_slot
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import lettered
from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import RatedTest, RateSymbol
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CLASSES, NEGATIVES, POSITIVES, nobody
from bayesdsl.model.provenance import Counted, Input, IntervalNote
from bayesdsl.model.statistics.estimates import as_observed, estimates_in
from bayesdsl.model.statistics.rates import Count, Rate, count_behind, sample_share
from bayesdsl.model.vocabulary import Declaration
from bayesdsl.symbolic.formula import NON_NEGATIVE, UNIT, Number, absolute, compare, divide, pick
from bayesdsl.symbolic.rounding import percent
from bayesdsl.symbolic.scalars import HALF, INF, ONE, ZERO, Undefined
from bayesdsl.syntax.ast import Chain, Field, StatementKind

_HAIR = Fraction(1, 10**11)
_INLINE_FIELDS = [spec.name for spec in FIELDS[StatementKind.TEST] if spec.name not in (*FILE_FIELDS, "id")]


_OF_UNKNOWN_CORRELATION = IntervalNote(
    "Intervals allow for any correlation between two figures from one study. "
    "Its counts, or its sensitivity and specificity, would give narrower ones."
)


class _Claim(NamedTuple):
    """What a field says about p1, p2, lr_positive or lr_negative."""

    about: str
    value: Number
    field: Field
    as_given: tuple[str, Number]  # The field's own quantity, and its value.


def counted(scope: Scope, count: Count, identity: object, among: int = POSITIVES) -> Number:
    scope.provenance.leave(Counted())
    if not count.size:
        return nobody(among)
    return Rate.counted(count, identity) if scope.mode.sampling else Fraction(*count)


def count_from(names: Sequence[str], cells: Mapping[str, int]) -> Count:
    """From any two of the flagged, the others and their total."""
    hit, other, whole = names
    size = cells[whole] if whole in cells else cells[hit] + cells[other]
    if max(cells.values()) > size:
        raise BayesError(f"{next(iter(cells))} is {max(cells.values())}, which is more than all {size} {whole}")
    return Count(cells[hit] if hit in cells else size - cells[other], size)


def price_of(name: str, fields: Fields) -> Number:
    price = fields.scope.override(Slot(name, "cost"))
    if price is None and "cost" in fields:
        price = checks.named_within(fields.scope, fields.given["cost"].value, f"{name}.cost", NON_NEGATIVE)
    return fields.scope.read(Slot(name, "cost"), price) or ZERO


def declared_test(definition: Definition, scope: Scope) -> Test:
    name, statement = definition.name, definition.written
    fields = Fields.of(statement, scope)
    fields.only(_INLINE_FIELDS, "without file=")
    scope.provenance.leave(Declaration(name, tuple(each.key.span.text for each in statement.fields)))

    def rate(among: int, declared: Number | None) -> Number:
        letter, slot = RateSymbol.named(name, among), rate_slot(name, among)
        value = next(each for each in (scope.override(slot), declared, letter) if each is not None)
        return lettered(scope, letter, scope.read(slot, value))

    def share(sampling: bool) -> Number | None:
        with scope.provenance.apart():
            in_counts = Fields.of(statement, scope.counting)
            rates = _rates(name, in_counts, for_an_interval=False)
        counts = [Count(0, 0) if isinstance(each, Undefined) else each and count_behind(each) for each in rates]
        if isinstance(counts[0], Count) and isinstance(counts[1], Count):
            return sample_share(counts[0].size, counts[1].size, fields.span, sampling)
        return _share(name, fields, "sample_P") if "sample_P" in fields else None

    p1, p2 = _rates(name, fields)
    if field := fields.given.get("sample_P"):
        from bayesdsl.syntax.published import rounding_of

        gap = as_observed(_share(name, fields, "sample_P")) - as_observed(share(False) or ZERO)
        if compare(">", absolute(gap), rounding_of(field.value)) is True:
            raise BayesError("sample_P disagrees with the counts", "remove it", field.span)
    instrument = RatedTest(name, (rate(POSITIVES, p1), rate(NEGATIVES, p2)), price_of(name, fields), share)
    return Test.of_result(Result(instrument, None, name))


def _share(name: str, fields: Fields, field: str) -> Number:
    given = fields.given[field]
    is_an_estimate = not (isinstance(given.value, Chain) and given.value.level == "range")
    label = field if field in ("p1", "p2") and not is_an_estimate else given.key.span.text
    return checks.named_within(fields.scope, given.value, f"{name}.{label}", UNIT)


def _odds(share: Number) -> Number:
    return divide(share, 1 - share)


def _claims(name: str, fields: Fields) -> Iterator[_Claim]:
    for among, names in enumerate(CELLS):
        if any(each in fields for each in names):
            cells, about = fields.two_of(*names), ("p1", "p2")[among]
            cell = fields.given[cells[0]]
            rate = counted(fields.scope, count_from(names, {x: fields.whole(x) for x in cells}), cell.span, among)
            fields.scope.provenance.leave(Input(f"{name}.{about}", rate))
            yield _Claim(about, rate, cell, (about, rate))
    for field, (among, flipped) in RATE_FIELDS.items():
        if field in fields:
            value = _share(name, fields, field)
            yield _Claim(("p1", "p2")[among], 1 - value if flipped else value, fields.given[field], (field, value))
    for about in ("lr_positive", "lr_negative"):
        if given := fields.given.get(about):
            value = checks.named_number(fields.scope, given.value, f"{name}.{about}", domain=NON_NEGATIVE)
            value = checks.within(fields.scope, value, NON_NEGATIVE, about, given.span, finite=False)
            yield _Claim(about, value, given, (about, value))
    for about, field in (("lr_positive", "ppv"), ("lr_negative", "npv")):
        if field in fields:
            if "sample_P" not in fields:
                hint = "add sample_P=, the share of positives in that study"
                raise BayesError(f"{field} belongs to the study that measured it", hint, fields.given[field].span)
            value = _share(name, fields, field)
            posterior = _odds(value if field == "ppv" else 1 - value)
            yield _Claim(
                about, divide(posterior, _odds(_share(name, fields, "sample_P"))), fields.given[field], (field, value)
            )


def _as_one_table(name: str, fields: Fields, p1: Number, p2: Number) -> tuple[Number, Number] | None:
    """Predictive values and `sample_P` that are counts from one fourfold table give that table's own two counts."""
    if "sample_P" not in fields:
        return None
    share, a, b = map(as_observed, (_share(name, fields, "sample_P"), p1, p2))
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
    counts = {field: count_behind(_share(name, fields, field)) for field in bases if field in fields}
    sizes = {count.size / bases[field] for field, count in counts.items() if count and bases[field]}
    cells = [size * each for size in sizes for each in (share * a, share, (1 - share) * b, 1 - share)]
    if len(sizes) != 1 or any(cell.denominator > 1 for cell in cells):
        return None
    first, second = (
        counted(fields.scope, Count(*map(int, cells[2 * among :][:2])), (fields.span, among)) for among in CLASSES
    )
    return first, second


def _tie_together(claims: Sequence[_Claim], fields: Fields) -> None:
    """A ratio or a predictive value rests on both classes, so it shares people with any other figure of its study."""
    match [estimates_in(claim.as_given[1]) for claim in claims]:
        case [[first], [second]] if first is not second:
            second.partner = first
            fields.scope.provenance.leave(_OF_UNKNOWN_CORRELATION)


def _estimates_first(claims: list[_Claim], name: str, fields: Fields) -> list[_Claim]:
    """A bare figure is taken as exact, so it must not take the place of one that says how uncertain it is."""
    if len(claims) <= 2:
        return claims
    counting = copy(fields)
    counting.scope = fields.scope.counting
    with fields.scope.provenance.apart():
        bare = {claim.field.span for claim in _claims(name, counting) if not estimates_in(claim.value)}
    is_enough = len({claim.about for claim in claims if claim.field.span not in bare}) > 1
    return sorted(claims, key=lambda claim: claim.field.span in bare) if is_enough else claims


def _no_interval(name: str, fields: Fields) -> BayesError:
    hint = "give the counts, or the intervals of the sensitivity and the specificity, or only two figures"
    return BayesError(f"the figures of {name} do not say how uncertain its two rates are", hint, fields.span)


def _rates(name: str, fields: Fields, for_an_interval: bool = True) -> tuple[Number | None, Number | None]:
    """Any two independent fields settle both rates, and any others must agree with them."""
    claims = _estimates_first(list(_claims(name, fields)), name, fields)
    used = [claim for claim in claims if claim is next(first for first in claims if first.about == claim.about)][:2]
    p1, p2 = _solved({claim.about: claim.value for claim in used})
    sources = listed(claim.field.span.text for claim in used)
    if any(claim.about not in RATE_FIELDS for claim in used):
        if p1 is None or p2 is None:
            raise BayesError(
                f"{sources} alone does not settle the test's rates", "add a rate, or the other ratio", fields.span
            )

        def impossible() -> BayesError:
            return BayesError(
                f"{sources} do not settle a pair of rates from 0 to 1", "check them against the source", fields.span
            )

        for rate in (p1, p2):
            checks.require(fields.scope, compare(">=", rate * (1 - rate), ZERO), impossible)
        table = _as_one_table(name, fields, p1, p2) if fields.scope.mode.sampling else None
        if table:
            p1, p2 = table
        else:
            _tie_together(used, fields)
            if not _are_both_estimates(*(x.value if x.about not in RATE_FIELDS else ZERO for x in used)):
                p1, p2 = checks.kept_within(p1, UNIT), checks.kept_within(p2, UNIT)
    if len(claims) == len(used):
        return p1, p2
    others = [claim for claim in claims if claim not in used]
    fitted = _in_agreement(name, fields, [*used, *others], p1, p2)
    # Moving rates that were solved from a ratio would move its interval too.
    is_distorted = fitted != (p1, p2) and any(x.about not in RATE_FIELDS and estimates_in(x.value) for x in used)
    is_set_aside = any(estimates_in(x.value) for x in others) and not all(estimates_in(x.value) for x in used)
    if for_an_interval and (is_distorted or is_set_aside):
        raise _no_interval(name, fields)
    return fitted


def _in_agreement(
    name: str, fields: Fields, claims: Sequence[_Claim], p1: Number | None, p2: Number | None
) -> tuple[Number | None, Number | None]:
    from bayesdsl.interpreter.expressions.agreement import Printed, check_agreement, rates_that_fit
    from bayesdsl.syntax.published import rounding_of

    def printed(about: str, value: Number, field: Field) -> Printed:
        is_a_cell = field.key.span.text.casefold() in chain(*CELLS)
        is_exact = is_a_cell or (not about.startswith("lr_") and field.value.span.text in ("0", "1"))
        return Printed(about, as_observed(value), ZERO if is_exact else rounding_of(field.value), field)

    figures = [printed(*claim.as_given, claim.field) for claim in claims]
    if "sample_P" in fields:
        figures.insert(0, printed("sample_P", _share(name, fields, "sample_P"), fields.given["sample_P"]))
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
