"""A store's standing in the ledger: whether it may consume, and what is counted as its own."""

import secrets
from dataclasses import dataclass

from consumers.kafka.ledger import Ledger, LedgerEntry, require_disjoint
from storage.errors import StoreError
from streamer.ingest import coverage
from streamer.ingest.coverage import Coverage
from streamer.ingest.learner import Learner


@dataclass(frozen=True)
class Membership:
    learner: Learner
    ledger: Ledger
    cluster: str | None
    url: str

    @property
    def store(self) -> str:
        return self.learner.writer.manifest.id

    @property
    def counted(self) -> Coverage:
        """What the store holds."""
        return Coverage.of(self.learner.writer)

    @property
    def claimed(self) -> Coverage:
        """What it holds, and what the ledger says that it should."""
        counted = self.counted
        return self.ledger.coverage([*counted.absorbed, self.store]) | counted

    @property
    def others(self) -> list[LedgerEntry]:
        own = {self.store, *self.counted.absorbed}
        return [entry for entry in self.ledger.members(self.cluster) if entry.store not in own]

    @property
    def claimed_by_all(self) -> Coverage:
        return self.ledger.coverage([entry.store for entry in self.others]) | self.claimed

    def entry(self, claimed: Coverage) -> LedgerEntry:
        earlier = self.ledger.entries.get(self.store)
        key = (earlier and earlier.key) or secrets.token_hex(32)
        return LedgerEntry(
            store=self.store,
            cluster=self.cluster,
            recipe=self.learner.recipe,
            coverage=claimed,
            url=self.url if self.cluster else None,
            key=key if self.cluster else None,
        )

    def settle_pending(self) -> None:
        """A batch that a crash interrupted counts if its transaction reached the ledger."""
        if batch := self.learner.writer.manifest.pending:
            if Coverage.model_validate_json(batch.notes[coverage.NOTE]).without(self.claimed):
                self.learner.hold(None)
            else:
                self.learner.apply(batch)

    def require_standing(self) -> None:
        if heir := self.ledger.heir(self.store):
            raise StoreError(f"The store {self.store} is retired: it was merged into {heir}.")
        for store in (self.store, *self.counted.absorbed):
            entry = self.ledger.entries.get(store)
            if entry and entry.cluster not in (None, self.cluster):
                raise StoreError(
                    f"The store {store} holds a share of the cluster {entry.cluster}. "
                    f"Start it with --cluster {entry.cluster}."
                )
        for other in self.others:
            other.recipe.require(f"{other.store} of this cluster", **dict(self.learner.recipe))
            if other.url == self.url and self.store not in self.ledger.entries:
                raise StoreError(
                    f"The cluster is missing the store {other.store}, which was served at this "
                    f"address. Restore its backup, or rebuild it with --replace {other.store}. "
                    "If it runs on another machine, give each node its own --advertise instead."
                )
        require_disjoint([*self.others, self.entry(self.claimed)])
