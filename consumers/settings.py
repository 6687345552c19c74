"""Defines the service's settings. Each is also a flag, a `STREAMER_*` variable and a TOML key."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from streamer.settings import EngineSettings, IngestSettings, ReadingSettings, Settings, setting


class SaslMechanism(StrEnum):
    PLAIN = "PLAIN"
    SCRAM_SHA_256 = "SCRAM-SHA-256"
    SCRAM_SHA_512 = "SCRAM-SHA-512"


@dataclass(frozen=True, kw_only=True)
class KafkaSettings(Settings):
    """These settings say how to reach the brokers, and how to name and create topics."""

    brokers: str | None = setting(None, "Kafka's HOST:PORT, or several with commas between.")
    topic_prefix: str = setting(
        "streamer", "Topics are named PREFIX.sentences, PREFIX.requests and so on."
    )
    partitions: int = setting(6, "How many partitions a topic gets if Streamer creates it.", min=1)
    tls: bool = setting(False, "Reach the brokers over TLS. Any TLS file implies it.")
    tls_ca: Path | None = setting(None, "Certificates to trust instead of the system's.")
    tls_cert: Path | None = setting(None, "A client certificate, in PEM format.")
    tls_key: Path | None = setting(None, "The client certificate's key.")
    tls_key_password: str | None = setting(
        None, "The password of an encrypted key. Prefer STREAMER_TLS_KEY_PASSWORD.", secret=True
    )
    sasl_mechanism: SaslMechanism = setting(
        SaslMechanism.SCRAM_SHA_512, "How the SASL user logs in.", case_sensitive=False
    )
    sasl_username: str | None = setting(None, "Log in to the brokers as this user.")
    sasl_password: str | None = setting(
        None, "The SASL user's password. Prefer STREAMER_SASL_PASSWORD.", secret=True
    )

    def topic(self, name: str) -> str:
        return f"{self.topic_prefix}.{name}"


@dataclass(frozen=True, kw_only=True)
class ConsumerSettings(Settings):
    """These settings say which topics a node reads, and how it shares them with others."""

    topic: tuple[str, ...] = setting((), "Also read sentences from this topic. Repeatable.")
    cluster: str | None = setting(
        None, "Join the cluster of this name, whose nodes share the text."
    )
    advertise: str | None = setting(None, "The URL at which other nodes reach this one.")
    replace: str | None = setting(None, "Rebuild the lost store with this id, from the topic.")
    accept_gaps: bool = setting(False, "Go on although Kafka no longer has some messages.")
    session_timeout: float = setting(15, "Seconds until a silent node loses its partitions.", min=1)
    poll_interval: float = setting(
        300, "Seconds that Kafka allows for a batch. It grows if a batch takes longer.", min=1
    )
    key_days: float = setting(7, "Days that an idempotency key is remembered.", min=0.00001)


@dataclass(frozen=True, kw_only=True)
class HttpSettings(Settings):
    """These settings say where the service listens, and how it runs requests."""

    host: str = setting("127.0.0.1", "Address to listen on. Any but loopback needs a token.")
    port: int = setting(8000, "Port to listen on.", min=0, max=65535)
    token: str | None = setting(
        None, "The token that clients must send. Prefer STREAMER_TOKEN.", secret=True
    )
    deadline: float = setting(60, "Seconds that a request may take, waiting included.", min=0.001)
    workers: int = setting(1, "Processes for each size of compress, repair and summarize.", min=1)


@dataclass(frozen=True, kw_only=True)
class ServiceSettings:
    """The service takes all of these groups of settings."""

    http: HttpSettings = field(default_factory=HttpSettings)
    kafka: KafkaSettings = field(default_factory=KafkaSettings)
    consumer: ConsumerSettings = field(default_factory=ConsumerSettings)
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    ingest: IngestSettings = field(default_factory=IngestSettings)
    engine: EngineSettings = field(default_factory=EngineSettings)
