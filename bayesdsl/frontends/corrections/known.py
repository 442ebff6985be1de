"""The words of the language and the names that are declared, as the rewriting rules need them."""

import re

from bayesdsl.frontends.corrections.draft import NAME, one_of
from bayesdsl.interpreter import manual
from bayesdsl.interpreter.expressions.evaluator import CONSTANTS
from bayesdsl.interpreter.scopes.environment import Declared, Environment
from bayesdsl.interpreter.scopes.values import DataSet
from bayesdsl.syntax.grammar import keywords

# Every word of the language, as it is written.
TERMS = {
    name.casefold(): name
    for entry in manual.ENTRIES.values()
    if entry not in manual.PROMPT_WORDS
    for name in (*entry.names, *(each for spec in entry.fields for each in spec.names.split()))
} | {word: word for word in (*keywords().values(), *CONSTANTS)}


def _is_new(word: str) -> bool:
    """A test that is not declared yet, so that the trial can say so."""
    return word[0].isupper() and word.casefold() not in TERMS


class Known:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.tests = environment.names_of(Declared.TEST)
        self.scales = environment.names_of(Declared.SCALE)
        self.data = environment.names_of(Declared.DATA)
        self.columns = {
            column: name
            for name in self.data
            if isinstance(data := environment.names[name].value, DataSet)
            for column in data.columns
        }
        self.names = {*environment.names, *environment.in_force.populations}

    def subjects_in(self, text: str) -> str:
        """A pattern for whatever this text names that could be asked about."""
        names = {word for word in re.findall(NAME, text) if word in self.environment.names or _is_new(word)}
        return one_of({*names, "everyone", "no_one", "ans"}) + r'(?:\.(?:\w+|"."))?'

    @property
    def latest_test(self) -> str:
        return self.tests[-1] if self.tests else ""

    @property
    def free_test_name(self) -> str:
        return next((name for name in "TUVW" if name not in self.names), f"T{len(self.names)}")
