import math
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from storage.accumulators import Accumulators
from storage.phrases import hash_words
from streamer import IngestSettings, Model, Store
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.ingest.learner import Learner
from streamer.signatures.ngram import LEFT, add_counted
from streamer.signatures.projection import make_pool
from streamer.text.tokens import tokenize
from tests import reference
from tests.corpus import sentences

SENTENCES = st.lists(
    st.lists(st.sampled_from(["a", "b", "c", "é", ","]), min_size=1, max_size=7),
    min_size=1,
    max_size=14,
)


@settings(max_examples=60)
@given(SENTENCES, st.integers(1, 9), st.sampled_from([0, 7]), st.randoms(use_true_random=False))
def test_sums_equal_the_reference_for_any_order_batching_and_threshold(
    texts, threshold, seed, chance
):
    expected, left = reference.contexts(texts), chance.sample(texts, len(texts))
    with TemporaryDirectory() as folder:
        while left:  # each round is a restart, with a threshold of its own
            options = IngestSettings(threshold=threshold, seed=seed, bits=64)
            with Learner(Path(folder), options) as learner:
                for _ in range(min(len(left), chance.randint(1, 9))):
                    learner.add(" ".join(left.pop()))
                    if chance.random() < 0.7:
                        learner.commit()
                learner.commit()
                learner.maintenance.finish()
                found = lookups.accumulators(Corpus.of(learner.writer), Model.NGRAM, list(expected))
            threshold = chance.randint(1, 9)
    assert found.counts.tolist() == [reference.count(each) for each in expected.values()]
    assert found.sums.tolist() == [reference.sums(each, seed, 64) for each in expected.values()]


def test_a_threshold_of_one_gives_every_phrase_an_accumulator(tmp_path):
    with Store(tmp_path, ingest=IngestSettings(threshold=1)) as store:
        store.add(sentences(50))
        assert store.info().accumulators == len(reference.contexts(map(tokenize, sentences(50))))


def test_a_phrase_that_recurs_once_in_each_batch_is_exact_and_promoted_by_merges(tmp_path):
    texts = [f"w{number} rare bird x{number}" for number in range(40)]
    with Learner(tmp_path, IngestSettings(threshold=10)) as learner:
        for text in texts:
            learner.add(text)
            learner.commit()
            learner.maintenance.finish()
        stored = learner.writer.accumulators(Model.NGRAM, [b"rare bird"], 256)
        assert len(learner.writer.segments(Model.NGRAM)) < 5
    contexts = reference.contexts(map(str.split, texts))["rare", "bird"]
    assert (stored.counts[0], stored.sums[0].tolist()) == (40, reference.sums(contexts))


def test_the_projection_is_pinned(tmp_path):
    """Stored sums depend on these values: they may never change."""
    with Store(tmp_path) as store:
        store.add(["The cat sat on the mat."])
        assert store.phrase("the cat").signature == (
            "3e800dd25cd90cc2f01e7b814b55358c24943afb057c3de9021d97e30f59764e"
        )


def test_rows_are_normal_and_independent():
    rows = np.zeros((2_000, 256), np.int64)
    each, words = np.arange(len(rows)), hash_words(map(str, range(len(rows))))
    add_counted(rows, make_pool(0, 256), each, np.full(len(rows), LEFT), words, np.ones_like(each))
    assert abs(rows.mean()) < 0.1
    assert abs(rows.std() - 16) < 0.2
    assert abs(((rows / rows.std()) ** 4).mean() - 3) < 0.1
    correlations = np.corrcoef(rows)[np.triu_indices(len(rows), 1)]
    assert abs(correlations.std() - 1 / 16) < 0.002


def test_the_estimate_tracks_the_exact_cosine(speeches_store):
    contexts = reference.contexts(map(tokenize, sentences(20_000)))
    phrases = sorted(contexts, key=lambda phrase: -contexts[phrase].total())[:1500]
    # Pairs that share a phrase err together, so a mean needs many phrases with few pairs each.
    pairs = [*pairwise(phrases), *zip(phrases[:750], phrases[750:], strict=True)]

    def cosine(a: Counter, b: Counter):
        return sum(a[key] * b[key] for key in a) / math.hypot(*a.values()) / math.hypot(*b.values())

    exact = np.array([cosine(contexts[a], contexts[b]) for a, b in pairs])
    with Store(speeches_store) as store:
        scores = store.evidence().scores(pairs, [Model.NGRAM])
    errors = np.array([each.ngram for each in scores]) - exact
    assert exact.max() > 0.8
    assert abs(errors.mean()) < 0.02
    assert errors.std() < 1.1 * math.pi / 2 / math.sqrt(256)  # the estimator's own, at its worst


@given(st.lists(st.integers(1, 10**14), min_size=1, max_size=20))
def test_sums_do_not_overflow(counts):
    [word], stored = hash_words(["the"]), None
    for count in counts:
        rows = Accumulators.decode([stored], 256)
        arguments = [np.array([value]) for value in (0, LEFT, word, count)]
        add_counted(rows.sums, make_pool(0, 256), *arguments)
        [stored] = rows.encode()
    expected = reference.sums({("left", "the"): sum(counts)})
    assert Accumulators.decode([stored], 256).sums[0].tolist() == expected
