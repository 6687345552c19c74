"""Keeps the table of paraphrases current, in turns that take a bounded share of one core."""

import time
from dataclasses import dataclass
from pathlib import Path

from consumers.cluster.remote import RemoteShard
from streamer.corpus import lookups
from streamer.rules.discovery.search import update_table
from streamer.rules.discovery.table import Table, version_of
from streamer.similarity.evidence import Evidence

CORE_SHARE = 0.2
_TURN_SECONDS = 3  # The neighbour index waits meanwhile, so a turn is short.


@dataclass(frozen=True)
class TableStatus:
    pairs: int
    pending: int
    updated_at: float
    is_behind: bool  # There is work to do, even if no more text comes.

    @classmethod
    def of(cls, table: Table, *, is_behind: bool = False) -> "TableStatus":
        return cls(table.size, table.pending, table.updated_at, is_behind or table.pending > 0)


class Discoverer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rests_until = 0.0
        self._seen: tuple[str, ...] | None = None
        self._copied_version = 0

    def update(self, evidence: Evidence) -> TableStatus:
        """Takes a turn if the text has changed or pairs are pending, unless it must still rest."""
        table, text = Table.of(evidence), lookups.excerpt_keys(evidence.corpus)
        if not text or (text == self._seen and table.updated_at and not table.pending):
            return TableStatus.of(table)
        if time.monotonic() < self._rests_until:
            return TableStatus.of(table, is_behind=True)
        began = time.process_time()
        table, self._seen = update_table(evidence, table, _TURN_SECONDS), text
        self._rests_until = time.monotonic() + (time.process_time() - began) * (1 / CORE_SHARE - 1)
        return TableStatus.of(table)

    def follow(self, leader: RemoteShard, evidence: Evidence) -> TableStatus:
        """Copies the table of the node that builds it for the whole cluster."""
        known = self._copied_version if version_of(self._folder) else 0
        self._copied_version, content = leader.paraphrases(known)
        if content:
            Table.decode(content).save(self._folder)
        return TableStatus.of(Table.of(evidence))
