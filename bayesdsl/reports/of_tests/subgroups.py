"""A row and a verdict for each subgroup of a mixture."""

from collections.abc import Callable, Sequence
from typing import Any

from bayesdsl import limits
from bayesdsl.answers import Block, Inline, Table
from bayesdsl.errors import listed
from bayesdsl.model.measures import MEASURE_NAMED, SHARE
from bayesdsl.model.performance import Performance
from bayesdsl.model.subgroups import in_each
from bayesdsl.reports.phrases import amount, bounded, settled
from bayesdsl.reports.subject import TestSubject
from bayesdsl.symbolic.formula import all_of, compare


def _by_name(use: Performance, values_of: Callable[[Performance], Sequence[object]]) -> dict[str, tuple[Any, ...]]:
    """Some values for each subgroup, as if it were the whole population."""
    return {
        name: row
        for stratum, alone in zip(use.strata, use.by_stratum(), strict=True)
        for names in [stratum.subgroup.names]
        for name, row in zip(names, in_each(*values_of(alone), count=len(names)), strict=True)
    }


def _with_doubt(subject: TestSubject, name: str, words: str) -> str:
    if not subject.is_counted:
        return words
    if subject.use.subgroup_count > limits.PLACES_NAMED:
        return f"{words}, on the counts"
    own = subject.part(lambda whole: whole.by_stratum()[[x.subgroup.name for x in whole.strata].index(name)])
    return f"{words}, but the counts may not settle that" if own.doubt(own.yardstick.margins) else words


def subgroup_rows(subject: TestSubject) -> tuple[list[Block], dict[str, object]]:
    if not subject.use.is_a_mixture:
        return [], {}
    yardstick, rows, facts = subject.yardstick, list[list[Inline | None]](), {}
    columns = MEASURE_NAMED["ppv"], yardstick.score
    found = _by_name(
        subject.use,
        lambda use: (use.P, yardstick.advantage.of(use), yardstick.holds(use), *(each.of(use) for each in columns)),
    )
    for name, share, *_ in subject.use.situation.subgroups:
        base_rate, advantage, holds, *values = found[name]
        shown = {each.name: bounded(value, each.style) for each, value in zip(columns, values, strict=True)}
        verdict = _with_doubt(subject, name, yardstick.standing_of(advantage, holds) or "depends on the unknowns")
        rows.append([name, amount(share, SHARE), amount(base_rate, SHARE), *shown.values(), verdict])
        facts[name] = {
            "share": amount(share),
            "P": amount(base_rate),
            **shown,
            yardstick.condition.name: settled(holds),
        }
    headers = ["Subgroup", "Share", "P", "ppv", yardstick.score_heading, "Verdict"]
    return [Table("subgroups", headers, rows)], {"subgroups": facts}


def leaders_by_subgroup(subjects: Sequence[TestSubject]) -> list[Block]:
    yardstick, rows = subjects[0].yardstick, list[list[Inline | None]]()
    found = [_by_name(each.use, lambda use: (yardstick.score.of(use), yardstick.merit(use))) for each in subjects]
    for name, *_ in subjects[0].use.situation.subgroups:
        scores, merits = zip(*(each[name] for each in found), strict=True)
        leaders = [
            subject.name
            for subject, own in zip(subjects, merits, strict=True)
            if settled(all_of(compare(">=", own, x) for x in merits)) is True
        ]
        rows.append([name, *(amount(each, yardstick.score.style) for each in scores), listed(leaders) or "depends"])
    headers = [
        "Subgroup",
        *(f"{yardstick.score_heading} of {each.name}" for each in subjects),
        yardstick.best.capitalize(),
    ]
    return [Table("subgroups", headers, rows)]
