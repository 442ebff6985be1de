"""Messages for text that cannot be read, in the user's terms."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from bayesdsl.errors import BayesError, listed
from bayesdsl.source import Source, Span
from bayesdsl.syntax.ast import Attribute, Chain, Expression, Literal, Name
from bayesdsl.syntax.grammar import Token, keywords

OPENERS, CLOSERS = ("LPAR", "LSQB"), ("RPAR", "RSQB")
_WORD_OPERATORS = ("AND", "OR", "THEN", "ELSE", "TO", "OF", "IN", "AT")
OPERATORS = ("PLUS", "MINUS", "TIMES", "SLASH", "POWER", "COMPARISON", "EQUAL", *_WORD_OPERATORS)
RESERVED = (*_WORD_OPERATORS, "NOT")

_SIGNS = {"COLON": ":", "EQUAL": "=", "RPAR": ")", "RSQB": "]"}
_CHARACTER_HINTS = {
    "&": "write and", "|": "write or", "!": "write not, or != for unequal", "~": "write not",
    "%": "a percentage is a number and then %, as in 75%", "{": "use ( ) to group and [ ] for a list",
    "–": "write a range as .1 to .2, and a minus as -", "±": "write a range as .1 to .2", "÷": "write /",
    "$": "write the amount alone", "€": "write the amount alone", "£": "write the amount alone",
    "‰": "write 5‰ as 5/1000", "?": "type help, or tour",
    ".": "write a range as .1 to .2, and a measure as T.ppv",
}  # fmt: skip


# Things that people type from habit, as they look from the start of the statement, and what to type instead.
_HABITS = {
    r"(?i).*\bLR ?[-+−]": "write lr_positive= and lr_negative=",
    r"(?i).*\(.*\bCI\b": "write the figure and then its interval, as in 89% (95% CI 81% to 94%)",
    r"(?i).*\d ?(in|per|:|out of) ?\d": "write a rate as 1/1000, or counts as 49 of 89",
    r"(?i).*\s(vs|versus)\b": "separate them with a comma, as in compare A, B",
    r"(?i)(test|scale|data) +\w+[-. ]+\w+ *(:|$)": "a name has only letters, digits and _, as in D_dimer",
    r"(?i).*\w (negative|positive)\)": "write T for a positive result, and not T for a negative one",
    r"(?i)(test\b.*:|population|costs)(.*[ ,])? *[^\W\d]\w* +[\d.]": "write name=value, as in sensitivity=87%",
    r"(?i).*\.(csv|tsv|xlsx?)\b": 'read a file with: data D: file="people.csv" outcome="its column of outcomes"',
    r"(?i)(delete|del|remove|rm|drop|forget)\b": "declare it again to replace it; reset forgets everything",
    r"(?i)(what|is|how|why|should)\b": "this is a small language, not English; type tour to be shown round",
}


def span_of(source: Source, token: Token) -> Span:
    return Span(source, token.start_pos or 0, token.end_pos or 0)


def bad_character(source: Source, position: int) -> BayesError:
    character, span = source.text[position], Span(source, position, position + 1)
    if character in "\"'“”„‘’":
        return BayesError(
            "this quotation mark is never closed", 'write text as "like this"; for A\' write a_prime', span
        )
    shown = character if character.isprintable() else f"the character U+{ord(character):04X}"
    return BayesError(f"{shown} has no meaning here", _CHARACTER_HINTS.get(character, "remove it"), span)


def check_start(source: Source, token: Token) -> None:
    if token.type in OPERATORS:
        indent = source.text[source.text.rfind("\n", 0, token.start_pos) + 1 : token.start_pos]
        if indent.isspace() or (not indent and token.type != "MINUS"):
            hint = f"to continue a statement, put the {token} at the end of the line above"
            raise BayesError(f"this line starts with {token}", hint, span_of(source, token))


def comma_in_number(span: Span) -> BayesError | None:
    """The error for a comma in the middle of a number, if this span is the digits after one."""
    text = span.source.text
    before = re.search(r"(?<![\w.])\d[\d,]*,$", text[max(span.start - 40, 0) : span.start])
    after = re.match(r"\d+(,\d{3})*%?", text[span.start : span.start + 40])
    if not (before and after):
        return None
    typed = before[0] + after[0]
    meanings = [typed.replace(",", "")] if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", typed) else []
    meanings += [typed.replace(",", ".")] if typed.count(",") == 1 and not typed.endswith(",000") else []
    whole = Span(span.source, span.start - len(before[0]), span.start + len(after[0]))
    hint = "between two numbers, put a space after the comma"
    if meanings:
        hint = f"write {listed(meanings, 'or')}; {hint}"
    return BayesError("a number cannot hold a comma", hint, whole)


def check_commas(items: Sequence[Expression]) -> None:
    """`[10,000, 5,000]` is two numbers to its writer and four to the grammar."""
    tight = [
        (a.span.text, b.span)
        for a, b in pairwise(items)
        if a.span.end + 1 == b.span.start and a.span.text[-1].isdigit() and b.span.text[0].isdigit()
    ]
    some_are_spaced = len(tight) < len(items) - 1
    for before, span in tight:
        looks_joined = re.match(r"\d{3}\b", span.text) or (before == "0" and span.text.isdigit())
        if (re.match(r"0\d", span.text) or (some_are_spaced and looks_joined)) and (error := comma_in_number(span)):
            raise error


def check_pasted(node: Expression, is_a_value: bool) -> None:
    """Journals print 4.5 as 4·5, and a range as 5-10. Where a single value is wanted, neither is arithmetic."""
    if not isinstance(node, Chain):
        return
    for a, b in pairwise(node.operands):
        if not (isinstance(a, Literal) and isinstance(b, Literal) and a.span.end + 1 == b.span.start):
            continue
        span, (left, right) = a.span.through(b.span), (a.span.text, b.span.text)
        if re.fullmatch(r"\d+·\d+\s?%?", span.text) and (is_a_value or "0" in (left, right[0]) or "%" in right):
            raise BayesError(
                f"{span.text} could be a decimal or a product", f"write {left}.{right}, or {left}*{right}", span
            )
        is_rising = isinstance(a.value, Fraction) and isinstance(b.value, Fraction) and a.value < b.value
        if is_a_value and node.operators == ("-",) and is_rising:
            hint = (
                f"a range is written {left} to {right}, and a band by its edge alone; "
                "to subtract, put spaces round the -"
            )
            raise BayesError(f"{span.text} could be a range or a subtraction", hint, span)


def assignment(target: str, value: str, span: Span, follows_fields: bool = False) -> BayesError:
    hint = "a figure goes in a test or a population, as in population P=5%, and a name of your own takes let"
    if follows_fields:
        hint = "if it belongs to the declaration before it, join them with a comma"
    return BayesError(f"{target}={value} by itself would change nothing", f"{hint}; to compare, write ==", span)


def check_not_assignment(node: Expression, follows_fields: bool) -> None:
    if isinstance(node, Chain) and node.operators == ("=",) and isinstance(node.operands[0], Name | Attribute):
        raise assignment(node.operands[0].span.text, node.operands[1].span.text, node.span, follows_fields)
    if isinstance(node, Chain) and node.operators == ("<",):
        target, value = (each.span for each in node.operands)
        if node.span.source.text.startswith("<- ", value.start - 1):  # R's arrow, and no way to write a minus.
            raise assignment(target.text, value.text[1:].strip(), node.span)


def check_fraction(top: Literal, bottom: Literal) -> None:
    if top.span.end + 1 < bottom.span.start and not (top.span.text + bottom.span.text).isdigit():
        raise _arithmetic_after_at(top.span.through(bottom.span))


def _arithmetic_after_at(span: Span) -> BayesError:
    hint = "put brackets around the value, as in at P=(a - b), or around what it covers, as in (x at P=.5) - y"
    return BayesError("a value after at or in cannot go on into arithmetic", hint, span)


def check_name(name: str, span: Span) -> str:
    name = name if name.isascii() else unicodedata.normalize("NFC", name)
    joinerless = name.replace("\u200c", "").replace("\u200d", "")
    if not joinerless.isidentifier():
        odd = next((each for each in joinerless if not f"a{each}".isidentifier()), name[0])
        raise bad_character(span.source, span.start + max(span.text.find(odd), 0))
    return name


def unexpected(
    source: Source, before: list[Token], opened: list[Token], token: Token, expected: set[str]
) -> BayesError:
    span, types = span_of(source, token), [each.type for each in before]
    last = before[-1] if before else token
    if error := comma_in_number(span) or _comma_ahead(span):
        return error
    closes_wrongly = token.type in CLOSERS and _SIGNS.keys() & expected
    if opened and (closes_wrongly or token.type == "END" or (last.line != token.line and "PLUS" in expected)):
        return BayesError(f"this {opened[-1]} is never closed", span=span_of(source, opened[-1]))
    typed = source.text[(before[0] if before else token).start_pos :][:300].partition("\n")[0].partition(";")[0]
    if habit := next((hint for pattern, hint in _HABITS.items() if re.match(pattern, typed)), None):
        return BayesError(f"{token.strip() or 'the end of the line'} was not expected here", habit, span)
    if token.type in OPERATORS and {"AT", "IN"} & set(types) and "PLUS" not in expected and last.type not in OPERATORS:
        return _arithmetic_after_at(span)
    if token.type in RESERVED and "NAME" in expected and "NUMBER" not in expected and "END" not in expected:
        return BayesError(f"{token} is a keyword, so it cannot be a name", "choose another name", span)
    if types[:2] == ["NAME", "EQUAL"] and token.type == "NAME":
        rest = source.text[before[1].end_pos :].partition("\n")[0].strip()
        return assignment(str(before[0]), rest, span_of(source, before[0]))
    if types == ["NAME"]:
        hint = "help lists the statements; a measure takes brackets, as in ppv(T)"
        return BayesError(f"{last} is not a statement", hint, span_of(source, last))
    if token.type == "END":
        return BayesError("the statement stops too soon", _hint(before, token, expected), span._replace(end=span.start))
    return BayesError(f"{token} was not expected here", _hint(before, token, expected), span)


def _comma_ahead(span: Span) -> BayesError | None:
    """After `p1=0,` the parser takes the comma, so it is the digits that it trips on; elsewhere it is the comma."""
    return comma_in_number(Span(span.source, span.end, span.end)) if span.text == "," else None


def _hint(before: list[Token], token: Token, expected: set[str]) -> str:
    last = before[-1] if before else token
    words = [word for name, word in keywords().items() if name in expected]
    if last.type == "NUMBER" and last.end_pos == token.start_pos and token.type in ("NAME", "LPAR"):
        return f"to multiply, write {last}*{token}"
    if token.type in CLOSERS and "NUMBER" not in expected:
        return "no bracket is open"
    if token.type == "EQUAL" and before and before[0].type == "SOLVE":
        return "a value goes after at, as in: for P at T.p1=.9"
    if "NUMBER" in expected:
        wanted = ["a statement" if not before else "a number, a name or a bracket"]
    elif "PLUS" in expected:
        wanted = ["an operator such as + or then"]
    else:
        wanted = [*(["a name"] if "NAME" in expected else []), *(['text in "quotes"'] if "TEXT" in expected else [])]
        wanted += [sign for name, sign in _SIGNS.items() if name in expected and len(expected) < 4]
        wanted += words if len(words) < 4 else ["the end of the statement"]
    hint = f"expected {listed(wanted or ['the end of the statement'], 'or')}"
    return f"{hint}; see help {before[0].lower()}" if before and before[0].type in keywords() else hint
