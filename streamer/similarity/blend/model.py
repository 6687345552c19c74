"""Scores a pair from 0 to 1, by a logistic function of pretrained and live signals."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from storage.arrays import Bytes, Floats, Hashes, Ints, kernel, leaf_kernel
from streamer.models.encoder import PhraseEncoder
from streamer.settings import Model
from streamer.similarity.blend.own_use import OwnUseTest
from streamer.similarity.blend.profiles import OUTLINE, OUTLINES, WORDS, Profiles, fill_outlines
from streamer.similarity.blend.scoring import score, shipped_weights
from streamer.similarity.blend.shortlisting import shortlist
from streamer.similarity.blend.signals import Signals, compare
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.blend.wording import WORD, words_of
from streamer.similarity.encodings import Encodings
from streamer.similarity.index import Index
from streamer.similarity.lsh import LshModel
from streamer.similarity.ppmi.model import PpmiModel
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.search import Search, Shortlist
from streamer.similarity.selection import best_of_each
from streamer.similarity.vector_codes import (
    NO_EVIDENCE,
    Quantized,
    cosine,
    encode_vectors,
    normalized,
)
from streamer.text.tokens import Phrase

_DECIMALS = 4
_LEAST_LIVE_SHARE = 0.2
_NO_WORDS = np.zeros(0, np.uint64)

# For ten neighbours, a search compares this many rows' vectors, and scores this many in full.
# The vectors tell less of the score unless the query is one content word.
_EFFORT_FOR_A_WORD, _EFFORT_FOR_A_PHRASE = (350, 60), (3_500, 900)
_EFFORT_POWER = 0.5  # Four times as many neighbours take twice the effort.
_ENCODED_PER_NEIGHBOR = 12


class Side(NamedTuple):
    """Names one phrase of each of some pairs, by its row among some profiles."""

    profiles: Profiles
    rows: Ints
    phrase_at: Callable[[int], Phrase]

    def only(self, places: Ints) -> "Side":
        return Side(self.profiles, self.rows[places], self.phrase_at)


class BlendModel:
    def __init__(
        self,
        ngram: LshModel,
        ppmi: PpmiModel,
        encoder: Callable[[], PhraseEncoder],
        encodings: Callable[[], Encodings],
    ) -> None:
        self._ngram, self._ppmi, self._encoder, self._encodings = ngram, ppmi, encoder, encodings
        self.known = shipped_word_vectors()

    def similarities(self, pairs: PairTable) -> Similarities:
        first, second = self.sides(pairs)
        scores = self._scores(self.signals(first, second), first, second)
        scores[pairs.firsts == pairs.seconds] = 1
        return scores

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        """Joins the pretrained vector to the live one, which grows with the words' `own_use`."""
        pretrained, live = self.known.of_phrases(phrases), self._ppmi.vectors_of(phrases)
        share = np.maximum(self.profiles(phrases).outlines["own_use"], _LEAST_LIVE_SHARE)[:, None]
        return normalized(np.hstack([np.sqrt(1 - share) * pretrained, np.sqrt(share) * live]))

    @property
    def space(self) -> str:
        return f"{Model.BLEND}-{self._ppmi.basis.name}"

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.known.of_phrases(phrases))

    def profiles(self, phrases: Sequence[Phrase]) -> Profiles:
        words, composed = words_of(phrases, self.known), self._ppmi.composition(phrases)
        basis, signatures = self._ppmi.basis, self._ngram.signatures(phrases)
        if "own use" not in basis.derived:
            basis.derived["own use"] = OwnUseTest.fit(basis, self.known)
        basis.derived["own use"].fill(words, composed)
        profiles = Profiles(
            words,
            np.zeros(len(phrases), OUTLINE),
            self.codes(phrases).view(np.int8),
            encode_vectors(composed.vectors).view(np.int8),
            signatures.bits.view(np.uint64),
        )
        fill_outlines(profiles, signatures.counts, self.known.idiom_rows(phrases))
        return profiles

    def shortlist(self, search: Search, k: int) -> Shortlist:
        """Scores the most promising rows by their profiles, which may lag behind the stream."""
        index, offer, listed = search.index, search.offer, _profiles_in(search.index)
        if search.rows is None:
            asked = np.arange(len(search.phrases))
            first = Side(self.profiles(search.phrases), asked, search.phrases.__getitem__)
        else:
            first = Side(listed, search.rows, index.phrase)
        spare = 3 * (k + 4) if index.is_rough_for(search.corpus) else k + k // 4 + 4
        effort = _EFFORT_FOR_A_WORD if search.are_content_words else _EFFORT_FOR_A_PHRASE
        reach, size = (round(each * ((spare + 4) / 20) ** _EFFORT_POWER) for each in effort)
        size = max(size, 2 * spare)
        owners, rows = shortlist(
            first.profiles,
            first.rows,
            listed,
            offer.outlined,
            search.unfiltered,
            max(reach, 4 * size),
            size,
        )
        first, second = first.only(owners), Side(listed, rows, index.phrase)
        signals = self.signals(first, second)
        if not self._encodings().has_any:  # Only the best are worth running the encoder for.
            best = best_of_each(
                owners, rows, score(signals, shipped_weights()), _ENCODED_PER_NEIGHBOR * spare
            )
            owners, rows, signals = owners[best], rows[best], signals.take(best)
            first, second = first.only(best), second.only(best)
        scores = self._scores(signals, first, second)
        are_current = index.are_current(rows, search.corpus)
        best = best_of_each(owners, rows, scores, k if are_current.all() else spare)
        return Shortlist(owners[best], rows[best], np.where(are_current, scores, np.nan)[best])

    def sides(self, pairs: PairTable) -> tuple[Side, Side]:
        profiles, phrase_at = self.profiles(pairs.phrases), pairs.phrases.__getitem__
        return Side(profiles, pairs.firsts, phrase_at), Side(profiles, pairs.seconds, phrase_at)

    def signals(self, first: Side, second: Side) -> Signals:
        sides = *first[:2], *second[:2]
        words = self._encoder().words if _has_new_word(*sides) else _NO_WORDS
        return compare(*sides, self.known.codes, self.known.scales, words)

    def encode(self, signals: Signals, places: Ints, first: Side, second: Side) -> None:
        """Fills in the encoder's signals for the pairs at these places."""
        first, second = first.only(places), second.only(places)
        _add_encodings(signals, places, self._encoded(first), self._encoded(second))

    def _encoded(self, side: Side) -> Quantized:
        fingerprints: Hashes = side.profiles.outlines["fingerprint"][side.rows]
        return self._encodings().codes_of(
            fingerprints, lambda place: side.phrase_at(side.rows[place]), self._encoder
        )

    def _scores(self, signals: Signals, first: Side, second: Side) -> Similarities:
        scores = score(signals, shipped_weights())
        if len(places := signals["needs_encoder"].nonzero()[0]):
            self.encode(signals, places, first, second)
            scores = score(signals, shipped_weights())
        return scores.round(_DECIMALS)


def _profiles_in(index: Index) -> Profiles:
    codes = index.codes
    return Profiles(
        codes[WORDS].view(WORD),
        codes[OUTLINES].view(OUTLINE).ravel(),
        codes[Model.BLEND].view(np.int8),
        codes[Model.PPMI].view(np.int8),
        codes[Model.NGRAM].view(np.uint64),
    )


@leaf_kernel
def _has_new_word(ours: Profiles, firsts: Ints, theirs: Profiles, seconds: Ints) -> bool:
    """Whether the stream has given a meaning to any word that has no pretrained vector."""
    for profiles, rows in ((ours, firsts), (theirs, seconds)):
        for row in rows:
            for word in profiles.words[row]:
                if word["own_use"] and word["row"] < 0:
                    return True
    return False


@kernel
def _add_encodings(signals: Signals, places: Ints, firsts: Quantized, seconds: Quantized) -> None:
    for pair, place in enumerate(places):
        signal, found = signals[place], cosine(firsts[pair], seconds[pair])
        signal["encoder"], signal["is_encoded"] = found if found > NO_EVIDENCE else 0, True
        signal["encoder_alone"] = signal["encoder"] * (1 - signal["comparable"])
