"""`data`, and a test for each row of a file."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from bayesdsl import limits
from bayesdsl.answers import Answer, AnswerKind, lead
from bayesdsl.data import opening
from bayesdsl.data.cells import Cell
from bayesdsl.data.headers import Request
from bayesdsl.data.outcomes import classes_of
from bayesdsl.data.sheet import Sheet
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.declarations.definitions import define
from bayesdsl.interpreter.declarations.rows import FileRows
from bayesdsl.interpreter.execution import Execution
from bayesdsl.interpreter.expressions.declared_tests import price_of
from bayesdsl.interpreter.expressions.figures import count_from, counted
from bayesdsl.interpreter.scopes.environment import Declared
from bayesdsl.interpreter.scopes.fields import CELLS, FILE_FIELDS, Fields
from bayesdsl.interpreter.scopes.scope import Recipe, Scope
from bayesdsl.interpreter.scopes.values import FRAME, NUMBER, TEXT, Items, Value, plain_number
from bayesdsl.model.plans.events import Result
from bayesdsl.model.plans.instruments import RatedTest
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.population import CLASSES
from bayesdsl.model.statistics.rates import Count, sample_share
from bayesdsl.symbolic.formula import Number
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import is_infinite, to_float
from bayesdsl.syntax.ast import Attribute, Name, Statement
from bayesdsl.syntax.resolver import walk


def _opened(execution: Execution, fields: Fields, request: Request) -> Sheet:
    if (decimal := fields.text("decimal")) not in (None, ".", ","):
        raise BayesError('decimal is "." or ","', span=fields.given["decimal"].span)
    sheet = _found(execution, fields, request)
    sheet.decimal, sheet.missing = decimal, _labels(fields, "missing")
    for column in request.columns:
        sheet.header_for(column)
    return sheet


def _found(execution: Execution, fields: Fields, request: Request) -> Sheet:
    if "frame" in fields:
        takes = ("frame", "missing", "decimal")
        fields.only([name for name in fields.given if name in takes or name not in FILE_FIELDS], "beside frame=")
        return opening.from_frame(fields.evaluate("frame", FRAME).table, fields.given["frame"].value.span.text)
    fields.need("file")
    fields.text("file")
    sheet = (
        fields.whole("sheet", 1) if "sheet" in fields and NUMBER.holds(fields.value("sheet")) else fields.text("sheet")
    )
    header = [TEXT.check(each, fields.given["columns"].value.span) for each in fields.items("columns")]
    request = request._replace(sheet=sheet, encoding=fields.text("encoding"), header=header or None)
    return opening.from_file(execution.path(fields.given["file"].value), request)


def _labels(fields: Fields, name: str) -> list[Cell]:
    def label(value: Value) -> Cell:
        if isinstance(value, bool):
            return written(value)
        span = fields.given[name].value.span
        if not NUMBER.holds(value):
            return TEXT.check(value, span)
        number = plain_number(value, span)
        return int(number) if not is_infinite(number) and number % 1 == 0 else to_float(number)

    return list(map(label, fields.items(name)))


def _columns_named(name: str, script: Sequence[Statement]) -> Iterator[str]:
    for node, _ in chain.from_iterable(map(walk, script)):
        if isinstance(node, Attribute) and isinstance(node.owner, Name) and node.owner.name == name:
            yield node.attribute.name


def data(execution: Execution) -> Answer:
    fields = Fields.of(execution.statement, execution.root)
    fields.need("outcome")
    columns = [column for name in ("outcome", "count", "weight") if (column := fields.text(name)) is not None]
    name = execution.statement.names[0].name
    sheet = _opened(
        execution, fields, Request(columns, columns[0], expected=_columns_named(name, execution.runner.script))
    )
    classes = classes_of(sheet, columns[0], _labels(fields, "positive"), _labels(fields, "negative"))
    rows = FileRows(name, sheet, classes, fields)
    define(execution, Declared.DATA, rows)
    return rows.summary()


def tests_per_row(execution: Execution, fields: Fields) -> Answer:
    fields.only([*FILE_FIELDS, *chain(*CELLS), "id", "cost"], "with a test for each row")
    given = [fields.two_of(*names) for names in CELLS]
    name, id_column = execution.statement.names[0].name, fields.text("id")
    columns = [fields.text(cell) or "" for cell in chain(*given)]
    sheet = _opened(execution, fields, Request([*columns, *([id_column] if id_column else [])]))
    filled = sheet.filled_rows()
    complete = filled & np.all([~np.isnan(sheet.numbers(column, filled)) for column in columns], axis=0)
    limits.LIST_ITEMS.check(int(complete.sum()))
    counts = np.array([sheet.whole_numbers(column, complete)[complete] for column in columns]).T.tolist()
    places = np.flatnonzero(complete).tolist()
    ids = sheet.texts(id_column) if id_column else []
    labels = [ids[place] or "" if id_column else str(number) for number, place in enumerate(places, 1)]
    studies = []
    for place, row in zip(places, counts, strict=True):
        cells = (dict(zip(own, row[2 * among :], strict=False)) for among, own in enumerate(given))
        try:
            studies.append(list(map(count_from, CELLS, cells, strict=True)))
        except BayesError as error:
            raise BayesError(f"in row {sheet.row_number(place)} of {sheet.name}, {error.message}") from None
    lost = int(np.count_nonzero(filled)) - len(places)
    dropped = f"Left out {lost:,} of {lost + len(places):,} rows, because a count is missing." if lost else ""

    def tests(scope: Scope) -> Items:
        price = price_of(name, Fields.of(execution.statement, scope))
        scope.provenance.note(dropped)
        return Items(
            [_row_test(f"{name}[{number}]", row, price, scope) for number, row in enumerate(studies, 1)], labels
        )

    define(execution, Declared.TESTS, Recipe(tests))
    return Answer(
        AnswerKind.DATA,
        [lead(f"{name} has a test for each of {len(places):,} rows, from {sheet.description}.")],
        {"rows": len(places)},
    )


def _row_test(name: str, counts: Sequence[Count], price: Number, scope: Scope) -> Test:
    p1, p2 = (counted(scope, counts[among], (name, among), among) for among in CLASSES)
    instrument = RatedTest(name, (p1, p2), price, partial(sample_share, counts[0].size, counts[1].size, name))
    return Test.of_result(Result(instrument, None, name))
