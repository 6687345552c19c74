from collections import Counter
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.excerpt import Excerpt
from storage.phrases import Phrases, hash_words
from streamer.corpus.contexts import ContextCounts, count_contexts
from tests.storage.test_segment import build

NEARNESS = [10, 8, 6, 5, 4]


def runs_of(letters, longest):
    return st.lists(st.sampled_from(letters), min_size=1, max_size=longest).map(tuple)


def plain_contexts(sentences, phrase):
    """Counts the occurrences, and each (word, place). An edge is a word, and ends the window."""
    occurrences, counts = 0, Counter()
    for tokens in (("", *sentence, "") for sentence in sentences):
        for at in (at for at in range(len(tokens)) if tokens[at : at + len(phrase)] == phrase):
            occurrences += 1
            for side, around in enumerate([tokens[:at][::-1], tokens[at + len(phrase) :]]):
                counts[around[0], side] += 1
                for word, nearness in zip(around, NEARNESS, strict=False):
                    counts[word, 2] += nearness
    return occurrences, counts


def as_plain(counted, sentences):
    words = ["", *{word for sentence in sentences for word in sentence}]
    spelled = dict(zip(hash_words(words).tolist(), words, strict=True))
    for phrase, occurrences in enumerate(counted.occurrences.tolist()):
        counts = Counter()
        for row in range(*counted.offsets[phrase : phrase + 2]):
            for place in np.flatnonzero(counted.counts[row]).tolist():
                counts[spelled[int(counted.words[row])], place] += float(counted.counts[row, place])
        yield occurrences, counts


@given(
    st.lists(runs_of("aaaabbcdefghijk", 16), min_size=1, max_size=8),
    st.lists(runs_of("aaabz", 7), min_size=1, max_size=5),
)
def test_counts_equal_their_definition(sentences, phrases):
    phrases = [*phrases, sentences[0][:12], sentences[-1][-6:]]
    counted = ContextCounts.in_excerpt(
        Excerpt("", build(sentences)), Phrases.of(phrases), limit=1_000
    )
    assert list(as_plain(counted, sentences)) == [plain_contexts(sentences, p) for p in phrases]


def test_a_sample_is_spread_evenly_and_scaled_to_all_occurrences():
    sentences = [("a", "b")] * 300 + [("a", "c")] * 100
    counted = ContextCounts.in_excerpt(Excerpt("", build(sentences)), Phrases.of([("a",)]), limit=8)
    assert list(as_plain(counted, sentences)) == [plain_contexts(sentences, ("a",))]


@pytest.mark.parametrize("order", ["abcd", "cadb", "ba", "cd"])
def test_common_phrases_from_the_cache_keep_their_places_among_rare_ones(order):
    sentences = [("a", "b")] * 1_000 + [("c", "a", "d"), ("d", "b")]
    name, segment, phrases = uuid4().hex, build(sentences), [(word,) for word in order]
    for _ in range(2):
        counted = count_contexts(Excerpt(name, segment), Phrases.of(phrases), limit=10_000)
        assert list(as_plain(counted, sentences)) == [plain_contexts(sentences, p) for p in phrases]
