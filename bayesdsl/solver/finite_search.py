"""A variable that takes only a few values, each of which has been asked about by itself."""

from collections.abc import Callable, Hashable, Sequence

from bayesdsl.errors import Undecided
from bayesdsl.solver.results import Case, Optimum, Solution
from bayesdsl.symbolic.formula import Symbol, Truth, compare, substitute, symbols_in
from bayesdsl.symbolic.scalars import INF


def by_cases[Result: Hashable](
    values: Sequence[object], decide: Callable[[Callable[[Truth], bool]], Result | None]
) -> list[tuple[Truth, Result]]:
    """Each result of a procedure that asks whether conditions in some values hold, and when it is the result."""
    if not symbols_in(*values):
        found = decide(lambda condition: substitute(condition, {}) is True)
        return [] if found is None else [(True, found)]
    from bayesdsl.solver.cad.evaluator import Evaluator
    from bayesdsl.solver.cad.regions import Regions
    from bayesdsl.solver.cad.space import Space
    from bayesdsl.solver.choosing_a_line import needing_values
    from bayesdsl.solver.simplifying.cases import cases_of

    space = Space(values)
    try:
        cases = cases_of(Regions(space), lambda signs: decide(Evaluator(space, signs).holds), lambda result: result)
    except Undecided as error:
        raise needing_values(error, None, values) from error
    return [(when, result) for when, result, _ in cases]


def solution_among(variable: Symbol, options: Sequence[Case]) -> Solution:
    """Each option is a place, and the condition under which it is part of the solution."""

    def decide(holds: Callable[[Truth], bool]) -> tuple[int, ...] | None:
        return tuple(place for place, option in enumerate(options) if holds(option.when)) or None

    found = by_cases([option.when for option in options], decide)
    cases = (Case(when, tuple(x for place in places for x in options[place].intervals)) for when, places in found)
    return Solution(variable, tuple(cases))


def best_of(options: Sequence[Optimum], direction: int) -> list[Optimum]:
    """The best of several options, each of which is open only `when` its condition holds."""

    def decide(holds: Callable[[Truth], bool]) -> tuple[int, ...] | None:
        leaders: list[int] = []
        for place, (when, value, *_) in enumerate(options):
            if not (holds(when) and holds(compare("<=", value, INF))):
                continue
            if not leaders or holds(compare(">" if direction > 0 else "<", value, options[leaders[0]].best)):
                leaders = [place]
            elif holds(compare("==", value, options[leaders[0]].best)):
                leaders.append(place)
        return tuple([place for place in leaders if options[place].attained] or leaders) or None

    return [
        options[leaders[0]]._replace(when=when, places=tuple(x for place in leaders for x in options[place].places))
        for when, leaders in by_cases([part for option in options for part in option[:2]], decide)
    ]
