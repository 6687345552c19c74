"""Turns what the stream shows of some pairs into signals for `blend`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from storage.arrays import Ints
from streamer.similarity.blend.signals import Prior, Signals
from streamer.similarity.protocol import Similarities
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase

_TRUSTED_COUNT = 20  # A live score gets half its weight if the rarer phrase has this count.
_LIVE_POWER = 0.7
_USUAL_PPMI, _USUAL_NGRAM = 0.2, 0.4


@dataclass(frozen=True)
class Live:
    ppmi: Similarities
    ngram: Similarities
    first_counts: Ints
    second_counts: Ints
    listings: Ints  # The stream has "A or B", or "B or A", this often.

    @property
    def scores(self) -> Similarities:
        """Puts the `ppmi` cosines on the same scale as `blend`'s scores."""
        scores: Similarities = np.fmax(self.ppmi, 0) ** _LIVE_POWER
        return scores

    def signals_beside(self, prior: Prior) -> Signals:
        """Adds the stream's signals to the prior's. Each is zero where there is no evidence."""
        rarer = np.minimum(self.first_counts, self.second_counts)
        trust = rarer / (rarer + _TRUSTED_COUNT)
        chances = np.sqrt((self.first_counts + 50.0) * (self.second_counts + 50))
        ppmi = np.where(np.isnan(self.ppmi), 0, trust * (self.ppmi - _USUAL_PPMI))
        return prior.signals | {
            "ppmi": ppmi,
            "ngram": np.where(np.isnan(self.ngram), 0, trust * (self.ngram - _USUAL_NGRAM)),
            "alternatives": np.log1p(1e4 * self.listings / chances),
            "ppmi_and_vectors": ppmi * prior.signals["vectors"],
        }


def counted_phrases(pairs: Sequence[PhrasePair]) -> list[Phrase]:
    """Lists every pair's A, then every B, then every "A or B", and then every "B or A"."""
    rows = [(a, b, (*a, "or", *b), (*b, "or", *a)) for a, b in pairs]
    return list(chain(*zip(*rows, strict=True)))
