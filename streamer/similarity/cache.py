"""Keeps the `ppmi` basis and the neighbour index up to date as the stream grows."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from storage.blocks import slices
from storage.scope import EVERYTHING
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.errors import UnavailableError
from streamer.models.encoder import PhraseEncoder
from streamer.similarity.candidates import Candidates, floor_for
from streamer.similarity.encodings import Encodings
from streamer.similarity.index import ALL_ROWS, Encoder, Index, Part
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.ppmi.vector_cache import COMMON_COUNT, LARGE_STORE, LEAST_SLACK
from streamer.similarity.snapshot import VECTORS_WITH_INDEX, Snapshot

log = logging.getLogger(__name__)

_SMALL_STORE = 20_000  # Up to this many tokens, the basis and index are rebuilt after each commit.
_VIEW_BASES, _VIEW_INDEXES = 32, 4
_NEWCOMER_SECONDS = 2  # The search for newly common phrases is repeated at most this often.
_READY_FLOORS = 4  # About as many phrases as a snapshot has vectors for pass this many floors.
_NO_ENCODINGS = Encodings()


@dataclass(frozen=True)
class RefreshPolicy:
    """Says how stale the basis and the index may get before a request rebuilds them."""

    basis_growth: float
    index_seconds: float
    index_tokens: int  # The index of a store with fewer tokens is never left stale.
    vector_slack: float = LEAST_SLACK  # A common phrase's vector may miss this share of its uses.
    saves_index: bool = True
    awaits_relearning: bool = False  # After a large store forgets, another process relearns both.


EAGER = RefreshPolicy(basis_growth=1.25, index_seconds=0, index_tokens=0)
"""This policy suits the process whose job is to keep the snapshot fresh."""
EMBEDDED = RefreshPolicy(basis_growth=2, index_seconds=30, index_tokens=LARGE_STORE)
"""This policy suits a store inside a program, where no other process refreshes the snapshot."""
SERVED = RefreshPolicy(
    basis_growth=8,
    index_seconds=float("inf"),
    index_tokens=_SMALL_STORE,
    vector_slack=0.25,
    saves_index=False,
    awaits_relearning=True,
)
"""This policy suits a service's requests, which leave rebuilding to its background process."""


class IndexCache:
    """Holds the latest basis and index, and shares them through a store's snapshot file."""

    def __init__(self, folder: Path | None = None, policy: RefreshPolicy = EAGER) -> None:
        self.folder = folder
        self._snapshot = Snapshot(folder) if folder else None
        self._policy = policy
        self._basis: Basis | None = None
        self._index: Index | None = None
        self._newcomers: tuple[Index | None, Index | None] = None, None
        self._viewed: Basis | None = None  # What is kept for views comes from this basis.
        self._view_bases: LRUCache[tuple[str, ...], Basis] = LRUCache(_VIEW_BASES)
        self._view_indexes: LRUCache[tuple[str, ...], Index] = LRUCache(_VIEW_INDEXES)

    def basis(self, corpus: Corpus) -> Basis:
        """Returns the whole stream's basis, with its weights adapted to the corpus's view."""
        basis = self._whole_basis(corpus.whole)
        basis.cache.slack = self._policy.vector_slack
        if corpus.scope == EVERYTHING:
            return basis
        if basis is not self._viewed:
            self._viewed = basis
            self._view_bases.clear()
            self._view_indexes.clear()
        if (key := lookups.excerpt_keys(corpus)) not in self._view_bases:
            self._view_bases[key] = basis.for_view(corpus)
        return self._view_bases[key]

    def save_basis(self, corpus: Corpus) -> None:
        """Saves a fresh basis alone. The first search for neighbours then builds the index."""
        basis = self.basis(corpus)
        if self._snapshot and basis is not self._snapshot.basis():
            self._snapshot.save(basis, None, self.encodings())

    @property
    def has_saved_index(self) -> bool:
        return bool(self._snapshot and self._snapshot.index())

    def encodings(self) -> Encodings:
        return (self._snapshot and self._snapshot.encodings()) or _NO_ENCODINGS

    def index(self, corpus: Corpus, basis: Basis | None, encode: Encoder, part: Part) -> Index:
        """Returns the whole stream's index, with at least this part filled."""
        index, is_new = self._listed(corpus, basis, encode)
        if (index.fill(part, corpus, encode) or is_new) and self._policy.saves_index:
            self._save(corpus, basis, index, self.encodings())
        return index

    def save_index(
        self,
        corpus: Corpus,
        basis: Basis | None,
        encode: Encoder,
        encoder: Callable[[], PhraseEncoder],
        *,
        exact: bool,
    ) -> None:
        """Fills the index, and saves it with common phrases' vectors and the terms' encodings."""
        index, _ = self._listed(corpus, basis, encode)
        if exact:
            index.outdate(corpus)
        index.fill(ALL_ROWS, corpus, encode)
        encodings = self.encodings()
        if basis and corpus.tokens > _SMALL_STORE:
            _count_commonest(corpus, basis, 0 if exact else COMMON_COUNT)
        if basis and exact and corpus.tokens > LARGE_STORE:
            with suppress(UnavailableError):  # Requests then run the encoder, once it is here.
                terms = index.phrases(np.flatnonzero(index.are_offered))
                encodings = encodings.of_only(terms, encoder)
        self._save(corpus, basis, index, encodings)

    def newcomers(self, corpus: Corpus, index: Index, encode: Encoder, part: Part) -> Index | None:
        """Returns a small index of the phrases that have become common since `index` was built."""
        totals = corpus.totals
        if index.tokens >= totals.tokens_ever:
            return None
        owner, found = self._newcomers
        if owner is not index or (found and found.forgets != totals.forgets):
            found = None
        is_due = not found or time.time() - found.built_at > _NEWCOMER_SECONDS
        if not found or (is_due and found.tokens != totals.tokens_ever):
            listed = Candidates.newcomers(corpus, index.floor, index.segments, index.fingerprints)
            found = Index.of(listed, corpus, encode, index.basis_tokens, earlier=found)
        self._newcomers = index, found
        found.fill(part, corpus, encode)
        return found

    def view_index(self, corpus: Corpus, basis: Basis, encode: Encoder, part: Part) -> Index:
        """Returns an index of just the text in a view, which is kept until that text changes."""
        if not (index := self._view_indexes.get(key := lookups.excerpt_keys(corpus))):
            listed = Candidates.for_index(corpus)
            index = Index.of(listed, corpus, encode, basis.tokens, earlier=None)
            self._view_indexes[key] = index
        index.fill(part, corpus, encode)
        return index

    def _listed(self, corpus: Corpus, basis: Basis | None, encode: Encoder) -> tuple[Index, bool]:
        """Returns an index that is fresh enough, and says whether its rows were listed just now."""
        saved = self._snapshot.index() if self._snapshot else None
        basis_tokens, forgets = (basis.tokens, basis.forgets) if basis else (0, 0)
        fitting = [
            index
            for index in (saved, self._index)
            if index and index.basis_tokens == basis_tokens and index.forgets >= forgets
        ]
        index = latest = max(fitting, key=lambda index: index.tokens, default=None)
        if not (index and self._is_fresh_enough(index, corpus)):
            if not latest and self._policy is EMBEDDED and corpus.tokens > LARGE_STORE:
                log.info("Indexing neighbours. This happens once, and again as the store grows.")
            index = Index.of(
                Candidates.for_index(corpus), corpus, encode, basis_tokens, earlier=latest
            )
        self._index = index
        return index, index is not latest

    def _save(
        self, corpus: Corpus, basis: Basis | None, index: Index, encodings: Encodings
    ) -> None:
        if not self._snapshot:
            return
        # A saved index of more text than this store has is the cluster's, so it stays.
        saved, forgets = self._snapshot.index(), basis.forgets if basis else 0
        if not (saved and saved.tokens > corpus.totals.tokens_ever and saved.forgets >= forgets):
            self._snapshot.save(basis, index, encodings)

    def _whole_basis(self, corpus: Corpus) -> Basis:
        saved = self._snapshot.basis() if self._snapshot else None
        totals = corpus.totals
        for basis in filter(None, [saved, self._basis]):
            growth = self._policy.basis_growth if basis.tokens > _SMALL_STORE else 1
            may_wait = self._policy.awaits_relearning and corpus.tokens > LARGE_STORE
            if totals.tokens_ever <= growth * basis.tokens and (
                basis.forgets >= totals.forgets or may_wait
            ):
                self._basis = basis
                return basis
        self._basis = Basis.learn(corpus)
        return self._basis

    def _is_fresh_enough(self, index: Index, corpus: Corpus) -> bool:
        recent = time.time() - index.built_at < self._policy.index_seconds
        large = index.tokens > self._policy.index_tokens
        return index.tokens == corpus.totals.tokens_ever or (recent and large)


def _count_commonest(corpus: Corpus, basis: Basis, least_count: int) -> None:
    """Brings the vectors of the commonest phrases, down to this count, into the basis's cache."""
    floor = max(least_count, _READY_FLOORS * floor_for(corpus))
    phrases = lookups.common_phrases(corpus, floor, corpus.tokens).distinct()
    counts = lookups.counts(corpus, phrases)
    rows = np.sort(np.argsort(-counts)[: min(VECTORS_WITH_INDEX, np.sum(counts >= least_count))])
    for block in slices(len(rows)):
        basis.rounded_vectors(corpus, phrases[rows[block]], counts[rows[block]])
