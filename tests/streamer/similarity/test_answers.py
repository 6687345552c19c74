import random
import re
from collections import Counter
from contextlib import closing
from itertools import compress

import numpy as np
import pytest

from storage.phrases import Phrases
from streamer import EngineSettings, Model, Store
from streamer.corpus import lookups
from streamer.engine import Engine
from streamer.errors import InputError, LimitError
from streamer.similarity.cache import SERVED
from streamer.similarity.candidates import Candidates, frequent_phrases
from streamer.similarity.index import ALL_ROWS
from streamer.similarity.request import NeighborsRequest
from streamer.similarity.snapshot import FILE, Snapshot
from streamer.similarity.terms import are_terms
from streamer.text.tokens import tokenize
from tests import reference
from tests.alternatives import is_alternative
from tests.corpus import sentences


@pytest.fixture(scope="module")
def store(speeches_store):
    with Store(speeches_store) as opened:
        yield opened


@pytest.fixture(scope="module")
def contexts():
    return reference.contexts(map(tokenize, sentences(20_000)))


def test_phrase_gives_the_form_used_exact_contexts_and_examples(store, contexts):
    found, expected = (
        store.phrase("The  AMERICAN\u00a0people"),
        contexts["the", "american", "people"],
    )
    assert (found.phrase, found.count) == ("the american people", reference.count(expected))
    assert [each.count for each in found.contexts] == [
        expected[each.side, each.word] for each in found.contexts
    ]
    assert found.contexts[0].count == max(n for (side, _), n in expected.items() if side == "left")
    normalised = {" ".join(tokenize(text)) for text in sentences(20_000)}
    assert len(found.examples) == 5
    assert all("the american people" in each for each in found.examples)
    assert set(found.examples) & normalised


@pytest.mark.parametrize(("asked", "model"), [(None, Model.BLEND), ("ppmi", Model.PPMI)])
def test_blend_the_default_and_ppmi_put_like_words_together(store, asked, model):
    close, far = (
        store.similarity("iraq", "afghanistan", model=asked, explain=True),
        store.similarity("iraq", "tax", model=asked),
    )
    assert (close.model, close.score) == (model, close.scores.of(model))
    assert close.score > far.score + 0.25
    assert {"troops", "war"} & {each.word for each in close.shared_contexts}


def test_no_evidence_is_null_and_an_unseen_phrase_is_composed(store):
    assert set(dict(store.similarity("quokka", "tax", model="ppmi").scores).values()) == {None}
    assert store.similarity("quokka tax", "tax", model="ppmi").score is None
    assert store.similarity("tax", "taxes", model="syntax").score is None
    assert store.phrase("quokka").signature is None
    assert store.neighbors("quokka").neighbors == []
    composed = store.similarity("iraq taxes", "taxes", model="ppmi")
    assert (composed.counts[0], composed.composed, composed.scores.ngram) == (
        0,
        (True, False),
        None,
    )
    assert composed.score > 0.3


def test_a_similarity_sums_each_phrase_once(store, monkeypatch):
    asked, accumulators = [], lookups.accumulators

    def noting(corpus, model, phrases):
        asked.extend(phrases)
        return accumulators(corpus, model, phrases)

    monkeypatch.setattr(lookups, "accumulators", noting)
    store.similarity("iraq", "health care")
    assert asked == [("iraq",), ("health", "care")]


def test_long_phrases_are_compared_as_a_rule_and_counted(store):
    a, b = "the state of our union is strong", "the state of the union is good"
    found = store.similarity(a, b, model="ngram")
    assert 1 > found.score == pytest.approx(store.rule(f"{a} -> {b}", model="ngram").score)
    lines = (" ".join([*tokenize(text), ""]) for text in sentences(20_000))
    assert found.counts[0] == sum(line.count(f"{a} ") for line in lines) > 0


@pytest.mark.parametrize("length", [5, 8, 12])
def test_a_long_phrase_is_counted_exactly_with_its_contexts(store, length):
    lines = [("", *tokenize(text), "") for text in sentences(20_000)]
    runs = [line[at : at + length + 2] for line in lines for at in range(len(line) - length - 1)]
    counts = Counter(run[1:-1] for run in runs)
    commonest = [phrase for phrase, _ in counts.most_common(10)]
    for phrase in commonest + random.Random(0).sample(sorted(counts), 10):
        found = store.phrase(" ".join(phrase))
        before = Counter(run[0] for run in runs if run[1:-1] == phrase)
        assert found.count == counts[phrase]
        left = [each for each in found.contexts if each.side == "left"]
        assert [each.count for each in left] == [before[each.word] for each in left] != []
        assert store.phrase(" ".join([*phrase[:-1], "quokka"])).count == 0
    first, second = map(" ".join, commonest[:2])
    assert store.similarity(first, second).counts == (counts[commonest[0]], counts[commonest[1]])


def test_a_misspelt_word_is_named_and_never_scores_perfectly(store):
    found = store.similarity("we must reduce the debt", "we must redcue the debt")
    assert found.unknown == ["redcue"]
    assert (found.scores.ngram, found.scores.ppmi) == (None, None)
    assert 0 < found.score < 1


def test_a_phrase_is_found_as_an_export_writes_it_and_shown_with_closed_hyphens(store, tmp_path):
    assert store.phrase("climate_change") == store.phrase("climate change")
    assert store.phrase("climate_change").count > 0
    with Store(tmp_path) as small:
        small.add(["Over-the-counter drugs.", "Set max_size now.", "The max size.", "Max size."])
        found = small.phrase("over-the-counter")
        assert (found.phrase, found.count) == ("over-the-counter", 1)
        assert small.phrase("over_-_the_-_counter") == found
        assert small.phrase("max_size").count == 1


def test_limits_and_mistakes_are_named(store):
    for ask in (store.phrase, store.neighbors):
        with pytest.raises(LimitError, match="13 tokens; the limit is 12"):
            ask("word " * 13)
    with pytest.raises(LimitError, match="1000"):
        store.neighbors("tax", k=1001)
    with pytest.raises(InputError, match="at least one token"):
        store.similarity(" ", "tax")
    with pytest.raises(InputError, match="no syntax model"):
        store.neighbors("tax", model="syntax")


@pytest.mark.parametrize("floor", [1, 2, 5, 40])
def test_frequent_phrases_are_found_across_segments(store, contexts, floor):
    corpus = store.evidence().corpus
    found = {phrase: count for count, phrase in frequent_phrases(corpus, floor)}
    assert found == {p: n for p, each in contexts.items() if (n := reference.count(each)) >= floor}


@pytest.mark.parametrize("model", [Model.PPMI, Model.NGRAM])
def test_neighbours_are_those_of_an_exhaustive_search_with_the_pair_s_score(store, model):
    evidence = store.evidence()
    candidates = Candidates.for_index(evidence.corpus)
    for query in [("iraq",), ("health", "care"), ("must",)]:
        common = zip(candidates.phrases, candidates.counts, strict=True)
        others = [each for each, count in common if count >= 12 and is_alternative(query, each)]
        others = list(compress(others, are_terms(evidence.corpus, others)))
        scores = evidence.scores([(query, each) for each in others], [model])
        best = sorted(filter(None, (each.of(model) for each in scores)), reverse=True)[:10]
        found = store.neighbors(" ".join(query), model=model, min_count=12).neighbors
        assert [each.score for each in found] == best != []
        for each in found:
            pair = store.similarity(" ".join(query), each.phrase, model=model)
            assert (pair.score, pair.counts[1]) == (each.score, each.count)


def test_extensions_fragments_and_padding_are_left_out_unless_asked_for(store):
    usual = [each.phrase for each in store.neighbors("health care", k=100).neighbors]
    everything = [
        each.phrase for each in store.neighbors("health care", k=100, unfiltered=True).neighbors
    ]
    assert {"care", "of health care", "of health"} <= set(everything) - set(usual)


def test_ppmi_weights_equal_their_definition(store):
    evidence = store.evidence()
    vocabulary = evidence.ppmi.basis.contexts
    words = lookups.spell(evidence.corpus, vocabulary.words)
    expected = dict(zip(words, vocabulary.counts / vocabulary.counts.sum(), strict=True))
    nearness, tally, total = [1, 0.8, 0.6, 0.5, 0.4], {}, 0
    for tokens in (["", *tokenize(text), ""] for text in sentences(20_000)):
        for at in (at for at, token in enumerate(tokens) if token == "freedom"):
            total += 1
            for place, around in enumerate([tokens[:at][::-1], tokens[at + 1 :]]):
                shares = [(place, around[0], 1)]
                shares += [
                    (2, word, w / 2 / sum(nearness))
                    for word, w in zip(around, nearness, strict=False)
                ]
                for where, word, share in shares:
                    tally[where, word] = tally.get((where, word), 0) + share
    plain = np.zeros(len(vocabulary))
    for (where, word), share in tally.items():
        weight = max(0, np.log(share / total / expected[word] / 2))
        plain[3 * words.index(word) + where] = weight * (1 if where == 2 else 0.7)
    found = vocabulary.weigh(
        lookups.contexts(evidence.corpus, Phrases.of([("freedom",)]), 10**6), 1
    )
    dense = np.bincount(found.columns, found.values, len(vocabulary))
    assert np.allclose(dense, plain / np.linalg.norm(plain), atol=1e-5)


def test_a_reader_beside_the_writer_sees_new_sentences_and_neighbours(tmp_path):
    texts = sentences(3_000)
    with Store(tmp_path) as writer, Store(tmp_path) as reader:
        writer.add(texts)
        assert "zorbia" not in [each.phrase for each in reader.neighbors("america").neighbors]
        writer.add([text.replace("America ", "Zorbia ") for text in texts if "America " in text])
        assert reader.neighbors("america").neighbors[0].phrase == "zorbia"


def test_blend_finds_nearly_all_the_neighbours_of_an_exhaustive_search(store):
    evidence = store.evidence()
    index, hits = evidence.index(), []
    terms = index.phrases(np.flatnonzero(index.are_terms & (index.counts >= 12)))
    for query in ["freedom", "reduce", "health care", "in order to", "the united states"]:
        others = [each for each in terms if is_alternative(tokenize(query), each)]
        scores = evidence.scores([(tokenize(query), each) for each in others], [Model.BLEND])
        found = store.neighbors(query, min_count=12).neighbors
        hits += [each.score >= sorted(it.blend for it in scores)[-10] for each in found]
        assert found[0].score == store.similarity(query, found[0].phrase).score
    assert sum(hits) >= 45


def test_the_first_search_encodes_only_what_it_may_offer_and_answers_the_same(tmp_path):
    with Store(tmp_path) as store:
        store.add(sentences(3_000))
    with Store(tmp_path) as store:
        first = store.neighbors("freedom")
        coded = Snapshot(tmp_path).index().coded_counts
        assert 0 < np.count_nonzero(coded) < 0.6 * len(coded)
        assert store.evidence().index(ALL_ROWS).coded_counts.all()
        assert store.neighbors("freedom") == first


@pytest.mark.parametrize("model", ["blend", "ppmi", "ngram"])
def test_a_new_phrase_is_a_neighbour_before_the_index_is_rebuilt(tmp_path, monkeypatch, model):
    monkeypatch.setattr("streamer.similarity.cache._NEWCOMER_SECONDS", 0)
    texts, request = sentences(3_000), NeighborsRequest(phrase="america", model=model, k=3)
    with Store(tmp_path) as store:
        store.add(texts)
        store.neighbors("america")
        built_at = Snapshot(tmp_path).index().built_at
        with closing(Engine(tmp_path, EngineSettings(), refresh=SERVED)) as served:
            for name in ("zorbia", "quuxia"):
                store.add([re.sub(r"\bAmerica\b", name, it) for it in texts if "America" in it])
                assert name in [each.phrase for each in served.reply(request).result.neighbors]
            assert served.evidence().index().built_at == built_at


def test_a_damaged_snapshot_is_worked_out_again(tmp_path):
    with Store(tmp_path) as store:
        store.add(sentences(1_500))
    with Store(tmp_path) as store:
        before = store.neighbors("america")
    content = bytearray((tmp_path / FILE).read_bytes())
    content[len(content) // 3 :: 1000] = bytes(len(content[len(content) // 3 :: 1000]))
    (tmp_path / FILE).write_bytes(content)
    with Store(tmp_path) as store:
        assert store.neighbors("america") == before
