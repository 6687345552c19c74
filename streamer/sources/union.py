"""Several stores as one source. A single store is a union of one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from operator import add
from typing import Any, TypeVar

import numpy as np

from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.phrases import Phrases
from streamer.info import StoreInfo
from streamer.recipe import Recipe
from streamer.settings import Model
from streamer.sources.source import Source, Totals
from streamer.sources.windows import Windows
from streamer.text.tokens import Phrase

T = TypeVar("T")


@dataclass(frozen=True)
class Union:
    parts: Sequence[Source] = ()
    recipe: Recipe = field(default_factory=Recipe)
    map: Callable[..., Iterable[Any]] = map  # a thread pool's asks distant stores at once

    def totals(self) -> Totals:
        return self._sum(lambda part: part.totals(), Totals)

    def describe(self) -> list[StoreInfo]:
        return self._sum(lambda part: part.describe(), list)

    def counts(self, phrases: Phrases) -> Ints:
        return self._sum(
            lambda part: part.counts(phrases), lambda: np.zeros(len(phrases), np.int64)
        )

    def count_long(self, phrase: Phrase) -> int:
        return self._sum(lambda part: part.count_long(phrase), int)

    def accumulators(self, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
        return self._sum(
            lambda part: part.accumulators(model, phrases),
            lambda: Accumulators.zeros(len(phrases), self.recipe.bits),
        )

    def windows(self, phrases: Phrases, limit: int, reach: int) -> Windows:
        return self._sum(
            lambda part: part.windows(phrases, limit, reach),
            lambda: Windows.sample([], phrases, limit, reach),
        )

    def examples(self, phrase: Phrase, limit: int) -> list[str]:
        sentences = chain.from_iterable(self._each(lambda part: part.examples(phrase, limit)))
        return list(dict.fromkeys(sentences))[:limit]

    def spell(self, words: Hashes) -> list[str | None]:
        spelled: list[str | None] = [None] * len(words)
        for others in self._each(lambda part: part.spell(words)):
            spelled = [
                own if own is not None else other
                for own, other in zip(spelled, others, strict=True)
            ]
        return spelled

    def common_words(self, limit: int) -> Hashes:
        return np.concatenate(
            [np.zeros(0, np.uint64), *self._each(lambda part: part.common_words(limit))]
        )

    def common_phrases(self, floor: int) -> Phrases:
        """Each store looks for its share of the floor, by its share of the text."""
        tokens = max(1, self.totals().tokens)
        return self._sum(
            lambda part: part.common_phrases(1 + (floor - 1) * part.totals().tokens // tokens),
            lambda: Phrases.of([]),
        )

    def _each(self, ask: Callable[[Source], T]) -> list[T]:
        return list(self.map(ask, self.parts))

    def _sum(self, ask: Callable[[Source], T], nothing: Callable[[], T]) -> T:
        return reduce(add, self._each(ask)) if self.parts else nothing()
