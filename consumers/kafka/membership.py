"""Checks against the ledger whether a store may consume, and which offsets belong to it."""

import secrets
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from operator import or_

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
        """These are the offsets whose messages the store has on disk."""
        return Coverage.of(self.learner.writer)

    @property
    def claimed(self) -> Coverage:
        """These are the offsets that the store has counted, plus those the ledger assigns to it."""
        counted = self.counted
        return self.ledger.coverage([*counted.absorbed, self.store]) | counted

    @property
    def others(self) -> list[LedgerEntry]:
        own = {self.store, *self.counted.absorbed}
        return [entry for entry in self.ledger.members(self.cluster) if entry.store not in own]

    @property
    def claimed_by_all(self) -> Coverage:
        return self.ledger.coverage([entry.store for entry in self.others]) | self.claimed

    def lacking(self, topic_ids: Collection[str]) -> int:
        """Counts the offsets that other replicas hold, and that this cluster will never read."""
        ours = [self.claimed, *(entry.coverage for entry in self.others)]
        theirs = [entry.coverage for entry in self.ledger.entries.values()]
        held, held_elsewhere = (
            reduce(or_, (each.held for each in coverages), Coverage())
            for coverages in (ours, theirs)
        )
        claimed, count = self.claimed_by_all, 0
        for partition, spans in held_elsewhere.without(held).items():
            is_read = partition.partition("/")[0] in topic_ids
            passed = claimed.end(partition) if is_read else sys.maxsize
            count += sum(min(end, passed) - start for start, end in spans if start < passed)
        return count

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
            forgets=self.learner.writer.manifest.forgets,
        )

    def settle_pending(self) -> None:
        """Applies a batch that a crash interrupted if the ledger has it, and otherwise drops it."""
        if batch := self.learner.writer.manifest.pending:
            if Coverage.model_validate_json(batch.notes[coverage.NOTE] or "").without(self.claimed):
                self.learner.hold(None)
            else:
                self.learner.apply(batch)

    def require_valid_member(self) -> None:
        """Raises an error if the store is retired or conflicts with the cluster that it joins."""
        if successor := self.ledger.merged_into(self.store):
            raise StoreError(f"The store {self.store} is retired: it was merged into {successor}.")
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
