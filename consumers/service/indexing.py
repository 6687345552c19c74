"""Keeps the `ppmi` basis and the neighbour index fresh, from a worker process."""

import os
from functools import cache
from pathlib import Path

from consumers.cluster.peers import Peers
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer.similarity.derived import Derived
from streamer.sources.shard import Shard


class Indexer:
    """In a cluster, the store with the lowest id does the work and the others copy it."""

    def __init__(self, folder: Path, settings: ServiceSettings) -> None:
        os.nice(19)
        self._reader, self._peers = Reader(folder), Peers(settings, background=True)
        self._derived = Derived(self._reader)
        self._copied_version = 0

    def refresh(self) -> None:
        self._reader.catch_up()
        shard = Shard(self._reader)
        others = self._peers.others(shard)
        if not (leader := others.get(min([self._reader.manifest.id, *others]))):
            self._derived.refresh(self._peers.join(shard), index=True)
            return
        self._copied_version, content = leader.snapshot(self._copied_version)
        if content:
            with self._derived.snapshot.replacing() as file:
                file.write(content)


_indexer = cache(Indexer)


def refresh(folder: Path, settings: ServiceSettings) -> None:
    _indexer(folder, settings).refresh()
