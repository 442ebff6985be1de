"""Signs and numbers as journals, R, Python and everyday writing have them, put into ours."""

import re
from decimal import Decimal

from bayesdsl.frontends.corrections.draft import NAME, NUMBER, TEXT, Draft, Rules, one_of
from bayesdsl.frontends.corrections.known import Known

_INTERVAL = r"[\d%](?P<hide> ?[(\[][^()\[\]]*\d[ %]*(?:to|[-–—−,;]) *[\d.]+ ?%?[)\]])"
_FILE = r"(?<![\w\"./~-])(?P<hide>[\w./~-]*\w\.(?:bay|csv|tsv|xlsx?|parquet|png|svg|pdf))\b"
_TAKES_TEXT = r"\b(?:file|outcome|positive|negative|condition|id|method|title|x_label|y_label) ?= ?"
_BEFORE_A_VALUE = r"(?:(?<=[=:])|(?<=[=:a-z] ))"  # Where a comma is not between the items of a list.
_MULTIPLES = {"hundred": 100, "k": 1000, "thousand": 1000, "million": 10**6}


def _multiplied(found: re.Match[str]) -> str:
    return f"{(Decimal(found[1]) * _MULTIPLES[found[2].lower()]).normalize():f}"


_NUMBERS: Rules = [
    (r"[$€£] ?(?=\d)|(?<=\d) ?(?:[$€£]|dollars?\b|euros?\b|pounds?\b)", ""),
    (r"(?<=\d) ?(?:%+|per ?cent\b|pct\b)", "%"),
    (rf"{_BEFORE_A_VALUE}[1-9]\d{{0,2}}(?:,\d{{3}})*,000(?![\d%]|,\d)", lambda found: found[0].replace(",", "")),
    (r"(?<=\d) x (?=\d)(?!2\b)", " * "),
    (r"(?<=%) of (?=\d)", " * "),
    (r"\bone (?=in\b)", "1 "),
    (r"\ba (?=hundred\b|thousand\b|million\b)", "1 "),
    (r"(?<=\d) out of (?=\d)", " of "),
    (r"(?<=[/^]) ?(\d+) (?:in|per) (?:every )?(\d+)", r"(\1/\2)"),
    (r"(?<=\d) (?:in|per) (?:every )?(?=\d)", "/"),
    (rf"\bbetween ({NUMBER}) and ({NUMBER})", r"\1 to \2"),
    (r"(?<=[\d%]) ?\.{2,3} ?(?=\.?\d)", " to "),
]
_DOUBTFUL_NUMBERS: Rules = [
    (r"(?<=\d)·(?=\d)", "."),
    (rf"(?<![\w.,])(\d+(?:\.\d+)?) ?(?a:({'|'.join(_MULTIPLES)}))\b", _multiplied),  # 2k could be 2*k.
    (r"(?<=\bN=)(\d{1,3})\.(\d{3})\b", r"\1\2"),
    (r"(?:(?<=/)|(?<= of ))[1-9]\d{0,2}(?:\.\d{3})+\b", lambda found: found[0].replace(".", "")),
    (r"(?<=\d) (?=000\b)", ""),
    (rf"{_BEFORE_A_VALUE}[1-9]\d{{0,2}}(?:,\d{{3}})+(?![\d%]|,\d)", lambda found: found[0].replace(",", "")),
    (rf"{_BEFORE_A_VALUE}(\d+),(\d+)(?![\d.]|,\d)", r"\1.\2"),
    (rf"{_BEFORE_A_VALUE}([\d.]+)%?[-–]([\d.]+%)", r"\1% to \2"),
]
_SIGNS: Rules = [
    (r"^(\w+)\((\w+)\) ?<-", r"\2.\1 ="),
    (rf"^((?:let )?{NAME}(?:\.\w+)?) ?(?:<-|:=)", r"\1 ="),
    (rf"^def ({NAME}\([^()]*\)) ?: ?(?:return )?", r"let \1 = "),
    (rf"^(?:let )?({NAME}) ?= ?(?:function ?\(([^()]*)\)|lambda ([^:]*):)", r"let \1(\2\3) = "),
    (r"(?<=\w)\$(?=\w)", "."),
    (r"(?<=\w)\(\)|(?<=\()test ?= ?", ""),
    (r"\b(?:c|np\.array)\(([^()]*)\)", r"[\1]"),
    (r"\b(?:np|numpy|math)\.", ""),
    (r"=>", ">="),
    (r"=<", "<="),
    (r"÷", "/"),
    (r"(?<=[\w)%\"+]) ?[?.,]+$", ""),
]
_LOGIC: Rules = [
    (r" ?(?:-+>|→|%>%|\|>|>>) ?", " then "),
    (r" ?&&? ?", " and "),
    (r" ?\|\| ?", " or "),
    (r"(?<![\w)])[!~¬](?=[^\W\d]|\()", "not "),
]


def protected(text: str, known: Known) -> Draft:
    """The statement on one line, with its texts and intervals out of the rules' reach. A bare text gains its quotes."""
    quoted = r"""(?<!\w)["“„'‘](?P<hide>[^"“”\n]*?)["“”'’](?!\w)"""
    draft = Draft(text).hiding(quoted).rewritten(r"""["“„'‘]([\ue000-\uf8ff])["“”'’]""", r'"\1"')
    draft = draft.rewritten(r"#.*| // [^\W\d].*", "").hiding(_INTERVAL).hiding(_FILE, '"{}"')
    draft = draft.hiding(rf"{_TAKES_TEXT}(?!{one_of(known.names)}|true\b|false\b)(?P<hide>[^\W\d]\w*)", '"{}"')
    return draft.saying(draft.text)


def in_our_notation(draft: Draft, known: Known) -> Draft:
    def column(found: re.Match[str]) -> str:
        name = draft.unquoted(found[2])
        return f"{found[1]}.{name if name.isidentifier() else found[2]}"

    draft = draft.following(_SIGNS).following(_NUMBERS).following(_DOUBTFUL_NUMBERS, is_guess=True)
    draft = draft.rewritten(rf"({one_of([*known.data, *known.tests])})\[+({TEXT})\]+", column)
    draft = draft.rewritten(rf"({one_of(known.data)}), ?({one_of(known.columns)})", r"\1.\2")
    unclosed = draft.text.count("(") - draft.text.count(")")
    whole = draft.text + ")" * unclosed if unclosed >= 0 else draft.text.removesuffix(")" * -unclosed)
    return draft.saying(whole, is_guess=bool(unclosed))


def with_our_logic(draft: Draft) -> Draft:
    """This waits until the vocabulary has read P(ill | positive). Even then, one bar may have meant "given"."""
    return draft.following(_LOGIC).guessed(r" ?\| ?", " or ")


def as_share(value: str, is_small: bool = False) -> str:
    """A share above 1 was meant as a percentage. So was exactly 1, if it is of a kind that `is_small`."""
    ends = value.split(" to ")
    if not all(re.fullmatch(r"[\d.]+%?", end) and re.fullmatch(NUMBER, end) for end in ends):
        return value
    top = ends[-1]
    is_percentage = top.endswith("%") and len(ends) > 1 and ends[0].isdigit()
    is_percentage = is_percentage or (not top.endswith("%") and (float(top) > 1 or (is_small and ends == ["1"])))
    return " to ".join(end.rstrip("%") + "%" for end in ends) if is_percentage else value
