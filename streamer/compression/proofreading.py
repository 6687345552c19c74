"""Has the model read outputs, and rules out the cuts that leave one broken.

It sees the output alone, so it catches what a wrong parse of the source let through.
"""

from dataclasses import replace

from streamer.compression.decoder import Candidate, Problem
from streamer.compression.deletion.model import DeletionModel
from streamer.compression.options import Option
from streamer.compression.sentence import SIGNS
from streamer.text.tokens import is_word

# The chance of a flaw that rules a cut out: less will do where the parse is against it too.
_FLAWED, _FLAWED_IF_DOUBTFUL = 0.8, 0.45
# After this many readings of one sentence, only the cuts that have passed remain.
_MOST_READINGS = 12

_Key = tuple[range, tuple[int, ...]]


class Proofreader:
    def __init__(self, problem: Problem, model: DeletionModel) -> None:
        self._problem, self._model = problem, model
        self._is_sound: dict[_Key, bool] = {}
        self._readings = 0

    @property
    def problem(self) -> Problem:
        """Without the cuts that have been ruled out."""
        is_open = self._readings < _MOST_READINGS
        options = [
            option
            for option in self._problem.options
            if not _needs_reading(option) or self._is_sound.get(_key(option), is_open)
        ]
        return replace(self._problem, options=options)

    def passes(self, candidate: Candidate) -> bool:
        """Each cut is judged once, in the first output that has it."""
        cuts = list(filter(_needs_reading, candidate.options))
        verdicts = [self._is_sound.get(_key(cut)) for cut in cuts]
        if None in verdicts and False not in verdicts:
            self._readings += 1
            flaws = self._model.flaws(candidate.pieces)
            for cut in cuts:
                is_doubtful = cut.features.get("irregular") or cut.features.get("last_resort")
                most = _FLAWED_IF_DOUBTFUL if is_doubtful else _FLAWED
                self._is_sound[_key(cut)] = flaws[self._place(cut, candidate)] < most
        return all(self._is_sound.get(_key(cut)) for cut in cuts)

    def _place(self, cut: Option, candidate: Candidate) -> int:
        """In the output: just after the last word before the cut."""
        nodes = self._problem.sentence.nodes
        first = next((at for at in cut.removed if nodes[at].is_spoken), cut.span.start)
        before = (
            number
            for number, piece in enumerate(candidate.pieces, start=1)
            if piece.place < first and (is_word(piece.form) or piece.form in SIGNS)
        )
        return max(before, default=0)


def _needs_reading(option: Option) -> bool:
    """Paraphrases and implied words do not."""
    return "cuts" in option.features


def _key(option: Option) -> _Key:
    """The chart copies an option that has gaps."""
    return option.span, tuple(option.removed)
