"""Answers and errors as plain text."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from bayesdsl import limits
from bayesdsl.answers import Amount, Answer, AnswerKind, Block, Paragraph, Role, Table
from bayesdsl.errors import BayesError
from bayesdsl.model.vocabulary import Vocabulary
from bayesdsl.render.inline import Inliner
from bayesdsl.render.notations import WordedUnicode
from bayesdsl.render.terminal import GLUE, Terminal, width_of, wrapped
from bayesdsl.source import Span

_INDENTS = {Role.NOTE: "  ", Role.CODE: "    ", Role.EQUATION: "    "}


class _Plain(Inliner):
    def __init__(self, terminal: Terminal, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.terminal = terminal

    def words(self, text: str) -> str:
        return self.terminal.safe(text).replace("\n", " ")

    def math(self, text: str) -> str:
        return self.words(text)

    def together(self, text: str) -> str:
        return text.replace(" ", GLUE)


class TextFormat:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self._was_long: bool | None = None

    def answer(self, answer: Answer) -> Iterator[str]:
        inliner = _Plain(self.terminal, answer.vocabulary)
        if answer.kind is AnswerKind.DERIVATION:  # Elsewhere formulas are written so that they can be pasted back.
            inliner.notation = WordedUnicode(answer.vocabulary)
        is_long = len(answer.blocks) > 1 or not isinstance(answer.blocks[0], Paragraph)
        if self._was_long is not None and (is_long or self._was_long):
            yield ""
        self._was_long = is_long
        previous: Role | None = None
        for block in [*answer.blocks, *answer.notes]:
            role = block.role if isinstance(block, Paragraph) else Role.PLAIN
            runs_on = role is Role.EQUATION or (role in (Role.NOTE, Role.CODE) and (role is previous or not is_long))
            if previous and not runs_on:
                yield ""
            previous = role
            yield from self._block(block, inliner)

    def closing(self) -> Iterator[str]:
        self._was_long = None
        yield from ()

    def _block(self, block: Block, inliner: Inliner) -> Iterator[str]:
        terminal = self.terminal
        if isinstance(block, Table):
            yield from _table(block, inliner, terminal)
        elif not isinstance(block, Paragraph):
            from bayesdsl.render.sketch import sketch

            yield from sketch(block, inliner, terminal)
        elif block.role is Role.CODE:
            yield from (
                terminal.styled(f"    {line}", "code") for line in terminal.safe(str(block.parts[0])).split("\n")
            )
        else:
            indent = _INDENTS.get(block.role, "")
            lines = wrapped(
                indent + inliner.line(block.parts).strip(),
                terminal.width,
                indent + ("  " if block.role is Role.EQUATION else ""),
            )
            yield from (terminal.styled(line, block.role) for line in lines)


def _table(table: Table, inliner: Inliner, terminal: Terminal) -> Iterator[str]:
    size = len(table.rows)
    is_cut_short = terminal.interactive and size > limits.ROWS_ON_A_TERMINAL
    indices = (
        sorted({(size - 1) * step // (limits.ROWS_SAMPLED - 1) for step in range(limits.ROWS_SAMPLED)})
        if is_cut_short
        else None
    )
    rows = list(inliner.rows(table, indices))
    headers = [inliner.spelt(header) for header in table.headers]
    columns = list(zip(*rows, strict=True)) or [()] * len(headers)
    sample = table.rows[: limits.ROWS_SAMPLED]
    is_numeric = [place > 0 and any(isinstance(row[place], Amount) for row in sample) for place in range(len(headers))]
    widths = _widths(headers, columns, terminal.width)
    for part, group in enumerate(_groups(widths, terminal.width, table.keys)):
        layout = [(place, widths[place], is_numeric[place]) for place in group]
        yield from ([""] if part else [])
        yield from (terminal.styled(line, "heading") for line in _row(headers, layout, from_bottom=True))
        yield "  ".join("-" * widths[place] for place in group)
        if all("".join(columns[at]).isascii() and max(map(len, columns[at]), default=0) <= widths[at] for at in group):
            line = "  ".join(f"{{{at}:{'>' if is_right else '<'}{width}}}" for at, width, is_right in layout)
            yield from map(str.rstrip, starmap(line.format, rows))
        else:
            yield from (line for row in rows for line in _row(row, layout))
    if is_cut_short:
        note = (
            f"These are {len(rows)} evenly spaced rows of {size:,}. To get them all, "
            "pipe the output or use --format csv."
        )
        yield from (terminal.styled(line, "note") for line in wrapped(note, terminal.width))


def _widths(headers: Sequence[str], columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Headers wrap first, and then the widest columns, as far as that helps the table to fit."""
    cells = [max(map(width_of, column), default=0) for column in columns]
    widths = [max(cell, width_of(header), 1) for cell, header in zip(cells, headers, strict=True)]
    least = [min(max(cell, *map(width_of, header.split()), 1), 36) for cell, header in zip(cells, headers, strict=True)]
    for floors in (least, [min(width, 24) for width in least] if len(headers) <= 4 else least):
        while sum(widths) + 2 * (len(widths) - 1) > room and (
            loose := [at for at, floor in enumerate(floors) if widths[at] > floor]
        ):
            widest = max(loose, key=widths.__getitem__)
            widths[widest] = min(widths[widest] - 1, room)
    return widths


def _groups(widths: Sequence[int], room: int, keys: int) -> Iterator[list[int]]:
    """A table that is still too wide is shown in parts, each with the columns that name its rows."""
    group = [*range(keys)]
    for place in range(keys, len(widths)):
        if len(group) > keys and sum(widths[at] + 2 for at in group) + widths[place] > room:
            yield group
            group = [*range(keys)]
        group.append(place)
    yield group


def _row(cells: Sequence[str], layout: Sequence[tuple[int, int, bool]], from_bottom: bool = False) -> Iterator[str]:
    lines = [
        [cells[place]] if len(cells[place]) <= width and cells[place].isascii() else list(wrapped(cells[place], width))
        for place, width, _ in layout
    ]
    height = max(map(len, lines))
    lines = [
        [""] * (height - len(each)) + each if from_bottom else each + [""] * (height - len(each)) for each in lines
    ]
    for texts in zip(*lines, strict=True):
        gaps = (" " * (width - width_of(text)) for text, (_, width, _) in zip(texts, layout, strict=True))
        yield "  ".join(
            gap + text if column[2] else text + gap for text, gap, column in zip(texts, gaps, layout, strict=True)
        ).rstrip()


def _marked(span: Span, terminal: Terminal) -> Iterator[str]:
    number, column = span.source.position(span.start)
    line, start = span.source.lines[number - 1], column - 1
    first = max(0, start - 50) if len(line) > 76 else 0
    last = first + 72 if len(line) > 76 else len(line)
    before = ("..." if first else "") + terminal.safe(line[first:start])
    marked = terminal.safe(line[start : min(start + span.end - span.start, last)])
    yield f"  {before}{terminal.safe(line[start:last])}{'...' if len(line) > last else ''}"
    yield "  " + " " * width_of(before) + terminal.styled("^" * max(width_of(marked), 1), "error")


def error_lines(error: BayesError, terminal: Terminal) -> Iterator[str]:
    """The place and the message, the marked source, and the hint."""
    yield terminal.styled(terminal.safe(f"{error.place}: {error.message[:2000]}"), "error")
    if error.span:
        yield from _marked(error.span, terminal)
    if error.origin:
        yield terminal.safe(f"It comes from {error.origin.place}:")
        yield from _marked(error.origin, terminal)
    if error.correction:  # It is to be copied, so it is not wrapped.
        yield terminal.safe(f"hint: {error.hint[:2000]}")
    elif error.hint:
        yield from wrapped(terminal.safe(f"hint: {error.hint[:2000]}"), terminal.width, "  ")
    for other in error.others:
        yield from error_lines(other, terminal)
