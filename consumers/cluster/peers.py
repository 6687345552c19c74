"""Combines the other nodes' stores with the local one into a single corpus."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

import certifi
from urllib3 import PoolManager, Timeout

from consumers.cluster.remote import RemoteShard
from consumers.cluster.roster import read_roster
from consumers.settings import ServiceSettings
from streamer.corpus.corpus import Corpus
from streamer.corpus.shard import LocalShard, Shard

_MOST_NODES = 100  # Connections to more nodes than this are not all kept open.
_REQUEST_SECONDS, _BACKGROUND_SECONDS = 5, 120  # A node that is silent for this long is down.


class Peers:
    """Connects to the cluster's other nodes.

    Background work takes long and need not be exact, so its calls may each read a different commit.
    """

    def __init__(self, settings: ServiceSettings, *, background: bool = False) -> None:
        self._cluster, self._token = settings.consumer.cluster, settings.http.token
        self._pinned = not background
        timeout = _BACKGROUND_SECONDS if background else _REQUEST_SECONDS
        # A call through httpx would cost more than the lookup that it carries.
        self._http = PoolManager(
            _MOST_NODES,
            timeout=Timeout(connect=2, read=timeout),
            retries=False,
            ca_certs=certifi.where(),
        )
        self._threads = ThreadPoolExecutor(16, thread_name_prefix="peer")

    def others(self, shard: LocalShard) -> dict[str, RemoteShard]:
        if not self._cluster:
            return {}
        own = shard.state.manifest.id
        return {
            member.store: RemoteShard(
                self._http, member, self._token, shard.recipe, pinned=self._pinned
            )
            for member in read_roster(shard.state.folder, self._cluster, own)
            if member.store != own
        }

    def join(self, shard: LocalShard, without: Collection[str] = ()) -> Corpus:
        """Returns the cluster's corpus, with stores in order of id so that all nodes agree."""
        stores: dict[str, Shard] = {shard.state.manifest.id: shard, **self.others(shard)}
        parts = [stores[store] for store in sorted(stores) if store not in without]
        return Corpus(parts, self._threads.map if len(parts) > 1 else map)

    def close(self) -> None:
        self._http.clear()
        self._threads.shutdown(wait=False)
