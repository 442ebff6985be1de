"""The syntax tree."""

from collections.abc import Mapping
from enum import StrEnum, auto
from fractions import Fraction
from typing import NamedTuple

from bayesdsl.source import Span


class Literal(NamedTuple):
    span: Span
    value: Fraction | str


class Published(NamedTuple):
    """A figure with its confidence interval."""

    span: Span
    point: Fraction
    lower: Fraction
    upper: Fraction
    level: Fraction
    point_text: str


class Name(NamedTuple):
    span: Span
    name: str


class Attribute(NamedTuple):
    span: Span
    owner: Expression
    attribute: Name


class Index(NamedTuple):
    span: Span
    items: Expression
    place: Expression


class Field(NamedTuple):
    """`key=value`: a field of a declaration, an option of a call, or a value after `at`."""

    span: Span
    key: Name | Attribute
    value: Expression


class Call(NamedTuple):
    span: Span
    function: Name
    arguments: tuple[Expression, ...]
    options: tuple[Field, ...] = ()


class ListOf(NamedTuple):
    span: Span
    items: tuple[Expression, ...]


class Group(NamedTuple):
    span: Span
    inner: Expression


class Prefixed(NamedTuple):
    span: Span
    operator: str
    operand: Expression


class Chain(NamedTuple):
    """Operands joined by operators of one level, which is named as in the grammar. Flat, so long sums stay shallow."""

    span: Span
    level: str
    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


class Overrides(NamedTuple):
    """What `in`, `at`, `among` and `by` say."""

    population: Name | None = None
    values: tuple[Field, ...] = ()
    among: tuple[Expression, ...] = ()
    by: tuple[Expression, ...] = ()

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return (*(field.value for field in self.values), *self.among, *self.by)


class Scoped(NamedTuple):
    span: Span
    body: Expression
    overrides: Overrides


class Asked(NamedTuple):
    """A query that stands for its answer."""

    span: Span
    query: Statement


Expression = Literal | Published | Name | Attribute | Index | Call | ListOf | Group | Prefixed | Chain | Scoped | Asked


class Varying(NamedTuple):
    """What follows `for`. A `stretch` is its from, its to and any step."""

    span: Span
    target: Expression
    stretch: tuple[Expression, ...] = ()
    values: Expression | None = None


PLOT_OPTIONS = ("title", "x_label", "y_label", "log")


class StatementKind(StrEnum):
    """Each is the name of a rule in the grammar."""

    TEST = auto()
    POPULATION = auto()
    USE = auto()
    COSTS = auto()
    UNKNOWN = auto()
    LET = auto()
    DEPENDENCE = auto()
    SCALE = auto()
    DATA = auto()
    ACTION = auto()
    SHOW = auto()
    EVALUATE = auto()
    TABLE = auto()
    HURDLE = auto()
    BREAKEVEN = auto()
    COMPARE = auto()
    SOLVE = auto()
    MAXIMIZE = auto()
    MINIMIZE = auto()
    ARGMAX = auto()
    ARGMIN = auto()
    ASSERT = auto()
    DERIVE = auto()
    SWEEP = auto()
    PLOT = auto()
    BEST = auto()
    CUTS = auto()
    BANDS = auto()
    ZONES = auto()
    VALIDATE = auto()
    INFLUENCE = auto()
    INCLUDE = auto()
    SAVE = auto()
    LIST = auto()
    RESET = auto()
    HELP = auto()
    TOUR = auto()


class Statement(NamedTuple):
    """`inner` is the query that `derive`, `validate` or `plot` wraps."""

    span: Span
    kind: StatementKind
    subjects: tuple[Expression, ...]
    fields: tuple[Field, ...]
    clauses: Mapping[str, Expression]
    variables: tuple[Varying, ...]
    overrides: Overrides
    parameters: tuple[Name, ...] | None
    inner: Statement | None

    @property
    def names(self) -> list[Name]:
        return [subject for subject in self.subjects if isinstance(subject, Name)]


def text_of(node: Expression | Statement) -> str:
    """The expression as it was typed, on one line and without comments."""
    if "\n" not in node.span.text:
        return node.span.text
    from bayesdsl.syntax.prose import text_without_comments

    return " ".join(text_without_comments(node.span).split())
