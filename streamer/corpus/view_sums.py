"""Computes phrases' counts and sums through a view, which the accumulators know nothing of."""

from collections.abc import Iterable
from threading import Lock

import numpy as np
from cachetools import LRUCache

from storage.accumulators import Accumulators
from storage.excerpt import Excerpt
from storage.phrases import Phrases
from streamer.signatures.sums import Projector

_CACHED_FROM = 500  # A phrase with fewer occurrences in a segment is quicker to sum again.
_cache: LRUCache[tuple[str, int], Accumulators] = LRUCache(
    32 << 20, getsizeof=lambda row: row.sums.nbytes
)
_cache_lock = Lock()


def sum_excerpts(
    projector: Projector, excerpts: Iterable[Excerpt], phrases: Phrases
) -> Accumulators:
    total = Accumulators.zeros(len(phrases), projector.recipe.bits)
    fingerprints = phrases.fingerprints().tolist()
    for excerpt in excerpts:
        rows = Accumulators.zeros(len(phrases), projector.recipe.bits)
        with _cache_lock:
            cached = [_cache.get((excerpt.key, each)) for each in fingerprints]
        if len(missing := np.flatnonzero([row is None for row in cached])):
            rows[missing] = projector.total([excerpt], phrases[missing])
        for at, row in enumerate(cached):
            if row:
                rows[at : at + 1] = row
            elif rows.counts[at] >= _CACHED_FROM:
                with _cache_lock:
                    _cache[excerpt.key, fingerprints[at]] = rows[np.array([at])]
        total += rows
    return total
