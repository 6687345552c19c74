"""The versions of a sentence, and which of them may learn from which."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from streamer.repair.documents import Witness
from streamer.text.parsed import Sentence
from streamer.text.tokens import Phrase

_MERIT_NOISE = 0.6
_LEAD_TO_TEACH = 0.15


@dataclass(frozen=True)
class Standing:
    """Of a translation among those of its document."""

    trust: float = 1.0
    """Its weight in a vote. The weights add up to 1."""
    merit: float = 0.0
    """How well it reads, whatever the others say: weak systems often share their mistakes."""
    sentences: int = 1
    """How many the merit was measured on."""

    def outclasses(self, other: "Standing") -> bool:
        """By more than chance explains."""
        return self.merit - other.merit > _MERIT_NOISE / math.sqrt(self.sentences)

    def can_teach(self, other: "Standing", lead: float) -> bool:
        """It reads better, or the document is too short to tell."""
        return self.merit - other.merit > lead - 1 / self.sentences**2


@dataclass(frozen=True)
class Version:
    """One source's wording of a sentence."""

    witness: Witness
    sentence: Sentence
    standing: Standing

    @property
    def trust(self) -> float:
        return self.standing.trust

    def can_learn_from(self, others: Iterable["Version"], *, clear_case: bool) -> bool:
        """A translation borrows from far better ones; in a clear case, from any better one."""
        lead = 0 if clear_case else _LEAD_TO_TEACH
        return any(
            each.witness.document != self.witness.document
            or each.standing.can_teach(self.standing, lead)
            for each in others
        )


@dataclass(frozen=True)
class Draft:
    """A sentence to repair, and what the rest of the input has in its place."""

    own: Version
    parallel: list[Version]
    """The other translations of the same sentence."""
    similar: list[Version]
    """Sentences of other documents in its cluster."""

    @property
    def translations(self) -> list[Version]:
        return [self.own, *self.parallel]

    @property
    def translated_forms(self) -> list[Phrase]:
        return [each.sentence.forms for each in self.translations]


def is_lone_slip(edited: Phrase, others: Iterable[Version]) -> bool:
    """Whether one edit has made a sentence what every other source says."""
    return all(each.sentence.forms == edited for each in others)
