"""Joins a corpus with the similarity models that read it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from storage.scope import EVERYTHING, Scope
from streamer.corpus.corpus import Corpus
from streamer.models.encoder import PhraseEncoder, load_encoder
from streamer.records import Scores
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.blend.model import BlendModel
from streamer.similarity.cache import IndexCache
from streamer.similarity.index import Index
from streamer.similarity.lsh import LshModel
from streamer.similarity.ppmi.model import PpmiModel
from streamer.similarity.protocol import PairTable, SimilarityModel
from streamer.text.phrase_pairs import PhrasePair

_DECIMALS = 12
_INDEXED_VIEW = 500_000  # A view of up to this many tokens gets a neighbour index of its own.

_MODELS: dict[Model, Callable[["Evidence"], SimilarityModel]] = {
    Model.NGRAM: lambda evidence: evidence.lsh[Model.NGRAM],
    Model.SYNTAX: lambda evidence: evidence.lsh[Model.SYNTAX],
    Model.PPMI: lambda evidence: evidence.ppmi,
    Model.BLEND: lambda evidence: evidence.blend,
}


class Evidence:
    """Scores pairs of phrases from one committed state, or from no text if given no corpus."""

    def __init__(
        self,
        corpus: Corpus | None = None,
        cache: IndexCache | None = None,
        *,
        encoder: Callable[[], PhraseEncoder] = load_encoder,
    ) -> None:
        self.corpus = corpus or Corpus.of()
        self._cache, self._encoder = cache or IndexCache(), encoder
        self.lsh: dict[Model, LshModel] = {
            name: LshModel(self.corpus, name) for name in self.corpus.recipe.lsh_models
        }

    def through(self, scope: Scope) -> "Evidence":
        """Returns the evidence of only the text in a scope. `~scope` gives all the other text.

        The `ppmi` basis stays the whole stream's, so that vectors can be compared between scopes.
        """
        corpus = self.corpus.through(scope)
        return (
            self if corpus is self.corpus else Evidence(corpus, self._cache, encoder=self._encoder)
        )

    @property
    def folder(self) -> Path | None:
        """This is where the local store keeps its cache files."""
        return self._cache.folder

    @property
    def models(self) -> list[Model]:
        return self.corpus.recipe.models

    @property
    def best_model(self) -> Model:
        return self.models[-1]

    @property
    def best_stream_model(self) -> Model:
        return [model for model in self.models if model in STREAM_MODELS][-1]

    @cached_property
    def blend(self) -> BlendModel:
        return BlendModel(self.corpus, self.lsh[Model.NGRAM], self.ppmi, self._encoder)

    @cached_property
    def ppmi(self) -> PpmiModel:
        return PpmiModel(self.corpus, self._cache.basis(self.corpus))

    def model(self, name: Model) -> SimilarityModel:
        return _MODELS[name](self)

    def index(self) -> Index:
        """Returns the neighbour index, and builds it first if the cached one is too old.

        A large view uses the whole stream's, so its rows may be rarer in the view, or absent.
        """
        basis = self.ppmi.basis if Model.PPMI in self.models else None
        models = {name: self.model(name) for name in self.models}
        if self.corpus.scope == EVERYTHING:
            return self._cache.index(self.corpus, basis, models)
        if self.corpus.tokens <= _INDEXED_VIEW:
            return self._cache.view_index(self.corpus, self.ppmi.basis, models)
        return self.through(EVERYTHING).index()

    def scores(
        self, pairs: Sequence[PhrasePair], models: Sequence[Model] = STREAM_MODELS
    ) -> list[Scores]:
        """Scores each pair under those of the given models that the store has."""
        table = PairTable.of(pairs)
        scores: list[dict[str, float]] = [{} for _ in pairs]
        for name in (name for name in self.models if pairs and name in models):
            found = self.model(name).similarities(table)
            scored = np.flatnonzero(~np.isnan(found))
            rounded = found[scored].round(_DECIMALS) + 0.0  # Adding 0 turns -0.0 into 0.0.
            for pair, score in zip(scored.tolist(), rounded.tolist(), strict=True):
                scores[pair][name.value] = score
        return [Scores(**each) for each in scores]

    def mean_scores(
        self, groups: Sequence[Sequence[PhrasePair]], models: Sequence[Model] = STREAM_MODELS
    ) -> list[Scores]:
        """Averages each model's scores over each group, leaving out the pairs without evidence."""
        distinct = list(dict.fromkeys(chain.from_iterable(groups)))
        scores = dict(zip(distinct, self.scores(distinct, models), strict=True))
        return [Scores.mean([scores[pair] for pair in pairs]) for pairs in groups]
