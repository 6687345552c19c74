"""Defines the events that the writer process sends to the service's main process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from storage.manifest import Batch
from streamer.corpus.request import StoreInfo
from streamer.settings import Model


@dataclass(frozen=True)
class StoreChanged:
    """Reports the store's totals. The writer sends it on opening the store and on each commit."""

    store: StoreInfo


@dataclass(frozen=True)
class Committed:
    sentences: int
    tokens: int
    seconds: float
    freshness: float | None  # The oldest message took this long to show in answers.
    refusals: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls, batch: Batch, seconds: float, freshness: float | None, refusals: dict[str, int]
    ) -> Self:
        entry = batch.segments.get(Model.NGRAM)
        sentences, tokens = (entry.sentences, entry.tokens) if entry else (0, 0)
        return cls(sentences, tokens, seconds, freshness, refusals)


class Cause(StrEnum):
    """A node may be unready for these reasons, which docs/reference/operations.md explains."""

    STARTING = "starting"
    KAFKA = "kafka"
    DENIED = "denied"
    STALLED = "stalled"
    REFUSED = "refused"
    REPLAYING = "replaying"
    REQUESTS = "requests"


@dataclass(frozen=True)
class Problem:
    cause: Cause
    message: str


@dataclass(frozen=True)
class KafkaStatus:
    connected: bool
    # The keys are the assigned partitions.
    lag: dict[tuple[str, int], int] = field(default_factory=dict)
    problem: Problem | None = None
    caught_up: bool = False  # The cluster has counted all that the topics held a moment ago.
    lacking: int | None = None  # Only other replicas will ever hold this many messages.


@dataclass(frozen=True)
class Failed:
    message: str


Event = StoreChanged | Committed | KafkaStatus | Failed
Report = Callable[[Event], None]
