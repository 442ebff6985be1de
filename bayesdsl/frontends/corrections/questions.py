"""Reading a line as a query or a `let`: taking it apart into a verb, subjects and clauses, and writing those out."""

import re
from collections.abc import Iterator

from bayesdsl.frontends.corrections import clauses
from bayesdsl.frontends.corrections.clauses import RATE, SETTINGS, TARGET, WHEN, Setting
from bayesdsl.frontends.corrections.declarations import IS
from bayesdsl.frontends.corrections.draft import NAME, NUMBER, TEXT, Draft, Rules, one_of
from bayesdsl.frontends.corrections.expressions import CALL, MEASURE, expression
from bayesdsl.frontends.corrections.known import TERMS, Known
from bayesdsl.interpreter.statements import QUERIES
from bayesdsl.syntax.ast import PLOT_OPTIONS, StatementKind

_VERB = rf"(?:{'|'.join(sorted(QUERIES - {StatementKind.SHOW}))})\b"
_OPENING = (
    r"(?:what(?: is| are| would be| will be| about|['’]?s)?|how many(?: people| patients)?(?: are)?|number of|how|is|"
    r"calculate|calc|compute|get|find|give|tell|show|display|print|view|head|run|make|combine|work out|"
    r"me|can|could|want|to|do|now|ok|so|and)\b"
)
_SOUGHT = (
    r"(?:(?:is |do |would )?(?:need(?:ed)?|required|gives?|makes?|for|to get|to reach|does|is|be|must|so that|"
    r"such that|where|when|at which) )+"
)
_OF_THE_FIELD = r"rate|prob|risk|chance|inciden|prev|prior|sens|spec|disease|positive|negative|^p_"

_VERB_FIRST: Rules = [
    (rf"^({_VERB})(?: ?\((.*)\)$|:| of\b| for\b(?! \S+(?::|,| such| so| where| when| if)))", r"\1 \2"),
    (rf"^({NAME})[. ]({_VERB})$", r"\2 \1"),
    (r"^solve (?:for )?([\w.]+)(?::|,| for| such that| so that| where| when| if) (.*)", r"solve \2 for \1"),
    (r"^(?:when|(?:at|for) (?:what|which) P) (?:is|does) (.*) (?:useful|help)$", r"breakeven \1"),
    (r"^(?:which (?:test |one )?is (?:better|best)|compare (?:all|both|two)?(?: ?tests)?$)[,:]?", "compare "),
    (r"^(?:should use|happens)\b", "evaluate"),
    (r"^does (.*) (?:help|work)$", r"evaluate \1"),
    (rf"^table(?: of)?(?= {MEASURE})", "sweep"),
]
# Figures by their places, in the order that calculators and textbooks give them.
_BY_PLACE: Rules = [
    (rf"^({MEASURE})\(({NUMBER}), ?({NUMBER}), ?({NUMBER})\)$", r"\1 at sensitivity=\2 specificity=\3 P=\4"),
    (r"^posttest\(([\d.]+), ?([\d.]+%)\)$", r"posttest(lr=\1) at P=\2"),
    (rf"^posttest\(({NUMBER}), ?({NUMBER})\)$", r"posttest(lr=\2) at P=\1"),
    (rf"^(?:posttest\W*(?:{WHEN}|for)? ?)?(P{IS}{NUMBER})(?:,| and)? lr{IS}({NUMBER})\)?$", r"posttest(lr=\2) at \1"),
]
_IDIOMS: Rules = [
    (r"^plot sensitivity vs (?:(?:1 ?- ?)?specificity|false_positive_rate)", "plot roc"),
    (
        rf"^(?:at |for )?(?:what |which |minimum |(?:high|low|good) (?:must|does) )?({TARGET}) {_SOUGHT}(.*)",
        r"solve \2 for \1",
    ),
    (rf"^(solve .*?[\w)]) (?:above|over|exceed) ({NUMBER} for {TARGET})$", r"\1 > \2"),
    (rf"^(solve .*?[\w)])(?: of| reach| at least)? ({NUMBER} for {TARGET})$", r"\1 >= \2"),
    (
        r"^(?:best|optimal)[ _]?(?:cut ?-?(?:off|point)?|threshold)(?: for| of)?[ (]([\w.]+)\)?$",
        r"minimize expected_cost(\1 >= c) for c",
    ),
]


def questions(draft: Draft, known: Known) -> Iterator[Draft]:
    found = draft.match(rf"(let |set |var |define )?(({NAME})(?:\([\w, ]*\))?) ?=(?!=) ?(.+)")
    if draft.match(r"(?:test|population|costs) .*"):  # A declaration that could not be read is no question.
        return
    is_a_term = bool(found and found[3].casefold() in TERMS)
    if not found or found[4] == "?" or (is_a_term and not found[1] and found[2] != found[3]):
        yield _query(draft, known)
        return
    # A figure for a test or a population must not become a `let`, which would be accepted and never used.
    is_a_figure = is_a_term or (re.search(_OF_THE_FIELD, found[3], re.IGNORECASE) and re.fullmatch(NUMBER, found[4]))
    if found[1] == "let " or found[3] in known.names or not is_a_figure:
        value = expression(draft.saying(found[4]), known, known.latest_test)
        yield value.saying(f"let {found[2]} = {value.text}", is_guess=True)


def _query(draft: Draft, known: Known) -> Draft:
    draft, finish = _without_finish(_plainly_ordered(draft, known).following(_BY_PLACE, is_guess=True))
    draft, people = clauses.without_people(draft, known)
    draft, settings = clauses.without_settings(draft)
    draft, verb = _without_verb(draft.following(_IDIOMS, is_guess=True))
    draft, variable = clauses.without_variable(draft, verb)
    if listed := next((each for each in settings if each.value.startswith("[") and not variable), None):
        settings.remove(listed)
        variable = f"{listed.target} in {listed.value}"

    # A rate that names no test is of the one in the line, or the latest, or else of a new one.
    named = [word for word in re.findall(NAME, draft.text) if word in known.tests]
    rates = [each for each in settings if re.fullmatch(RATE, each.target, re.IGNORECASE)]
    test, declaration = named[-1] if named else known.latest_test, ""
    if rates and not test:
        test, settings = known.free_test_name, [each for each in settings if each not in rates]
        declaration = f"test {test}: {_written(rates)}; "
    has_a_choice = len(set(named) or known.tests) > 1 and bool(rates or re.match(RATE, variable))
    settings = [Setting(_owned(target, test), value) for target, value in settings]

    draft, verb = _completed(expression(draft, known, test), verb or "sweep" * bool(variable), known)
    if not variable and verb in ("plot", "sweep", "solve") and draft.match(rf"(?!roc|tree|.* for ){MEASURE}.*"):
        variable, has_a_choice = "P" if verb == "solve" else "P from 0 to 1", True
    ending = f" for {_owned(variable, test)}" * bool(variable) + f" at {_written(settings)}" * bool(settings)
    is_several = not verb and draft.match(rf"{CALL}(?:, {CALL})+")
    subjects = re.findall(CALL, draft.text, re.IGNORECASE) if is_several else [draft.text]
    queries = "; ".join(f"{verb} {each}{ending}{people}{finish}" for each in subjects)
    return draft.saying(declaration + queries, is_guess=has_a_choice or bool(declaration))


def _written(settings: list[Setting]) -> str:
    return " ".join(f"{target}={value}" for target, value in settings)


def _owned(target: str, test: str) -> str:
    return f"{test}.{target}" if test and re.match(RATE, target, re.IGNORECASE) else target


def _plainly_ordered(draft: Draft, known: Known) -> Draft:
    """With no opening words, any verb first, and values that came first at the end."""
    lead = rf"(?:(?:{WHEN}|for) |(?={SETTINGS}[,.]? (?:{_OPENING}|{MEASURE})))(?!.*\]:)"
    draft = draft.rewritten(r" ?= ?\?$", "")
    draft = draft.rewritten(rf"^{lead}(?P<values>{SETTINGS})[,.]? (?P<rest>\D.*)", r"\g<rest> at \g<values>")
    draft = draft.rewritten(rf"^(?:(?!{one_of(known.names)}){_OPENING}(?! ?[-+*/^<>=]) ?)+(?:\((.*)\)$)?", r"\1")
    return draft.following(_VERB_FIRST)


def _without_finish(draft: Draft) -> tuple[Draft, str]:
    """A plot's file and options."""
    draft = draft.guessed(rf"^(plot.*?),? (?:(?:and )?save )?(?:to|file ?=|save as) ?({TEXT})$", r"\1 as \2")
    found = draft.match(rf"(plot.*?)((?:,? (?:as |(?:{'|'.join(PLOT_OPTIONS)}) ?= ?)\S+)+)")
    return (draft.saying(found[1]), found[2].removeprefix(",")) if found else (draft, "")


def _without_verb(draft: Draft) -> tuple[Draft, str]:
    found = draft.match(rf"({_VERB}) ?(.*)")
    return (draft.saying(found[2]), found[1].lower()) if found else (draft, "")


def _completed(draft: Draft, verb: str, known: Known) -> tuple[Draft, str]:
    """The subjects as the verb takes them, and the verb that they call for if there is none."""
    one = known.subjects_in(draft.text)
    called_for = {
        "compare": rf"{one}(?: vs {one})+",
        "plot": r"(?:roc|tree|forest)\(.*",
        "evaluate": one_of(known.tests),
    }
    verb = verb or next((each for each, subjects in called_for.items() if draft.match(subjects)), "")
    if verb in ("", "evaluate") and draft.match(rf"{one}(?:, ?{one})+"):
        draft, verb = draft.saying(draft.text, is_guess=True), "compare"
    if verb in ("compare", "best"):
        # Beside a word that parts the rivals, and and or join tests.
        parting = "vs|with|to" if draft.has(" (?:vs|with|to) ") else "and|or"
        draft = draft.rewritten(rf"({one})(?:,? (?:{parting}))? (?={one})", r"\1, ", draft.text.count(" and ") > 1)
    if verb == "evaluate" and draft.text in known.data:
        verb = ""
    if verb == "hurdle":
        draft = draft.rewritten(rf"({one}),? (?={one})", r"\1 then ")
    if verb and not draft.text:
        subjects = known.tests if verb in ("compare", "best") else known.tests[-1:] or known.scales[-1:]
        draft = draft.saying(", ".join(subjects), is_guess=len(known.tests) + len(known.scales) > len(subjects))
    if draft.match(rf"{CALL}(?:(?:,? and|,)? {CALL})+") and not draft.has("useful|worthwhile"):
        draft = draft.saying(", ".join(re.findall(CALL, draft.text, re.IGNORECASE)))
    return draft, verb
