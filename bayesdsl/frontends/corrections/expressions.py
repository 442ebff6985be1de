"""Reading words as an expression: giving each function its brackets, and each measure its test."""

import re

from bayesdsl.frontends.corrections.draft import NAME, NUMBER, Draft, one_of
from bayesdsl.frontends.corrections.known import Known
from bayesdsl.frontends.corrections.notation import as_share
from bayesdsl.interpreter.builtins import table
from bayesdsl.model.measures import MEASURES, SHARE


def _any(names: list[str]) -> str:
    return rf"(?<![\w.])(?:{'|'.join(names)})\b"


_OF_A_TEST = [*(name for each in MEASURES for name in each.names.split()), "posttest", "tree", "roc"]
_SHARE = _any([*(name for each in MEASURES if each.style is SHARE for name in each.names.split()), "posttest"])
MEASURE = _any([*_OF_A_TEST, "auc"])
_OF_NEGATIVES = _any(["npv", "H_N", "lr_negative", "specificity", "q2", "R_N"])
_FUNCTION = _any(table.NAMES)
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
CALL = rf"{_FUNCTION}{_BRACKETED}"
_BEFORE_A_SHARE = rf"{_SHARE}{_BRACKETED} ?[<>=]+ ?|\b(?:level|margin) ?= ?|\buptake\(|\b(?:top|select)\([\w.]+, ?"


def expression(draft: Draft, known: Known, usual_test: str) -> Draft:
    """A measure that names no test is of the one that the line names elsewhere, or else of the `usual_test`."""
    one = known.subjects_in(draft.text)
    tests = one_of(set(re.findall(NAME, draft.text)).intersection(known.tests))
    result = rf"(?:not )?(?>{tests}(?!\.)|{one}(?: ?[<>]=? ?(?:{NUMBER}|c\b))?)"
    plan = rf"{result}(?: (?:then|else|and|or) {result})*"
    draft = draft.following([
        (rf"\btests? (?={one})|(?:^| of | for | )(?:test|it)(?=$| {MEASURE})|(?<=\w) value\b", ""),
        (rf"({one})(?:,| and)? ({one}) in (?:series|sequence)", r"\1 then \2"),
        (rf"({one})(?: ?\+|,? (?:is )?positive| ?==? ?positive)(?= ?[),]|$| and )", r"\1"),
    ])  # fmt: skip
    # Only one person's result is negative. In a measure of negative results, the word just says so again.
    negative = rf"({one})(?: ?-|,? (?:is )?negative| ?==? ?negative)(?= ?[),]|$| and )"
    is_plain = draft.has("posttest") and not draft.has(rf"{one} and {negative}")
    draft = draft.rewritten(negative, r"\1" if draft.has(_OF_NEGATIVES) else r"not \1", is_guess=not is_plain)
    column = rf"{one_of(known.data)}\.\w+"
    draft = draft.guessed(rf"({_FUNCTION})(?: of| for)? ({column}(?: ?[-+*/] ?{column})+)", r"\1(\2)")
    draft = draft.following([
        (rf"^({plan})(?:['’]s)? ({MEASURE})(?![(\w])", r"\2(\1)"),
        (rf"({_FUNCTION})\[({plan})\]", r"\1(\2)"),
        (r"\bci(?: of| for)?[ (](\d+)(?:/|, ?)(\d+)\)?$", r"ci(\1 of \2)"),
        (rf"^({CALL}|{MEASURE})(?: with)? ci$", r"ci \1"),
    ])  # fmt: skip
    draft = draft.guessed(rf"({one}) (?:twice|repeated|then \1\b)", r"\1 then retest(\1)")
    draft = draft.guessed(rf"({one})(?:,| and)? ({one}) in parallel", r"\1 or \2")
    draft = draft.guessed(rf"\broc(?: of| for)? ({one})(?:,| and| vs)? ({one})$", r"roc(\1, \2)")
    is_doubtful = draft.has(rf"{_FUNCTION}(?: of| for)? {one} and {one}")  # Of both together, or of each?
    is_doubtful = is_doubtful or draft.has(rf"{_FUNCTION}(?: of| for)? {column} ?[-+*/]")  # Of the sum, or added to?
    draft = draft.rewritten(rf"({_FUNCTION})(?: of| for| on| is| by)? ({plan})", r"\1(\2)", is_doubtful)
    named = set(re.findall(rf"{MEASURE}\(({plan})\)", draft.text, re.IGNORECASE))
    subject = named.pop() if len(named) == 1 else usual_test
    is_doubtful = subject == usual_test and len(known.tests) > 1

    def measured(found: re.Match[str]) -> str:
        of = known.scales[-1] if found[1].lower() in ("auc", "roc") and known.scales and not named else subject
        is_ours = of and found[1] not in known.names
        return f"{found[1].lower()}({'not ' * bool(found[2])}{of})" if is_ours else found[0]

    draft = draft.rewritten(rf"({MEASURE})( not$)?(?! ?\()", measured, is_doubtful)
    draft = draft.rewritten(rf"({_FUNCTION})(?: of| for| on)? ({CALL}|{NUMBER}|P)(?=$| [<>=])", r"\1(\2)")
    return draft.guessed(rf"({_BEFORE_A_SHARE})({NUMBER})", lambda found: found[1] + as_share(found[2]))
