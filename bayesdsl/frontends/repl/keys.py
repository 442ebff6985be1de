"""Enter runs the text if it is whole, and Tab completes it. On an empty line, both take the correction on offer."""

from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.filters import has_focus
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from bayesdsl.errors import BayesError, Incomplete
from bayesdsl.frontends.repl.conversation import Conversation
from bayesdsl.source import Source


def key_bindings(conversation: Conversation) -> KeyBindings:
    keys = KeyBindings()

    def is_incomplete(text: str) -> bool:
        try:
            conversation.interpreter.parse(Source(text))
        except BayesError as error:
            return isinstance(error, Incomplete)
        return False

    @keys.add("enter", filter=has_focus("DEFAULT_BUFFER"))
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.complete_state = None
        buffer.text = buffer.text or conversation.offered
        # An empty last line gives up on finishing, and shows the error.
        if buffer.text.rpartition("\n")[2].strip() and is_incomplete(buffer.text):
            buffer.cursor_position = len(buffer.text)
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add("tab", filter=has_focus("DEFAULT_BUFFER"))
    def complete(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if conversation.offered and not buffer.text:
            buffer.insert_text(conversation.offered, fire_event=False)
            return
        # The library's own Tab waits for a menu that is filled in the background, which fast typing outruns.
        if not (buffer.complete_state and buffer.complete_state.current_completion):
            found = list(buffer.completer.get_completions(buffer.document, CompleteEvent(completion_requested=True)))
            buffer.complete_state = CompletionState(buffer.document, found) if found else None
        buffer.complete_next()

    @keys.add("escape", "enter")
    def add_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
