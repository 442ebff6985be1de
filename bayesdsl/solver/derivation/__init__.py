"""The steps from a question to its answer, each with one reason."""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, product
from typing import NamedTuple, cast

from bayesdsl import limits
from bayesdsl.errors import Undecided, listed
from bayesdsl.solver.cad.space import parts_where
from bayesdsl.solver.deciding import holds_inside, simplified
from bayesdsl.solver.derivation import moves
from bayesdsl.solver.derivation.moves import Isolating, Move
from bayesdsl.solver.simplifying.shortness import length
from bayesdsl.solver.simplifying.tidying import tidy
from bayesdsl.symbolic.calculus import derivative
from bayesdsl.symbolic.formula import (
    RELATIONS,
    Condition,
    Number,
    Symbol,
    Truth,
    all_of,
    any_of,
    compare,
    divide,
    negate,
    substitute,
    symbols_in,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import ONE

_PLURALS = {"which is": "which are", "holds.": "hold.", "its sign": "their signs"}
Rule = Callable[[Condition], Move | None]


class Step(NamedTuple):
    """With no `subject`, the result says just what the question says. Otherwise it is that subject's value.

    That is so wherever `given` holds.
    """

    reason: str
    result: Number | Truth
    subject: str | Condition = ""
    given: Truth = True


def _comparisons(condition: Truth) -> list[Condition]:
    if not isinstance(condition, Condition):
        return []
    return [condition] if condition.op in RELATIONS else [x for part in condition.args for x in _comparisons(part)]


def _replaced(condition: Truth, results: Mapping[Condition, Truth]) -> Truth:
    if not isinstance(condition, Condition):
        return condition
    if condition.op in RELATIONS:
        return results.get(condition, condition)
    return (all_of if condition.op == "and" else any_of)(_replaced(part, results) for part in condition.args)


def _first_move(comparison: Condition, rules: Sequence[Rule], seen: Container[Truth]) -> tuple[int, Move] | None:
    for rank, rule in enumerate(rules):
        with suppress(Undecided):  # A later rule then takes it.
            if (move := rule(comparison)) and (isinstance(move.result, bool) or move.result not in seen):
                return rank, move
    return None


def _cases(condition: Truth) -> list[list[Condition]]:
    """As an `or` of `and`s."""
    if not isinstance(condition, Condition):
        return [[]] if condition is True else []
    if condition.op in RELATIONS:
        return [[condition]]
    parts = list(map(_cases, condition.args))
    if condition.op == "or":
        return [case for part in parts for case in part]
    if math.prod(map(len, parts)) > limits.DERIVED_CASES:
        raise Undecided("this falls into too many cases to follow", "leave out derive to get the answer")
    return [list(dict.fromkeys(chain(*choice))) for choice in product(*parts)]


def _pruned(condition: Truth, is_aside: Callable[[Condition], bool]) -> Truth:
    """Without the cases that cannot occur, or the side conditions that the others in their case imply."""
    kept = []
    for case in _cases(condition):
        if len(_comparisons(condition)) > 1 and holds_inside(negate(all_of(case))):
            continue
        for each in filter(is_aside, case[::-1]):
            others = [other for other in case if other is not each]
            case = others if holds_inside(any_of([each, *(negate(x) for x in others if is_aside(x))])) else case
        kept.append(all_of(case))
    return any_of(kept)


def _by_rules(
    condition: Truth,
    rules: Sequence[Rule],
    is_done: Callable[[Condition], bool],
    tidied: Callable[[Truth], Truth] = lambda condition: condition,
) -> Iterator[Step]:
    """Comparisons that are ready for the same move make it together."""
    known: dict[Condition, tuple[int, Move] | None] = {}
    for _ in range(limits.DERIVED_STEPS):
        present = _comparisons(condition)
        for each in present:
            if each not in known:
                known[each] = None if is_done(each) else _first_move(each, rules, known.keys() - present | {each})
        if not (ready := {each: found for each in present if (found := known[each])}):
            return
        reason = min(ready.values(), key=lambda found: found[0])[1].reason
        made = {each: move for each, (_, move) in ready.items() if move.reason == reason}
        condition = _replaced(condition, {each: move.result for each, move in made.items()})
        if any(len(_comparisons(move.result)) != 1 for move in made.values()):
            condition = tidied(condition)
        operands = list(dict.fromkeys(move.operand for move in made.values()))
        for one, several in _PLURALS.items() if len(operands) > 1 else ():
            reason = reason.replace(one, several)
        yield Step(reason.replace("{}", listed(operands)), condition)
    raise Undecided("this takes too many steps to follow", "leave out derive to get the answer")


def _last(steps: Sequence[Step], otherwise: Truth) -> Truth:
    return cast(Truth, steps[-1].result) if steps else otherwise


def solving_steps(condition: Truth, variable: Symbol, numbers: Mapping[Symbol, Number]) -> list[Step]:
    own = Isolating(variable, numbers)
    rules: list[Rule] = [moves.open_kink, own.move_across, moves.clear_denominators, own.undo, own.take_logarithms]
    rules += [own.open_square, own.collect, own.divide, own.square_both_sides, moves.drop_signed_factors]
    rules += [own.split_product, moves.factorise_if_possible, own.complete_square, own.by_its_roots]

    def pruned(each: Truth) -> Truth:
        return _pruned(each, lambda comparison: not own.holds(comparison))

    try:
        return list(_by_rules(condition, rules, own.is_done, pruned))
    except Undecided:
        return list(_by_rules(condition, [own.by_its_roots], own.is_done))


def side_conditions(condition: Truth, variable: Symbol) -> Iterator[Step]:
    """In each case: when the bounds on a variable lie in its domain, and when they leave room between them."""
    for case in _cases(condition):
        given = all_of(each for each in case if variable not in each.symbols)
        where = "" if given is True else f"Where {written(given)}: "
        bounds = [each for each in case if each.args[0] is variable and symbols_in(each.args[1])]
        for bound in (each.args[1] for each in bounds):
            for claim in (compare(">", bound, variable.domain.lower), compare("<", bound, variable.domain.upper)):
                if isinstance(claim, Condition) and not isinstance(short := simplified(claim, given), bool):
                    reason = f"{where}see when each end lies in the range of {variable.name}."
                    yield Step(reason[0].upper() + reason[1:], short, claim, given)
        lows, highs = ([x.args[1] for x in bounds if x.op in signs] for signs in ((">", ">="), ("<", "<=")))
        for claim in (compare("<", low, high) for low in lows for high in highs):
            if isinstance(claim, Condition) and simplified(claim, given) is not True:
                yield Step(
                    f"Some {variable.name} lies between the ends only if the lower is below the upper.", claim, claim
                )
                yield from (each._replace(subject=claim) for each in simplifying_steps(claim))


def simplifying_steps(condition: Truth) -> list[Step]:
    steps = list(_by_rules(condition, [moves.open_kink, moves.clear_denominators, moves.in_short], _is_short))
    last = _last(steps, condition)
    if isinstance(last, Condition) and length(short := simplified(last)) < length(last):
        constant = f"Between them, these cases {'cover all values' if short is True else 'leave no values'}."
        steps.append(Step(constant if isinstance(short, bool) else "Drop what the rest implies.", short))
    return steps


def _is_short(comparison: Condition) -> bool:
    return simplified(comparison) is comparison


def proving_steps(claim: Truth) -> list[Step]:
    rules: list[Rule] = [moves.open_kink, moves.clear_denominators, moves.drop_signed_factors, moves.factorise]
    steps = list(_by_rules(claim, rules, lambda each: False)) if len(_comparisons(claim)) == 1 else []
    return steps + simplifying_steps(_last(steps, claim))


def slope_of(objective: Number, variable: Symbol) -> Number:
    """Leaving out any positive constant that only a function can spell."""
    slope = derivative(objective, variable)
    constants = dict.fromkeys(parts_where(lambda node: not node.symbols, [slope]), ONE)
    bare: Number = tidy(substitute(slope, constants))
    return bare if not constants or not symbols_in(tidy(divide(slope, bare))) else cast(Number, substitute(slope, {}))
