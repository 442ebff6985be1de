"""A report `by` groups: the groups' answers as one table."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain, islice

from bayesdsl import limits
from bayesdsl.answers import (
    Advice,
    Amount,
    Answer,
    AnswerKind,
    Block,
    Chart,
    Inline,
    LazyRows,
    Paragraph,
    Picture,
    Role,
    Table,
    lead,
    say,
)
from bayesdsl.errors import BayesError, listed
from bayesdsl.solver.results import Range
from bayesdsl.symbolic.formula import Formula
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import Undefined

# Reports whose facts are their main figures. The others are told by their first table.
_TOLD_BY_FACTS = (
    AnswerKind.EVALUATION,
    AnswerKind.HURDLE,
    AnswerKind.TABLE,
    AnswerKind.OPTIMUM,
    AnswerKind.PLAN,
    AnswerKind.VALIDATION,
)
Row = Sequence[Inline | None]


def _cell(fact: object) -> Inline | None:
    if isinstance(fact, Amount):
        return fact._replace(exact=False, counted=None)
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, list) and fact and not any(isinstance(each, dict) for each in fact):  # Tied places.
        places = (", ".join(map(written, each if isinstance(each, list) else [each])) for each in fact)
        return " or ".join(islice(places, limits.TIES_NAMED)) + (" and more" if len(fact) > limits.TIES_NAMED else "")
    if isinstance(fact, Fraction | float | Formula | Undefined | Range):
        return Amount(fact)
    return fact if isinstance(fact, str) else None


def _of_facts(answers: Mapping[str, Answer]) -> Table | None:
    cells = {label: {name: _cell(x) for name, x in each.facts.items()} for label, each in answers.items()}
    names = dict.fromkeys(name for row in cells.values() for name, each in row.items() if each is not None)
    headers = [name for name in names if name not in ("test", "scale", "variable", "attained")]
    return (
        Table("groups", headers, [[label, *map(row.get, headers)] for label, row in cells.items()]) if headers else None
    )


def _stacked(answers: Mapping[str, Answer]) -> Table | None:
    tables = {label: x for label, each in answers.items() for x in each.blocks[::-1] if isinstance(x, Table)}
    if not tables:
        return None
    headers = list(dict.fromkeys(chain(*(each.headers for each in tables.values()))))
    starts = [0, *accumulate(len(each.rows) for each in tables.values())]
    listing = list(tables.items())

    def row(place: int) -> Row:
        label, table = listing[at := bisect_right(starts, place) - 1]
        cells = dict(zip(table.headers, table.rows[place - starts[at]], strict=True))
        return [label, *map(cells.get, headers)]

    return Table(listing[0][1].name, headers, LazyRows(starts[-1], row), keys=min(2, len(headers)))


def _words(label: str, answer: Answer, is_whole: bool) -> Iterator[Block]:
    """A group's verdict, or all that its answer says."""
    blocks = (
        answer.blocks if is_whole else [x for x in answer.blocks if isinstance(x, Paragraph) and x.role is Role.LEAD]
    )
    for place, block in enumerate(blocks):
        yield (
            say(f"{label}: ", list(block.parts), role=block.role)
            if isinstance(block, Paragraph) and not place
            else block
        )


def groups_report(heading: str, labels: Sequence[str], results: Sequence[Answer | Undefined]) -> Answer:
    answers = {label: each for label, each in zip(labels, results, strict=True) if isinstance(each, Answer)}
    kind = next(iter(answers.values())).kind
    table = (_of_facts(answers) if kind in _TOLD_BY_FACTS else None) or _stacked(answers)
    blocks: list[Block] = []
    if table is None or len(labels) <= limits.PLACES_NAMED:
        blocks += [block for label, each in answers.items() for block in _words(label, each, table is None)]
    else:
        blocks.append(
            lead(f"There are {len(labels):,} groups. ", Advice("For the words on one, ask about it with among."))
        )
    blocks += [table._replace(headers=[heading, *table.headers])] if table else []
    blocks += map(say, without_answers(labels, results))
    items = [
        {"kind": each.kind, **each.facts} if isinstance(each, Answer) else {"kind": None, "reason": each.reason}
        for each in results
    ]
    values = [each.value if isinstance(each, Answer) else each for each in results]
    return Answer(AnswerKind.TABLE, blocks, {"labels": list(labels), "items": items}, values)


def some_labels(labels: Sequence[str]) -> str:
    named = [f'"{each}"' for each in labels[: limits.TIES_NAMED]]
    return listed([*named, f"{len(labels) - len(named):,} more"] if len(labels) > len(named) else named)


def without_answers(labels: Sequence[str], results: Iterable[object]) -> list[str]:
    """Why each group that has no value has none."""
    reasons: dict[str, list[str]] = {}
    for label, each in zip(labels, results, strict=True):
        if isinstance(each, Undefined):
            reasons.setdefault(each.reason, []).append(label)
    return [f"Undefined for {some_labels(own)}: {why}." for why, own in islice(reasons.items(), limits.NOTES_BY_ROW)]


def together(heading: str, labels: Sequence[str], pictures: Sequence[Picture | Undefined]) -> Picture:
    """One chart, with each group's own series. A series that they all share, such as a diagonal, is drawn once."""
    drawn = {label: each for label, each in zip(labels, pictures, strict=True) if not isinstance(each, Undefined)}
    charts = {label: each for label, each in drawn.items() if isinstance(each, Chart) and not each.x_names}
    if len(charts) < len(drawn) or any(each.is_a_map for each in charts.values()):
        raise BayesError("this picture cannot hold several groups", "draw each by itself, with among")
    limits.COMPARED.check(len(charts))
    first = next(iter(charts.values()))
    shared = [x for x in first.series if len(charts) > 1 and all(x in each.series for each in charts.values())]
    own = (
        x._replace(label=f"{label}: {x.label}" if x.label else "")
        for label, each in charts.items()
        for x in each.series
        if x not in shared
    )
    is_shared = first.title and all(each.title == first.title for each in charts.values())  # It may give a group's P.
    return first._replace(
        title=f"{first.title}, by {heading}" if is_shared else f"By {heading}", series=[*own, *shared]
    )
