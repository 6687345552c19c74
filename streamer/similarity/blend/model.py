"""Scores a pair from 0 to 1, by a logistic function of pretrained and live signals."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, compress
from pathlib import Path

import numpy as np

from storage.arrays import Bytes, Floats, Ints
from storage.phrases import Phrases
from streamer.corpus.corpus import Corpus
from streamer.models.encoder import PhraseEncoder
from streamer.settings import Model
from streamer.similarity.blend import signals
from streamer.similarity.blend.own_use import OwnUseTest
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.lsh import LshModel
from streamer.similarity.ppmi.model import PpmiModel
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.vector_codes import cosine_distances, encode_vectors
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase

SHIPPED_BLEND_WEIGHTS = Path(__file__).with_name("weights.json")

_DECIMALS = 4
_LIVE_POWER = 0.7  # A `ppmi` cosine to this power is on the same scale as a `blend` score.
_SUBSTITUTION_POWER = 0.5  # Shared words can lift the score of the others to its square root.


class BlendModel:
    shortlists: Mapping[Model, int] = {Model.PPMI: 10, Model.BLEND: 10}

    def __init__(
        self, corpus: Corpus, ngram: LshModel, ppmi: PpmiModel, encoder: Callable[[], PhraseEncoder]
    ) -> None:
        self._corpus, self._ngram, self._ppmi, self._encoder = corpus, ngram, ppmi, encoder
        self.known = shipped_word_vectors()

    def similarities(self, pairs: PairTable) -> Similarities:
        live = self._ppmi.similarities(pairs)
        listed, scores = _listed(pairs), np.zeros(len(live))
        for kind, rows, found in self.signals(pairs, live):
            scores[rows] = _weigh(kind, found)
            if kind == "phrases":
                scores[rows] = scores[rows].clip(max=self._ceilings([listed[row] for row in rows]))
        live_scores = np.nan_to_num(live).clip(0) ** _LIVE_POWER
        own = self._stream_shares(listed, live_scores) * ~np.isnan(live)
        mixed = (1 - own) * scores + own * live_scores
        # Initials keep their prior, since their contexts often differ from the full name's.
        abbreviated = list(map(signals.is_abbreviation, listed))
        scores = np.where(abbreviated, np.maximum(scores, mixed), mixed)
        return np.where(pairs.firsts == pairs.seconds, 1, scores.round(_DECIMALS).clip(max=0.99))

    def signals(
        self, pairs: PairTable, ppmi: Similarities
    ) -> Iterator[tuple[str, Ints, signals.Signals]]:
        """Yields each kind of pair, `words` or `phrases`, with its rows and their signals."""
        listed = _listed(pairs)
        live = signals.live_signals(listed, self._corpus, ppmi, self._ngram.similarities(pairs))
        are_words = np.array([signals.are_known_words(pair, self.known) for pair in listed])
        for kind, chosen in [("words", are_words), ("phrases", ~are_words)]:
            if some := list(compress(listed, chosen)):
                prior = signals.word_signals(some, self.known)
                if kind == "phrases":
                    prior |= signals.phrase_signals(some, self.known, self._encoder())
                found = prior | {name: values[chosen] for name, values in live.items()}
                found["ppmi_and_vectors"] = found["ppmi"] * found["vectors"]
                yield kind, np.flatnonzero(chosen), found

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.known.of_phrases(phrases))

    def distances(self, codes: Bytes, code: Bytes) -> Floats:
        return cosine_distances(codes, code)

    def own_use(self, words: Sequence[str]) -> Floats:
        """Returns the probability that the stream uses each word in a sense of its own."""
        basis, phrases = self._ppmi.basis, [(word,) for word in words]
        if "own use" not in basis.derived:
            basis.derived["own use"] = OwnUseTest.fit(basis, self.known)
        test: OwnUseTest = basis.derived["own use"]
        counts = np.array(self._corpus.counts(phrases))
        return test.probabilities(words, counts, self._ppmi.vectors(Phrases.of(phrases)))

    def _ceilings(self, pairs: Sequence[PhrasePair]) -> Similarities:
        """Returns the highest score that the words in which each pair differs allow it."""
        found = signals.word_signals(list(map(signals.differing_words, pairs)), self.known)
        opposed = list(map(signals.are_opposed, pairs))
        substituted = np.array([signals.is_substitution(pair, self.known) for pair in pairs])
        return _weigh("words", found) ** np.where(opposed, 1, _SUBSTITUTION_POWER * substituted)

    def _stream_shares(self, pairs: Sequence[PhrasePair], live: Similarities) -> Similarities:
        """Returns each pair's highest `own_use` among the words that only one side has.

        A word that only the encoder knows has a prior that the stream cannot test. It gives way
        only as far as the live score is high, since unlike contexts may be a matter of style.
        """
        differing = [set(first) ^ set(second) for first, second in pairs]
        words = list(set(chain(*differing)))
        own = dict(zip(words, self.own_use(words).tolist(), strict=True))
        no_vector = (word for word in words if own[word] and word not in self.known.rows)
        untested = {word for word in no_vector if self._encoder().knows(word)}
        shares = (
            max((own[word] * (score if word in untested else 1) for word in each), default=0.0)
            for each, score in zip(differing, live, strict=True)
        )
        return np.fromiter(shares, np.float64)


def _listed(pairs: PairTable) -> list[PhrasePair]:
    return [signals.with_numbers_alike(pairs[row]) for row in range(len(pairs.firsts))]


def _weigh(kind: str, found: signals.Signals) -> Similarities:
    logits = sum(_weights()[kind][name] * values for name, values in found.items())
    scores: Similarities = 1 / (1 + np.exp(-logits))
    return scores


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(SHIPPED_BLEND_WEIGHTS.read_text()))
