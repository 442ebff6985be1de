"""Formulas in the user's own words for rates, and with subscripts where a format can set them."""

import re
from fractions import Fraction
from typing import NamedTuple, cast

from bayesdsl.model.vocabulary import Vocabulary
from bayesdsl.symbolic.formula import (
    RELATIONS,
    UNIT,
    Node,
    Number,
    Symbol,
    Truth,
    compare,
    fold,
    substitute,
    symbol,
    turned,
)
from bayesdsl.symbolic.printing import ATOM, SUM, Latex, MathML, Readable, Unicode, Written
from bayesdsl.symbolic.scalars import ONE, ZERO


class Worded(Readable):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def name(self, text: str) -> str:
        return super().name(self.vocabulary.word_for(text))

    def shorthand(self, node: Node) -> str | None:
        name = super().shorthand(node)
        return None if name and self.vocabulary.complement_of(name) else name

    def _operation(self, node: Node, args: list[Written]) -> Written:
        if isinstance(node, Symbol) and (other := self.vocabulary.complement_of(node.name)):
            return self.number("1") + self.sign("-") + self.name(other), SUM
        if node.op == "-" and (name := self.shorthand(node)) and self.vocabulary.word_for(name) != name:
            return self.name(name), ATOM
        if (plainer := self._in_the_complement(node)) is not None:
            return fold(plainer, super()._operation, self._constant)
        return super()._operation(node, args)

    def _in_the_complement(self, node: Node) -> Number | Truth | None:
        """T.p2 < 0.1 is T.specificity > 0.9, and 2 - T.p2 is 1 + T.specificity."""
        rate, *others = node.symbols or [None]
        if rate is None or others or not (name := self.vocabulary.complement_of(rate.name)):
            return None
        word = symbol(name, UNIT)
        if node.op in RELATIONS and node.args[0] is rate and isinstance(node.args[1], Fraction):
            return compare(turned(node.op), word, 1 - node.args[1])
        terms = [each for each in node.args if not isinstance(each, Fraction)]
        if node.op not in ("+", "-") or len(terms) != 1 or not _is_a_multiple(terms[0], rate):
            return None
        start, end = (cast(Fraction, substitute(node, {rate: each})) for each in (ONE, ZERO))
        if end < start:
            return start - (start - end) * word
        return start + (end - start) * word if start >= 0 else (end - start) * word - -start


def _is_a_multiple(term: object, rate: Symbol) -> bool:
    is_scaled = isinstance(term, Node) and term.op == "*" and isinstance(term.args[0], Fraction)
    return (cast(Node, term).args[1] if is_scaled else term) is rate


class WordedUnicode(Worded, Unicode):
    pass


class _Scripts(NamedTuple):
    base: str
    below: list[str]
    above: str = ""


_RATIOS = {"lr_positive": "+", "lr_negative": "−"}


def _scripts(name: str) -> _Scripts:
    """T.p1 is p with 1 and T beneath it."""
    if not all(each.isidentifier() for each in name.split(".")):
        return _Scripts(name, [])
    *owners, own = name.split(".")
    if owners == ["costs"]:
        return _Scripts("cost", [own])
    if own in _RATIOS:
        return _Scripts("LR", owners, _RATIOS[own])
    indexed = re.fullmatch(r"([^\W\d_])(\d+)|([A-Z])_([A-Z])", own)
    base, *index = filter(None, indexed.groups()) if indexed else [own]
    return _Scripts(base, [*index, *owners])


class _SubscriptedLatex(Latex):
    def name(self, text: str) -> str:
        base, below, above = _scripts(text)
        lowered = f"_{{{','.join(map(super().name, below))}}}" if below else ""
        return super().name(base) + lowered + (f"^{{{above.replace('−', '-')}}}" if above else "")

    def raised(self, base: str, exponent: Written) -> str:
        """TeX refuses a second superscript, as on a likelihood ratio."""
        return super().raised(f"{{{base}}}" if "^" in base else base, exponent)


class _SubscriptedMathML(MathML):
    def name(self, text: str) -> str:
        base, below, above = _scripts(text)
        plain = super().name
        lowered = "<mo>,</mo>".join(self.number(each) if each.isdigit() else plain(each) for each in below)
        tag = "sub" * bool(below) + "sup" * bool(above)
        scripts = f"<mrow>{lowered}</mrow>" * bool(below) + f"<mo>{above}</mo>" * bool(above)
        return f"<m{tag}>{plain(base)}{scripts}</m{tag}>" if tag else plain(base)


class WordedLatex(Worded, _SubscriptedLatex):
    pass


class WordedMathML(Worded, _SubscriptedMathML):
    pass
