"""One store as a source."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.phrases import MAX_PHRASE_TOKENS, Phrases, encode_phrase, hash_words
from storage.segment import Segment
from storage.state import State, size_on_disk
from storage.suffixes import EDGE_ID
from streamer.info import StoreInfo
from streamer.recipe import Recipe
from streamer.settings import Model
from streamer.signatures.sums import Projector
from streamer.sources.source import Totals
from streamer.sources.windows import Windows
from streamer.text.tokens import Phrase

REPLAYING_NOTE = "replaying"
"""Not empty while the store lacks text that it had counted."""

_EXAMPLE_REACH = 60


class Shard:
    def __init__(self, state: State) -> None:
        self.state = state
        self.recipe = Recipe.of(state)

    @property
    def _segments(self) -> list[Segment]:
        return self.state.segments(Model.NGRAM)

    def totals(self) -> Totals:
        corpus = self.state.manifest.corpora[Model.NGRAM]
        replaying = (self.state.manifest.id,) if self.state.note(REPLAYING_NOTE) else ()
        return Totals(corpus.retained_tokens, corpus.retained_sentences, corpus.tokens, replaying)

    def describe(self) -> list[StoreInfo]:
        manifest = self.state.manifest
        text, parsed = manifest.corpora[Model.NGRAM], manifest.corpora.get(Model.SYNTAX)
        info = StoreInfo(
            id=manifest.id,
            sentences=text.sentences,
            tokens=text.tokens,
            accumulators=sum(corpus.accumulators for corpus in manifest.corpora.values()),
            parsed_tokens=parsed.tokens if parsed else 0,
            retained_tokens=text.retained_tokens,
            segments=len(manifest.segment_entries()),
            bytes=size_on_disk(self.state.folder),
        )
        return [info]

    def counts(self, phrases: Phrases) -> Ints:
        counts = (segment.find(phrases).counts for segment in self._segments)
        return sum(counts, np.zeros(len(phrases), np.int64))

    def count_long(self, phrase: Phrase) -> int:
        start, words = Phrases.of([phrase[:MAX_PHRASE_TOKENS]]), hash_words(phrase)
        count = 0
        for segment in self._segments:
            positions = segment.occurrences(start)
            for depth in range(MAX_PHRASE_TOKENS, len(phrase)):
                next_words = segment.lexicon.hashes[segment.tokens[positions + depth]]
                positions = positions[next_words == words[depth]]
            count += len(positions)
        return count

    def accumulators(self, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
        rows = self.state.accumulators(model, map(encode_phrase, phrases), self.recipe.bits)
        if len(rare := np.flatnonzero(rows.counts == 0)):
            wanted = Phrases.of([phrases[row] for row in rare.tolist()])
            rows[rare] = Projector(model, self.recipe).total(self.state.segments(model), wanted)
        return rows

    def windows(self, phrases: Phrases, limit: int, reach: int) -> Windows:
        return Windows.sample(self._segments, phrases, limit, reach)

    def examples(self, phrase: Phrase, limit: int) -> list[str]:
        """The newest segment's come first."""
        sentences = islice(self._sentences(Phrases.of([phrase]), 4 * limit), 16 * limit)
        return list(dict.fromkeys(sentences))[:limit]

    def spell(self, words: Hashes) -> list[str | None]:
        spelled: list[str | None] = [None] * len(words)
        missing = np.arange(len(words))
        for lexicon in (segment.lexicon for segment in self._segments):
            ids = np.searchsorted(lexicon.hashes, words[missing]) % len(lexicon)
            known = lexicon.hashes[ids] == words[missing]
            texts = lexicon.spell(ids[known], np.ones(known.sum(), np.int64))
            for row, text in zip(missing[known].tolist(), texts, strict=True):
                spelled[row] = text.decode()
            if not len(missing := missing[~known]):
                break
        return spelled

    def common_words(self, limit: int) -> Hashes:
        words = np.zeros(0, np.uint64)
        for segment in self._segments:
            counts = np.diff(segment.word_starts)
            commonest = np.argsort(counts, kind="stable")[-limit:]
            words = np.union1d(words, segment.lexicon.hashes[commonest])
        return words

    def common_phrases(self, floor: int) -> Phrases:
        """A phrase that reaches the floor must pass its share of the floor in some segment."""
        tokens = self.totals().tokens
        small = [each for each in self._segments if each.token_count * floor < 2 * tokens]
        segments = [each for each in self._segments if each.token_count * floor >= 2 * tokens]
        segments += [Segment.merge(small)] if small else []
        # Each segment first gets 1 of the floor, if there is enough: most phrases occur once.
        least = int(floor > len(segments))
        spare = floor - 1 - least * len(segments)
        found = Phrases.of([])
        for segment in segments:
            share = least + spare * segment.token_count // tokens
            found = (found + segment.phrases(segment.frequent(share + 1))).distinct()
        return found

    def _sentences(self, phrase: Phrases, each: int) -> Iterator[str]:
        for segment in reversed(self._segments):
            positions = segment.occurrences(phrase)
            for position in positions[:: max(1, len(positions) // each)][:each].tolist():
                before = segment.tokens[max(0, position - _EXAMPLE_REACH) : position]
                after = segment.tokens[position : position + _EXAMPLE_REACH]
                ids = [*_to_edge(before[::-1].tolist())[::-1], *_to_edge(after.tolist())]
                yield segment.lexicon.spell(np.array(ids), np.array([len(ids)]))[0].decode()


def _to_edge(ids: list[int]) -> list[int]:
    return ids[: ids.index(EDGE_ID)] if EDGE_ID in ids else ids
