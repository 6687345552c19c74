"""Computes a phrase's count and sums from its occurrences in segments."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from storage.accumulators import Accumulators
from storage.excerpt import Excerpt
from storage.occurrences import Occurrences
from storage.phrases import Phrases
from storage.segment import Ranges, Segment
from streamer.settings import Model
from streamer.signatures import ngram, syntax
from streamer.signatures.projection import make_pool
from streamer.signatures.recipe import Recipe

_ADD_CONTEXTS = {Model.NGRAM: ngram.add_contexts, Model.SYNTAX: syntax.add_contexts}


@dataclass(frozen=True)
class Projector:
    model: Model
    recipe: Recipe

    def add(self, rows: Accumulators, segment: Segment, ranges: Ranges) -> None:
        rows.counts[:] += ranges.counts
        pool = make_pool(self.recipe.seed, self.recipe.bits)
        _ADD_CONTEXTS[self.model](rows.sums, pool, segment, ranges)

    def total(self, segments: Iterable[Segment | Excerpt], phrases: Phrases) -> Accumulators:
        """Adds up each phrase's count and sums over the segments, as its accumulator would."""
        rows = Accumulators.zeros(len(phrases), self.recipe.bits)
        for segment in segments if len(phrases) else ():
            self.add(rows, *segment.search(phrases))
        return rows

    def total_of_text(self, found: Occurrences) -> Accumulators:
        """Does the same for the `ngram` model in one step, however many segments there are."""
        sums = np.zeros((len(found.lengths), self.recipe.bits), np.int64)
        ngram.add_occurrences(sums, make_pool(self.recipe.seed, self.recipe.bits), found)
        return Accumulators((found.ends - found.starts).sum(axis=0), sums)
