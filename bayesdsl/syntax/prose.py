"""The comments that are meant for a report: `## a heading` and `#' prose`. Each has its line to itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bayesdsl.source import Source, Span

# More marks make a ruled line or a banner, and so does text with no letter or digit.
_HEADING = re.compile(r"[ \t]*##[ \t]+(.*)")
_PROSE = re.compile(r"[ \t]*#['’](.*)")
_TEXT_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|[“„][^”\n]*”)|\s*#.*""")


class Passage(NamedTuple):
    start: int
    text: str
    is_heading: bool = False


def passages(source: Source) -> Iterator[Passage]:
    """Lines of prose that follow one another make one paragraph."""
    start, paragraph = 0, list[Passage]()
    for line in [*source.lines, ""]:
        prose, heading = _PROSE.fullmatch(line), _HEADING.fullmatch(line)
        if prose and prose[1].strip():
            paragraph.append(Passage(start, prose[1].strip()))
        elif paragraph:
            yield Passage(paragraph[0].start, " ".join(each.text for each in paragraph))
            paragraph = []
        if heading and any(map(str.isalnum, heading[1])):
            yield Passage(start, _without_rules(heading[1]), is_heading=True)
        start += len(line) + 1


def _without_rules(text: str) -> str:
    """As in `## ---- Results ----`."""
    return " ".join(word for word in text.split() if len(word) < 2 or word.strip("#-=*_~")).removesuffix(" #")


def text_without_comments(span: Span) -> str:
    return _TEXT_OR_COMMENT.sub(lambda found: found[1] or "", span.text)
