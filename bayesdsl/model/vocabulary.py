"""Whether an answer speaks of a test's p1 and p2, or of its sensitivity and specificity. It follows the user."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bayesdsl.model.provenance import Assumption, Traces

_IN_WORDS = {"p1": "sensitivity", "q2": "specificity"}
_ONE_MINUS = {"q1": "sensitivity", "p2": "specificity"}
_RATE = re.compile(r"(?<![\w.])(\w+)\.(\w+)")


class Declaration(Assumption):
    """The names of a test's fields, as they were typed."""

    def __init__(self, test: str, fields: tuple[str, ...]) -> None:
        self.test = test
        self.fields = fields


class Term(str):
    """A label in the papers' letters, with what is shown to those who say sensitivity and specificity."""

    in_words: str

    def __new__(cls, text: str, in_words: str = "") -> Term:
        term = super().__new__(cls, text)
        term.in_words = in_words
        return term


P1, P2 = Term("p1", "sensitivity"), Term("p2", "false_positive_rate")


def _in_words(fields: Iterable[str]) -> bool | None:
    """None if the fields do not say."""
    used = {each.casefold() for each in fields}
    return False if used & {*_IN_WORDS, *_ONE_MINUS} else True if used & {*_IN_WORDS.values()} else None


class Vocabulary(NamedTuple):
    """The tests that are spoken of in words, and whether rates in general are."""

    tests: frozenset[str] = frozenset()
    is_in_words: bool = False

    def word_for(self, name: str) -> str:
        """T.sensitivity for T.p1. Any other name stays as it is."""
        test, _, rate = name.rpartition(".")
        return f"{test}.{_IN_WORDS[rate]}" if test in self.tests and rate in _IN_WORDS else name

    def complement_of(self, name: str) -> str | None:
        """T.specificity for T.p2, which has no word of its own."""
        test, _, rate = name.rpartition(".")
        return f"{test}.{_ONE_MINUS[rate]}" if test in self.tests and rate in _ONE_MINUS else None

    def spelt(self, text: str) -> str:
        def respelt(found: re.Match[str]) -> str:
            if not (other := self.complement_of(found[0])):
                return self.word_for(found[0])
            before, after = text[: found.start()].rstrip()[-1:], text[found.end() :].lstrip()[:1]
            return f"(1 - {other})" if before in set("*/^-−·") or after in set("*/^·") else f"1 - {other}"

        if isinstance(text, Term) and self.is_in_words:
            return text.in_words
        return _RATE.sub(respelt, text) if self.tests else text


def vocabulary_of(question: str, traces: Traces) -> Vocabulary:
    """The question's own words for a test come first, then its declaration's, and then those used for the others."""
    asked, choices = _RATE.findall(question), dict[str, bool | None]()
    for each in traces.of(Declaration):
        own = _in_words(field for test, field in asked if test == each.test)
        choices[each.test] = _in_words(each.fields) if own is None else own
    in_general = True in choices.values() and False not in choices.values()
    return Vocabulary(frozenset(test for test, x in choices.items() if (in_general if x is None else x)), in_general)
