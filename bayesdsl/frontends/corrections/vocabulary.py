"""The words that people use for the things that the language names, and their slips in spelling them."""

import re
from difflib import SequenceMatcher

from bayesdsl.frontends.corrections.draft import NAME, Draft
from bayesdsl.frontends.corrections.known import TERMS, Known

_ILL = r"(?:disease[d+]?|d\+?|sick|ill|cancer|condition|infected|infection|it)"
_WELL = rf"(?:(?:not?|~|!|¬) {_ILL}|d-|healthy|well)"
_POSITIVE, _NEGATIVE = (
    rf"(?:test(?:s|ed|ing)? )?(?:is )?(?:{word}(?:itive|ative)?(?: test)?(?: result)?|t?\{sign})"
    for word, sign in (("pos", "+"), ("neg", "-"))
)
_CHANCE = r"(?:probability|prob|chances?|risk|how likely is|pr|p)"
_POSTTEST = rf"post(?: test|erior)(?: {_CHANCE})?"


def _chance_of(event: str, given: str) -> str:
    being = r"(?:of |that )?(?:patient |person |someone )?(?:really |actually )?(?:having |have |has |being |is |am )?"
    joined = rf"{being}{event} (?:\||given|if|after|when|with) {given}"
    turned = rf"(?:if|given|after) {given},? (?:what is )?{_CHANCE} {being}{event}"
    return rf"{_CHANCE} (?:\( {joined} \)|{joined})|{turned}"


# Each of our words, and a pattern for what else it is called. The first that fits wins.
# A space in a pattern stands for any gap, or none.
_ALSO_CALLED = {
    "false_positive_rate": rf"{_chance_of(_POSITIVE, _WELL)}|(?:false (?:pos(?:itive)?|alarm)|fp) rate|fpr|fall out",
    "false_negative_rate": rf"{_chance_of(_NEGATIVE, _ILL)}|(?:false neg(?:ative)?|miss|fn) rate|fnr",
    "sensitivity": rf"{_chance_of(_POSITIVE, _ILL)}|(?:true pos(?:itive)?|detection) rate|tpr|"
    r"sensitive|sensi?|sn|se(?!\()",
    "specificity": rf"{_chance_of(_NEGATIVE, _WELL)}|true neg(?:ative)? rate|tnr|specific|spec|spe|sp",
    "ppv": rf"{_chance_of(_ILL, _POSITIVE)}|pos(?:itive)? pred(?:ictive)? val(?:ue)?|predictive value positive|pv\+",
    "npv": rf"{_chance_of(_WELL, _NEGATIVE)}|neg(?:ative)? pred(?:ictive)? val(?:ue)?|predictive value negative",
    "posttest not": rf"{_chance_of(_ILL, _NEGATIVE)}|{_POSTTEST}(?: if| after| given| with)? {_NEGATIVE}",
    "posttest": rf"{_POSTTEST}(?:(?: if| after| given| with)? {_POSITIVE})?",
    "lr_negative": r"neg(?:ative)? (?:lr|likelihood ratio)|(?:lr|likelihood ratio)(?: neg(?:ative)?|[-−])|nlr|-lr",
    "lr_positive": r"pos(?:itive)? (?:lr|likelihood ratio)|(?:lr|likelihood ratio)(?: pos(?:itive)?| \+)|plr|\+lr",
    "lr_positive and lr_negative": r"(?:likelihood ratios?|lrs?)(?! =| \d)",
    "lr": r"likelihood ratio",
    "(1 - ppv)": r"false discovery rate|fdr",
    "ppv and npv": r"predictive values?",
    "odds_ratio": r"(?:diagnostic )?odds ratio|dor",
    "youden": r"youden(?:['’]?s)?(?: j)?(?: index| statistic)?",
    "f1": r"f1? (?:score|measure)",
    "accuracy": r"overall accuracy|accuracy score|accurate|acc",
    "d_prime": r"d prime|d['’]",
    "auc": r"area under (?:roc )?curve|auroc|roc auc(?: score)?|auc roc|c statistic",
    "roc": r"roc (?:curve|plot)",
    "tree": r"(?:natural )?(?:frequency|probability) tree|tree diagram",
    "ci": r"(?:95% )?(?:conf(?:idence)? int(?:erval)?s?|ci)",
    "useful": r"any good|helpful|better than (?:no test|nothing|guessing)",
    "worthwhile": r"worth (?:it|using|doing|while)|cost effective",
    "tp": r"true pos(?:itives?)?|hits",
    "fp": r"false (?:pos(?:itives?)?|alarms?)",
    "fn": r"false neg(?:atives?)?|miss(?:es|ed cases?)?",
    "tn": r"true neg(?:atives?)?|correct rejections",
    "P": rf"(?:disease )?prev(?:alence)?|base rate|(?:pre test|prior)(?: {_CHANCE})?|{_CHANCE} \( {_ILL} \)|p(?!\()",
    "N": r"population size|number of (?:people|patients)|n",
    "cost": r"price",
    "log": r"ln",
    "test": r"^tests|(?<=^help\s)tests|diagnostic test|screening test",
    "bayes": r"bayes(?:['’]s?)? (?:theorem|rule|formula)",
    "population": r"pop|cohort",
    "evaluate": r"eval|summary|summari[sz]e|describe|analy[sz]e|assess|report|stats|metrics|results|performance|"
    r"verdict|how good is",
    "table": r"confusion(?: matrix)?|(?:2 [x×] 2|2 by 2|two by two|fourfold|contingency)(?: table)?|crosstab",
    "plot": r"draw|graph|chart|visuali[sz]e",
    "breakeven": r"break even(?: point| prevalence| base rate)?",
    "maximize": r"maximise",
    "minimize": r"minimise",
    "best": r"(?:cheapest|best|optimal) (?:plan|strategy|combination|order)",
    "sweep": r"vary|tabulate",
    "vs": r"versus|(?:better|worse) than|compared (?:to|with)|vs\.|against|as function of",
    "then": r"followed by|and then",
}
_ALSO_CALLED |= {term: term.replace("_", " ") for term in TERMS.values() if "_" in term and term not in _ALSO_CALLED}
_GAP = r"[ _.-]?"
_ANY_PHRASE = rf"(?<!\w)(?:({')|('.join(_ALSO_CALLED.values()).replace(' ', _GAP)}))(?!\w)"  # A group for each.

_EMPTY_WORDS = r"(?<!^test )\b(?:the|my|our|this|i|you|an?(?! (?:and|or|then|else|vs|at|in|to)\b)) (?=[\w.])|\bplease\b"
# Plain words that the later steps read, and so must not be taken for slips.
_ENGLISH = (
    "what when where with given assuming using from between over across need needed gives give show print calculate "
    "compute display tell find does mean explain define declare create make change update called named have people "
    "patients positive negative group split result twice repeat should value "
    "series parallel cutoff threshold optimal which better costs cost tests"
)


def _likeness_as_a_slip(word: str, meant: str) -> float:
    """How like the meant word it is, or 0. Words that are short, or differ in a digit, are often other things."""
    if re.findall(r"\d+", word) != re.findall(r"\d+", meant):
        return 0
    likeness = SequenceMatcher(None, word, meant).ratio()
    has_its_letters = len(meant) > 2 and len(word) - len(meant) in (0, 1) and set(word) == set(meant)
    is_close = min(len(word), len(meant)) > 3 and likeness >= 0.8
    return likeness if word == meant or has_its_letters or is_close else 0


def _respelt(word: str, own: set[str]) -> str:
    folded = word.casefold()
    if word in own or (folded in TERMS and len(word) > 1) or word in "PQN" or folded in _ENGLISH.split():
        return word
    known = (*own, *(term for term in TERMS.values() if len(term) > 1))
    likeness = {each: _likeness_as_a_slip(folded, each.casefold()) for each in known if abs(len(each) - len(word)) < 4}
    best = [each for each, score in likeness.items() if score and score == max(likeness.values())]
    return best[0] if len(best) == 1 else word


def in_our_words(draft: Draft, known: Known, mends_spelling: bool = True) -> Draft:
    """The user's own names, and any that the statement itself brings in, are left as they are."""
    own = {*known.names, *known.columns, *_brought_in(draft)}

    def term(found: re.Match[str]) -> str:
        return found[0] if found[0] in own else list(_ALSO_CALLED)[(found.lastindex or 1) - 1]

    def column(found: re.Match[str]) -> str:
        is_bare = found[0] in known.columns and found[0] not in known.names and found[0].casefold() not in TERMS
        return f"{known.columns[found[0]]}.{found[0]}" if is_bare else found[0]

    draft = draft.rewritten(_EMPTY_WORDS, lambda found: found[0] if found[0].strip() in own else "")
    draft = draft.rewritten(_ANY_PHRASE, term)
    if mends_spelling:
        draft = draft.guessed(r"(?<!\w)[^\W\d]\w*", lambda found: _respelt(found[0], own))
    return draft.rewritten(_ANY_PHRASE, term).rewritten(rf"{NAME}(?![\w(]| ?=(?!=))", column)


def _brought_in(draft: Draft) -> list[str]:
    """The name that it declares, a function's parameters, and a variable that it both uses and varies."""
    head = draft.match(r"(?:let|test|scale|data|population) ([\w -]+(?:\([\w, ]*\))?) ?(?::(?! ?[\d.])|(?<=\)) ?=).*")
    head = head or draft.match(r"let (\w+) ?=.*")
    words = re.findall(NAME, draft.text)
    varied = [word for word in re.findall(rf"\bfor ({NAME})", draft.text) if words.count(word) > 1 and len(word) == 1]
    return [*(re.findall(r"\w+", head[1]) if head else []), *varied]
