"""Keeps the `ppmi` basis and the neighbour index up to date as the stream grows."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from storage.blocks import slices
from storage.scope import EVERYTHING
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.candidates import Candidates, floor_for
from streamer.similarity.index import Encoders, Index, Part
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.snapshot import VECTORS_WITH_INDEX, Snapshot

log = logging.getLogger(__name__)

_LARGE_STORE = 1_000_000
_SMALL_STORE = 20_000  # Up to this many tokens, the basis and index are rebuilt after each commit.
_VIEW_BASES, _VIEW_INDEXES = 32, 4
_NEWCOMER_SECONDS = 2  # The search for newly common phrases is repeated at most this often.
_READY_FLOORS = 4  # About as many phrases as a snapshot has vectors for pass this many floors.


@dataclass(frozen=True)
class RefreshPolicy:
    """Says how stale the basis and the index may get before a request rebuilds them."""

    basis_growth: float
    index_seconds: float
    index_tokens: int  # The index of a store with fewer tokens is never left stale.
    saves_index: bool = True
    awaits_relearning: bool = False  # After a large store forgets, another process relearns both.


EAGER = RefreshPolicy(basis_growth=1.25, index_seconds=0, index_tokens=0)
"""This policy suits the process whose job is to keep the snapshot fresh."""
EMBEDDED = RefreshPolicy(basis_growth=2, index_seconds=30, index_tokens=_LARGE_STORE)
"""This policy suits a store inside a program, where no other process refreshes the snapshot."""
SERVED = RefreshPolicy(
    basis_growth=8,
    index_seconds=float("inf"),
    index_tokens=_SMALL_STORE,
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
            self._snapshot.save(basis, None)

    def index(self, corpus: Corpus, basis: Basis | None, encoders: Encoders, part: Part) -> Index:
        """Returns the whole stream's index, with at least this part filled."""
        saved = self._snapshot.index() if self._snapshot else None
        basis_tokens, forgets = (basis.tokens, basis.forgets) if basis else (0, 0)
        fitting = [
            index
            for index in (saved, self._index)
            if index and index.basis_tokens == basis_tokens and index.forgets >= forgets
        ]
        index = latest = max(fitting, key=lambda index: index.tokens, default=None)
        if not (index and self._is_fresh_enough(index, corpus)):
            if not latest and self._policy is EMBEDDED and corpus.tokens > _LARGE_STORE:
                log.info("Indexing neighbours. This happens once, and again as the store grows.")
            index = Index.of(
                Candidates.for_index(corpus), corpus, encoders, basis_tokens, earlier=latest
            )
        self._index = index
        if index.fill(part, corpus, encoders) or index is not latest:
            # A saved index of more text than this store has is the cluster's, so it stays.
            tokens = corpus.totals.tokens_ever
            is_clusters = saved and saved.tokens > tokens and saved.forgets >= forgets
            if self._snapshot and self._policy.saves_index and not is_clusters:
                self._snapshot.save(basis, index)
        return index

    def newcomers(
        self, corpus: Corpus, index: Index, encoders: Encoders, part: Part
    ) -> Index | None:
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
            found = Index.of(listed, corpus, encoders, index.basis_tokens, earlier=found)
        self._newcomers = index, found
        found.fill(part, corpus, encoders)
        return found

    def view_index(self, corpus: Corpus, basis: Basis, encoders: Encoders, part: Part) -> Index:
        """Returns an index of just the text in a view, which is kept until that text changes."""
        if not (index := self._view_indexes.get(key := lookups.excerpt_keys(corpus))):
            listed = Candidates.for_index(corpus)
            index = Index.of(listed, corpus, encoders, basis.tokens, earlier=None)
            self._view_indexes[key] = index
        index.fill(part, corpus, encoders)
        return index

    def save_vectors(self, corpus: Corpus) -> None:
        """Computes the commonest phrases' `ppmi` vectors, and saves them with the index."""
        basis = self.basis(corpus)
        found = lookups.common_phrases(corpus, _READY_FLOORS * floor_for(corpus), corpus.tokens)
        phrases = found.distinct()
        counts = lookups.counts(corpus, phrases)
        rows = np.sort(np.argsort(-counts)[:VECTORS_WITH_INDEX])
        for block in slices(len(rows)):
            basis.rounded_vectors(corpus, phrases[rows[block]], counts[rows[block]])
        if self._snapshot and self._index and self._index is self._snapshot.index():
            self._snapshot.save(basis, self._index)

    def _whole_basis(self, corpus: Corpus) -> Basis:
        saved = self._snapshot.basis() if self._snapshot else None
        totals = corpus.totals
        for basis in filter(None, [saved, self._basis]):
            growth = self._policy.basis_growth if basis.tokens > _SMALL_STORE else 1
            may_wait = self._policy.awaits_relearning and corpus.tokens > _LARGE_STORE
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
