"""Answers for programs: JSON lines, and CSV for spreadsheets."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, cast

from bayesdsl import progress
from bayesdsl.answers import (
    ITSELF,
    Amount,
    Answer,
    AnswerKind,
    Chart,
    Forest,
    Inline,
    Math,
    Paragraph,
    Stretch,
    Table,
    Tree,
    Whisker,
)
from bayesdsl.model.provenance import Note
from bayesdsl.render.inline import Inliner
from bayesdsl.render.terminal import Terminal
from bayesdsl.reports.long_tables import Column, ColumnRows, Labels, Run, Truths, decimals, mended
from bayesdsl.reports.phrases import Depends
from bayesdsl.reports.solutions import interval_record
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import Condition, Formula, Number
from bayesdsl.symbolic.rounding import exact_text
from bayesdsl.symbolic.scalars import Undefined, to_float

_ANSWERS = ["line", "statement", "value", "answer", "notes"]  # The headers of the running table in CSV.


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _data(value: Any) -> Any:
    match value:
        case Amount():
            return _data(value.value) | {"counted": str(value.counted)} if value.counted else _data(value.value)
        case Math() | Condition():
            inner = value.value if isinstance(value, Math) else value
            return inner if isinstance(inner, bool) else exact_text(inner) or repr(inner)
        case Stretch():
            return _data(interval_record(value.interval))
        case Formula() if value.approximate:
            return {"exact": None, "value": None, "approximately": exact_text(value)}
        case Formula():
            return {"exact": exact_text(value), "value": None}
        case Fraction() | float() | Undefined():
            return {"exact": exact_text(value), "value": _finite(to_float(value))}
        case Depends():
            return value.value
        case Note():
            return value.text
        case Range():
            return _data(value._asdict())
        case Mapping():
            found = {key: _data(each) for key, each in value.items()}
            own = found.pop(ITSELF, {})
            return {**own, **found}
        case list() | tuple():
            return list(map(_data, value))
    return value


def _tree(tree: Tree) -> dict[str, Any]:
    details = {"details": Inliner().line(tree.details)} if tree.details else {}
    return {"count": _data(tree.people), "label": tree.label, "branches": list(map(_tree, tree.branches))} | details


def _paragraphs_and_notes(answer: Answer) -> tuple[list[str], list[str]]:
    inliner = Inliner()
    paragraphs = [inliner.line(block.parts).strip() for block in answer.blocks if isinstance(block, Paragraph)]
    return paragraphs, [inliner.line(note.parts) for note in answer.notes]


def as_record(answer: Answer) -> dict[str, Any]:
    record = {"line": answer.span.line, "kind": answer.kind, **_data(answer.facts), "source": answer.span.source.name}
    record["text"], record["notes"] = _paragraphs_and_notes(answer)
    for block in (*answer.blocks, *answer.appendix):
        if isinstance(block, Table):
            rows = [_data(list(row)) for row in progress.tracked(block.rows, "writing the table")]
            record.setdefault("tables", []).append({"name": block.name, "columns": list(block.headers), "rows": rows})
        elif isinstance(block, Chart):
            if block.x_names:
                record["x_names"] = list(block.x_names)
            record["series"] = [
                {
                    "label": each.label,
                    "style": each.mark,
                    "points": [list(map(_finite, point)) for point in each.points],
                }
                for each in block.series
            ]
        elif isinstance(block, Forest):
            whiskers = ((label, zip(block.panels, row, strict=True)) for label, row in block.rows)
            record["rows"] = [{"label": x, **{name: list(map(_finite, y)) for name, y in row}} for x, row in whiskers]
        elif isinstance(block, Tree):
            record["tree"] = _tree(block)
    return record


class JsonFormat:
    def answer(self, answer: Answer) -> Iterator[str]:
        yield json.dumps(as_record(answer), allow_nan=False)

    def closing(self) -> Iterator[str]:
        yield from ()


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = Terminal().safe(text)
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def _cell(cell: Inline | None) -> str:
    value = cell.value if isinstance(cell, Amount) else None
    if isinstance(value, Fraction | float):
        number = to_float(value)
        return repr(number).removesuffix(".0") if math.isfinite(number) else _as_text(exact_text(value) or "")
    if isinstance(value, Range) and not any(isinstance(end, Formula) for end in value):
        return _as_text(" to ".join(_cell(Amount(end)).lstrip("'") for end in value))
    return "" if cell is None else _as_text(Inliner().line([cell]))


def _branches(tree: Tree, path: str = "") -> Iterator[list[Inline | None]]:
    yield [path + tree.label, tree.people]
    for branch in tree.branches:
        yield from _branches(branch, f"{path}{tree.label} / ")


def tables_of(answer: Answer) -> Iterator[Table]:
    """The answer's tables, with each picture as the table of what it shows."""
    for block in (*answer.blocks, *answer.appendix):
        if isinstance(block, Table):
            yield block
        elif isinstance(block, Chart):
            rows: list[list[Inline | None]] = [
                [each.label, *(None if math.isnan(value) else Amount(float(value)) for value in point)]
                for each in block.series
                for point in each.points
            ]
            yield Table("points", ["Series", block.x_label, block.y_label or "Value"], rows)
        elif isinstance(block, Forest):
            headers = [f"{panel} {end}" for panel in block.panels for end in Whisker._fields]
            rows = [
                [label, *(None if math.isnan(x) else Amount(x) for y in row for x in y)] for label, row in block.rows
            ]
            yield Table("intervals", ["Row", *headers], rows)
        elif isinstance(block, Tree):
            yield Table("tree", ["People", "Count"], list(_branches(block)))


class CsvFormat:
    """Each table stands alone, after an empty line, and its words go `aside`. Other answers are rows of one table."""

    def __init__(self, aside: Callable[[str], None]) -> None:
        self._aside = aside
        self._headers: Sequence[str] | None = None

    def answer(self, answer: Answer) -> Iterator[str]:
        tables = list(tables_of(answer))
        for table in tables:
            yield from self._table(list(table.headers), table.rows)
        words, notes = map(" ".join, _paragraphs_and_notes(answer))
        if tables and (words or notes):
            self._aside(f"note on line {answer.span.line}: {f'{words} {notes}'.strip()}")
        if not tables:
            shown: Inline | None = None
            if answer.kind is AnswerKind.TRUTH:
                shown = str(_data(answer.facts["value"])).lower()
            elif answer.facts.get(ITSELF) is not None or answer.kind is AnswerKind.RANGE:
                shown = Amount(cast(Number | Range, answer.value))
            yield from self._table(_ANSWERS, [[str(answer.span.line), answer.span.text, shown, words, notes]])

    def closing(self) -> Iterator[str]:
        yield from ()

    def _table(self, headers: Sequence[str], rows: Sequence[Sequence[Inline | None]]) -> Iterator[str]:
        if headers is not self._headers:
            if self._headers is not None:
                yield ""
            yield _line(headers)
        self._headers = headers
        if isinstance(rows, ColumnRows):
            yield from ("\n".join(_lines(rows.run(span), rows)) for span in rows.spans())
        else:
            yield from map(_line, progress.tracked(rows, "writing the table"))


def _line(cells: Iterable[Inline | None]) -> str:
    output = io.StringIO()
    csv.writer(output).writerow(map(_cell, cells))
    return output.getvalue().removesuffix("\r\n")


def _column(column: Column) -> Iterable[str]:
    if isinstance(column, Truths):
        return map([_cell(Math(False)), _cell(Math(True))].__getitem__, column.values.tolist())
    if isinstance(column, Labels):
        before, _, after = _line([column.stem + "0"]).rpartition("0")
        return [before + number + after for number in column.numbers]
    return decimals(column.values.floats())


def _lines(run: Run, rows: ColumnRows) -> list[str]:
    lines = list(map(",".join, zip(*map(_column, run.columns), strict=True)))
    return mended(lines, run, lambda place: _line(rows[place]))
