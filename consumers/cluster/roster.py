"""Keeps the list of the cluster's stores in a file that all of a node's processes read.

The file also lets a node go on answering when it starts while the brokers are down.
"""

import logging
import os
from pathlib import Path
from threading import Event

from kafka.errors import KafkaError
from pydantic import ValidationError

from consumers.kafka import clients
from consumers.kafka.ledger import Ledger, StoppingError, require_disjoint
from consumers.settings import KafkaSettings
from streamer.errors import UnavailableError
from streamer.records import Record

log = logging.getLogger(__name__)

_FILE = "roster.json"


class Member(Record):
    store: str
    url: str
    key: str


class Roster(Record):
    cluster: str
    members: list[Member]  # They are sorted by id.


def cluster_of(folder: Path) -> str | None:
    """Names the cluster that a store's node last joined, if it did."""
    return roster.cluster if (roster := _read(folder)) else None


def read_roster(folder: Path, cluster: str, store: str) -> list[Member]:
    roster = _read(folder)
    if roster and roster.cluster == cluster and any(each.store == store for each in roster.members):
        return roster.members
    raise UnavailableError(f"This node has not yet joined the cluster {cluster}.")


def follow_roster(folder: Path, cluster: str, settings: KafkaSettings, stopping: Event) -> None:
    """Rewrites the list of the cluster's stores whenever the ledger changes it, until stopped."""
    written = None
    while not stopping.is_set():
        try:
            with clients.open_admin(settings) as admin, clients.open_consumer(settings) as consumer:
                ledger = Ledger(consumer, settings.topic(clients.LEDGER))
                ledger.catch_up(admin, stopping.is_set)
                while not stopping.is_set():
                    if (roster := _roster(ledger, cluster)) != written:
                        _write(folder, written := roster)
                        log.info("The cluster has %d stores", len(roster.members))
                    ledger.poll(timeout_ms=200)
        except (KafkaError, StoppingError) as error:
            log.debug("The roster will reconnect: %s", error)
            stopping.wait(0.5)


def _roster(ledger: Ledger, cluster: str) -> Roster:
    entries = sorted(ledger.members(cluster), key=lambda entry: entry.store)
    require_disjoint(entries)
    members = [Member(store=each.store, url=each.url or "", key=each.key or "") for each in entries]
    return Roster(cluster=cluster, members=members)


def _read(folder: Path) -> Roster | None:
    try:
        return Roster.model_validate_json((folder / _FILE).read_bytes())
    except (OSError, ValidationError):
        return None


def _write(folder: Path, roster: Roster) -> None:
    draft = folder / f"{_FILE}.draft"
    with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(roster.model_dump_json())
    draft.replace(folder / _FILE)
