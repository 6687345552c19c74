"""Answers other nodes' calls from the local store alone, so that no call waits for another node."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from consumers.cluster import wire
from storage.reader import Reader
from streamer.corpus import lookups
from streamer.corpus.request import StoreInfo
from streamer.corpus.shard import LocalShard
from streamer.rules.discovery import table
from streamer.similarity.snapshot import Snapshot

_MOST_STATES = 4
_LEASE_SECONDS = 2.0


@dataclass
class _Lease:
    reader: Reader
    used_at: float = 0.0

    @property
    def commit(self) -> int:
        return self.reader.manifest.commit


class ShardHost:
    """Serves the local store, and keeps recent commits open so a request's calls all read one."""

    def __init__(
        self,
        folder: Path,
        annotate: Callable[[StoreInfo], StoreInfo],
        is_replaying: Callable[[], bool] = bool,
    ) -> None:
        self._folder, self._annotate, self._is_replaying = folder, annotate, is_replaying
        self._leases: list[_Lease] = []
        self._background: Reader | None = None
        self._threads = {pinned: ThreadPoolExecutor(1, "host") for pinned in (True, False)}

    def submit(self, body: bytes) -> Future[bytes]:
        call: wire.Call = wire.unpack(body)
        if call.method == wire.IS_REPLAYING:
            answer: Future[bytes] = Future()
            answer.set_result(wire.pack(wire.Answer(0, self._is_replaying())))
            return answer
        return self._threads[call.pinned].submit(lambda: wire.pack(self._answer(call)))

    def close(self) -> None:
        for thread in self._threads.values():
            thread.shutdown(cancel_futures=True)
        for reader in filter(None, [self._background, *(each.reader for each in self._leases)]):
            reader.close()

    def _answer(self, call: wire.Call) -> wire.Answer:
        reader = self._pinned_reader(call.commit) if call.pinned else self._latest_reader()
        if reader is None:
            return wire.Answer(None, None)
        value: Any
        if call.method == wire.SNAPSHOT:
            value = Snapshot(self._folder).content(*call.arguments)
        elif call.method == wire.PARAPHRASES:
            value = table.content_of(self._folder, *call.arguments)
        else:
            value = LocalShard(reader).run(lookups.LOOKUPS[call.method], *call.arguments)
        if call.method == lookups.stores.name:
            value = tuple(map(self._annotate, value))
        return wire.Answer(reader.manifest.commit, value)

    def _latest_reader(self) -> Reader:
        self._background = self._background or Reader(self._folder)
        self._background.catch_up()
        return self._background

    def _pinned_reader(self, commit: int | None) -> Reader | None:
        held = (each for each in self._leases if each.commit == commit)
        if not (lease := self._newest() if commit is None else next(held, None)):
            return None
        lease.used_at = time.monotonic()
        return lease.reader

    def _newest(self) -> _Lease:
        """Returns a reader at the latest commit, unless all readers are in use at earlier ones."""
        newest = max(self._leases, key=lambda each: each.commit, default=None)
        if newest and not newest.reader.behind:
            return newest
        for lease in self._leases:
            if time.monotonic() - lease.used_at > _LEASE_SECONDS:
                lease.reader.catch_up()
                return lease
        if newest and len(self._leases) == _MOST_STATES:
            return newest
        self._leases.append(_Lease(Reader(self._folder)))
        return self._leases[-1]
