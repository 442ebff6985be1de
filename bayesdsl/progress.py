"""Long work says how far it is. A front end with a terminal may listen; the work itself never prints."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar

# Called with what is being done and the share finished, which is None when that is not known.
listener: ContextVar[Callable[[str, float | None], None]] = ContextVar("listener", default=lambda task, share: None)


def report(task: str, share: float | None = None) -> None:
    listener.get()(task, share)


def tracked[Item](items: Sequence[Item], task: str) -> Iterator[Item]:
    for done, item in enumerate(items):
        report(task, done / len(items))
        yield item
