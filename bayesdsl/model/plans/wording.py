"""Strategies in the language, and in words."""

from collections import Counter
from collections.abc import Iterator

from bayesdsl.errors import listed
from bayesdsl.model.plans.instruments import uptake_of
from bayesdsl.model.plans.strategies import Branch, Check, Step, Strategy, Vote, purchases_of
from bayesdsl.model.population import CALL_NEGATIVE, CALL_POSITIVE, CALLS, Action
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.symbolic.rounding import percent

_CALLS = {CALL_POSITIVE: "call them positive", CALL_NEGATIVE: "call them negative"}


def as_language(strategy: Strategy, nested: bool = False) -> str:
    """So that it can be pasted back."""
    if isinstance(strategy, Action | Check):
        return strategy.name if isinstance(strategy, Action) else strategy.label
    if isinstance(strategy, Vote):
        parts = [as_language(part, nested=True) for part in strategy.parts]
        if strategy.is_negation:
            return f"not {parts[0]}"
        if strategy.most < len(parts) or strategy.least not in (1, len(parts)):
            return f"{'at_least' if strategy.most == len(parts) else 'exactly'}({strategy.least}, {', '.join(parts)})"
        text = (" and " if strategy.least == len(parts) else " or ").join(parts)
    elif strategy.parts[2] == CALL_NEGATIVE or strategy.parts[1] == CALL_POSITIVE:
        way, word = (1, "then") if strategy.parts[2] == CALL_NEGATIVE else (2, "else")
        rest = strategy.parts[way]
        chains = isinstance(rest, Branch) and rest.parts[3 - way] == strategy.parts[3 - way]
        text = f"{as_language(strategy.parts[0], nested=True)} {word} {as_language(rest, nested=not chains)}"
    else:
        text = "{} then {} else {}".format(*(as_language(part, nested=True) for part in strategy.parts))
    return f"({text})" if nested else text


def action_in_words(action: Action) -> str:
    return _CALLS.get(action, f"end in {action.name}")


def results_in_words(step: Strategy, verb: str = "") -> tuple[str, str]:
    """What its positive call and its negative call are, to one who watches."""
    if isinstance(step, Vote) and step.is_negation:
        return results_in_words(step.parts[0], verb)[::-1]
    if isinstance(step, Check) and step.opposite_label:
        return step.label, step.opposite_label
    name = as_language(step, nested=True)
    return f"{name} {verb}positive", f"{name} {verb}negative"


def given_in_words(step: Strategy) -> str:
    """What a person is given at a stage."""
    if isinstance(step, Vote) and step.is_negation:
        return given_in_words(step.parts[0])
    return step.subject if isinstance(step, Check) and step.subject else as_language(step, nested=True)


def is_already_given(step: Strategy, before: Strategy | None) -> bool:
    """As for a further cut on the same scale."""
    own, earlier = ({each.result.purchase for each in purchases_of(x)} for x in (step, before or CALL_NEGATIVE))
    return bool(own) and own == earlier


def is_a_chain(strategy: Strategy) -> bool:
    """Whether at each stage only one result leads on to another, so that it can be said in a row of sentences."""
    if not isinstance(strategy, Branch):
        return True
    first, *after = strategy.parts
    onward = [part for part in after if isinstance(part, Step)]
    return not isinstance(first, Branch) and len(onward) < 2 and all(map(is_a_chain, onward))


def _sentences(strategy: Strategy, opening: str, before: Strategy | None = None) -> Iterator[str]:
    first, yes, no = strategy.parts if isinstance(strategy, Branch) else (strategy, *CALLS)
    if uptake := uptake_of(first):
        going_on = f"a share {uptake.share_name}" if uptake.share_name else percent(as_observed(uptake.rates[0]))
        yield f"{opening} invite {'them' if before else 'everyone'}: {going_on} go on, and the rest drop out."
        yield from (
            [f"For those who drop out, {action_in_words(no)}."]
            if isinstance(no, Action) and no != CALL_NEGATIVE
            else []
        )
        ways = [(yes, "For those who go on,"), *([(no, "For those who drop out,")] if isinstance(no, Step) else [])]
    else:
        is_known = is_already_given(first, before)
        yield from [] if is_known else [f"{opening} give {given_in_words(first)}."]
        start = f"{opening.removesuffix(',')} and" if is_known else "If"
        ways = [
            (part, f"{start} {result},") for part, result in zip((yes, no), results_in_words(first, "is "), strict=True)
        ]
    for part, start in sorted(ways, key=lambda way: isinstance(way[0], Step)):
        yield from (
            [f"{start} {action_in_words(part)}."] if isinstance(part, Action) else _sentences(part, start, first)
        )


def in_turn(strategy: Strategy) -> str:
    """For a plain run of three or more hurdles; otherwise nothing."""
    steps = []
    while isinstance(strategy, Branch) and strategy.parts[2] == CALL_NEGATIVE:
        first, strategy, _ = strategy.parts
        steps.append(first)
    if len(steps := [*steps, strategy]) < 3 or any(not isinstance(x, Check | Vote) or uptake_of(x) for x in steps):
        return ""
    names = listed(as_language(each, nested=True) for each in steps)
    return f"Give {names} in turn. Call negative at the first negative result, and positive if there is none."


def in_words(strategy: Strategy) -> str:
    """How a chain or a vote was read."""
    if isinstance(strategy, Branch):
        return in_turn(strategy) or " ".join(_sentences(strategy, "First"))
    if not isinstance(strategy, Vote):
        return ""
    times = Counter(as_language(part, nested=True) for part in strategy.parts)
    names = listed(name if count == 1 else f"{name} {count} times" for name, count in times.items())
    if strategy.is_negation:
        return f"Give {names}, and call positive those whom it calls negative."
    least, most = strategy.least, strategy.most
    count = "all" if least == len(strategy.parts) else f"{'at least' if most > least else 'exactly'} {least}"
    return f"Give everyone {names}. The call is positive when {count} of them {'is' if least == 1 else 'are'}."
