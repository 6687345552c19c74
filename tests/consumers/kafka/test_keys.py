import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from consumers.kafka.session import Session
from consumers.service.posts import KafkaDestination, PostQueue
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer import Store
from streamer.errors import ConflictError
from streamer.ingest.texts import Texts
from tests.sharing import TIMEOUT


def send_keyed(topics, text, key, partition, header="idempotency-key"):
    topics.send([text], partition=partition, headers=[(header, key)])


def counted_after_a_marker(topics, *nodes):
    """Sends a sentence to the end of each partition, and gives how many others were counted."""
    topics.send(["Marker."] * 3)

    def count(phrase):
        total = 0
        for node in nodes:
            with Store(node.folder) as store:
                total += store.phrase(phrase).count
        return total

    nodes[0].wait(lambda: count("marker") >= 3)
    return count("keyed")


def test_the_header_is_honoured_in_any_letter_case(consumer, topics):
    for header in ("Idempotency-Key", "idempotency-key", "IDEMPOTENCY-KEY"):
        send_keyed(topics, "Keyed.", b"k", 0, header)
    assert counted_after_a_marker(topics, consumer().ready()) == 1


def test_a_repeat_counts_once_when_its_partition_changes_hands(consumer, topics):
    first = consumer().ready()
    send_keyed(topics, "Keyed before the cluster.", b"early", 0)
    first.wait_for_sentences(1)
    first.stop()
    first = consumer(first.folder, cluster=topics.prefix).ready()
    send_keyed(topics, "Keyed in the cluster.", b"late", 1)
    first.wait_for_sentences(2)
    first.stop()

    send_keyed(topics, "Keyed before the cluster.", b"early", 0)
    send_keyed(topics, "Keyed in the cluster.", b"late", 1)
    send_keyed(topics, "Keyed anew.", b"new", 1)
    second = consumer(cluster=topics.prefix).ready()
    assert counted_after_a_marker(topics, second) == 1

    second.stop()
    with Store(second.folder) as store:
        lost = store.info().stores[0].id
    shutil.rmtree(second.folder)
    rebuilt = consumer(second.folder, cluster=topics.prefix, replace=lost).ready()
    assert rebuilt.sentences() == 1 + 3


def test_two_nodes_that_read_one_key_at_once_count_it_once(consumer, topics, monkeypatch):
    nodes = [consumer(cluster=topics.prefix).ready() for _ in range(2)]
    nodes[0].wait(lambda: sorted(len(node.status.lag) for node in nodes) == [1, 2])
    both_hold_the_key, outcomes = Barrier(2), []

    def claim_together(session, *arguments, claim=Session.claim):
        if len(arguments) < 5 or not arguments[4] or len(outcomes) == 2:
            return claim(session, *arguments)
        both_hold_the_key.wait(TIMEOUT)
        outcomes.append(claimed := claim(session, *arguments))
        return claimed

    monkeypatch.setattr(Session, "claim", claim_together)
    for node in nodes:
        send_keyed(topics, "Keyed.", b"k", min(number for _, number in node.status.lag))
    assert counted_after_a_marker(topics, *nodes) == 1
    assert sorted(outcomes) == [False, True]


def test_a_receipt_is_dropped_once_it_is_old(consumer, topics):
    def receipts():
        with Reader(node.folder) as reader:
            return list(reader.all_notes("receipt"))

    node = consumer().ready()
    send_keyed(topics, "Keyed.", b"k", 0)
    node.wait_for_sentences(1)
    node.stop()
    assert receipts()
    node = consumer(node.folder, key_days=0.00001).ready()
    node.wait(lambda: not receipts())
    send_keyed(topics, "Keyed.", b"k", 0)
    assert counted_after_a_marker(topics, node) == 2


def test_of_different_posts_under_one_key_exactly_one_is_taken(consumer, topics, tmp_path):
    with Store(tmp_path / "store") as store:
        store.add([])
    settings = ServiceSettings(kafka=topics.settings)
    one, other = (PostQueue(KafkaDestination(settings, tmp_path / "store")) for _ in range(2))

    def post(queue, text, key):
        return queue.submit([Texts([text])], key).exception(TIMEOUT)

    with closing(one), closing(other), ThreadPoolExecutor(4) as threads:
        for key in (b"%d" % number for number in range(10)):
            texts = [f"Keyed {number}." for number in range(4)]
            errors = list(threads.map(post, [one, other] * 2, texts, [key] * 4))
            assert sorted(isinstance(each, ConflictError) for each in errors) == [0, 1, 1, 1]
            assert post(one, texts[errors.index(None)], key) is None
        assert counted_after_a_marker(topics, consumer(tmp_path / "store").ready()) == 10
        with pytest.raises(ConflictError):
            other.submit([Texts(["Keyed otherwise."])], b"0").result()
