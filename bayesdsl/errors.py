"""Errors meant for users. Anything else that is raised is a fault of ours."""

from collections.abc import Iterable
from typing import NamedTuple

from bayesdsl.source import Span


class Correction(NamedTuple):
    """What was meant: `text` is whole statements, to stand in place of the statement at `span`."""

    span: Span
    text: str
    is_certain: bool = False  # Whether the words had this one meaning, so that a prompt need not ask.


class BayesError(Exception):
    """A mistake in a script or its data. Lower layers leave `span` for the interpreter to fill in."""

    def __init__(self, message: str, hint: str = "", span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.span = span
        self.others: list[BayesError] = []  # The later syntax errors of the same text.
        self.origin: Span | None = None  # Where the cause lies, if that is in an earlier statement.
        self.is_unread = False  # Whether it was found in reading the text, so that none of that has run.
        self.correction: Correction | None = None  # Found by frontends/correcting.py.

    def offer(self, correction: Correction) -> None:
        self.correction, self.hint = correction, f"did you mean: {correction.text}"

    def at(self, span: Span) -> BayesError:
        """Place the error, unless something closer to the cause already has."""
        self.span = self.span or span
        return self

    def during(self, statement: Span) -> BayesError:
        """Blame the statement that was running, even if it only used a definition that went wrong."""
        span = self.span or statement
        if span.source is statement.source and statement.start <= span.start <= statement.end:
            return self.at(statement)
        self.span, self.origin = statement, span
        return self

    @property
    def is_certainly_corrected(self) -> bool:
        return all(each.correction and each.correction.is_certain for each in (self, *self.others))

    @property
    def corrected_text(self) -> str:
        """All of the text that has not run, with every correction made."""
        assert self.correction
        source, start, _ = self.correction.span
        text = source.text
        for span, meant, _ in reversed([each.correction for each in (self, *self.others) if each.correction]):
            text = text[: span.start] + meant + text[span.end :]
        return text if self.is_unread else text[start:]

    @property
    def place(self) -> str:
        return self.span.place if self.span else "bayesdsl"

    def __str__(self) -> str:
        own = f"{self.place}: {self.message}" + (f" ({self.hint})" if self.hint else "")
        return "\n".join([own, *map(str, self.others)])


class Incomplete(BayesError):
    """The text stops in the middle of a statement, so a prompt should ask for more."""


class Undecided(BayesError):
    """The question makes sense, but the solver cannot give the whole answer."""


def suggestion(word: str, known: Iterable[str], quoted: bool = False) -> str:
    """A hint that offers the known word closest to a misspelt one, or nothing."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in reversed(list(known))}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    quote = '"' if quoted else ""
    return f"did you mean {quote}{by_folded[close[0]]}{quote}?" if close else ""


def counted_noun(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *others, last = [*words] or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last
