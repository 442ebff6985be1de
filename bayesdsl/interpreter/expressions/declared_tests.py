"""From the fields of `test` to a test."""

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.expressions.figures import note_if_exact, share_in
from bayesdsl.interpreter.expressions.settling import rates_in
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Definition, Slot
from bayesdsl.interpreter.scopes.fields import FIELDS, FILE_FIELDS, Fields
from bayesdsl.interpreter.scopes.overrides import rate_slot
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import lettered
from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import RatedTest, RateSymbol
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import NEGATIVES, POSITIVES
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.model.statistics.rates import Count, count_behind, sample_share
from bayesdsl.model.vocabulary import Declaration
from bayesdsl.symbolic.formula import NON_NEGATIVE, Number, absolute, compare
from bayesdsl.symbolic.scalars import ZERO, Undefined
from bayesdsl.syntax.ast import StatementKind

_INLINE_FIELDS = [spec.name for spec in FIELDS[StatementKind.TEST] if spec.name not in (*FILE_FIELDS, "id")]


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
            rates = rates_in(name, in_counts, for_an_interval=False)
        counts = [Count(0, 0) if isinstance(each, Undefined) else each and count_behind(each) for each in rates]
        if isinstance(counts[0], Count) and isinstance(counts[1], Count):
            return sample_share(counts[0].size, counts[1].size, fields.span, sampling)
        return share_in(name, fields, "sample_P") if "sample_P" in fields else None

    p1, p2 = rates_in(name, fields)
    if field := fields.given.get("sample_P"):
        from bayesdsl.syntax.published import rounding_of

        gap = as_observed(share_in(name, fields, "sample_P")) - as_observed(share(False) or ZERO)
        if compare(">", absolute(gap), rounding_of(field.value)) is True:
            raise BayesError("sample_P disagrees with the counts", "remove it", field.span)
    rates = rate(POSITIVES, p1), rate(NEGATIVES, p2)
    note_if_exact(scope, [each for each in rates if each not in (0, 1)])
    instrument = RatedTest(name, rates, price_of(name, fields), share)
    return Test.of_result(Result(instrument, None, name))
