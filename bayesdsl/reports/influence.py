"""`influence`: how far each estimate and range moves a value, when it alone goes across its interval."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from bayesdsl import solver
from bayesdsl.answers import Amount, Answer, AnswerKind, Forest, Inline, Table, Whisker, lead, phrase, say
from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.provenance import Input
from bayesdsl.model.statistics.estimates import Estimate, estimates_in
from bayesdsl.reports.phrases import DEPENDS, outcome
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import (
    Condition,
    Domain,
    Number,
    Ranged,
    Symbol,
    Truth,
    need_numbers,
    substitute,
    symbol_of,
    symbols_in,
)
from bayesdsl.symbolic.scalars import Real, Scalar, as_typed, is_infinite, to_float


class _Asked(NamedTuple):
    value: Number
    verdict: Truth
    centres: Mapping[Symbol, Real]
    level: float


class _Effect(NamedTuple):
    name: str
    own: Range | None  # None for several estimates that move together.
    reach: Range
    can_turn: bool

    @property
    def width(self) -> float:
        lower, upper = (to_float(cast(Scalar, end)) for end in self.reach)
        return 0.0 if not lower < upper else upper - lower


def _centre(each: Symbol) -> Real:
    if isinstance(each, Estimate):
        return each.observed
    if any(map(is_infinite, each.domain)):
        raise BayesError(f"{each.name} has no middle to hold it at while the others move", "give it two finite ends")
    return (each.domain.lower + each.domain.upper) / 2


def _ends(each: Symbol, level: float) -> Range:
    found = each.interval(level, None) if isinstance(each, Estimate) else None
    return Range(*(found or each.domain)[:2])


def _effect(each: Symbol, name: str, asked: _Asked) -> _Effect:
    value, verdict, centres, level = asked
    own = _ends(each, level)
    lower, upper = (round(as_typed(cast(Real, end)), 12) for end in own)
    alone = {**centres, each: symbol_of(Ranged, name, Domain(lower, upper)) if lower < upper else lower}
    try:
        reach, can_turn = solver.range_of(substitute(value, alone)), outcome(substitute(verdict, alone)) is DEPENDS
    except Undecided:  # No bounds can be proved through a correlation, but an estimate has its interval.
        if not isinstance(each, Estimate):
            raise
        return _joint_effect([each], name, asked)._replace(own=own)
    if isinstance(each, Estimate):
        reach = Range(*(float(end) if isinstance(end, Fraction) else end for end in reach))
    return _Effect(name, own, reach, can_turn)


def _joint_effect(group: Sequence[Symbol], name: str, asked: _Asked) -> _Effect:
    """Moving one total of a table while the others stay would leave cells with fewer than no people."""
    from bayesdsl.model.statistics import inference

    others = {each: centre for each, centre in asked.centres.items() if each not in group}
    value, verdict = substitute(asked.value, others), substitute(asked.verdict, others)
    reach = Range(*inference.interval(value, asked.level)[:2]) if estimates_in(value) else Range(value, value)
    can_turn = isinstance(verdict, Condition) and abs(inference.posterior_chance(verdict) - 0.5) < asked.level / 2
    return _Effect(name, None, reach, can_turn)


def _effects(asked: _Asked, named: Sequence[Input]) -> list[_Effect]:
    names = {each.value: each.name for each in reversed(named)}
    groups: dict[Hashable, list[Symbol]] = {}
    for each in asked.centres:
        groups.setdefault(each.source if isinstance(each, Estimate) and each.people else each, []).append(each)
    effects = []
    for group in groups.values():
        first, *others = dict.fromkeys(names.get(each, each.name) for each in group)
        name = f"the sample behind {first}" if others else first
        effects.append(_joint_effect(group, name, asked) if len(group) > 1 else _effect(group[0], name, asked))
    alike = Counter(each.name for each in effects)
    effects = [
        each._replace(name=f"{each.name} {group[0].name}") if alike[each.name] > 1 else each
        for each, group in zip(effects, groups.values(), strict=True)
    ]
    return sorted(effects, key=lambda effect: -effect.width)


def influence_report(
    label: str, value: Number, verdict: Truth, named: Sequence[Input], level: float, as_a_picture: bool
) -> Answer:
    """`verdict` is the condition that an input may turn. `level` is that which gives 95% in truth."""
    inputs = symbols_in(value)
    need_numbers("influence", *(each for each in inputs if not isinstance(each, Estimate | Ranged)))
    if not inputs:
        hint = "give counts, as in 49 of 89, an interval, as in 89% (81% to 94%), or a range, as in .1 to .2"
        raise BayesError(f"{label} rests on no estimate or range", hint)
    centres = {each: _centre(each) for each in symbols_in(value, verdict)}  # Some may move the verdict alone.
    effects = _effects(_Asked(value, verdict, centres, level), named)
    centre, turning = substitute(value, centres), [each.name for each in effects if each.can_turn]
    rows: list[list[Inline | None]] = [
        [x.name, x.own and Amount(x.own), Amount(x.reach), "yes" if x.can_turn else None] for x in effects
    ]
    headers = ["Input", "Its interval", label, *(["Can turn the verdict"] if isinstance(verdict, Condition) else [])]
    table = Table("influence", headers, [row[: len(headers)] for row in rows])
    turns = (
        f"{listed(turning)} can turn the verdict{'' if len(turning) == 1 else ', each'} by itself."
        if turning
        else "No one input turns the verdict by itself, though several together may."
    )
    opening = lead(
        phrase("{} is {}, and hangs most on {}. ", label, Amount(centre), effects[0].name),
        turns if isinstance(verdict, Condition) else "",
    )
    closing = say("Each goes alone across its range or its 95% interval, with the others at their points or middles.")
    facts = {
        "value": centre,
        "inputs": [{"name": x.name, "interval": x.own, "range": x.reach, "turns": x.can_turn} for x in effects],
    }
    if not as_a_picture:
        return Answer(AnswerKind.INFLUENCE, [opening, table, closing], facts)
    bars = [
        (
            x.name + (" *" if x.can_turn else ""),
            [Whisker(*(to_float(cast(Scalar, y)) for y in (x.reach.lower, centre, x.reach.upper)))],
        )
        for x in effects
    ]
    picture = Forest(
        f"What {label} hangs on" + (" (* can turn the verdict)" if turning else ""), [label], bars, as_bars=True
    )
    return Answer(AnswerKind.PLOT, [picture])
