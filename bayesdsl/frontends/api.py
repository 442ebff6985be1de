"""Use from Python."""

import math
import numbers
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from bayesdsl import answers, files, limits
from bayesdsl.errors import BayesError, Undecided
from bayesdsl.frontends.correcting import run_correcting
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.interpreter.declarations.definitions import check_free
from bayesdsl.interpreter.runner import room_to_nest
from bayesdsl.interpreter.scopes.environment import Declared, Definition
from bayesdsl.interpreter.scopes.scope import Recipe, Scope
from bayesdsl.interpreter.scopes.values import Frame, Items
from bayesdsl.model.provenance import Note
from bayesdsl.render import records
from bayesdsl.render.inline import Inliner
from bayesdsl.render.terminal import Terminal
from bayesdsl.render.text import TextFormat
from bayesdsl.reports.phrases import Depends
from bayesdsl.solver import results
from bayesdsl.source import Source, Span
from bayesdsl.symbolic.formula import Node, Radical
from bayesdsl.symbolic.scalars import Undefined, to_float
from bayesdsl.syntax.ast import Attribute, Name
from bayesdsl.version import __version__

__all__ = ["Answer", "BayesError", "Interval", "Range", "Session", "Table", "Undecided", "__version__", "run"]


class Range(NamedTuple):
    lower: Any
    upper: Any


class Interval(NamedTuple):
    lower: Any
    upper: Any
    lower_closed: bool
    upper_closed: bool


def _outward(value: Any) -> Any:
    """Fractions stay exact, floats are approximate, formulas are SymPy's, and `undefined` is None."""
    match value:
        case Undefined():
            return None
        case Depends():
            return value.value
        case Note():
            return value.text
        case Node() | Radical():
            from bayesdsl.solver.sympy_conversion import to_sympy

            return to_sympy(value)
        case answers.Amount() | answers.Math():
            return _outward(value.value)
        case answers.Stretch():
            return _outward(value.interval)
        case results.Range():
            return Range(*map(_outward, value))
        case results.Interval():
            return Interval(*map(_outward, value[:4]))
        case results.Solution():
            is_plain = all(when is True and not any(x.above for x in each) for when, each in value.in_full)
            return _outward(
                [each for case in value.cases for each in case.intervals] if is_plain else value.as_condition()
            )
        case Mapping():
            return {key: _outward(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_outward, value))
    return value


def _from_sympy(name: str, value: Any) -> Any:
    """A formula stands for its definition: its symbols, such as P and T.p1, mean what they mean where it is used."""
    from bayesdsl.solver.sympy_conversion import from_sympy

    def meaning(scope: Scope, symbol: str) -> Any:
        owner, dot, field = symbol.partition(".")
        if not all(each.isidentifier() for each in ([owner, field] if dot else [owner])):
            raise BayesError(f"{name} holds the symbol {symbol}, which is not a name")
        span = Span(Source(symbol, "<python>"), 0, len(symbol))
        return scope.value(Attribute(span, Name(span, owner), Name(span, field)) if dot else Name(span, owner))

    return Recipe(lambda scope: from_sympy(value, partial(meaning, scope)))


def _inward(name: str, value: Any) -> Any:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Mapping) or hasattr(value, "collect_schema") or hasattr(value, "columns"):
        return Frame(value)
    shape = getattr(value, "shape", None)
    if shape == () and hasattr(value, "mask"):
        return Undefined("it was masked") if value.mask else _inward(name, value.data[()])
    if shape == () and getattr(value, "dtype", None) == "bool":
        return bool(value)
    if shape == () and hasattr(value, "__len__") and not isinstance(value, bytes):
        return _inward(name, value[()])
    if value is None or type(value).__name__ == "NAType":
        return Undefined("it was missing")
    if hasattr(value, "free_symbols") and not isinstance(value, numbers.Rational):
        return _from_sympy(name, value)
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real | Decimal):
        number = float(str(value))  # By way of its text, so that a 32-bit 0.1 is one tenth too.
        return Undefined("it was NaN") if math.isnan(number) else number if math.isinf(number) else Fraction(str(value))
    if isinstance(value, Sequence) or shape:
        items = [_inward(name, each) for each in value]
        if any(isinstance(each, Recipe) for each in items):
            return Recipe(lambda scope: Items([x.work_out(scope) if isinstance(x, Recipe) else x for x in items]))
        return Items(items)
    raise BayesError(f"{name} is a {type(value).__name__}", "pass a number, text, a path, a list or a data frame")


class Table:
    def __init__(self, table: answers.Table) -> None:
        self._table = table
        self.name = table.name
        self.columns = list(table.headers)

    @cached_property
    def rows(self) -> list[list[Any]]:
        """With numbers as in `Answer.value`."""
        return [_outward(list(row)) for row in self._table.rows]

    def _columns(self) -> dict[str, list[Any]]:
        """Floats where a column holds only numbers, truths where it holds only those, and otherwise text."""
        found: dict[str, list[Any]] = {}
        rows = list(self._table.rows)
        for place, header in enumerate(self.columns):
            cells = [row[place] for row in rows]
            values = [cell.value if isinstance(cell, answers.Amount | answers.Math) else cell for cell in cells]
            if all(isinstance(value, Fraction | float | bool | Undefined | None) for value in values):
                column: list[Any] = [
                    to_float(each) if isinstance(each, Fraction | float) else _outward(each) for each in values
                ]
            else:
                column = [cell and Inliner().line([cell]) for cell in cells]
            found[header if header not in found else f"{header} {place + 1}"] = column
        return found

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self._columns())

    def to_polars(self) -> Any:
        from bayesdsl.data.frames import as_frame

        return as_frame(self._columns())


class Answer:
    """One statement's answer. `answer["key"]` gives any of the keys that it has in JSON."""

    def __init__(self, answer: answers.Answer) -> None:
        self._answer = answer
        self.kind = answer.kind.value
        self.line: int = answer.span.line

    @cached_property
    def value(self) -> Any:
        return _outward(self._answer.value)

    def __getitem__(self, key: str) -> Any:
        return _outward(self._answer.facts[key])

    @property
    def notes(self) -> list[str]:
        return [Inliner().line(note.parts) for note in self._answer.notes]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.name: Table(table) for table in records.tables_of(self._answer)}

    @property
    def table(self) -> Table:
        """The first table."""
        if not self.tables:
            raise BayesError(f"an answer of kind {self.kind} has no table")
        return next(iter(self.tables.values()))

    def to_json(self) -> dict[str, Any]:
        return records.as_record(self._answer)

    def __repr__(self) -> str:
        with room_to_nest():
            return "\n".join(TextFormat(Terminal(interactive=True)).answer(self._answer))

    def _repr_html_(self) -> str:
        from bayesdsl.render import html

        return f"<style>{html.style_sheet()}</style>{html.answer_html(self._answer, limits.ROWS_IN_A_NOTEBOOK)}"


class Session:
    """Declarations last from one call to the next. Keyword arguments become names in the language."""

    def __init__(self) -> None:
        self._interpreter = new_interpreter()

    def stream(self, text: str, /, **values: Any) -> Iterator[Answer]:
        """Each answer as soon as it is ready. A mistake raises BayesError, and its statement changes nothing."""
        return self._answers(Source(text, "<python>"), values)

    def run(self, text: str, /, **values: Any) -> list[Answer]:
        return list(self.stream(text, **values))

    def run_file(self, path: str | PathLike[str], /, **values: Any) -> list[Answer]:
        return list(self._answers(files.read_script(Path(path)), values))

    def ask(self, text: str, /, **values: Any) -> Answer:
        """The last answer."""
        found = self.run(text, **values)
        if not found:
            raise BayesError("this text asks nothing", "end it with an expression or a query")
        return found[-1]

    def _answers(self, source: Source, values: Mapping[str, Any]) -> Iterator[Answer]:
        for name in values:
            check_free(name)
        for name, value in {name: _inward(name, value) for name, value in values.items()}.items():
            self._interpreter.environment.define(name, Definition(Declared.PYTHON, name, None, value))
        return map(Answer, run_correcting(self._interpreter, source))


def run(text: str, /, **values: Any) -> list[Answer]:
    """Run text in a new session."""
    return Session().run(text, **values)
