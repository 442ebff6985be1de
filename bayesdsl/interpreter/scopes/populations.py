"""What a population sets, and the subgroups that a mixture is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes.environment import Definition, Pending, Slot
from bayesdsl.symbolic.formula import Number
from bayesdsl.syntax.ast import Field, Name

if TYPE_CHECKING:
    from bayesdsl.interpreter.scopes.scope import Scope


class PopulationFields(Pending):
    """Its own fields, and the `settings` of things that `at` could set."""

    def __init__(self, own: Sequence[Field], settings: Mapping[Slot, Setting], parts: Sequence[Name]) -> None:
        self.own = own
        self.settings = settings
        self.parts = parts


class Setting(NamedTuple):
    name: str
    work_out: Callable[[Scope], Number]


def fields_of(population: Definition) -> PopulationFields:
    assert isinstance(population.value, PopulationFields)
    return population.value


def subgroups_of(mixture: Definition, populations: Mapping[str, Definition]) -> dict[str, tuple[Definition, ...]]:
    """Each subgroup that is not itself a mixture, by name, with the mixtures that lead to it."""
    found: dict[str, tuple[Definition, ...]] = {}

    def visit(path: tuple[Definition, ...]) -> None:
        limits.NESTING.check(len(path))
        for part in fields_of(path[-1]).parts:
            if part.name in (names := [each.name for each in path]):
                circle = " holds ".join([*names[names.index(part.name) :], part.name])
                raise BayesError(f"a mixture cannot hold itself: {circle}", "give the mixture a new name", part.span)
            inner = (*path, populations[part.name])
            if fields_of(inner[-1]).parts:
                visit(inner)
            else:
                found[" / ".join(each.name for each in inner[1:])] = inner
                limits.SUBGROUPS.check(len(found))

    visit((mixture,))
    return found
