"""A shard is one store's part of a corpus, and a lookup is a question that each shard answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast

from storage.occurrences import Excerpts
from storage.scope import EVERYTHING, Scope
from storage.state import State
from streamer.corpus.prefetched import Prefetched
from streamer.settings import Model
from streamer.signatures.recipe import Recipe

P = ParamSpec("P")
T = TypeVar("T")

LOOKUPS: dict[str, "Lookup[..., Any]"] = {}
"""This maps names to lookups, since one node asks another for a lookup by its name."""


class Shard(Protocol):
    @property
    def recipe(self) -> Recipe: ...

    def run(self, lookup: "Lookup[..., T]", *arguments: Any) -> T: ...


class LocalShard:
    """Runs lookups on a store on this machine's disk."""

    def __init__(self, state: State, scope: Scope = EVERYTHING) -> None:
        self.state, self.scope = state, scope
        self.recipe = Recipe.of(state)
        self._excerpts: tuple[int, Excerpts] = -1, Excerpts()
        self._last_scoped: LocalShard | None = None

    @property
    def excerpts(self) -> Excerpts:
        """Returns the text that is in scope, from each segment that has any."""
        if (commit := self.state.manifest.commit) != self._excerpts[0]:
            self._excerpts = commit, Excerpts(self.state.excerpts(Model.NGRAM, self.scope))
        return self._excerpts[1]

    def through(self, scope: Scope) -> "LocalShard":
        """Returns this shard for one scope. A request asks many times, so the last is kept."""
        if scope == self.scope:
            return self
        if not (scoped := self._last_scoped) or scoped.scope != scope:
            scoped = self._last_scoped = LocalShard(self.state, scope)
        return scoped

    def run(self, lookup: "Lookup[..., T]", *arguments: Any) -> T:
        return lookup.read(self, *arguments)


@dataclass(frozen=True)
class Shards:
    """Lists the stores that a lookup asks. With a thread pool's `map`, it asks them all at once."""

    parts: Sequence[Shard]
    map: Callable[..., Iterable[Any]] = map
    quotes: bool = True  # If this is off, a lookup that quotes the text gives nothing.

    @cached_property
    def prefetched(self) -> Prefetched:
        return Prefetched()


@dataclass(frozen=True)
class Lookup(Generic[P, T]):
    read: Callable[Concatenate[LocalShard, P], T]
    combine: Callable[[T, T], T]
    quotes: bool  # It answers with a tuple of the stream's own sentences.

    @property
    def name(self) -> str:
        return self.read.__name__

    def __call__(self, shards: Shards, /, *arguments: P.args, **_: P.kwargs) -> T:
        if self.quotes and not shards.quotes:
            return cast(T, ())
        if len(shards.parts) == 1:
            return shards.parts[0].run(self, *arguments)
        if (answer := shards.prefetched.recall(self.name, arguments)) is not None:
            return cast(T, answer)
        answers: Iterable[T] = shards.map(lambda shard: shard.run(self, *arguments), shards.parts)
        return reduce(self.combine, answers)


def lookup(
    combine: Callable[[Any, Any], Any] = add, *, quotes: bool = False
) -> Callable[[Callable[Concatenate[LocalShard, P], T]], Lookup[P, T]]:
    """Turns a function of one shard into a function of a corpus, by combining the answers.

    An answer may cross to another node, so it must not hold a segment's own word ids.
    """

    def register(read: Callable[Concatenate[LocalShard, P], T]) -> Lookup[P, T]:
        made = Lookup(read, combine, quotes)
        LOOKUPS[made.name] = made
        return made

    return register
