"""How much a chosen cut's performance shrinks on new cases, by a bootstrap within each class.

The cut is chosen in each resample and judged on those left out of it, which is out-of-bag validation. Source: the
manual of R's cutpointr.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from bayesdsl import progress
from bayesdsl.errors import BayesError
from bayesdsl.model.samples.counts import Counts, ScoreRank
from bayesdsl.model.validation.resampling import Resampler
from bayesdsl.solver.cuts.search import Cuts
from bayesdsl.symbolic import arrays, tolerances
from bayesdsl.symbolic.formula import Node, Number, Symbol, Truth
from bayesdsl.symbolic.scalars import Array, Real
from bayesdsl.symbolic.steps.functions import Rank, Share, steps_in

_CELLS_AT_ONCE = 1 << 16


class Validation(NamedTuple):
    """Each array has an entry for each resample that had a best cut and left out people to try it on."""

    resamples: int
    seed: int
    out_of_bag: Array
    still_allowed: Array
    spreads: Sequence[Sequence[Real]]  # For each variable, the 2.5%, 50% and 97.5% points of the values chosen.
    at_mean_rates: float = np.nan  # The objective at the mean out-of-bag rates, if those are known.

    def expected(self, apparent: float, direction: int) -> float:
        """The worst of three, since the mean alone can flatter the choice.

        A ratio such as ppv soars where few people are left out. And a resample that lacks the one person who binds a
        condition does better than the whole sample, by breaking it.
        """
        values = np.array([self.out_of_bag.mean(), self.at_mean_rates, apparent])
        return float(np.nanmin(values * direction) * direction)

    @staticmethod
    def of(resamples: int, seed: int, out_of_bag: Array, allowed: Array, chosen: Sequence[Array]) -> Validation:
        if len(out_of_bag) < max(resamples // 10, 1):
            raise BayesError(
                "too few resamples had a best cut and people left out to try it on", "the sample is too small"
            )
        places = np.quantile(np.arange(len(out_of_bag)), [0.025, 0.5, 0.975], method="nearest").astype(int)
        return Validation(resamples, seed, out_of_bag, allowed, [np.sort(each)[places].tolist() for each in chosen])


class OneCut(NamedTuple):
    """A search that rests on one cut on one scale and on nothing else of its rows, so that resamples go in batches."""

    objective: Number
    condition: Truth
    cuts: Cuts
    counts: Counts
    shares: Sequence[tuple[Node, int]]

    @staticmethod
    def of(objective: Number, variable: Symbol, condition: Truth) -> OneCut | None:
        cuts, shares = Cuts.of(variable, objective, condition), steps_in(Share, objective, condition)
        rank = next(iter(cuts.ranks.values())) if cuts else None
        if cuts is None or not isinstance(rank, ScoreRank) or len(steps_in(Rank, objective, condition)) > 1:
            return None
        parts = [part for value in (objective, condition) if isinstance(value, Node) for part in value.parts()]
        combined = any(part.op in ("min", "max") and any(arg in shares for arg in part.args) for part in parts)
        if combined or any(node.op not in rank.counts.shares for node in shares):
            return None
        classes = [(node, rank.counts.shares.index(cast(Share, node.op))) for node in shares]
        return OneCut(objective, condition, cuts, rank.counts, classes)

    def validate(self, direction: int, resamples: int, seed: int) -> Validation:
        objective, condition, cuts, counts, shares = self
        generator, (indices, run) = np.random.default_rng(seed), cuts.whole_run()
        ((node, rank),), values = cuts.ranks.items(), run[cuts.variable]
        # Scores are taken from the highest down, so those who pass a cut are always in the first few.
        resamplers, passed = [Resampler(np.diff(each[::-1])) for each in counts.above], len(counts) - run[node]
        batch = max(1, _CELLS_AT_ONCE // max(sum(each.singles for each in resamplers), len(values)))
        found, inputs = [], []
        for start in progress.tracked(range(0, resamples, batch), "resampling"):
            rows = np.arange(min(batch, resamples - start))
            drawn, left_out = zip(*(each.running(len(rows), generator) for each in resamplers), strict=True)
            passing = [each.take(passed, axis=1) for each in drawn]
            given = {cuts.variable: values, **{node: passing[among] / counts.sizes[among] for node, among in shares}}
            everyone = passing[0] + passing[1]
            scores = arrays.evaluate(objective, given) * direction
            allowed = (arrays.evaluate(condition, given) == 1) & ~np.isnan(scores) & np.ones(everyone.shape, bool)
            # Of the allowed cuts that part a resample alike, it chooses the one at its own score, or nearest to that.
            if rank.inclusive:
                allowed[:, 1:] &= (everyone[:, :-1] != everyone[:, 1:]) | ~allowed[:, :-1]
            else:
                allowed[:, :-1] &= (everyone[:, :-1] != everyone[:, 1:]) | ~allowed[:, 1:]
            scores = np.where(allowed, scores, -np.inf)
            tied = allowed & (scores >= scores.max(axis=1, keepdims=True) - tolerances.NO_WIDTH)
            # Taking the lowest and the highest of tied cuts by turns favours neither.
            best = np.where((start + rows) % 2, tied.argmax(axis=1), len(values) - 1 - tied[:, ::-1].argmax(axis=1))
            with np.errstate(invalid="ignore"):
                fresh = {node: left_out[among][rows, passed[best]] / left_out[among][:, -1] for node, among in shares}
            fresh[cuts.variable] = values[best]
            inputs.append(np.array(list(fresh.values()))[:, tied.any(axis=1)])
            tried = [np.broadcast_to(arrays.evaluate(each, fresh), len(rows)) for each in (objective, condition)]
            found.append(np.array([*tried, indices[best]])[:, tied.any(axis=1) & ~np.isnan(tried[0])])
        out_of_bag, still_allowed, chosen = np.concatenate(found, axis=1)
        validation = Validation.of(resamples, seed, out_of_bag, still_allowed == 1, [chosen.astype(int)])
        tried_at = np.concatenate(inputs, axis=1)
        with np.errstate(invalid="ignore"):  # Cuts may be infinite.
            means = tried_at[:, ~np.isnan(tried_at).any(axis=0)].mean(axis=1)
        return validation._replace(
            spreads=[[cuts.value(int(index)) for index in validation.spreads[0]]],
            at_mean_rates=float(arrays.evaluate(objective, dict(zip(fresh, means, strict=True)))),
        )
