"""Presents one committed state of a store, or of a cluster's stores, as a single body of text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, Self, TypeVar, cast

from storage.phrases import Phrases
from storage.scope import EVERYTHING, Scope
from storage.state import EmptyState, State
from streamer.corpus import lookups
from streamer.corpus.shard import LocalShard, Lookup, Shard, Shards
from streamer.corpus.spellings import usual_spellings
from streamer.errors import InputError
from streamer.signatures.recipe import Recipe
from streamer.text.tokens import Phrase

T = TypeVar("T")


@dataclass(frozen=True)
class Corpus(Shards):
    """Each lookup may be a round trip to other nodes, so ask about many phrases at once."""

    scope: Scope = EVERYTHING
    unscoped: "Corpus | None" = None

    @classmethod
    def of(cls, *states: State) -> Self:
        """Joins these stores into one corpus. With none, the corpus is empty."""
        return cls(list(map(LocalShard, states or [EmptyState(Recipe().first_manifest())])))

    @property
    def whole(self) -> "Corpus":
        return self.unscoped or self

    def through(self, scope: Scope) -> "Corpus":
        """Returns the text in a scope, at the same commits. It replaces this corpus's own scope."""
        if scope == EVERYTHING:
            return self.whole
        if self.recipe.from_counts:
            raise InputError("A store made from counts has no times or sources, so takes no view.")
        parts = [_ScopedShard(part, scope) for part in self.whole.parts]
        return replace(self, parts=parts, scope=scope, unscoped=self.whole)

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

    def prefetch(self, counted: Sequence[Phrase], summed: Sequence[Phrase]) -> None:
        """Reads the totals, some counts and some accumulators from all stores in one round."""
        asked: list[tuple[Corpus, Lookup[..., Any], tuple[Any, ...]]] = [
            (self.whole, lookups.totals, ()),
            (self, lookups.counts, (Phrases.of(counted),)),
            *((self, lookups.accumulators, (model, summed)) for model in self.recipe.lsh_models),
        ]
        if self.unscoped:
            asked += [(self, lookups.totals, ()), (self, lookups.excerpt_keys, ())]
        calls = [(corpus.scope, lookup.name, arguments) for corpus, lookup, arguments in asked]
        by_shard = lookups.several(self.whole, calls)
        for (corpus, lookup, arguments), *answers in zip(asked, *by_shard, strict=True):
            corpus.prefetched.keep(lookup.name, arguments, reduce(lookup.combine, answers))

    def spellings(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """Gives each phrase's words the capitals that they usually have in it, as in "the IMF"."""
        return usual_spellings(phrases, lookups.capitals(self, Phrases.of(phrases)))


@dataclass(frozen=True)
class _ScopedShard:
    shard: Shard
    scope: Scope

    @property
    def recipe(self) -> Recipe:
        return self.shard.recipe

    def run(self, lookup: Lookup[..., T], *arguments: Any) -> T:
        return cast(T, self.shard.run(lookups.scoped, self.scope, lookup.name, arguments))
