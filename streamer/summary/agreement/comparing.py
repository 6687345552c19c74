"""Gives the probabilities that one sentence supports another, and that two sentences conflict."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from storage.arrays import Floats
from streamer.models.entailment import EntailmentModel, Stance
from streamer.summary.agreement.details import Detail, agree, are_alike, kind_of
from streamer.summary.agreement.rivals import Rivals, rivals_of
from streamer.summary.request import ConflictKind
from streamer.summary.statements import Statement

LIKELY = 0.5

_KINDS: tuple[ConflictKind, ...] = ("fact", "number", "name")  # These are in the order of `Stance`.
_COPY = np.array([each is Stance.SUPPORTS for each in Stance], np.float32)
_WORTH_A_SECOND_LOOK = 0.05
_MOST_RIVALS_TRIED = 4


@dataclass(frozen=True)
class Issue:
    """Says what two conflicting sentences differ on."""

    kind: ConflictKind
    rivals: Rivals | None = None
    """These are the two numbers or names, where they can be told."""


class Comparer:
    """Compares the sentences of one request."""

    def __init__(self, model: EntailmentModel) -> None:
        self._model = model
        self.issue = cache(self._issue)

    def support(self, claim: Statement, witness: Statement) -> float:
        return float(self._stances(*_texts(witness, claim))[Stance.SUPPORTS])

    def conflict(self, first: Statement, second: Statement) -> float:
        return float(self._conflicts(*_texts(first, second)).sum())

    def doubt(self, claim: Statement, witness: Statement) -> float:
        """Gives the probability of a conflict, or more if the witness alone reads as a denial."""
        denial = self._stances(*_texts(witness, claim))[Stance.FACT :].sum()
        return max(self.conflict(claim, witness), float(denial))

    def _stances(self, witness: str, claim: str) -> Floats:
        return _COPY if witness == claim else self._model.stances(witness, claim)

    def _conflicts(self, *texts: str) -> Floats:
        """Gives the probability of each kind of conflict. Most pairs need reading only one way."""
        first, second = sorted(texts)
        found = self._stances(first, second)[Stance.FACT :]
        if found.sum() < _WORTH_A_SECOND_LOOK:
            return found
        return (found + self._stances(second, first)[Stance.FACT :]) / 2

    def _issue(self, first: Statement, second: Statement) -> Issue:
        """Two details are at issue if the conflict fades once one is put in the other's place."""
        conflicts = self._conflicts(*_texts(first, second))
        kind = _KINDS[np.argmax(conflicts)]
        suspects = [each for each in rivals_of(first, second) if kind_of(each.first) == kind]
        for rivals in suspects[:_MOST_RIVALS_TRIED]:
            if self._conflicts(*_texts(first, second, rivals)).sum() < conflicts.sum() / 2:
                return Issue(kind, rivals)
        return Issue(kind)


def _texts(first: Statement, second: Statement, *swaps: Rivals) -> tuple[str, str]:
    """Gives two sentences as the network reads them, with some details of one made the other's.

    Figures that agree are always made alike, since it can take "$2bn" to deny "$1.96bn".
    """
    if second.text < first.text:  # A pair reads the same whichever of the two is asked about.
        other, one = _texts(second, first, *(Rivals(y, x) for x, y in swaps))
        return one, other
    figures = (Rivals(x, y) for x in first.details for y in second.details if _are_one_figure(x, y))
    text, nodes = first.text, first.sentence.nodes
    changes = {x.span: second.sentence.written(y.span) for x, y in (*figures, *swaps)}
    for (start, end), words in sorted(changes.items(), reverse=True):
        text = text[: nodes[start].start] + words + text[nodes[end - 1].end :]
    return text, second.text


def _are_one_figure(one: Detail, other: Detail) -> bool:
    return kind_of(one) == "number" and are_alike(one, other) and agree(one, other)
