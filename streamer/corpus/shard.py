"""A shard is one store's part of a corpus, and a lookup is a question that each shard answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from storage.segment import Segment
from storage.state import State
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

    def __init__(self, state: State) -> None:
        self.state = state
        self.recipe = Recipe.of(state)

    @property
    def segments(self) -> list[Segment]:
        return self.state.segments(Model.NGRAM)

    def run(self, lookup: "Lookup[..., T]", *arguments: Any) -> T:
        return lookup.read(self, *arguments)


@dataclass(frozen=True)
class Shards:
    """Lists the stores that a lookup asks. With a thread pool's `map`, it asks them all at once."""

    parts: Sequence[Shard]
    map: Callable[..., Iterable[Any]] = map


@dataclass(frozen=True)
class Lookup(Generic[P, T]):
    read: Callable[Concatenate[LocalShard, P], T]
    combine: Callable[[T, T], T]

    @property
    def name(self) -> str:
        return self.read.__name__

    def __call__(self, shards: Shards, /, *arguments: P.args, **_: P.kwargs) -> T:
        answers: Iterable[T] = shards.map(lambda shard: shard.run(self, *arguments), shards.parts)
        return reduce(self.combine, answers)


def lookup(
    combine: Callable[[Any, Any], Any] = add,
) -> Callable[[Callable[Concatenate[LocalShard, P], T]], Lookup[P, T]]:
    """Turns a function of one shard into a function of a corpus, by combining the answers.

    An answer may cross to another node, so it must not hold a segment's own word ids.
    """

    def register(read: Callable[Concatenate[LocalShard, P], T]) -> Lookup[P, T]:
        made = Lookup(read, combine)
        LOOKUPS[made.name] = made
        return made

    return register
