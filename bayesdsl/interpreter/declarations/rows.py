"""The rows of a file as a sample of people, and its columns as scales."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from bayesdsl import limits
from bayesdsl.answers import Answer, AnswerKind, lead, say
from bayesdsl.data.outcomes import Classes
from bayesdsl.data.sheet import Sheet, label_of, quoted
from bayesdsl.errors import BayesError, listed
from bayesdsl.interpreter.scopes.fields import Fields
from bayesdsl.interpreter.scopes.values import DataSet
from bayesdsl.model.samples.columns import Column, Measurement, Sample, left_out, people
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.symbolic.scalars import Array


class FileRows(DataSet):
    """The file is read when it is declared, and each other column when it is first used."""

    def __init__(self, name: str, sheet: Sheet, classes: Classes, fields: Fields) -> None:
        self.name = name
        self.sheet = sheet
        self.columns = [header for header in sheet.headers if header]
        count = fields.text("count")
        self.classes = classes
        rows, counts = self.classes.rows, None
        others = ~(rows[0] | rows[1])
        if count:
            counts = sheet.whole_numbers(count, ~others)
            limits.PEOPLE.check(counts.sum(dtype=float))
            for each in rows:  # A row that stands for no one is not there: its score must not become a cut.
                each &= counts > 0
        self.sizes = [people(counts, each) for each in rows]
        lost = people(counts, others & sheet.filled_rows()) if others.any() else 0
        if not any(self.sizes):
            raise BayesError(f"{sheet.name} has people of neither class: every count is 0")
        note = left_out(lost, lost + sum(self.sizes), self.classes.why_left_out)
        self.sample = Sample([None, None] if counts is None else self._split(counts), notes=[note])
        self._column: Callable[[str, str | None], Column] = cache(self._read)

    def _split(self, values: Array) -> list[Array]:
        return [values.compress(rows) for rows in self.classes.rows]

    def _read(self, header: str, label: str | None) -> Column:
        used = self.classes.rows[0] | self.classes.rows[1]
        measurement = Measurement(header, self.sheet.place(header))
        if label is None:
            return Column(self.sample, measurement, self._split(self.sheet.numbers(header, used)))
        labels = self.sheet.labels(header)
        if label_of(label) not in labels.spellings:
            hint = f"its labels are {quoted(list(labels.spellings.values()))}"
            raise BayesError(f'no row has "{label}" in {header}', hint)
        if len(others := [each for name, each in labels.spellings.items() if name != label_of(label)]) > 1:
            measurement = measurement._replace(note=f'In {header}, {quoted(others)} all count as not "{label}".')
        return Column(
            self.sample, measurement, self._split(np.where(labels.rows(None), np.nan, labels.rows(label_of(label))))
        )

    def scale_named(self, column: str, name: str, cohorts: Mapping[Sample, Sample]) -> EmpiricalScale:
        header, cohort = self.sheet.header_for(column), cohorts.get(self.sample, self.sample)
        return EmpiricalScale(
            name,
            lambda: cohort.own(self._column(header, None)),
            lambda label: cohort.own(self._column(header, label.strip().casefold())),
        )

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
                f"{' '.join(self.sample.notes)} Its columns are {listed(named)}. "
                "The file's share of positives is not taken as the base rate."
            ).strip()
        )
        return Answer(
            AnswerKind.DATA, [opening_, details], {"positives": positives, "negatives": negatives, "columns": headers}
        )
