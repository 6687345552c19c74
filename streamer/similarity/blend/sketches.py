"""Describes the index's phrases in a few numbers each, so that hundreds are scored in one step.

A sketch cannot show opposites, initials, or an idiom among the words that differ. So a score from
sketches only chooses the phrases that are then scored in full.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from storage.arrays import Floats, Mask, offsets_of
from storage.phrases import MAX_PHRASE_TOKENS
from streamer.similarity.blend.matching import matching_signals
from streamer.similarity.blend.signals import Prior, word_signals
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.blend.wording import TOKEN, Tokens, TokenTable, Wording

SKETCHES = "sketches"
"""The index keeps sketches under this name, beside the models' codes."""

SKETCH = np.dtype(
    [
        ("tokens", TOKEN, MAX_PHRASE_TOKENS),  # A hash of 0 marks the padding.
        ("own_uses", np.float32, MAX_PHRASE_TOKENS),
        ("negations", np.uint8),
        ("has_number", np.bool_),
        ("has_entry", np.bool_),
    ],
    align=True,
)
Sketches = NDArray[np.void]


def sketches_of(wordings: Sequence[Wording], own_uses: Mapping[str, float]) -> Sketches:
    sketches, table = np.zeros(len(wordings), SKETCH), TokenTable.of(wordings)
    used = np.arange(MAX_PHRASE_TOKENS) < np.diff(table.offsets)[:, None]
    sketches["tokens"][used] = table.tokens
    sketches["own_uses"][used] = [own_uses[word] for each in wordings for word in each.phrase]
    sketches["negations"] = [each.negations for each in wordings]
    sketches["has_number"] = [bool(each.numbers) for each in wordings]
    sketches["has_entry"] = [each.has_entry for each in wordings]
    return sketches


class SketchedPairs:
    """Pairs one query with each of some sketches."""

    def __init__(self, query: Wording, sketches: Sketches) -> None:
        self._query, self._sketches = query, sketches
        self._asked, self._others = np.frombuffer(query.tokens, TOKEN), sketches["tokens"]
        hashes = self._others["hash"]
        same = hashes[:, :, None] == self._asked["hash"]
        self._used = hashes != 0
        self._only_asked, self._only_other = ~same.any(axis=1), ~same.any(axis=2) & self._used

    def stream_shares(self, own_uses: Floats) -> Floats:
        """Takes the query's words' `own_use`, and gives the highest of the words that differ."""
        others = self._sketches["own_uses"] * self._only_other
        shares: Floats = np.maximum((own_uses * self._only_asked).max(axis=1), others.max(axis=1))
        return shares

    def prior(self, cosines: Floats, texts: Sequence[bytes], known: WordVectors) -> Prior:
        query, sketches, size = self._query, self._sketches, len(self._sketches)
        spelling = cdist([query.text.encode()], texts, scorer=Indel.normalized_similarity)[0]
        shared = len(self._asked) - self._only_asked.sum(axis=1)
        lengths, differing = self._used.sum(axis=1), cosines.astype(np.float64)
        if len(rows := np.flatnonzero(shared)):
            own = _sums(np.tile(self._asked["row"], (len(rows), 1)), self._only_asked[rows], known)
            other = _sums(self._others["row"][rows], self._only_other[rows], known)
            differing[rows] = np.vecdot(own, other)
        signals = word_signals(cosines.astype(np.float64), spelling) | {
            "differing_vectors": differing,
            "comparable": differing != 0,
            "initials": np.zeros(size),
            "shared_words": shared / (lengths + len(self._asked) - shared),
            "negation_differs": sketches["negations"] != query.negations,
            "number_differs": sketches["has_number"] | bool(query.numbers),
        }
        table = TokenTable(
            np.frombuffer(query.tokens * size + self._others[self._used].tobytes(), TOKEN),
            offsets_of(np.concatenate([np.full(size, len(self._asked)), lengths])),
            idiom_rows=lengths[:0],
        )
        substitutions = (shared > 0) & ~(sketches["has_entry"] | query.has_entry)
        substitutions &= _is_content(self._asked, self._only_asked)
        substitutions &= _is_content(self._others, self._only_other)
        never = np.zeros(size, bool)
        return Prior(
            pairs=[],
            differing=[],
            signals=signals | matching_signals(table, size, known),
            differing_signals=word_signals(differing, spelling),
            are_entries=sketches["has_entry"] & query.has_entry,
            need_encoder=never,
            are_opaque=never,
            are_opposed=never,
            are_substitutions=substitutions,
        )


def _sums(rows: NDArray[np.int32], chosen: Mask, known: WordVectors) -> Floats:
    return known.sums(rows[chosen], offsets_of(chosen.sum(axis=1)), np.full(len(rows), -1))


def _is_content(tokens: Tokens, chosen: Mask) -> Mask:
    are_known = ~(chosen & (tokens["row"] < 0)).any(axis=1)
    content: Mask = are_known & (chosen & ~tokens["is_function_word"]).any(axis=1)
    return content
