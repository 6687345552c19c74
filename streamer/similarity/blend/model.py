"""Scores a pair from 0 to 1, by a logistic function of pretrained and live signals."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from storage.arrays import Bytes, Floats, Ints
from storage.phrases import MAX_PHRASE_TOKENS, Phrases, hash_words
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.models.encoder import PhraseEncoder
from streamer.settings import Model
from streamer.signatures.projection import estimate_cosine
from streamer.similarity.blend.live import Live, counted_phrases
from streamer.similarity.blend.own_use import OwnUseTest
from streamer.similarity.blend.signals import Prior, Signals, is_compound
from streamer.similarity.blend.sketches import SKETCH, SKETCHES, SketchedPairs, sketches_of
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.blend.wording import wording_of
from streamer.similarity.lsh import LshModel
from streamer.similarity.ppmi.model import PpmiModel
from streamer.similarity.protocol import PairTable, Similarities
from streamer.similarity.search import Search, highest
from streamer.similarity.vector_codes import NO_EVIDENCE, encode_vectors, normalized
from streamer.text.tokens import Phrase

SHIPPED_BLEND_WEIGHTS = Path(__file__).with_name("weights.json")

_DECIMALS = 4
_SUBSTITUTION_POWER = 0.5  # Shared words can lift the score of the others to its square root.
_DECISIVE_SHARE = 0.9  # Where the stream has this share of a score, the encoder is not worth a run.
_UNRELATED = 0.2  # Nor is it for phrases whose known words score no more than this.
_LEAST_LIVE_SHARE = 0.2
_USE_WEIGHT = 0.4  # A search first ranks by the pretrained cosine plus this much of the live one.
_SKETCHED = 40  # For each neighbour that it needs, it then scores this many sketches.
_SPARE, _ROUGH_FACTOR = 4, 3


class BlendModel:
    def __init__(
        self, corpus: Corpus, ngram: LshModel, ppmi: PpmiModel, encoder: Callable[[], PhraseEncoder]
    ) -> None:
        self._corpus, self._ngram, self._ppmi, self._encoder = corpus, ngram, ppmi, encoder
        self.known = shipped_word_vectors()

    def similarities(self, pairs: PairTable) -> Similarities:
        prior = Prior.of(pairs.listed(), self.known)
        live = self.live(pairs, prior)
        scores = self._scores(prior, live, self._stream_shares(prior, live.scores))
        return np.where(pairs.firsts == pairs.seconds, 1, scores.round(_DECIMALS).clip(max=0.99))

    def live(self, pairs: PairTable, prior: Prior) -> Live:
        ppmi, ngram = pairs.under(self._ppmi), pairs.under(self._ngram)
        counted = Phrases.of(counted_phrases(prior.pairs))
        firsts, seconds, forth, back = lookups.counts(self._corpus, counted).reshape(4, -1)
        return Live(ppmi, ngram, firsts, seconds, forth + back)

    def vectors_of(self, phrases: Sequence[Phrase]) -> Floats:
        """Joins the pretrained vector to the live one, which grows with the words' `own_use`."""
        pretrained, live = self.known.of_phrases(phrases), self._ppmi.vectors_of(phrases)
        own = self._own_uses(phrases)
        most = np.array([[max(map(own.__getitem__, each))] for each in phrases], np.float32)
        share = np.maximum(most, _LEAST_LIVE_SHARE)
        return normalized(np.hstack([np.sqrt(1 - share) * pretrained, np.sqrt(share) * live]))

    @property
    def space(self) -> str:
        return f"{Model.BLEND}-{self._ppmi.basis.name}"

    def codes(self, phrases: Sequence[Phrase]) -> Bytes:
        return encode_vectors(self.known.of_phrases(phrases))

    def sketches(self, phrases: Sequence[Phrase]) -> Bytes:
        wordings = [wording_of(phrase, self.known) for phrase in phrases]
        sketches = sketches_of(wordings, self._own_uses(phrases))
        return sketches.view(np.uint8).reshape(len(phrases), SKETCH.itemsize)

    def shortlist(self, search: Search, size: int) -> Iterable[Phrase]:
        """Picks the nearest by their vectors, and keeps those whose sketches score best."""
        [meaning_code], [use_code] = self.codes([search.phrase]), self._ppmi.codes([search.phrase])
        if not (len(search.rows) and (meaning_code.any() or use_code.any())):
            return ()
        meaning = search.quick_cosines(Model.BLEND, meaning_code)
        use = search.quick_cosines(Model.PPMI, use_code)
        nearest = highest(np.maximum(meaning, 0) + _USE_WEIGHT * use, _SKETCHED * size)
        places = np.union1d(nearest, highest(use, _SKETCHED * size // 4))
        scores = self._sketched_scores(search, places, meaning_code, use_code)
        size = (size + _SPARE) * (_ROUGH_FACTOR if search.is_rough else 1)
        found = search.best(scores, size, among=places)
        # Sketches are not enough if few of them were wanted, or if the encoder has a say.
        query = wording_of(search.phrase, self.known)
        is_plain = query.known_words == len(query.phrase) <= MAX_PHRASE_TOKENS
        if len(found) < size or not is_plain or is_compound(query):
            for alike, code in ((meaning, meaning_code), (use, use_code)):
                found += search.best(alike, size) if code.any() else []
        return dict.fromkeys(found)

    def own_use(self, words: Sequence[str]) -> Floats:
        """Returns the probability that the stream uses each word in a sense of its own."""
        basis, hashed = self._ppmi.basis, Phrases.of_words(hash_words(words))
        counts, kept = lookups.counts(self._corpus, hashed), basis.cache.derived(self._corpus)
        keys = list(zip(words, counts.tolist(), strict=True))
        if new := [row for row, key in enumerate(keys) if key not in kept]:
            if "own use" not in basis.derived:
                basis.derived["own use"] = OwnUseTest.fit(basis, self.known)
            test: OwnUseTest = basis.derived["own use"]
            live = basis.vectors(self._corpus, hashed[np.array(new)], counts[new])
            found = test.probabilities([words[row] for row in new], counts[new], live)
            kept.update(zip([keys[row] for row in new], found.tolist(), strict=True))
        return np.array([kept[key] for key in keys], np.float32)

    def _own_uses(self, phrases: Sequence[Phrase]) -> dict[str, float]:
        words = list(dict.fromkeys(chain(*phrases)))
        return dict(zip(words, self.own_use(words).tolist(), strict=True)) if words else {}

    def _sketched_scores(
        self, search: Search, places: Ints, meaning_code: Bytes, use_code: Bytes
    ) -> Similarities:
        index, rows = search.index, search.rows[places]
        signature = self._ngram.signatures([search.phrase])
        use = search.cosines(Model.PPMI, use_code, places).astype(np.float64)
        ngram = estimate_cosine(index.codes[Model.NGRAM][rows], signature.bits)
        live = Live(
            np.where((use > NO_EVIDENCE) & use_code.any(), use, np.nan),
            np.where(signature.bits.any(), ngram, np.nan),
            signature.counts,
            index.counts[rows],
            listings=np.zeros_like(rows),
        )
        sketches = index.codes[SKETCHES][rows].view(SKETCH).ravel()
        pairs = SketchedPairs(wording_of(search.phrase, self.known), sketches)
        meaning = search.cosines(Model.BLEND, meaning_code, places)
        meaning = np.where(meaning > NO_EVIDENCE, meaning, 0)
        prior = pairs.prior(meaning, index.texts_of(rows), self.known)
        return self._scores(prior, live, pairs.stream_shares(self.own_use(search.phrase)))

    def _scores(
        self, prior: Prior, live: Live, stream_shares: Floats | Similarities
    ) -> Similarities:
        own, signals = stream_shares * ~np.isnan(live.ppmi), live.signals_beside(prior)
        # Initials keep their prior, since their contexts often differ from the full name's.
        abbreviated = signals["initials"] > 0
        scores = np.where(prior.are_entries, _weigh("words", signals), _weigh("phrases", signals))
        encoded = prior.are_opaque | (prior.need_encoder & (scores > _UNRELATED))
        encoded &= (own < _DECISIVE_SHARE) | abbreviated
        if encoded.any():
            signals |= prior.encoder_signals(encoded, self._encoder())
            scores = np.where(encoded, _weigh("encoded", signals), scores)
        scores = np.minimum(scores, _ceilings(prior))
        mixed = (1 - own) * scores + own * live.scores
        return np.where(abbreviated, np.maximum(scores, mixed), mixed)

    def _stream_shares(self, prior: Prior, live: Similarities) -> Similarities:
        """Returns each pair's highest `own_use` among the words that only one side has.

        A word that only the encoder knows has a prior that the stream cannot test. It gives way
        only as far as the live score is high, since unlike contexts may be a matter of style.
        """
        places: dict[str, int] = {}
        rows = [places.setdefault(word, len(places)) for each in prior.differing for word in each]
        words = list(places)
        own = self.own_use(words)
        untested = np.array(
            [
                share > 0 and word not in self.known.rows and self._encoder().knows(word)
                for word, share in zip(words, own.tolist(), strict=True)
            ],
            bool,
        )
        owners = np.repeat(np.arange(len(live)), list(map(len, prior.differing)))
        shares = np.zeros(len(live))
        np.maximum.at(shares, owners, own[rows] * np.where(untested[rows], live[owners], 1))
        return shares


def _ceilings(prior: Prior) -> Similarities:
    """Returns the highest score that the words in which each pair differs allow it."""
    powers = np.where(prior.are_opposed, 1, _SUBSTITUTION_POWER * prior.are_substitutions)
    return _weigh("words", prior.differing_signals) ** powers


def _weigh(kind: str, signals: Signals) -> Similarities:
    """Sums the signals that this kind of pair has weights for."""
    weights = _weights()[kind]
    names = [name for name in weights if name in signals]
    logits = np.array([weights[name] for name in names]) @ np.array([signals[n] for n in names])
    scores: Similarities = 1 / (1 + np.exp(-logits))
    return scores


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(SHIPPED_BLEND_WEIGHTS.read_text()))
