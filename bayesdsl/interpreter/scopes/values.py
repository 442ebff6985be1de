"""The kinds of value that an expression can have, and the errors for getting the wrong kind."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeGuard, cast

from bayesdsl import limits
from bayesdsl.answers import Answer
from bayesdsl.errors import BayesError
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.scales.scale import NoInterval, Normal, Scale
from bayesdsl.model.statistics.estimates import ConfidenceInterval
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import (
    Condition,
    Formula,
    Function,
    Number,
    Operation,
    Symbol,
    Truth,
    UndefinedTruth,
    apply,
)
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Real, Undefined, is_infinite
from bayesdsl.syntax.ast import Expression, text_of

if TYPE_CHECKING:
    from bayesdsl.model.reviews.pooling import Studies
    from bayesdsl.model.samples.columns import Column, Sample

Cohorts = Mapping["Sample", "Sample"]  # For a whole sample, the people in it that a statement is about.


RowView = Callable[["Sample"], Callable[["Column"], "Column"]]  # Gives a file's columns on the rows in force.


class Items:
    """A list. Its `labels` name the rows of a file or, if it has a `heading`, the groups that `by` made of them."""

    def __init__(self, values: Sequence[Value], labels: Sequence[str] | None = None, heading: str = "") -> None:
        self.values = values
        self.labels = labels
        self.heading = heading
        self.titles: Sequence[str] = ()  # For a list that was written out, each item's text.
        self.size: int = sum(each.size if isinstance(each, Items) else 1 for each in values)
        self.depth: int = 1 + max((each.depth for each in values if isinstance(each, Items)), default=0)
        limits.LIST_ITEMS.check(self.size)
        limits.NESTING.check(self.depth)


def heading_of(groupings: Sequence[Expression]) -> str:
    return ", ".join(map(text_of, groupings))


class Failed(Undefined):
    """Stands in a list for a group that has no value of any kind."""


class NoEffect(BayesError):
    """Rows were picked out that nothing reads."""


class Repeats(Items):
    """Fresh results of one test. A function that takes any number of tests takes each of them."""


class Probability(Symbol):
    """An unknown that was declared with no domain, and so lies from 0 to 1."""

    __slots__ = ()


class DataSet:
    columns: Sequence[str]

    def summary(self) -> Answer:
        raise NotImplementedError

    def scale_named(self, column: str, name: str, view: RowView) -> Scale:
        raise NotImplementedError


class Frame(NamedTuple):
    """A data frame from Python, of whichever library."""

    table: object


class Figure(Enum):
    ROC = auto()
    TREE = auto()
    FOREST = auto()
    PR = auto()
    ZROC = auto()


class Review(NamedTuple):
    labels: Sequence[str]
    studies: Studies


class Drawing(NamedTuple):
    """What `roc(...)` and `tree(...)` give, for `plot` to draw."""

    figure: Figure
    subjects: Sequence[Test | Scale]
    review: Review | None = None


Value = Number | Truth | Test | Scale | str | Items | ConfidenceInterval | Normal | DataSet | Frame | Drawing


class Kind[Held]:
    """`advice` is for one who has a value of this kind where another is needed."""

    def __init__(self, described: str, types: tuple[type, ...], advice: str = "") -> None:
        self.described = described
        self.types = types
        self.advice = advice

    def __or__[Other](self, other: Kind[Other]) -> Kind[Held | Other]:
        return Kind(f"{self.described} or {other.described}", self.types + other.types)

    def holds(self, value: object) -> TypeGuard[Held]:
        return isinstance(value, self.types) and not (self is NUMBER and isinstance(value, UndefinedTruth))

    def check(self, value: Value, span: Span) -> Held:
        if self.holds(value):
            return value
        own = next(kind for kind in _KINDS if kind.holds(value))
        message = f"{' '.join(span.text.split())} is {own.described}, but {self.described} is needed here"
        raise BayesError(message, own.advice, span)


NUMBER: Kind[Number] = Kind("a number", (Fraction, float, Formula, Undefined))
TRUTH: Kind[Truth] = Kind("a condition", (bool, Condition, Undefined))
TEST: Kind[Test] = Kind(
    "a test",
    (Test,),
    "use a measure of it, such as ppv(...), or a_prime(...) for an area; not T is its negative result",
)
SCALE: Kind[Scale] = Kind(
    "a scale", (Scale,), "a cut makes it a test, as in G >= 300 or D.flag == 1; auc(...) gives its area"
)
TEXT: Kind[str] = Kind("text", (str,), "names are written without quotes")
LIST: Kind[Items] = Kind("a list", (Items,), "pick one item, as in xs[1]")
INTERVAL: Kind[ConfidenceInterval] = Kind(
    "a confidence interval", (ConfidenceInterval,),
    "it takes no arithmetic: write ci(a - b), not ci(a) - ci(b), or use lower(...) and upper(...)",
)  # fmt: skip
CURVE: Kind[Normal] = Kind("a normal curve", (Normal,), "it goes in a scale, as in positives=normal(1, 1)")
DATA: Kind[DataSet] = Kind("a data file", (DataSet,), "name a column, as in D.glucose")
DRAWING: Kind[Drawing] = Kind("a picture", (Drawing,), "put plot in front of it")
FRAME: Kind[Frame] = Kind("a data frame", (Frame,), 'declare it, as in data D: frame=df outcome="status"')
_KINDS: Sequence[Kind[object]] = (NUMBER, TRUTH, TEST, SCALE, TEXT, LIST, INTERVAL, CURVE, DATA, DRAWING, FRAME)


def each_of(action: Callable[..., Value], values: Sequence[Value], whole: Sequence[bool] = ()) -> Value:
    """Apply an action item by item to any lists among the values, but for those that it takes `whole`."""
    lists = {at: each for at, each in enumerate(values) if isinstance(each, Items) and not (whole and whole[at])}
    if not lists:
        return action(*values)
    labelled = [each for each in lists.values() if each.labels]
    labels, heading = _all_labels(labelled), next((each.heading for each in labelled if each.heading), "")
    columns = {at: _matched(each, labels) for at, each in lists.items()}
    if len(sizes := set(map(len, columns.values()))) > 1:
        raise BayesError(f"these lists have different lengths: {' and '.join(map(str, sorted(sizes)))}")

    def item(place: int) -> Value:
        row = [columns[at][place] if at in lists else each for at, each in enumerate(values)]
        return next((each for each in row if isinstance(each, Failed)), None) or each_of(action, row, whole)

    places = range(*sizes)
    return Items(where_possible(item, places) if heading else list(map(item, places)), labels, heading)


def _all_labels(lists: Sequence[Items]) -> Sequence[str] | None:
    orders = dict.fromkeys(tuple(each.labels or ()) for each in lists)
    if len(orders) < 2:
        return next(iter(orders), None)
    if any(len(set(each)) < len(each) for each in orders):
        raise BayesError("these lists cannot be matched by label, as some rows share one", "give each row its own")
    if not set.intersection(*map(set, orders)):
        raise BayesError("these lists are of different rows: they have no label in common")
    return list(dict.fromkeys(chain(*orders)))


def _matched(items: Items, labels: Sequence[str] | None) -> Sequence[Value]:
    if not items.labels or not labels or tuple(items.labels) == tuple(labels):
        return items.values
    own = dict(zip(items.labels, items.values, strict=True))
    return [own[label] if label in own else Failed(f'"{label}" is not in every list') for label in labels]


def where_possible[Other, Given](work: Callable[[Given], Other], groups: Iterable[Given]) -> list[Other | Failed]:
    """One group that has no answer, as when it lacks a class, does not stop the rest."""
    results: list[Other | Failed] = []
    errors: list[BayesError] = []
    for group in groups:
        try:
            results.append(work(group))
        except NoEffect:
            raise
        except BayesError as error:
            errors = errors or ([] if isinstance(error, NoInterval) else [error])  # A mean of the groups still has one.
            results.append(Failed(error.message))
    if errors and all(isinstance(each, Failed) for each in results):
        raise errors[0]
    return results


NUMBER_OR_SCALE: Kind[Number | Scale] = Kind(NUMBER.described, (*NUMBER.types, Scale))


def calculate(operation: Operation | Function, operands: Sequence[Number | Scale], span: Span) -> Number | Scale:
    """On columns it is done row by row, and gives a scale."""
    if not any(isinstance(each, Scale) for each in operands):
        return cast(Number, apply(operation, *(NUMBER.check(each, span) for each in operands)))
    from bayesdsl.model.scales.computed import computed_scale

    return computed_scale(" ".join(span.text.split()), operation, operands)


def plain_number(value: Value, span: Span) -> Real:
    number = NUMBER.check(value, span)
    if isinstance(number, Formula | Undefined):
        raise BayesError(f"a plain number is needed here, not {written(number)}", span=span)
    return number


def whole_number(value: Value, span: Span, least: int = 0) -> int:
    number = plain_number(value, span)
    if is_infinite(number) or number % 1 or number < least:
        raise BayesError(f"a whole number, {least} or more, is needed here, not {written(number)}", span=span)
    return int(number)
