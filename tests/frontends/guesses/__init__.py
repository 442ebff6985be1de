"""Lines that newcomers might type. To see how each fares: python -m tests.frontends.guesses"""

from pathlib import Path
from typing import NamedTuple

from bayesdsl.errors import BayesError
from bayesdsl.frontends.correcting import run_correcting
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.interpreter.scopes.environment import Declared
from bayesdsl.render.records import as_record
from bayesdsl.source import Source

SETS = ["first", "second", "third", "fourth", "fifth", "sixth"]
PEOPLE = "ill,glucose,age,site\n1,150,60,a\n1,130,50,b\n1,100,70,a\n0,90,40,a\n0,110,55,b\n0,85,30,b\n"


class Guess(NamedTuple):
    setting: str
    typed: str
    meant: str


def guesses(name):
    setting = ""
    for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            setting = line[1:-1]
        elif line and not line.startswith("#"):
            yield Guess(setting, *line.rsplit(" => ", 1))


def _prepared(setting, folder):
    for old in folder.iterdir():
        old.unlink()
    (folder / "people.csv").write_text(PEOPLE)
    (folder / "old.bay").write_text("population P=7%")
    interpreter = new_interpreter()
    list(interpreter.run(Source(setting, folder=folder)))
    return interpreter


def _figures(record):
    """Without the wording, which repeats the line as it was typed."""
    if isinstance(record, dict):
        worded = ("text", "notes", "line", "label", "title", "columns", "x_label", "y_label")
        return {key: _figures(each) for key, each in record.items() if key not in worded}
    return list(map(_figures, record)) if isinstance(record, list) else record


def effect(setting, text, folder):
    """The answers, what is declared afterwards, and the files that there then are."""
    interpreter = _prepared(setting, folder)
    records = [as_record(each) for each in interpreter.run(Source(text, folder=folder))]
    environment = interpreter.environment
    probes = ["P", "N", "costs.fp", "costs.fn"]
    probes += [f"{name}.{field}" for name in environment.names_of(Declared.TEST) for field in ("p1", "p2", "cost")]
    probes += environment.names_of(Declared.LET)
    state = [_figures(as_record(each)) for each in interpreter.run(Source(";".join(probes)))]
    answers = [each["text"] if each["kind"] == "help" else _figures(each) for each in records]
    return answers, state, {*environment.names}, {*environment.in_force.populations}, {*folder.iterdir()}


def after_one_step(guess, folder):
    """The line itself if it works, or else with its corrections; None if it has none."""
    try:
        list(run_correcting(_prepared(guess.setting, folder), Source(guess.typed, folder=folder)))
    except BayesError as error:
        return error.corrected_text if error.correction else None
    return guess.typed
