"""What the model needs to know about the place where a test is used."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol

from bayesdsl.errors import BayesError
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import Costs
from bayesdsl.model.provenance import Provenance
from bayesdsl.symbolic.formula import Number, Truth


class Dependence(NamedTuple):
    """Either `covariances`, one for each class, or a `correlation`."""

    members: Sequence[Test]
    covariances: tuple[Number, Number] | None
    correlation: Number | None


class FreeEvents:
    """Under one any_dependence, the joint event that each test has been left free in."""

    def __init__(self) -> None:
        self.by_purchase: dict[Hashable, object] = {}


class Subgroup(NamedTuple):
    """With `members`, it stands for each of those, and its numbers differ by subgroup."""

    name: str
    share: Number
    situation: Situation
    members: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.members or (self.name,)


class Situation(Protocol):
    """Each part is worked out only when it is asked for, so that an answer names only what it rests on."""

    @property
    def provenance(self) -> Provenance: ...

    @property
    def prevalence(self) -> Number: ...

    @property
    def people(self) -> Number: ...

    @property
    def condition(self) -> str:
        """What the positives have, if it has a name."""

    @property
    def costs(self) -> Costs: ...

    @property
    def subgroups(self) -> Sequence[Subgroup]:
        """A population that is not a mixture is its own one subgroup."""

    @property
    def alike(self) -> Sequence[Sequence[Subgroup]]:
        """The subgroups, in sets that may differ only in their numbers."""

    def together(self, subgroups: Sequence[Subgroup]) -> Subgroup:
        """One of those sets as one. It, or whatever is asked of it, may raise `Unlike`."""

    @property
    def dependences(self) -> Sequence[Dependence]: ...

    @property
    def sampling(self) -> bool:
        """Whether counts should come out as estimates, for an interval, and not as plain numbers."""

    @property
    def free_events(self) -> FreeEvents | None:
        """None, unless dependence is to be left unknown."""

    def require(self, condition: Truth, error: Callable[[], BayesError]) -> None:
        """Fail unless the condition holds. If it holds unknowns, it limits their values instead."""
