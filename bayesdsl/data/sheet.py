"""What the cells of a table mean, whatever file they came from and however large it is. No type is ever inferred."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesdsl import progress
from bayesdsl.data.advice import advice_on
from bayesdsl.data.cells import NOTHING, Cell, Cells
from bayesdsl.data.numerals import OTHER_MARK, Bound, Form, Numeral, in_doubt, numeral, showing
from bayesdsl.errors import BayesError, listed, suggestion
from bayesdsl.symbolic.scalars import Array

MISSING = ("", "na", "n/a", "nan", "+nan", "-nan")
_TRUTHS = {"true": "1", "false": "0"}
_NO_VALUE = Numeral(math.nan)
# The plain numbers that mean the same beside a cell of this form, and what to do about any other.
_MIXTURES = {
    Form.PERCENTAGE: ([0], "write % in every cell of the column, or in none"),
    Form.TRUTH: ([0, 1], "a column holds TRUE and FALSE, or numbers; a formula may lack its last case"),
}


def folded(text: object) -> str:
    """Names and labels match without regard to case and outer spaces."""
    return " ".join(unicodedata.normalize("NFC", str(text)).split()).strip('"\ufeff').casefold()


def label_of(cell: Cell) -> str:
    """A spreadsheet may save the label 1 as 1.0, or as TRUE."""
    text = folded(cell)
    whole, mark, places = text.replace(",", ".").partition(".")
    return whole if mark and whole.lstrip("-").isdigit() and not places.strip("0") else _TRUTHS.get(text, text)


class Scores(NamedTuple):
    """`values` has NaN for a missing cell. `bounds` has each row's `Bound`, unless all the used rows are exact."""

    values: Array
    bounds: Array | None


class Labels(NamedTuple):
    """A column of labels. `spellings` has one for each label, and `of_code` has the label, if any, of each code."""

    spellings: Mapping[str, str]
    of_code: Sequence[str | None]
    codes: Array
    marked_missing: Mapping[str, str]  # The spellings of the labels that `missing=` took away.

    def rows(self, label: str | None) -> Array:
        """A mask. None stands for a missing label."""
        codes = [code for code, each in enumerate(self.of_code) if each == label]
        found: Array = self.codes == codes[0] if len(codes) == 1 else np.isin(self.codes, codes)
        return found


class Sheet:
    """`marks` are the decimal marks that the file may use, with the likelier first.

    `value_labels` has, for the place of a column of codes, the words that they stand for.
    """

    def __init__(
        self,
        name: str,
        description: str,
        headers: Sequence[str],
        cells: Cells,
        first_row: int = 1,
        marks: str = ".",
        value_labels: Mapping[int, Mapping[Cell, str]] = {},
    ) -> None:
        self.name = name
        self.description = description
        self.headers = [" ".join(header.split()) for header in headers]
        self._cells = cells
        self._first_row = first_row
        self._marks = marks
        self._value_labels = value_labels
        self._kept: dict[int, set[str]] = {}
        self.missing: Sequence[Cell] = ()  # The marks that the user has named, beside the usual ones.
        self.decimal: str | None = None  # The mark that the user has named.

    def row_number(self, index: int) -> int:
        return self._first_row + index

    def header_for(self, column: str) -> str:
        matches = [header for header in self.headers if folded(header) == folded(column)]
        if len(matches) > 1 and matches.count(column) != 1:
            raise BayesError(f'{self.name} has more than one column named "{column}"', "rename one of them")
        if not matches:
            hint = suggestion(column, self.headers, quoted=True) or f"its columns are {listed(self.headers[:20])}"
            raise BayesError(f'{self.name} has no column "{column}"', hint)
        return column if column in matches else matches[0]

    def place(self, column: str) -> int:
        progress.report(f"reading {self.name}")
        return self.headers.index(self.header_for(column))

    def _words(self, place: int) -> dict[str, str]:
        return {label_of(code): words for code, words in self._value_labels.get(place, {}).items() if words.strip()}

    def label_meant(self, column: str, given: Cell) -> str:
        """The label that the user names, by itself or by its code."""
        words, label = self._words(self.place(column)), label_of(given)
        by_code = label_of(words.get(label, label))
        if label not in map(label_of, words.values()):
            return by_code
        if by_code != label and not isinstance(given, str):
            message = f'in {column}, {given} is the code of "{words[label]}", and also a label'
            raise BayesError(message, "name the label that you mean, in quotation marks")
        return label

    def keep(self, column: str, labels: Iterable[str]) -> None:
        """In this column, these labels do not mean that a cell is missing."""
        self._kept.setdefault(self.place(column), set()).update(filter(None, labels))

    def _missing_in(self, place: int) -> set[str]:
        """The marks for a missing cell. A code is missing if its words are, and the other way round."""
        words = self._words(place)
        marks = {*MISSING, *map(folded, self.missing), *map(label_of, self.missing)}
        marks |= {code for code in words if label_of(words[code]) in marks}
        kept = self._kept.get(place, ())
        return {mark for mark in marks if label_of(words.get(label_of(mark), mark)) not in kept}

    def labels(self, column: str) -> Labels:
        place = self.place(column)
        cells, words, missing = self._cells.coded(place), self._words(place), self._missing_in(place)
        of_code: list[str | None] = []
        kept, marked = [], {}
        for cell in cells.spellings:
            label = code = label_of(cell)
            if code in words:
                cell, label = words[code], label_of(words[code])
            of_code.append(None if code in missing else label)
            if code not in missing:
                kept.append((cell.strip(), label))
            elif code not in MISSING:
                marked[label] = cell.strip()
        return Labels({label: spelling for spelling, label in sorted(kept)}, of_code, cells.codes, marked)

    def texts(self, column: str) -> list[str]:
        place = self.place(column)
        cells, words = self._cells.coded(place), self._words(place)
        spellings = [(words.get(label_of(cell), cell) if words else cell).strip() for cell in cells.spellings]
        return [spellings[code] for code in cells.codes]

    def filled_rows(self) -> Array:
        return self._cells.filled()

    def scores(self, column: str, used: Array) -> Scores:
        """In the `used` rows, a cell that is not a number, a limit such as <0.5, or missing is an error."""
        place = self.place(column)
        mark = self._mark(place)
        missing = self._missing_in(place)
        values, unread, others = self._cells.numerals(place, mark)
        read = [_NO_VALUE if folded(text) in missing else numeral(text, mark) for text in others.spellings]
        found = [each or _NO_VALUE for each in read]
        values[unread] = others.each([each.value for each in found], float)

        def rows_with(flags: Sequence[bool]) -> Array:
            rows: Array = unread[others.each(flags, bool) & used[unread]] if any(flags) else unread[:0]
            return rows

        if len(wrong := rows_with([each is None for each in read])):
            is_among_words = len(wrong) > np.count_nonzero(~np.isnan(values))
            hint = advice_on(self._text(column, wrong[0]), mark, bool(is_among_words))
            raise self._bad_cell(column, wrong[0], "is not a number", hint)
        is_doubtful = re.compile(in_doubt(OTHER_MARK[mark])).search
        pairs = zip(others.spellings, found, strict=True)
        doubtful = rows_with([each is not _NO_VALUE and bool(is_doubtful(text)) for text, each in pairs])
        if len(doubtful) and not (self.decimal or self._shown_mark(place)):
            raise self._doubtful_mark(column, doubtful[0], OTHER_MARK[mark])
        bounds = None
        if len(rows_with([each.bound is not Bound.EXACT for each in found])):
            bounds = np.zeros(len(values), np.int8)
            bounds[unread] = others.each([each.bound for each in found], np.int8)
        for code in self._missing_codes(missing, mark):
            values[(values == code) if bounds is None else (values == code) & (bounds == Bound.EXACT)] = np.nan
        for form in _MIXTURES:
            if len(rows := rows_with([each.form is form for each in found])):
                self._check_unmixed(column, form, rows[~np.isnan(values[rows])], values, used)
        return Scores(values, bounds)

    def numbers(self, column: str, used: Array) -> Array:
        """Scores that must be exact."""
        values, bounds = self.scores(column, used)
        if bounds is not None:
            row = int(np.flatnonzero(used & (bounds != Bound.EXACT))[0])
            raise self._bad_cell(column, row, "is only a limit", "this column needs the number itself")
        return values

    def whole_numbers(self, column: str, used: Array) -> Array:
        """In the `used` rows, each cell must be a count. Other rows get theirs if they have one, or else 0."""
        values, place = self.numbers(column, used), self.place(column)
        mark = self._mark(place)
        if not self.decimal and (doubtful := self._cells.first(place, in_doubt(mark), NOTHING)):
            raise self._doubtful_mark(column, doubtful[0], mark)
        is_count = (values >= 0) & (values < 2**53) & (values == np.floor(values))
        if len(wrong := np.flatnonzero(used & ~is_count)):
            fault = "is missing, but a count is needed" if np.isnan(values[wrong[0]]) else "is not a count of people"
            raise self._bad_cell(column, int(wrong[0]), fault)
        return np.where(is_count, values, 0).astype(np.int64)

    def _mark(self, place: int) -> str:
        """The decimal mark that the user names, or else that the column shows, or else the likelier."""
        return self.decimal or (self._shown_mark(place) if len(self._marks) > 1 else None) or self._marks[0]

    def _shown_mark(self, place: int) -> str | None:
        """The decimal mark of the first cell that leaves no doubt of it."""
        clear = self._cells.first(place, showing(self._marks), in_doubt())
        return next(mark for mark in self._marks if re.search(showing(mark), clear[1])) if clear else None

    def _missing_codes(self, missing: Iterable[str], mark: str) -> set[float]:
        """Such as -99, which also stands for -99.0."""
        codes = (numeral(text, each) for text in missing for each in {mark, "."})
        return {code.value for code in codes if code and code == Numeral(code.value)}

    def _check_unmixed(self, column: str, form: Form, rows: Array, values: Array, used: Array) -> None:
        """The `rows` have this form."""
        harmless, hint = _MIXTURES[form]
        clashes = used & ~np.isnan(values) & ~np.isin(values, harmless)
        clashes[rows] = False
        if len(rows) and clashes.any():
            fault = f'stands beside "{self._text(column, rows[0])}" in row {self.row_number(rows[0])}'
            raise self._bad_cell(column, int(clashes.argmax()), f"{fault}, so its meaning is in doubt", hint)

    def _text(self, column: str, index: int) -> str:
        cells = self._cells.coded(self.place(column))
        return cells.spellings[int(cells.codes[index])].strip()

    def _doubtful_mark(self, column: str, index: int, mark: str) -> BayesError:
        hint = f'add decimal="{OTHER_MARK[mark]}" if it is thousands, or decimal="{mark}" if it is a decimal'
        return self._bad_cell(column, index, "could be a decimal or a number of thousands", hint)

    def _bad_cell(self, column: str, index: int, fault: str, hint: str = "") -> BayesError:
        place = f"row {self.row_number(index)} of {self.name}, column {column}"
        return BayesError(f'"{self._text(column, index)}" in {place}, {fault}', hint)


def quoted(spellings: Sequence[str]) -> str:
    shown = [f'"{spelling}"' for spelling in spellings[:8]]
    return listed([*shown, f"{len(spellings) - 8:,} more"] if len(spellings) > 8 else shown) or "all missing"
