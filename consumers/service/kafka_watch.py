"""Follows the sentence consumer and the cluster's stores, to judge a node's health and standing."""

import logging
import math
import time
from contextlib import closing
from pathlib import Path
from threading import Event

from consumers.cluster.peers import Peers
from consumers.events import Cause, KafkaStatus, Problem
from consumers.kafka.standing import Standing
from consumers.service.health import Health
from consumers.settings import ServiceSettings
from storage.reader import Reader
from streamer.corpus.shard import LocalShard
from streamer.errors import UnavailableError

log = logging.getLogger(__name__)

SENTENCES, REQUESTS = "sentences", "requests"
_SILENCE_SECONDS, _BEHIND_SECONDS = 60, 30
_BACKLOG_MESSAGES, _BACKLOG_SECONDS = 10_000, 60
_SILENT = Problem(
    Cause.STALLED,
    f"The sentence consumer has finished no step in {_SILENCE_SECONDS} seconds. It may be waiting "
    "for a broker, for another node of its group, or for the disk",
)


class KafkaWatch:
    def __init__(self, folder: Path, settings: ServiceSettings, health: Health) -> None:
        self.status = KafkaStatus(connected=False)
        self.lacking = 0
        self._folder, self._settings, self._health = folder, settings, health
        self._heard = False
        self._heard_at, self._caught_up_at = time.monotonic(), -math.inf
        self._store_down, self._other_replaying = bool(settings.consumer.cluster), False

    def note(self, status: KafkaStatus) -> None:
        self.status, self._heard_at = status, time.monotonic()
        if status.caught_up:
            self._caught_up_at = self._heard_at
        if status.lacking is not None:
            if status.lacking and not self.lacking:
                log.warning(
                    "This node's answers lack %d messages that another replica has counted. It "
                    "takes no requests from Kafka while a node that has them can.",
                    status.lacking,
                )
            self.lacking = status.lacking
        self._heard = True
        self._health.note(SENTENCES, status.problem)

    def await_backlog(self, stopping: Event) -> None:
        """Waits, for a limited time, until few of the topic's messages are unread."""
        due = time.monotonic() + _BACKLOG_SECONDS
        while sum(self.status.lag.values()) > _BACKLOG_MESSAGES and time.monotonic() < due:
            if stopping.wait(0.5):
                return

    def standing(self) -> Standing | None:
        if not self._heard:
            return None
        stale = time.monotonic() - self._caught_up_at > _BEHIND_SECONDS
        behind = stale or self.is_replaying() or self._other_replaying
        return Standing(self._store_down, behind, self.lacking.bit_length())

    def is_replaying(self) -> bool:
        return bool(self.status.problem and self.status.problem.cause is Cause.REPLAYING)

    def run(self, stopping: Event) -> None:
        with Reader(self._folder) as reader:
            shard = LocalShard(reader)  # Its id and recipe are all that the peers need.
        with closing(Peers(self._settings)) as peers:
            while True:
                if time.monotonic() - self._heard_at > _SILENCE_SECONDS:
                    self._health.note(SENTENCES, _SILENT)
                try:
                    replaying = [other.is_replaying() for other in peers.others(shard).values()]
                    self._store_down, self._other_replaying = False, any(replaying)
                except UnavailableError:
                    self._store_down = True
                if stopping.wait(0.5):
                    return
