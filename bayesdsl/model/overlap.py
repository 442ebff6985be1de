"""Whether estimates that would be drawn apart rest on some of the same people."""

from collections.abc import Collection, Hashable, Iterable
from typing import Self

from bayesdsl.errors import BayesError
from bayesdsl.model.population import CLASSES


class SomePeople:
    """Stands for the rows of a sample."""

    @classmethod
    def overlap(cls, groups: Collection[tuple[Self, int]]) -> bool:
        """Each group is one class of one sample."""
        raise NotImplementedError

    def overlaps(self, other: Self) -> bool:
        return any(self.overlap([(self, among), (other, among)]) for among in CLASSES)


def check_apart(groups: Iterable[Hashable]) -> None:
    rows = {each for each in groups if isinstance(each, tuple) and isinstance(each[0], SomePeople)}
    keys = {key for key, _ in rows}
    if len(keys) > 1 and keys.pop().overlap(rows):
        raise BayesError(
            "these are counted on rows that partly overlap, so their errors are neither paired nor independent",
            'set one part against the rest, as in among D.site == "a" and among D.site != "a"',
        )
