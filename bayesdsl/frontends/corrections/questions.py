"""Reading a line as a query: its verb, what it asks about, what varies, and the values that it is asked at."""

import re
from collections.abc import Iterator

from bayesdsl.frontends.corrections.declarations import IS, figure_for
from bayesdsl.frontends.corrections.draft import NAME, NUMBER, VALUE, Draft, Rules, one_of
from bayesdsl.frontends.corrections.expressions import CALL, MEASURE, expression
from bayesdsl.frontends.corrections.known import TERMS, Known
from bayesdsl.interpreter.statements import QUERIES
from bayesdsl.syntax.ast import StatementKind

_VERB = rf"(?:{'|'.join(sorted(QUERIES - {StatementKind.SHOW}))})\b"
_VARYING = ("solve", "maximize", "minimize", "argmax", "argmin", "sweep", "plot", "derive", "validate")
_OPENING = (
    r"(?:what(?: is| are| would be| about|['’]?s)?|how many|how|is|calculate|calc|compute|get|find|give|tell|show|"
    r"display|print|view|run|make|me|can|want|to|do)\b"
)
_RATE = r"(?:sensitivity|specificity|false_positive_rate|false_negative_rate|recall|[pq][12])"
_TARGET = rf"(?<![\w.])(?:[PN]|(?:\w+\.)?{_RATE}|\w+\.cost|costs\.\w+)\b"
_SETTING = rf"(?:({_TARGET}){IS}({VALUE})|({VALUE}) ({_TARGET}))"
_SETTINGS = rf"{_SETTING}(?:(?:,| and|, and)? ?{_SETTING})*"
_WHEN = r"at|when|if|with|given|assuming|suppose|using|in population (?:with|where)"
_SOUGHT = r"(?:(?:is |do |would )?(?:need(?:ed)?|required|gives?|makes?|for|to get|to reach|does|is|so that) )+"

_VERB_FIRST: Rules = [
    (rf"^({_VERB})(?: ?\((.*)\)$|:| of\b| for\b(?! \S+:))", r"\1 \2"),
    (rf"^({NAME})[. ]({_VERB})$", r"\2 \1"),
    (r"^solve (?:for )?([\w.]+)(?::|,| such that| so that| where| when| if) (.*)", r"solve \2 for \1"),
    (r"^(?:when|(?:at|for) (?:what|which) P) (?:is|does) (.*) (?:useful|help)$", r"breakeven \1"),
    (r"^(?:which (?:test )?is better|compare (?:all|both)?(?: ?tests)?$)[,:]?", "compare "),
    (r"^table(?= .* (?:for|vs) )", "sweep"),
]
_IDIOMS: Rules = [
    (
        rf"^(?:at |for )?(?:what |which |minimum )?({_TARGET}) {_SOUGHT}"
        rf"(.*?)(?: of| ?[>=]+| above| reach)? ?({NUMBER})$",
        r"solve \2 >= \3 for \1",
    ),
    (
        r"^(?:best|optimal)[ _]?(?:cut ?-?(?:off|point)?|threshold)(?: for| of)?[ (]([\w.]+)\)?$",
        r"minimize expected_cost(\1 >= c) for c",
    ),
]


def questions(draft: Draft, known: Known) -> Iterator[Draft]:
    if found := draft.match(rf"(?:let |set |var |define )?({NAME}(?:\([\w, ]*\))?) ?=(?!=) ?(.+)"):
        name = found[1].partition("(")[0]
        if draft.match("let .*") or name in known.names or name.casefold() not in TERMS:
            value = expression(draft.saying(found[2]), known, known.tests[-1] if known.tests else "")
            yield value.saying(f"let {found[1]} = {value.text}", is_guess=True)
            return
    yield _query(draft.rewritten(r" ?= ?\?$", ""), known)


def _query(draft: Draft, known: Known) -> Draft:
    draft = draft.rewritten(rf"^((?:{_WHEN}|for) {_SETTINGS}),? (.*)", lambda x: f"{x.groups()[-1]} {x[1]}")
    draft = draft.rewritten(rf"^(?:(?!{one_of(known.names)}){_OPENING} ?)+(?:\((.*)\)$)?", r"\1")
    draft = draft.following(_VERB_FIRST)
    draft, settings = _without_settings(draft)
    draft = draft.following(_IDIOMS, is_guess=True)
    found = draft.match(rf"({_VERB})? ?(.*?)( as \S+)?")
    assert found
    verb, file = (found[1] or "").lower(), found[3] or ""
    draft, variable = _without_variable(draft.saying(found[2]), verb)
    if listed := next((each for each in settings if each[1].startswith("[") and not variable), None):
        settings.remove(listed)
        variable = " in ".join(listed)

    named = [word for word in re.findall(NAME, draft.text) if word in known.tests]
    test, declaration = [*known.tests, *named][-1:], ""
    rates = [each for each in settings if re.fullmatch(_RATE, each[0], re.IGNORECASE)]
    if rates and not test:
        test, settings = [known.free_test_name], [each for each in settings if each not in rates]
        declaration = f"test {test[0]}: {' '.join(map('='.join, rates))}; "
    is_doubtful = bool(declaration) or (len(set(named) or known.tests) > 1 and bool(rates or re.match(_RATE, variable)))
    draft = expression(draft, known, "".join(test))
    verb, draft = _completed(verb or ("sweep" if variable else ""), draft, known)
    if not variable and verb in ("plot", "sweep", "solve") and draft.match(rf"(?!roc|tree|.* for ){MEASURE}.*"):
        variable, is_doubtful = "P" if verb == "solve" else "P from 0 to 1", True

    def owned(text: str) -> str:
        return re.sub(rf"^(?={_RATE}\b)", "".join(f"{name}." for name in test), text, flags=re.IGNORECASE)

    ending = f" for {owned(variable)}" * bool(variable)
    ending += " at " * bool(settings) + " ".join(f"{owned(target)}={value}" for target, value in settings) + file
    is_several = not verb and draft.match(rf"{CALL}(?:, {CALL})+")
    subjects = re.findall(CALL, draft.text, re.IGNORECASE) if is_several else [draft.text]
    return draft.saying(declaration + "; ".join(f"{verb} {each}{ending}" for each in subjects), is_doubtful)


def _without_settings(draft: Draft) -> tuple[Draft, list[tuple[str, str]]]:
    """The values at the end of the line, or at the end of its one call."""
    when = _WHEN if draft.match(rf"(?:{'|'.join(_VARYING)})\b.*") else f"{_WHEN}|for|where|in|and"
    draft = draft.rewritten(r" ?@ ?", " at ")
    draft = draft.guessed(rf"^((?:\w+ )?{MEASURE}\({NAME}), ?({NUMBER})\)$", r"\1) at P=\2")
    draft = draft.guessed(rf" at ({NUMBER}(?:(?:,| and|, and) {NUMBER})*)$", r" at P=\1")
    draft = draft.rewritten(
        rf"\bP{IS}({NUMBER}(?:(?:,| and|, and) {NUMBER})+)$", lambda x: f"P=[{re.sub(',? and', ',', x[1])}]"
    )
    draft = draft.rewritten(rf"^((?:\w+ )?\w+)\((?:([^()]*?)(?:, ?| (?:{when}) ))?({_SETTINGS})\)$", _settings_outside)
    found = draft.match(rf"(.+?)(?:,? (?:{when})|,)? ({_SETTINGS})")
    if not found or (draft.match(rf".*\b(?:for|where|solve|assert|and|or) {_SETTINGS}") and "for" not in when):
        return draft, []
    typed = [(a or d, b or c) for a, b, c, d in re.findall(_SETTING, found[2], re.IGNORECASE)]
    settings = [(target, figure_for(target.rpartition(".")[2], value)) for target, value in typed]
    return draft.saying(found[1], is_guess=settings != typed), settings


def _settings_outside(call: re.Match[str]) -> str:
    return f"{call[1]}({call[2]}) at {call[3]}" if call[2] else f"{call[1]} at {call[3]}"


def _without_variable(draft: Draft, verb: str) -> tuple[Draft, str]:
    """What follows `for`, where the line has it in other words."""
    stretch = rf"(?:from |= ?|in )?({NUMBER})(?: to |:)({NUMBER})(?:,? (?:step|by|in steps of) ?=? ?({NUMBER}))?"
    lead = r",? (?:for|vs|over|by|across|with|as|~)"
    draft = draft.guessed(rf"(?<=\)) (?=from {NUMBER} to)|(?<=pv) (?=from {NUMBER} to)", " for P ")
    if verb == "sweep":
        draft = draft.rewritten(rf"^({_TARGET} {stretch})(?: for| and show|:) (.*)", r"\5 for \1")
    if found := draft.match(rf"(.+?){lead} ({_TARGET}) ?{stretch}"):
        subject, target, start, end, step = found.groups()
        ends = figure_for(target.rpartition(".")[2], f"{start} to {end}")
        step = step and figure_for(target, step) if ends != f"{start} to {end}" else step
        variable = f"{target} from {ends}" + f" step {step}" * bool(step)
        return draft.saying(subject, is_guess=ends != f"{start} to {end}"), variable
    if found := draft.match(rf"(.+?){lead} ({_TARGET}) ?(?:=|in) ?(\[.*\])"):
        return draft.saying(found[1]), f"{found[2]} in {found[3]}"
    if found := draft.match(rf"(.+?)(?:{lead}|,) ({_TARGET})"):
        is_a_series = verb in ("", "plot", "sweep")
        return draft.saying(found[1], is_a_series), found[2] + " from 0 to 1" * is_a_series
    return draft, ""


def _completed(verb: str, draft: Draft, known: Known) -> tuple[str, Draft]:
    """The verb that the subjects call for, and the subjects as that verb takes them."""
    one = known.subjects_in(draft.text)
    if not verb:
        is_comparison = draft.match(rf"{one}(?: vs {one})+")
        verb = "compare" if is_comparison else "plot" if draft.match(r"(?:roc|tree|forest)\(.*") else ""
    if verb in ("compare", "best"):
        draft = draft.rewritten(rf"({one})(?:,? and| vs| with| to| or)? (?={one})", r"\1, ")
    if verb == "hurdle":
        draft = draft.rewritten(rf"({one}),? (?={one})", r"\1 then ")
    if verb and not draft.text:
        subjects = known.tests if verb in ("compare", "best") else known.tests[-1:] or known.scales[-1:]
        draft = draft.saying(", ".join(subjects), is_guess=len(known.tests) + len(known.scales) > len(subjects))
    if draft.match(rf"{CALL}(?:(?:,? and|,)? {CALL})+") and not draft.has("useful|worthwhile"):
        draft = draft.saying(", ".join(re.findall(CALL, draft.text, re.IGNORECASE)))
    return verb, draft
