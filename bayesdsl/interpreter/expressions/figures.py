"""What each field of `test` says about its rates."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import CELLS, Fields
from bayesdsl.interpreter.scopes.overrides import RATE_FIELDS
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.model.population import POSITIVES, nobody
from bayesdsl.model.provenance import Counted, Input, IntervalNote
from bayesdsl.model.statistics.rates import Count, Rate
from bayesdsl.symbolic.formula import NON_NEGATIVE, UNIT, Number, divide
from bayesdsl.syntax.ast import Chain, Field


class Claim(NamedTuple):
    """What a field says about p1, p2, lr_positive or lr_negative."""

    about: str
    value: Number
    field: Field
    as_given: tuple[str, Number]  # The field's own quantity, and its value.

    @property
    def is_a_ratio(self) -> bool:
        return self.about not in RATE_FIELDS


def counted(scope: Scope, count: Count, identity: object, among: int = POSITIVES) -> Number:
    scope.provenance.leave(Counted())
    if not count.size:
        return nobody(among)
    return Rate.counted(count, identity) if scope.mode.sampling else Fraction(*count)


def note_if_exact(scope: Scope, figures: Sequence[Number]) -> None:
    mode = scope.mode
    if mode.sampling and not (mode.planned or mode.is_in_a_dependence) and Fraction in map(type, figures):
        text = "A test's figure with no counts or interval is taken as exact, so its own error is not allowed for."
        scope.provenance.leave(IntervalNote(text))


def count_from(names: Sequence[str], cells: Mapping[str, int]) -> Count:
    """From any two of the flagged, the others and their total."""
    hit, other, whole = names
    size = cells[whole] if whole in cells else cells[hit] + cells[other]
    if max(cells.values()) > size:
        raise BayesError(f"{next(iter(cells))} is {max(cells.values())}, which is more than all {size} {whole}")
    return Count(cells[hit] if hit in cells else size - cells[other], size)


def share_in(name: str, fields: Fields, field: str) -> Number:
    given = fields.given[field]
    is_an_estimate = not (isinstance(given.value, Chain) and given.value.level == "range")
    label = field if field in ("p1", "p2") and not is_an_estimate else given.key.span.text
    return checks.named_within(fields.scope, given.value, f"{name}.{label}", UNIT)


def _odds(share: Number) -> Number:
    return divide(share, 1 - share)


def claims_in(name: str, fields: Fields) -> Iterator[Claim]:
    for among, names in enumerate(CELLS):
        if any(each in fields for each in names):
            cells, about = fields.two_of(*names), ("p1", "p2")[among]
            cell = fields.given[cells[0]]
            rate = counted(fields.scope, count_from(names, {x: fields.whole(x) for x in cells}), cell.span, among)
            fields.scope.provenance.leave(Input(f"{name}.{about}", rate))
            yield Claim(about, rate, cell, (about, rate))
    for field, (among, flipped) in RATE_FIELDS.items():
        if field in fields:
            value = share_in(name, fields, field)
            yield Claim(("p1", "p2")[among], 1 - value if flipped else value, fields.given[field], (field, value))
    for about in ("lr_positive", "lr_negative"):
        if given := fields.given.get(about):
            value = checks.named_number(fields.scope, given.value, f"{name}.{about}", domain=NON_NEGATIVE)
            value = checks.within(fields.scope, value, NON_NEGATIVE, about, given.span, finite=False)
            yield Claim(about, value, given, (about, value))
    for about, field in (("lr_positive", "ppv"), ("lr_negative", "npv")):
        if field in fields:
            if "sample_P" not in fields:
                hint = "add sample_P=, the share of positives in that study"
                raise BayesError(f"{field} belongs to the study that measured it", hint, fields.given[field].span)
            value = share_in(name, fields, field)
            posterior = _odds(value if field == "ppv" else 1 - value)
            yield Claim(
                about, divide(posterior, _odds(share_in(name, fields, "sample_P"))), fields.given[field], (field, value)
            )
