"""What a statement gives back: facts for programs, and a small document for people. Every format renders these."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum, auto
from itertools import groupby
from typing import Any, NamedTuple, overload

from bayesdsl.model.measures import PLAIN, Style
from bayesdsl.model.provenance import Note
from bayesdsl.model.statistics.rates import Count
from bayesdsl.model.vocabulary import Vocabulary
from bayesdsl.solver.results import Interval, Range
from bayesdsl.source import Span
from bayesdsl.symbolic.formula import Number


class AnswerKind(StrEnum):
    NUMBER = auto()
    FORMULA = auto()
    TRUTH = auto()
    RANGE = auto()
    LIST = auto()
    TEXT = auto()
    SOLUTION = auto()
    OPTIMUM = auto()
    OPTIMA = auto()
    EVALUATION = auto()
    HURDLE = auto()
    TABLE = auto()
    COMPARISON = auto()
    PLAN = auto()
    PLANS = auto()
    CUTS = auto()
    ZONES = auto()
    VALIDATION = auto()
    DERIVATION = auto()
    INFLUENCE = auto()
    SWEEP = auto()
    PLOT = auto()
    DATA = auto()
    DECLARATION = auto()
    MESSAGE = auto()
    LISTING = auto()
    HELP = auto()


class Role(StrEnum):
    """What a paragraph is for."""

    LEAD = auto()
    PLAIN = auto()
    NOTE = auto()
    CODE = auto()
    EQUATION = auto()


class Mark(StrEnum):
    """How a series is drawn, from back to front."""

    AREA = auto()
    REFERENCE = auto()
    LINE = auto()
    POINTS = auto()


ITSELF = ""  # The key of a fact whose own keys are the answer's.


class Amount(NamedTuple):
    """A number, range or formula. Beside the decimal stands its `count`, or with `exact` a short exact form."""

    value: Number | Range
    style: Style = PLAIN
    exact: bool = False
    counted: Count | None = None
    is_base_rate: bool = False  # Then no note need give P again.


class Math(NamedTuple):
    """A formula or condition, shown exactly."""

    value: object


class Stretch(NamedTuple):
    """An interval of a variable, shown as `a < x <= b`."""

    interval: Interval
    variable: str
    style: Style = PLAIN
    exact: bool = True


class Advice(Note):
    """What to type next. It is for whoever is at work, so a report leaves it out."""


Inline = str | Note | Amount | Math | Stretch


class Paragraph(NamedTuple):
    parts: Sequence[Inline]
    role: Role = Role.PLAIN


class Table(NamedTuple):
    name: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Inline | None]]
    keys: int = 1  # How many of the first columns it takes to name a row.


class LazyRows[Row](Sequence[Row]):
    """Rows that are worked out when they are read, so that showing a few of millions costs only those few."""

    def __init__(self, size: int, row: Callable[[int], Row]) -> None:
        self._indices = range(size)
        self._row = row

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, self._indices)

    @overload
    def __getitem__(self, index: int) -> Row: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...

    def __getitem__(self, index: int | slice) -> Any:
        return self._row(self._indices[index]) if isinstance(index, int) else list(map(self._row, self._indices[index]))


class Series(NamedTuple):
    """Points that are not finite are gaps, which part an area's outlines."""

    label: str
    points: Sequence[tuple[float, float]]
    mark: Mark = Mark.LINE
    goes_with_the_last: bool = False  # Then it has the same colour.
    is_upright: bool = False  # Then it marks values of x, and runs the chart's whole height.


def outlines(series: Series) -> list[list[tuple[float, float]]]:
    return [list(run) for is_gap, run in groupby(series.points, key=lambda point: math.isnan(point[0])) if not is_gap]


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    square: bool = False
    x_names: Sequence[str] = ()  # What to write at x = 0, 1, 2..., where x is only a place in a row.
    frame: tuple[tuple[float, ...], tuple[float, ...]] | None = None  # Each axis's ends, if the series do not set them.
    log_x: bool = False
    log_y: bool = False
    floor: float = -math.inf  # The y axis goes no lower, where tails would stretch a log axis without end.

    @property
    def is_a_map(self) -> bool:
        return all(each.mark is Mark.AREA for each in self.series)


class Tree(NamedTuple):
    """People, split again and again. `is_right` is for a leaf that is a call."""

    people: Amount | None
    label: str
    branches: Sequence[Tree] = ()
    is_right: bool | None = None
    details: Sequence[Inline] = ()
    title: str = ""

    @property
    def line(self) -> list[Inline]:
        details: list[Inline] = [" (", *self.details, ")"] if self.details else []
        opening: list[Inline] = [self.people, " "] if self.people else []
        return [*opening, self.label, *details]


class Whisker(NamedTuple):
    lower: float
    point: float
    upper: float


class Forest(NamedTuple):
    """Intervals, in a row for each label and a panel for each quantity. `as_bars` makes it a tornado."""

    title: str
    panels: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Whisker]]]
    ends: tuple[float, float] | None = None
    as_bars: bool = False


Picture = Chart | Tree | Forest
Block = Paragraph | Table | Picture


def relabelled(picture: Picture, vocabulary: Vocabulary) -> Picture:
    if isinstance(picture, Forest):
        return picture._replace(rows=[(vocabulary.spelt(label), row) for label, row in picture.rows])
    if isinstance(picture, Chart):
        return picture._replace(x_label=vocabulary.spelt(picture.x_label), y_label=vocabulary.spelt(picture.y_label))
    return picture


class Answer:
    """`facts` are the answer's keys in JSON, and `value` is what a Python program gets."""

    span: Span

    def __init__(
        self, kind: AnswerKind, blocks: Sequence[Block], facts: Mapping[str, object] | None = None, value: object = None
    ):
        self.kind = kind
        self.blocks = list(blocks)
        self.facts = dict(facts or {})
        self.value = value
        self.notes: list[Paragraph] = []
        self.vocabulary = Vocabulary()
        self.appendix: list[Table] = []  # For programs alone.


def phrase(template: str, *fillings: Inline | list[Inline]) -> list[Inline]:
    """The template with a filling in the place of each {}. Users' text belongs in the fillings."""
    first, *between = template.split("{}")
    parts: list[Inline] = [first]
    for filling, words in zip(fillings, between, strict=True):
        parts += say(filling, words).parts
    return parts


def say(*pieces: Inline | list[Inline], role: Role = Role.PLAIN) -> Paragraph:
    return Paragraph([part for piece in pieces for part in (piece if isinstance(piece, list) else [piece])], role)


def lead(*pieces: Inline | list[Inline]) -> Paragraph:
    return say(*pieces, role=Role.LEAD)


def equation(*pieces: Inline | list[Inline]) -> Paragraph:
    return say(*pieces, role=Role.EQUATION)


def code(line: str) -> Paragraph:
    return say(line, role=Role.CODE)
