"""`among` and `by`: the scopes in which an expression sees only some of a file's rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain, islice

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.interpreter.scopes.scope import Deferred, Differs, Mode, RowsKept, Scope
from bayesdsl.interpreter.scopes.values import SCALE, TEST, Kind, heading_of
from bayesdsl.model.plans.strategies import Test
from bayesdsl.model.provenance import Chosen, Given
from bayesdsl.model.samples.columns import Sample, left_out
from bayesdsl.model.samples.parts import Grouping, Selection
from bayesdsl.model.scales import groupings
from bayesdsl.model.scales.empirical import EmpiricalScale
from bayesdsl.model.scales.missing.selection_bias import grouping_warning
from bayesdsl.model.scales.scale import Scale
from bayesdsl.source import Span
from bayesdsl.syntax.ast import Chain, Expression, text_of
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
    whole = scope._replace(
        mode=Mode(subgroup=scope.mode.subgroup, is_alone=scope.mode.is_alone), cohorts={}, results={}
    )
    with scope.provenance.apart() as traces:
        value = whole.evaluate(node, kind)
    for trace in (*traces.of(Deferred), *traces.of(Differs), *traces.of(Given), *traces.of(Chosen)):
        scope.provenance.leave(trace)
    if isinstance(value, Test) and not scope.mode.subgroup:  # A test may differ by subgroup, but rows may not.
        for name in islice((x for x in scope.subgroups if value.within(x).event != value.event), 1):
            scope.provenance.leave(Differs(text_of(node), name))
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
    if lost := rows.without_value(grouping):
        for note in (left_out(lost, rows.sample.size, why), *map(grouping_warning, grouping.read)):
            scope.provenance.note(note)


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
    with scope.provenance.watched() as traces:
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
        scope, parts[rows.sample] = scope.on_rows(rows.chosen_by(traces)), span
    return scope, parts


def groups_of(scope: Scope, nodes: Sequence[Expression]) -> list[tuple[str, Selection]]:
    with scope.provenance.watched() as traces:
        found = [(node, _grouping(node, scope, _GROUPING)) for node in nodes]
    root = found[0][1].sample
    groups: list[tuple[tuple[str, ...], Selection]] = [((), _rows(scope, root).chosen_by(traces))]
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
