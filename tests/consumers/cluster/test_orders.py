import json
from datetime import UTC, datetime

import pytest

from consumers.client import Client
from consumers.kafka.orders import issue
from consumers.settings import ServiceSettings
from storage.copying import copy_store
from storage.reader import Reader
from storage.scope import EVERYTHING, Scope
from storage.writer import Writer
from streamer import Store, StreamerError
from streamer.corpus.selection import Selection
from streamer.corpus.verify import verify
from streamer.errors import ForbiddenError, UnavailableError
from streamer.ingest.merge import merge_stores
from streamer.ingest.orders import Obeyed
from streamer.similarity.snapshot import Snapshot
from tests.corpus import assert_holds, files_holding, sentences
from tests.service import FAULTY, run, run_json
from tests.sharing import TIMEOUT

TOKEN = {"STREAMER_TOKEN": "only-for-tests"}
SECRETS = [f"Quokkaton met spy {number} in the park. It was late." for number in range(70)]
LATER = ["Quokkaton may be named again."]


def records(texts, **fields):
    return [json.dumps({"text": text, **fields}) for text in texts]


def order(topics, scope=EVERYTHING, phrase=()):
    return issue(ServiceSettings(kafka=topics.settings), Selection.of(scope, phrase))


def has_obeyed(node, count=1):
    with Reader(node.folder) as reader:
        return len(Obeyed.all_in(reader)) == count and not reader.manifest.purge_due


def ends_with(node, texts):
    """Waits until the consumer has read the whole topic, then stops it and checks its store."""
    node.ready().wait(lambda: node.status.caught_up)
    node.stop()
    with Store(node.folder) as store, Reader(node.folder) as reader:
        assert_holds(store, texts, probes=5)
        verify(reader)


def test_restarts_backups_and_replicas_stay_forgetful_and_keep_later_text(
    topics, consumer, tmp_path
):
    kept = sentences(60)
    topics.send([*kept[:30], *SECRETS[:30]])
    first = consumer().ready()
    first.wait_for_sentences(90)
    with Reader(first.folder) as reader:
        copy_store(reader, tmp_path / "backup")
    topics.send([*records(["An old rumour."], source="gossip"), *SECRETS[30:50]])
    first.wait_for_sentences(131)
    order(topics, Scope(sources=("gossip",)))
    first.wait(lambda: has_obeyed(first))
    first.stop()
    topics.send([*kept[30:], *SECRETS[50:]])  # These are sent before the order, but not yet read.
    order(topics, phrase=("quokkaton",))
    topics.send([*LATER, *records(["A new rumour."], source="gossip")])
    expected = [*kept, *LATER, "A new rumour."]
    for folder in (first.folder, tmp_path / "backup", tmp_path / "replica"):
        ends_with(consumer(folder), expected)
        assert files_holding(folder, ["spy"]) == []
    ledger = b"".join(record.value for record in topics.read("ledger", 1)).lower()
    assert b"quokkaton" not in ledger
    assert b"gossip" not in ledger


def test_a_stopped_node_stays_forgetful_and_takes_no_text_from_other_stores(
    topics, consumer, tmp_path
):
    kept, resent = sentences(30), "Quokkaton is sent again, with its old date."
    topics.send([*kept, *SECRETS])
    stopped, running = consumer().ready(), consumer().ready()
    ends_with(stopped, [*kept, *SECRETS])
    with Reader(stopped.folder) as reader:
        copy_store(reader, tmp_path / "backup")
    done = run("forget", "--containing", "quokkaton", "--yes", "--store", stopped.folder)
    assert "Forgot 70 texts" in done.stdout
    assert "Other stores" in done.stderr
    topics.send([*LATER, *records([resent], time="1999-01-01")])
    running.wait_for_sentences(172)
    ends_with(consumer(stopped.folder), [*kept, *LATER, resent])
    running.wait(lambda: has_obeyed(running))
    ends_with(running, [*kept, *SECRETS, *LATER, resent])
    for name in ("backup", "rebuilt"):
        ends_with(consumer(tmp_path / name), [*kept, *LATER, resent])


def test_forgetting_in_a_backup_takes_no_later_text_from_the_store_itself(
    topics, consumer, tmp_path
):
    topics.send(SECRETS)
    ends_with(node := consumer(), SECRETS)
    with Reader(node.folder) as reader:
        copy_store(reader, tmp_path / "backup")
    with Store(tmp_path / "backup") as store:
        store.forget(containing="quokkaton")
    topics.send(records(LATER, time="1999-01-01"))
    ends_with(consumer(node.folder), [*SECRETS, *LATER])
    ends_with(consumer(tmp_path / "backup"), LATER)
    ends_with(consumer(node.folder), [*SECRETS, *LATER])


def test_a_store_that_is_newer_than_an_order_keeps_its_files(topics, consumer, tmp_path):
    ends_with(consumer(), [])
    order(topics, phrase=("quokkaton",))
    with Store(tmp_path / "new") as store:
        store.add(LATER)
    ends_with(consumer(tmp_path / "new"), LATER)


def test_an_order_that_a_stopped_node_missed_spares_what_was_added_after_it(topics, consumer):
    kept, later = sentences(30), [f"Quokkaton is named in file {number}." for number in range(5)]
    topics.send([*kept, *SECRETS[1:]])
    ends_with(node := consumer(), [*kept, *SECRETS[1:]])
    with Store(node.folder) as store:
        store.add(SECRETS[:1])
    order(topics, phrase=("quokkaton",))
    with Store(node.folder) as store:
        for text in later:  # So many small segments would usually be merged with the old ones.
            store.add([text])
    ends_with(consumer(node.folder), [*kept, *later])
    with Reader(node.folder) as reader:
        assert [each.amount.texts for each in Obeyed.all_in(reader).values()] == [len(SECRETS)]
    assert files_holding(node.folder, ["spy"]) == []


def test_a_node_that_missed_an_order_is_not_merged_into_one_that_obeyed_it(topics, consumer):
    nodes = [consumer(cluster=topics.prefix).ready() for _ in range(2)]
    nodes[1].stop()
    order(topics, phrase=("quokkaton",))
    nodes[0].wait(lambda: has_obeyed(nodes[0]))
    nodes[0].stop()
    with (
        Writer(nodes[1].folder) as source,
        Writer(nodes[0].folder) as target,
        pytest.raises(StreamerError, match="not forgotten the same text"),
    ):
        merge_stores(source, target)


def test_a_service_without_brokers_forgets_only_with_a_token(service):
    node = service().start()
    node.client.add([*sentences(30), *SECRETS])
    with pytest.raises(ForbiddenError, match="STREAMER_TOKEN"):
        node.client.forget(containing="quokkaton")
    assert "--url" in run("forget", "--containing", "spy", "--yes", "--store", node.folder).stderr
    node.stop()
    node.env = TOKEN
    node.start()
    with pytest.raises(StreamerError, match="bearer token"):
        node.client.forget(containing="quokkaton")
    with Client(node.url, token=TOKEN["STREAMER_TOKEN"]) as client:
        assert client.forget(containing="quokkaton", dry_run=True).texts == 70
        assert client.forget(containing="quokkaton").texts == 70
        assert files_holding(node.folder, ["quokkaton"]) == []
        client.add(LATER)
        assert_holds(client, [*sentences(30), *LATER], probes=5)


def test_a_cluster_answers_through_views_and_forgets_although_a_node_is_killed(
    service, topics, tmp_path
):
    old, new, options = (
        sentences(300)[:150],
        sentences(300)[150:],
        [*topics.options, "--cluster", topics.prefix],
    )
    fault = {"FAULT": "storage.database:Database.purge:before:crash"}
    fault["FAULT_TRIGGER"] = str(trigger := tmp_path / "trigger")
    first = service(*options, env=TOKEN).launch()
    second = service(*options, env=TOKEN | fault, command=FAULTY).start()
    first.wait(lambda: first.answers("/readyz"))
    first.wait(lambda: all(store.lag for store in first.client.info().stores))
    topics.send(records(old, time="1999-01-01", source="archive") + new + SECRETS)
    topics.send(records(["A rumour."] * 3, source="gossip"))
    for node in (first, second):
        node.wait_for_sentences(443)
        node.wait(
            lambda node=node: (
                Snapshot(node.folder).index() and files_holding(node.folder, ["quokkaton"])
            )
        )

    with Store(tmp_path / "old") as only:
        only.add(old)
        expected = only.phrase("the")
    found = second.client.phrase("the", view={"until": "2000"}, timeline="year")
    assert (found.count, found.signature) == (expected.count, expected.signature)
    assert [(each.start, each.count) for each in found.timeline] == [
        (datetime(1999, 1, 1, tzinfo=UTC), expected.count)
    ]
    assert first.client.neighbors("america", view={"source": "archive"}).neighbors
    sources = {each.name: each.sentences for each in first.client.info().sources}
    assert sources == {"archive": 150, topics.sentences: 290, "gossip": 3}

    [refused] = topics.ask([{"op": "forget", "containing": "quokkaton"}])
    assert refused["error"]["code"] == "forbidden"
    done = run_json("forget", "--containing", "quokkaton", "--yes", "--url", first.url, env=TOKEN)
    assert done["texts"] == 70
    assert [files_holding(node.folder, ["quokkaton"]) for node in (first, second)] == [[], []]

    trigger.touch()
    order(topics, Scope(sources=("gossip",)))
    second.process.wait(TIMEOUT)
    with pytest.raises(UnavailableError, match="allow_partial"):
        first.client.forget(view={"source": "archive"})
    partial = run(
        "forget", "--until", "2000", "--yes", "--allow-partial", "--url", first.url, env=TOKEN
    )
    assert "will forget when they next start" in partial.stderr
    second.start()
    assert_holds(second.client, new, probes=5)
    assert files_holding(second.folder, ["quokkaton", "gossip", "archive"]) == []
    assert [run("verify", "--store", node.folder).returncode for node in (first, second)] == [0, 0]
