"""Reading a line that gives figures, in any order and with any punctuation, as the declarations that they belong to."""

import re
from collections.abc import Iterator

from bayesdsl.frontends.corrections.draft import NAME, NUMBER, VALUE, Draft, Rules
from bayesdsl.frontends.corrections.known import TERMS, Known
from bayesdsl.frontends.corrections.notation import as_share
from bayesdsl.interpreter.scopes.environment import Definition
from bayesdsl.interpreter.scopes.fields import CELLS, FIELDS, main_name
from bayesdsl.interpreter.scopes.overrides import RATE_FIELDS
from bayesdsl.interpreter.scopes.populations import fields_of
from bayesdsl.syntax.ast import StatementKind, text_of

Figures = list[tuple[str, str]]  # Each field as it will be written, and its value.

_TEST, _POPULATION, _COSTS = _KINDS = StatementKind.TEST, StatementKind.POPULATION, StatementKind.COSTS
_FIELD = rf"\b(?a:{'|'.join(name for kind in _KINDS for spec in FIELDS[kind] for name in spec.names.split())})\b"
IS = r"(?: ?(?:==?|[:~≈]|\b(?:is|was|are|of|to|be|equals?|at|about|around|roughly)\b))* ?"
_PAIR = rf"(?P<field>{_FIELD}){IS}(?P<value>{VALUE})|(?P<first>{NUMBER}) (?P<last>{_FIELD})(?! ?[=:])"
_JOINING = (
    "define|declare|create|make|add|new|set|change|update|let|assume|suppose|use|using|given|called|named|"
    "with|has|have|had|and|is|of|for|in|to|that|where|at|now"
)
PEOPLE = rf"(?:\bN{IS})?(?<![/\d])(\d+) (?:people|patients)\b", r"N=\1"
_THOSE_WHO_HAVE_IT = rf"({NUMBER})(?: of)?(?: \w+)? (?:have|has) \w+$|^\w+ affects ({NUMBER})(?:(?: of)? people)?$"
_REWORDINGS: Rules = [
    (r"^what if |(?<== )(?:dict|list)(?=\()", ""),
    (r"^test (.*)\btest\b", r"test \1"),
    (rf"\b(?:detects|catches|finds) ({NUMBER})(?: of (?:cases|positives))?", r"sensitivity=\1"),
    (rf"({_FIELD})\(({NAME})\)", r"\2 \1"),
    (rf"({_FIELD}) (?:of|for|in) ({NAME})(?= ?=| is | to )", r"\2 \1"),
    (rf"({NAME})(?:\.|['’]s )({_FIELD})", r"\1 \2"),
    PEOPLE,
    (r"\bcosts?[ ._](?:of |per )?(fp|fn)\b|\b(fp|fn)[ _]costs?\b", r"costs \1\2"),
    (rf"^cost\b(?!{IS}{NUMBER})", "costs"),
    (rf"\bcosts(?= {NUMBER})", "cost"),
    (rf"({_FIELD}) and ({_FIELD})(?: are| of)? both{IS}({VALUE})", r"\1=\3 \2=\3"),
    (rf"({_FIELD})(?: and |/)({_FIELD}){IS}([\d.]+%?)(?: and |/)([\d.]+%?)", r"\1=\3 \2=\4"),
]
# Figures with no field, which can only be told by their places and sizes.
_UNLABELLED: Rules = [
    (rf"^(test\b ?\w*|\w+ ?= ?test)[:( =]+({NUMBER})[, ]+({NUMBER})\)?$", r"\1 sensitivity=\2 specificity=\3"),
    (rf"^(population(?: (?!{_FIELD}|of\b){NAME})?){IS}\(?(?=\d{{3,}}(?![\d.%/]| of| P))", r"\1 N="),
    (rf"^(population(?: (?!{_FIELD}){NAME})?){IS}\(?(?={NUMBER}\)?$)", r"\1 P="),
    (r"\bfp(?=[ =:]+[\d.]+%)", "false_positive_rate"),
    (r"\bhit[ _]rate\b(?=.*false_positive_rate)", "sensitivity"),  # Alone, it may mean accuracy.
    (r"\bfn(?=[ =:]+[\d.]+%)", "false_negative_rate"),
]


def _is_a_share(field: str) -> bool:
    return _main(field) in (*RATE_FIELDS, "P", "ppv", "npv", "sample_P")


def figure_for(field: str, value: str) -> str:
    return as_share(value, is_small=_main(field) in ("P", "p2", "q1")) if _is_a_share(field) else value


def _main(field: str) -> str | None:
    return next(filter(None, (main_name(field, FIELDS[kind]) for kind in _KINDS)), None)


def declarations(draft: Draft, known: Known) -> Iterator[Draft]:
    draft = draft.rewritten(r'"."(?= ?:)', lambda key: draft.unquoted(key[0]))
    draft = draft.guessed(_THOSE_WHO_HAVE_IT, r"P=\1\2")
    draft = draft.following(_REWORDINGS).rewritten(rf"^population{IS}(?=[\d.]+%)", "population P=")
    draft = draft.following(_UNLABELLED, is_guess=True)
    pairs = re.finditer(_PAIR, draft.text, re.IGNORECASE)
    typed = [(TERMS[(x["field"] or x["last"]).casefold()], x["value"] or x["first"]) for x in pairs]
    rest = draft.rewritten(_PAIR, ":")
    said = [kind for kind in _KINDS if rest.has(rf"\b{kind}\b")]
    words = _name_in(rest.text, said, known)
    if not typed or words is None:
        return
    name = "_".join(words)
    figures = [(field, figure_for(field, value)) for field, value in typed]
    if figures != typed and any(_main(x) in ("p2", "q1") and re.fullmatch(r"[\d.]+", value) for x, value in figures):
        return  # Beside a bare percentage, an error rate of 0.5 may be one too.
    by_kind = _sorted_by_kind(figures, said)
    named = next(iter(said or by_kind))
    if named not in by_kind:
        return
    if name and (named is _COSTS or (named is _POPULATION and not said and name in known.environment.names)):
        return
    statements, is_guess = [], figures != typed or len(words) > 1
    for kind, own in by_kind.items():
        own_name = name if kind is named else ""
        before = None if kind in said and kind is not _COSTS else _amended(kind, own_name, own, known)
        if before and not _can_amend(before, own, known):
            return
        if before:
            own_name, own = before.name, _merged(before, own)
        elif kind is _TEST and not own_name:
            own_name = known.free_test_name
        head = kind if kind is _COSTS or not own_name else f"{kind} {own_name}:"
        statements.append(" ".join([head, *(f"{field}={value}" for field, value in own)]))
        in_force = known.environment.in_force.population
        if before and kind is _POPULATION and in_force and in_force is not before and in_force.name:
            statements.append(f"use {in_force.name}")  # Declaring it again would put it in force.
        # Beside a test, P and N may be those of its study.
        is_lone_population = list(by_kind) == [_POPULATION] and not (said or own_name)
        is_guess = is_guess or not (is_lone_population or (kind in said and not before))
    yield draft.saying("; ".join(statements), is_guess)


def _name_in(rest: str, said: list[StatementKind], known: Known) -> list[str] | None:
    """The words of the name, from what is left around the figures. None if anything else is there."""
    skipped = (*_JOINING.split("|"), *said)
    pieces = [
        [word for word in re.findall(r"\w+|[^]\s().{}[-]", piece) if word in known.names or word.lower() not in skipped]
        for piece in re.split("[:=,]", rest)
    ]
    words, *others = [each for each in pieces if each] or [[]]
    if not words:
        return words
    is_placed = words == pieces[0] or re.search(rf"\b(?:for|in|of) (?:test )?{re.escape(words[0])}$", rest)
    is_free = not any(word.casefold() in TERMS and word not in known.names for word in words)
    is_a_name = "_".join(words).isidentifier() and len(words) <= (1 if not said else 2 if words[-1].isdigit() else 3)
    return words if is_placed and is_free and is_a_name and not others else None


def _sorted_by_kind(figures: Figures, said: list[StatementKind]) -> dict[StatementKind, Figures]:
    """The two errors by themselves are costs; with the other cells they are a study's counts."""
    are_errors = {field for field, _ in figures} <= {"fp", "fn"}
    kinds = [*said, *([_COSTS] if are_errors else []), *_KINDS]
    by_kind: dict[StatementKind, Figures] = {}
    for field, value in figures:
        by_kind.setdefault(next(x for x in kinds if main_name(field, FIELDS[x])), []).append((field, value))
    return by_kind


def _amended(kind: StatementKind, name: str, figures: Figures, known: Known) -> Definition | None:
    """The declaration that these figures change. A whole set of rates with no name is a new test."""
    names, in_force = known.environment.names, known.environment.in_force
    if kind is _COSTS:
        return in_force.costs
    if kind is _POPULATION:
        return in_force.populations.get(name) if name else in_force.population
    if name:
        return names[name] if name in known.tests else None
    is_whole = sum(field != "cost" for field, _ in figures) > 1
    return names[known.tests[-1]] if known.tests and not is_whole else None


def _can_amend(before: Definition, figures: Figures, known: Known) -> bool:
    """Not if the population would overrule it, nor if a new rate would stand beside ratios that it alters."""
    population, owner = known.environment.in_force.population, before.name or "costs"
    if before.written.kind is _POPULATION:
        return True
    if population and any(slot.name == owner for slot in fields_of(population).settings):
        return False
    has_ratios = any(
        _main(x.key.span.text) in ("lr_positive", "lr_negative", "ppv", "npv") for x in before.written.fields
    )
    return not (has_ratios and any(_main(field) in RATE_FIELDS for field, _ in figures))


def _merged(before: Definition, figures: Figures) -> Figures:
    """New figures take the place of those that settled the same thing."""

    def settles(field: str) -> object:
        return RATE_FIELDS[main][0] if (main := _main(field)) in RATE_FIELDS else main or field

    new = {settles(field): (field, value) for field, value in figures}
    counts = {cell: among for among, cells in enumerate(CELLS) for cell in cells if among in new}
    old = {
        counts.get(x.key.span.text, settles(x.key.span.text)): (x.key.span.text, text_of(x.value))
        for x in before.written.fields
    }
    return list((old | new).values()) if len(new) == len(figures) else figures
