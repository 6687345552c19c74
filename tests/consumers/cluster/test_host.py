from contextlib import closing
from types import SimpleNamespace

from consumers.cluster import wire
from consumers.cluster.host import ShardHost
from storage.phrases import Phrases
from streamer import Store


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
