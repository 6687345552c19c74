from contextlib import closing
from threading import Event
from types import SimpleNamespace

from consumers.cluster import wire
from consumers.cluster.host import ShardHost
from storage.phrases import Phrases
from streamer import Store
from streamer.corpus.shard import LOOKUPS, Lookup


def test_all_calls_of_a_request_read_one_state(tmp_path, monkeypatch):
    # The clock stands still, or a slow commit would outlast the lease on the first state.
    monkeypatch.setattr("consumers.cluster.host.time", SimpleNamespace(monotonic=lambda: 0))

    def count(commit):
        call = wire.Call("counts", (Phrases.of([("word",)]),), commit, pinned=True)
        answer = wire.unpack(host.submit(wire.pack(call)).result())
        return answer.commit, None if answer.commit is None else answer.value[0]

    with Store(tmp_path) as store, closing(ShardHost(tmp_path, lambda info: info)) as host:
        store.add(["word"])
        pinned, before = count(None)
        store.add(["word"])
        assert (before, count(None)[1], count(pinned)[1]) == (1, 2, 1)
        assert count(pinned - 1) == (None, None)


def test_a_long_call_holds_up_no_other_and_keeps_its_state(tmp_path, monkeypatch):
    monkeypatch.setattr("consumers.cluster.host._LEASE_SECONDS", -1)
    began, may_end = Event(), Event()

    def slow(shard):
        began.set()
        may_end.wait(60)
        return shard.state.manifest.commit

    def submit(method, *arguments):
        return host.submit(wire.pack(wire.Call(method, arguments, None, pinned=True)))

    monkeypatch.setitem(LOOKUPS, "slow", Lookup(slow, max, quotes=False))
    with Store(tmp_path) as store, closing(ShardHost(tmp_path, lambda info: info)) as host:
        store.add(["word"])
        long = submit("slow")
        began.wait(60)
        store.add(["word"])
        short = wire.unpack(submit("counts", Phrases.of([("word",)])).result())
        assert (short.value[0], long.done()) == (2, False)
        may_end.set()
        assert wire.unpack(long.result()).value < short.commit
