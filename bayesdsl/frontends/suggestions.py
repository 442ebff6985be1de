"""What may be typed next: the grammar says what kind of word, and the tables and declarations say which."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from itertools import islice
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.interpreter import manual
from bayesdsl.interpreter.builtins import table
from bayesdsl.interpreter.scopes.environment import Declared, Environment
from bayesdsl.interpreter.scopes.fields import FIELDS, FieldSpec, main_name
from bayesdsl.interpreter.scopes.overrides import RATE_FIELDS
from bayesdsl.interpreter.scopes.values import DataSet
from bayesdsl.model.measures import MEASURES
from bayesdsl.syntax.ast import StatementKind
from bayesdsl.syntax.completion import Expectation, expectation

_LAST_WORD = re.compile(r"(?:(?P<owner>[^\W\d]\w*)\.)?(?P<word>[^\W\d][^\s\x21-\x2f\x3a-\x40\x5b-\x5e]*)?$")


class SuggestionKind(StrEnum):
    KEYWORD = auto()
    NAME = auto()
    FUNCTION = auto()
    FIELD = auto()


class Suggestion(NamedTuple):
    text: str
    meaning: str  # One line.
    kind: SuggestionKind


class Suggestions(NamedTuple):
    """Each of `offers` would replace `typed`, the part of a word that is just before the cursor."""

    typed: str = ""
    offers: Sequence[Suggestion] = ()


def suggestions(before_cursor: str, environment: Environment, is_requested: bool = True) -> Suggestions:
    """Unless it `is_requested`, as by Tab, nothing is offered before a word has been begun."""
    line = before_cursor[-200:].rpartition("\n")[2]
    found = _LAST_WORD.search(line)
    if not found or "#" in line or not (found[0] or is_requested):
        return Suggestions()
    ahead = expectation(before_cursor.removesuffix(found[0]))
    if ahead is None:
        return Suggestions()
    typed = found["word"] or ""
    offers = _after_dot(found["owner"], ahead, environment) if found["owner"] else _offers(ahead, environment)
    matching = (each for each in offers if each.text.strip('"').casefold().startswith(typed.casefold()))
    return Suggestions(typed, list({each.text: each for each in islice(matching, limits.COMPLETIONS)}.values()))


def _offers(ahead: Expectation, environment: Environment) -> Iterator[Suggestion]:
    first, previous = (ahead.words[0].lower(), ahead.words[-1].lower()) if ahead.words else ("", "")
    if ahead.name == "field" or ahead.takes_options:
        yield from _fields(next((specs for kind, specs in FIELDS.items() if kind == first), ()), ahead.fields)
    elif previous == "help":
        yield from _words(SuggestionKind.KEYWORD, (name for entry in manual.ENTRIES.values() for name in entry.names))
    elif previous in ("in", "use") and ahead.name == "name":
        yield from (Suggestion(name, "population", SuggestionKind.NAME) for name in environment.in_force.populations)
    elif previous in ("among", "by") and ahead.name == "value":
        for data in environment.names_of(Declared.DATA):
            yield from (each._replace(text=f"{data}.{each.text}") for each in _after_dot(data, ahead, environment))
    elif ahead.name == "target":
        yield from _words(SuggestionKind.NAME, ("P", "N"))
        yield from _own(environment, Declared.LET, Declared.UNKNOWN)
        for test in _own(environment, Declared.TEST):
            yield from (test._replace(text=f"{test.text}.{rate}") for rate in ("p1", "p2"))
    elif ahead.name == "name" and first == "dependence":
        yield from _own(environment, Declared.TEST, Declared.LET)
    if not ahead.words:
        commonest_first = sorted(ahead.keywords, key=lambda word: word not in ("test", "population", "evaluate"))
        yield from _words(SuggestionKind.KEYWORD, commonest_first)
    if ahead.name == "value":
        yield from _own(environment, *Declared)
        yield from _words(SuggestionKind.NAME, ("P", "Q", "N", "ans"))
        for each in table.ALL:
            yield from (Suggestion(f"{name}(", each.meaning, SuggestionKind.FUNCTION) for name in each.names.split())
    yield from _words(SuggestionKind.KEYWORD, sorted(ahead.keywords))


def _after_dot(owner: str, ahead: Expectation, environment: Environment) -> Iterable[Suggestion]:
    definition = environment.names.get(owner)
    if definition is None:
        found = [(spec.name, spec.meaning) for spec in FIELDS[StatementKind.COSTS] if owner == "costs"]
    elif isinstance(definition.value, DataSet):
        found = [(name if name.isidentifier() else f'"{name}"', "column") for name in definition.value.columns]
    elif ahead.name == "target":
        settable = (spec for spec in FIELDS[StatementKind.TEST] if spec.name in (*RATE_FIELDS, "cost"))
        found = [(name, spec.meaning) for spec in settable for name in spec.names.split()]
    else:
        found = [(name, measure.meaning) for measure in MEASURES for name in measure.names.split()]
    return (Suggestion(name, meaning, SuggestionKind.FIELD) for name, meaning in found)


def _own(environment: Environment, *kinds: Declared) -> Iterator[Suggestion]:
    for each in environment.names.values():
        if each.kind in kinds:
            meaning = each.statement.span.text.partition("\n")[0] if each.statement else each.kind.value
            yield Suggestion(each.name, meaning, SuggestionKind.NAME)


def _words(kind: SuggestionKind, words: Iterable[str]) -> Iterator[Suggestion]:
    for word in words:
        entry = manual.ENTRIES.get(word.casefold())
        yield Suggestion(word, entry.meaning if entry else "", kind)


def _fields(specs: Sequence[FieldSpec], given: list[str]) -> Iterator[Suggestion]:
    taken = {main_name(word, specs) for word in given}
    for spec in specs:
        if spec.name not in taken:
            yield from (Suggestion(f"{name}=", spec.meaning, SuggestionKind.FIELD) for name in spec.names.split())
