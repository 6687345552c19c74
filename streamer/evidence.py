"""Counts and scores from one committed state of a store or a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from storage.arrays import Bytes, Ints
from storage.blocks import slices
from storage.phrases import Phrases
from streamer.ppmi.basis import Basis
from streamer.ppmi.space import Space
from streamer.records import Scores
from streamer.settings import Model
from streamer.signatures.projection import estimate_cosine, sign_bits
from streamer.sources.source import Source, Totals
from streamer.sources.union import Union
from streamer.text.tokens import Phrase

_DECIMALS = 12


@dataclass(frozen=True)
class Signatures:
    counts: Ints
    bits: Bytes


class Evidence:
    """Each call may be a round trip to other nodes, so ask for many phrases at once."""

    def __init__(
        self, source: Source | None = None, basis: Callable[[Source], Basis] = Basis.learn
    ) -> None:
        self.source = source or Union()
        self._basis_of = basis
        self._last_asked: dict[Model, tuple[list[Phrase], Signatures]] = {}

    @cached_property
    def totals(self) -> Totals:
        return self.source.totals()

    @cached_property
    def space(self) -> Space:
        return Space(self.source, self._basis_of(self.source), self.tokens)

    @property
    def basis(self) -> Basis | None:
        return self.space.basis if Model.PPMI in self.models else None

    @property
    def tokens(self) -> int:
        return self.totals.tokens

    @property
    def sentences(self) -> int:
        return self.totals.sentences

    @property
    def models(self) -> list[Model]:
        return self.source.recipe.models

    @property
    def best_model(self) -> Model:
        return self.models[-1]

    def counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """In the retained text. A phrase may start or end with an edge."""
        counts: list[int] = self.source.counts(Phrases.of(phrases)).tolist()
        return counts

    def signatures(self, model: Model, phrases: Sequence[Phrase]) -> Signatures:
        """The last answer is kept, since a request wants the counts of the phrases it scored."""
        asked, found = self._last_asked.get(model, (None, None))
        if found is not None and asked == list(phrases):
            return found
        counts = np.zeros(len(phrases), np.int64)
        bits = np.zeros((len(phrases), self.source.recipe.bits // 8), np.uint8)
        for block in slices(len(phrases)):
            rows = self.source.accumulators(model, phrases[block])
            counts[block], bits[block] = rows.counts, sign_bits(rows.sums)
        found = Signatures(counts, bits)
        self._last_asked[model] = list(phrases), found
        return found

    def scores(
        self, pairs: Sequence[tuple[Phrase, Phrase]], models: Sequence[Model] = tuple(Model)
    ) -> list[Scores]:
        """The one scoring function, for phrases of 1 to 4 tokens."""
        rows: dict[Phrase, int] = {}
        firsts = np.array([rows.setdefault(first, len(rows)) for first, _ in pairs], np.int64)
        seconds = np.array([rows.setdefault(second, len(rows)) for _, second in pairs], np.int64)
        scores: list[dict[str, float]] = [{} for _ in pairs]
        for model in (model for model in self.models if pairs and model in models):
            if model is Model.PPMI:
                vectors = self.space.vectors(Phrases.of(list(rows))).astype(np.float64)
                known = np.count_nonzero(vectors, axis=1) > 0
                cosines = np.vecdot(vectors[firsts], vectors[seconds]).clip(-1, 1)
            else:
                found = self.signatures(model, list(rows))
                known = found.bits.any(axis=1)  # count files can give a count and no context
                cosines = estimate_cosine(found.bits[firsts], found.bits[seconds])
            scored = np.flatnonzero(known[firsts] & known[seconds])
            rounded = cosines[scored].round(_DECIMALS) + 0.0  # no negative zero
            for pair, score in zip(scored.tolist(), rounded.tolist(), strict=True):
                scores[pair][model.value] = score
        return [Scores(**each) for each in scores]
