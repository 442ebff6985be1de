"""How a built-in function is described and called."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes import checks
from bayesdsl.interpreter.scopes.fields import Fields, FieldSpec
from bayesdsl.interpreter.scopes.scope import Scope
from bayesdsl.interpreter.scopes.situation import ScopedSituation
from bayesdsl.interpreter.scopes.values import NUMBER, Items, Kind, Repeats, Value, each_of
from bayesdsl.model.measures import Measure, as_if_counted
from bayesdsl.model.performance import Performance
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.provenance import BaseRateRead, Trace, Traces
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import UNIT, Domain, Number, Truth
from bayesdsl.syntax.ast import Call, text_of


class Invocation(NamedTuple):
    """`scope` is the one that the arguments were worked out in, and `traces` are what they left."""

    node: Call
    scope: Scope
    options: Fields
    traces: Traces

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def situation(self) -> ScopedSituation:
        return ScopedSituation(self.scope)

    def use(self, test: Test, is_a_rule: bool = True) -> Performance:
        place = ScopedSituation(self.scope.in_mode(self.scope.mode._replace(planned=0)))  # A study does not count P.
        use = Performance(test, place, moves_with_base_rate=BaseRateRead() in self.traces)
        if people := self.scope.mode.planned:
            use = as_if_counted(use, people, test.event)
        self.scope.provenance.leave(Measured(use, is_a_rule))
        return use

    def bounded(self, value: Number, domain: Domain) -> Number:
        """A group's value, whose bounds a mean over the groups will need."""
        if self.scope.mode.rows:
            self.scope.provenance.leave(Bounded(value, domain))
        return value

    def share(self, value: Number, what: str, place: int) -> Number:
        return checks.within(self.scope, value, UNIT, what, self.span(place))

    def numbers(self, values: Sequence[Value]) -> list[Number]:
        """The arguments, with each list spread out."""
        spread = [
            (item, place)
            for place, value in enumerate(values)
            for item in (value.values if isinstance(value, Items) else [value])
        ]
        if not spread:
            raise BayesError("the list is empty")
        return [NUMBER.check(item, self.span(place)) for item, place in spread]

    def span(self, place: int) -> Span:
        return self.node.arguments[min(place, len(self.node.arguments) - 1)].span


class Bounded(Trace):
    def __init__(self, value: Number, domain: Domain) -> None:
        self.value = value
        self.domain = domain


class Led(Trace):
    """An `extreme` of so many `rivals` that are estimates, and the one that was seen to lead."""

    def __init__(self, extreme: Number, leader: Number, rivals: int) -> None:
        self.rivals = rivals
        self.extreme = extreme
        self.leader = leader


class Measured(Trace):
    """Unless it `is_a_rule` for calling people positive, it is one person's results, and has no verdict."""

    def __init__(self, use: Performance, is_a_rule: bool) -> None:
        self.use = use
        self.is_a_rule = is_a_rule


class Worked(Trace):
    """A measure was applied to a test. `derive` shows these."""

    def __init__(self, subject: str, reason: str, value: Number | Truth, use: Performance) -> None:
        self.subject = subject
        self.reason = reason
        self.value = value
        self.use = use

    @property
    def key(self) -> Hashable:
        return self.subject, self.reason, self.value


class Sampled(Trace):
    """A measure was applied to a test in terms of its estimates."""

    def __init__(self, measure: Measure, use: Performance, value: Number | Truth) -> None:
        self.measure = measure
        self.use = use
        self.value = value


class Builtin(NamedTuple):
    """One record serves calls, help, completion and the reference. The first name is the main one.

    A list is taken item by item wherever `takes` does not ask for one. With `repeats`, the last kind may come any
    number of times. `view` gives the scope in which the arguments are worked out.
    """

    names: str
    parameters: str
    meaning: str
    example: str
    takes: Sequence[Kind[object]]
    run: Callable[..., Value]
    repeats: bool = False
    may_omit_last: bool = False
    options: Sequence[FieldSpec] = ()
    view: Callable[[Fields], Scope] = lambda options: options.scope
    definition: str = ""

    @property
    def name(self) -> str:
        return self.names.split()[0]

    @property
    def signature(self) -> str:
        return f"{self.name}({self.parameters})"

    def call(self, node: Call, scope: Scope) -> Value:
        count = len(node.arguments)
        options = Fields(node.options, self.options, self.name, node.span, scope)
        if count < len(self.takes) - (self.may_omit_last or (self.repeats and bool(node.options))) or (
            count > len(self.takes) and not self.repeats
        ):
            raise BayesError(f"{self.name} is called as {self.signature}", f"see help {self.name}")
        inner = self.view(options)
        with scope.provenance.watched() as traces:
            values = [inner.value(argument) for argument in node.arguments]
        if self.repeats:
            values = [each for value in values for each in (value.values if isinstance(value, Repeats) else [value])]
        kinds = [*self.takes, *[self.takes[-1]] * len(values)][: len(values)]
        invocation = Invocation(node, inner, options, traces)

        def run(*arguments: Value) -> Value:
            return self.run(
                invocation,
                *(
                    kind.check(each, invocation.span(place))
                    for place, (kind, each) in enumerate(zip(kinds, arguments, strict=True))
                ),
            )

        return each_of(run, values, [Items in kind.types for kind in kinds])
