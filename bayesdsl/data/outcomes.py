"""Which rows are positives and which are negatives. That is never guessed."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from bayesdsl import limits
from bayesdsl.data.advice import means_no_value
from bayesdsl.data.cells import Cell
from bayesdsl.data.sheet import Labels, Sheet, quoted
from bayesdsl.errors import BayesError, suggestion
from bayesdsl.symbolic.scalars import Array

_SELF_EVIDENT = [("yes", "no"), ("positive", "negative"), ("1", "0")]  # True and false are 1 and 0.


class Classes(NamedTuple):
    """For each class, its labels that some row has, and a mask. `why_left_out` is about the other rows."""

    labels: list[str | None]
    rows: list[Array]
    why_left_out: str
    is_blank: Array


def classes_of(sheet: Sheet, outcome: str, positive: Sequence[Cell], negative: Sequence[Cell]) -> Classes:
    """`positive` and `negative` are the labels that the user has named, if any."""
    positives, negatives = ([sheet.label_meant(outcome, each) for each in given] for given in (positive, negative))
    pairs = [(sheet.label_meant(outcome, one), sheet.label_meant(outcome, other)) for one, other in _SELF_EVIDENT]
    labels = _own_labels(sheet, outcome, positives, negatives, pairs)
    found = labels.spellings
    has = f"the labels in {outcome} are {quoted(list(found.values()))}"
    if not found:
        raise BayesError(f"{sheet.name} has people of neither class: {has}")
    if both := [label for label in positives if label in negatives]:
        raise BayesError(f'"{found.get(both[0], both[0])}" cannot be both positive and negative', "keep it in one")
    unnamed = [label for label in found if label not in positives + negatives]
    for given, own in ((positive, positives), (negative, negatives)):
        for spelling, label in zip(given, own, strict=True):
            # A file may lack a grade, or a whole class. But beside a label that was not named, that may be a slip.
            may_be_slip = (positives and negatives) or (len(found) > 1 and found.keys().isdisjoint(own))
            if label not in found and unnamed and (may_be_slip or suggestion(label, unnamed)):
                raise BayesError(f'no row has the label "{spelling}": {has}')
    positives = positives or next(([pair[0]] for pair in pairs if found.keys() <= set(pair)), [])
    if not positives or positives[0] in negatives:
        hint = _advice_on_labels(labels) if len(found) > 2 else 'say so with positive="..."'
        raise BayesError(f"which label is positive? {has}", hint)
    others = [label for label in found if label not in positives]
    if not negatives and len(others) > 1:
        rarest = min(others[:8], key=lambda label: labels.rows(label).sum())
        place = f'"{found[rarest]}" in row {sheet.row_number(int(labels.rows(rarest).argmax()))}'
        raise BayesError(f"there is a third label, such as {place}: {has}", _advice_on_labels(labels))
    chosen = [positives, negatives or others or [""]]
    return Classes(
        [", ".join(found[label] for label in each if label in found) or None for each in chosen],
        [reduce(or_, map(labels.rows, each)) for each in chosen],
        f"their {outcome} cell is blank" + (" or has another label" if set(others) - set(chosen[1]) else ""),
        labels.rows(None),
    )


def _own_labels(
    sheet: Sheet, outcome: str, positives: list[str], negatives: list[str], pairs: Sequence[tuple[str, str]]
) -> Labels:
    """A mark for missing scores, such as 0, does not take a class away."""
    sheet.keep(outcome, positives + negatives)
    labels = sheet.labels(outcome)
    kept, marked = set(labels.spellings), labels.marked_missing
    has_both_classes = bool(kept - set(positives)) if positives else len(kept) > 1
    if not marked or negatives or has_both_classes:
        return labels
    for pair in map(set, pairs):
        if pair <= kept | marked.keys() and (kept <= pair or kept <= set(positives)) and pair - set(positives):
            sheet.keep(outcome, pair)
            return sheet.labels(outcome)
    mark = next((each for each in marked.values() if each == "-" or not means_no_value(each)), None)
    if not positives or mark is None:
        return labels
    raise BayesError(
        f'"{mark}" in {outcome} could be the label of the negatives, or mean that the outcome is missing',
        f'name the negatives\' label, as in negative="{mark}"',
    )


def _advice_on_labels(labels: Labels) -> str:
    """Leaving out the mild or doubtful cases flatters a test, so that is never offered."""
    found = labels.spellings
    if len(found) > limits.LEVELS_IN_A_COLUMN:
        return "outcome= names the column that says who is positive, not a column of scores"
    if marks := [spelling for spelling in found.values() if means_no_value(spelling)]:
        return f'if "{marks[0]}" means that the outcome is not known, add missing="{marks[0]}"'
    grades = sorted(int(label) for label in found if label.isdecimal() and len(label) < 3)
    if len(grades) == len(found) and grades[0] <= 1 and grades[-1] - grades[0] <= len(grades):
        return f"if these are grades, list all that count as positive, as in positive={grades[1:]}"
    return "correct the file, or give every label its class, with lists: positive=[...] negative=[...]"
