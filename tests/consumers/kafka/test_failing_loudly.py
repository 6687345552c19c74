import random
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource

from consumers.events import Cause
from consumers.kafka import clients
from consumers.kafka.sender import Sender
from consumers.kafka.topics import Topics as ReadTopics
from streamer import Store
from streamer.errors import InputError, TooLargeError, UnavailableError
from tests.broker import LIMITED_USER, PASSWORD
from tests.service import run_json, until
from tests.topics import Topics

OPERATIONS_PAGE = Path(__file__).parents[3] / "docs/reference/operations.md"
SECRET = {"STREAMER_SASL_PASSWORD": PASSWORD}


def documented_permissions(command):
    """Yields the kind, name and operation of each permission that the docs list for a command."""
    row = rf"^\| `{command}` \| (Topic|Group|Transactional id) \|(.*)\|(.*)\|$"
    for kind, names, operations in re.findall(row, OPERATIONS_PAGE.read_text(), re.M):
        for name in re.findall("`(.*?)`", names):
            for operation in re.findall("`(.*?)`", operations):
                words = re.findall("[A-Z][a-z]+", operation)
                yield kind.upper().replace(" ", "_"), name, "_".join(words).upper()


def limited_login(broker, topics):
    options = ["--brokers", broker.secure_address, "--tls-ca", broker.certificate]
    return [*options, "--sasl-username", LIMITED_USER, "--topic-prefix", topics.prefix]


def test_the_documented_permissions_suffice_for_the_other_commands(broker, topics, tmp_path):
    def run_with_its_permissions(command, *arguments):
        lifts = [
            topics.permit(
                kind,
                name.replace("P.", f"{topics.prefix}.").removesuffix("*"),
                operation,
                pattern="PREFIXED" if name.endswith("*") else "LITERAL",
            )
            for kind, name, operation in documented_permissions(command)
        ]
        outcome = run_json(command, *arguments, *limited_login(broker, topics), env=SECRET)
        for lift in lifts:
            lift()
        return outcome

    (tmp_path / "text").write_text("Produced.\n")
    assert run_with_its_permissions("produce", tmp_path / "text")["messages"] == 1
    clients.create_topics(topics.admin, topics.settings, [clients.DEAD_LETTERS])
    topics.send([b"Caf\xe9."], clients.DEAD_LETTERS, headers=[("reason", b"not_utf8")])
    assert (
        run_with_its_permissions("dead-letters", "replay", "--encoding", "cp1252")["replayed"] == 1
    )
    assert len(topics.read(clients.SENTENCES, 2)) == 2


def test_the_documented_permissions_suffice_on_a_managed_kafka_and_each_lack_is_named(
    service, broker
):
    with Topics(broker, prefix="managed") as topics:
        node = service(*limited_login(broker, topics), "--cluster", topics.prefix, env=SECRET)
        node.start(probe="/healthz")
        store = node.wait(lambda: re.search(r"The store (\w+) counts nothing", node.log))[1]

        def permit(kind, name, operation, **options):
            name = {"STORE": store, "CLUSTER": topics.prefix}.get(name, name)
            return topics.permit(
                kind, name.replace("P.", f"{topics.prefix}."), operation, **options
            )

        withheld = {
            ("TOPIC", "P.dead-letters", "WRITE"): "no DESCRIBE on the topic P.dead-letters",
            ("TOPIC", "P.ledger", "DESCRIBE_CONFIGS"): "no DESCRIBE_CONFIGS on the topic P.ledger",
            ("TRANSACTIONAL_ID", "STORE", "WRITE"): "TransactionalIdAuthorizationFailed",
            ("GROUP", "CLUSTER", "READ"): f"GroupAuthorizationFailedError: {topics.prefix}.",
            ("GROUP", "P.queries", "READ"): "go unanswered.*GroupAuthorizationFailed",
        }
        assert set(withheld) < set(documented_permissions("serve"))
        for permission in set(documented_permissions("serve")) - set(withheld):
            permit(*permission)
        for permission, words in withheld.items():
            named = words.replace("P.", f"{topics.prefix}.")
            node.wait(lambda named=named: re.search(f"Not ready.*{named}", node.log))
            cause = "requests" if "P.queries" in permission else "denied"
            assert cause in node.causes()
            assert node.metric("streamer_not_ready", cause=cause) == 1
            permit(*permission)

        node.wait(lambda: node.answers("/readyz"))
        node.client.add(["Posted with a key."], idempotency_key="k")
        topics.send([b"\xff"])
        node.wait_for_sentences(1)
        assert len(topics.read("dead-letters", 1)) == 1
        assert topics.ask([{"op": "info"}])[0]["result"]["sentences"] == 1

        def post():
            return node.http.post("/v1/sentences", json={"texts": []})

        lift = permit("TOPIC", "P.sentences", "WRITE", permission="DENY")
        assert "lacks a permission" in node.wait(lambda: post().json().get("error"))["message"]
        lift()
        node.wait(lambda: post().is_success)

        lift = permit("GROUP", "CLUSTER", "READ", permission="DENY")
        node.wait(lambda: "denied" in node.causes())
        lift()
        node.wait(lambda: node.answers("/readyz"))
        assert node.stop() == 0


@pytest.mark.parametrize(
    ("name", "policy", "remedy"),
    [
        ("ledger", "delete", "compact"),
        ("ledger", "compact,delete", "compact"),
        ("sentences", "compact", "delete"),
    ],
)
def test_a_topic_with_a_harmful_cleanup_policy_is_refused(consumer, topics, name, policy, remedy):
    clients.create_topics(topics.admin, topics.settings, [name])
    topic = topics.settings.topic(name)
    configure(topics, topic, "cleanup.policy", policy)
    assert re.search(f"{topic} has .* Set cleanup.policy={remedy} on", consumer().failure())


def configure(topics, topic, name, value):
    topics.admin.alter_configs([ConfigResource("TOPIC", topic, {name: value})])
    until(lambda: clients.topic_setting(topics.admin, topic, name) == value)


def test_a_broker_that_gives_no_topic_ids_is_refused(topics):
    # Asked in the protocol of Kafka 2.7, the broker answers as that version did.
    admin = KafkaAdminClient(bootstrap_servers=topics.address, api_version=(2, 7))
    with closing(admin), pytest.raises(InputError, match=r"no id.*Kafka 2\.8"):
        ReadTopics(admin, [topics.sentences], accept_gaps=False)


def test_a_session_timeout_that_the_broker_refuses_is_named(consumer):
    node = consumer(session_timeout=3_600, poll_interval=3_600)
    node.wait(lambda: "Set --session-timeout between" in node.problems)
    assert not any(status.connected for status in node.statuses)


def test_a_topic_whose_messages_are_all_refused_is_a_problem_until_one_is_read(consumer, topics):
    other = topics.settings.topic("other")
    topics.admin.create_topics({other: {"num_partitions": 1}}, wait_for_metadata=True)
    node = consumer(topic=(other,)).ready()
    topics.send([b"\xff"])
    assert node.wait(lambda: node.status.problem).cause is Cause.REFUSED
    topics.send(["Fine."])
    node.wait_for_sentences(1)
    node.ready()
    topics.send([b"\xff"] * 10, "other")
    topics.send(["Fine."])
    node.wait_for_sentences(2)
    assert f"{other} was refused (not_utf8)" in node.wait(lambda: node.status.problem).message
    topics.send(["Fine."], "other")
    node.ready()


def test_a_transaction_that_is_left_open_is_a_problem_until_it_ends(consumer, topics, monkeypatch):
    monkeypatch.setattr("consumers.kafka.sentence_consumer._SESSIONS_TO_A_STALL", 0.1)
    node = consumer().ready()
    with topics.producer(transactional_id=topics.prefix) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        producer.send(topics.sentences, b"Held back.", partition=1).get()
        node.wait(lambda: "partition 1. Look for a producer" in node.problems)
        producer.commit_transaction()
    node.wait_for_sentences(1)
    node.ready()


def test_a_copy_that_runs_beside_its_original_is_named(consumer, topics, tmp_path):
    with Store(tmp_path / "original") as store:
        store.add([])
    shutil.copytree(tmp_path / "original", tmp_path / "copy")
    original = consumer(tmp_path / "original").ready()
    copy = consumer(tmp_path / "copy")
    original.wait(lambda: "a backup served beside" in original.problems + copy.problems)


def test_the_post_after_one_that_is_too_large_works(topics):
    configure(topics, topics.sentences, "max.message.bytes", "10000")
    with closing(Sender(topics.settings)) as sender:
        with pytest.raises(TooLargeError, match="takes no message this large"):
            sender.send(random.Random(0).randbytes(20_000))
        sender.send(b"Small.")
    with pytest.raises(UnavailableError, match="stopping"):
        sender.send(b"Late.")
    assert [record.value for record in topics.read("sentences", 1)] == [b"Small."]


def test_a_restored_store_that_cannot_replay_everything_knows_what_it_lacks(
    consumer, topics, tmp_path, caplog
):
    whole, restored = consumer().ready(), consumer().ready()
    restored.stop()
    shutil.copytree(restored.folder, tmp_path / "backup")
    restored = consumer(restored.folder)
    topics.send(["One.", "Two.", "Three."], partition=0)
    for node in (whole, restored):
        node.wait_for_sentences(3)
    restored.stop()
    topics.admin.delete_records({TopicPartition(topics.sentences, 0): 2})
    restored = consumer(tmp_path / "backup", accept_gaps=True).ready()
    assert (restored.sentences(), restored.status.lacking, whole.status.lacking) == (1, 2, 0)
    assert "offsets 0 to 1 were deleted" in caplog.text
