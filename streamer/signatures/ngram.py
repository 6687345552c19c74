"""Implements the paper's n-gram model, whose features are the words just around a phrase."""

import numpy as np

from storage.arrays import AHEAD, Hashes, Ids, Ints, kernel, mix, prefetch
from storage.occurrences import Occurrences, SortedTexts
from storage.phrases import MAX_PHRASE_TOKENS, hash_words
from storage.segment import Ranges, Segment
from streamer.signatures.projection import Pool, add_feature, add_features

LEFT, RIGHT = hash_words(["left", "right"])
_OCCURRENCES_AT_ONCE = 1 << 16


def add_contexts(sums: Ints, pool: Pool, segment: Segment, ranges: Ranges) -> None:
    text = segment.tokens, segment.positions, segment.lexicon.hashes
    _add_contexts(sums, pool, *text, ranges.starts, ranges.ends, ranges.lengths)


def add_occurrences(sums: Ints, pool: Pool, found: Occurrences) -> None:
    _add_occurrences(sums, pool, found.texts, found.starts, found.ends, found.lengths)


@kernel
def _add_occurrences(
    sums: Ints, pool: Pool, texts: SortedTexts, starts: Ints, ends: Ints, lengths: Ints
) -> None:
    for row, (tokens, positions, _, hashes) in enumerate(texts):
        _add_contexts(sums, pool, tokens, positions, hashes, starts[row], ends[row], lengths)


@kernel
def _add_contexts(
    sums: Ints,
    pool: Pool,
    tokens: Ids,
    positions: Ids,
    hashes: Hashes,
    starts: Ints,
    ends: Ints,
    lengths: Ints,
) -> None:
    most = min((ends - starts).max() if len(starts) else 0, _OCCURRENCES_AT_ONCE)
    left, right, counts = np.empty((3, most + 1), np.uint32)
    keys, last = np.empty(most, np.uint64), len(positions) - 1
    rows = np.zeros(2 << int(np.log2(min(8 * most, len(hashes)) + 1)), np.uint32)
    for phrase in range(len(starts)):
        for first in range(starts[phrase], ends[phrase], _OCCURRENCES_AT_ONCE):
            size = min(ends[phrase] - first, _OCCURRENCES_AT_ONCE)
            for at in range(size):
                later = positions[min(first + at + AHEAD, last)]
                prefetch(tokens, later - 1)
                prefetch(tokens, later + MAX_PHRASE_TOKENS)
                position = positions[first + at]
                left[at], right[at] = tokens[position - 1], tokens[position + lengths[phrase]]
            for side, words in ((LEFT, left), (RIGHT, right)):
                distinct = _tally(words, size, rows, counts)
                for at in range(distinct):
                    keys[at] = mix(side, hashes[words[at]])
                add_features(sums[phrase], pool, keys[:distinct], counts)


@kernel
def _tally(words: Ids, size: int, rows: Ids, counts: Ids) -> int:
    """Moves the distinct words to the front, counts each, and returns how many there are.

    `rows` is a hash table that is never cleared. A word that loses its slot is listed again.
    """
    mask, distinct = np.uint32(len(rows) - 1), np.uint32(0)
    for at in range(size):
        word = words[at]
        row = rows[word & mask]
        is_new = (row >= distinct) | (words[row] != word)
        row = distinct if is_new else row
        rows[word & mask], words[distinct], counts[distinct] = row, word, 0
        counts[row] += 1
        distinct = np.uint32(distinct + is_new)
    return int(distinct)


@kernel
def add_counted(
    sums: Ints, pool: Pool, rows: Ints, sides: Hashes, words: Hashes, counts: Ints
) -> None:
    """Adds neighbouring words to phrases' sums from ready-made counts instead of from text."""
    for at, row in enumerate(rows):
        add_feature(sums[row], pool, mix(sides[at], words[at]), counts[at])
