"""What was typed, kept in the user's own folder."""

import sys

from platformdirs import user_data_path
from prompt_toolkit.history import FileHistory, History, InMemoryHistory


class _Forgiving(FileHistory):
    def store_string(self, string: str) -> None:
        try:
            super().store_string(string)
        except OSError, UnicodeError:
            return  # A full disk must not end the work; the line stays in this run's history.


def history() -> History:
    path = user_data_path("bayesdsl") / "history"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.open("a+b").close()
    except OSError:
        print(f"History will not be kept: {path} cannot be written.", file=sys.stderr)
        return InMemoryHistory()
    return _Forgiving(path)
