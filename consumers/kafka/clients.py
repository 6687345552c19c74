"""Opens Kafka clients with shared connection settings, and creates the topics that they need."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.admin import ConfigResource, OffsetSpec
from kafka.errors import (
    InvalidConfigurationError,
    KafkaError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    UnknownTopicOrPartitionError,
    for_code,
)

from consumers.kafka.failures import describe_failure
from consumers.kafka.header_names import tolerate_bad_header_names
from consumers.kafka.tls import tls_context
from consumers.kafka.waiting import Producer
from consumers.settings import KafkaSettings
from streamer.errors import InputError, UnavailableError

SENTENCES, REQUESTS, REPLIES = "sentences", "requests", "replies"
DEAD_LETTERS, LEDGER, RECEIPTS = "dead-letters", "ledger", "receipts"
BOOKMARKS = "bookmarks"
LARGEST_RECORD = 16 << 20
"""Topics accept larger messages than Streamer does, so that it can say why it refuses one."""

_TIMEOUT_MS = 10_000
_PARTITIONED = {SENTENCES, REQUESTS, REPLIES}
_COMPACTED = {LEDGER, BOOKMARKS}
# A managed Kafka bounds these sizes. Each pair is tried in turn, and the last leaves them unset.
# Small segments are compacted soon, which keeps a topic quick to read from its start.
_MESSAGE_AND_SEGMENT_BYTES = [(LARGEST_RECORD, 1 << 20), (8 << 20, 50 << 20), (None, None)]

tolerate_bad_header_names()


def connection(settings: KafkaSettings) -> dict[str, Any]:
    if not settings.brokers:
        raise InputError("Name Kafka's address with --brokers HOST:PORT.")
    config: dict[str, Any] = {
        "bootstrap_servers": [broker.strip() for broker in settings.brokers.split(",")],
        "client_id": "streamer",
        "bootstrap_timeout_ms": _TIMEOUT_MS // 2,
        "reconnect_backoff_max_ms": 1_000,
        "security_protocol": "PLAINTEXT",
    }
    if context := tls_context(settings):
        config |= {"security_protocol": "SSL", "ssl_context": context}
    if settings.sasl_username:
        if not settings.sasl_password:
            raise InputError("A SASL user needs a password: set STREAMER_SASL_PASSWORD.")
        config |= {
            "security_protocol": f"SASL_{config['security_protocol']}",
            "sasl_mechanism": settings.sasl_mechanism.value,
            "sasl_plain_username": settings.sasl_username,
            "sasl_plain_password": settings.sasl_password,
        }
    return config


def open_admin(settings: KafkaSettings) -> closing[KafkaAdminClient]:
    return closing(KafkaAdminClient(**connection(settings), request_timeout_ms=_TIMEOUT_MS))


@contextmanager
def open_consumer(settings: KafkaSettings, **config: Any) -> Iterator[KafkaConsumer]:
    defaults = {
        "enable_auto_commit": False,
        "isolation_level": "read_committed",
        "auto_offset_reset": "earliest",
        "allow_auto_create_topics": False,
        "metadata_max_age_ms": 5_000,  # New partitions are noticed within this time.
        "fetch_max_bytes": LARGEST_RECORD,
        "request_timeout_ms": _TIMEOUT_MS,
        "metrics_enabled": False,
    }
    consumer = KafkaConsumer(**connection(settings) | defaults | config)
    try:
        yield consumer
    finally:
        consumer.close(autocommit=False, timeout_ms=1_000)


@contextmanager
def open_producer(settings: KafkaSettings, **config: Any) -> Iterator[Producer]:
    defaults = {
        "max_request_size": LARGEST_RECORD,
        "max_block_ms": _TIMEOUT_MS,
        "request_timeout_ms": _TIMEOUT_MS,
        "delivery_timeout_ms": 3 * _TIMEOUT_MS,
        "retry_backoff_ms": 20,
        "allow_auto_create_topics": False,
        "metrics_enabled": False,
    }
    producer = Producer(**connection(settings) | defaults | config)
    try:
        yield producer
    finally:
        producer.close(timeout=1)


@contextmanager
def kafka_errors(settings: KafkaSettings) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise UnavailableError(describe_failure(settings, error)) from error


def create_topics(
    admin: KafkaAdminClient,
    settings: KafkaSettings,
    names: Sequence[str],
    configs: Mapping[str, object] | None = None,
) -> None:
    """Creates the topics that do not exist yet, with the brokers' default replication factor."""
    topics = {settings.topic(name): name for name in names}
    for found in admin.describe_topics(list(topics)):
        topic, name = found["name"], topics[found["name"]]
        if found["error_code"] == TopicAuthorizationFailedError.errno:
            raise TopicAuthorizationFailedError(f"no DESCRIBE on the topic {topic}")
        if found["error_code"] == UnknownTopicOrPartitionError.errno:
            partitions = settings.partitions if name in _PARTITIONED else 1
            _create_topic(admin, topic, partitions, configs or {}, compact=name in _COMPACTED)
    admin.wait_for_topics(list(topics))


def _create_topic(
    admin: KafkaAdminClient,
    topic: str,
    partitions: int,
    configs: Mapping[str, object],
    *,
    compact: bool,
) -> None:
    for message_bytes, segment_bytes in _MESSAGE_AND_SEGMENT_BYTES:
        wanted = {
            **configs,
            "cleanup.policy": "compact" if compact else "delete",
            "max.message.bytes": message_bytes,
            "segment.bytes": segment_bytes if compact else None,
        }
        given = {name: str(value) for name, value in wanted.items() if value}
        request = {topic: {"num_partitions": partitions, "configs": given}}
        [outcome] = admin.create_topics(request, raise_errors=False)["topics"]
        code, why = outcome["error_code"], outcome["error_message"]
        if code in (0, TopicAlreadyExistsError.errno):  # Another node may have created it first.
            return
        if code not in (PolicyViolationError.errno, InvalidConfigurationError.errno):
            raise for_code(code)(f"the topic {topic} is missing, and cannot be created ({why})")
    raise InputError(
        f"The brokers will not create the topic {topic} ({why}). Create it yourself, with "
        f"cleanup.policy={wanted['cleanup.policy']}."
    )


def topic_setting(admin: KafkaAdminClient, topic: str, name: str) -> str:
    resource = ConfigResource("TOPIC", topic, [name])
    # kafka-python ignores this reply's error code, and leaves the settings empty.
    if not (configs := admin.describe_configs([resource], config_filter="all")["topic"][topic]):
        require_permission(admin, topic, "DESCRIBE_CONFIGS")
        raise KafkaError(f"the brokers give no {name} for the topic {topic}")
    return str(configs[name]["value"])


def require_permission(admin: KafkaAdminClient, topic: str, operation: str) -> None:
    """Finds out now that an operation is denied, which might otherwise show only much later."""
    [found] = admin.describe_topics([topic])
    if (allowed := found.get("authorized_operations")) and operation not in allowed:
        raise TopicAuthorizationFailedError(f"no {operation} on the topic {topic}")


def largest_value(admin: KafkaAdminClient, topic: str) -> int:
    """Returns how many bytes a message's value may have in a topic, leaving room for the rest."""
    return min(int(topic_setting(admin, topic, "max.message.bytes")), LARGEST_RECORD) - 4096


def high_watermark(admin: KafkaAdminClient, partition: TopicPartition) -> int:
    """Returns a partition's end offset, including records of transactions that are still open."""
    offset: int = admin.list_partition_offsets({partition: OffsetSpec.LATEST})[partition].offset
    return offset
