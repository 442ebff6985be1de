"""A statement on its way to being corrected, and the patterns that the rewriting rules share."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

Replacement = str | Callable[[re.Match[str]], str]
Rules = Iterable[tuple[str, Replacement]]

NAME = r"(?<![\w.])[^\W\d]\w*"
_HIDDEN = "[\ue000-\uf8ff]"  # Unicode's private characters.
_FIGURE = rf"-?(?:\d[\d_]*(?:\.\d+)?|\.\d+)(?:e-?\d+)?%?{_HIDDEN}?"
NUMBER = rf"(?<![\w.]){_FIGURE}(?: ?/ ?{_FIGURE}| of {_FIGURE})?(?![\w%]|\.\d)"
TEXT = f'"{_HIDDEN}"'
VALUE = rf"(?:{NUMBER}(?: to {NUMBER})?|{TEXT}|\[[^][]*\])"


def one_of(words: Iterable[str]) -> str:
    """A pattern for any of these whole words, in their own letter case."""
    return rf"(?<![\w.])(?-i:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True))) or '(?!)'})(?!\w)"


class Draft(NamedTuple):
    """It `is_guess` once a step has chosen between meanings. `hidden` is what no rule may touch, such as a text."""

    text: str
    is_guess: bool = False
    hidden: tuple[str, ...] = ()

    def match(self, pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, self.text, re.IGNORECASE)

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))

    def saying(self, text: str, is_guess: bool = False) -> Draft:
        return Draft(" ".join(text.split()), self.is_guess or is_guess, self.hidden)

    def rewritten(self, pattern: str, replacement: Replacement, is_guess: bool = False) -> Draft:
        text = re.sub(pattern, replacement, self.text, flags=re.IGNORECASE)
        return self if text == self.text else self.saying(text, is_guess)

    def guessed(self, pattern: str, replacement: Replacement) -> Draft:
        return self.rewritten(pattern, replacement, is_guess=True)

    def following(self, rules: Rules, is_guess: bool = False) -> Draft:
        draft = self
        for pattern, replacement in rules:
            draft = draft.rewritten(pattern, replacement, is_guess)
        return draft

    def hiding(self, pattern: str, shape: str = "{}") -> Draft:
        """Each match's group `hide` becomes one private character, set in `shape`."""
        hidden = list(self.hidden)

        def hide(found: re.Match[str]) -> str:
            hidden.append(found["hide"])
            start, end = (place - found.start() for place in found.span("hide"))
            return found[0][:start] + shape.format(chr(0xE000 + len(hidden) - 1)) + found[0][end:]

        return self._replace(text=re.sub(pattern, hide, self.text, flags=re.IGNORECASE), hidden=tuple(hidden))

    def unquoted(self, text: str) -> str:
        """What a `TEXT` in this draft holds."""
        return self.saying(text).revealed[1:-1]

    @property
    def revealed(self) -> str:
        return self.text.translate(dict(enumerate(self.hidden, 0xE000)))
