"""Work on other cores, for libraries that let go of the interpreter's lock."""

import sys
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Executor, Future
from typing import Any

STRETCH = 1 << 16  # A task on so many numbers stays in its core's cache.


class _InTurn(Executor):
    def submit(self, task: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(task(*arguments, **options))
        return done


def threads(count: int) -> Executor:
    """With none, as in a browser, each task is done when it is handed over."""
    return _InTurn() if not count or sys.platform == "emscripten" else futures.ThreadPoolExecutor(count)


def threads_for(size: int) -> Executor:
    """For NumPy's work on this many numbers. On few, starting a thread takes longer than it saves."""
    return threads(2 if size > 3 * STRETCH else 0)
