"""Lark's tree to our own."""

import re
from fractions import Fraction
from typing import Any

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.source import Source, Span
from bayesdsl.syntax import diagnostics
from bayesdsl.syntax.ast import (
    Asked,
    Attribute,
    Call,
    Chain,
    Expression,
    Field,
    Group,
    Index,
    ListOf,
    Literal,
    Name,
    Overrides,
    Prefixed,
    Scoped,
    Statement,
    StatementKind,
    Varying,
)
from bayesdsl.syntax.grammar import Token, Tree

_PLAIN_SIGNS = {
    "−": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "∗": "*",
    "**": "^",
    "≤": "<=",
    "⩽": "<=",
    "≥": ">=",
    "⩾": ">=",
    "≠": "!=",
}
_LEVELS = ("plan", "any", "all", "comparison", "range", "sum", "product", "power", "counted")
_KINDS = frozenset(StatementKind)
_SETTINGS = ("within", "at", "among", "by")
_FINISHING = ("as_clause", "field", *_SETTINGS)


def _subtrees(tree: Tree[Token]) -> list[Tree[Token]]:
    return [child for child in tree.children if isinstance(child, Tree)]


def _number(text: str, span: Span) -> Fraction:
    digits, _, exponent = re.sub(r"[_%\s]", "", text).replace("−", "-").lower().partition("e")
    if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > limits.DIGITS.most:
        raise limits.DIGITS.error().at(span)
    return Fraction(f"{digits}e{exponent or 0}") / (100 if text.endswith("%") else 1)


class Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._follows_fields = False

    def _span(self, tree: Any) -> Span:
        first = last = tree
        while isinstance(first, Tree):
            first = first.children[0]
        while isinstance(last, Tree):
            last = last.children[-1]
        return Span(self.source, first.start_pos, last.end_pos)

    def statement(self, tree: Tree[Token], depth: int = 0) -> Statement:
        kind, children = StatementKind(tree.data), _subtrees(tree)
        inner = next((self.statement(child) for child in children if child.data in _KINDS), None)
        settings = [child for child in children if child.data in _SETTINGS]
        subjects, fields, clauses, variables, parameters = [], [], {}, [], None
        is_a_lone_picture = kind is StatementKind.PLOT and all(x.data in _FINISHING for x in children[1:])
        for child in children:
            rule, parts = str(child.data), _subtrees(child)
            body = parts[0] if rule.endswith("_clause") and parts else child
            is_last = child is children[-1] or is_a_lone_picture
            if is_last and body.data == "scoped" and kind is not StatementKind.LET:
                body, *own = _subtrees(body)  # At the end of a query, `at` and `in` cover all of it.
                settings = [*own, *settings]
            if rule == "field":
                fields.append(self._field(child, 0))
            elif rule == "variable":
                target, *rest = (self.expression(part, depth) for part in parts)
                values = rest.pop() if len(rest) == 1 else None
                variables.append(Varying(self._span(child), target, tuple(rest), values))
            elif rule == "parameters":
                parameters = tuple(map(self._name, parts))
            elif rule.endswith("_clause"):
                clauses[rule.removesuffix("_clause")] = self.expression(body, depth) if parts else self._name(child)
            elif rule not in (*_SETTINGS, *_KINDS):
                subjects.append(self.expression(body, depth))
        if kind is StatementKind.SHOW:
            diagnostics.check_not_assignment(subjects[0], self._follows_fields)
        self._follows_fields = bool(fields)
        return Statement(
            self._span(tree),
            kind,
            tuple(subjects),
            tuple(fields),
            clauses,
            tuple(variables),
            self._settings(settings, 0),
            parameters,
            inner,
        )

    def _name(self, tree: Tree[Token]) -> Name:
        span = self._span(tree)
        return Name(span, diagnostics.check_name(span.text, span))

    def _field(self, tree: Tree[Token], depth: int) -> Field:
        key, value = (self.expression(child, depth) for child in _subtrees(tree))
        assert isinstance(key, Name | Attribute)
        diagnostics.check_pasted(value, is_a_value=True)
        return Field(self._span(tree), key, value)

    def _settings(self, trees: list[Tree[Token]], depth: int) -> Overrides:
        populations = [self._name(_subtrees(tree)[0]) for tree in trees if tree.data == "within"]
        if len(populations) > 1:
            raise BayesError("only one population can apply here", "remove one in", populations[1].span)
        values = (self._field(binding, depth) for tree in trees if tree.data == "at" for binding in _subtrees(tree))
        among, by = (
            tuple(self.expression(part, depth) for tree in trees if tree.data == word for part in _subtrees(tree))
            for word in ("among", "by")
        )
        return Overrides(populations[0] if populations else None, tuple(values), among, by)

    def expression(self, tree: Tree[Token], depth: int = 0) -> Expression:
        span, rule, children = self._span(tree), tree.data, _subtrees(tree)
        if depth > 3 * limits.NESTING.most:  # A pair of brackets, with what joins it to the rest, is some three levels.
            raise limits.NESTING.error().at(span)
        if rule in ("name", "option_name"):
            return self._name(tree)
        if rule in ("number", "text"):
            return Literal(span, _number(span.text, span) if rule == "number" else span.text[1:-1])
        if rule == "published" or (rule == "negative" and children[0].data == "published"):
            from bayesdsl.syntax.published import published

            return published(span, is_negative=rule == "negative")
        if rule == "asked":
            return Asked(span, self.statement(children[0], depth + 1))
        if rule == "scoped":
            return Scoped(span, self.expression(children[0], depth + 1), self._settings(children[1:], depth + 1))
        parts = [self.expression(child, depth + 1) for child in children]
        if rule in _LEVELS:
            signs = (str(token).lower() for token in tree.children[1::2])
            return _checked(Chain(span, str(rule), tuple(parts), tuple(_PLAIN_SIGNS.get(sign, sign) for sign in signs)))
        match rule, parts:
            case "fraction", [Literal() as top, Literal() as bottom]:
                diagnostics.check_fraction(top, bottom)
                return Chain(span, "product", (top, bottom), ("/",))
            case "attribute", [owner]:
                word = Span(self.source, self._span(tree.children[-1]).start + 1, span.end)
                is_quoted = not word.text[-1].isalnum() and word.text[0] in "\"'“„‘"
                return Attribute(
                    span, owner, Name(word, word.text[1:-1] if is_quoted else diagnostics.check_name(word.text, word))
                )
            case "index", [items, place]:
                return Index(span, items, place)
            case "call", [Name() as function, *arguments]:
                diagnostics.check_commas(arguments)
                return _call(span, function, arguments)
            case "items", _:
                diagnostics.check_commas(parts)
                for part in parts:
                    diagnostics.check_pasted(part, is_a_value=True)
                return ListOf(span, tuple(parts))
            case "group", [inner]:
                return Group(span, inner)
        return Prefixed(span, "-" if rule == "negative" else "not", parts[0])


def _checked(chain: Chain) -> Chain:
    diagnostics.check_pasted(chain, is_a_value=False)
    if chain.level == "plan" and len(set(chain.operators)) > 1 and chain.operators != ("then", "else"):
        hint = "put brackets around a part, as in A then (B else C) or (A then B) else C"
        raise BayesError("this mix of then and else can be read in more than one way", hint, chain.span)
    if chain.level == "counted" and any(isinstance(each, Literal) and "%" in each.span.text for each in chain.operands):
        share, whole = (each.span.text for each in chain.operands)
        raise BayesError("of joins two counts, as in 49 of 89", f"to multiply, write {share} * {whole}", chain.span)
    return chain


def _call(span: Span, function: Name, parts: list[Expression]) -> Call:
    """In a call, `name=value` is an option and not a comparison."""
    arguments, options = [], []
    for part in parts:
        match part:
            case Chain(operators=("=",), operands=(Name() as key, value)):
                diagnostics.check_pasted(value, is_a_value=True)
                options.append(Field(part.span, key, value))
            case _:
                arguments.append(part)
    return Call(span, function, tuple(arguments), tuple(options))
