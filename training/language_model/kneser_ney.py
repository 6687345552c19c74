"""Estimates a small Kneser-Ney trigram model."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from storage.arrays import Ints
from streamer.errors import InputError
from streamer.models.language_model.backoff import (
    END,
    START,
    UNKNOWN,
    BackoffModel,
    Floats,
    NgramTable,
)
from streamer.text.tokens import Phrase

_DISCOUNT = 0.8
_START, _END, _UNKNOWN = range(3)


def train_language_model(sentences: Iterable[Phrase], min_count: int = 2) -> BackoffModel:
    """Keeps the n-grams seen `min_count` times; the rest hand their counts to shorter ones."""
    words, text, rare_words = _encode(sentences, min_count)
    size = len(words)
    pairs = text[:-1] * size + text[1:]
    bigrams, bigram_counts = np.unique(pairs[text[:-1] != _END], return_counts=True)
    inside = (text[:-2] != _END) & (text[1:-1] != _END)
    trigrams, counts = np.unique((pairs[:-1] * size + text[2:])[inside], return_counts=True)
    prefixes = np.searchsorted(bigrams, trigrams // size)
    suffixes = np.searchsorted(bigrams, trigrams % size**2)
    kept, kept_bigrams = counts >= min_count, bigram_counts >= min_count
    if not kept.any():
        raise InputError(f"Too little text: no three tokens occur together {min_count} times.")

    # Kneser-Ney: a longer n-gram that is in the model counts once toward the shorter one.
    middle = bigram_counts - np.bincount(suffixes[kept], counts[kept] - 1, len(bigrams))
    lowest = 1 + np.bincount(bigrams % size, np.where(kept_bigrams, 1, middle), size)
    p1 = lowest / lowest.sum()
    p2, left1 = _interpolate(middle, bigrams // size, size, kept_bigrams, p1[bigrams % size])
    p3, left2 = _interpolate(counts, prefixes, len(bigrams), kept, p2[suffixes])

    def table(keys: Ints, probabilities: Floats, left: Floats) -> NgramTable:
        # The unknown word's probability is that of any one rare word, not of them all.
        shares = np.where(keys % size == _UNKNOWN, max(rare_words, 1), 1)
        return NgramTable(keys, np.log(probabilities / shares), np.log(left))

    prefix_rows = np.cumsum(kept_bigrams)[prefixes] - 1
    tables = [
        table(np.arange(size), p1, left1),
        table(bigrams[kept_bigrams], p2[kept_bigrams], left2[kept_bigrams]),
        table((prefix_rows * size + trigrams % size)[kept], p3[kept], np.ones(kept.sum())),
    ]
    return BackoffModel(words, tables)


def _interpolate(
    counts: Ints | Floats, contexts: Ints, context_count: int, kept: np.ndarray, lower: Floats
) -> tuple[Floats, Floats]:
    """Returns each n-gram's probability, and the mass that each context leaves to shorter ones."""
    totals = np.bincount(contexts, counts, context_count)
    own = np.where(kept, counts - _DISCOUNT, 0) / totals[contexts]
    left = np.ones(context_count) - np.bincount(contexts, own, context_count)
    return own + left[contexts] * lower, left


def _encode(sentences: Iterable[Phrase], min_count: int) -> tuple[list[str], Ints, int]:
    """Returns the vocabulary, commonest first, the text as ids, and the number of rare words."""
    ids: dict[str, int] = defaultdict(count(3).__next__, {START: 0, END: 1, UNKNOWN: 2})
    stream = array("q")
    for sentence in sentences:
        stream.extend([_START, *map(ids.__getitem__, sentence), _END])
    text = np.array(stream, np.int64)
    counts = np.bincount(text, minlength=3)
    counts[:3] = len(text) + 2 * min_count
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= 2 * min_count)]
    renumbered = np.full(len(counts), _UNKNOWN)
    renumbered[order] = np.arange(len(order))
    words = list(ids)
    return [words[index] for index in order], renumbered[text], len(words) - len(order)
