"""Merges a store's segments in the background, and drops those past the retention limits."""

import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from storage.manifest import SegmentEntry
from storage.segment import Segment
from storage.segment_policy import Retention, choose_merge
from storage.writer import Writer
from streamer.ingest.accumulation import Accumulation, Promotions
from streamer.ingest.coverage import Coverage
from streamer.settings import IngestSettings, Model

_MOST_KEPT_APART = 100  # Each segment slows every lookup.


@dataclass(frozen=True)
class _MergedSegment:
    """This segment is written but not yet committed in place of the parts it was merged from."""

    model: Model
    parts: list[SegmentEntry]
    entry: SegmentEntry
    segment: Segment
    promotions: list[Promotions]
    summed: set[SegmentEntry]  # The promotions hold the contexts in these segments.


class Maintenance:
    """One merge at a time runs in a thread. Only the caller's thread commits."""

    def __init__(
        self, writer: Writer, accumulations: Mapping[Model, Accumulation], settings: IngestSettings
    ) -> None:
        self._writer, self._accumulations = writer, accumulations
        self._retention = Retention(
            size=(settings.retain_gb or math.inf) * 1e9,
            age=(settings.retain_days or math.inf) * 86_400,
        )
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="merge")
        self.follows_topics = False
        """Whether the store is being served with brokers, and has caught up with their orders."""
        self._has_topics, self._opened = bool(Coverage.of(writer).spans), time.time()
        self._running: Future[_MergedSegment] | None = None

    def step(self) -> None:
        """Commits a merge that has finished and starts the next, without waiting for either."""
        if self._running is None or self._running.done():
            self.finish_merge()
            self._drop_expired()
            self._start_merge()

    def finish(self) -> None:
        """Merges and drops segments until none is due, and waits for that."""
        self.step()
        while self._running:
            self.finish_merge()
            self.step()

    def finish_merge(self) -> None:
        """Waits for the merge that is running, if any, and commits it."""
        if self._running is None:
            return
        merge, self._running = self._running.result(), None
        change = self._writer.change()
        since = [each for entry, each in self._stored(merge.model) if entry not in merge.summed]
        self._accumulations[merge.model].promote(change, merge.promotions, since)
        for part in merge.parts:
            change.remove_segment(merge.model, part)
        change.add_segment(merge.model, merge.entry, merge.segment)
        self._writer.commit(change)

    def close(self) -> None:
        self._thread.shutdown()

    def _start_merge(self) -> None:
        for model in self._accumulations:
            entries = self._writer.manifest.corpora[model].segments
            if parts := choose_merge(self._mergeable(entries), self._retention):
                stored = dict(self._stored(model))
                self._running = self._thread.submit(self._merge, model, parts, stored)
                return

    def _mergeable(self, entries: list[SegmentEntry]) -> list[SegmentEntry]:
        """Keeps new text apart while the store may be missing orders, which must then spare it."""
        if self.follows_topics or not self._has_topics:
            return entries
        local = [each for each in entries if each.is_local]
        recent = [each for each in local if each.is_local_since(self._opened)]
        return local if len(local) - len(recent) > _MOST_KEPT_APART else recent

    def _merge(
        self, model: Model, parts: list[SegmentEntry], stored: dict[SegmentEntry, Segment]
    ) -> _MergedSegment:
        """Does all that it can here, so that the commit of a merge holds up no new text."""
        entry = self._writer.write_segment(Segment.merge([stored[each] for each in parts]), parts)
        merged = self._writer.map_segment(entry)
        others = [segment for each, segment in stored.items() if each not in parts]
        promotions = self._accumulations[model].foresee(merged, [merged, *others])
        return _MergedSegment(model, parts, entry, merged, promotions, set(stored))

    def _stored(self, model: Model) -> Iterator[tuple[SegmentEntry, Segment]]:
        entries = self._writer.manifest.corpora[model].segments
        return zip(entries, self._writer.segments(model), strict=True)

    def _drop_expired(self) -> None:
        for model in self._accumulations:
            entries = self._writer.manifest.corpora[model].segments
            if count := self._retention.expired(entries, time.time()):
                change = self._writer.change()
                del change.manifest.corpora[model].segments[:count]
                self._writer.commit(change)
