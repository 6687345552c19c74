"""Matches each word of a phrase with the most similar word of another, by pretrained vectors."""

import numpy as np

from storage.arrays import Floats, Ints, inline_kernel, kernel
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.blend.wording import Tokens, TokenTable
from streamer.similarity.protocol import Similarities

_MATCH = np.dtype(
    [
        ("less_matched", np.float64),  # This is the mean match of the words of one side,
        ("more_matched", np.float64),  # and this that of the other's.
        ("last_words", np.float64),
        ("base_vectors", np.float64),
        ("function_words", np.float64),
    ]
)


def matching_signals(table: TokenTable, pairs: int, known: WordVectors) -> dict[str, Similarities]:
    """Compares the table's first `pairs` phrases with the next as many."""
    matches = np.zeros(pairs, _MATCH)
    _match(matches, table.tokens, table.offsets, known.vectors)
    return {name: matches[name] for name in _MATCH.names or ()}


@kernel
def _match(matches: Tokens, tokens: Tokens, offsets: Ints, vectors: Floats) -> None:
    best, sums = np.empty(len(tokens)), np.empty((2, vectors.shape[1]), np.float32)
    means = np.empty(2)
    for pair, match in enumerate(matches):
        other = len(matches) + pair
        best[offsets[pair] : offsets[pair + 1]] = best[offsets[other] : offsets[other + 1]] = -1
        for first in range(offsets[pair], offsets[pair + 1]):
            for second in range(offsets[other], offsets[other + 1]):
                likeness = _likeness(tokens, first, second, vectors)
                best[first], best[second] = max(best[first], likeness), max(best[second], likeness)
                match["last_words"] = likeness
        sums[:], function_words, length = 0, 0, 0
        for side, phrase in enumerate((pair, other)):
            matched = weights = 0.0
            for at in range(offsets[phrase], offsets[phrase + 1]):
                weight, row = tokens[at]["weight"], tokens[at]["base_row"]
                matched, weights = matched + weight * best[at], weights + weight
                function_words, length = function_words + tokens[at]["is_function_word"], length + 1
                for dimension in range(vectors.shape[1] if row >= 0 else 0):
                    sums[side, dimension] += weight * vectors[row, dimension]
            means[side] = matched / weights
        match["less_matched"], match["more_matched"] = means.min(), means.max()
        match["function_words"] = function_words / length
        lengths = np.sqrt(_dot(sums, 0, 0) * _dot(sums, 1, 1))
        match["base_vectors"] = _dot(sums, 0, 1) / max(lengths, 1e-12)


@inline_kernel
def _likeness(tokens: Tokens, first: int, second: int, vectors: Floats) -> float:
    if tokens[first]["hash"] == tokens[second]["hash"]:
        return 1.0
    row, other_row = tokens[first]["base_row"], tokens[second]["base_row"]
    return _dot(vectors, row, other_row) if min(row, other_row) >= 0 else 0.0


@inline_kernel
def _dot(vectors: Floats, first: int, second: int) -> float:
    total = np.float32(0)
    for dimension in range(vectors.shape[1]):
        total += vectors[first, dimension] * vectors[second, dimension]
    return float(total)
