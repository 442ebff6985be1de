"""Answers as one HTML page that needs nothing else: MathML for formulas, and pictures inside it."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from bayesdsl.answers import Amount, Answer, Block, Paragraph, Role, Table
from bayesdsl.render import svg
from bayesdsl.render.inline import Inliner
from bayesdsl.render.terminal import Terminal
from bayesdsl.source import Source
from bayesdsl.symbolic.printing import MathML

STYLE = """
.bayesdsl p { margin: .6em 0; }
.bayesdsl .lead { font-weight: 600; }
.bayesdsl .note { opacity: .7; font-size: .88em; margin: .2em 0; }
.bayesdsl .equation { margin-left: 2em; }
.bayesdsl p, .bayesdsl .wide, .bayesdsl pre { overflow-x: auto; overflow-y: hidden; }
.bayesdsl math { math-style: normal; padding: .2em 0; }
.bayesdsl table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums; }
.bayesdsl th, .bayesdsl td { padding: .25em .7em; text-align: left; border-bottom: 1px solid #8884; }
.bayesdsl th { border-bottom: 2px solid #8888; vertical-align: bottom; }
.bayesdsl .number { text-align: right; }
.bayesdsl figure { margin: .8em 0; }
.bayesdsl figure svg { display: block; width: 100%; max-width: 33em; height: auto; }
"""
_PAGE_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em; color: #1a1a1a; }
section { margin: 2em 0; }
pre { background: #f3f5f7; padding: .6em .9em; border-left: 3px solid #0072b2; }
"""


class _Marked(Inliner):
    notation = MathML()

    def words(self, text: str) -> str:
        return escape(Terminal().safe(text))

    def math(self, text: str) -> str:
        return f"<math>{text}</math>"


def _block(block: Block, inliner: Inliner, most_rows: int | None) -> Iterator[str]:
    if isinstance(block, Table):
        sample = block.rows[:30]
        kinds = [
            (' class="number"' if any(isinstance(row[place], Amount) for row in sample) else "")
            for place in range(len(block.headers))
        ]
        headers = "".join(
            f"<th{kind}>{inliner.words(text)}</th>" for kind, text in zip(kinds, block.headers, strict=True)
        )
        yield f'<div class="wide"><table><thead><tr>{headers}</tr></thead><tbody>'
        shown = range(len(block.rows))[:most_rows]
        for row in inliner.rows(block, shown):
            yield f"<tr>{''.join(f'<td{kind}>{cell}</td>' for kind, cell in zip(kinds, row, strict=True))}</tr>"
        yield (
            "</tbody></table></div>"
            + (
                f'<p class="note">The first {len(shown):,} rows of {len(block.rows):,}.</p>'
                if len(shown) < len(block.rows)
                else ""
            )
        )
    elif not isinstance(block, Paragraph):
        yield f"<figure>{svg.element(block)}</figure>"
    elif block.role is Role.CODE:
        yield f"<pre>{inliner.line(block.parts)}</pre>"
    else:
        yield f'<p class="{block.role}">{inliner.line(block.parts).strip()}</p>'


def style_sheet() -> str:
    """For `answer_html`. It touches nothing outside the answers, and takes the colours of the page."""
    return STYLE


def fragment(answer: Answer, most_rows: int | None = None) -> Iterator[str]:
    for block in [*answer.blocks, *answer.notes]:
        yield from _block(block, _Marked(), most_rows)


def answer_html(answer: Answer, most_rows: int | None = None) -> str:
    """One answer, without its statement."""
    # The last two classes keep MathJax from reading a user's $x$ as mathematics.
    return "\n".join(['<div class="bayesdsl tex2jax_ignore mathjax_ignore">', *fragment(answer, most_rows), "</div>"])


def report(answers: Iterable[Answer], sources: Sequence[Source]) -> str:
    """The whole page for the scripts that gave these answers."""
    page = HtmlFormat(sources)
    return "\n".join([*(line for answer in answers for line in page.answer(answer)), *page.closing(), ""])


class HtmlFormat:
    """`sources` are the scripts that have been run. They close the page."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._has_begun = False

    def _beginning(self) -> Iterator[str]:
        if not self._has_begun:
            self._has_begun = True
            yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
            yield f'<title>bayesdsl report</title><style>{_PAGE_STYLE}{STYLE}</style></head><body class="bayesdsl">'
            yield "<h1>bayesdsl report</h1>"

    def answer(self, answer: Answer) -> Iterator[str]:
        yield from self._beginning()
        yield f"<section><pre>{_Marked().words(answer.span.text)}</pre>"
        yield answer_html(answer)
        yield "</section>"

    def closing(self) -> Iterator[str]:
        yield from self._beginning()
        yield "<h2>The script</h2>"
        yield from (f"<pre>{_Marked().words(source.text.strip())}</pre>" for source in self._sources)
        yield "</body></html>"
