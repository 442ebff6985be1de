"""What text needs to be safe and straight on a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
GLUE = "\0"  # A space inside a formula. Users' text has lost any such character before it is wrapped.
# Where to break, from best to worst: at spaces; after a comparison, and or or; at any space; after * or /; anywhere.
_BREAKS = [r"\s*\S+", r".+?\0(?:[<>≤≥=]=?|and|or)(?=\0)|.+", r"[\s\0]*[^\s\0]+", r"[^*/·]+[*/·]?|.", "."]
_STYLES = {"lead": "1", "heading": "1", "note": "2", "code": "36", "error": "1;31"}
_STAND_INS = str.maketrans({"≈": "~", "·": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "…": "..."})


class Terminal(NamedTuple):
    """The default is what a pipe gets."""

    colour: bool = False
    unicode: bool = True
    interactive: bool = False
    width: int = 80

    def styled(self, text: str, role: str) -> str:
        code = _STYLES.get(role, role if role.isdigit() else "")
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and code and text else text

    def safe(self, text: str) -> str:
        """Control characters in a user's text are shown, and never obeyed."""
        text = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text).replace("\t", " ")
        return text if self.unicode else text.translate(_STAND_INS)


def width_of(text: str) -> int:
    if (
        text.isascii()
        or max(text) < "\u0300"
        or not any("\u0300" <= each < "\u2000" or each > "\u2bff" for each in text)
    ):
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def wrapped(text: str, width: int, indent: str = "") -> Iterator[str]:
    """Later lines get the indent."""
    line, used = "", 0
    for piece in _pieces(text, width - len(indent), _BREAKS):
        if line.strip() and used + width_of(piece) > width:
            yield line
            line, used, piece = indent, len(indent), piece.lstrip()
        line, used = line + piece, used + width_of(piece)
    yield line


def _pieces(text: str, room: int, breaks: Sequence[str]) -> Iterator[str]:
    for piece in re.findall(breaks[0], text):
        if len(breaks) == 1 or width_of(piece.replace(GLUE, " ").strip()) <= room:
            yield piece.replace(GLUE, " ")
        else:
            yield from _pieces(piece, room, breaks[1:])
