"""Defines the versions of a sentence, and decides which may borrow words from which."""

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
    """Says how a translation rates among the other translations of its document."""

    trust: float = 1.0
    """This is the translation's weight in a vote. The weights of a document add up to 1."""
    merit: float = 0.0
    """This says how well the translation reads. It ignores agreement: weak systems share errors."""
    sentences: int = 1
    """The merit was measured on this many sentences."""

    def outclasses(self, other: "Standing") -> bool:
        """Whether this translation reads better than the other by more than chance explains."""
        return self.merit - other.merit > _MERIT_NOISE / math.sqrt(self.sentences)

    def can_teach(self, other: "Standing", lead: float) -> bool:
        """Whether this translation leads in merit by `lead`, or the text is too short to tell."""
        return self.merit - other.merit > lead - 1 / self.sentences**2


@dataclass(frozen=True)
class Version:
    """Holds one source's wording of a sentence."""

    witness: Witness
    sentence: Sentence
    standing: Standing

    @property
    def trust(self) -> float:
        return self.standing.trust

    def can_learn_from(self, others: Iterable["Version"], *, clear_case: bool) -> bool:
        """Whether this version may borrow words from any of the others.

        It may borrow from another document or a far better translation, and in a clear case from
        any better translation.
        """
        lead = 0 if clear_case else _LEAD_TO_TEACH
        return any(
            each.witness.document != self.witness.document
            or each.standing.can_teach(self.standing, lead)
            for each in others
        )


@dataclass(frozen=True)
class Draft:
    """Holds a sentence to repair, with the other sentences that say the same thing."""

    own: Version
    parallel: list[Version]
    """These are the other translations of the same sentence."""
    similar: list[Version]
    """These are the sentences of other documents that are in the same cluster."""

    @property
    def translations(self) -> list[Version]:
        return [self.own, *self.parallel]

    @property
    def translated_forms(self) -> list[Phrase]:
        return [each.sentence.forms for each in self.translations]


def is_lone_slip(edited: Phrase, others: Iterable[Version]) -> bool:
    """Whether an edited sentence is now identical to every other version of it."""
    return all(each.sentence.forms == edited for each in others)
