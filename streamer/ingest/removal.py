"""Takes texts out of a store: rewrites their segments, and subtracts them from the accumulators."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress
from operator import or_
from typing import Protocol

import numpy as np

from storage.arrays import Hashes, Ids, Ints, Mask, kernel, mix
from storage.blocks import blocks
from storage.lexicon import Lexicon
from storage.manifest import SegmentEntry
from storage.phrases import MAX_PHRASE_TOKENS, decode_phrase, hash_words
from storage.rows import TextRows
from storage.scope import EVERYTHING
from storage.segment import Segment
from storage.suffixes import EDGE_ID
from storage.writer import Change, Writer
from streamer.corpus.selection import HiddenPhrase, Selection
from streamer.ingest.accumulation import Accumulation
from streamer.settings import Model
from streamer.text.tokens import EDGE


class Choice(Protocol):
    """Chooses texts. It is shown the segments from the newest to the oldest."""

    def may_be_in(self, entry: SegmentEntry, segment: Segment) -> bool: ...

    def marks(self, rows: TextRows) -> Mask: ...


@dataclass(frozen=True)
class Erasure:
    """Chooses a selection's texts, except those that were added here after it was ordered."""

    selection: Selection
    ordered: float

    def may_be_in(self, entry: SegmentEntry, segment: Segment) -> bool:
        return not entry.is_local_since(self.ordered) and self.selection.may_be_in(segment)

    def marks(self, rows: TextRows) -> Mask:
        return self.selection.marks(rows)


class Retraction:
    """Chooses the newest text with the given one's tokens and source, and any time that it has."""

    def __init__(self, words: Hashes, time: int | None, source: str) -> None:
        self._words, self._time, self._source = words, time, hash_words([source])[0]
        self._found = False

    def may_be_in(self, entry: SegmentEntry, segment: Segment) -> bool:
        return not self._found and self._source in segment.stamps.source_names.hashes

    def marks(self, rows: TextRows) -> Mask:
        alike = np.diff(rows.starts) == len(self._words)
        alike &= rows.source_names.hashes[rows.sources] == self._source
        alike &= self._time is None or rows.times == self._time
        chosen, candidates = np.zeros(len(rows), bool), np.flatnonzero(alike)
        tokens = rows.tokens[rows.starts[candidates, None] + np.arange(len(self._words))]
        equal = candidates[(rows.lexicon.hashes[tokens] == self._words).all(axis=1)]
        chosen[equal[-1:]], self._found = True, bool(len(equal))
        return chosen


class Removal:
    """Adds to one change all that it takes to remove some texts."""

    def __init__(
        self, writer: Writer, accumulations: Mapping[Model, Accumulation], change: Change
    ) -> None:
        self._writer, self._accumulations, self._change = writer, accumulations, change

    def remove(self, erasures: Sequence[Erasure], retractions: Sequence[Retraction]) -> None:
        parses = _Parses()
        for gone in self._remove_from(Model.NGRAM, [*erasures, *retractions]):
            if Model.SYNTAX in self._accumulations:
                parses.add(gone)
        if Model.SYNTAX in self._accumulations:
            deque(self._remove_from(Model.SYNTAX, [*erasures, parses]), maxlen=0)
        for selection in (each.selection for each in erasures):
            everywhere = selection.since, selection.until, selection.sources
            if selection.phrase and everywhere == (EVERYTHING.since, EVERYTHING.until, None):
                for model in self._accumulations:
                    self._drop_expired_phrases(model, selection.phrase)

    def _remove_from(self, model: Model, choices: Sequence[Choice]) -> Iterator[TextRows]:
        """Removes the chosen texts from each of a model's segments, and yields them."""
        entries = self._writer.manifest.corpora[model].segments
        for entry, segment in reversed([*zip(entries, self._writer.segments(model), strict=True)]):
            if possible := [choice for choice in choices if choice.may_be_in(entry, segment)]:
                rows = segment.rows()
                chosen = reduce(or_, [choice.marks(rows) for choice in possible])
                if chosen.any():
                    yield self._split(model, entry, rows, chosen)

    def _split(self, model: Model, entry: SegmentEntry, rows: TextRows, chosen: Mask) -> TextRows:
        gone = rows[chosen]
        self._accumulations[model].subtract(self._change, Segment.build(gone))
        self._change.remove_segment(model, entry)
        self._change.manifest.removals += 1
        if not chosen.all():
            kept = self._writer.write_segment(Segment.build(rows[~chosen]), counted_with=[entry])
            self._change.add_segment(model, kept, self._writer.map_segment(kept))
        return gone

    def _drop_expired_phrases(self, model: Model, phrase: HiddenPhrase) -> None:
        """Deletes the accumulators that spell out the phrase for text that retention dropped."""
        corpus = self._writer.manifest.corpora[model]
        if corpus.tokens == corpus.retained_tokens or phrase.length > MAX_PHRASE_TOKENS:
            return
        for texts in blocks(self._writer.accumulated_phrases(model)):
            words = [EDGE, *(word for text in texts for word in (*decode_phrase(text), EDGE))]
            rows = TextRows.of_sentences(*Lexicon.of(words).sorted())
            self._change.drop_accumulators(model, compress(texts, phrase.marks(rows)))


class _Parses:
    """Chooses the parses of removed sentences. What chose their text may not have been parsed."""

    def __init__(self) -> None:
        self._left: Counter[int] = Counter()

    def add(self, gone: TextRows) -> None:
        self._left.update(_sentence_keys(gone).tolist())

    def may_be_in(self, entry: SegmentEntry, segment: Segment) -> bool:
        return self._left.total() > 0

    def marks(self, rows: TextRows) -> Mask:
        keys = _sentence_keys(rows)  # Each parsed sentence is a text of its own.
        chosen = np.isin(keys, np.fromiter(self._left, np.uint64))
        for row, key in zip(np.flatnonzero(chosen), keys[chosen].tolist(), strict=True):
            chosen[row] = self._left[key] > 0
            self._left[key] -= int(chosen[row])
        return chosen


def _sentence_keys(rows: TextRows) -> Hashes:
    origins = rows.source_names.hashes[rows.sources] ^ rows.times.view(np.uint64)
    return _hash_sentences(rows.tokens, rows.lexicon.hashes, rows.starts, origins)


@kernel
def _hash_sentences(tokens: Ids, hashes: Hashes, starts: Ints, origins: Hashes) -> Hashes:
    keys = []
    for text, origin in enumerate(origins):
        key = origin
        for token in tokens[starts[text] + 1 : starts[text + 1] + 1]:
            key = mix(key, hashes[token])
            if token == EDGE_ID:
                keys.append(key)
                key = origin
    return np.array(keys)
