"""Scores a pair from 0 to 1, by a logistic function of pretrained and live signals."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress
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
from streamer.text.tokens import Phrase

SHIPPED_BLEND_WEIGHTS = Path(__file__).with_name("weights.json")

_DECIMALS = 4
_LIVE_POWER = 0.7  # A `ppmi` cosine to this power is on the same scale as a `blend` score.


class BlendModel:
    shortlists: Mapping[Model, int] = {Model.PPMI: 10, Model.BLEND: 10}

    def __init__(
        self, corpus: Corpus, ngram: LshModel, ppmi: PpmiModel, encoder: Callable[[], PhraseEncoder]
    ) -> None:
        self._corpus, self._ngram, self._ppmi, self._encoder = corpus, ngram, ppmi, encoder
        self.known = shipped_word_vectors()

    def similarities(self, pairs: PairTable) -> Similarities:
        live = self._ppmi.similarities(pairs)
        scores = np.zeros(len(live))
        for kind, rows, found in self.signals(pairs, live):
            logits = sum(weight * found[name] for name, weight in _weights()[kind].items())
            scores[rows] = 1 / (1 + np.exp(-logits))
        own = self._own_use_of_pairs(pairs) * ~np.isnan(live)
        mixed = (1 - own) * scores + own * np.nan_to_num(live).clip(0) ** _LIVE_POWER
        # Initials keep their prior, since their contexts often differ from the full name's.
        abbreviated = [signals.is_abbreviation(pairs[row]) for row in range(len(live))]
        scores = np.where(abbreviated, np.maximum(scores, mixed), mixed)
        return np.where(pairs.firsts == pairs.seconds, 1, scores.round(_DECIMALS).clip(max=0.99))

    def signals(
        self, pairs: PairTable, ppmi: Similarities
    ) -> Iterator[tuple[str, Ints, signals.Signals]]:
        """Yields each kind of pair, `words` or `phrases`, with its rows and their signals."""
        listed = [pairs[row] for row in range(len(ppmi))]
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

    def _own_use_of_pairs(self, pairs: PairTable) -> Similarities:
        """Returns each pair's highest `own_use` among the words that only one side has."""
        words = list({word for phrase in pairs.phrases for word in phrase})
        own = dict(zip(words, self.own_use(words).tolist(), strict=True))
        differing = (set(a) ^ set(b) for a, b in map(pairs.__getitem__, range(len(pairs.firsts))))
        return np.array([max((own[word] for word in each), default=0.0) for each in differing])


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(SHIPPED_BLEND_WEIGHTS.read_text()))
