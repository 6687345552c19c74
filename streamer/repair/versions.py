"""Defines the versions of a sentence that repair compares."""

from dataclasses import dataclass

from streamer.repair.documents import Witness
from streamer.text.parsed import Sentence
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class Version:
    """Holds one source's wording of a sentence."""

    witness: Witness
    sentence: Sentence
    trust: float
    """This is the translation's weight in a vote. The weights of a document add up to 1."""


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
    def voters(self) -> list[Version]:
        return [*self.translations, *self.similar]

    @property
    def translated_forms(self) -> list[Phrase]:
        return sorted(each.sentence.forms for each in self.translations)
