from collections import Counter
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.excerpt import Excerpt
from storage.occurrences import Excerpts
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


def counted_plainly(excerpts, phrases, limit, sentences):
    words = ["", *{word for sentence in sentences for word in sentence}]
    spelled = dict(zip(hash_words(words).tolist(), words, strict=True))
    parts = count_contexts(Excerpts(excerpts), Phrases.of(phrases), limit)
    counted, found = ContextCounts.concatenate(parts), [(0, Counter()) for _ in phrases]
    for run, owner in enumerate(counted.owners):
        occurrences, counts = found[owner]
        for row in range(*counted.offsets[run : run + 2]):
            for place in np.flatnonzero(counted.counts[row]).tolist():
                counts[spelled[int(counted.words[row])], place] += float(counted.counts[row, place])
        found[owner] = occurrences + counted.occurrences[run], counts
    return found


@given(
    st.lists(runs_of("aaaabbcdefghijk", 16), min_size=1, max_size=8),
    st.lists(runs_of("aaabz", 7), min_size=1, max_size=5),
)
def test_counts_equal_their_definition(sentences, phrases):
    phrases = [*phrases, sentences[0][:12], sentences[-1][-6:]]
    halves = [Excerpt("", build(half)) for half in (sentences[::2], sentences[1::2]) if half]
    for some in (phrases, [phrase[:4] for phrase in phrases]):
        expected = [plain_contexts(sentences, phrase) for phrase in some]
        assert counted_plainly(halves, some, 1_000, sentences) == expected


def test_a_sample_is_spread_evenly_and_scaled_to_all_occurrences():
    sentences = [("a", "b")] * 300 + [("a", "c")] * 100
    found = counted_plainly([Excerpt("", build(sentences))], [("a",)], 8, sentences)
    assert found == [plain_contexts(sentences, ("a",))]


@pytest.mark.parametrize("order", ["abcd", "cadb", "ba", "cd"])
def test_common_phrases_from_the_cache_keep_their_places_among_rare_ones(order):
    sentences = [("a", "b")] * 1_000 + [("c", "a", "d"), ("d", "b")]
    name, segment, phrases = uuid4().hex, build(sentences), [(word,) for word in order]
    for _ in range(2):
        found = counted_plainly([Excerpt(name, segment)], phrases, 10_000, sentences)
        assert found == [plain_contexts(sentences, phrase) for phrase in phrases]
