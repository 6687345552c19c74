"""Defines the lookups, the questions that a corpus answers. Each function reads one shard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.phrases import Phrases, decode_phrase, encode_phrase
from storage.segment import Segment
from storage.state import size_on_disk
from storage.suffixes import EDGE_ID
from streamer.corpus.contexts import ContextCounts, count_contexts
from streamer.corpus.request import StoreInfo
from streamer.corpus.shard import LOOKUPS as LOOKUPS
from streamer.corpus.shard import LocalShard, lookup
from streamer.settings import Model
from streamer.signatures.sums import Projector
from streamer.text.tokens import Phrase

REPLAYING_NOTE = "replaying"
"""This note is set while a restored store still lacks text that it had counted."""

_EXAMPLE_REACH = 60


@dataclass(frozen=True)
class Totals:
    tokens: int  # This and `sentences` count only the retained text.
    sentences: int
    tokens_ever: int
    replaying: tuple[str, ...]  # These stores, by id, still lack text that they had counted.

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.tokens + other.tokens,
            self.sentences + other.sentences,
            self.tokens_ever + other.tokens_ever,
            self.replaying + other.replaying,
        )


@lookup()
def totals(shard: LocalShard) -> Totals:
    manifest = shard.state.manifest
    text = manifest.corpora[Model.NGRAM]
    replaying = (manifest.id,) if shard.state.note(REPLAYING_NOTE) else ()
    return Totals(text.retained_tokens, text.retained_sentences, text.tokens, replaying)


@lookup()
def stores(shard: LocalShard) -> tuple[StoreInfo, ...]:
    manifest = shard.state.manifest
    text, parsed = manifest.corpora[Model.NGRAM], manifest.corpora.get(Model.SYNTAX)
    info = StoreInfo(
        id=manifest.id,
        sentences=text.sentences,
        tokens=text.tokens,
        accumulators=sum(corpus.accumulators for corpus in manifest.corpora.values()),
        parsed_tokens=parsed.tokens if parsed else 0,
        retained_tokens=text.retained_tokens,
        segments=len(manifest.segment_entries()),
        bytes=size_on_disk(shard.state.folder),
    )
    return (info,)


@lookup(combine=lambda first, second: first or second)
def note(shard: LocalShard, key: str) -> str | None:
    return shard.state.note(key)


@lookup()
def counts(shard: LocalShard, phrases: Phrases) -> Ints:
    found = (segment.counts(phrases) for segment in shard.segments)
    return sum(found, np.zeros(len(phrases), np.int64))


@lookup()
def accumulators(shard: LocalShard, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
    """Returns each phrase's count and sums. Those of a rare phrase are computed from the text."""
    rows = shard.state.accumulators(model, map(encode_phrase, phrases), shard.recipe.bits)
    if len(rare := np.flatnonzero(rows.counts == 0)):
        wanted = Phrases.of([phrases[row] for row in rare.tolist()])
        rows[rare] = Projector(model, shard.recipe).total(shard.state.segments(model), wanted)
    return rows


@lookup()
def accumulated_phrases(shard: LocalShard, floor: int) -> tuple[tuple[int, Phrase], ...]:
    """Lists the count and tokens of each phrase whose stored accumulator reaches the floor."""
    return tuple(
        (count, decode_phrase(text))
        for texts, rows in shard.state.all_accumulators(Model.NGRAM, shard.recipe.bits)
        for text, count in zip(texts, rows.counts.tolist(), strict=True)
        if count >= floor
    )


@lookup()
def contexts(shard: LocalShard, phrases: Phrases, limit: int) -> tuple[ContextCounts, ...]:
    """Counts the words around each phrase in each segment, from up to `limit` occurrences there."""
    entries = shard.state.manifest.corpora[Model.NGRAM].segments
    return tuple(
        count_contexts(entry.name, segment, phrases, limit)
        for entry, segment in zip(entries, shard.segments, strict=True)
    )


@lookup(combine=lambda first, second: tuple(dict.fromkeys(first + second)))
def examples(shard: LocalShard, phrase: Phrase, limit: int) -> tuple[str, ...]:
    """Returns up to `limit` sentences with the phrase from each store, the newest segment first."""
    sentences = islice(_sentences(shard.segments, Phrases.of([phrase]), 4 * limit), 16 * limit)
    return tuple(dict.fromkeys(sentences))[:limit]


def _first_spellings(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return [own or other for own, other in zip(first, second, strict=True)]


@lookup(combine=_first_spellings)
def spell(shard: LocalShard, words: Hashes) -> Sequence[str]:
    """Returns the word behind each hash. An edge and an unknown word are both empty."""
    spelled = [""] * len(words)
    missing = np.arange(len(words))
    for lexicon in (segment.lexicon for segment in shard.segments):
        ids = np.searchsorted(lexicon.hashes, words[missing]) % len(lexicon)
        known = lexicon.hashes[ids] == words[missing]
        texts = lexicon.spell(ids[known], np.ones(known.sum(), np.int64))
        for row, text in zip(missing[known].tolist(), texts, strict=True):
            spelled[row] = text.decode()
        if not len(missing := missing[~known]):
            break
    return spelled


@lookup(combine=np.union1d)
def common_words(shard: LocalShard, limit: int) -> Hashes:
    """Returns the words that are among the `limit` commonest of any segment."""
    words = np.zeros(0, np.uint64)
    for segment in shard.segments:
        commonest = np.argsort(np.diff(segment.word_starts), kind="stable")[-limit:]
        words = np.union1d(words, segment.lexicon.hashes[commonest])
    return words


@lookup()
def common_phrases(shard: LocalShard, corpus_floor: int, corpus_tokens: int) -> Phrases:
    """Returns candidates, with repeats, that include every phrase whose count reaches the floor.

    Such a phrase must pass some store's share of the floor, and some segment's share of that.
    """
    tokens = totals.read(shard).tokens
    floor = 1 + (corpus_floor - 1) * tokens // max(1, corpus_tokens)
    small = [each for each in shard.segments if each.token_count * floor < 2 * tokens]
    segments = [each for each in shard.segments if each.token_count * floor >= 2 * tokens]
    segments += [Segment.merge(small)] if small else []
    # Each segment first gets 1 of the floor, if there is enough: most phrases occur once.
    least = int(floor > len(segments))
    spare = floor - 1 - least * len(segments)
    found = Phrases.of([])
    for segment in segments:
        share = least + spare * segment.token_count // tokens
        found = (found + segment.phrases(segment.frequent(share + 1))).distinct()
    return found


def _sentences(segments: Sequence[Segment], phrase: Phrases, each: int) -> Iterator[str]:
    for segment in reversed(segments):
        positions = segment.occurrences(phrase)
        for position in positions[:: max(1, len(positions) // each)][:each].tolist():
            before = segment.tokens[max(0, position - _EXAMPLE_REACH) : position]
            after = segment.tokens[position : position + _EXAMPLE_REACH]
            ids = [*_to_edge(before[::-1].tolist())[::-1], *_to_edge(after.tolist())]
            yield segment.lexicon.spell(np.array(ids), np.array([len(ids)]))[0].decode()


def _to_edge(ids: list[int]) -> list[int]:
    return ids[: ids.index(EDGE_ID)] if EDGE_ID in ids else ids
