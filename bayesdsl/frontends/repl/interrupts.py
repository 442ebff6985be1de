"""Ctrl-C stops the statement that is running, and never the prompt with the user's work in it."""

import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager

_PAUSE_SECONDS = 0.2


def ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)


@contextmanager
def interruptible() -> Iterator[None]:
    handler, report = signal.getsignal(signal.SIGINT), sys.unraisablehook

    def interrupt_again(dropped: sys.UnraisableHookArgs) -> None:
        # Ctrl-C during a garbage collection lands in a weak reference's callback, where Python drops any error.
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(_PAUSE_SECONDS, interrupt_main).start()
        else:
            report(dropped)

    try:
        sys.unraisablehook = interrupt_again
        signal.signal(signal.SIGINT, signal.default_int_handler)
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        sys.unraisablehook = report
