"""Presents one committed state of a store, or of a cluster's stores, as a single body of text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from storage.phrases import Phrases
from storage.state import EmptyState, State
from streamer.corpus import lookups
from streamer.corpus.shard import LocalShard, Shards
from streamer.signatures.recipe import Recipe
from streamer.text.tokens import Phrase


class Corpus(Shards):
    """Each lookup may be a round trip to other nodes, so ask about many phrases at once."""

    @classmethod
    def of(cls, *states: State) -> Self:
        """Joins these stores into one corpus. With none, the corpus is empty."""
        return cls(list(map(LocalShard, states or [EmptyState(Recipe().first_manifest())])))

    @property
    def recipe(self) -> Recipe:
        return self.parts[0].recipe

    @cached_property
    def totals(self) -> lookups.Totals:
        return lookups.totals(self)

    @property
    def tokens(self) -> int:
        return self.totals.tokens

    @property
    def sentences(self) -> int:
        return self.totals.sentences

    def counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """Counts each phrase in the retained text. A phrase may start or end with an edge."""
        counts: list[int] = lookups.counts(self, Phrases.of(phrases)).tolist()
        return counts
