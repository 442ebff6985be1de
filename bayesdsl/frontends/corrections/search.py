"""Trying the readings of a failed statement, the least changed first."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bayesdsl import limits
from bayesdsl.errors import BayesError, Correction, Undecided
from bayesdsl.frontends.corrections.commands import commands, help_for_a_lone_word, help_wanted
from bayesdsl.frontends.corrections.declarations import declarations
from bayesdsl.frontends.corrections.draft import Draft
from bayesdsl.frontends.corrections.known import Known
from bayesdsl.frontends.corrections.notation import in_our_notation, protected, with_our_logic
from bayesdsl.frontends.corrections.questions import questions
from bayesdsl.frontends.corrections.trial import TakesLong, Trial
from bayesdsl.frontends.corrections.vocabulary import in_our_words
from bayesdsl.interpreter.runner import Interpreter
from bayesdsl.source import Source, Span
from bayesdsl.syntax.ast import StatementKind
from bayesdsl.syntax.parser import statement_spans

_MAY_WRITE = (StatementKind.SAVE, StatementKind.INCLUDE)


def correct(error: BayesError, source: Source, interpreter: Interpreter) -> None:
    """Give the error that stopped this source, and each of its `others`, the correction that can be found."""
    if isinstance(error, Undecided) or not error.span or error.span.source is not source:
        return
    trial, waiting = Trial(interpreter), [error, *error.others]
    # Syntax errors stop a text before any of it has run, so the trial must catch up with what it declares.
    with suppress(BayesError, TakesLong):
        for span in statement_spans(source):
            own = [each for each in waiting if each.span and each.span.start <= span.end]
            if own:
                _correct(own[0], span, trial)
                if not (waiting := waiting[len(own) :]):
                    return
            elif error.is_unread:
                trial.declare(interpreter.parse(_alone(span.text, source)))


def _alone(text: str, source: Source) -> Source:
    return Source(text, source.name, source.folder)


def _correct(error: BayesError, span: Span, trial: Trial) -> None:
    if len(span.text) > limits.CORRECTED_CHARACTERS:
        return
    tried = {span.text}
    for draft in _readings(span.text, Known(trial.interpreter.environment)):
        if (text := draft.revealed) in tried:
            continue
        tried.add(text)
        try:
            statements = trial.interpreter.parse(_alone(text, span.source))
        except BayesError:
            continue
        try:
            with suppress(TakesLong):
                trial.run(statements)
        except BayesError as further:
            if error.is_unread:
                error.hint = "; ".join(filter(None, [f"{text} would fail too: {further.message}", further.hint]))
            continue
        if statements:
            writes_a_file = any("as" in each.clauses or each.kind in _MAY_WRITE for each in statements)
            error.offer(Correction(span, text, is_certain=not (draft.is_guess or writes_a_file)))
            return


def _readings(text: str, known: Known) -> Iterator[Draft]:
    plain = in_our_notation(protected(text, known), known)
    yield from commands(plain)
    worded = with_our_logic(in_our_words(plain, known))
    # "What is ppv" asks for its meaning, and "what is the ppv" for its value, if it has one.
    if not re.search(r"\b(the|my)\b", text, re.IGNORECASE):
        yield from help_wanted(worded, known)
    yield with_our_logic(plain)
    yield from declarations(worded, known)
    yield worded
    yield from declarations(in_our_words(plain, known, mends_spelling=False), known)  # Tablet is no slip for table.
    yield from questions(worded, known)
    yield from help_wanted(worded, known)
    yield from help_for_a_lone_word(worded)
