"""Suggestions, as prompt_toolkit takes them."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bayesdsl.frontends.suggestions import suggestions
from bayesdsl.interpreter.scopes.environment import Environment


class GrammarCompleter(Completer):
    def __init__(self, environment: Environment) -> None:
        self.environment = environment

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, offers = suggestions(document.text_before_cursor, self.environment, complete_event.completion_requested)
        return (Completion(each.text, -len(typed), display_meta=each.meaning) for each in offers)
