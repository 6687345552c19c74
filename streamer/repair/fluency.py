"""Measures how well words read as English, by the live language model and by the judge."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from storage.arrays import Floats
from streamer.models.judge import EditLabel, shipped_judge
from streamer.models.judge_input import Mark
from streamer.models.language_model.model import LanguageModel
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import EDGE, Phrase

_UNKNOWN_LOG_PROB = -16.0
_PROBE_LENGTH, _PROBE_STEP = 3, 4
_SAME, _BROKEN = map(list(EditLabel).index, (EditLabel.SAME, EditLabel.BROKEN))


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


@lru_cache(maxsize=64)
def soundness(sentence: Sentence) -> float:
    """Gives the judge's mean log probability that a few words of the sentence are in good order.

    The judge only knows edits, so each few words are shown to it as replacing themselves.
    """
    starts = range(0, len(sentence), _PROBE_STEP)
    probes = [Span(start, min(start + _PROBE_LENGTH, len(sentence))) for start in starts]
    verdicts = _judge(sentence, [(span, sentence.written(span)) for span in probes])
    return float(verdicts[:, _SAME].mean())


def damage(sentence: Sentence, edits: Sequence[tuple[Span, str]]) -> list[float]:
    """Gives how far each edit raises the judge's probability that the grammar is broken."""
    unchanged = {span: (span, sentence.written(span)) for span, _ in edits}
    broken = np.exp(_judge(sentence, [*edits, *unchanged.values()])[:, _BROKEN]).tolist()
    before = dict(zip(unchanged, broken[len(edits) :], strict=True))
    return [after - before[span] for (span, _), after in zip(edits, broken, strict=False)]


def _judge(sentence: Sentence, edits: Sequence[tuple[Span, str]]) -> Floats:
    """Gives each edit's log probability of each label. All are alike if a text is too long."""
    judge = shipped_judge()
    marks = [Mark(sentence.starts[at.start], sentence.ends[at.end - 1], text) for at, text in edits]
    logits = np.zeros((len(marks), len(EditLabel)), np.float32)
    if marks and all(map(judge.can_read, [sentence.text, *(text for _, text in edits)])):
        logits = judge.edit_logits(sentence.text, marks)
    return np.asarray(log_softmax(logits, axis=1))
