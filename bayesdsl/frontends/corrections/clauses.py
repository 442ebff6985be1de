"""Reading the end of a question: the values that it is asked at, what varies, and which people it is about."""

import re
from typing import NamedTuple

from bayesdsl.frontends.corrections.declarations import IS, PEOPLE, figure_for
from bayesdsl.frontends.corrections.draft import NAME, NUMBER, VALUE, Draft, one_of
from bayesdsl.frontends.corrections.expressions import MEASURE
from bayesdsl.frontends.corrections.known import Known

RATE = r"(?:sensitivity|specificity|false_positive_rate|false_negative_rate|recall|[pq][12])\b"
TARGET = rf"(?<![\w.])(?:[PN]|(?:\w+\.)?{RATE}|\w+\.cost|costs\.\w+)\b"
_SETTING = rf"(?>({TARGET}){IS}({VALUE})|({VALUE}) ({TARGET}))"  # Atomic, or a long run could be split in many ways.
SETTINGS = rf"{_SETTING}(?:(?:,| and|, and)? ?{_SETTING})*"
WHEN = r"at|when|if|with|given|assuming|suppose|using|(?:in|for) population (?:with|where)"
_TAKES_A_CONDITION = r"(?:solve|maximize|minimize|argmax|argmin|derive|validate|assert)\b.*"
_AND = r"(?:,| and|, and) "
_STRETCH = rf"(?:from |= ?|in )?({NUMBER})(?: to |:)({NUMBER})(?:,? (?:step|by|in steps of) ?=? ?({NUMBER}))?"
_OVER = r",? (?:for|vs|over|by|across|with|as|~)(?: different| each| all)?"


class Setting(NamedTuple):
    target: str
    value: str


def without_people(draft: Draft, known: Known) -> tuple[Draft, str]:
    """The population or the rows that the line ends by naming, as `in`, `among` and `by` would say it."""
    column, population = rf"{one_of(known.data)}\.\w+", one_of(known.environment.in_force.populations)
    grouping = r"(?:(?:group(?:ed)?|split|stratified) )?by|per|for each|for every"
    ending = ""
    draft = draft.rewritten(rf"^([\w ]+\([^()]*), ?(?:population ?= ?)?({population})\)$", r"\1) in \2")
    for clause, pattern in (
        ("by", rf"(.+?),? (?:{grouping}) ({column})"),
        ("among", rf"(.+?),? (?:among|where|when|if|for|in|with) ({column} ?[<>=!]+ ?\S+)"),
        ("in", rf"(.+?),? (?:in|for|at|on|using|with)(?: population)? ({population})(?: population)?"),
    ):
        if found := draft.match(pattern):
            draft, ending = draft.saying(found[1]), f" {clause} {found[2]}{ending}"
    return draft, ending


def without_settings(draft: Draft) -> tuple[Draft, list[Setting]]:
    """The values at the end of the line, or at the end of its one call."""
    if draft.match(_TAKES_A_CONDITION):
        when = f" (?:{WHEN})"
    elif draft.match("(?:sweep|plot) .*"):
        when = f",? (?:{WHEN})|,"
    else:
        when = f",? (?:{WHEN}|for|where|in)|,|"
    draft = draft.rewritten(*PEOPLE).rewritten(r" ?@ ?", " at ")
    draft = draft.rewritten(rf" or (?={SETTINGS}\)$)", " at ")  # From ppv(T | P=.3).
    draft = draft.guessed(rf"^((?:\w+ )?{MEASURE}\({NAME}), ?({NUMBER})\)$", r"\1) at P=\2")
    draft = draft.guessed(rf" at ({NUMBER}(?:{_AND}{NUMBER})*)$", r" at P=\1")
    draft = draft.rewritten(rf"\bP{IS}({NUMBER}(?:{_AND}{NUMBER})+)$", lambda x: f"P=[{re.sub(_AND, ', ', x[1])}]")
    draft = draft.rewritten(rf"^((?:\w+ )?\w+)\(({SETTINGS})\)$", r"\1 at \2")
    draft = draft.rewritten(rf"^((?:\w+ )?\w+)\(([^()]+?)(?:, ?| (?:{WHEN}) )({SETTINGS})\)$", r"\1(\2) at \3")
    if not (found := draft.match(rf"(.+?)(?:{when}) ({SETTINGS})")):
        return draft, []
    typed = [Setting(a or d, b or c) for a, b, c, d in re.findall(_SETTING, found[2], re.IGNORECASE)]
    settings = [Setting(target, _value_for(target, value)) for target, value in typed]
    return draft.saying(found[1], is_guess=settings != typed), settings


def _value_for(target: str, value: str) -> str:
    if value.startswith("["):
        return f"[{', '.join(_value_for(target, item.strip()) for item in value[1:-1].split(','))}]"
    return figure_for(target.rpartition(".")[2], value)


def without_variable(draft: Draft, verb: str) -> tuple[Draft, str]:
    """What follows `for`, where the line has it in other words."""
    draft = draft.guessed(rf"(\)|{MEASURE}) (?=from {NUMBER} to)", r"\1 for P ")
    series = rf"(?P<series>{TARGET} (?:{_STRETCH}|in \[[^]]*\]))"
    draft = draft.rewritten(rf"^(?:for )?{series}(?: for| and show|[:,])? (?P<rest>\D.*)", r"\g<rest> for \g<series>")
    if found := draft.match(rf"(.+?){_OVER} ({TARGET}) ?{_STRETCH}"):
        subject, target, start, end, step = found.groups()
        ends = _value_for(target, f"{start} to {end}")
        is_in_percent = ends != f"{start} to {end}"
        by = f" step {step.rstrip('%') + '%' if is_in_percent else step}" if step else ""
        return draft.saying(subject, is_guess=is_in_percent), f"{target} from {ends}{by}"
    if found := draft.match(rf"(.+?){_OVER} ({TARGET}) ?(?:=|in) ?(\[.*\])"):
        return draft.saying(found[1]), f"{found[2]} in {found[3]}"
    if found := draft.match(rf"(.+?)(?:{_OVER}|,(?= P$)) ({TARGET})"):
        is_a_series = verb in ("", "plot", "sweep")
        return draft.saying(found[1], is_guess=is_a_series), found[2] + " from 0 to 1" * is_a_series
    return draft, ""
