"""Answers other nodes' calls from the local store alone, so that no call waits for another node."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from consumers.cluster import wire
from storage.reader import Reader
from streamer.corpus import lookups
from streamer.corpus.request import StoreInfo
from streamer.corpus.shard import LocalShard
from streamer.rules.discovery import table
from streamer.similarity.snapshot import Snapshot

_MOST_STATES = 4
_THREADS = {True: 4, False: 1}  # A request's short call need not wait for another's long one.
_LEASE_SECONDS = 2.0


class _Lease:
    def __init__(self, folder: Path) -> None:
        self.reader = Reader(folder)
        self.shard = LocalShard(self.reader)
        self.used_at, self.calls = 0.0, 0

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
        self._lock = Lock()
        self._background: _Lease | None = None
        self._threads = {
            pinned: ThreadPoolExecutor(count, "host") for pinned, count in _THREADS.items()
        }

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
        for lease in filter(None, [self._background, *self._leases]):
            lease.reader.close()

    def _answer(self, call: wire.Call) -> wire.Answer:
        with self._lease(call) as lease:
            return (
                wire.Answer(lease.commit, self._value(call, lease))
                if lease
                else wire.Answer(None, None)
            )

    def _value(self, call: wire.Call, lease: _Lease) -> Any:
        value: Any
        if call.method == wire.SNAPSHOT:
            value = Snapshot(self._folder).content(*call.arguments)
        elif call.method == wire.PARAPHRASES:
            value = table.content_of(self._folder, *call.arguments)
        else:
            value = lease.shard.run(lookups.LOOKUPS[call.method], *call.arguments)
        if call.method == lookups.stores.name:
            value = tuple(map(self._annotate, value))
        return value

    @contextmanager
    def _lease(self, call: wire.Call) -> Iterator[_Lease | None]:
        """Finds the state that a call reads, and keeps it from moving on meanwhile."""
        with self._lock:
            if lease := self._pinned(call.commit) if call.pinned else self._latest():
                lease.calls += 1
        try:
            yield lease
        finally:
            if lease:
                with self._lock:
                    lease.calls, lease.used_at = lease.calls - 1, time.monotonic()

    def _latest(self) -> _Lease:
        self._background = self._background or _Lease(self._folder)
        self._background.reader.catch_up()
        return self._background

    def _pinned(self, commit: int | None) -> _Lease | None:
        held = (each for each in self._leases if each.commit == commit)
        return self._newest() if commit is None else next(held, None)

    def _newest(self) -> _Lease:
        """Returns a reader at the latest commit, unless all readers are in use at earlier ones."""
        newest = max(self._leases, key=lambda each: each.commit, default=None)
        if newest and not newest.reader.behind:
            return newest
        for lease in self._leases:
            if not lease.calls and time.monotonic() - lease.used_at > _LEASE_SECONDS:
                lease.reader.catch_up()
                return lease
        if newest and len(self._leases) == _MOST_STATES:
            return newest
        self._leases.append(_Lease(self._folder))
        return self._leases[-1]
