"""Measures how much like English a run of words reads, by the live language model."""

from collections.abc import Iterable

from streamer.models.language_model.model import LanguageModel
from streamer.repair.weights import Features
from streamer.similarity.evidence import Evidence
from streamer.text.tokens import EDGE, Phrase

_UNKNOWN_LOG_PROB = -16.0


class Fluency:
    def __init__(self, model: LanguageModel, evidence: Evidence) -> None:
        self._model = model
        self._evidence = evidence

    def of(self, fragments: Iterable[Phrase]) -> dict[Phrase, Features]:
        """Computes each fragment's features, as means over its words.

        A fragment may begin or end with `EDGE`. The feature `commonness` lets the weights cancel
        the cost of rare words, which are not bad English.
        """
        distinct = list(dict.fromkeys(fragments))
        words = list({word for fragment in distinct for word in fragment} - {EDGE})
        sequences = [*distinct, *((word,) for word in words)]
        scores = self._model.score(sequences, self._evidence.corpus, edges=False)
        alone = dict(zip(words, scores[len(distinct) :], strict=True))
        features = {}
        for fragment, score in zip(distinct, scores, strict=False):
            own = [alone[word] for word in fragment if word != EDGE]
            features[fragment] = {
                "fluency": score / len(own),
                "commonness": sum(own) / len(own),
                "unknown": sum(each < _UNKNOWN_LOG_PROB for each in own) / len(own),
            }
        return features
