"""Work on other cores, for libraries that let go of the interpreter's lock."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any


class _InTurn(Executor):
    def submit(self, task: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(task(*arguments, **options))
        return done


def threads(count: int) -> Executor:
    """A browser has no threads, so there each task is done when it is handed over."""
    return _InTurn() if sys.platform == "emscripten" else ThreadPoolExecutor(count)
