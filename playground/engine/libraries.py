"""Fetching a library when it is first imported, so that the first answer waits for none of them."""

import sys
from collections.abc import Callable, Iterable
from importlib import invalidate_caches
from pathlib import Path
from zipfile import ZipFile


class OnDemand:
    """A finder that finds nothing itself: it puts the library where Python's own finders will look next."""

    def __init__(self, names: Iterable[str], fetch: Callable[[str], str]) -> None:
        """`fetch` brings a library's archive, and gives its path."""
        self._waiting = set(names)
        self._fetch = fetch

    def find_spec(self, name: str, *_: object) -> None:
        if name not in self._waiting:
            return
        place = Path(self._fetch(name))
        with ZipFile(place) as archive:
            if any(member.endswith(".so") for member in archive.namelist()):  # Those load only from real files.
                place = place.with_suffix("")
                archive.extractall(place)
        sys.path.append(str(place))
        invalidate_caches()
        self._waiting.remove(name)


def install(names: Iterable[str], fetch: Callable[[str], str]) -> None:
    sys.meta_path.insert(0, OnDemand(names, fetch))
