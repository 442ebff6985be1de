"""The subjects of `sweep` and `plot`, at each value of the variable."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from bayesdsl import limits, progress
from bayesdsl.answers import Advice, Amount, Inline, LazyRows
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.questions.question import Question
from bayesdsl.interpreter.questions.variables import Variable, check_involved, settings_at
from bayesdsl.interpreter.scopes.values import NUMBER, TRUTH, Value
from bayesdsl.model.provenance import Constraint, Note
from bayesdsl.reports.long_tables import MANY_ROWS, Column, ColumnRows, Row, column_of
from bayesdsl.symbolic.formula import (
    RELATIONS,
    Condition,
    Function,
    Node,
    Truth,
    any_of,
    compare,
    compiled,
    is_rounded,
    symbols_in,
)
from bayesdsl.symbolic.functions import phi
from bayesdsl.symbolic.scalars import Array, Real
from bayesdsl.symbolic.steps.functions import Rank, steps_in

_FEW_VALUES = 30  # For so few, working each out alone is the quicker way.
_TASK = "working out the rows"


class _Computed(LazyRows[Sequence[Value]]):
    """The subjects as `formulas` in the variable."""

    def __init__(self, first: Sequence[Value], formulas: Sequence[Value], variable: Variable) -> None:
        values, columns = variable.values or (), [compiled(each, variable.symbol) for each in formulas]
        super().__init__(len(values), lambda place: [column(values[place]) for column in columns] if place else first)
        self.formulas = formulas


def tabulate(question: Question, variable: Variable) -> list[Sequence[Value]]:
    """A row of the subjects' values for each value of the variable."""
    return list(progress.tracked(_rows(question, variable), _TASK))


def sweep_rows(question: Question, variable: Variable, shown: Callable[[Value], Inline]) -> Sequence[Row]:
    """Each value of the variable, and then the subjects'. Plain arithmetic cannot fail, so it waits to be read."""
    rows, values = _rows(question, variable), variable.values or ()

    def row(place: int) -> Row:
        return [Amount(values[place]), *map(shown, rows[place])]

    if len(rows) < MANY_ROWS or not isinstance(rows, _Computed) or not all(map(_is_arithmetic, rows.formulas)):
        return list(map(row, progress.tracked(range(len(rows)), _TASK)))
    formulas = [variable.symbol, *rows.formulas]

    def columns(places: range, left_out: Array) -> list[Column]:
        from bayesdsl.symbolic.exact_arrays import Ratios

        given = {variable.symbol: Ratios.of(values[places.start : places.stop])}
        return [column_of(each, given, left_out) for each in formulas]

    return ColumnRows(len(rows), row, columns)


def _is_arithmetic(formula: Value) -> bool:
    """On fractions, with no power that could leave the range of numbers."""

    def is_plain(part: Node) -> bool:
        return part.args[1] in (2, 3) if part.op == "^" else not isinstance(part.op, Function)

    return not is_rounded(formula) and (not isinstance(formula, Node) or all(map(is_plain, formula.parts())))


def _rows(question: Question, variable: Variable) -> Sequence[Sequence[Value]]:
    nodes, provenance, values = question.query.subjects, question.provenance, variable.values or ()

    def alone(value: Real) -> Sequence[Value]:
        return list(map(question.varying(variable.settings(value)).value, nodes))

    with provenance.apart() as first:
        rows = [alone(values[0])]
    with provenance.apart() as in_general:
        formulas = _as_formulas(question, variable) if len(values) > _FEW_VALUES else None
    with provenance.apart() as later:
        rows += [] if formulas else map(alone, islice(progress.tracked(values, _TASK), 1, None))
    notes = in_general.of(Note) if formulas else _few_notes(first.of(Note), later.of(Note))
    for trace in [*(each for each in (*first, *later) if not isinstance(each, Note)), *notes]:
        provenance.leave(trace)
    check_involved(question, [variable], [])
    if not formulas:
        return rows
    computed = _Computed(rows[0], formulas, variable)
    if (ties := any_of(map(_ties_in_a_tail, formulas))) is False:
        return computed
    is_tied = compiled(ties, variable.symbol)
    return LazyRows(len(values), lambda at: alone(values[at]) if is_tied(values[at]) is True else computed[at])


def _ties_in_a_tail(formula: Value) -> Truth:
    """Far out on a normal curve both sides of a comparison run down to 0, which only a row by itself can tell."""
    parts = formula.parts() if isinstance(formula, Condition) and steps_in(type(phi), formula) else []
    return any_of(compare("==", *part.args) for part in parts if part.op in RELATIONS)


def _few_notes(first: list[Note], later: list[Note]) -> list[Note]:
    notes = list(dict.fromkeys(first + later))
    if len(notes) <= len(first) + limits.NOTES_BY_ROW:
        return notes
    return [
        *(each for each in first if each in later),
        Note("Other notes differ by row."),
        Advice("To see them, ask about one value."),
    ]


def _as_formulas(question: Question, variable: Variable) -> list[Value] | None:
    """Working the subjects out once, as formulas, is far quicker than once for each row, where it can be done."""
    with suppress(BayesError):  # Each row is then worked out by itself, and raises any error that is real.
        columns = list(map(question.varying(settings_at([variable])).value, question.query.subjects))
        is_plain = all(map((NUMBER | TRUTH).holds, columns)) and symbols_in(*columns) == [variable.symbol]
        on_edges = any(isinstance(step.op, Rank) and step.op.only_at_points for step in steps_in(Rank, *columns))
        if is_plain and not on_edges and not question.provenance.traces.of(Constraint):
            return columns
    return None
