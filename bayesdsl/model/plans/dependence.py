"""Declared dependence between tests: a pair's covariances, or a group's shared normal factor."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

from bayesdsl.errors import BayesError, Undecided, listed
from bayesdsl.model.bivariate_normal import both_pass
from bayesdsl.model.plans.covariances import Member, Pair, value_in_words
from bayesdsl.model.plans.decision_diagram import Level, expanded, names_of
from bayesdsl.model.plans.events import Event, Result, every, opposite, replaced
from bayesdsl.model.plans.instruments import RatedTest, Sitting, Spread
from bayesdsl.model.plans.situation import Dependence, Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CLASSES, POSITIVES
from bayesdsl.model.statistics.estimates import as_observed, estimates_in
from bayesdsl.symbolic import multilinear
from bayesdsl.symbolic.formula import (
    UNIT,
    Function,
    Multivariate,
    Number,
    Symbol,
    product,
    symbol,
    symbols_in,
    total,
)
from bayesdsl.symbolic.functions import phi, z
from bayesdsl.symbolic.scalars import HALF, ONE, ZERO, Real, Scalar, to_float


def member(test: Test) -> Member:
    for plan, when in ((test.event, True), (opposite(test.event), False)):
        if isinstance(plan, Result):
            return Member(test.name, plan, when)
    raise BayesError(f"dependence is between single tests, and {test.name} is a combination", "name its parts")


def check(dependence: Dependence, situation: Situation) -> None:
    members = list(map(member, dependence.members))
    if len({(each.result.instrument.family, each.result.sitting) for each in members}) < len(members):
        raise BayesError(
            "these are not separate tests: their joint rates are already known",
            "cuts on one scale, and columns of one file, are counted jointly",
        )
    if dependence.covariances:
        for among in CLASSES:
            list(Pair(members, dependence.covariances, situation).patterns(among))


def grouped(sittings: Sequence[Sitting], situation: Situation) -> list[Level]:
    """Merge the sittings that a declared dependence joins. A retest of a whole group keeps its dependence."""
    declared = [(dependence, member(test)) for dependence in situation.dependences for test in dependence.members]
    declared.sort(key=lambda each: -len(each[1].result.sitting))
    found: dict[Hashable, tuple[Dependence | None, list[tuple[Sitting, Member | None]]]] = {}
    for sitting in sittings:
        result = sitting.results[0]
        for dependence, each in declared:
            marks = len(each.result.sitting)
            is_same_test = each.result.instrument.family == result.instrument.family
            if is_same_test and result.sitting[:marks] == each.result.sitting:
                found.setdefault((id(dependence), result.sitting[marks:]), (dependence, []))[1].append((sitting, each))
                break
        else:
            found[sitting] = (None, [(sitting, None)])
    groups: list[Level] = []
    seen: set[int] = set()
    for joining, present in sorted(found.values(), key=lambda each: len(each[1][0][0].results[0].sitting)):
        if joining and id(joining) in seen:
            names, apart = listed(test.name for test in joining.members), names_of(each for each, _ in present)
            situation.provenance.note(
                f"The dependence of {names} covers one sitting, so {listed(apart)} "
                f"{'is' if len(apart) == 1 else 'are'} taken as independent of the others"
                + (", and as dependent on each other." if len(present) > 1 else ".")
            )
        seen.add(id(joining))
        if joining and joining.covariances and len(present) == 1 and situation.sampling:
            groups.append(_as_part_of_its_study(*present[0], joining, joining.covariances, situation))
            continue
        if joining is None or len(present) == 1 or joining.correlation == 0:
            groups += [sitting for sitting, _ in present]
            continue
        members = [_in_sitting(each, sitting) for sitting, each in present if each]
        if joining.covariances:
            groups.append(Pair(members, joining.covariances, situation))
        else:
            groups.append(_SharedFactor(members, joining.correlation or ZERO, situation))
    return groups


def _as_part_of_its_study(
    sitting: Sitting,
    declared: Member | None,
    dependence: Dependence,
    covariances: tuple[Number, Number],
    situation: Situation,
) -> Level:
    """A test by itself, or its retest, must be drawn from the same table as a plan that uses both."""
    result, *others = sitting.results
    assert declared is not None
    if others or (result.instrument.key, result.reading) != (declared.result.instrument.key, declared.result.reading):
        return sitting
    members = [x._replace(result=result) if x == declared else x for x in map(member, dependence.members)]
    pair = Pair(members, covariances, situation)
    if not any(map(pair.study_size, CLASSES)):
        return sitting
    pair.results = sitting.results
    return pair


def _in_sitting(declared: Member, sitting: Sitting) -> Member:
    if [result.reading for result in sitting.results] != [declared.result.reading]:
        raise BayesError(
            f"dependence is declared for {declared.name}, and says nothing of {sitting.results[-1].label}",
            "declare it for the cut that you use, and use no other cut on that scale",
        )
    return declared._replace(result=sitting.results[0])


class _GivenFactor(NamedTuple):
    """One member, with its chance of a positive result at each value of the shared factor."""

    results: Sequence[Result]
    chances: Any

    def spread(self, event: Event, among: int) -> Spread:
        yes, no = (replaced(event, {self.results[0]: outcome}) for outcome in (True, False))
        return {yes: self.chances + (1 - self.chances)} if yes == no else {yes: self.chances, no: 1 - self.chances}


class _OverTheFactor(Multivariate):
    """The chance that an event comes to `left`, from the correlation and the members' rates.

    This is a one-factor Gaussian copula (Li, 2000, as the manual of copula-core gives it). Given the factor, the
    members are independent. It is averaged out by the trapezoid rule, whose error falls faster than any power of
    its step.
    """

    name, values = "joint_rate", UNIT

    def __init__(self, members: Sequence[Member], event: Event, left: Event) -> None:
        self.members = members
        self.event = event
        self.left = left

    def of_arrays(self, *xs: Any) -> Any:
        import numpy as np

        correlation, *rates = (np.asarray(x, float)[..., None] for x in xs)
        shared, own = np.sqrt(correlation), np.sqrt(1 - correlation)
        thresholds = [z.of_array(np.clip(rate, 0, 1)) for rate in rates]
        is_single = all(np.ndim(x) == 0 for x in xs)  # Draws need fewer digits, and so a coarser rule.
        narrowest = float((own / np.sqrt(own**2 + len(rates) * correlation)).min())
        factor = np.linspace(-10, 10, 1 + int(100 / narrowest)) if is_single else np.arange(-7, 7, narrowest)
        weights, total = np.exp(-(factor**2) / 2) / np.exp(-(factor**2) / 2).sum(), 0
        for run in np.array_split(np.arange(len(factor)), 1 if is_single else len(factor)):
            spread: dict[Event, Any] = {self.event: weights[run]}
            for each, threshold in zip(self.members, thresholds, strict=True):
                chances = phi.of_array((threshold + shared * factor[run]) / own * (1 if each.when else -1))
                spread = expanded(spread, _GivenFactor([each.result], chances), POSITIVES)
            total += spread[self.left].sum(axis=-1)
        return np.minimum(total, 1.0)


class _Orthant(Function):
    """The chance that tests with these rates are all positive. It rises with their correlation (Slepian, 1962)."""

    name, domain, values = "joint_rate", UNIT, UNIT

    def __init__(self, rates: Sequence[Real]) -> None:
        self.constants = rates
        members = [Member("", Result(RatedTest(place, (ONE, ONE)), None, ""), True) for place in range(len(rates))]
        self._integral = _OverTheFactor(members, every(*(each.result for each in members)), True)

    def of_number(self, x: Real) -> Scalar:
        return (
            math.prod(self.constants) if x == 0 else float(self._integral.of_arrays(*map(float, (x, *self.constants))))
        )

    def of_array(self, x: Any) -> Any:
        import numpy as np

        places, back = np.unique(np.round(x, 17), return_inverse=True)
        return np.array([_remembered_chance(self, place) for place in places.tolist()])[back].reshape(np.shape(x))


@lru_cache(maxsize=10_000)
def _remembered_chance(orthant: _Orthant, correlation: float) -> float:
    return to_float(orthant.of_number(correlation))


_orthant = lru_cache(maxsize=1000)(_Orthant)


class _SharedFactor:
    def __init__(self, members: Sequence[Member], correlation: Number, situation: Situation) -> None:
        self.members = members
        self.results: Sequence[Result] = [each.result for each in members]
        self.correlation = correlation
        self.situation = situation

    def spread(self, event: Event, among: int) -> Spread:
        names = listed(each.name for each in self.members)
        rates = [each.rate(among, self.situation) for each in self.members]
        if symbols_in(*map(as_observed, rates)):
            raise Undecided(
                f"a shared correlation needs plain numbers for the rates of {names}",
                "use sweep, or declare a pair's covariances with cov1= and cov2=",
            )
        correlation = value_in_words(self.correlation)
        self.situation.provenance.note(f"{names} share one normal factor, with a correlation of {correlation}.")
        letters = [symbol(str(place), UNIT) for place in range(len(rates))]
        is_moving = bool(symbols_in(as_observed(self.correlation))) and not estimates_in(*rates)
        ends: dict[Event, Any] = {event: ONE}
        for each, letter in zip(self.members, letters, strict=True):
            chance = letter if is_moving else HALF
            ends = expanded(ends, _GivenFactor([each.result], chance if each.when else 1 - chance), among)
        if not is_moving:
            return {left: _OverTheFactor(self.members, event, left)(self.correlation, *rates) for left in ends}
        return {
            left: self._by_orthants(chance, dict(zip(letters, rates, strict=True))) for left, chance in ends.items()
        }

    def _by_orthants(self, if_independent: Number, rates: dict[Symbol, Number]) -> Number:
        """By inclusion and exclusion, any chance is a sum of chances that several tests are all positive."""
        if (terms := multilinear.polynomial(if_independent)) is None:
            raise Undecided("an unknown correlation can join only a few tests", "use sweep")

        def all_positive(letters: frozenset[Symbol]) -> Number:
            own = [cast(Real, rate) for letter, rate in rates.items() if letter in letters and rate != 1]
            if len(own) < 2 or 0 in own:
                return product(own)
            return both_pass(self.correlation, *own) if len(own) == 2 else _orthant(tuple(own))(self.correlation)

        return total(each * all_positive(letters) for letters, each in terms.items())
