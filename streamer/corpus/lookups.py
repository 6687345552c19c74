"""Defines the lookups, the questions that a corpus answers. Each function reads one shard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from storage.accumulators import Accumulators
from storage.arrays import Hashes, Ints
from storage.blocks import blocks
from storage.derived import discard_derived
from storage.excerpt import Excerpt
from storage.lexicon import Lexicon
from storage.phrases import Phrases, decode_phrase, encode_phrase, hash_words
from storage.rows import TextRows
from storage.scope import EVERYTHING, Scope
from storage.segment import Segment
from storage.state import size_on_disk
from storage.suffixes import EDGE_ID
from streamer.corpus.contexts import ContextCounts, count_contexts
from streamer.corpus.definitions import Definition, find_definitions
from streamer.corpus.request import StoreInfo
from streamer.corpus.samples import Sample, sample_excerpt
from streamer.corpus.selection import Amount, Selection
from streamer.corpus.shard import LOOKUPS as LOOKUPS
from streamer.corpus.shard import LocalShard, lookup
from streamer.corpus.spellings import CapitalCounts
from streamer.corpus.tallies import Tally, by_period, by_source
from streamer.corpus.uses import Uses
from streamer.corpus.view_sums import sum_excerpts
from streamer.records import Period
from streamer.settings import Model
from streamer.signatures.sums import Projector
from streamer.text.tokens import Phrase

REPLAYING_NOTE = "replaying"
"""This note is set while a restored store still lacks text that it had counted."""

_EXAMPLE_REACH = 60
_SAMPLES_AT_ONCE = 4
_NEWEST_TOKENS = 8_000_000
_FEWEST_REPEATS, _TOKENS_PER_REPEAT = 3, 100_000


@dataclass(frozen=True)
class Totals:
    tokens: int  # This and `sentences` count only the retained text that is in scope.
    sentences: int
    tokens_ever: int
    forgets: int
    removals: int
    replaying: tuple[str, ...]  # These stores, by id, still lack text that they had counted.

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.tokens + other.tokens,
            self.sentences + other.sentences,
            self.tokens_ever + other.tokens_ever,
            self.forgets + other.forgets,
            self.removals + other.removals,
            self.replaying + other.replaying,
        )


@lookup()
def scoped(shard: LocalShard, scope: Scope, name: str, arguments: tuple[Any, ...]) -> Any:
    """Runs another lookup on only the text in a scope."""
    return shard.through(scope).run(LOOKUPS[name], *arguments)


@lookup()
def several(
    shard: LocalShard, calls: Sequence[tuple[Scope, str, tuple[Any, ...]]]
) -> tuple[tuple[Any, ...], ...]:
    """Runs lookups as `scoped` does. The answer has an entry for each shard, with all of theirs."""
    return (tuple(scoped.read(shard, *call) for call in calls),)


@lookup()
def totals(shard: LocalShard) -> Totals:
    manifest = shard.state.manifest
    replaying = (manifest.id,) if shard.state.note(REPLAYING_NOTE) else ()
    return Totals(
        sum(excerpt.token_count for excerpt in shard.excerpts),
        sum(excerpt.sentence_count for excerpt in shard.excerpts),
        manifest.corpora[Model.NGRAM].tokens,
        manifest.forgets,
        manifest.removals,
        replaying,
    )


@lookup()
def excerpt_keys(shard: LocalShard) -> tuple[str, ...]:
    """Names the text in scope, for a cache. The names change when that text does."""
    return tuple(excerpt.key for excerpt in shard.excerpts)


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
def purged_note(shard: LocalShard, key: str) -> tuple[str, ...]:
    """Returns each store's note. It is empty while that store's files may hold forgotten text."""
    return ("" if shard.state.manifest.purge_due else shard.state.note(key) or "",)


@lookup(combine=lambda *_: None)
def discard_caches(shard: LocalShard, forgets: int) -> None:
    """Deletes each store's basis and index, and bars any from before this total of forgets."""
    discard_derived(shard.state.folder, forgets)


@lookup()
def counts(shard: LocalShard, phrases: Phrases) -> Ints:
    return shard.excerpts.counts(phrases)


@lookup()
def word_counts(shard: LocalShard, words: Hashes) -> Ints:
    """Counts words as `counts` does, but faster for a large part of the vocabulary."""
    found, order = np.zeros(len(words), np.int64), np.argsort(words)
    ascending = words[order]
    for excerpt in shard.excerpts:
        hashes = excerpt.segment.lexicon.hashes
        ids = np.searchsorted(hashes, ascending) % len(hashes)
        found[order] += excerpt.word_counts()[ids] * (hashes[ids] == ascending)
    return found


@lookup()
def accumulators(shard: LocalShard, model: Model, phrases: Sequence[Phrase]) -> Accumulators:
    """Returns each phrase's count and sums. Those of a rare phrase are computed from the text."""
    projector = Projector(model, shard.recipe)
    if shard.scope != EVERYTHING:
        is_text = model == Model.NGRAM
        excerpts = shard.excerpts if is_text else shard.state.excerpts(model, shard.scope)
        return sum_excerpts(projector, excerpts, Phrases.of(phrases))
    rows = shard.state.accumulators(model, map(encode_phrase, phrases), shard.recipe.bits)
    if len(rare := (rows.counts == 0).nonzero()[0]):
        wanted = Phrases.of([phrases[row] for row in rare.tolist()])
        rows[rare] = (
            projector.total_of_text(shard.excerpts.search(wanted))
            if model == Model.NGRAM
            else projector.total(shard.state.segments(model), wanted)
        )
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
    return count_contexts(shard.excerpts, phrases, limit)


@lookup()
def uses(shard: LocalShard, phrases: Phrases, vocabulary: Hashes, limit: int) -> Uses:
    """Samples up to `limit` different uses of each phrase, as rows of a sorted vocabulary."""
    found = Uses.merge([], len(phrases), limit)
    for excerpts in blocks(shard.excerpts, _SAMPLES_AT_ONCE):
        parts = (Uses.in_excerpt(excerpt, phrases, vocabulary, limit) for excerpt in excerpts)
        found = Uses.merge([found, *parts], len(phrases), limit)
    return found


@lookup()
def capitals(shard: LocalShard, phrases: Phrases) -> tuple[CapitalCounts, ...]:
    return tuple(CapitalCounts.in_excerpt(excerpt, phrases) for excerpt in shard.excerpts)


@lookup()
def timeline(shard: LocalShard, phrase: Phrase, period: Period) -> Tally:
    """Counts the phrase, and all tokens, in each period that has any text."""
    wanted = Phrases.of([phrase])
    return sum((by_period(excerpt, wanted, period) for excerpt in shard.excerpts), Tally.empty())


@lookup()
def selected(shard: LocalShard, selection: Selection) -> Amount:
    """Measures the text that forgetting would remove."""
    segments = shard.state.segments(Model.NGRAM)
    return sum((Amount.selected(selection, segment) for segment in segments), Amount())


@lookup()
def sources(shard: LocalShard) -> Tally:
    """Counts each source's sentences and tokens, and bounds their times."""
    return sum(map(by_source, shard.excerpts), Tally.empty())


@lookup(combine=lambda first, second: tuple(dict.fromkeys(first + second)), quotes=True)
def examples(shard: LocalShard, phrase: Phrase, limit: int) -> tuple[str, ...]:
    """Returns up to `limit` sentences with the phrase from each store, the newest segment first."""
    sentences = islice(_sentences(shard.excerpts, Phrases.of([phrase]), 4 * limit), 16 * limit)
    return tuple(dict.fromkeys(sentences))[:limit]


@lookup(quotes=True)
def samples(shard: LocalShard, phrases: Phrases, limit: int) -> tuple[Sample, ...]:
    """Returns up to `limit` sentences for each phrase from each segment, with their capitals."""
    return tuple(each for part in shard.excerpts for each in sample_excerpt(part, phrases, limit))


@lookup()
def definitions(shard: LocalShard, phrases: Sequence[Phrase] | None) -> tuple[Definition, ...]:
    """Lists the definitions that have one of the phrases as a side, or with None all of them."""
    return tuple(find_definitions(shard.excerpts, phrases))


def _first_spellings(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return [own or other for own, other in zip(first, second, strict=True)]


@lookup(combine=_first_spellings)
def spell(shard: LocalShard, words: Hashes) -> Sequence[str]:
    """Returns the word behind each hash. An edge and an unknown word are both empty."""
    return _spell(words, [excerpt.segment.lexicon for excerpt in shard.excerpts])


@lookup(combine=_first_spellings)
def source_names(shard: LocalShard, sources: Hashes) -> Sequence[str]:
    return _spell(sources, [excerpt.segment.stamps.source_names for excerpt in shard.excerpts])


@lookup(combine=np.union1d)
def common_words(shard: LocalShard, limit: int) -> Hashes:
    """Returns the words that are among the `limit` commonest of any segment."""
    words = np.zeros(0, np.uint64)
    for excerpt in shard.excerpts:
        counts, lexicon = excerpt.word_counts(), excerpt.segment.lexicon
        commonest = np.argsort(counts, kind="stable")[-limit:]
        words = np.union1d(words, lexicon.hashes[commonest[counts[commonest] > 0]])
    return words


@lookup()
def common_phrases(
    shard: LocalShard, corpus_floor: int, corpus_tokens: int, not_first: Sequence[str] = ()
) -> Phrases:
    """Returns candidates, with repeats, that include every phrase whose count reaches the floor.

    Such a phrase must pass some store's share of the floor, and some segment's share of that.
    Those that start with a word of `not_first` are left out, which saves time.
    """
    tokens = totals.read(shard).tokens
    floor = 1 + (corpus_floor - 1) * tokens // max(1, corpus_tokens)
    small = [each.rows() for each in shard.excerpts if each.token_count * floor < 2 * tokens]
    segments = [each.indexed() for each in shard.excerpts if each.token_count * floor >= 2 * tokens]
    segments += [Segment.build(TextRows.concatenate(small))] if small else []
    # Each segment first gets 1 of the floor, if there is enough: most phrases occur once.
    least = int(floor > len(segments))
    spare = floor - 1 - least * len(segments)
    found = Phrases.of([])
    for segment in segments:
        share = least + spare * segment.token_count // tokens
        searched = _without_words(segment, not_first) if not_first else segment
        found = (found + searched.phrases(searched.frequent(share + 1))).distinct()
    return found


@lookup()
def recurring_phrases(shard: LocalShard, known_segments: Hashes, floor: int) -> Phrases:
    """Returns the phrases that recur within the newest segments, apart from those named."""
    is_new = ~np.isin(hash_words(excerpt_keys.read(shard)), known_segments)
    found, tokens = Phrases.of([]), 0
    for excerpt in reversed(list(compress(shard.excerpts, is_new))):
        if tokens < _NEWEST_TOKENS:
            found, tokens = found + _recurring(excerpt, floor), tokens + excerpt.token_count
    return found


@cached(LRUCache(1 << 19, lambda found: 1 + len(found)), lambda it, floor: (it.key, floor), Lock())
def _recurring(excerpt: Excerpt, floor: int) -> Phrases:
    segment, repeats = excerpt.indexed(), excerpt.token_count // _TOKENS_PER_REPEAT
    return segment.phrases(segment.frequent(min(floor, _FEWEST_REPEATS + repeats)))


def _without_words(segment: Segment, words: Sequence[str]) -> Segment:
    """Drops the positions of some words, which leaves a segment fit only for `frequent`."""
    wanted = ~np.isin(segment.lexicon.hashes, hash_words(words))
    positions = segment.positions[np.repeat(wanted, np.diff(segment.word_starts))]
    positions.flags.writeable = False  # The kernel is then the one compiled for mapped files.
    return replace(segment, positions=positions)


def _spell(hashes: Hashes, lexicons: Sequence[Lexicon]) -> list[str]:
    spelled = [""] * len(hashes)
    missing = np.arange(len(hashes))
    for lexicon in lexicons:
        ids = np.searchsorted(lexicon.hashes, hashes[missing]) % len(lexicon)
        known = lexicon.hashes[ids] == hashes[missing]
        for row, text in zip(missing[known].tolist(), lexicon.words(ids[known]), strict=True):
            spelled[row] = text
        if not len(missing := missing[~known]):
            break
    return spelled


def _sentences(excerpts: Sequence[Excerpt], phrase: Phrases, each: int) -> Iterator[str]:
    for excerpt in reversed(excerpts):
        segment, positions = excerpt.segment, excerpt.occurrences(phrase)
        for position in positions[:: max(1, len(positions) // each)][:each].tolist():
            before = segment.tokens[max(0, position - _EXAMPLE_REACH) : position]
            after = segment.tokens[position : position + _EXAMPLE_REACH]
            ids = [*_to_edge(before[::-1].tolist())[::-1], *_to_edge(after.tolist())]
            yield segment.lexicon.spell(np.array(ids), np.array([len(ids)]))[0].decode()


def _to_edge(ids: list[int]) -> list[int]:
    return ids[: ids.index(EDGE_ID)] if EDGE_ID in ids else ids
