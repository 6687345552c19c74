"""Has the model read outputs, and charges each cut with the chance that it leaves one broken.

It sees the output alone, so it catches what a wrong parse of the source let through.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import log

from streamer.compression.decoder import Candidate, Problem
from streamer.compression.deletion.model import DeletionModel
from streamer.compression.options import EditOption
from streamer.compression.request import EditKind

# The chance of a flaw that rules a cut out: less will do where the parse is against it too.
_FLAWED, _FLAWED_IF_DOUBTFUL = 0.65, 0.4
# A lower chance costs nothing, so that most sentences are decoded once.
_SOUND = 0.15
# After this many rejections, only the cuts that have been read remain.
_MOST_REJECTIONS = 10

_Key = tuple[range, tuple[int, ...]]


class Proofreader:
    def __init__(self, problem: Problem, model: DeletionModel) -> None:
        self.problem = problem
        """With the cuts charged or ruled out so far."""
        self._model = model
        self._flaws: dict[_Key, float] = {}
        self._rejections = 0

    def approves(self, candidates: Iterable[Candidate]) -> bool:
        """If not, `problem` has changed. Each cut is judged in the first output that has it."""
        found: dict[_Key, float] = {}
        for candidate in candidates:
            cuts = list(filter(_needs_reading, candidate.options))
            if any(_key(cut) not in found | self._flaws for cut in cuts):
                flaws = self._model.flaws(self.problem.sentence, candidate.pieces, cuts)
                found = dict(zip(map(_key, cuts), flaws, strict=True)) | found
        found = {key: flaw for key, flaw in found.items() if key not in self._flaws}
        self._flaws |= found
        if all(flaw < _SOUND for flaw in found.values()):
            return True
        self._rejections += 1
        self.problem = replace(self.problem, options=list(self._charged()))
        return False

    def _charged(self) -> Iterator[EditOption]:
        unread = 0 if self._rejections < _MOST_REJECTIONS else 1
        for option in self.problem.options:
            flaw = self._flaws.get(_key(option), unread) if _needs_reading(option) else 0
            is_doubtful = option.features.get("irregular") or option.features.get("last_resort")
            if flaw < _SOUND:
                yield option
            elif flaw < (_FLAWED_IF_DOUBTFUL if is_doubtful else _FLAWED):
                yield replace(option, features=option.features | {"flaws": -log(1 - flaw)})


def _needs_reading(option: EditOption) -> bool:
    return option.kind is EditKind.DELETION


def _key(option: EditOption) -> _Key:
    """The chart copies an option that has gaps."""
    return option.span, tuple(option.removed)
