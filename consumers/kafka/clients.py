"""Opens Kafka clients with shared connection settings, and creates the topics that they need."""

import logging
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.admin import ConfigResource, OffsetSpec
from kafka.errors import KafkaError, KafkaTimeoutError, TopicAlreadyExistsError

from consumers.kafka.header_names import tolerate_bad_header_names
from consumers.kafka.waiting import Producer
from consumers.settings import KafkaSettings
from streamer.errors import InputError, UnavailableError

SENTENCES, REQUESTS, REPLIES = "sentences", "requests", "replies"
DEAD_LETTERS, LEDGER = "dead-letters", "ledger"
BOOKMARKS = "bookmarks"
LARGEST_RECORD = 16 << 20
"""Topics accept larger messages than Streamer does, so that it can say why it refuses one."""

_TIMEOUT_MS = 10_000


class _ConnectionLog(logging.Handler):
    """Captures why a connection failed, which kafka-python only logs before it raises a timeout."""

    cause: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            if isinstance(argument, Exception) and not isinstance(argument, KafkaTimeoutError):
                self.cause = argument


_connection_log = _ConnectionLog()
_manager_log = logging.getLogger("kafka.net.manager")
_manager_log.addHandler(_connection_log)
_manager_log.setLevel(logging.WARNING)
_manager_log.propagate = False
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
    if settings.tls or settings.tls_ca or settings.tls_cert:
        config |= {"security_protocol": "SSL", "ssl_context": _tls_context(settings)}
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


def describe_failure(settings: KafkaSettings, error: KafkaError) -> str:
    cause, _connection_log.cause = _connection_log.cause, None
    message = f"Cannot use Kafka at {settings.brokers}: {error}" + (f" ({cause})" if cause else "")
    # A broker that refuses a login hangs up, often before the client has read why.
    return message + (
        ". Check the SASL user and password" if cause and settings.sasl_username else ""
    )


def create_topics(admin: KafkaAdminClient, settings: KafkaSettings, names: Sequence[str]) -> None:
    """Creates the topics that do not exist yet, with the brokers' default replication factor."""
    existing = set(admin.list_topics())
    for name in names:
        if (topic := settings.topic(name)) in existing:
            continue
        configs = {"max.message.bytes": str(LARGEST_RECORD)}
        if name in (LEDGER, BOOKMARKS):
            configs |= {"cleanup.policy": "compact", "segment.bytes": str(1 << 20)}
        partitions = 1 if name in (LEDGER, DEAD_LETTERS, BOOKMARKS) else settings.partitions
        with suppress(TopicAlreadyExistsError):  # Another node may have created it first.
            admin.create_topics({topic: {"num_partitions": partitions, "configs": configs}})
    admin.wait_for_topics([settings.topic(name) for name in names])


def largest_value(admin: KafkaAdminClient, topic: str) -> int:
    """Returns how many bytes a message's value may have in a topic, leaving room for the rest."""
    resource = ConfigResource("TOPIC", topic, ["max.message.bytes"])
    configs = admin.describe_configs([resource], config_filter="all")["topic"][topic]
    return min(int(configs["max.message.bytes"]["value"]), LARGEST_RECORD) - 4096


def high_watermark(admin: KafkaAdminClient, partition: TopicPartition) -> int:
    """Returns a partition's end offset, including records of transactions that are still open."""
    offset: int = admin.list_partition_offsets({partition: OffsetSpec.LATEST})[partition].offset
    return offset


def _tls_context(settings: KafkaSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.tls_ca)
        if settings.tls_cert:
            context.load_cert_chain(settings.tls_cert, settings.tls_key)
    except OSError as error:
        raise InputError(f"Cannot load the TLS files: {error}") from None
    return context
