"""Has the deletion model read outputs, and penalises the cuts that may leave one ungrammatical.

The model sees only the output, so it catches faults that a wrong parse of the source let through.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import log

from streamer.compression.decoder import Candidate, Problem
from streamer.compression.deletion.model import DeletionModel
from streamer.compression.options import EditOption
from streamer.compression.request import EditKind

# A cut is ruled out at this chance of a flaw. The limit is lower if the parse is against it too.
_FLAWED, _FLAWED_IF_DOUBTFUL = 0.65, 0.4
# A lower chance costs nothing, so that most sentences are decoded once.
_SOUND = 0.15
# After this many rejections, only the cuts that have been read remain.
_MOST_REJECTIONS = 10

_Key = tuple[range, tuple[int, ...]]


class Proofreader:
    def __init__(self, problem: Problem, model: DeletionModel) -> None:
        self.problem = problem
        """The problem to decode next, with the cuts so far penalised or removed."""
        self._model = model
        self._flaws: dict[_Key, float] = {}
        self._rejections = 0

    def approves(self, candidates: Iterable[Candidate]) -> bool:
        """Whether these outputs show no new flaw. If they do, `problem` is updated to decode again.

        Each cut is judged once, in the first output that has it.
        """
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
    """Identifies a cut by its tokens, since the decoder makes copies of options with gaps."""
    return option.span, tuple(option.removed)
