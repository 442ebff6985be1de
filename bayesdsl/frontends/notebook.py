"""The `%%bay` cell in IPython and Jupyter."""

import math
import sys
from collections import deque
from typing import Any

from IPython.display import HTML, display

from bayesdsl.errors import BayesError
from bayesdsl.frontends.api import Session
from bayesdsl.render.html import passage_html
from bayesdsl.render.terminal import Terminal
from bayesdsl.render.text import error_lines
from bayesdsl.source import Source
from bayesdsl.syntax.prose import passages


class CellError(Exception):
    """Stops a run of cells, and shows our own message in place of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return list(self.args)


def register(shell: Any) -> None:
    session = Session()

    def bay(line: str, cell: str) -> None:
        """Run a cell of bayesdsl. Python variables that are named after %%bay are passed in."""
        names, source = line.replace(",", " ").split(), Source(cell)
        prose = deque(passages(source))

        def show_prose(before: float = math.inf) -> None:
            while prose and source.position(prose[0].start)[0] < before:
                display(HTML(passage_html(prose.popleft())))

        try:
            if missing := [name for name in names if name not in shell.user_ns]:
                raise BayesError(f"there is no Python variable {missing[0]}")
            for answer in session.stream(cell, **{name: shell.user_ns[name] for name in names}):
                show_prose(before=answer.line)
                display(answer)
            show_prose()
        except BayesError as error:
            sys.stdout.flush()
            raise CellError(*error_lines(error, Terminal())) from None

    shell.register_magic_function(bay, "cell", "bay")
