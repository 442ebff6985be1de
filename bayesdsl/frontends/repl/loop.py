"""Reading, running and printing, until Ctrl-D."""

import sys
import threading

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.output import ColorDepth

from bayesdsl import solver
from bayesdsl.frontends.console import Console, terminal_of
from bayesdsl.frontends.repl.completion import GrammarCompleter
from bayesdsl.frontends.repl.conversation import Conversation
from bayesdsl.frontends.repl.highlighting import STYLE, GrammarLexer
from bayesdsl.frontends.repl.history import history
from bayesdsl.frontends.repl.interrupts import ignore_interrupts, interruptible
from bayesdsl.frontends.repl.keys import key_bindings
from bayesdsl.interpreter.handlers import handler_of
from bayesdsl.interpreter.scopes.environment import Environment
from bayesdsl.render.terminal import Terminal
from bayesdsl.syntax.ast import StatementKind, text_of
from bayesdsl.version import __version__

_GREETING = f"""bayesdsl {__version__}: is a test worth using where you use it?
Start with:  test T: sensitivity=90% specificity=80%
Type tour to be shown round, or help. Tab completes, and Ctrl-D leaves."""


def status(environment: Environment) -> str:
    population, costs = environment.in_force.population, environment.in_force.costs
    parts = [text_of(population.written) if population else "no population yet, so P is unknown"]
    return " " + Terminal().safe("  |  ".join([*parts, *([text_of(costs.written)] if costs else [])]))


def _load_ahead() -> None:
    solver.load()
    for kind in (StatementKind.SHOW, StatementKind.HURDLE):
        handler_of(kind)


def converse(console: Console) -> None:
    interpreter, conversation = console.interpreter, Conversation(console)
    interpreter.confirms = True
    session: PromptSession[str] = PromptSession(
        [("class:prompt", "bay> ")],
        multiline=True,
        prompt_continuation="...  ",
        lexer=GrammarLexer(),
        style=STYLE,
        color_depth=None if terminal_of(sys.stdout).colour else ColorDepth.MONOCHROME,
        completer=GrammarCompleter(interpreter.environment),
        history=history(),
        auto_suggest=AutoSuggestFromHistory(),
        key_bindings=key_bindings(conversation),
        bottom_toolbar=lambda: status(interpreter.environment),
    )
    # SymPy loads once the first prompt is on the screen, while the user is still reading or typing.
    loader = threading.Thread(target=_load_ahead, daemon=True)
    session.app.after_render += lambda app: loader.start() if loader.ident is None else None
    ignore_interrupts()
    print(_GREETING)
    while not conversation.is_over:
        try:
            text = session.prompt()
        except KeyboardInterrupt:
            conversation.offered = ""
            continue
        except EOFError:
            return
        try:
            with interruptible():
                conversation.take(text)
        except KeyboardInterrupt:
            print("\nStopped. Everything declared before that statement is as it was.", file=sys.stderr)
