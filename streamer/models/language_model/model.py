"""Mixes the stream's own n-gram counts with a background language model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from streamer.corpus.corpus import Corpus
from streamer.models.language_model.backoff import BackoffModel, Floats
from streamer.models.language_model.user_models import open_model
from streamer.text.tokens import EDGE, Phrase

SHIPPED_LANGUAGE_MODEL = Path(__file__).with_name("background.npz")

# The live unigram, bigram and trigram estimates each start from the estimate of the order below,
# which counts as this many occurrences of the context. Such smoothing needs only plain counts,
# which add across segments and nodes, as Kneser-Ney's do not.
_PRIOR_STRENGTHS = (1_000_000, 500, 50)
_LIVE_SHARE = 0.5


@cache
def shipped_language_model() -> BackoffModel:
    return BackoffModel.load(SHIPPED_LANGUAGE_MODEL)


class LanguageModel:
    """Scores how fluent text is. With an empty store, only the background model counts."""

    def __init__(self, background: Path | None = None) -> None:
        self._background = open_model(background) if background else shipped_language_model()
        self.order = max(self._background.order, len(_PRIOR_STRENGTHS))

    def score(
        self, sequences: Sequence[Phrase], corpus: Corpus, *, edges: bool = True
    ) -> list[float]:
        """Returns the natural log probability of each sequence, taken as a whole sentence.

        Without `edges` each is a fragment, which may still begin or end with `EDGE`.
        """
        ngrams: dict[Phrase, int] = {}
        rows = []
        for sequence in sequences:
            tokens = (EDGE, *sequence, EDGE) if edges else sequence
            ends = range(2 if tokens[:1] == (EDGE,) else 1, len(tokens) + 1)
            windows = (tokens[max(end - self.order, 0) : end] for end in ends)
            rows.append([ngrams.setdefault(window, len(ngrams)) for window in windows])
        log_probs = self.log_probs(list(ngrams), corpus).tolist()
        return [sum(log_probs[row] for row in each) for each in rows]

    def log_probs(self, ngrams: Sequence[Phrase], corpus: Corpus) -> Floats:
        """Returns log P(last token | those before it) for each n-gram."""
        background = self._background.log_probs(ngrams)
        if not corpus.tokens or not ngrams:
            return background
        live = prior = np.exp(background)
        for (seen, context), strength in zip(
            _live_counts(ngrams, corpus), _PRIOR_STRENGTHS, strict=True
        ):
            live = (seen + strength * live) / (context + strength)
        return np.log(_LIVE_SHARE * live + (1 - _LIVE_SHARE) * prior)


def _live_counts(ngrams: Sequence[Phrase], corpus: Corpus) -> Floats:
    """Counts each n-gram's last one, two and three tokens, and the context of each of those."""
    known = {(): corpus.tokens + corpus.sentences, (EDGE,): corpus.sentences, (EDGE, EDGE): 0}
    rows = {phrase: row for row, phrase in enumerate(known)}
    nothing = rows[EDGE, EDGE]
    table = [
        [
            rows.setdefault(ngram[-order:end], len(rows)) if len(ngram) >= order else nothing
            for ngram in ngrams
        ]
        for order in range(1, len(_PRIOR_STRENGTHS) + 1)
        for end in (None, -1)
    ]
    counts = np.array([*known.values(), *corpus.counts(list(rows)[len(known) :])], np.float64)
    return counts[table].reshape(len(_PRIOR_STRENGTHS), 2, -1)
