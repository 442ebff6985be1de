"""Answers as HTML, and a report as one page that needs nothing else: MathML for formulas, and SVG for pictures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape, unescape

from bayesdsl.answers import Amount, Answer, Block, Paragraph, Role, Table, relabelled
from bayesdsl.render import svg
from bayesdsl.render.html import styles
from bayesdsl.render.html.mathematics import Breakable, elements, width_of_math
from bayesdsl.render.inline import TYPESET_SIGNS, Inliner
from bayesdsl.render.layout.scene import FONT_SIZE, text_width
from bayesdsl.render.report import Changes, Part, Report, ReportFormat, Written
from bayesdsl.render.terminal import Terminal
from bayesdsl.source import Source
from bayesdsl.syntax.prose import Passage, text_without_comments

_FORMULA = re.compile("<math[^>]*>(.*?)</math>")


class _Marked(Inliner):
    notation_kind = Breakable
    signs = TYPESET_SIGNS

    def words(self, text: str) -> str:
        return escape(Terminal().safe(text))

    def math(self, text: str) -> str:
        return elements(text)


def _least_width(cell: str, is_bold: bool = False) -> float:
    """In em, when it wraps wherever it can."""
    words = unescape(_FORMULA.sub(" ", cell).replace("<wbr/>", "")).split()
    return max([0, *(text_width(x, is_bold) / FONT_SIZE for x in words), *map(width_of_math, _FORMULA.findall(cell))])


def _table(table: Table, inliner: Inliner, most_rows: int | None) -> Iterator[str]:
    sample, shown = table.rows[:30], range(len(table.rows))[:most_rows]
    headers, rows = list(map(inliner.spelt, table.headers)), list(inliner.rows(table, shown))
    kinds = [' class="number"' * any(isinstance(row[at], Amount) for row in sample) for at in range(len(headers))]
    columns = (
        max([_least_width(header, is_bold=True), *map(_least_width, set(cells))])
        for header, *cells in zip(headers, *rows, strict=True)
    )
    yield f'<div class="table"><table class="{styles.table_class(columns)}"><thead><tr>'
    yield "".join(f"<th{kind}>{text}</th>" for kind, text in zip(kinds, headers, strict=True)) + "</tr></thead><tbody>"
    openings = [f'<td{kind} data-label="{text}">' for kind, text in zip(kinds, headers, strict=True)]
    for row in rows:
        yield f"<tr>{''.join(f'{opening}{cell}</td>' for opening, cell in zip(openings, row, strict=True))}</tr>"
    yield "</tbody></table></div>"
    if len(shown) < len(table.rows):
        yield f'<p class="note">The first {len(shown):,} rows of {len(table.rows):,}.</p>'


def _block(block: Block, inliner: Inliner, most_rows: int | None = None) -> Iterator[str]:
    if isinstance(block, Table):
        yield from _table(block, inliner, most_rows)
    elif not isinstance(block, Paragraph):
        yield f"<figure>{svg.element(relabelled(block, inliner.vocabulary))}</figure>"
    elif block.role is Role.CODE:
        yield f"<pre>{inliner.line(block.parts)}</pre>"
    else:
        yield f'<p class="{block.role}">{inliner.line(block.parts).strip()}</p>'


def style_sheet() -> str:
    """For `answer_html`. It touches nothing outside the answers, and takes the colours of the page."""
    return styles.ANSWERS


def _fragment(answer: Answer, most_rows: int | None = None) -> Iterator[str]:
    for block in [*answer.blocks, *answer.notes]:
        yield from _block(block, _Marked(answer.vocabulary), most_rows)


def _enclosed(lines: Iterable[str]) -> str:
    # The last two classes keep MathJax from reading a user's $x$ as mathematics.
    return "\n".join(['<div class="bayesdsl tex2jax_ignore mathjax_ignore">', *lines, "</div>"])


def answer_html(answer: Answer, most_rows: int | None = None) -> str:
    """One answer, without its statement, for whoever is at work on the script."""
    return _enclosed(_fragment(answer, most_rows))


def passage_html(passage: Passage) -> str:
    text = _Marked().words(passage.text)
    return _enclosed([f"<h2>{text}</h2>" if passage.is_heading else f"<p>{text}</p>"])


def report(answers: Iterable[Answer], sources: Sequence[Source]) -> str:
    """The whole page for the scripts that gave these answers."""
    page = HtmlFormat(sources)
    return "\n".join([*(line for answer in answers for line in page.answer(answer)), *page.closing(), ""])


def _code(text: str) -> str:
    return f"<pre>{_Marked().words(text)}</pre>"


def _part(part: Part) -> str:
    if isinstance(part, Changes):
        return _code("\n".join(part.lines))
    return part.text if isinstance(part, Written) else passage_html(part)


class HtmlFormat(ReportFormat):
    """The scripts that were run close the page."""

    def write_answer(self, answer: Answer) -> str:
        return "\n".join([f"<section>{_code(text_without_comments(answer.span))}", *_fragment(answer), "</section>"])

    def write_report(self, report: Report, sources: Sequence[Source]) -> Iterator[str]:
        inliner = _Marked()
        title = inliner.words(report.title or "bayesdsl report")
        yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f'<title>{title}</title><style>{styles.PAGE}{styles.ANSWERS}</style></head><body class="bayesdsl">'
        yield f"<h1>{title}</h1>"
        yield from map(_part, report.preface)
        if inputs := report.inputs:
            yield from _block(inputs, inliner)
        yield from map(_part, report.body)
        yield "<h2>The script</h2>"
        yield from (_code(source.text.strip()) for source in sources)
        yield "</body></html>"
