import json
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.models import KeyedVectors

from storage.phrases import Phrases
from streamer import Store
from streamer.corpus import lookups
from streamer.corpus.lookups import Totals
from streamer.errors import InputError, LimitError
from streamer.records import Reply
from streamer.similarity.ppmi.basis import Basis
from streamer.similarity.ppmi.vector_cache import VectorCache
from streamer.similarity.request import VectorsRequest, VectorsResult
from tests.corpus import sentences
from tests.service import run


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


@pytest.mark.parametrize(("model", "error"), [(None, 1e-5), ("ngram", 0.2)])
def test_the_cosine_of_two_vectors_is_their_score(store, model, error):
    found = store.vectors(["Iraq", "afghanistan", "health  care"], model=model)
    assert (found.model, found.vectors.dtype) == (model or "ppmi", np.float32)
    assert found.phrases == ["iraq", "afghanistan", "health care"]
    assert found.counts == [store.phrase(phrase).count for phrase in found.phrases]
    scores = [store.similarity("iraq", each, model=found.model).score for each in found.phrases]
    assert found.vectors @ found.vectors[0] == pytest.approx(scores, abs=error)


def test_a_phrase_without_evidence_gets_zeros(store):
    def are_known(model):
        phrases = ["tax", "iraq taxes", "zebra", "quokka"]
        return store.vectors(phrases, model=model).vectors.any(axis=1).tolist()

    assert are_known("ngram") == [True, False, False, False]
    assert are_known("ppmi") == [True, True, False, False]
    assert are_known("blend") == [True, True, True, False]


def test_blend_s_vectors_tell_synonyms_from_opposites(store):
    rise, increase, fall = store.vectors(["rise", "increase", "fall"], model="blend").vectors
    assert rise @ increase > rise @ fall + 0.1


def test_json_holds_lists_that_give_the_same_array_again(store):
    reply = store.reply(VectorsRequest(phrases=["tax", "quokka"]))
    assert json.loads(reply.encode())["result"]["vectors"][1][:2] == [0, 0]
    decoded = Reply.of(json.loads(reply.encode()), VectorsResult).result
    assert np.array_equal(decoded.vectors, reply.result.vectors)
    assert decoded == reply.result != store.vectors(["war", "quokka"])


def test_a_bad_phrase_is_named_by_its_place(store):
    with pytest.raises(InputError, match=r"phrases\.1: A phrase needs at least one token"):
        store.vectors(["tax", " "])
    with pytest.raises(LimitError, match="10000"):
        store.vectors(["tax"] * 10_001)
    with pytest.raises(InputError, match="list"):
        store.vectors("tax")


def test_the_space_changes_only_when_the_basis_does(tmp_path):
    def spaces():
        return [store.vectors(["war"], model=model).space for model in ("ppmi", "ngram")]

    texts = sentences(4_000)
    with Store(tmp_path) as store:
        store.add(texts[:1_500])
        first = spaces()
        store.add(texts[1_500:1_600])
        assert spaces() == first
        store.add(texts[1_600:])
        assert [new == old for new, old in zip(spaces(), first, strict=True)] == [False, True]


def test_a_vector_is_counted_again_only_when_its_phrase_has_new_uses(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        store.add(sentences(1_500))
    asked, contexts = [], lookups.contexts

    def noting(corpus, phrases, limit):
        asked.append(len(phrases))
        return contexts(corpus, phrases, limit)

    monkeypatch.setattr(lookups, "contexts", noting)
    with Store(tmp_path) as store:
        before = store.vectors(["war", "peace"]).vectors
        assert asked == []
        store.add(["War and taxes are certain."] * 20)
        after = store.vectors(["war", "peace"]).vectors
        assert asked == [1]
        assert (after == before).all(axis=1).tolist() == [False, True]
        with Store(tmp_path) as other:
            assert np.array_equal(other.vectors(["war", "peace"]).vectors, after)


def test_a_full_cache_keeps_the_commonest_and_still_answers_for_all(store):
    cache, corpus, computed = VectorCache(1, capacity=8), store.evidence().corpus, []

    def ask(numbers):
        def compute(phrases, _counts):
            computed.extend(phrases.words[:, 0].tolist())
            return phrases.words[:, :1].astype(np.int16)

        phrases = Phrases.of_words(np.array(numbers, np.uint64))
        return cache.vectors(corpus, phrases, np.array(numbers), compute).ravel().tolist()

    for numbers in ([5, 90, 7, 80, 6, 70], [1, 2, 3], list(range(10, 30))):
        assert ask(numbers) == numbers
    computed.clear()
    assert ask([90, 5, 80]) == [90, 5, 80]
    assert computed == [5]


def test_a_line_that_is_taken_back_changes_a_vector_although_its_count_stays(tmp_path):
    text, folder = tmp_path / "text.txt", tmp_path / "store"
    text.write_text("\n".join([*sentences(1_500), "Quokkas"]))
    run("ingest", text, "--store", folder)
    with Store(folder) as store:
        before = store.vectors(["quokkas"])
        text.write_text(text.read_text() + " must pay their fair share of taxes.\n")
        run("ingest", text, "--store", folder)
        after = store.vectors(["quokkas"])
    assert (after.counts, after.space) == (before.counts, before.space)
    assert after.vectors.any()
    assert before.vectors[0] @ after.vectors[0] < 0.5


@pytest.mark.parametrize(
    ("slack", "tokens", "count", "is_counted_again"),
    [
        (0.01, 2_100_000, 10_100, False),
        (0.01, 2_100_000, 10_500, True),
        (0.25, 2_100_000, 10_500, False),
        (0.25, 2_001_000, 10_500, True),  # The phrase grew far faster than the stream.
        (0.25, 3_000_000, 13_000, True),
    ],
)
def test_a_common_phrase_of_a_large_store_is_counted_again_once_it_has_grown(
    slack, tokens, count, is_counted_again
):
    cache, phrases, computed = VectorCache(1, capacity=8), Phrases.of([("the",), ("rare",)]), []
    cache.slack = slack

    def compute(_phrases, counts):
        computed.append(counts.tolist())
        return np.ones((len(counts), 1), np.int16)

    for size, counts in ((2_000_000, [10_000, 400]), (tokens, [count, 401])):
        corpus = SimpleNamespace(totals=Totals(size, 1, size, 0, 0, ()), tokens=size, parts=[None])
        cache.vectors(corpus, phrases, np.array(counts), compute)
    assert computed[1] == ([count, 401] if is_counted_again else [401])


def test_learning_a_basis_reads_a_bounded_number_of_occurrences_at_once(store, monkeypatch):
    """Each segment lists its own contexts, so a large store would otherwise run out of memory."""
    corpus, contexts, read = store.evidence().corpus, lookups.contexts, []

    def noting(corpus, phrases, limit):
        read.append((len(phrases), lookups.counts(corpus, phrases).clip(max=10_000).sum()))
        return contexts(corpus, phrases, limit)

    monkeypatch.setattr(lookups, "contexts", noting)
    monkeypatch.setattr("streamer.similarity.ppmi.basis._OCCURRENCES_AT_ONCE", 20_000)
    basis = Basis.learn(corpus)
    assert max(occurrences for _, occurrences in read) <= 20_000 < corpus.tokens / 10
    assert sum(phrases for phrases, _ in read) == len(basis.words)


def test_the_command_prints_what_gensim_reads(store, speeches_store, tmp_path):
    printed = run("vectors", "tax", "health care", "--store", speeches_store).stdout
    (tmp_path / "vectors.txt").write_text(printed)
    read = KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    assert read["health_care"] == pytest.approx(store.vectors(["health care"]).vectors[0])
