"""Finds paraphrases as pairs of English phrases that share a foreign translation, the pivot.

The probability p(e2|e1) of a paraphrase is the sum over the pivots f of p(e2|f) p(f|e1).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from storage.arrays import Ints, offsets_of
from streamer.rules.extraction.occurrences import SWAPPED
from streamer.rules.extraction.settings import PruningSettings
from streamer.rules.extraction.translations import TranslationRules, run_starts

_JOINED_AT_ONCE = 2_000_000


@dataclass(frozen=True, slots=True)
class PivotedPair:
    """Holds a paraphrase with its probabilities, which are summed over all of its pivots."""

    source: int
    target: int
    """Source and target are the indexes of the two translation rules of the strongest pivot."""
    forward: float
    backward: float
    occurrences: int
    """Each pivot adds the count of the rarer of its two translation rules to this total."""
    pivots: int


def pivot(translations: TranslationRules, pruning: PruningSettings) -> Iterator[PivotedPair]:
    group_starts = run_starts(translations.examples["foreign"])
    sizes = np.diff(group_starts, append=len(translations.counts))
    first_partners, partners = np.repeat(group_starts, sizes), np.repeat(sizes, sizes)
    sides = np.unique(translations.examples["english"] & ~SWAPPED, return_inverse=True)[1]
    by_side = np.argsort(sides, kind="stable")

    # All the rules of one source are joined together, so that each batch's sums are complete.
    side_starts = run_starts(sides[by_side])
    batch_of_side = offsets_of(partners[by_side])[side_starts] // _JOINED_AT_ONCE
    for start, end in pairwise([*side_starts[run_starts(batch_of_side)], len(sides)]):
        rules = by_side[start:end]
        offsets = offsets_of(partners[rules])
        sources = np.repeat(rules, partners[rules])
        shifts = np.repeat(first_partners[rules] - offsets[:-1], partners[rules])
        yield from _sum(translations, sides, sources, np.arange(len(sources)) + shifts, pruning)


def _sum(
    table: TranslationRules, sides: Ints, sources: Ints, targets: Ints, pruning: PruningSettings
) -> Iterator[PivotedPair]:
    hashes = table.examples["english"]
    reorders = ((hashes[sources] ^ hashes[targets]) & SWAPPED).astype(np.int64)
    keys = sides[sources] << 32 | sides[targets] << 1 | reorders
    shares = table.counts[sources] * table.counts[targets] / table.foreign_counts[sources]
    order = np.lexsort((-shares, keys))
    sources, targets, starts = sources[order], targets[order], run_starts(keys[order])

    joint = np.add.reduceat(shares[order], starts)
    occurrences = np.add.reduceat(np.minimum(table.counts[sources], table.counts[targets]), starts)
    pivots = np.diff(starts, append=len(order))
    sources, targets = sources[starts], targets[starts]
    forward, backward = joint / table.english_counts[sources], joint / table.english_counts[targets]
    is_kept = (
        (sources != targets)
        & (np.minimum(forward, backward) >= pruning.min_probability)
        & (pivots >= pruning.min_pivots)
    )
    columns = sources, targets, forward, backward, occurrences, pivots
    return map(PivotedPair, *(column[is_kept].tolist() for column in columns))
