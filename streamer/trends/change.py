"""Scores how far a phrase's use differs between two views, beyond chance and beyond their style."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import chdtrc, chdtri

from storage.arrays import Floats, Ints, Mask
from streamer.trends.profiles import Profiles
from streamer.trends.statistics import Reals

LEAST_USES = 10
_MARGIN = 0.01  # A score leaves out the distance that chance exceeds only this often.
_FALSE_SHARE = 0.3  # At most this share of the listed changes, mostly the last, should be chance.
_SKEW = 0.25  # A few directions hold much of the noise, so its tail is that of this share of them.
_LEAST_LENGTH = 0.05  # The mean of a word that goes with anything is too short to divide by.
_TYPICAL = 0.75  # What this share of common words stays under is only the views' style.
_UNCHANGED_WORDS = 20  # So many are assumed, lest a few common words be taken for the style.
_RIDGE = 1.0


@dataclass(frozen=True)
class Differences:
    """Has a row for each phrase, which compares its profiles in two views."""

    are_known: Mask
    pooled: Floats  # The noise of this mean of all uses is independent of that of `vectors`.
    midpoints: Floats
    vectors: Floats
    noise: Reals  # Were the uses dealt to the views at random, `vectors` would square to this.
    freedom: Reals  # The noise is spread over about this many directions.

    @classmethod
    def between(cls, ours: Profiles, theirs: Profiles, shared: Ints) -> Self:
        """Uses that are `shared`, as when the views overlap, cancel out and add no noise."""
        share = (ours.uses / np.maximum(1, ours.uses + theirs.uses)).astype(np.float32)
        vectors = ours.means - theirs.means
        within = share * ours.variances + (1 - share) * theirs.variances + 1e-6
        between = share * (1 - share) * np.vecdot(vectors, vectors)
        overlaps = share * ours.overlaps + (1 - share) * theirs.overlaps + 1e-12
        # Dealt at random, the uses would vary along `vectors` too.
        overlaps += between * (between + np.sqrt(overlaps))
        unshared = 1 - 2 * shared / (ours.uses + theirs.uses + 1)
        by_count = unshared * (1 / ours.independent_uses + 1 / theirs.independent_uses)
        return cls(
            np.minimum(ours.uses, theirs.uses) >= LEAST_USES,
            theirs.means + share[:, None] * vectors,
            theirs.means + vectors / 2,
            vectors,
            (within + between) * by_count,
            np.maximum(1, (within + between) ** 2 / overlaps),
        )


@dataclass(frozen=True)
class Changes:
    scores: Reals  # This is NaN where a view has too few uses.
    chances: Reals  # Chance alone gives such a distance this often.

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        scores = np.concatenate([[], *(part.scores for part in parts)])
        return cls(scores, np.concatenate([[], *(part.chances for part in parts)]))

    def ranking(self) -> Ints:
        """Orders the changes that pass Benjamini and Hochberg's rule for so many tests."""
        chances = np.sort(self.chances[~np.isnan(self.scores)])
        passed = chances[chances * len(chances) <= _FALSE_SHARE * np.arange(1, len(chances) + 1)]
        found = np.flatnonzero((self.chances <= passed.max(initial=0)) & (self.scores > 0))
        return found[np.argsort(-self.scores[found], kind="stable")]


@dataclass(frozen=True)
class Style:
    """Holds what common words show of two views: how a word's use differs just for being there."""

    middle: Floats
    shift: Floats  # All uses differ by this much.
    slopes: Floats  # Words that are used alike differ alike, by their use times this.
    typical: float = 0

    @classmethod
    def learn(cls, common: Differences) -> Self:
        known = common.are_known
        uses, vectors = common.pooled[known], common.vectors[known]
        middle, shift = (each.sum(0) / (len(uses) + _UNCHANGED_WORDS) for each in (uses, vectors))
        uses = uses - middle
        gram = uses.T @ uses + _RIDGE * np.eye(len(middle), dtype=np.float32)
        style = cls(middle, shift, np.linalg.solve(gram, uses.T @ (vectors - shift)))
        scores = np.append(style.changes(common).scores[known], np.zeros(_UNCHANGED_WORDS))
        return replace(style, typical=float(np.quantile(scores, _TYPICAL)))

    def changes(self, found: Differences) -> Changes:
        """Scores the squared distance between two means, as a share of their squared lengths.

        Without noise and style, that is about 1 less their cosine.
        """
        vectors = found.vectors - self.shift - (found.pooled - self.middle) @ self.slopes
        # Style may explain a difference away, but never makes one.
        distances = np.minimum(*(np.vecdot(each, each) for each in (vectors, found.vectors)))
        centers = found.midpoints - self.middle
        # The noise is taken as a chi-squared variable, moved and scaled to its mean and variance.
        freedom = np.maximum(1, _SKEW * found.freedom)
        scale = found.noise / np.sqrt(found.freedom * freedom)
        excess = (distances - found.noise) / scale + freedom
        lengths = 2 * np.vecdot(centers, centers) + distances / 2 + _LEAST_LENGTH
        shares = scale * (excess - chdtri(freedom, _MARGIN)) / lengths
        scores = np.where(found.are_known, (shares - self.typical).clip(0, 1), np.nan)
        return Changes(scores, chdtrc(freedom, excess.clip(0)))
