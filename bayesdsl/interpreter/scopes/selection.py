"""`among` and `by`: the scopes in which an expression sees only some of a file's rows."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, islice

from bayesdsl import limits, progress
from bayesdsl.answers import Advice
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes.scope import Deferred, Mode, RowsKept, Scope, check_rows_read
from bayesdsl.interpreter.scopes.values import SCALE, TEST, Failed, Items, Kind, Value, heading_of, where_possible
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.provenance import Note, Provenance, Traces
from bayesdsl.model.samples.columns import Sample, left_out
from bayesdsl.model.samples.parts import Grouping, Selection
from bayesdsl.model.scales import groupings
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.scale import Scale
from bayesdsl.reports.groups import some_labels
from bayesdsl.source import Span
from bayesdsl.syntax.ast import Chain, Expression, Overrides, text_of
from bayesdsl.syntax.ast import Group as Bracketed

_GROUPING = SCALE | TEST


def _conjuncts(node: Expression) -> Sequence[Expression]:
    if isinstance(node, Bracketed):
        return _conjuncts(node.inner)
    if isinstance(node, Chain) and node.level == "all":
        return [each for part in node.operands for each in _conjuncts(part)]
    return [node]


def _grouping(node: Expression, scope: Scope, kind: Kind[Test | Scale]) -> Grouping:
    """It is worked out on the whole file, so that it means the same in every part."""
    whole = scope._replace(mode=Mode(), cohorts={}, results={})
    with scope.provenance.apart() as traces:
        value = whole.evaluate(node, kind)
    for trace in traces.of(Deferred):
        scope.provenance.leave(trace)
    try:
        if isinstance(value, EmpiricalScale):
            return groupings.by_score(value)
        if isinstance(value, Scale):
            raise BayesError(f"{value.name} is a pair of curves, and has no rows to group", "name a column of a file")
        is_an_equality = isinstance(node, Chain) and node.operators in (("==",), ("=",))
        return groupings.by_call(value, is_an_equality)
    except BayesError as error:
        raise error.at(node.span) from None


def _rows(scope: Scope, file: Sample) -> Selection:
    return scope.selection_of(file) or Selection(file)


def _note_those_without(rows: Selection, grouping: Grouping, node: Expression, scope: Scope) -> None:
    why = f"they have no value for {text_of(node)}"
    scope.provenance.note(left_out(rows.without_value(grouping), rows.sample.size, why))


def _freed(scope: Scope, inner: Sequence[Grouping], is_replaced: Callable[[Grouping], bool]) -> Scope:
    """Without the outer conditions that rest only on the inner ones' columns."""

    def is_set_aside(outer: Grouping) -> bool:
        columns = frozenset().union(*(each.columns for each in inner if each.sample is outer.sample))
        return outer.columns <= columns and is_replaced(outer)

    return reduce(Scope.on_rows, (each.freed_of(is_set_aside) for each in scope.mode.rows), scope) if inner else scope


def pinned(scope: Scope, conditions: Sequence[Expression], is_a_choice: bool) -> Scope:
    """A query's own `among` takes the place of outer conditions on its columns, and for a choice of all on its file."""
    inner = []
    for node in chain(*map(_conjuncts, conditions)):
        with suppress(BayesError):  # It may hold the query's variable. Any real mistake shows when it is applied.
            inner.append(_grouping(node, scope, TEST))
    if is_a_choice:
        return reduce(Scope.on_rows, (Selection(each.sample) for each in inner), scope)
    return _freed(scope, inner, lambda outer: True)


def kept(scope: Scope, conditions: Sequence[Expression]) -> tuple[Scope, dict[Sample, Span]]:
    """The scope with only the rows that meet the conditions, and for each part of a file that it keeps, one of them."""
    picks = [(node, _grouping(node, scope, TEST)) for node in chain(*map(_conjuncts, conditions))]
    # As with `at`, an inner value of a column takes the place of an outer one.
    scope = _freed(scope, [each for _, each in picks if each.is_by_value], lambda outer: outer.is_by_value)
    files = {grouping.sample: node.span for node, grouping in picks}
    parts = {}
    for file, span in files.items():
        own = [(node, grouping) for node, grouping in picks if grouping.sample is file]
        rows = before = _rows(scope, file)
        for node, grouping in own:
            _note_those_without(rows, grouping, node, scope)
            rows = rows.narrowed(grouping)
        words = " and ".join(text_of(node) for node, _ in own)
        if not rows.sample.size:
            where = "" if before.sample is file else "in the rows that an outer among or by has kept "
            raise BayesError(f"no one {where}has {words}", span=span)
        scope.provenance.leave(RowsKept(f"the {rows.sample.size:,} of {before.sample.size:,} people with {words}"))
        scope, parts[rows.sample] = scope.on_rows(rows), span
    return scope, parts


def _groups(scope: Scope, nodes: Sequence[Expression]) -> list[tuple[str, Selection]]:
    found = [(node, _grouping(node, scope, _GROUPING)) for node in nodes]
    root = found[0][1].sample
    groups: list[tuple[tuple[str, ...], Selection]] = [((), _rows(scope, root))]
    for node, grouping in found:
        if grouping.sample is not root:
            raise BayesError("by takes columns of one file", span=node.span)
        _note_those_without(_rows(scope, root), grouping, node, scope)
        split = (((*names, name), part) for names, each in groups for name, part in each.split(grouping))
        groups = list(islice(split, limits.GROUPS.most + 1))
        limits.GROUPS.check(len(groups))
    if not groups:
        raise BayesError(f"no one has a value for {heading_of(nodes)}", span=nodes[0].span)
    return [(", ".join(names), part) for names, part in groups]


def for_each_group[Found](
    outer: Scope, overrides: Overrides, work: Callable[[Scope, Overrides], Found]
) -> tuple[list[str], list[Found | Failed]]:
    """Each group's label, and what the work gives in its scope under the other overrides."""
    scope, parts = kept(outer, overrides.among)
    groups, rest = _groups(scope, overrides.by), overrides._replace(among=(), by=())
    others = {part: span for part, span in parts.items() if part.root is not groups[0][1].sample.root}
    notes: dict[Note, list[str]] = {}
    advice = Traces()  # It follows the notes that it is about.

    def in_group(group: tuple[str, Selection]) -> Found:
        scope.stack.calls = 0  # Each group has the whole allowance.
        with scope.provenance.apart() as traces:
            found = work(scope.on_rows(group[1]), rest)
        check_rows_read(others | {group[1].sample: overrides.by[0].span}, traces)
        for trace in traces:
            if isinstance(trace, Note) and not isinstance(trace, Advice):
                notes.setdefault(trace, []).append(group[0])
            else:
                (advice.add if isinstance(trace, Advice) else scope.provenance.leave)(trace)
        return found

    results = where_possible(in_group, progress.tracked(groups, "working out the groups"))
    _note_by_group(notes, sum(not isinstance(each, Failed) for each in results), scope.provenance)
    scope.provenance.traces.update(advice)
    return [label for label, _ in groups], results


def grouped(outer: Scope, overrides: Overrides, work: Callable[[Scope, Overrides], Value]) -> Items:
    labels, values = for_each_group(outer, overrides, work)
    return Items(values, labels, heading_of(overrides.by))


def _note_by_group(notes: Mapping[Note, Sequence[str]], answered: int, provenance: Provenance) -> None:
    own = [(note, labels) for note, labels in notes.items() if len(labels) < answered]
    for note in notes:
        if len(notes[note]) >= answered:
            provenance.leave(note)
    for note, labels in own[: limits.NOTES_BY_ROW]:
        provenance.note(f"For {some_labels(labels)}: {note.text}")
    if len(own) > limits.NOTES_BY_ROW:
        provenance.note("Other notes differ by group.")
        provenance.leave(Advice("To see one group's own, ask about it with among."))
