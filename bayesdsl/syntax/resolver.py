"""The one walk over the syntax tree: the names that it uses, and what each must stand for."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from bayesdsl.source import Span
from bayesdsl.syntax.ast import (
    Asked,
    Attribute,
    Call,
    Chain,
    Expression,
    Group,
    Index,
    ListOf,
    Name,
    Prefixed,
    Scoped,
    Statement,
    Varying,
)


class Usage(Enum):
    VALUE = auto()
    FUNCTION = auto()
    TEST = auto()  # It stands where only a test can.


class Mention(NamedTuple):
    name: Name
    role: Usage

    @property
    def is_ans(self) -> bool:
        return self.role is not Usage.FUNCTION and self.name.name.casefold() == "ans"


_FIRST_TEST_ARGUMENT = {"at_least": 1, "exactly": 1, "retest": 0}


def children(node: Expression | Statement, role: Usage = Usage.VALUE) -> Iterator[tuple[Expression | Statement, Usage]]:
    """The parts of a node that has a role, each with its own."""
    others: Iterable[Expression | Statement] = ()
    match node:
        case Statement():
            values = (*(field.value for field in node.fields), *node.overrides.expressions)
            series = (x for each in node.variables for x in (*each.stretch, each.values) if x and not _is_a_name(each))
            others = (*node.subjects, *node.clauses.values(), *series, *values, *([node.inner] if node.inner else []))
        case Group(_, inner) | Prefixed(_, "not", inner):
            yield inner, role
        case Chain(level="plan" | "any" | "all"):
            yield from ((operand, role) for operand in node.operands)
        case Call():
            first = _FIRST_TEST_ARGUMENT.get(node.function.name.casefold(), len(node.arguments))
            yield node.function, Usage.FUNCTION
            yield from ((each, role if at >= first else Usage.VALUE) for at, each in enumerate(node.arguments))
            others = (option.value for option in node.options)
        case Attribute(_, inner) | Prefixed(_, _, inner):
            others = [inner]
        case Asked():
            others = [node.query]
        case Index():
            others = node.items, node.place
        case ListOf(_, parts) | Chain(_, _, parts):
            others = parts
        case Scoped():
            others = (node.body, *node.overrides.expressions)
    yield from ((each, Usage.VALUE) for each in others)


def _is_a_name(variable: Varying) -> bool:
    """Which may be a population's."""
    return isinstance(variable.values, Name) and variable.values.name.casefold() != "ans"


def variables_in(node: Expression) -> set[str]:
    """The names that queries inside an expression vary."""
    queries = (each for each, _ in walk(node) if isinstance(each, Statement))
    return {each.target.span.text for query in queries for each in query.variables}


def walk(node: Expression | Statement, role: Usage = Usage.VALUE) -> Iterator[tuple[Expression | Statement, Usage]]:
    yield node, role
    for child in children(node, role):
        yield from walk(*child)


def mentions(node: Expression | Statement, role: Usage = Usage.VALUE) -> Iterator[Mention]:
    return (Mention(each, its_role) for each, its_role in walk(node, role) if isinstance(each, Name))


def mentions_ans(statement: Statement) -> bool:
    return "ans" in statement.span.text.casefold() and any(each.is_ans for each in mentions(statement))


def lone_answers(statement: Statement) -> Iterator[Span]:
    """Each `ans` in a query's subject, or under an `at`, that has no other name beside it."""
    for node, _ in walk(statement) if mentions_ans(statement) else ():
        for body in node.subjects if isinstance(node, Statement) else [node.body] if isinstance(node, Scoped) else []:
            values = [each for each in mentions(body) if each.role is not Usage.FUNCTION]
            if all(each.is_ans for each in values):
                yield from (each.name.span for each in values)
