"""The command's entry. Ctrl-C is dealt with before anything slow is loaded."""

import atexit
import os
import signal
import sys


def _leave(status: int) -> None:
    try:
        sys.stdout.flush()
    finally:
        os._exit(status)


def main() -> int:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # At once, since a KeyboardInterrupt that is raised inside an import can come out as any error.
        signal.signal(signal.SIGINT, lambda *_: _leave(130))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # No matrix here is large, and idle threads spin.
    statuses: list[int] = []
    # This runs after the libraries' own last tasks, and spares taking every module and array apart.
    atexit.register(lambda: _leave(statuses[0]) if statuses else None)
    from bayesdsl.frontends import cli

    statuses.append(cli.main())
    return statuses[0]


if __name__ == "__main__":
    sys.exit(main())
