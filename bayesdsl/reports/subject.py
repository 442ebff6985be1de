"""What a report is about, with the other views of it that reports need."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from bayesdsl.errors import BayesError
from bayesdsl.model.measures import Measure
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import BASE_RATE
from bayesdsl.model.provenance import BaseRateRead, Counted, Pooled, Provenance, chosen_among
from bayesdsl.model.statistics.estimates import ConfidenceInterval
from bayesdsl.model.statistics.intervals import simultaneous
from bayesdsl.reports.doubt import doubt
from bayesdsl.reports.yardsticks import yardstick_in
from bayesdsl.symbolic.formula import Formula, Number, Truth
from bayesdsl.symbolic.scalars import ONE, Undefined

USUAL_PEOPLE = Fraction(10_000)


class View(NamedTuple):
    """With `sampling`, counts come out as estimates. A `base_rate` is put in the place of the declared one."""

    sampling: bool = False
    base_rate: Number | None = None
    at_a_new_site: bool = False


AS_ASKED, SAMPLED, AT_ANY_BASE_RATE = View(), View(sampling=True), View(base_rate=BASE_RATE)


class Views[Seen](NamedTuple):
    """A test or a scale is worked out afresh in each view, since a quota is a different rule at each P."""

    seen: Callable[[View], tuple[Seen, Situation]]
    provenance: Provenance


class TestSubject:
    def __init__(self, views: Views[Test]) -> None:
        self.views = views
        self.provenance = views.provenance
        self._narrowed: Callable[[Performance], Performance] = lambda use: use
        with self.provenance.watched() as traces:
            self.use = self.seen(AS_ASKED)
            self.use.read_rates()
        with self.provenance.apart() as of_the_place:
            self.use.with_rates(ONE, ONE).read_inputs()
        self.is_counted = Counted() in traces or Counted() in of_the_place
        self.is_pooled = Pooled() in traces
        self.yardstick = yardstick_in(self.use.situation)

    @property
    def name(self) -> str:
        return self.use.name

    def part(self, narrowed: Callable[[Performance], Performance]) -> TestSubject:
        """Such as its first stage, or one subgroup."""
        other = copy(self)
        other._narrowed, other.use = narrowed, narrowed(self.use)
        for name in ("over_base_rates", "sampled"):
            vars(other).pop(name, None)
        return other

    def seen(self, view: View) -> Performance:
        with self.provenance.watched() as traces:
            test, situation = self.views.seen(view)
        return self._narrowed(Performance(test, situation, BaseRateRead() in traces))

    @cached_property
    def over_base_rates(self) -> tuple[Performance, Truth]:
        """With P left unknown, and the condition under which the declarations are then possible."""
        with self.provenance.apart() as traces:
            use = self.seen(AT_ANY_BASE_RATE)
            use.read_rates()
        return use, traces.constraint

    @cached_property
    def sampled(self) -> Performance | None:
        """In terms of its estimates. None if it has none or that cannot be done, which its doubt then says."""
        if self.is_counted:
            with suppress(BayesError), self.provenance.apart():
                use = self.seen(SAMPLED)
                use.read_rates()
                return use
        return None

    @property
    def level(self) -> float:
        """That which gives 95% in truth, if the test was chosen on its own counts."""
        return simultaneous(0.95, chosen_among(self.provenance.traces))

    def interval(self, measure: Measure) -> ConfidenceInterval | None:
        """The 95% interval, if the measure is defined and rests on counts and on no unknowns or ranges."""
        if self.sampled and not isinstance(measure.of(self.use), Formula | Undefined):
            from bayesdsl.model.statistics import inference

            with suppress(BayesError):  # An empty cell in a table claims nothing.
                level = self.level
                with self.provenance.apart():
                    found = inference.interval(measure.number(self.sampled), level)._replace(level=0.95)
                return found if found.has_width else None
        return None

    def doubt(
        self,
        margins: Callable[[Performance], Sequence[Number]],
        question: str = "this",
        base_rate: Number | None = None,
    ) -> str:
        if not self.is_counted:
            return ""
        return doubt(self.provenance, lambda sampling: margins(self.seen(View(sampling, base_rate))), question)
