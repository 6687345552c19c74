"""Keeps one model's accumulators in step with its segments."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from storage.accumulators import Accumulators
from storage.blocks import blocks, slices
from storage.phrases import PhraseFilter, Phrases, decode_phrase
from storage.segment import Ranges, Segment
from storage.writer import Change, Writer
from streamer.signatures.sums import Projector

_LARGE_SEGMENT = 8_000_000  # In a segment of more tokens, the threshold grows in proportion.


@dataclass(frozen=True)
class Promotions:
    texts: list[bytes]
    phrases: Phrases
    rows: list[bytes]  # Encoded accumulators take a quarter of the memory.


class Accumulation:
    """A phrase gets an accumulator once it occurs `threshold` times in one segment.

    This is called promotion. The phrase's prefixes are at least as frequent, so they always have
    accumulators too.
    """

    def __init__(self, writer: Writer, projector: Projector, threshold: int) -> None:
        self._writer, self._projector, self._threshold = writer, projector, threshold
        self._model, self._bits = projector.model, projector.recipe.bits
        self._promoted = PhraseFilter()  # This saves a RocksDB lookup for each rare phrase.
        for block in blocks(map(decode_phrase, writer.accumulated_phrases(self._model))):
            self._promoted.add(Phrases.of(block))

    def absorb(self, change: Change, segment: Segment) -> None:
        """Adds a new segment's contexts to the accumulators, before the store lists it."""
        stored, floor = change.segments(self._model), self._floor(segment)
        for ranges in _blocks(segment.frequent(floor, also=self._promoted)):
            texts = segment.spell(ranges)
            rows = change.accumulators(self._model, texts, self._bits)
            new = (rows.counts == 0) & (ranges.counts >= floor)
            kept = new | (rows.counts > 0)
            rows[new] = self._start_accumulators(change, segment.phrases(ranges[new]), stored)
            if not kept.all():
                rows, ranges, texts = rows[kept], ranges[kept], list(compress(texts, kept))
            self._projector.add(rows, segment, ranges)
            change.put_accumulators(self._model, texts, rows)

    def subtract(self, change: Change, gone: Segment) -> None:
        """Takes removed text's contexts out of the accumulators, and deletes those left empty."""
        for ranges in _blocks(gone.frequent(len(gone.tokens), also=self._promoted)):
            texts, taken = gone.spell(ranges), Accumulators.zeros(len(ranges), self._bits)
            rows = change.accumulators(self._model, texts, self._bits)
            self._projector.add(taken, gone, ranges)
            left = rows.counts > taken.counts
            change.put_accumulators(self._model, compress(texts, left), (rows - taken)[left])
            change.drop_accumulators(self._model, compress(texts, ~left & (rows.counts > 0)))

    def foresee(self, merged: Segment, stored: list[Segment]) -> list[Promotions]:
        """Sums the phrases that a merge has made frequent. It may run in a thread of its own."""
        foreseen = []
        for ranges in _blocks(merged.frequent(self._floor(merged))):
            texts = merged.spell(ranges)
            if (new := ~self._writer.has_accumulators(self._model, texts)).any():
                phrases = merged.phrases(ranges[new])
                rows = self._projector.total(stored, phrases).encode()
                foreseen.append(Promotions(list(compress(texts, new)), phrases, rows))
        return foreseen

    def promote(self, change: Change, foreseen: list[Promotions], since: list[Segment]) -> None:
        """Starts the foreseen accumulators, with the contexts in the segments added since."""
        for each in foreseen:
            new = ~self._writer.has_accumulators(self._model, each.texts)
            rows = Accumulators.decode(each.rows, self._bits)[new]
            rows += self._start_accumulators(change, each.phrases[new], since)
            change.put_accumulators(self._model, compress(each.texts, new), rows)

    def _floor(self, segment: Segment) -> int:
        return self._threshold * max(segment.token_count, _LARGE_SEGMENT) // _LARGE_SEGMENT

    def _start_accumulators(
        self, change: Change, phrases: Phrases, segments: list[Segment]
    ) -> Accumulators:
        """Returns the first sums for newly promoted phrases, from segments that are stored."""
        self._promoted.add(phrases)
        change.manifest.corpora[self._model].accumulators += len(phrases)
        return self._projector.total(segments, phrases)


def _blocks(ranges: Ranges) -> Iterator[Ranges]:
    return (ranges[block] for block in slices(len(ranges)))
