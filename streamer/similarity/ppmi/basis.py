"""Learns the space of `ppmi` vectors, by a truncated SVD of the commonest words' contexts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import blake2b
from itertools import chain
from typing import Any, Self

import numpy as np

from storage.arrays import Floats, Hashes, Ints, kernel, offsets_of
from storage.blocks import blocks_within
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.ppmi.contexts import Columns, Contexts, Weights
from streamer.similarity.ppmi.svd import (
    SparseColumns,
    combine_rows,
    left_singular_vectors,
)
from streamer.similarity.ppmi.vector_cache import UNIT, Rounded, VectorCache
from streamer.similarity.vector_codes import Quantized, add_scaled, encode_vectors, scale_to

_DIMENSIONS = 384
# At most this many occurrences of a phrase are read in one segment. With a third as many, the
# scores of words such as "of" depend on how the text is split into segments and stores.
_SAMPLE = 200_000
_FULLY_SAMPLED_TOKENS = 64_000_000  # The sample of a segment halves as a larger corpus doubles.
_CONTEXT_WORDS, _BASIS_WORDS = 30_000, 8_000
_BASIS_FLOOR, _FEWEST_BASIS_WORDS = 5, 500
_FREQUENCY_POWER = 0.15  # Frequent words have surer contexts, so they weigh a little more.
_BASIS_CONTEXTS = 2_000  # More contexts of each word would slow the SVD and add little.
_PHRASES_AT_ONCE, _OCCURRENCES_AT_ONCE = 256, 1 << 22
_CACHED_VECTORS, _CACHED_FOR_A_VIEW = 1 << 16, 1 << 11  # The former take up to 50 MB.
READY_WORDS = 3_000
"""A new basis comes with the vectors of this many words, which would cost a request the most."""


@dataclass(frozen=True)
class Basis:
    """Projects a phrase's weighted contexts to a dense vector."""

    tokens: int  # The stream had this many tokens when the basis was learned.
    contexts: Contexts
    components: Quantized  # Each context has a row, in 8 bits so that it is quick to read.
    scales: Floats  # A row of `components` times its scale gives the real values.
    center: Floats
    words: Hashes  # The basis was learned from the contexts of these words.
    word_counts: Ints
    word_vectors: Quantized  # Only their directions matter.
    forgets: int = 0  # The stream had forgotten text this many times.
    is_view: bool = False
    derived: dict[str, Any] = field(default_factory=dict)
    """Other models cache here what they compute from this basis, so that it expires with it."""

    @classmethod
    def learn(cls, corpus: Corpus) -> Self:
        words = Phrases.of_words(lookups.common_words(corpus, 2 * _CONTEXT_WORDS))
        counts = lookups.counts(corpus, words)
        order = np.argsort(-counts, kind="stable")[:_CONTEXT_WORDS]
        words, counts = words[order], counts[order]
        contexts = Contexts(words.words[:, 0].copy(), counts)
        size = min(_BASIS_WORDS, max(_FEWEST_BASIS_WORDS, np.count_nonzero(counts >= _BASIS_FLOOR)))
        chosen = np.flatnonzero(contexts.words != 0)[:size]  # Hash 0 is a sentence's edge.
        ready = chosen[:READY_WORDS]
        in_full = list(weigh_blocks(corpus, contexts, words[ready], counts[ready]))
        rest = chosen[READY_WORDS:]
        others = weigh_blocks(corpus, contexts, words[rest], counts[rest])
        blocks = [each.strongest(_BASIS_CONTEXTS) for each in chain(in_full, others)]
        tokens, forgets = corpus.totals.tokens_ever, corpus.totals.forgets
        if not any(len(block.values) for block in blocks):
            nothing = np.zeros((len(contexts), 1), np.int8)
            return cls(
                tokens,
                contexts,
                nothing,
                np.zeros(len(contexts), np.float32),
                np.zeros(1, np.float32),
                contexts.words[:0],
                counts[:0],
                np.zeros((0, 1), np.int8),
                forgets,
            )
        matrix = _by_column(blocks, len(contexts))
        emphasis = (np.minimum(counts[chosen], 100_000) ** _FREQUENCY_POWER).astype(np.float32)
        left, singular = left_singular_vectors(
            matrix, contexts.words[chosen], emphasis, _DIMENSIONS
        )
        # A.T @ mixture is the right singular vectors, over the roots of the singular values.
        mixture = emphasis[:, None] * left / singular**1.5
        mean_row = np.full((matrix.height, 1), 1 / matrix.height, np.float32)
        center = matrix.gram_times(mean_row).ravel() @ mixture
        components, scales = matrix.quantized_transpose_times(mixture)
        projected = (left * singular**0.5 / emphasis[:, None] - center).astype(np.float32)
        basis = cls(
            tokens,
            contexts,
            components,
            scales,
            center,
            contexts.words[chosen],
            counts[chosen],
            encode_vectors(projected).view(np.int8),
            forgets,
        )
        vectors = basis._projected(in_full, len(ready))
        basis.cache.vectors(corpus, words[ready], counts[ready], lambda *_: vectors)
        return basis

    @property
    def name(self) -> str:
        """Tells this basis from any that was learned from other text."""
        return blake2b(self.center.tobytes(), digest_size=6).hexdigest()

    @cached_property
    def cache(self) -> VectorCache:
        return VectorCache(
            len(self.center), _CACHED_FOR_A_VIEW if self.is_view else _CACHED_VECTORS
        )

    def for_view(self, corpus: Corpus) -> Self:
        """Keeps the space, but weighs each context against how common it is in this corpus.

        Against the whole stream, all of a view's words would look alike for sharing its topics.
        """
        counts = lookups.word_counts(corpus, self.contexts.words).clip(1)
        return replace(self, contexts=self.contexts.with_counts(counts), is_view=True)

    def vectors(self, corpus: Corpus, phrases: Phrases, counts: Ints | None = None) -> Floats:
        """Projects each phrase's contexts to a unit vector, or to zeros if it has none."""
        counts = lookups.counts(corpus, phrases) if counts is None else counts
        vectors = self.rounded_vectors(corpus, phrases, counts).astype(np.float32)
        vectors /= UNIT
        return vectors

    def rounded_vectors(self, corpus: Corpus, phrases: Phrases, counts: Ints) -> Rounded:
        return self.cache.vectors(corpus, phrases, counts, partial(self._computed, corpus))

    def _computed(self, corpus: Corpus, phrases: Phrases, counts: Ints) -> Rounded:
        return self._projected(weigh_blocks(corpus, self.contexts, phrases, counts), len(phrases))

    def _projected(self, blocks: Iterable[Weights], phrase_count: int) -> Rounded:
        vectors, done = np.zeros((phrase_count, len(self.center)), np.int16), 0
        for block in blocks:
            weights = block.offsets, block.columns, block.values
            _project(vectors[done:], *weights, self.components, self.scales, self.center)
            done += len(block.offsets) - 1
        return vectors


def weigh_blocks(
    corpus: Corpus, contexts: Contexts, phrases: Phrases, counts: Ints
) -> Iterator[Weights]:
    """Weighs few frequent phrases at once, since each segment lists its own contexts for each."""
    least, most = _OCCURRENCES_AT_ONCE // _PHRASES_AT_ONCE, _OCCURRENCES_AT_ONCE // 2
    sizes = [min(max(count, least), most) for count in counts.tolist()]
    for rows in blocks_within(range(len(phrases)), _OCCURRENCES_AT_ONCE, sizes.__getitem__):
        yield weigh(corpus, contexts, phrases[rows[0] : rows[-1] + 1])


def weigh(corpus: Corpus, contexts: Contexts, phrases: Phrases) -> Weights:
    sample = _SAMPLE >> (corpus.tokens // _FULLY_SAMPLED_TOKENS).bit_length()
    return contexts.weigh(lookups.contexts(corpus, phrases, sample), len(phrases))


def _by_column(blocks: list[Weights], width: int) -> SparseColumns:
    from scipy.sparse import csr_array

    values = np.concatenate([block.values for block in blocks])
    columns = np.concatenate([block.columns for block in blocks])
    offsets = offsets_of(np.concatenate([np.diff(block.offsets) for block in blocks]))
    height = len(offsets) - 1
    matrix = csr_array((values, columns, offsets.astype(np.int32)), shape=(height, width)).tocsc()
    return SparseColumns(height, matrix.indptr.astype(np.int64), matrix.indices, matrix.data)


@kernel
def _project(
    rows: Rounded,
    offsets: Ints,
    columns: Columns,
    values: Floats,
    components: Quantized,
    scales: Floats,
    center: Floats,
) -> None:
    vector = np.empty_like(center)
    for phrase in range(len(offsets) - 1):
        chosen = slice(offsets[phrase], offsets[phrase + 1])
        combine_rows(vector, components, columns[chosen], values[chosen] * scales[columns[chosen]])
        if vector.any():
            add_scaled(vector, center, -1)
            scale_to(vector, UNIT)
            for dimension in range(len(vector)):
                rows[phrase, dimension] = np.rint(vector[dimension])
