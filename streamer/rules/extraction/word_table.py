"""Estimates word translation probabilities, from which Koehn's lexical weights are computed."""

import math
from collections.abc import Sequence

import numpy as np

from streamer.rules.extraction.parallel_corpus import ParallelCorpus


class WordTable:
    """Holds p(word | the word it is linked to) and p(word | no link) for one language's words."""

    def __init__(self, corpus: ParallelCorpus, *, of_english: bool) -> None:
        step = 1 if of_english else -1
        own, other = (corpus.english, corpus.foreign)[::step]
        ends = corpus.links.values[:, ::step]
        per_sentence = np.diff(corpus.links.offsets)
        own_places = np.repeat(own.offsets[:-1], per_sentence) + ends[:, 0]
        givens = other.values[np.repeat(other.offsets[:-1], per_sentence) + ends[:, 1]]
        keys = givens.astype(np.int64) << 32 | own.values[own_places]
        pairs, counts = np.unique(keys, return_counts=True)
        linked = counts / np.bincount(givens)[pairs >> 32]
        self._linked = dict(zip(pairs.tolist(), linked.tolist(), strict=True))
        unlinked = np.delete(own.values, own_places)
        self._unlinked = (np.bincount(unlinked) / max(len(unlinked), 1)).tolist()

    def cost(self, word: int, linked_to: Sequence[int]) -> float:
        """Returns the negative log of a word's mean probability, given each word linked to it."""
        if not linked_to:
            return -math.log(self._unlinked[word])
        total = sum([self._linked[given << 32 | word] for given in linked_to])
        return -math.log(total / len(linked_to))
