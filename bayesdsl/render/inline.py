"""The pieces of a sentence or a table, written out. Each format supplies its own escaping and mathematics."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

from bayesdsl import progress
from bayesdsl.answers import Amount, Inline, Math, Stretch, Table
from bayesdsl.model.measures import COUNT, SHARE
from bayesdsl.model.provenance import Note
from bayesdsl.model.vocabulary import Vocabulary
from bayesdsl.render.notations import Worded
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import Node, Radical
from bayesdsl.symbolic.printing import Notation, Readable
from bayesdsl.symbolic.rounding import decimal_text, exact_text, percent_text, rounded, short_exact_text
from bayesdsl.symbolic.scalars import Real, Undefined, is_infinite, to_float

_SMALL_TABLE = 60
_TRUE_DIGITS = 10
TYPESET_SIGNS = {"==": "=", "<=": "≤", ">=": "≥"}


def _numbers(part: Inline | None) -> list[Real]:
    if part is None or isinstance(part, str | Note | Math):
        return []
    values = (
        part.interval[:2]
        if isinstance(part, Stretch)
        else part.value
        if isinstance(part.value, Range)
        else [part.value]
    )
    return [value for value in values if isinstance(value, Fraction | float)]


def _without_noise(value: Real) -> Real:
    """A share at a cut that was found numerically has only so many true digits."""
    return float(f"{value:.{_TRUE_DIGITS}g}") if type(value) is float else value


class Inliner:
    notation_kind: type[Worded] = Worded
    signs: ClassVar = {"==": "="}  # Between plain numbers.

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or Vocabulary()
        self.notation = self.notation_kind(self.vocabulary)

    def spelt(self, text: str) -> str:
        return self.words(self.vocabulary.spelt(text))

    def words(self, text: str) -> str:
        return text

    def math(self, text: str) -> str:
        return text

    def together(self, text: str) -> str:
        """Mark text that is better not broken across lines."""
        return text

    def line(self, parts: Sequence[Inline]) -> str:
        """Numbers that differ within one paragraph are given enough digits to show it."""
        rivals = [number for part in parts for number in _numbers(part)]
        texts = (self.piece(part, rivals if len(rivals) <= _SMALL_TABLE else ()) for part in parts)
        line = "".join(
            text if isinstance(part, str | Note) else self.together(text)
            for part, text in zip(parts, texts, strict=True)
        )
        return line.replace(" = ≈", " ≈ ")

    def rows(self, table: Table, indices: Sequence[int] | None = None) -> Iterator[Sequence[str]]:
        """So are those in a row or column of a small table, and neighbours in a column of a long one."""
        size = len(table.rows)
        chosen = range(size) if indices is None else indices
        if len(chosen) <= _SMALL_TABLE:
            rows = [table.rows[index] for index in chosen]
            numbers = [[_numbers(cell) for cell in row] for row in rows]
            columns = [[number for cell in column for number in cell] for column in zip(*numbers, strict=True)]
            for row, own in zip(rows, numbers, strict=True):
                beside = [number for cell in own for number in cell]
                yield [self.piece(cell, [*beside, *column]) for cell, column in zip(row, columns, strict=True)]
            return
        row_at = lru_cache(maxsize=3)(table.rows.__getitem__)

        def among_neighbours(index: int) -> list[str]:
            three = map(row_at, (max(index - 1, 0), index, min(index + 1, size - 1)))
            return [
                self.piece(cell, _numbers(above) + _numbers(below) + _numbers(cell))
                for above, cell, below in zip(*three, strict=True)
            ]

        from bayesdsl.reports.long_tables import ColumnRows

        if isinstance(table.rows, ColumnRows) and len(chosen) == size:
            from bayesdsl.render.columns import written_rows

            yield from written_rows(table.rows, lambda cell: self.piece(cell, ()), among_neighbours)
        else:
            yield from map(among_neighbours, progress.tracked(chosen, "writing the table"))

    def piece(self, part: Inline | None, rivals: Sequence[Real]) -> str:
        if part is None or isinstance(part, str):
            return self.spelt(part or "")
        if isinstance(part, Note):
            return self.spelt(part.text)
        if isinstance(part, Math):
            return self._formula(part.value)
        if isinstance(part, Stretch):
            return self._stretch(part, rivals)
        values = list(dict.fromkeys(part.value)) if isinstance(part.value, Range) else [part.value]
        if any(isinstance(value, Node) for value in values):
            return self.words(" to ").join(self._formula(each, spelt_out=True) for each in values)
        decimals, exact = zip(*(self._number(value, part, rivals) for value in values), strict=True)
        text = " to ".join(decimals) + (f" ({part.counted})" if part.counted else "")
        return self.words(
            ("≈" if "≈" in text else "") + text.replace("≈", "") + _beside(" to ".join, exact, values, part.exact)
        )

    def _formula(self, value: object, spelt_out: bool = False) -> str:
        return self.words("≈ " if getattr(value, "approximate", False) else "") + self.math(
            self.notation.write(value, spelt_out)
        )

    def _number(self, value: object, amount: Amount | Stretch, rivals: Sequence[Real]) -> tuple[str, str | None]:
        """The decimal, and the exact form if it is worth adding."""
        if isinstance(value, Undefined) or is_infinite(value):
            return Readable().write(value), None
        assert isinstance(value, Fraction | float)
        is_approximate = isinstance(value, float) and not isinstance(value, Radical)
        if is_approximate and amount.style == SHARE:
            value, rivals = _without_noise(value), list(map(_without_noise, rivals))
        size = to_float(value)
        close = [rival for rival in rivals if rival is not value and abs(to_float(rival) - size) <= 0.02 * abs(size)]
        shown = rounded(value, 3 if amount.style == SHARE else 4, close)
        text = percent_text(shown) if amount.style == SHARE else decimal_text(shown, grouped=amount.style == COUNT)
        mark = "≈" if is_approximate else ""
        longest = 9 if amount.style == SHARE else 15
        exact = short_exact_text(value, shown, longest) if amount.exact else None
        return mark + text, exact

    def _stretch(self, stretch: Stretch, rivals: Sequence[Real]) -> str:
        interval = stretch.interval
        if interval.is_point:
            ends, signs = [interval.lower], ["=="]
        elif is_infinite(interval.upper) and not is_infinite(interval.lower):
            ends, signs = [interval.lower], [">=" if interval.lower_closed else ">"]
        else:
            pairs = [
                (end, "<=" if closed else "<")
                for end, closed in zip(interval[:2], interval[2:4], strict=True)
                if not is_infinite(end)
            ]
            ends, signs = [end for end, _ in pairs], [sign for _, sign in pairs]
        if not ends:
            return self.spelt(f"every {stretch.variable}")

        def arranged(texts: Sequence[str], notation: Notation | None = None) -> str:
            name = notation.name(stretch.variable) if notation else stretch.variable
            first, last = (
                notation.sign(sign).replace("==", "=") if notation else f" {self.signs.get(sign, sign)} "
                for sign in (signs[0], signs[-1])
            )
            return (texts[0] + first if len(texts) == 2 else "") + name + last + texts[-1]

        if any(isinstance(end, Node) for end in ends):
            mark = self.words("≈ " if any(getattr(end, "approximate", False) for end in ends) else "")
            return mark + self.math(arranged([self.notation.write(end) for end in ends], self.notation))
        decimals, exact = zip(*(self._number(end, stretch, rivals) for end in ends), strict=True)
        text = arranged(decimals).replace("= ≈", "≈ ") if interval.is_point else arranged(decimals)
        return self.spelt(
            text + _beside((lambda texts: texts[0]) if interval.is_point else arranged, exact, ends, True)
        )


def _beside(
    arrange: Callable[[list[str]], str], exact: Sequence[str | None], values: Sequence[object], wanted: bool
) -> str:
    """The exact forms in brackets, if one says more than its decimal and all are short."""
    if not (wanted and any(exact)):
        return ""
    texts = [short or exact_text(value) or "" for short, value in zip(exact, values, strict=True)]
    return f" ({arrange(texts)})" if all(0 < len(text) <= 30 for text in texts) else ""
