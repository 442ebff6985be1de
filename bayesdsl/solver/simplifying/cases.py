"""Turning many small regions into a few cases with short conditions."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

from bayesdsl.errors import Undecided
from bayesdsl.solver.cad.regions import Facts, Regions, SignOf, narrowed
from bayesdsl.solver.cad.space import Factor
from bayesdsl.solver.simplifying.writing import Writer
from bayesdsl.symbolic.formula import ANY_SIGN, Condition, Truth, all_of, any_of, compare, turned


class _NotImplied(Exception):
    pass


def cases_of[Result](
    regions: Regions,
    decide: Callable[[SignOf], Result | None],
    key: Callable[[Result], Hashable],
    coincide: Callable[[Result, Result, SignOf], bool] = lambda general, special, signs: False,
) -> list[tuple[Truth, Result, Writer]]:
    """Each distinct result but None, with the exact condition for it, and a writer that knows its signs.

    On a boundary a result often looks different and is not; `coincide` says when it may join a general case.
    """
    leaves = [leaf for leaf in regions.explore(decide) if regions.exists(leaf[0]) is not False]
    leaves.sort(key=lambda leaf: list(leaf[0].values()).count(frozenset([0])))
    groups: dict[Hashable, tuple[Result, list[Facts]]] = {}
    for facts, result in leaves:
        if result is None:
            continue
        home = key(result)
        if home not in groups and frozenset([0]) in facts.values():
            homes = (each for each, (general, _) in groups.items() if _agree(regions, facts, coincide, general, result))
            home = next(homes, home)
        groups.setdefault(home, (result, []))[1].append(facts)
    writer = Writer(regions.space)
    cases = []
    for result, inside in groups.values():
        if not any(map(regions.exists, inside)):
            raise Undecided("it could not be settled whether one of the cases can occur")
        outside = [facts for facts, _ in leaves if not any(facts is each for each in inside)]
        cover = _cover(regions, inside, outside)
        when = any_of(_chained([writer.comparison(*fact) for fact in facts.items()]) for facts in cover)
        cases.append((when, result, Writer(regions.space, partial(regions.is_negative, inside[0]))))
    return cases


def _chained(comparisons: list[Truth]) -> Truth:
    """x > a and x < b are put side by side as a < x and x < b."""
    above = {each.args[0]: each for each in comparisons if isinstance(each, Condition) and each.op in (">", ">=")}
    kept: list[Truth] = []
    for each in comparisons:
        if isinstance(each, Condition) and each.op in ("<", "<=") and (low := above.pop(each.args[0], None)):
            kept.append(compare(turned(low.relation), *low.args[::-1]))
            comparisons = [other for other in comparisons if other is not low]
            kept = [other for other in kept if other is not low]
        kept += [each] if each in comparisons else []
    return all_of(kept)


def _agree[Result](
    regions: Regions, facts: Facts, coincide: Callable[[Result, Result, SignOf], bool], general: Result, special: Result
) -> bool:
    def implied_sign(factor: Factor) -> int:
        possible = regions.possible_signs(factor, facts)
        if len(possible) != 1:
            raise _NotImplied
        return possible[0]

    try:
        return coincide(general, special, implied_sign)
    except _NotImplied:
        return False


def _cover(regions: Regions, inside: list[Facts], outside: list[Facts]) -> list[Facts]:
    """Few and short conjunctions that hold on all of `inside` and none of `outside`."""

    def meets(facts: Facts, others: Iterable[Facts]) -> bool:
        return any(regions.exists(narrowed(facts, other)) is not False for other in others)

    def covers(wide: Facts, narrow: Facts) -> bool:
        return not meets(narrow, ({factor: ANY_SIGN - signs} for factor, signs in wide.items()))

    def widened(facts: Facts) -> Facts:
        for factor in sorted(facts, key=lambda each: -len(each.poly)) * 2:
            for extra in sorted(ANY_SIGN - facts.get(factor, ANY_SIGN), key=abs):
                slice_ = facts | {factor: frozenset([extra])}
                if regions.exists(slice_) is not False and not meets(slice_, outside):
                    facts = facts | {factor: facts[factor] | {extra}}
            rest = {other: signs for other, signs in facts.items() if other is not factor}
            if factor in facts and (facts[factor] == ANY_SIGN or not meets(rest, outside)):
                facts = rest
        return facts

    cover: list[Facts] = []
    for facts in inside:
        if not any(covers(wide, facts) for wide in cover):
            cover.append(widened(facts))
    for candidate in list(cover):
        rest = [wide for wide in cover if wide is not candidate]
        if all(any(covers(wide, facts) for wide in rest) for facts in inside):
            cover = rest
    if len(cover) > 1:  # Pieces that lie side by side may fill one box.
        factors = dict.fromkeys(factor for facts in cover for factor in facts)
        box = {x: frozenset(side for facts in cover for side in regions.possible_signs(x, facts)) for x in factors}
        box = {factor: signs for factor, signs in box.items() if signs != ANY_SIGN}
        return cover if meets(box, outside) else [widened(box)]
    return cover
