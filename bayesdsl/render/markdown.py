"""A report in Markdown, with LaTeX for mathematics."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from bayesdsl.answers import Amount, Answer, Block, Paragraph, Picture, Role, Table, say
from bayesdsl.render.inline import TYPESET_SIGNS, Inliner
from bayesdsl.render.notations import WordedLatex
from bayesdsl.render.report import Changes, Part, Report, ReportFormat, Written
from bayesdsl.render.sketch import sketch
from bayesdsl.render.terminal import Terminal
from bayesdsl.source import Source
from bayesdsl.syntax.prose import Passage, text_without_comments

_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;", "\n": " "})
_BY_ROLE = {Role.LEAD: "**{}**", Role.NOTE: "*{}*", Role.EQUATION: "> {}"}


class _Marked(Inliner):
    notation_kind = WordedLatex
    signs = TYPESET_SIGNS

    def words(self, text: str) -> str:
        return re.sub(r"([\\`*_\[\]|$#~])", r"\\\1", Terminal().safe(text)).translate(_ENTITIES)

    def math(self, text: str) -> str:
        return f"${text}$"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{Terminal().safe(text)}\n{fence}"


def _block(block: Block, inliner: Inliner) -> Iterator[str]:
    if isinstance(block, Table):
        is_numeric = [
            any(isinstance(row[place], Amount) for row in block.rows[:30]) for place in range(len(block.headers))
        ]
        yield f"| {' | '.join(map(inliner.spelt, block.headers))} |"
        yield f"|{'|'.join('--:' if each else '---' for each in is_numeric)}|"
        yield from (f"| {' | '.join(row)} |" for row in inliner.rows(block))
    elif not isinstance(block, Paragraph):
        yield _fenced("\n".join(sketch(block, Inliner(inliner.vocabulary), Terminal())))
    elif block.role is Role.CODE:
        yield _fenced(str(block.parts[0]))
    else:
        # A line that starts with a number and a full stop, or with a sign, would become a list.
        text = re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", re.sub(r"^([-+=])", r"\\\1", inliner.line(block.parts).strip()))
        yield _BY_ROLE.get(block.role, "{}").format(text) if text else ""


def _linked(picture: Picture, path: Path, inliner: Inliner) -> Iterator[str]:
    link = f"[{inliner.words(picture.title or path.name)}]({quote(path.as_posix())})"
    yield from [*_block(picture, inliner), "", link] if path.suffix.lower() == ".pdf" else [f"!{link}"]


def _passage(passage: Passage) -> str:
    return f"## {_Marked().words(passage.text)}" if passage.is_heading else next(_block(say(passage.text), _Marked()))


class MarkdownFormat(ReportFormat):
    def write_answer(self, answer: Answer) -> str:
        inliner, file = _Marked(answer.vocabulary), answer.facts.get("file")
        blocks = (
            _linked(block, Path(str(file)), inliner) if file and isinstance(block, Picture) else _block(block, inliner)
            for block in answer.blocks
        )
        return "\n\n".join([_fenced(text_without_comments(answer.span)), *map("\n".join, blocks)])

    def write_report(self, report: Report, sources: Sequence[Source]) -> Iterator[str]:
        def written(part: Part) -> str:
            if isinstance(part, Changes):
                return _fenced("\n".join(part.lines))
            return part.text if isinstance(part, Written) else _passage(part)

        title = [f"# {_Marked().words(report.title)}"] if report.title else []
        inputs = ["\n".join(_block(table, _Marked()))] if (table := report.inputs) else []
        for text in (*title, *map(written, report.preface), *inputs, *map(written, report.body)):
            yield from (text, "")
