"""The notes in which an answer names what it rests on."""

from collections.abc import Sequence

from bayesdsl import solver
from bayesdsl.answers import Amount, Answer, AnswerKind, Block, Inline, Math, Paragraph, Role, Stretch, Table
from bayesdsl.errors import listed
from bayesdsl.model.measures import COUNT, PLAIN, SHARE
from bayesdsl.model.population import BASE_RATE, PEOPLE
from bayesdsl.model.provenance import Constraint, Counted, Given, Note, Provenance, Traces
from bayesdsl.model.vocabulary import vocabulary_of
from bayesdsl.reports.phrases import amount, joined
from bayesdsl.symbolic.formula import Symbol, symbols_in
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import is_infinite

_REPORTS = (
    AnswerKind.EVALUATION,
    AnswerKind.HURDLE,
    AnswerKind.COMPARISON,
    AnswerKind.TABLE,
    AnswerKind.SOLUTION,
    AnswerKind.ZONES,
)


def with_notes(answer: Answer, traces: Traces) -> Answer:
    """Leaving out what the answer's own paragraphs have said."""
    if answer.kind is AnswerKind.DECLARATION:
        return answer
    answer.vocabulary = vocabulary_of(answer.span.text, traces)
    if Counted() in traces and answer.kind in _REPORTS:
        answer.blocks = list(map(_without_fractions, answer.blocks))
    said = [part for block in answer.blocks if isinstance(block, Paragraph) for part in block.parts]
    givens, states_base_rate = traces.of(Given), any(isinstance(part, Amount) and part.is_base_rate for part in said)
    unsaid: dict[str, list[list[Inline]]] = {}
    for each in givens:
        is_base_rate = each.name == BASE_RATE.name
        if each.population or len(givens) > 2 or not (is_base_rate and states_base_rate):
            value = amount(each.value, SHARE if is_base_rate else COUNT if each.name == PEOPLE.name else PLAIN)
            unsaid.setdefault(each.population, []).append([f"{each.name} = ", value])
    groups = (
        [
            *joined(values[:-1], ", "),
            " and " if values[1:] else "",
            *values[-1],
            f" (population {name})" if name else "",
        ]
        for name, values in unsaid.items()
    )
    notes: list[Sequence[Inline]] = [["With ", *joined(groups, "; "), "."]] if unsaid else []
    notes += [[note] for note in traces.of(Note) if note not in said]
    notes += [
        ["This is possible only where ", Math(solver.tidy(each.condition)), "."] for each in traces.of(Constraint)
    ]
    answer.notes = [Paragraph(parts, Role.NOTE) for parts in notes]
    return answer


def _without_fractions(block: Block) -> Block:
    """Beside counts, a fraction in lowest terms would be taken for them."""

    def bare(part: Inline) -> Inline:
        if isinstance(part, Amount) or (isinstance(part, Stretch) and part.style is not PLAIN):
            return part._replace(exact=False)
        return part

    if isinstance(block, Table) and isinstance(block.rows, list):
        return block._replace(rows=[[cell and bare(cell) for cell in row] for row in block.rows])
    return block._replace(parts=list(map(bare, block.parts))) if isinstance(block, Paragraph) else block


def note_domains(provenance: Provenance, *values: object, apart_from: Symbol | None = None) -> None:
    """Say what values the unknowns and ranges were allowed."""
    by_domain: dict[str, list[str]] = {}
    for symbol in (each for each in symbols_in(*values) if each is not apart_from and not each.is_estimate):
        lower, upper = map(written, symbol.domain)
        if symbol.reaches_ends and not symbol.complement:  # The note on the population gives a range of P.
            by_domain.setdefault(f"anywhere from {lower} to {upper}", []).append(symbol.name)
        elif not symbol.reaches_ends and not all(map(is_infinite, symbol.domain)):
            by_domain.setdefault(f"strictly between {lower} and {upper}", []).append(symbol.name)
    for where, names in by_domain.items():
        if len(set(names)) < len(names):
            provenance.note("A range that is written twice is two quantities. To make it one, name it with let.")
        provenance.note(f"{listed(names)} {'is' if len(names) == 1 else 'are'} taken to lie {where}.")
