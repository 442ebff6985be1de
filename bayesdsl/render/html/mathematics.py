"""MathML that fits a phone. Browsers break no formula across lines, so a long one is given to them in pieces."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from bayesdsl.render.layout.scene import FONT_SIZE, text_width
from bayesdsl.render.notations import WordedMathML
from bayesdsl.render.terminal import Terminal
from bayesdsl.symbolic.printing import POWER, PRODUCT, Written

# In em. A formula is broken when it is not short, and set smaller on a phone where a piece is still wide.
_SHORT, _WIDE, _WIDEST, _SPACING = 11, 17, 24, 0.45
_SCRIPT_SIZE = 0.71
_SURELY_LONG = 4000  # Characters of markup, which it would be slow to measure again and again.
_TAG = re.compile(r"<(/?)(\w+)[^>]*>")
_OPEN, _CLOSE = (f'<mo stretchy="false">{each}</mo>' for each in "()")


def _width(element: Element) -> float:
    parts = list(map(_width, element))
    if element.tag == "mfrac":
        return max(parts) + _SPACING
    if element.tag in ("msub", "msup", "msubsup"):
        return parts[0] + _SCRIPT_SIZE * max(parts[1:])
    is_spaced = element.tag in ("msqrt", "mtext") or (element.tag == "mo" and element.text not in ("(", ")"))
    return sum(parts) + text_width(element.text or "") / FONT_SIZE + _SPACING * is_spaced


def width_of_math(markup: str) -> float:
    """In em, on one line."""
    return _width(fromstring(f"<mrow>{markup}</mrow>"))


def _is_over(width: float, markup: str) -> bool:
    return len(markup) > _SURELY_LONG or width_of_math(markup) > width


class Breakable(WordedMathML):
    """What is too long to stand over a bar or under a root is written along the line."""

    def name(self, text: str) -> str:
        return super().name(Terminal().safe(text))

    def bracketed(self, text: str) -> str:
        return (
            _OPEN + text + _CLOSE
            if _is_over(_WIDEST if "<mfrac>" in text else _SHORT, text)
            else super().bracketed(text)
        )

    def call(self, name: str, args: list[str]) -> str:
        text = "<mo>,</mo>".join(args)
        return self.name(name) + self.bracketed(text) if _is_over(_WIDEST, text) else super().call(name, args)

    def quotient(self, top: Written, bottom: Written) -> Written:
        if _is_over(_WIDEST, top[0]) or _is_over(_WIDEST, bottom[0]):
            return self.operand(top, PRODUCT) + self.sign("/") + self.operand(bottom, POWER), PRODUCT
        return super().quotient(top, bottom)

    def raised(self, base: str, exponent: Written) -> str:
        if base.endswith(_CLOSE):
            return base.removesuffix(_CLOSE) + super().raised(_CLOSE, exponent)
        return super().raised(base, exponent)


def _pieces(markup: str) -> Iterator[str]:
    """Each but the last ends in an operator that stands between two terms."""
    start = element = depth = 0
    follows_a_term = False
    for tag in _TAG.finditer(markup):
        element = element if depth else tag.start()
        depth += -1 if tag[1] else 1
        if depth:
            continue
        text = markup[element : tag.end()]
        is_operator = text.startswith(("<mo>", "<mtext>"))
        if is_operator and follows_a_term:
            yield markup[start:element] + text.replace("<mo>", '<mo form="infix">') + "<mrow></mrow>"
            start = tag.end()
        follows_a_term = not is_operator and text != _OPEN
    yield markup[start:]


def elements(markup: str) -> str:
    pieces = _pieces(markup) if _is_over(_SHORT, markup) else [markup]
    return "<wbr/>".join(('<math class="wide">' if _is_over(_WIDE, x) else "<math>") + x + "</math>" for x in pieces)
