"""Colours for the line being typed, from the grammar's own tokens."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from bayesdsl.frontends.colouring import coloured
from bayesdsl.source import Source

STYLE = Style.from_dict({
    "keyword": "ansimagenta bold", "number": "ansicyan", "text": "ansigreen", "builtin": "ansiblue",
    "comment": "ansibrightblack italic", "prompt": "bold",
})  # fmt: skip


class GrammarLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        fragments: StyleAndTextTuples = []
        done = 0
        for kind, span in coloured(Source(document.text)):
            fragments += [("", document.text[done : span.start]), (f"class:{kind}", span.text)]
            done = span.end
        lines = list(split_lines([*fragments, ("", document.text[done:])]))
        return lambda number: lines[number] if number < len(lines) else []
