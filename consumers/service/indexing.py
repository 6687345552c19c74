"""Keeps the `ppmi` basis, the neighbour index and the paraphrases fresh, from a worker process."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from consumers.cluster.peers import Peers
from consumers.service.discovering import Discoverer, TableStatus
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer.corpus.lookups import Totals
from streamer.corpus.shard import LocalShard
from streamer.ingest.processes import give_way
from streamer.models.encoder import load_encoder
from streamer.similarity.cache import IndexCache
from streamer.similarity.evidence import Evidence
from streamer.similarity.snapshot import Snapshot


class Indexer:
    """Refreshes the `ppmi` basis, the neighbour index and the table of paraphrases.

    In a cluster, the node whose store has the lowest id builds them, and the others copy them.
    """

    def __init__(self, folder: Path, settings: ServiceSettings) -> None:
        give_way()
        self._reader, self._peers = Reader(folder), Peers(settings, background=True)
        self._cache = IndexCache(folder)
        self._encoder = partial(load_encoder, settings.engine.encoder, fetch=False)
        self._copied_version = 0
        self._totals: Totals | None = None
        self._exact_totals: Totals | None = None
        self._discoverer = Discoverer(folder)

    def refresh(self) -> TableStatus:
        self._reader.catch_up()
        shard = LocalShard(self._reader)
        others = self._peers.others(shard)
        evidence = Evidence(self._peers.join(shard), self._cache, encoder=self._encoder)
        if not (leader := others.get(min([self._reader.manifest.id, *others]))):
            is_due = self._save_index(evidence)
            status = self._discoverer.update(evidence)
            return replace(status, is_behind=status.is_behind or is_due)
        self._copied_version, content = leader.snapshot(self._copied_version)
        if content:
            Snapshot(self._reader.folder).copy(content)
        return self._discoverer.follow(leader, evidence)

    def _save_index(self, evidence: Evidence) -> bool:
        """Makes the index exact only in a pause, as new text outdates it. Says if it must wait."""
        earlier, self._totals = self._totals, evidence.corpus.totals
        if self._totals != self._exact_totals or not self._cache.has_saved_index:
            evidence.save_index(exact=(is_quiet := earlier in (None, self._totals)))
            self._exact_totals = self._totals if is_quiet else None
        return self._totals != self._exact_totals


_indexer = cache(Indexer)


def refresh(folder: Path, settings: ServiceSettings) -> TableStatus:
    return _indexer(folder, settings).refresh()
