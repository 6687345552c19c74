import random
import time
from threading import Event, Thread

import pytest
from kafka import TopicPartition
from kafka.errors import KafkaError

from consumers.kafka import clients
from tests.corpus import assert_holds, messages, sentences
from tests.service import FAULTY, run, until
from tests.sharing import TIMEOUT

STEPS = {
    "segment written": "streamer.ingest.learner:Learner.hold:before",
    "batch pending": "streamer.ingest.learner:Learner.hold:after",
    "ledger entry sent": "kafka:KafkaProducer.send_offsets_to_transaction:before",
    "offsets sent": "kafka:KafkaProducer.send_offsets_to_transaction:after",
    "transaction committed": "streamer.ingest.learner:Learner.apply:before",
    "accumulators summed": "streamer.ingest.accumulation:Accumulation.absorb:after",
    "batch applied": "streamer.ingest.learner:Learner.apply:after",
}


def test_a_crash_at_each_step_of_a_commit_loses_and_repeats_nothing(service, topics, tmp_path):
    trigger, texts = tmp_path / "trigger", messages(100 * len(STEPS))
    node = service(*topics.options, "--threshold", 4, command=FAULTY)
    for number, step in enumerate(STEPS.values()):
        node.env = {"FAULT": f"{step}:crash", "FAULT_TRIGGER": str(trigger)}
        node.start().wait_for_sentences(100 * number)
        node.wait(lambda: node.metric("streamer_lag_messages") == 0)
        trigger.touch()
        topics.send([b"\xff", *texts[100 * number :][:100]])
        assert node.process.wait(TIMEOUT) == -9, step
    node.start().wait_for_sentences(len(texts))
    assert_holds(node.client, texts)
    assert len(topics.read("dead-letters", len(STEPS))) == len(STEPS)
    segments = node.folder / "segments"  # a merge writes its file some time before it commits
    node.wait(lambda: len(list(segments.iterdir())) == node.client.info().segments)
    assert run("verify", "--store", node.folder).returncode == 0


def test_twenty_kills_at_random_moments_end_in_the_counts_and_bits_of_a_clean_run(service, topics):
    chance, pool, sent, done = random.Random(20), messages(6_000), [], Event()

    def trickle():
        with topics.producer() as producer:
            while not done.wait(0.01):
                sent.append(pool[len(sent) % len(pool)])
                producer.send(topics.sentences, sent[-1].encode())

    feeder = Thread(target=trickle, daemon=True)
    feeder.start()
    node = service(*topics.options, "--threshold", 8, "--batch-tokens", 500)
    try:
        for kill in range(20):
            node.launch()
            node.wait(lambda kill=kill: node.log.count("Reading 3 partitions") > kill)
            time.sleep(chance.uniform(0, 0.8))
            node.kill() if kill % 2 else node.process.kill()  # every process, or the main one
            node.process.wait()
    finally:
        done.set()
        feeder.join()
    node.start().wait_for_sentences(len(sent))
    assert_holds(node.client, sent)
    assert run("verify", "--store", node.folder).returncode == 0


def test_a_transaction_that_the_broker_has_aborted_never_seems_to_commit(topics):
    options = {"transactional_id": topics.prefix, "transaction_timeout_ms": 2_000}
    with clients.open_producer(topics.settings, **options) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        producer.send(topics.sentences, b"In time.", partition=0).get()
        # The abort writes a marker after the message.
        until(lambda: clients.high_watermark(topics.admin, TopicPartition(topics.sentences, 0)) > 1)
        producer.send(topics.sentences, b"Too late.", partition=0)
        with pytest.raises(KafkaError):
            producer.commit_transaction()


def test_batches_slower_than_the_poll_interval_are_counted_once(service, topics, tmp_path):
    slow = {
        "FAULT": "streamer.ingest.learner:Learner.hold:after:3.5",
        "FAULT_TRIGGER": str(tmp_path),
    }
    timeouts = ["--poll-interval", 1, "--session-timeout", 2]
    topics.send(sentences(200))
    node = service(*topics.options, *timeouts, command=FAULTY, env=slow).start()
    node.wait_for_sentences(200)
    assert "retrying" in node.log
    until(lambda: node.metric("streamer_lag_messages") == 0)
    assert_holds(node.client, sentences(200))
