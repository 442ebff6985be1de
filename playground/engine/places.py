"""Places in a text as JavaScript counts them, where a character such as an emoji takes two."""

import re
from bisect import bisect_left
from typing import TypedDict


class Place(TypedDict):
    start: int
    end: int


class Places:
    def __init__(self, text: str) -> None:
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]

    def __call__(self, start: int, end: int) -> Place:
        return Place(start=start + bisect_left(self._wide, start), end=end + bisect_left(self._wide, end))
