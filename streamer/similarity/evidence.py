"""Joins a corpus with the similarity models that read it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from math import isnan
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from storage.arrays import Bytes, Ints
from storage.scope import EVERYTHING, Scope
from streamer.corpus.corpus import Corpus
from streamer.errors import InputError
from streamer.models.encoder import PhraseEncoder, load_encoder
from streamer.records import Scores
from streamer.settings import STREAM_MODELS, Model
from streamer.similarity.blend.model import BlendModel
from streamer.similarity.blend.profiles import OUTLINE, OUTLINES, WORDS
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.blend.wording import words_of
from streamer.similarity.cache import IndexCache
from streamer.similarity.index import ALL_TERMS, Index, Part
from streamer.similarity.lsh import LshModel, summed_phrases
from streamer.similarity.ppmi.model import PpmiModel
from streamer.similarity.protocol import PairTable, SimilarityModel
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase

_DECIMALS = 12
_SCORES = TypeAdapter(list[Scores])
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

    @cached_property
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
        return BlendModel(self.lsh[Model.NGRAM], self.ppmi, self._encoder, self._cache.encodings)

    @cached_property
    def ppmi(self) -> PpmiModel:
        return PpmiModel(self.corpus, self._cache.basis(self.corpus))

    def model(self, name: Model) -> SimilarityModel:
        return _MODELS[name](self)

    def chosen_model(self, asked: str | None) -> Model:
        """Returns the model that a request names, or the best. The store must have it."""
        if (model := Model(asked or self.best_model)) not in self.models:
            raise InputError(f"This store has no {model} model, only {', '.join(self.models)}.")
        return model

    def index(self, part: Part = ALL_TERMS) -> Index:
        """Returns the neighbour index, and first builds what the cached one lacks of a part.

        A large view uses the whole stream's, so its rows may be rarer in the view, or absent.
        """
        if not self.corpus.unscoped:
            basis = self.ppmi.basis if Model.PPMI in self.models else None
            return self._cache.index(self.corpus, basis, self._encode, part)
        if self.corpus.tokens <= _INDEXED_VIEW:
            return self._cache.view_index(self.corpus, self.ppmi.basis, self._encode, part)
        return self.through(EVERYTHING).index(part)

    def indexes(self, part: Part) -> list[Index]:
        """Returns that index and, if text has come since it was built, one of the new phrases."""
        if self.corpus.unscoped and self.corpus.tokens > _INDEXED_VIEW:
            return self.through(EVERYTHING).indexes(part)
        index = self.index(part)
        if self.corpus.unscoped:
            return [index]
        newcomers = self._cache.newcomers(self.corpus, index, self._encode, part)
        return [index, newcomers] if newcomers else [index]

    def save_index(self, *, exact: bool) -> None:
        """Saves a whole index, with all else that would spare requests work on common phrases.

        An `exact` one is worth its cost if no more text is expected soon.
        """
        basis = self.ppmi.basis if Model.PPMI in self.models else None
        self._cache.save_index(self.corpus, basis, self._encode, self._encoder, exact=exact)

    def _encode(self, phrases: Sequence[Phrase]) -> tuple[Ints, dict[str, Bytes]]:
        codes = {name.value: self.model(name).codes(phrases) for name in self.models}
        if Model.BLEND in codes:
            words, outlines, *_ = self.blend.profiles(phrases)
            codes[OUTLINES] = outlines.view(np.uint8).reshape(-1, OUTLINE.itemsize)
        else:
            words = words_of(phrases, shipped_word_vectors())
        counts = self.lsh[Model.NGRAM].signatures(phrases).counts
        return counts, codes | {WORDS: words.view(np.uint8)}

    def scores(
        self, pairs: Sequence[PhrasePair], models: Sequence[Model] = STREAM_MODELS
    ) -> list[Scores]:
        """Scores each pair under those of the given models that the store has."""
        return _SCORES.validate_python(self.score_fields(PairTable.of(pairs), models))

    def score_fields(self, table: PairTable, models: Sequence[Model]) -> list[dict[str, float]]:
        """Returns the same as plain fields, which lack the models that have no evidence."""
        scores: list[dict[str, float]] = [{} for _ in range(len(table.firsts))]
        for name in (name for name in self.models if scores and name in models):
            found, field = self.model(name).similarities(table), name.value
            rounded = found.round(_DECIMALS) + 0.0  # Adding 0 turns -0.0 into 0.0.
            for fields, score in zip(scores, rounded.tolist(), strict=True):
                if not isnan(score):
                    fields[field] = score
        return scores

    def counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """Reads each phrase's count from the accumulators, which outlast text that is dropped."""
        totals = self.corpus.totals
        if self.corpus.unscoped or (totals.tokens and totals.tokens == totals.tokens_ever):
            return self.corpus.counts(phrases)
        counts: list[int] = self.lsh[Model.NGRAM].signatures(phrases).counts.tolist()
        return counts

    def prefetch(self, pairs: Iterable[PhrasePair]) -> None:
        """In a cluster, reads in one round all that scoring pairs needs, but for their contexts."""
        if len(self.corpus.parts) == 1 or not (pairs := list(pairs)):
            return
        words = [(word,) for pair in pairs for word in chain(*pair)]
        counted = [*words, *chain(*pairs)]
        summed = [*chain(*map(summed_phrases, pairs)), *([] if self.corpus.unscoped else words)]
        self.corpus.prefetch(list(dict.fromkeys(counted)), list(dict.fromkeys(summed)))

    def mean_scores(
        self, groups: Sequence[Sequence[PhrasePair]], models: Sequence[Model] = STREAM_MODELS
    ) -> list[Scores]:
        """Averages each model's scores over each group, leaving out the pairs without evidence."""
        distinct = list(dict.fromkeys(chain.from_iterable(groups)))
        scores = dict(zip(distinct, self.scores(distinct, models), strict=True))
        return [Scores.mean([scores[pair] for pair in pairs]) for pairs in groups]
