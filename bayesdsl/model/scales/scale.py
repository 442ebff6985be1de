"""What every scale can do, whether it is a table of scores or a pair of curves."""

import re
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from bayesdsl.errors import BayesError, listed
from bayesdsl.model.plans.events import Event, every, opposite
from bayesdsl.model.plans.situation import Situation
from bayesdsl.model.plans.strategies import Check, Strategy, Test, negation
from bayesdsl.model.provenance import Note
from bayesdsl.model.statistics.estimates import as_observed
from bayesdsl.symbolic.formula import Number, Relation, Truth, compare, turned
from bayesdsl.symbolic.printing import written
from bayesdsl.symbolic.scalars import HALF, Real

Points = Sequence[tuple[float, float]]


class NoInterval(BayesError):
    """Something rests on counts, but its sampling error cannot be worked out."""


class Normal(NamedTuple):
    mean: Number
    sd: Number


class Distributions(NamedTuple):
    """The density of scores in each class, to draw. With `edges`, it is instead the share in each of a row of bands."""

    positives: Points
    negatives: Points
    edges: Sequence[Number] = ()
    not_drawn: Sequence[float] = ()  # The share of each class.


class Scale:
    """A score for each person. Higher means positive."""

    def __init__(self, own_name: str, is_reversed: bool = False) -> None:
        self.own_name = own_name
        self.is_reversed = is_reversed

    @property
    def name(self) -> str:
        return self.opposite_name if self.is_reversed else self.own_name

    @property
    def opposite_name(self) -> str:
        """Of its own name."""
        needs_brackets = re.search(r"[-+]", re.sub(r'"[^"]*"', "", self.own_name))
        return f"-({self.own_name})" if needs_brackets else f"-{self.own_name}"

    @property
    def natural_relation(self) -> Relation:
        """The comparison that makes a valid cut at each of its edges."""
        return ">="

    @property
    def lies_in_unit(self) -> bool:
        """Whether every score is from 0 to 1."""
        raise NotImplementedError

    @property
    def is_valid_by_design(self) -> bool:
        return False

    @property
    def levels(self) -> Sequence[str]:
        """The names of its scores, which are then 1, 2, 3 and so on."""
        return ()

    def score_of(self, level: str) -> Fraction:
        names = [each.strip().casefold() for each in self.levels]
        if level.strip().casefold() not in names:
            known = listed(f'"{each}"' for each in self.levels)
            raise BayesError(f'{self.own_name} has no level "{level}"', f"its levels are {known}")
        return Fraction(names.index(level.strip().casefold()) + 1) * (-1 if self.is_reversed else 1)

    def _level_of(self, score: Number) -> str | None:
        is_level = isinstance(score, Fraction) and score in range(1, len(self.levels) + 1)
        return self.levels[int(cast(Fraction, score)) - 1] if is_level else None

    def score_in_words(self, score: Number) -> str:
        return f'"{level}"' if (level := self._level_of(score)) else written(score)

    def score_label(self, score: Number) -> str:
        return self._level_of(score) or written(score)

    def above(self, at: Number, strict: bool) -> Event:
        """The result `score >= at`, or `score > at` if strict."""
        raise NotImplementedError

    def cuts_worth_trying(self, situation: Situation) -> Sequence[Number] | None:
        """The only cuts that can be best at some base rate, or None if there are endlessly many."""
        return None

    def searchable(self, cut: Number) -> Truth:
        """Leaves out cuts whose rates are not known: past a limit, or too far into a tail to tell from 0 and 1."""
        return True

    def require_settled(self, relation: Relation, cut: Number, situation: Situation) -> None:
        """That no limit of detection leaves a cut in doubt."""

    def distinct_cuts(self) -> int:
        """Among how many a cut was chosen, if it was chosen on people who were counted; otherwise 1."""
        return 1

    def tabulated(self, task: str, situation: Situation) -> ScoreTable:
        raise self._continuous(task)

    def tests_between_levels(self, situation: Situation) -> list[Test]:
        """Every cut that parts two of its levels, from the highest down."""
        raise self._continuous("best")

    def banded(self, name: str, edges: Sequence[Real]) -> Scale:
        raise self._continuous("band")

    def retested(self, mark: Hashable) -> Scale:
        raise BayesError(f"{self.name} is continuous, so retest takes a cut on it", "as in retest(S >= 1)")

    def fitted(self, name: str, situation: Situation) -> Scale:
        raise self._continuous("fit_normal")

    def _continuous(self, task: str) -> BayesError:
        hint = "use sweep, with a cut such as S >= c"
        return BayesError(f"{task} needs observed scores, and {self.name} is continuous", hint)

    def has_label(self, label: str) -> Strategy:
        raise BayesError(f"{self.name} holds scores, not labels", "compare it with a number")

    def reversed(self) -> Scale:
        raise NotImplementedError

    def area(self, situation: Situation, max_p2: Number | None = None) -> Number:
        raise NotImplementedError

    def roc(self) -> Points:
        """Points (p2, p1), enough to draw the curve."""
        raise NotImplementedError

    def distributions(self) -> Distributions:
        raise NotImplementedError

    def pointing(self, high: bool, situation: Situation) -> tuple[Number, Number] | None:
        """The cuts around the highest scores that raise the odds, or else around the lowest that lower them."""
        raise NotImplementedError

    def likelihoods_beside(self, cut: Number, above: bool) -> tuple[Number, Number]:
        """Of the scores just to one side of a cut, in each class."""
        raise NotImplementedError

    def top(self, quota: Number, situation: Situation) -> Event:
        raise NotImplementedError

    def select(self, quota: Number, situation: Situation) -> Event:
        raise NotImplementedError

    def label(self, relation: Relation, at: Number) -> str:
        """A cut as people say it: one on a reversed scale is put in terms of the scale itself."""
        relation, at = (turned(relation), -at) if self.is_reversed else (relation, at)
        return f"{self.own_name} {relation} {self.score_in_words(at)}"

    def labels(self, at: Number, strict: bool) -> tuple[str, str]:
        """For the result of `above`, and for its opposite."""
        return self.label(">" if strict else ">=", at), self.label("<=" if strict else "<", at)

    def cut(self, relation: Relation, at: Number) -> Strategy:
        if relation in ("==", "!="):
            equal = every(self.above(at, False), opposite(self.above(at, True)))
            check = Check(equal, self.label("==", at), self.label("!=", at), subject=self.own_name)
        else:
            strict = relation in (">", "<=")
            check = Check(self.above(at, strict), *self.labels(at, strict), subject=self.own_name)
        return check if relation in (">", ">=", "==") else negation(check)

    def test_at(self, at: Number) -> Test:
        return Test(self.label(self.natural_relation, at), self.cut(self.natural_relation, at))


class ScoreRow(NamedTuple):
    """One score or band: its name, its own rates, and the cut that takes it and all above it."""

    name: str
    rates: tuple[Number, Number]
    cut: str
    cut_rates: tuple[Number, Number]
    passing: tuple[int, ...]  # People of each class, if they were counted.


class ScoreTable(NamedTuple):
    """`row(0)` is the lowest."""

    size: int
    row: Callable[[int], ScoreRow]
    is_sparse: bool = False  # Its scores hold only a few people each.


def direction_warning(scale: Scale, situation: Situation) -> str:
    """The direction is never guessed, so a scale that seems to run the other way must be pointed out."""
    if scale.is_valid_by_design or compare("<", as_observed(scale.area(situation)), HALF) is not True:
        return ""
    other_way = scale.own_name if scale.is_reversed else scale.opposite_name
    return (
        f"{scale.name} is below chance when high scores mean positive, so it may be reversed. If low ones do, "
        f"ask about {other_way}. "
    )


class BelowChance(Note):
    pass


def note_direction(scale: Scale, situation: Situation) -> None:
    if warning := direction_warning(scale, situation):
        situation.provenance.leave(BelowChance(warning.strip()))
