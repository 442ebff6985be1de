"""Reading a line as a call for help, or as a command."""

from collections.abc import Iterator

from bayesdsl.frontends.corrections.draft import TEXT, Draft
from bayesdsl.frontends.corrections.known import TERMS, Known

_ASKS = (
    r"(?:help(?:\.search)?|man|info|docs?|\?+|explain|define|how does|tell me about|"
    r"(?:what is )?(?:meaning|definition) of|what(?: is| are|['’]?s| does| do))"
)
_COMMANDS = {
    "help": r"\?+|h|hi|hello|man|menu|commands|(?:show )?help(?: me)?|--?h(?:elp)?|what can (?:i|you) do",
    "tour": r"tutorial|demo|examples?|intro|guide|(?:get(?:ting)? )?start(?:ed)?|(?:start|take) (?:the )?tour",
    "list": r"ls|dir|whos?|vars|variables|env|status|"
    r"(?:list|show)(?: all| my)? (?:all|tests|populations?|variables|everything)",
}
_FORGETTING = r"restart|start (?:over|again)|(?:clear|reset|delete|forget) (?:all|everything)|rm\(list ?= ?ls\)"


def commands(draft: Draft) -> Iterator[Draft]:
    """From the words as they were typed."""
    yield from (draft.saying(command) for command, pattern in _COMMANDS.items() if draft.match(pattern))
    if draft.match(_FORGETTING):
        yield draft.saying("reset", is_guess=True)
    if found := draft.match(rf"save(?: as| to)?(?:[ (]+({TEXT}|[\w-]+)\)?)?"):
        name = draft.saying(found[1] or "work").revealed.strip('"').removesuffix(".bay")
        if name and "." not in name:
            yield draft.saying(f'save "{name}.bay"')
    found = draft.match(rf"(?:include|load|open|source|run|import|read)[ (]+({TEXT})\)?")
    if found and draft.unquoted(found[1]).endswith(".bay"):
        yield draft.saying(f"include {found[1]}")
    if found := draft.match(rf"(?:load|open|import|read|data) ({TEXT})(?: as (\w+))?,? outcome[ =]+(\w+|{TEXT})"):
        outcome = found[3].strip('"')
        yield draft.saying(f'data {found[2] or "D"}: file={found[1]} outcome="{outcome}"', is_guess=True)
    if found := draft.match(r"(?:use|switch|change|go|set|select)(?: to)?(?: the)?(?: population)?(?: to)? (\w+)"):
        yield draft.saying(f"use {found[1]}")


def help_wanted(draft: Draft, known: Known) -> Iterator[Draft]:
    """From our own words. Where one phrase names two things, the first one's page serves."""
    draft = draft.rewritten(TEXT, lambda text: draft.unquoted(text[0]))
    about = r"(\w+)(?: and \w+)?"
    found = draft.match(rf"{_ASKS}[ (]*(?:me )?(?:on |about |for |with )?{about}\)?(?: mean| do| work| stand for)?")
    found = found or draft.match(rf"{about} (?:--)?help")
    found = found or draft.match(r"how (?:do|can|to)(?: (?:use|enter|add|set|make|define|get|calculate))? (\w+).*")
    if found and found[1].casefold() in TERMS and found[1] not in known.names:
        yield draft.saying(f"help {found[1]}", is_guess=draft.match("how .*") is not None)


def help_for_a_lone_word(draft: Draft) -> Iterator[Draft]:
    if draft.text.casefold() in TERMS:
        yield draft.saying(f"help {draft.text}", is_guess=True)
