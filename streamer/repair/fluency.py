"""Measures how well words read as English, by the live language model and by the judge."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scipy.special import softmax

from streamer.models.judge import EditLabel, shipped_judge
from streamer.models.judge_input import Mark
from streamer.models.language_model.model import LanguageModel
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import EDGE, Phrase

_UNKNOWN_LOG_PROB = -16.0
_BROKEN = list(EditLabel).index(EditLabel.BROKEN)


class Reading(NamedTuple):
    cohesion: float
    """This is the log of how much likelier the words are together than each on its own.

    Rare words are not bad English, so a plain probability would mislead.
    """
    unknown: int
    """This counts the words that the language model has hardly seen, such as untranslated ones."""


class Fluency:
    def __init__(self, model: LanguageModel, evidence: Evidence) -> None:
        self._model = model
        self._corpus = evidence.corpus
        self.reach = model.order - 1
        """A word affects the probability of this many words after it."""

    def of(self, fragments: Iterable[Phrase]) -> dict[Phrase, Reading]:
        """Reads each fragment, which may begin or end with `EDGE`."""
        distinct = list(dict.fromkeys(fragments))
        words = list({word for fragment in distinct for word in fragment} - {EDGE})
        sequences = [*distinct, *((word,) for word in words)]
        scores = self._model.score(sequences, self._corpus, edges=False)
        alone = dict(zip(words, scores[len(distinct) :], strict=True)) | {EDGE: 0.0}
        unknown = {word for word in words if alone[word] < _UNKNOWN_LOG_PROB}
        return {
            each: Reading(
                score - sum(map(alone.__getitem__, each)), sum(w in unknown for w in each)
            )
            for each, score in zip(distinct, scores, strict=False)
        }


def damage(sentence: Sentence, edits: Sequence[tuple[Span, str]]) -> list[float]:
    """Gives how far each edit raises the judge's probability that the grammar is broken.

    It is 0 for every edit if a text is too long for the judge.
    """
    judge = shipped_judge()
    if not edits or not all(map(judge.can_read, [sentence.text, *(text for _, text in edits)])):
        return [0.0] * len(edits)
    unchanged = {span: sentence.written(span) for span, _ in edits}
    marks = [
        Mark(sentence.starts[span.start], sentence.ends[span.end - 1], text)
        for span, text in [*edits, *unchanged.items()]
    ]
    broken = softmax(judge.edit_logits(sentence.text, marks), axis=1)[:, _BROKEN].tolist()
    before = dict(zip(unchanged, broken[len(edits) :], strict=True))
    return [after - before[span] for (span, _), after in zip(edits, broken, strict=False)]
