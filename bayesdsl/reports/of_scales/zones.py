"""`zones`: the scores that rule in, those that rule out, and the rest."""

from typing import NamedTuple

from bayesdsl import solver
from bayesdsl.answers import Amount, Answer, AnswerKind, Inline, Table, lead, say
from bayesdsl.model import measures
from bayesdsl.model.measures import SHARE
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Strategy, Test, negation, vote
from bayesdsl.model.plans.wording import as_language
from bayesdsl.model.population import CALL_POSITIVE
from bayesdsl.model.scales.scale import Scale, direction_warning
from bayesdsl.reports.doubt import doubt
from bayesdsl.reports.of_scales.best_cuts import CUT
from bayesdsl.reports.phrases import SHARES_OF_A_GROUP, amount, cells
from bayesdsl.reports.subject import AS_ASKED, View, Views
from bayesdsl.symbolic.formula import Number, Relation, all_of, compare, need_numbers, subtract
from bayesdsl.symbolic.scalars import ZERO, is_infinite

_BELOW: dict[Relation, Relation] = {">=": "<", ">": "<="}


def _has_only_a_far_edge(cut: Number, far: Number) -> bool:
    """As on a scale that runs backwards."""
    return is_infinite(cut) and not is_infinite(far)


class Goal(NamedTuple):
    value: Number
    text: str


class _Side(NamedTuple):
    name: str
    key: str
    is_high: bool
    goal: Goal

    def scores(self, scale: Scale, cut: Number, far: Number) -> Strategy:
        relation = scale.natural_relation if self.is_high else _BELOW[scale.natural_relation]
        parts = [scale.cut(relation, cut), *([] if is_infinite(far) else [negation(scale.cut(relation, far))])]
        parts = parts[-1:] if _has_only_a_far_edge(cut, far) else parts
        return vote(parts, len(parts), len(parts))

    def margin(self, scores: Strategy, situation: Situation) -> Number:
        """How far the zone's predictive value is above its goal."""
        if self.is_high:
            return subtract(measures.ppv(Performance(Test(self.name, scores), situation)), self.goal.value)
        return subtract(measures.npv(Performance(Test(self.name, negation(scores)), situation)), self.goal.value)


class _Zone(NamedTuple):
    """It runs from its `cut` outwards to `far`, which is infinite unless the scores beyond point the other way."""

    cut: Number
    far: Number
    scores: Strategy
    at_edge: Amount


def _widest(scale: Scale, side: _Side, situation: Situation) -> _Zone | None:
    """The widest zone that meets its goal, from the far end of the scores that point its way."""
    if (stretch := scale.pointing(side.is_high, situation)) is None:
        return None
    far = stretch[side.is_high]
    margin = side.margin(side.scores(scale, CUT, far), situation)
    need_numbers("zones", margin, apart_from=CUT)
    inner = compare(">=", CUT, stretch[0]) if side.is_high else compare("<=", CUT, stretch[1])
    if not (
        found := solver.optimise(
            CUT, CUT, all_of([scale.searchable(CUT), inner, compare(">=", margin, ZERO)]), -1 if side.is_high else 1
        )
    ):
        return None
    cut = found[0].best
    inside = (far, not side.is_high) if _has_only_a_far_edge(cut, far) else (cut, side.is_high)
    edge = Performance(Test("", CALL_POSITIVE), situation).with_rates(*scale.likelihoods_beside(*inside))
    return _Zone(cut, far, side.scores(scale, cut, far), amount(measures.ppv(edge), SHARE))


def _doubt(views: Views[Scale], side: _Side, zone: _Zone, cuts: int) -> str:
    def margins(sampling: bool) -> list[Number]:
        scale, situation = views.seen(View(sampling))
        return [side.margin(side.scores(scale, zone.cut, zone.far), situation)]

    return doubt(views.provenance, margins, f"whether that reaches {side.goal.text}", cuts, is_met_at_0=True)


def zones_report(views: Views[Scale], ppv: Goal | None, npv: Goal | None) -> Answer:
    scale, situation = views.seen(AS_ASKED)
    sides = [
        *([_Side("Rule in", "rule_in", True, ppv)] if ppv else []),
        *([_Side("Rule out", "rule_out", False, npv)] if npv else []),
    ]
    found = {side: zone for side in sides if (zone := _widest(scale, side, situation))}
    sentences: list[Inline] = [direction_warning(scale, situation)]
    rows: list[list[Inline | None]] = []
    facts: dict[str, object] = {
        f"rule_{way}{part}": None for way in ("in", "out") for part in ("", "_until", "_edge_chance")
    }
    for side, zone in found.items():
        scores = as_language(zone.scores)
        sentences += [f"{side.name} with {scores}; at its edge the chance of being positive is ", zone.at_edge, ". "]
        sentences.append(_doubt(views, side, zone, scale.distinct_cuts()))
        rows.append([side.name, scores, *cells(SHARES_OF_A_GROUP, Performance(Test("", zone.scores), situation))])
        facts |= {side.key: zone.cut, f"{side.key}_until": zone.far, f"{side.key}_edge_chance": zone.at_edge}
    sentences += [
        f"No zone reaches {x.goal.text} that runs out to the {'highest' if x.is_high else 'lowest'} scores that point "
        "its way. "
        for x in sides
        if x not in found
    ]
    grey = Performance(Test("", vote([zone.scores for zone in found.values()], 0, 0)), situation)
    if grey.called_positive != 0:
        rows.insert(sum(side.is_high for side in found), ["Grey zone", "the rest", *cells(SHARES_OF_A_GROUP, grey)])
    closing = say("A target holds for a zone as a whole. Every score in a zone moves the chance that zone's way.")
    return Answer(
        AnswerKind.ZONES,
        [lead(*sentences), Table("zones", ["Zone", "Scores", *SHARES_OF_A_GROUP], rows), closing],
        facts,
    )
