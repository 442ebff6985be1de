"""The joint distribution of a strategy's results, among positives or among negatives."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from bayesdsl import limits
from bayesdsl.errors import BayesError, listed
from bayesdsl.model.plans.decision_diagram import Diagram, Level, names_of, sittings
from bayesdsl.model.plans.events import Event, results_in
from bayesdsl.model.plans.instruments import Sitting
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.population import CLASSES
from bayesdsl.model.provenance import Note, Traces
from bayesdsl.symbolic.formula import Number


class _Independence(Note):
    """It is said once, in whatever order the tests are given."""

    def __init__(self, text: str, tests: frozenset[str], has_dependence: bool) -> None:
        super().__init__(text)
        self.tests = tests
        self.has_dependence = has_dependence

    @property
    def key(self) -> Hashable:
        return self.tests, self.has_dependence


class Joint:
    """`ends` are the events that the strategy ends in."""

    def __init__(self, ends: Sequence[Event], situation: Situation) -> None:
        self.situation = situation
        self._ends, self._results = ends, frozenset(results_in(*ends))
        self.sittings = sittings(ends, situation)
        self.tests = [sitting for sitting in self.sittings if sitting.instrument.is_test]
        self.levels: Sequence[Level] = self.sittings
        self._chances: dict[tuple[Event, int], tuple[Number, Traces]] = {}
        self._check_families()
        # For an interval even one test may be part of a pair's table.
        if (len(self.tests) > 1 or situation.sampling) and situation.dependences and situation.free_events is None:
            from bayesdsl.model.plans.dependence import grouped

            self.levels = grouped(self.sittings, situation)
        self._diagrams = [Diagram(self.levels, among, situation.provenance) for among in CLASSES]

    def _check_families(self) -> None:
        first: dict[Hashable, Sitting] = {}
        for sitting in self.tests:
            result = sitting.results[0]
            if (earlier := first.setdefault((result.instrument.family, result.sitting), sitting)) is sitting:
                continue
            for each in (earlier, sitting):
                each.instrument.check_beside_its_family()
            other = earlier.results[0]
            if other.label == result.label:
                raise BayesError(
                    f"{result.label} appears with two sets of rates, but one name is one result",
                    f"for a second, independent result write retest({result.label})",
                )
            raise BayesError(
                f"{other.label} and {result.label} rest on the same results, but their joint rates are not known",
                "combine cuts on one scale, or on the data's own columns; retest(...) is a fresh result",
            )

    @property
    def has_dependence(self) -> bool:
        return len(self.levels) < len(self.sittings)

    @cached_property
    def independence(self) -> Note | None:
        """The assumption that joins the tests, if there are several."""
        names = names_of(self.levels)
        if len(names) < 2:
            return None
        tests = listed(names) if len(names) <= limits.TESTS_NAMED else "The tests"
        tests = "Apart from the declared dependence, the tests" if self.has_dependence else tests
        words = f"{tests} are assumed independent among positives and among negatives."
        return _Independence(words, frozenset(names), self.has_dependence)

    def chance(self, event: Event, among: int) -> Number:
        provenance = self.situation.provenance
        if (event, among) not in self._chances:
            with provenance.apart() as traces:
                self._chances[event, among] = self._worked_out(event, among), traces
        chance, traces = self._chances[event, among]
        provenance.traces.update(traces)
        return chance

    def _worked_out(self, event: Event, among: int) -> Number:
        if not self._results.issuperset(results_in(event)):  # A result may decide who gets a test, and change no end.
            return Joint([*self._ends, event], self.situation).chance(event, among)
        if self.situation.free_events is not None:
            from bayesdsl.model.plans.frechet import free_chance

            if (free := free_chance(event, among, self.situation)) is not None:
                return free
        elif self.independence:
            self.situation.provenance.leave(self.independence)
        return self._diagrams[among].chance(event)
