"""From the fields of `scale` to a scale."""

from collections.abc import Sequence
from fractions import Fraction

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.expressions.declared_tests import price_of
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.environment import Definition
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import LIST, SCALE, TEXT, Kind
from bayesdsl.model.samples.columns import Edge
from bayesdsl.model.scales.parametric import NormalCurves, ParametricScale, PowerLaw
from bayesdsl.model.scales.scale import Normal, Scale
from bayesdsl.symbolic.formula import REALS, Domain
from bayesdsl.symbolic.scalars import ZERO, Real, is_infinite

_CLASSES = ("positives", "negatives")
_EDGES = {"bands": Edge.LOWER, "upper_edges": Edge.UPPER, "scores": None, "levels": None}
_VALIDITIES = Domain(ZERO, Fraction(999, 1000))
_CURVE: Kind[Normal] = Kind("normal(mean, sd), or else a field bands= or scores=,", (Normal,))


def declared_scale(definition: Definition, scope: Scope) -> Scale:
    name, fields = definition.name, Fields.of(definition.written, scope)
    if "score" in fields:
        return _of_scores(name, fields)
    if "power" in fields:
        fields.only(["power", "cost"], "beside power=")
        node = fields.given["power"].value
        k = checks.positive(scope, checks.named_within(scope, node, f"{name}.power", REALS), "power", node.span)
        return ParametricScale(name, PowerLaw(name, k, price_of(name, fields)))
    if "validity" in fields:
        from bayesdsl.model.scales.validity import ValidityCurves

        fields.only(["validity", "cost"], "beside validity=")
        validity = checks.named_within(scope, fields.given["validity"].value, f"{name}.validity", _VALIDITIES)
        if scope.subgroups:
            raise BayesError("a validity is that of one population, and says nothing of a mixture's subgroups")
        return ParametricScale(
            name, ValidityCurves(name, validity, ScopedSituation(scope).prevalence, price_of(name, fields))
        )
    for layout in _EDGES:
        if layout in fields:
            fields.only([layout, *_CLASSES, "cost"], f"beside {layout}=")
            return _table(name, layout, fields)
    return ParametricScale(
        name, NormalCurves(name, [fields.evaluate(each, _CURVE) for each in _CLASSES], price_of(name, fields))
    )


def _of_scores(name: str, fields: Fields) -> Scale:
    from bayesdsl.model.scales.empirical import EmpiricalScale

    fields.only(["score", "levels", "cost"], "beside score=")
    if not isinstance(scale := fields.evaluate("score", SCALE), EmpiricalScale):
        raise BayesError(f"score takes observed scores, and {scale.name} is a pair of curves", "to rename it, use let")
    price = price_of(name, fields)
    is_priced = "cost" in fields or price != 0
    return scale.named(name, price if is_priced else None, _levels(fields) if "levels" in fields else ())


def _levels(fields: Fields) -> tuple[str, ...]:
    span = fields.given["levels"].value.span
    levels = tuple(TEXT.check(each, span) for each in fields.evaluate("levels", LIST).values)
    if len({each.strip().casefold() for each in levels}) < len(levels):
        raise BayesError("a level is listed twice", "each stands once", span)
    return levels


def _table(name: str, layout: str, fields: Fields) -> Scale:
    from bayesdsl.model.samples.tables import tabled
    from bayesdsl.model.scales.empirical import EmpiricalScale

    levels = _levels(fields) if layout == "levels" else ()
    points: Sequence[Real] = (
        fields.numbers(layout) if layout != "levels" else [Fraction(at + 1) for at in range(len(levels))]
    )
    frequencies = [fields.numbers(each) for each in _CLASSES]
    for word, counts in zip(_CLASSES, frequencies, strict=True):
        span = fields.given[word].span
        if len(counts) != len(points):
            raise BayesError(
                f"{word} has {len(counts)} numbers, but {layout} has {len(points)}", "give one for each", span
            )
        if any(count < 0 or is_infinite(count) for count in counts) or not any(map(any, frequencies)):
            raise BayesError(f"{word} must be finite counts, none negative, and the table cannot be empty", span=span)
    tables, price = fields.scope.environment.tables, price_of(name, fields)
    key = (fields.span, tuple(points), levels, *map(tuple, frequencies), price)
    if key not in tables:
        tables[key] = tabled(name, points, _EDGES[layout], frequencies, price, levels)
    column = fields.scope.view(tables[key].sample)(tables[key])
    return EmpiricalScale(name, lambda: column)
