"""`help` and `tour`, and the entries that completion and the reference page share with them."""

from collections.abc import Sequence
from typing import NamedTuple

from bayesdsl.answers import Answer, AnswerKind, Block, Paragraph, Table, code, lead, say
from bayesdsl.errors import BayesError, suggestion
from bayesdsl.interpreter import statements
from bayesdsl.interpreter.builtins import table
from bayesdsl.interpreter.execution import Execution, Handlers
from bayesdsl.interpreter.scopes.fields import FIELDS, FieldSpec
from bayesdsl.interpreter.scopes.values import whole_number
from bayesdsl.syntax.ast import StatementKind


class Entry(NamedTuple):
    names: Sequence[str]
    usage: str
    meaning: str
    example: str
    definition: str = ""
    fields: Sequence[FieldSpec] = ()


_WORDS = [
    Entry(
        ["P", "prevalence", "base_rate"],
        "P",
        "the share of people who are positive; an unknown until a population gives it",
        "P",
    ),
    Entry(["Q"], "Q", "1 - P", "Q"),
    Entry(["N"], "N", "the number of people; an unknown until a population gives it", "N * P"),
    Entry(
        ["ans"],
        "ans",
        "the value of the last query, if it had just one; by itself it can be asked under at, for and ci",
        "ppv(T); odds(ans)",
    ),
    Entry(["then"], "T then U", "positive when both are; only T's positives get U", "ppv(T then U)"),
    Entry(["else"], "T else U", "positive when either is; only T's negatives get U", "npv(T else U)"),
    Entry(
        ["and"], "A and B", "both conditions hold; of tests, both are positive and everyone gets both", "ppv(T and U)"
    ),
    Entry(
        ["or"], "A or B", "either condition holds; of tests, either is positive and everyone gets both", "npv(T or U)"
    ),
    Entry(["not"], "not A", "the opposite condition, or the opposite result", "posttest(not T)"),
    Entry(["at"], "X at P=.3 T.p1=.9", "X under other values", "ppv(T) at P=.3 T.p1=.9"),
    Entry(["in"], "X in NAME", "X in another population", "population ward: P=.6; population P=.1; ppv(T) in ward"),
    Entry(["among"], "X among CONDITION", 'X on only the rows that meet it, as in among D.site == "a"', ""),
    Entry(["by"], "X by COLUMN, ...", "X for each group of the data's rows, as in by D.site", ""),
    Entry(["to"], "a to b", "a quantity known only to lie in a range", "useful(T) at P=.2 to .8"),
    Entry(["of"], "k of n", "a rate that remembers its counts", "ci(49 of 89)"),
    Entry(["everyone"], "everyone", "the rule that calls everyone positive, with no test", "accuracy(everyone)"),
    Entry(["no_one"], "no_one", "the rule that calls no one positive, with no test", "accuracy(no_one)"),
]

PROMPT_WORDS = [
    Entry(["undo", "oops"], "undo", "take back the last line that declared something, and the queries since", ""),
    Entry(["next", "continue"], "next", "the next step of the tour", ""),
    Entry(["clear", "cls", "clc"], "clear", "clear the screen; what is declared stays", ""),
    Entry(["quit", "exit", "q", "bye", "stop", "end", "close"], "quit", "leave, as Ctrl-D does", ""),
]

SECTIONS: dict[str, list[Entry]] = {
    **{
        title: [
            Entry([spec.kind], spec.usage, spec.meaning, spec.example, "", FIELDS.get(spec.kind, ()))
            for spec in specs
            if spec.kind is not StatementKind.SHOW
        ]
        for title, specs in statements.SECTIONS.items()
    },
    "At the prompt": PROMPT_WORDS,
    "Words": _WORDS,
    **{
        title: [
            Entry(each.names.split(), each.signature, each.meaning, each.example, each.definition, each.options)
            for each in section
        ]
        for title, section in table.SECTIONS.items()
    },
}
ENTRIES = {name.casefold(): entry for section in SECTIONS.values() for entry in section for name in entry.names}

FIRST_STEPS = ["test T: sensitivity=90% specificity=80%", "population P=5%", "evaluate T"]
TOUR = [
    (
        "A test has two rates: how many of the positives it finds, and how many of the negatives it clears. Whether it "
        "helps depends on a third number, the base rate P where you use it.",
        FIRST_STEPS,
    ),
    (
        "Ask for any one measure, here or under other values. Tab completes names, and help NAME explains one.",
        ["ppv(T)", "ppv(T) at P=30%", "table T"],
    ),
    (
        "Ask the question backwards, and see the steps.",
        ["solve ppv(T) >= 1/2 for T.specificity", "derive breakeven T", "plot T"],
    ),
    (
        "Give a second test only to those whom the first calls positive.",
        ["test U: sensitivity=95% specificity=95%", "hurdle T then U", "plot tree(T then U)"],
    ),
    (
        "A miss is seldom as bad as a false alarm. Say what each costs, and allow for what you know only roughly.",
        ["costs fp=1 fn=20", "best T, U", "worthwhile(T) at P=1% to 10%"],
    ),
]


def _code(lines: Sequence[str]) -> list[Paragraph]:
    return list(map(code, lines))


def setup_for(example: str) -> list[str]:
    """The lines of the prelude that an example needs."""
    words = set(example.translate(dict.fromkeys(map(ord, "()[],.;:"), " ")).split())
    lines = table.PRELUDE.split("\n")
    return [line for line in lines if line.split()[1].rstrip(":") in words or line.startswith("population")]


def help_(execution: Execution) -> Answer:
    if not execution.statement.names:
        sections = [
            say(f"{title}: ", ", ".join(entry.names[0] for entry in entries)) for title, entries in SECTIONS.items()
        ]
        start = lead("Is a test worth using where you use it? Type these three lines:")
        return Answer(
            AnswerKind.HELP,
            [start, *_code(FIRST_STEPS), say("Type tour to be shown round, or help NAME for any of these."), *sections],
        )
    name = execution.statement.names[0]
    word = name.name.casefold()
    entry = ENTRIES.get(word) or next(
        (each for each in ENTRIES.values() if any(word in spec.names.casefold().split() for spec in each.fields)), None
    )
    if entry is None:
        raise BayesError(
            f"there is no help on {name.name}", suggestion(name.name, ENTRIES) or "help lists everything", name.span
        )
    blocks: list[Block] = [lead(f"{entry.usage}: {entry.meaning}.")]
    blocks += [say(f"Formula: {entry.definition}")] if entry.definition not in ("", entry.names[0]) else []
    blocks += [say(f"Also called {', '.join(entry.names[1:])}.")] if len(entry.names) > 1 else []
    if entry.fields:
        blocks.append(
            Table(
                "fields", ["Field", "Meaning"], [[", ".join(spec.names.split()), spec.meaning] for spec in entry.fields]
            )
        )
    if entry.example:
        blocks += [say("For example:"), *_code([*setup_for(entry.example), entry.example])]
    return Answer(AnswerKind.HELP, blocks)


def tour(execution: Execution) -> Answer:
    step = (
        whole_number(execution.root.value(execution.subject), execution.subject.span, 1)
        if execution.statement.subjects
        else 1
    )
    if step > len(TOUR):
        raise BayesError(f"the tour has {len(TOUR)} steps")
    words, lines = TOUR[step - 1]
    following = (
        f"Then type: {'next' if execution.runner.confirms else f'tour {step + 1}'}"
        if step < len(TOUR)
        else 'That is the tour. To keep your work, type: save "work.bay"'
    )
    return Answer(
        AnswerKind.HELP,
        [lead(f"Step {step} of {len(TOUR)}. {words}"), say("Type these lines:"), *_code(lines), say(following)],
        {"tour_step": step},
    )


HANDLERS: Handlers = {StatementKind.HELP: help_, StatementKind.TOUR: tour}
