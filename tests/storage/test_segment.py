from collections import Counter
from random import Random
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.accumulators import Accumulators
from storage.lexicon import Lexicon
from storage.manifest import SegmentEntry
from storage.phrases import PhraseFilter, Phrases
from storage.rows import TextRows
from storage.segment import Segment
from storage.segment_policy import LARGEST_SEGMENT, Retention, choose_merge

SENTENCES = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=8), min_size=1, max_size=6
)


def build(sentences):
    words = ["", *(word for sentence in sentences for word in [*sentence, ""])]
    return Segment.build(TextRows.of_sentences(*Lexicon.of(words).sorted()))


def ngrams(sentences):
    spans = ((s, at, n) for s in sentences for n in range(1, 5) for at in range(len(s) - n + 1))
    return Counter(tuple(sentence[at : at + n]) for sentence, at, n in spans)


@given(SENTENCES, SENTENCES)
def test_a_merged_segment_finds_every_phrase_with_its_edges(first, second):
    merged = Segment.merge([build(first), build(second)])
    expected = ngrams([["", *sentence, ""] for sentence in first + second])
    del expected["",]
    expected.update({("a", "z"): 0, ("z",): 0, ("c", "c", "c", "c"): 0})
    assert merged.find(Phrases.of(list(expected))).counts.tolist() == list(expected.values())
    assert (merged.sentence_count, merged.token_count) == (
        len(first + second),
        sum(map(len, first + second)),
    )


@given(SENTENCES, st.integers(1, 4))
def test_frequent_lists_what_reaches_the_floor_or_is_in_the_filter(sentences, floor):
    segment, wanted = build(sentences), [("a",), ("a", "b")]
    also = PhraseFilter()
    also.add(Phrases.of(wanted))
    ranges = segment.frequent(floor, also)
    found = dict(zip(segment.spell(ranges), ranges.counts.tolist(), strict=True))
    counts = ngrams(sentences).items()
    assert found == {" ".join(p).encode(): n for p, n in counts if n >= floor or p in wanted}


def test_an_accumulator_widens_only_when_it_must():
    peaks = [2**15 - 1, -(2**15) - 1, 2**15, 2**31 - 1, 2**31, -(2**62)]
    rows = Accumulators(np.arange(1, 7), np.array(peaks)[:, None] * np.ones(64, np.int64))
    values = rows.encode()
    assert [(len(value) - 8) // 64 for value in values] == [2, 4, 4, 4, 8, 8]
    decoded = Accumulators.decode([*values, None], 64)
    assert decoded.counts.tolist() == [1, 2, 3, 4, 5, 6, 0]
    assert decoded.sums[:, -1].tolist() == [*peaks, 0]


def merged(batches):
    """Merges batches with these times. Returns the entries, and how often text was copied."""

    def entry(size, first, last):
        unused = dict.fromkeys(["checksum", "tokens", "sentences", "oldest", "newest"], 0)
        return SegmentEntry(name=uuid4().hex, size=size, first_time=first, last_time=last, **unused)

    entries, written = [], 0
    for time in batches:
        entries.append(entry(200_000, time, time))
        while parts := choose_merge(entries, Retention()):
            size, at = sum(part.size for part in parts), max(map(entries.index, parts))
            first, last = min(p.first_time for p in parts), max(p.last_time for p in parts)
            entries[at] = entry(size, first, last)
            entries = [each for each in entries if each not in parts]
            written += size
    return entries, written / sum(each.size for each in entries)


@pytest.mark.parametrize("times", [range(3_000), Random(0).sample(range(3_000), 3_000)])
def test_merging_keeps_segments_few_bounded_and_seldom_rewritten(times):
    entries, copies = merged(times)
    assert len(entries) < (20 if isinstance(times, range) else 30)
    assert max(each.size for each in entries) <= LARGEST_SEGMENT
    assert copies < 6


def test_merging_keeps_an_archive_apart_from_the_live_text_that_arrives_with_it():
    entries, _ = merged(time for at in range(500) for time in (at, 10**6 + at))
    mixed = [each for each in entries if each.first_time < 10**6 <= each.last_time]
    assert sum(each.size for each in mixed) < 0.1 * sum(each.size for each in entries)
