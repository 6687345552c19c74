"""Merges a store's segments in the background, and drops those past the retention limits."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from storage.manifest import SegmentEntry
from storage.segment import Ranges, Segment
from storage.segment_policy import Retention, choose_merge
from storage.writer import Writer
from streamer.ingest.accumulation import Accumulation
from streamer.settings import IngestSettings, Model


@dataclass(frozen=True)
class _MergedSegment:
    """This segment is written but not yet committed in place of the parts it was merged from."""

    model: Model
    parts: list[SegmentEntry]
    entry: SegmentEntry
    segment: Segment
    frequent: Ranges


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
        self._accumulations[merge.model].promote(change, merge.segment, merge.frequent)
        for part in merge.parts:
            change.remove_segment(merge.model, part)
        change.add_segment(merge.model, merge.entry, merge.segment)
        self._writer.commit(change)

    def close(self) -> None:
        self._thread.shutdown()

    def _start_merge(self) -> None:
        for model in self._accumulations:
            entries = self._writer.manifest.corpora[model].segments
            if parts := choose_merge(entries, self._retention):
                listed = self._writer.segments(model)
                segments = [listed[entries.index(part)] for part in parts]
                self._running = self._thread.submit(self._merge, model, parts, segments)
                return

    def _merge(
        self, model: Model, parts: list[SegmentEntry], segments: list[Segment]
    ) -> _MergedSegment:
        entry = self._writer.write_segment(Segment.merge(segments), counted_with=parts)
        merged = self._writer.map_segment(entry)
        return _MergedSegment(
            model, parts, entry, merged, merged.frequent(self._accumulations[model].threshold)
        )

    def _drop_expired(self) -> None:
        for model in self._accumulations:
            entries = self._writer.manifest.corpora[model].segments
            if count := self._retention.expired(entries, time.time()):
                change = self._writer.change()
                del change.manifest.corpora[model].segments[:count]
                self._writer.commit(change)
