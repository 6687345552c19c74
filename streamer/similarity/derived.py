"""Keeps the basis and the index in step with the stream, with no training step for the user."""

import logging
import time
from dataclasses import dataclass

from storage.state import State
from streamer.evidence import Evidence
from streamer.ppmi.basis import Basis
from streamer.similarity.candidates import Candidates
from streamer.similarity.index import Index
from streamer.similarity.snapshot import Snapshot
from streamer.sources.source import Source

log = logging.getLogger(__name__)

_LARGE_STORE = 1_000_000
_SMALL_STORE = 20_000  # tokens; up to here, everything is worked out anew for each state


@dataclass(frozen=True)
class Patience:
    """How stale a basis and an index may be before they are worked out on the spot."""

    basis_growth: float
    index_seconds: float
    index_tokens: int  # a smaller store's index is never left stale
    saves: bool = True  # an index that it has had to build


IMPATIENT = Patience(basis_growth=1.25, index_seconds=0, index_tokens=0)
"""For whoever keeps the snapshot fresh."""
EMBEDDED = Patience(basis_growth=2, index_seconds=30, index_tokens=_LARGE_STORE)
SERVED = Patience(
    basis_growth=8, index_seconds=float("inf"), index_tokens=_SMALL_STORE, saves=False
)


class Derived:
    def __init__(self, state: State, patience: Patience = IMPATIENT) -> None:
        self._state, self._patience = state, patience
        self.snapshot = Snapshot(state.folder)
        self._basis: Basis | None = None
        self._index: Index | None = None

    def basis(self, source: Source) -> Basis:
        tokens = source.totals().tokens_ever
        for basis in filter(None, [self.snapshot.basis(), self._basis]):
            growth = self._patience.basis_growth if basis.tokens > _SMALL_STORE else 1
            if tokens <= growth * basis.tokens:
                return basis
        self._basis = Basis.learn(source)
        return self._basis

    def index(self, evidence: Evidence) -> Index:
        """The evidence must take its basis from here."""
        basis, saved = evidence.basis, self.snapshot.index()
        fitting = [
            index
            for index in (saved, self._index)
            if index is not None and index.basis_tokens == (basis.tokens if basis else 0)
        ]
        latest = max(fitting, key=lambda index: index.tokens, default=None)
        if latest is not None and self._will_do(latest, evidence):
            return latest
        if latest is None and self._patience is EMBEDDED and evidence.tokens > _LARGE_STORE:
            log.info("Indexing neighbours. This happens once, and again as the store grows.")
        candidates = Candidates.for_index(evidence.source, self._state)
        self._index = Index.build(evidence, candidates, latest)
        # A cluster's index is of more text than any one of its stores, and must stay.
        if self._patience.saves and not (saved and saved.tokens > self._index.tokens):
            self.snapshot.save(basis, self._index)
        return self._index

    def refresh(self, source: Source, *, index: bool) -> None:
        """Without `index`, saves only the basis: the first search for neighbours does the rest."""
        evidence = Evidence(source, self.basis)
        if index:
            self.index(evidence)
        elif evidence.basis is not self.snapshot.basis():
            self.snapshot.save(evidence.basis, None)

    def _will_do(self, index: Index, evidence: Evidence) -> bool:
        recent = time.time() - index.built_at < self._patience.index_seconds
        large = index.tokens > self._patience.index_tokens
        return index.tokens == evidence.totals.tokens_ever or (recent and large)
