"""Splitting the space of the parameters into regions, and knowing which regions exist."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice

from bayesdsl import limits
from bayesdsl.errors import Undecided
from bayesdsl.solver.cad import polynomials, roots
from bayesdsl.solver.cad.cells import Cell, Line
from bayesdsl.solver.cad.evaluator import Evaluator
from bayesdsl.solver.cad.exact_line import ExactLine
from bayesdsl.solver.cad.parametric_line import Contradiction, ParametricLine
from bayesdsl.solver.cad.polynomials import Poly
from bayesdsl.solver.cad.quantities import Ratio
from bayesdsl.solver.cad.space import SAMPLES, Factor, Space, samples_in
from bayesdsl.symbolic.formula import ANY_SIGN, Condition, Truth, all_of

Facts = dict[Factor, frozenset[int]]  # A region: the signs that each of some factors may have.
SignOf = Callable[[Factor], int]
_Key = frozenset[tuple[Factor, frozenset[int]]]


class _TooHard(Exception):
    pass


def narrowed(facts: Facts, more: Facts) -> Facts:
    return facts | {factor: signs & facts.get(factor, signs) for factor, signs in more.items()}


class Regions:
    """Effort is counted in terms of polynomials, not in seconds, so that every machine gives the same answer."""

    def __init__(self, space: Space, effort: int = limits.EFFORT_IN_ALL) -> None:
        self._most_effort = effort
        self.space = space
        self._assumed: Facts = {}
        self._known: dict[_Key, bool | None] = {}
        self._ways_in: dict[_Key, tuple[int, Facts]] = {}
        self._near_samples: dict[_Key, tuple[int, dict[int, Fraction]]] = {}
        self._effort = 0
        self._deadline: int | None = None

    def assume(self, condition: Truth) -> Truth:
        """Leave out all that breaks the comparisons that come down to one factor's sign. Returns the rest."""
        parts = condition.args if isinstance(condition, Condition) and condition.op == "and" else [condition]
        rest = all_of([part for part in parts if not self._is_taken(part)])
        for group in _independent_groups(self._assumed):
            self.space.sample_within(group)
        return rest

    def _is_taken(self, part: Truth) -> bool:
        asked: list[Factor] = []

        def holds_with(given: int) -> bool:
            def sign_of(factor: Factor) -> int:
                if len(factor.signs) == 1:
                    return min(factor.signs)
                asked.append(factor)
                return given

            return Evaluator(self.space, sign_of).holds(part)

        signs = frozenset(filter(holds_with, ANY_SIGN))
        if len(set(asked)) != 1:
            return False
        self._assumed = narrowed(self._assumed, {asked[0]: signs})
        return True

    def explore[Result](
        self, decide: Callable[[SignOf], Result], within: Facts | None = None
    ) -> Iterator[tuple[Facts, Result]]:
        """Call `decide` once for each combination of the signs that it asks about."""
        pending = [dict(within or {})]
        for _ in range(limits.REGIONS):
            if not pending:
                return
            facts = pending.pop()
            try:
                result = decide(self._forking(facts, pending))
            except Contradiction:
                continue
            yield facts, result
        raise Undecided(f"the answer falls into more than {limits.REGIONS} cases")

    def _forking(self, facts: Facts, pending: list[Facts]) -> SignOf:
        settled: dict[Factor, int] = {}

        def sign_of(factor: Factor) -> int:
            if factor not in settled:
                if not (possible := self.possible_signs(factor, facts)):
                    raise Contradiction
                settled[factor], *others = possible
                pending.extend(facts | {factor: frozenset([other])} for other in reversed(others))
                if others:
                    facts[factor] = frozenset([settled[factor]])
            return settled[factor]

        return sign_of

    def possible_signs(self, factor: Factor, facts: Facts) -> list[int]:
        self._spend(len(factor.poly))
        allowed: list[int] = [
            each for each in (1, -1, 0) if each in factor.signs and each in facts.get(factor, factor.signs)
        ]
        if len(allowed) <= 1:
            return allowed
        return [each for each in allowed if self.exists(facts | {factor: frozenset([each])}) is not False]

    def is_negative(self, facts: Facts, factor: Factor) -> bool:
        """As far as can be seen, which is enough for choosing how to write it."""
        if seen := samples_in(narrowed(self._assumed, facts)):
            return bool(seen & factor.samples[-1]) and not seen & factor.samples[1]
        return max(self.possible_signs(factor, facts), default=1) <= 0

    def exists(self, facts: Facts) -> bool | None:
        """Whether any point satisfies the facts, or None if that could not be settled."""
        if self._deadline is None:  # Inside an elimination, the assumptions are already among the facts.
            facts = narrowed(self._assumed, facts)
        if not all(signs & factor.signs for factor, signs in facts.items()):
            return False
        answer: bool | None = True
        for group in _independent_groups(facts):
            key = frozenset(group.items())
            if key not in self._known:
                self._known[key] = bool(samples_in(group)) or self._settle(group)
            if self._known[key] is False:
                return False
            answer = answer and self._known[key]
        return answer

    def _spend(self, effort: int) -> None:
        if self._deadline is not None:
            self._effort += effort
            if self._effort > self._deadline:
                raise _TooHard

    def _settle(self, facts: Facts) -> bool | None:
        if self._deadline is not None:
            return self._eliminate(facts)
        if self._is_met_near_a_sample(facts):
            return True
        self._deadline = min(self._effort + limits.EFFORT_PER_REGION, self._most_effort)
        try:
            return self._eliminate(facts)
        except _TooHard:
            return None
        finally:
            self._deadline = None

    def _is_met_near_a_sample(self, facts: Facts) -> bool:
        """No sample point lies on an equation's surface, but moving one unknown often takes one there."""
        unknowns = _unknowns_in(facts)
        mask = samples_in({factor: signs for factor, signs in facts.items() if signs != {0}})
        if len(unknowns) < 4 or list(facts.values()).count(frozenset([0])) != 1:
            return False
        index = min(unknowns, key=lambda each: _awkwardness(each, facts))
        for bit in islice((bit for bit in range(SAMPLES) if mask >> bit & 1), limits.SAMPLES_MOVED):
            point = {each: self.space.sample_column(each)[0][bit] for each in unknowns}
            if _first_cell(ExactLine(self.space, index), facts, point):
                self._near_samples[frozenset(facts.items())] = index, point
                return True
        return False

    def _eliminate(self, facts: Facts) -> bool | None:
        """Solve for one unknown, which leaves the same question in the others."""
        self._spend(sum(len(factor.poly) ** 2 for factor in facts) // 8)
        unknowns = _unknowns_in(facts)
        if len(unknowns) == 1:
            self._ways_in[frozenset(facts.items())] = min(unknowns), {}
            return _first_cell(ExactLine(self.space, min(unknowns)), facts) is not None
        for index in sorted(unknowns, key=lambda each: _awkwardness(each, facts))[:2]:
            try:
                return self._eliminate_one(index, facts)
            except Undecided:
                continue
        return None

    def _eliminate_one(self, index: int, facts: Facts) -> bool | None:
        own = {factor: signs for factor, signs in facts.items() if index in factor.degrees}
        others = {factor: signs for factor, signs in facts.items() if factor not in own}
        answer: bool | None = False
        if self.exists(others) is False:
            return False
        for region, cell in self.explore(
            lambda signs: _first_cell(ParametricLine(self.space, index, signs), own), others
        ):
            found = cell is not None and self.exists(region)
            if found:
                self._ways_in[frozenset(facts.items())] = index, region
                return True
            answer = None if found is None else answer
        return answer

    def example(self, facts: Facts) -> dict[int, Fraction] | None:
        """A value for every generator, in a region that exists. None if the point that was found is irrational."""
        point = {index: self.space.sample_column(index)[0][0] for index in range(len(self.space.atoms))}
        for group in _independent_groups(facts):
            unknowns = _unknowns_in(group)
            if mask := samples_in(group):
                point |= {index: self.space.sample_column(index)[0][mask.bit_length() - 1] for index in unknowns}
                continue
            rest: dict[int, Fraction] | None
            if (key := frozenset(group.items())) in self._near_samples:
                index, rest = self._near_samples[key]
            else:
                index, region = self._ways_in[key]
                rest = self.example(region)
            cell = rest and _first_cell(ExactLine(self.space, index), group, rest)
            if not rest or not cell or (cell.is_point and not isinstance(cell.lower, Fraction)):
                return None
            rest[index] = cell.lower if cell.is_point else roots.between(cell.lower, cell.upper)
            point |= {each: rest[each] for each in unknowns}
        return point


def _unknowns_in(facts: Facts) -> set[int]:
    return {index for factor in facts for index in factor.degrees}


def _independent_groups(facts: Facts) -> list[Facts]:
    groups: list[tuple[set[int], Facts]] = []
    for factor, signs in facts.items():
        unknowns, group = set(factor.degrees), {factor: signs}
        for other in [each for each in groups if each[0] & unknowns]:
            groups.remove(other)
            unknowns, group = unknowns | other[0], other[1] | group
        groups.append((unknowns, group))
    return [group for _, group in groups]


def _awkwardness(index: int, facts: Facts) -> tuple[int, ...]:
    degrees = [factor.degrees[index] for factor in facts if index in factor.degrees]
    pinned = any(signs == {0} and factor.degrees.get(index) == 1 for factor, signs in facts.items())
    return not pinned, max(degrees), len(degrees), index


def _first_cell(line: Line, facts: Facts, others: dict[int, Fraction] | None = None) -> Cell | None:
    """The first cell that satisfies the facts, with values put in for the other unknowns if they are given."""
    ordered = sorted(facts.items(), key=lambda fact: fact[1] != {0})
    wanted = [(Ratio.of(line.space, _put_in(factor.poly, line.index, others)), signs) for factor, signs in ordered]

    def satisfied(evaluator: Evaluator) -> bool:
        return all(evaluator.sign(value) in signs for value, signs in wanted)

    return next((cell for cell, found in line.walk(satisfied) if found), None)


def _put_in(poly: Poly, kept: int, values: dict[int, Fraction] | None) -> Poly:
    """A positive multiple of the polynomial with numbers in place of all generators but one."""
    if not values:
        return poly
    degrees = {index: degree for index, degree in polynomials.degrees(poly).items() if index != kept}
    terms: Counter[tuple[int, ...]] = Counter()
    for powers, coefficient in poly.items():
        for index, degree in degrees.items():
            top, bottom = values[index].as_integer_ratio()
            coefficient *= top ** powers[index] * bottom ** (degree - powers[index])
        terms[tuple(power if index == kept else 0 for index, power in enumerate(powers))] += coefficient
    return poly.ring.from_dict(terms)
