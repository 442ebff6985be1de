"""`by`: the same work done in each group of rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from bayesdsl import limits, progress
from bayesdsl.answers import Advice
from bayesdsl.interpreter.scopes.overrides import AppliedOverrides
from bayesdsl.interpreter.scopes.scope import Scope, check_rows_read
from bayesdsl.interpreter.scopes.selection import groups_of, kept
from bayesdsl.interpreter.scopes.values import Failed, Items, Value, heading_of, where_possible
from bayesdsl.model.provenance import Given, Note, Provenance, Traces
from bayesdsl.model.samples.parts import Selection
from bayesdsl.reports.groups import some_labels
from bayesdsl.syntax.ast import Overrides


def for_each_group[Found](
    outer: Scope, overrides: Overrides, work: Callable[[Scope, Overrides], Found]
) -> tuple[list[str], list[Found | Failed]]:
    """Each group's label, and what the work gives in its scope under the other overrides."""
    rest = overrides._replace(among=(), by=())
    with outer.provenance.watched() as of_the_rows:
        narrow, parts = kept(AppliedOverrides(outer, rest).scope, overrides.among)
        scope, groups = reduce(Scope.on_rows, narrow.mode.rows, outer), groups_of(narrow, overrides.by)
    others = {part: span for part, span in parts.items() if part.root is not groups[0][1].sample.root}
    notes: dict[Note, list[str]] = {}
    advice = Traces()  # It follows the notes that it is about.

    def in_group(group: tuple[str, Selection]) -> Found:
        scope.stack.calls = 0  # Each group has the whole allowance.
        with scope.provenance.apart() as traces:
            traces.update(Traces(of_the_rows.of(Given)))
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
