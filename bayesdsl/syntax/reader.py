"""Feeding tokens to the parser: joining continued lines, and telling keywords from names."""

import re
from collections.abc import Iterator
from typing import Any, cast

from bayesdsl import limits
from bayesdsl.errors import BayesError, Incomplete
from bayesdsl.source import Source, Span
from bayesdsl.syntax import diagnostics
from bayesdsl.syntax.ast import PLOT_OPTIONS
from bayesdsl.syntax.diagnostics import CLOSERS, OPENERS, OPERATORS, RESERVED, span_of
from bayesdsl.syntax.grammar import TextSlice, Token, Tree, UnexpectedCharacters, UnexpectedToken, keywords, parser

_PIECES = re.compile(r"""#[^\n]*|"[^"\n]*"|(?<!\w)'[^'\n]*'|[“„][^"“”\n]*["“”]|‘[^’\n]*’|\w+|\S|\n""")
_CONTINUES = re.compile(r"[-+*/^<>=,:−×·⋅∗≤≥≠⩽⩾]|and|or|not|then|else|to|of|in|at", re.IGNORECASE)


# These, and queries that stand as values, are keywords only before an operand. Elsewhere they are free as names.
_SOFT = ("ARGMAX", "ARGMIN", "ACTION", "INFLUENCE", "AMONG", "BY")
_AN_OPTION = re.compile(r"\s*(\w+)\s*=(?!=)")
_GOES_ON = (*OPERATORS, "NOT", "COMMA", "COLON", "NEXT_GROUPING")
_AN_OPERAND = re.compile(
    r"[^\S\n]+(?!(and|or|then|else|to|of|in|at|for|as|where|by|among)\b)([\w(\[]|\.\d|[-−][^\W\d])", re.IGNORECASE
)


def rough_statement(source: Source, start: int, mistake: int = 0) -> tuple[Span, int | None]:
    """The next statement, told by its brackets and line ends alone, and where any after it starts."""
    text, depth, following = source.text, 0, None
    pieces: list[re.Match[str]] = []
    for piece in _PIECES.finditer(text, start):
        depth += (piece[0] in "([") - (piece[0] in ")]")
        goes_on = depth > 0 or (pieces and _CONTINUES.fullmatch(pieces[-1][0]))
        if piece[0] == ";" or (piece[0] == "\n" and not goes_on):
            following = piece.end()
            break
        if piece[0][0] not in "\n#":
            pieces.append(piece)
    if depth > 0:  # A bracket that is never closed would take in all the rest, so it ends with its own line.
        following = text.find("\n", max(start, mistake)) + 1 or None
        pieces = [piece for piece in pieces if piece.end() <= (following or len(text))]
    return Span(source, *((pieces[0].start(), pieces[-1].end()) if pieces else (start, start))), following


class Reader:
    """Reads a source token by token. `statement` holds the tokens of the statement that it is in."""

    def __init__(self, source: Source, start: int = 0) -> None:
        self.source = source
        self.state: Any = parser.parse_interactive(cast(Any, TextSlice(source.text, start, len(source.text))))
        self.finished: list[Tree[Token]] = []
        self._start = start
        self.statement: list[Token] = []
        self._has_by = False
        self._open: list[Token] = []

    def tokens(self) -> Iterator[Token]:
        """Each token, once the parser has taken it."""
        keyword_types, is_first = keywords(), not self._start
        try:
            for token in self.state.lexer_thread.lex(self.state.parser_state):
                if token == "\n" and self._continues():
                    continue
                if token.type in keyword_types and self._is_name_here(token):
                    token.type = "NAME"
                if self._starts_plot_option(token.start_pos):
                    token.type = "OPTION"
                elif token.type == "COMMA" and self._starts_plot_option(token.end_pos):
                    continue
                elif token.type == "COMMA" and self._is_between_groupings(token):
                    token.type = "NEXT_GROUPING"
                if not self.statement and not is_first:
                    diagnostics.check_start(self.source, token)
                self._feed(token)
                is_first = is_first and token.type == "END"
                yield token
        except UnexpectedCharacters as error:
            raise diagnostics.bad_character(self.source, error.pos_in_stream or 0) from None

    def recovered(self, error: BayesError) -> Reader | None:
        """A reader for what follows the statement in which there was a mistake."""
        text = self.source.text
        begun = (self.statement[0].start_pos or 0) if self.statement else error.span.start if error.span else len(text)
        _, following = rough_statement(self.source, begun, error.span.start if error.span else 0)
        return None if following is None else Reader(self.source, following)

    def finish(self) -> None:
        if self._open:
            raise Incomplete(f"this {self._open[-1]} is never closed", span=span_of(self.source, self._open[-1]))
        if self._continues():
            last = self.statement[-1]
            raise Incomplete(f"the statement stops after {last}", "finish it", span_of(self.source, last))
        end = len(self.source.text)
        self._feed(Token("END", "\n", end, end_pos=end))

    def _continues(self) -> bool:
        return bool(self._open or (self.statement and self.statement[-1].type in _GOES_ON))

    def _starts_plot_option(self, position: int | None) -> bool:
        if not self.statement or self.statement[0].type != "PLOT" or "OPTION" not in self.state.choices():
            return False
        found = _AN_OPTION.match(self.source.text, position or 0)
        return found is not None and found[1].casefold() in PLOT_OPTIONS and not self._open

    def _is_between_groupings(self, comma: Token) -> bool:
        """In `ci(x by D.a, D.b, level=.9)` the first comma is `by`'s and the second is the call's."""
        if "NEXT_GROUPING" not in self.state.choices() or _AN_OPTION.match(self.source.text, comma.end_pos or 0):
            return False
        # Asking the parser copies it once for each terminal, which a long list cannot afford at every comma.
        return self._has_by and "NEXT_GROUPING" in self.state.accepts()

    def _is_name_here(self, token: Token) -> bool:
        choices = self.state.choices()
        if token.type in choices:
            is_inside = bool(self.statement) and self.statement[-1].type in ("LPAR", "EQUAL", "PLOT")
            if "NAME" in choices and (token.type in _SOFT or (is_inside and token.type != "NOT")):
                # The table's choices may hold a name that only some other statement could take here.
                return not _AN_OPERAND.match(self.source.text, token.end_pos or 0) and "NAME" in self.state.accepts()
            return not self.statement and self.source.text.startswith(".", token.end_pos)
        return "NAME" in choices and (token.type not in RESERVED or [each.type for each in self.statement] == ["HELP"])

    def _feed(self, token: Token) -> None:
        expected = self.state.choices()
        self._has_by = token.type == "BY" or (self._has_by and token.type != "END")
        try:
            self.state.feed_token(token)
        except UnexpectedToken as error:
            possible = set(error.expected) & set(expected)
            raise diagnostics.unexpected(self.source, self.statement, self._open, token, possible) from None
        if token.type in OPENERS:
            self._open.append(token)
            if len(self._open) > limits.NESTING.most:
                raise limits.NESTING.error().at(span_of(self.source, token))
        elif token.type in CLOSERS:
            self._open.pop()
        if token.type == "END":
            # The parser has just made the statement's tree, and put this token after it.
            self.finished += self.state.parser_state.value_stack[-2].children[-1:] if self.statement else []
            self.statement = []
        else:
            self.statement.append(token)
