"""What can be asked of a store. Every answer adds up over stores, and holds no local id."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.phrases import Phrases
from streamer.info import StoreInfo
from streamer.recipe import Recipe
from streamer.settings import Model
from streamer.sources.windows import Windows
from streamer.text.tokens import Phrase


@dataclass(frozen=True)
class Totals:
    tokens: int = 0  # retained, as are the sentences
    sentences: int = 0
    tokens_ever: int = 0
    replaying: tuple[str, ...] = ()  # the stores that still lack text they had counted

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.tokens + other.tokens,
            self.sentences + other.sentences,
            self.tokens_ever + other.tokens_ever,
            self.replaying + other.replaying,
        )


class Source(Protocol):
    @property
    def recipe(self) -> Recipe: ...

    def totals(self) -> Totals: ...

    def describe(self) -> list[StoreInfo]: ...

    def counts(self, phrases: Phrases) -> Ints:
        """In the retained text. A phrase may start or end with an edge."""

    def count_long(self, phrase: Phrase) -> int:
        """For a phrase of more than 4 tokens."""

    def accumulators(self, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
        """Stored, or else worked out from the segments."""

    def windows(self, phrases: Phrases, limit: int, reach: int) -> Windows:
        """The words around up to `limit` occurrences of each phrase, in each store."""

    def examples(self, phrase: Phrase, limit: int) -> list[str]: ...

    def spell(self, words: Hashes) -> list[str | None]: ...

    def common_words(self, limit: int) -> Hashes:
        """Candidates for the commonest words, with repeats."""

    def common_phrases(self, floor: int) -> Phrases:
        """Candidates, with repeats, among which is every phrase that reaches the floor."""
