import json
import re
import shutil
import subprocess
import time

from kafka import TopicPartition

from streamer import Store
from streamer.corpus.request import InfoRequest
from tests.broker import java
from tests.corpus import assert_holds, messages, sentences
from tests.service import FAULTY, run, run_json, until
from tests.sharing import TIMEOUT


def test_a_mixed_stream_is_counted_or_dead_lettered(service, topics):
    node = service(*topics.options).start()
    texts = sentences(400)
    for index, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        topics.send(texts[100 * index :][:100], compression_type=codec)
    plain = ["{applause} Thank you.", "[Laughter] It was a joke. Was it?", '{"So" they say} here']
    refused = {
        "not_utf8": b"caf\xe9 au lait",
        "broken_json": b'{"text": "cut short',
        "no_text": b'{"body": "Another field."}',
        "too_large": b"Many words here. " * 70_000,
        "null": None,
    }
    topics.send([*refused.values(), *plain, json.dumps({"text": "In JSON.", "id": 1})], partition=0)
    counted = [*texts, *plain, "In JSON."]
    node.wait_for_sentences(405)
    assert_holds(node.client, counted)

    letters = [(dict(each.headers), each.value) for each in topics.read("dead-letters", 5)]
    assert {headers["reason"].decode(): value for headers, value in letters} == refused
    assert {headers["origin-topic"].decode() for headers, _ in letters} == {topics.sentences}
    # Metrics follow the commit.
    node.wait(lambda: node.metric("streamer_tokens_total") == node.client.info().tokens)
    assert [node.metric("streamer_refusals_total", reason=each) for each in refused] == [1] * 5
    assert "cut short" not in node.log

    listed = run("dead-letters", "list", *topics.options).stdout
    assert [line.split()[1] for line in listed.splitlines()] == list(refused)
    remedies = ["--encoding", "cp1252", "--field", "body"]
    for replayed in (3, 0):
        outcome = run_json("dead-letters", "replay", *remedies, *topics.options)
        assert outcome == {"replayed": replayed, "left": 2}
    topics.send(["The end."] * 3)
    node.wait(
        lambda: (
            node.client.phrase("the end .").count >= 3 and not node.metric("streamer_lag_messages")
        )
    )
    counts = [
        node.client.phrase(each).count for each in ("café au", "another field", "many words here")
    ]
    assert counts == [1, 1, 70_000]
    assert node.stop() == 0


def test_aborted_records_are_not_counted_and_kafkas_tool_sees_lag_reach_zero(service, topics):
    node = service(*topics.options).start()
    with topics.producer(transactional_id=topics.prefix) as producer:
        producer.init_transactions()
        for text, end in [
            ("Kept.", "commit"),
            ("Lost.", "abort"),
            ("Kept.", "commit"),
            ("Lost.", "abort"),
        ]:
            producer.begin_transaction()
            producer.send(topics.sentences, text.encode(), partition=1).get()
            getattr(producer, f"{end}_transaction")()
    node.wait_for_sentences(2)
    group = node.client.info().stores[0].id

    def lags():
        tool = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"
        options = ["--bootstrap-server", topics.address, "--describe", "--group", group]
        table = subprocess.run(java(tool, *options), capture_output=True, text=True).stdout
        return sorted(re.findall(rf"{topics.sentences} +\d+ +(\d+) +\d+ +(\d+)", table))

    until(lambda: lags() == [("0", "0"), ("0", "0"), ("8", "0")], explain=lags)
    assert_holds(node.client, ["Kept.", "Kept."])
    node.wait(lambda: node.metric("streamer_lag_messages") == 0)


def test_a_quiet_topic_new_partitions_and_another_topic_are_read(service, topics):
    other = f"{topics.prefix}.other"
    topics.admin.create_topics({other: {"num_partitions": 1}}, wait_for_metadata=True)
    node = service(*topics.options, "--session-timeout", 2, "--topic", other).start()
    topics.send(["Before the quiet."])
    node.wait_for_sentences(1)
    time.sleep(3)
    topics.send(["After the quiet."])
    topics.send(["From another topic."], topic="other")
    topics.admin.create_partitions({topics.sentences: 5})
    until(lambda: len(topics.admin.describe_topics([topics.sentences])[0]["partitions"]) == 5)
    topics.send(["In a new partition."], partition=4)
    node.wait_for_sentences(4)
    texts = ["Before the quiet.", "After the quiet.", "From another topic.", "In a new partition."]
    assert_holds(node.client, texts)


def test_a_gap_or_a_recreated_topic_stops_the_service_until_accepted(service, topics):
    node = service(*topics.options).start()
    topics.send(["One.", "Two."], partition=0)
    node.wait_for_sentences(2)
    node.stop()
    topics.send(["Aged out.", "Aged out.", "Three."], partition=0)
    topics.admin.delete_records({TopicPartition(topics.sentences, 0): 4})
    failure = node.launch().failure()
    assert "partition 0: offsets 2 to 3" in failure
    assert "--accept-gaps" in failure
    node.start("--accept-gaps").wait_for_sentences(3)
    assert re.search("offsets 2 to 3 were deleted.* Going on without them", node.log)
    node.stop()

    node.start()
    topics.admin.delete_topics([topics.sentences])
    assert "deleted and created again" in node.failure()
    topics.send(["Anew."] * 9, partition=0)
    node.start("--accept-gaps").wait_for_sentences(12)
    assert_holds(node.client, ["One.", "Two.", "Three.", *["Anew."] * 9])


def test_a_deleted_store_is_rebuilt_and_a_restored_one_replays(service, topics, tmp_path):
    texts = messages(900)
    node = service(*topics.options).start()
    topics.send(texts[:300])
    node.wait_for_sentences(300)
    assert run("backup", tmp_path / "backup", "--store", node.folder).returncode == 0
    topics.send(texts[300:600])
    node.wait_for_sentences(600)
    store = node.client.info().stores[0].id
    node.stop()
    topics.send(texts[600:])

    shutil.rmtree(node.folder)
    assert run_json("restore", tmp_path / "backup", "--store", node.folder)["store"] == store
    (trigger := tmp_path / "trigger").touch()
    crash = {
        "FAULT": "consumers.kafka.intake:Intake.add:before:crash",
        "FAULT_TRIGGER": str(trigger),
    }
    node.command, node.env = FAULTY, crash
    assert node.launch().process.wait(TIMEOUT) == -9
    with Store(node.folder) as midway:
        reply = midway.reply(InfoRequest())
    assert (reply.result.sentences, reply.replaying_stores) == (300, [store])
    node.start().wait_for_sentences(900)
    assert node.client.reply(InfoRequest()).replaying_stores == []
    assert_holds(node.client, texts)
    node.stop()

    shutil.rmtree(node.folder)
    node.start().wait_for_sentences(900)
    assert node.client.info().stores[0].id != store
    assert_holds(node.client, texts)


def test_offsets_that_kafka_has_expired_are_found_in_the_ledger(service, topics):
    node = service(*topics.options, "--session-timeout", 2).start()
    topics.send(sentences(30))
    node.wait_for_sentences(30)
    group = node.client.info().stores[0].id
    node.stop()
    until(lambda: not topics.admin.describe_groups([group])[group]["members"])
    topics.admin.delete_groups([group])
    topics.send(["One more."])
    node.start().wait_for_sentences(31)
    assert_holds(node.client, [*sentences(30), "One more."])
