"""Where an expression is worked out: the environment, with any `at` and `in` laid over it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, cast

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes.environment import Definition, Environment, LastAnswer, Pending, Results, Slot
from bayesdsl.interpreter.scopes.populations import Setting, fields_of, subgroups_of
from bayesdsl.interpreter.scopes.values import Cohorts, Kind, NoEffect, Value
from bayesdsl.model.plans.situation import FreeEvents
from bayesdsl.model.plans.strategies import Subgroups
from bayesdsl.model.provenance import Assumption, Given, Note, Provenance, Trace, Traces
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.model.subgroups import by_subgroup, differs_by_subgroup
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import Formula, Number, Symbol
from bayesdsl.syntax.ast import Expression

if TYPE_CHECKING:
    from bayesdsl.model.samples.columns import Column, Sample
    from bayesdsl.model.samples.parts import Selection


class Mode(NamedTuple):
    sampling: bool = False
    lettered: bool = False  # For derive: declared numbers come out as their letters.
    free_events: FreeEvents | None = None
    at_a_new_site: bool = False  # A review's estimates are then for one more site, and not for its summary.
    planned: int = 0  # How many people a study would count each test on.
    subgroup: Subgroups = ""  # In a mixture, the one whose settings apply. P and measures are still those of the whole,
    is_alone: bool = False  # unless it stands alone, as it does for the fields of a test or a population.
    is_in_a_dependence: bool = False  # Then the rates that it is made from are each drawn by themselves.
    rows: frozenset[Selection] = frozenset()  # The part of each file that `among` and `by` have kept.


BASE_RATE_SLOT, PEOPLE_SLOT = POPULATION_SLOTS = Slot("P"), Slot("N")


class Letter(Trace):
    """A declared number came out as its letter."""

    def __init__(self, symbol: Symbol, value: Number) -> None:
        self.symbol = symbol
        self.value = value


class Read(Assumption):
    """A slot was read, and held unknowns or ranges."""

    def __init__(self, slot: Slot, value: Formula) -> None:
        self.slot = slot
        self.value = value


class Differs(Trace):
    """Something was read for a whole mixture that its subgroups set for themselves. Only a test can do that."""

    def __init__(self, name: str, subgroup: str) -> None:
        self.name = name
        self.subgroup = subgroup


class RowsRead(Trace):
    def __init__(self, part: Sample) -> None:
        self.part = part


class RowsKept(Note):
    def __init__(self, who: str) -> None:
        super().__init__(f"Among {who}.")
        self.who = who


def check_rows_read(parts: Mapping[Sample, Span], traces: Traces) -> None:
    for part, span in parts.items():
        if RowsRead(part) in traces or any(each.part.is_within(part) for each in traces.of(RowsRead)):
            continue
        if any(each.part.root is part.root for each in traces.of(RowsRead)):
            raise NoEffect(f"{span.text} has no effect here, as an inner among takes its place", "remove one", span)
        raise NoEffect(f"{span.text} has no effect here, as nothing else is asked of its rows", "remove it", span)


class Recipe(Pending):
    def __init__(self, work_out: Callable[[Scope], Value]) -> None:
        self.work_out = work_out


class CallStack:
    """The definitions that one statement is in the middle of, and how many it has used."""

    def __init__(self) -> None:
        self.active: list[tuple[str, object]] = []
        self.calls = 0
        self.subgroups = 1  # Each has the whole allowance of calls.
        self.lone_answers: set[Span] = set()


class Deferred(Trace):
    """A value after `at`, or a function's argument. It is worked out where it was written, in the reader's mode.

    As a trace, it says that the value was used. It has a `slot` if it is the value of a query's variable.
    """

    def __init__(self, scope: Scope, work_out: Callable[[Scope], Value], slot: Slot | None = None) -> None:
        self.scope = scope
        self.slot = slot
        self._work_out = work_out
        self._active = list(scope.stack.active)
        self._results: Results = {}

    @property
    def key(self) -> Hashable:
        return id(self)

    def read(self, mode: Mode) -> Value:
        stack = self.scope.stack
        inner, stack.active = stack.active, list(self._active)
        try:
            scope = self.scope.in_mode(mode)
            return scope.remembered(mode, lambda: self._work_out(scope), self._results)
        finally:
            stack.active = inner


class TriedBaseRate(Deferred):
    """One that a report tries its test at. A chosen cut or plan is part of the test, so it is not chosen again."""


class Scope(NamedTuple):
    """A scope never changes; `at`, `in` and modes make new ones."""

    environment: Environment
    evaluator: Callable[[Expression, Scope], Value]
    provenance: Provenance
    stack: CallStack
    results: Results
    ans: LastAnswer
    mode: Mode = Mode()
    overrides: Mapping[Slot, Deferred] = {}
    population: Definition | None = None
    has_settings: bool = True  # Or else what the population sets is left aside, while that is worked out.
    cohorts: Cohorts = MappingProxyType({})
    locals: Mapping[str, Deferred] = {}
    call_sites: tuple[Span, ...] = ()  # The calls of the user's functions that led here.
    rows_at_use: frozenset[Selection] | None = None  # In a definition, those in force where its name was used.

    @staticmethod
    def of(environment: Environment, evaluator: Callable[[Expression, Scope], Value], cohorts: Cohorts) -> Scope:
        results = {} if cohorts else environment.results
        return Scope(environment, evaluator, Provenance(), CallStack(), results, environment.ans, cohorts=cohorts)

    def value(self, node: Expression) -> Value:
        return self.evaluator(node, self)

    def evaluate[Found](self, node: Expression, kind: Kind[Found]) -> Found:
        return kind.check(self.evaluator(node, self), node.span)

    def overriding(self, overrides: Mapping[Slot, Deferred]) -> Scope:
        return self._replace(overrides={**self.overrides, **overrides}, results={})

    def varying(self, slot: Slot, value: Number, kind: type[Deferred] = Deferred) -> Scope:
        """The scope in which a query's variable has a value, and any that it had is set aside."""
        self.stack.calls = 0  # Each row of a sweep has the whole allowance.
        return self.overriding({slot: kind(self, lambda inner: value, slot)})

    def trying(self, base_rate: Number) -> Scope:
        return self.varying(BASE_RATE_SLOT, base_rate, TriedBaseRate)

    @property
    def at_own_base_rate(self) -> Scope:
        if not isinstance(tried := self.overrides.get(BASE_RATE_SLOT), TriedBaseRate):
            return self
        others = {slot: each for slot, each in self.overrides.items() if each is not tried}
        own = {slot: each for slot, each in tried.scope.overrides.items() if slot == BASE_RATE_SLOT}
        return self._replace(overrides=others | own, results={}).at_own_base_rate

    def within(self, population: Definition) -> Scope:
        own = (*POPULATION_SLOTS, *fields_of(population).settings)
        others = {slot: each for slot, each in self.overrides.items() if slot not in own}
        return self._replace(population=population, has_settings=True, overrides=others, results={}).in_subgroup("")

    @property
    def current_population(self) -> Definition | None:
        return self.population or self.environment.in_force.population

    @property
    def subgroups(self) -> Mapping[str, tuple[Definition, ...]]:
        """Empty, unless the population is a mixture."""
        if not (mixture := self.current_population) or not fields_of(mixture).parts:
            return {}
        populations = self.environment.in_force.populations
        found = self.remembered(subgroups_of, lambda: subgroups_of(mixture, populations), self.results)
        self.stack.subgroups = max(self.stack.subgroups, len(found))
        return found

    @property
    def members(self) -> Sequence[Scope]:
        """If it stands for several subgroups at once, the scope of each."""
        names = self.mode.subgroup if isinstance(self.mode.subgroup, tuple) else ()
        return [self.in_mode(self.mode._replace(subgroup=name)) for name in names]

    def in_subgroup(self, name: Subgroups) -> Scope:
        return self.in_mode(
            self.mode._replace(subgroup=name, is_alone=self.mode.is_alone and name == self.mode.subgroup)
        )

    @property
    def alone(self) -> Scope:
        return self.in_mode(self.mode._replace(is_alone=True)) if self.mode.subgroup else self

    @property
    def populations(self) -> Sequence[Definition]:
        """Those whose settings apply, from the innermost out."""
        if not (population := self.current_population):
            return ()
        name = self.mode.subgroup
        return self.subgroups.get(name, (population,))[::-1] if name and isinstance(name, str) else (population,)

    @property
    def as_declared(self) -> Scope:
        return self._replace(population=None, overrides={}, results={}, mode=self.mode._replace(rows=frozenset()))

    def in_mode(self, mode: Mode) -> Scope:
        return self if mode == self.mode else self._replace(mode=mode)

    def selection_of(self, file: Sample) -> Selection | None:
        return next((each for each in self.mode.rows if each.sample.root is file), None)

    def on_rows(self, selection: Selection) -> Scope:
        rows = (self.mode.rows - {self.selection_of(selection.sample.root)}) | {selection}
        return self._replace(mode=self.mode._replace(rows=rows), results={})

    def view(self, file: Sample) -> Callable[[Column], Column]:
        part = selection.sample if (selection := self.selection_of(file)) else file
        for trace in (RowsRead(part), *(selection.choices if selection else ())):
            self.provenance.leave(trace)
        cohort = self.cohorts.get(part)
        return (lambda column: cohort.own(part.own(column))) if cohort else part.own

    @property
    def counting(self) -> Scope:
        return self.in_mode(self.mode._replace(sampling=True))

    def override(self, slot: Slot) -> Number | None:
        """The value that `at`, a query's variable or the population has put in the place of a declared one."""
        if isinstance(self.mode.subgroup, tuple) and slot in self._set_by_subgroups:
            values = [each.override(slot) for each in self.members]
            return None if all(each is None for each in values) else by_subgroup(values)
        populations = self.populations if self.has_settings else ()
        for each in (
            (*(slot._replace(population=x.name) for x in populations if x.name), slot) if self.overrides else ()
        ):
            if each in self.overrides:
                for own in (fields_of(x).settings.get(slot) for x in populations[:-1] if not each.population):
                    if own:
                        self.provenance.note(f"The {own.name} given here replaces what subgroups set for themselves.")
                return self.set_value(each)
        is_mixed = len(populations) == 1 and bool(fields_of(populations[0]).parts) and slot in self._set_by_subgroups
        if is_mixed:
            self.provenance.leave(self._set_by_subgroups[slot])
        for population in populations:
            if setting := fields_of(population).settings.get(slot):
                value = self._setting(population, setting)
                if not (is_mixed or self.mode.subgroup):
                    self.provenance.leave(Given(setting.name, as_observed(value), population.name))
                return value
        return None

    def set_value(self, slot: Slot) -> Number:
        self.provenance.leave(self.overrides[slot])
        return cast(Number, self.overrides[slot].read(self.mode))

    def _setting(self, population: Definition, setting: Setting) -> Number:
        def work_out() -> Number:
            bare = self.alone._replace(has_settings=False, results={})
            return bare.inside(f"{setting.name} of {population.name or 'the population'}", population, setting.work_out)

        return self.remembered((id(population), setting.name, self.mode), work_out, self.results)

    @property
    def _set_by_subgroups(self) -> Mapping[Slot, Differs]:
        def gathered() -> dict[Slot, Differs]:
            found = {x._replace(population=""): Differs(x.name, x.population) for x in self.overrides if x.population}
            for path in self.subgroups.values():
                for each in path[1:]:
                    found |= {slot: Differs(own.name, each.name) for slot, own in fields_of(each).settings.items()}
            return found

        return self.remembered(Differs, gathered, self.results)

    def read[Found](self, slot: Slot, value: Found) -> Found:
        """The value that a slot was found to hold."""
        if isinstance(value, Formula) and not differs_by_subgroup(value):
            self.provenance.leave(Read(slot, value))
        return value

    def remembered[Found](self, key: Hashable, work_out: Callable[[], Found], results: Results) -> Found:
        if key not in results:
            with self.provenance.apart() as traces:
                results[key] = work_out(), traces
        value, traces = results[key]
        self.provenance.traces.update(traces)
        return cast(Found, value)

    def defined[Found](self, name: str, definition: Definition, work_out: Callable[[Scope], Found]) -> Found:
        """Work out a definition once in this scope."""
        return self.remembered((name, self.mode), lambda: self.inside(name, definition, work_out), self.results)

    def inside[Found](
        self,
        name: str,
        definition: Definition,
        work_out: Callable[[Scope], Found],
        names: Mapping[str, Deferred] | None = None,
        call_sites: tuple[Span, ...] = (),
    ) -> Found:
        active, entry = self.stack.active, (name, (id(self.results), self.mode))
        if entry in active or len(active) >= limits.DEFINITION_DEPTH.most:
            path = [each for each, _ in active]
            if name not in path:
                raise limits.DEFINITION_DEPTH.error()
            circle = " uses ".join([*path[len(path) - path[::-1].index(name) - 1 :], name])
            raise BayesError(
                f"circular definition: {circle}", "a name stands for its definition, so give the new value a new name"
            )
        self.stack.calls += 1
        limits.DEFINITION_USES.check(self.stack.calls / self.stack.subgroups)
        active.append(entry)
        try:
            return work_out(
                self._replace(locals=names or {}, call_sites=call_sites, ans=definition.ans, rows_at_use=self.mode.rows)
            )
        finally:
            active.pop()
