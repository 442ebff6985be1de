"""What the page may ask of its worker. Each reply is JSON: a `value`, or a `refusal` in words for the user."""

import gc
import json
from collections.abc import Callable
from pathlib import Path

from bayesdsl.errors import BayesError
from bayesdsl.interpreter.runner import room_to_nest
from playground.engine import editing
from playground.engine.workspace import Workspace, script_in


def responder(folder: str) -> Callable[..., str]:
    gc.set_threshold(100_000, 20, 50)  # As on the command line: most objects here last.
    workspace = Workspace(Path(folder), Path(__file__).parents[2] / "examples")
    jobs: dict[str, Callable[..., object]] = {
        "open": workspace.open,
        "add_file": lambda name, buffer: workspace.add_file(name, buffer.to_bytes()),
        "script_in": lambda name, buffer: script_in(name, buffer.to_bytes()),
        "begin": workspace.begin,
        "advance": workspace.advance,
        "report": workspace.report,
        "marks": editing.marks,
        "line_to_read": editing.line_to_read,
        "help_on": editing.help_on,
        "completions": lambda text, is_requested: editing.completions(
            text, workspace.history.interpreter.environment, is_requested
        ),
    }

    def respond(job: str, *arguments: object) -> str:
        try:
            with room_to_nest():
                return json.dumps({"value": jobs[job](*arguments)})
        except BayesError as error:
            return json.dumps({"refusal": error.message})

    return respond
