"""Tells whole terms from fragments, by how the stream uses them.

A term has a whole shape, is cohesive inside, and is free at both edges. "wholly" is no term where
a large store nearly always has "owned" after it.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from storage.arrays import Hashes, Mask
from storage.blocks import blocks
from storage.phrases import Phrases, hash_words
from streamer.corpus import lookups
from streamer.corpus.contexts import LEFT, RIGHT, ContextCounts
from streamer.corpus.corpus import Corpus
from streamer.similarity.shapes import Shape, shape_of
from streamer.text.tokens import EDGE, Phrase
from streamer.text.word_classes import function_words

_PUNCTUATION = ".,;:!?()\"'"
_EDGE_SAMPLE = 64
_BOUND_SHARE = 0.6  # A phrase is bound to a word that is beside it more often than this.
_SMALL_STORE = 100_000  # In fewer tokens, a word may be bound only for lack of other text.
_LEAST_GLUE = 1e-4
_GLUE_OF_PARTS = 0.25  # A term has at least this share of the glue of its tightest part.


def are_terms(corpus: Corpus, phrases: Sequence[Phrase]) -> Mask:
    whole = np.array([shape_of(phrase) is not Shape.BROKEN for phrase in phrases], bool)
    is_small = corpus.tokens < _SMALL_STORE
    tested = np.array([len(phrase) > 1 or not is_small for phrase in phrases], bool)
    for test in (are_cohesive, are_free):
        for rows in blocks(np.flatnonzero(whole & tested).tolist()):
            whole[rows] = test(corpus, [phrases[row] for row in rows])
    return whole


def are_free(corpus: Corpus, phrases: Sequence[Phrase]) -> Mask:
    """Whether no content word stands beside most of a phrase's occurrences, on either side."""
    free = np.ones(len(phrases), bool)
    counted = ContextCounts.concatenate(lookups.contexts(corpus, Phrases.of(phrases), _EDGE_SAMPLE))
    occurrences = np.bincount(counted.owners, counted.occurrences, len(phrases))
    owners = np.repeat(counted.owners, np.diff(counted.offsets))
    for side in (LEFT, RIGHT):
        rows = np.flatnonzero(counted.counts[:, side])
        rows = rows[~np.isin(counted.words[rows], _free_neighbors())]
        keys = counted.words[rows] + owners[rows].astype(np.uint64)
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        counts, phrase_rows = np.bincount(groups, counted.counts[rows, side]), owners[rows[firsts]]
        free[phrase_rows[counts > _BOUND_SHARE * occurrences[phrase_rows]]] = False
    return free


@cache
def _free_neighbors() -> Hashes:
    """Lists the tokens that bind no phrase. "n't" does bind, since it leaves "ca" and "wo"."""
    return hash_words([EDGE, *set(function_words()) - {"n't"}, *_PUNCTUATION])


def are_cohesive(corpus: Corpus, phrases: Sequence[Phrase]) -> Mask:
    """Whether a phrase holds together, and is more than a tighter phrase with a word added."""
    counts = _counts_of_parts(corpus, phrases)

    def is_cohesive(phrase: Phrase) -> bool:
        parts = [phrase[1:], phrase[:-1]] if len(phrase) > 2 and "-" not in phrase else []
        least = max([_LEAST_GLUE, *(_GLUE_OF_PARTS * _glue(part, counts) for part in parts)])
        return _glue(phrase, counts) >= least

    return np.array([len(phrase) == 1 or is_cohesive(phrase) for phrase in phrases], bool)


def glues(corpus: Corpus, phrases: Sequence[Phrase]) -> list[float]:
    counts = _counts_of_parts(corpus, phrases)
    return [_glue(phrase, counts) for phrase in phrases]


def _glue(phrase: Phrase, counts: Mapping[Phrase, int]) -> float:
    """Measures how well a phrase's two parts predict each other, at its weakest split."""
    joints = (counts[phrase[:at]] * counts[phrase[at:]] for at in range(1, len(phrase)))
    return counts[phrase] ** 2 / max(1, *joints)


def _counts_of_parts(corpus: Corpus, phrases: Sequence[Phrase]) -> dict[Phrase, int]:
    parts = list(
        {
            phrase[start:end]
            for phrase in phrases
            for end in range(len(phrase) + 1)
            for start in range(end)
        }
    )
    return dict(zip(parts, corpus.counts(parts), strict=True))
