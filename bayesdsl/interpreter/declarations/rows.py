"""The rows of a file as a sample of people, and its columns as scales."""

import math
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import cast

import numpy as np

from bayesdsl import limits
from bayesdsl.answers import Answer, AnswerKind, lead, say
from bayesdsl.data.numerals import numeral
from bayesdsl.data.outcomes import Classes
from bayesdsl.data.sheet import Sheet, label_of, quoted
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.values import TEXT, DataSet, RowView
from bayesdsl.model.samples.columns import Basis, Column, Sample, left_out, people
from bayesdsl.model.samples.measurements import Measurement
from bayesdsl.model.scales.empirical import EmpiricalScale, Labels
from bayesdsl.model.scales.missing.selection_bias import Selected, exclusion_warning
from bayesdsl.model.scales.missing.verification import AT_RANDOM, Verification
from bayesdsl.symbolic.scalars import Array
from bayesdsl.threads import STRETCH, threads_for


def _natural_order(label: str) -> tuple[float, list[tuple[int, str]]]:
    """Numbers by their size, and then words, with s2 before s10."""
    number = numeral(label, ".")
    pieces = [(len(piece) if piece.isdigit() else 0, piece) for piece in re.split(r"(?:0*)([0-9]+)", label)]
    return number.value if number else math.inf, pieces


def _whole_weights(sheet: Sheet, column: str, used: Array) -> tuple[Array, bool]:
    """Only the weights' ratios matter, so they are scaled to whole numbers. It says whether that rounded any."""
    weights = np.where(used, sheet.numbers(column, used), 0)
    if len(wrong := np.flatnonzero(~((weights >= 0) & (weights < np.inf)))):
        place = f"row {sheet.row_number(int(wrong[0]))} of {sheet.name}, column {column}"
        raise BayesError(
            f'"{sheet.texts(column)[wrong[0]]}" in {place}, is not a weight', "each is a number, 0 or more"
        )
    most_places = math.floor(math.log10(limits.PEOPLE.most / (weights.sum() or 1)))
    for places in range(min(0, most_places), most_places + 1):
        whole = (weights * 10.0**places).round()
        if (whole / 10.0**places == weights).all():
            return whole.astype(np.int64), False
    return np.maximum(whole, weights > 0).astype(np.int64), True


def _past_limits(values: Array, bounds: Array | None) -> Array:
    """A cell such as <5 comes just before 5."""
    if bounds is None:
        return values
    return np.where(abs(bounds) == 2, np.nextafter(values, np.copysign(np.inf, bounds)), values)


def _at(values: Array, rows: Array) -> Array:
    """As `values[rows]` for a mask, but several times faster, in stretches that fit the processor's cache."""
    found, done = np.empty(np.count_nonzero(rows), values.dtype), 0
    for start in range(0, len(values), STRETCH):
        part = values[start : start + STRETCH].compress(rows[start : start + STRETCH])
        found[done : done + len(part)] = part
        done += len(part)
    return found


class FileRows(DataSet):
    """The file is read when it is declared, and each other column is made sense of when it is first used."""

    def __init__(self, name: str, sheet: Sheet, classes: Classes, fields: Fields) -> None:
        self.name = name
        self.sheet = sheet
        self.columns = [header for header in sheet.headers if header]
        count = fields.text("count")
        self.classes = classes
        weight, rows, counts, weights = fields.text("weight"), self.classes.rows, None, None
        others, notes = ~(rows[0] | rows[1]), []
        if count:
            fields.only([name for name in fields.given if name != "weight"], "beside count=")
            weights = counts = sheet.whole_numbers(count, ~others)
            limits.PEOPLE.check(counts.sum(dtype=float))
        elif weight:
            fields.only([name for name in fields.given if name != "verified_by"], "beside weight=")
            weights, is_rounded = _whole_weights(sheet, weight, ~others)
            notes = [
                f"Rows are weighted by {weight}{', rounded' if is_rounded else ''}, "
                "so their rates have no intervals of their own."
            ]
        for each in rows if weights is not None else ():  # A row of no weight is not there: its score is no cut.
            each &= cast(Array, weights) > 0
        self.sizes = [people(counts, each) for each in rows]
        lost = people(counts, others & sheet.filled_rows()) if others.any() else 0
        if not any(self.sizes):
            raise BayesError(f"{sheet.name} has people of neither class: every {'count' if count else 'weight'} is 0")
        self.sample = Sample(
            [None, None] if weights is None else self._split(weights),
            [int(np.count_nonzero(each)) for each in rows],
            Basis.WEIGHTS if weight else Basis.COUNTS,
            [left_out(lost, lost + sum(self.sizes), self.classes.why_left_out), *notes],
        )
        self._counts, self._weights = counts, weights if weight else None
        self._not_scores = [sheet.header_for(each) for each in (count, weight) if each]
        self._others = np.flatnonzero(others & sheet.filled_rows() if lost else [])
        self._excluded = self._others if weight else self._others[~classes.is_blank[self._others]]
        named = [
            sheet.header_for(TEXT.check(each, fields.span)) for each in fields.items("verified_by", may_be_empty=True)
        ]
        if len(self._excluded) < len(self._others) and (named or "verified_by" not in fields):
            self.sample.verification = Verification(
                list(map(np.flatnonzero, rows)),
                self._others,
                [each for each in self.columns if each not in self._not_scores],
                lambda header: self._selected(self._values(header), ~classes.is_blank),
                named,
                lambda header: self._numbers(header) is None,
            )
            self.sample.notes.append(AT_RANDOM)
        self._header = cache(sheet.header_for)
        self._scores, self._coded, self._marking = cache(self._read_scores), cache(self._read_codes), cache(self._mark)

    @property
    def _used(self) -> Array:
        used: Array = self.classes.rows[0] | self.classes.rows[1]
        return used

    def _split(self, values: Array) -> list[Array]:
        with threads_for(len(values)) as pool:
            return list(pool.map(partial(_at, values), self.classes.rows))

    def _selected(self, values: Array, has: Array) -> Selected:
        heads = np.ones(len(values)) if self._counts is None else self._counts
        return Selected(values, has, heads, np.zeros(len(values), np.int8))

    def _numbers(self, header: str) -> Array | None:
        try:
            return _past_limits(*self.sheet.scores(header, self._used))
        except BayesError:
            return None

    def _values(self, header: str) -> Array:
        """For every row: its score, or else the code of its label."""
        return self._codes(header)[0] if (numbers := self._numbers(header)) is None else numbers

    def _with_others(self, column: Column, values: Array) -> Column:
        column.others = values[self._others] if self.sample.verification else None
        return column

    def _measurement(self, header: str, values: Array) -> Measurement:
        note = ""
        if len(self._excluded):
            rows = self._used.copy()
            rows[self._excluded] = True
            weights = None if self._weights is None else self._weights[rows]
            note = exclusion_warning(header, self._selected(values, self._used).at(rows), weights)
        return Measurement(header, self.sheet.place(header), note, other_columns=self._other_columns)

    def _other_columns(self) -> Iterator[Column]:
        """Those that hold scores, or a few labels."""
        others = (each for each in self.columns if each not in self._not_scores)
        for other in islice(others, limits.COLUMNS_SEARCHED):
            try:
                yield self._scores(other)
            except BayesError:
                if len(self.sheet.labels(other).spellings) <= limits.LEVELS_IN_A_COLUMN:
                    yield self._coded(other)

    def _read_scores(self, header: str) -> Column:
        values, bounds = self.sheet.scores(header, self._used)
        measurement = self._measurement(header, values)
        if bounds is None:
            return self._with_others(Column(self.sample, measurement, self._split(values)), values)
        from bayesdsl.model.samples.censoring import CensoredColumn

        column = CensoredColumn(self.sample, measurement, self._split(values), self._split(bounds))
        return self._with_others(column, _past_limits(values, bounds))

    def _codes(self, header: str) -> tuple[Array, tuple[str, ...]]:
        """Labels as the scores 1, 2, 3 and so on, and their spellings."""
        labels = self.sheet.labels(header)
        places = {label: place for place, label in enumerate(sorted(labels.spellings, key=_natural_order), 1)}
        scores = np.array([places[label] if label else np.nan for label in labels.of_code], float)
        return scores[labels.codes], tuple(labels.spellings[each] for each in places)

    def _read_codes(self, header: str) -> Column:
        values, levels = self._codes(header)
        measurement = self._measurement(header, values)._replace(levels=levels)
        return self._with_others(Column(self.sample, measurement, self._split(values)), values)

    def _mark(self, header: str, label: str) -> Column:
        labels = self.sheet.labels(header)
        if label_of(label) not in labels.spellings:
            hint = f"its labels are {quoted(list(labels.spellings.values()))}"
            raise BayesError(f'no row has "{label}" in {header}', hint)
        marks = np.where(labels.rows(None), np.nan, labels.rows(label_of(label)))
        measurement = self._measurement(header, marks)
        if len(others := [each for name, each in labels.spellings.items() if name != label_of(label)]) > 1:
            note = f'In {header}, {quoted(others)} all count as not "{label}". {measurement.note}'
            measurement = measurement._replace(note=note.strip())
        return self._with_others(Column(self.sample, measurement, self._split(marks)), marks)

    def scale_named(self, column: str, name: str, view: RowView) -> EmpiricalScale:
        header, own = self._header(column), view(self.sample)
        labels = Labels(
            lambda: own(self._coded(header)), lambda label: own(self._marking(header, label.strip().casefold()))
        )
        return EmpiricalScale(name, lambda: own(self._scores(header)), labels)

    def summary(self) -> Answer:
        positives, negatives = self.sizes
        first, second = (f' ("{label}")' if label else "" for label in self.classes.labels)
        headers = list(self.columns)
        named = (
            headers
            if len(headers) <= limits.COLUMNS_NAMED
            else [*headers[: limits.COLUMNS_NAMED], f"{len(headers) - limits.COLUMNS_NAMED:,} more"]
        )
        opening_ = lead(
            f"{self.name} has {positives:,} positives{first} and {negatives:,} negatives{second}, "
            f"from {self.sheet.description}."
        )
        details = say(
            (
                f"{' '.join(x for x in self.sample.notes if x is not AT_RANDOM)} Its columns are {listed(named)}. "
                "The file's share of positives is not taken as the base rate."
            ).strip()
        )
        return Answer(
            AnswerKind.DATA, [opening_, details], {"positives": positives, "negatives": negatives, "columns": headers}
        )
