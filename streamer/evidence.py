"""Counts and scores from one committed state of a store or a cluster."""

from collections.abc import Sequence
from functools import cached_property

from storage.phrases import Phrases
from streamer.records import Scores
from streamer.settings import Model
from streamer.signatures.projection import estimate_cosine, signatures
from streamer.sources.source import Source, Totals
from streamer.sources.union import Union
from streamer.text.tokens import Phrase


class Evidence:
    """Each call may be a round trip to other nodes, so ask for many phrases at once."""

    def __init__(self, source: Source | None = None) -> None:
        self.source = source or Union()

    @cached_property
    def totals(self) -> Totals:
        return self.source.totals()

    @property
    def tokens(self) -> int:
        return self.totals.tokens

    @property
    def sentences(self) -> int:
        return self.totals.sentences

    @property
    def best_model(self) -> Model:
        return self.source.recipe.models[-1]

    def counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """In the retained text. A phrase may start or end with an edge."""
        counts: list[int] = self.source.counts(Phrases.of(phrases)).tolist()
        return counts

    def scores(
        self, pairs: Sequence[tuple[Phrase, Phrase]], models: Sequence[Model] = tuple(Model)
    ) -> list[Scores]:
        rows: dict[Phrase, int] = {}
        firsts = [rows.setdefault(first, len(rows)) for first, _ in pairs]
        seconds = [rows.setdefault(second, len(rows)) for _, second in pairs]
        columns = {}
        for model in set(models) & set(self.source.recipe.lsh_models):
            sums = self.source.accumulators(model, list(rows))
            bits, seen = signatures(sums.sums), sums.counts > 0
            columns[model] = [
                s if k else None
                for s, k in zip(
                    estimate_cosine(bits[firsts], bits[seconds]).tolist(),
                    (seen[firsts] & seen[seconds]).tolist(),
                    strict=True,
                )
            ]
        return [Scores(**{m: c[i] for m, c in columns.items()}) for i in range(len(pairs))]
