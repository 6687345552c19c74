import shutil
import signal
from threading import Timer

import pytest

from consumers.cluster.peers import _REQUEST_SECONDS
from streamer import Store
from streamer.errors import UnavailableError
from streamer.similarity.cache import EAGER
from streamer.similarity.request import PhraseRequest
from streamer.similarity.snapshot import Snapshot
from tests.broker import LIMITED_USER, PASSWORD
from tests.chaos import SESSION_SECONDS, Chaos
from tests.corpus import assert_holds, messages
from tests.service import FAULTY, run, run_json
from tests.topics import Topics

TOKEN = {"STREAMER_TOKEN": "only-for-tests"}


def wait_for_a_fresh_basis(node):
    """Requests use whichever basis the background process last saved, though it may be stale."""
    snapshot, tokens = Snapshot(node.folder), node.client.info().tokens
    node.wait(lambda: (basis := snapshot.basis()) and tokens <= EAGER.basis_growth * basis.tokens)


def test_three_nodes_under_faults_end_as_one_clean_pass(service, own_broker):
    with Topics(own_broker, partitions=6) as topics:
        options = ["--brokers", own_broker.secure_address, "--tls-ca", own_broker.certificate]
        options += ["--sasl-username", LIMITED_USER, "--topic-prefix", topics.prefix]
        options += ["--cluster", topics.prefix, "--session-timeout", SESSION_SECONDS]
        secret = {"STREAMER_SASL_PASSWORD": PASSWORD}
        nodes = [service(*options, "--threshold", 16, env=secret) for _ in range(3)]
        chaos = Chaos(nodes, own_broker, topics, seed=1)
        assert len(chaos.run(8)) == 8
        for node in nodes:
            node.wait_for_sentences(len(chaos.stream.texts))
        assert_holds(nodes[0].client, chaos.stream.texts)
        assert [store.tokens > 0 for store in nodes[1].client.info().stores] == [True] * 3


def test_a_node_grows_into_a_cluster_loses_a_store_and_shrinks_again(service, topics, tmp_path):
    texts, cluster = messages(3_000), ["--cluster", topics.prefix]
    first, second = (service(*topics.options, env=TOKEN) for _ in range(2))
    topics.send(texts[:1_000])
    first.start().wait_for_sentences(1_000)
    first.stop()
    first.start(*cluster)
    second.start(*cluster)
    second.wait(lambda: second.metric("streamer_lag_messages") == 0)
    topics.send(texts[1_000:2_000])
    second.wait_for_sentences(2_000)
    first.wait_for_sentences(2_000)
    assert_holds(second.client, texts[:2_000], probes=20)
    stores = {
        each["url"]: each for each in run_json("info", "--url", first.url, env=TOKEN)["stores"]
    }
    assert sorted(len(each["lag"]) for each in stores.values()) == [1, 2]

    with Store(tmp_path / "single") as single:
        single.add(texts[:2_000])
        expected = single.similarity("jobs", "workers")
        [nearest, *_] = single.neighbors("we will").neighbors
    for node in (first, second):
        wait_for_a_fresh_basis(node)
        found = node.client.similarity("jobs", "workers")
        assert (found.counts, found.scores.ngram) == (expected.counts, expected.scores.ngram)
        assert found.scores.ppmi == pytest.approx(expected.scores.ppmi, abs=0.1)
        assert found.scores.blend == pytest.approx(expected.scores.blend, abs=0.1)
        node.wait(lambda node=node: nearest.phrase in str(node.client.neighbors("we will")))
    assert first.http.post("/cluster", content=b"call").status_code == 401

    lost = stores[second.url]
    second.kill()
    shutil.rmtree(second.folder)
    with pytest.raises(UnavailableError, match=f"--replace {lost['id']}"):
        first.client.phrase("the")
    partial = first.client.reply(PhraseRequest(phrase="the", allow_partial=True))
    assert partial.missing_stores == [lost["id"]]
    assert partial.result.count > 0
    first.wait(lambda: "Cannot refresh the neighbour index: The store" in first.log)
    assert f"--replace {lost['id']}" in second.launch(*cluster).failure()
    second.start(*cluster, "--replace", lost["id"]).wait_for_sentences(2_000)
    assert_holds(first.client, texts[:2_000], probes=20)

    assert first.stop() == second.stop() == 0
    assert run("merge", second.folder, "--store", first.folder).returncode == 0
    topics.send(texts[2_000:])
    first.start(*cluster).wait_for_sentences(3_000)
    assert len(first.client.info().stores) == 1
    assert_holds(first.client, texts, probes=20)
    assert "is retired" in second.launch(*cluster).failure()


def test_a_cluster_refuses_other_settings_and_does_not_trust_another_token(service, topics):
    cluster = [*topics.options, "--cluster", topics.prefix]
    first = service(*cluster, env=TOKEN).start()
    assert "seed 0, not 5" in service(*cluster, "--seed", 5, env=TOKEN).launch().failure()
    stranger = service(*cluster, env={"STREAMER_TOKEN": "another"}).start()

    def refusal(node):
        reply = node.client.reply(PhraseRequest(phrase="the"))
        return reply.error.message if reply.error else ""

    for node in (first, stranger):
        node.wait(lambda node=node: "has another token" in refusal(node))


def test_a_slow_node_is_waited_for_and_a_silent_one_is_down(service, topics, tmp_path):
    options, trigger = [*topics.options, "--cluster", topics.prefix], tmp_path / "trigger"
    fault = {
        "FAULT": "consumers.cluster.host:ShardHost._answer:before:hold",
        "FAULT_TRIGGER": str(trigger),
    }
    first, second = service(*options).start(), service(*options, env=fault, command=FAULTY).start()
    topics.send(["One word."] * 10)
    first.wait_for_sentences(10)
    first.wait(lambda: len(first.client.info().stores) == 2)

    trigger.touch()
    Timer(_REQUEST_SECONDS + 2, trigger.unlink).start()
    assert first.client.phrase("word").count == 10
    assert not trigger.exists()

    second.signal(signal.SIGSTOP)
    with pytest.raises(UnavailableError, match="does not answer"):
        first.client.phrase("word")
