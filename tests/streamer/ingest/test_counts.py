from collections import Counter

import pytest

from streamer import Store
from streamer.errors import InputError
from streamer.ingest.counts import store_from_counts
from streamer.signatures.recipe import Recipe
from streamer.text.tokens import tokenize
from tests import reference
from tests.corpus import sentences


def test_a_corpus_s_own_counts_give_the_bits_of_streaming_it(tmp_path):
    tokenized = [tokenize(text) for text in sentences(600)]
    files = [tmp_path / f"{order}gm" for order in range(1, 6)]
    for order, file in enumerate(files, 1):
        counts = Counter()
        for number, tokens in enumerate(tokenized):
            padded = ["<S>", *(token.title() if number % 2 else token for token in tokens), "</S>"]
            counts.update(
                " ".join(padded[at : at + order]) for at in range(len(padded) - order + 1)
            )
        file.write_text("".join(f"{ngram}\t{count}\n" for ngram, count in sorted(counts.items())))
    store_from_counts(tmp_path / "counted", files, Recipe(), min_count=3)

    contexts = reference.contexts(tokenized)
    frequent = [phrase for phrase, each in contexts.items() if reference.count(each) >= 3]
    with Store(tmp_path / "counted") as counted, Store(tmp_path / "streamed") as streamed:
        streamed.add(sentences(600))
        ours, theirs = (
            each.evidence().lsh["ngram"].signatures(frequent) for each in (counted, streamed)
        )
        assert (ours.counts == theirs.counts).all()
        assert (ours.bits == theirs.bits).all()
        info = counted.info()
        assert (info.accumulators, info.models, info.sentences) == (len(frequent), ["ngram"], 600)
        assert info.tokens == streamed.info().tokens
        result = counted.similarity("we", "they")
        assert (result.model, result.scores.ppmi) == ("ngram", None)
        assert result.score == streamed.similarity("we", "they").scores.ngram
        assert counted.neighbors("we").neighbors
        with pytest.raises(InputError, match="made from counts"):
            counted.add(["More."])


def test_a_bad_line_is_named_and_leaves_no_store(tmp_path):
    (tmp_path / "1gm").write_text("the\t5\ncat\tmany\n")
    with pytest.raises(InputError, match="line 2"):
        store_from_counts(tmp_path / "store", [tmp_path / "1gm"], Recipe(), min_count=1)
    assert not list((tmp_path / "store").iterdir())


def test_a_phrase_with_a_count_and_no_context_has_no_score(tmp_path):
    (tmp_path / "counts").write_text("the\t5\na\t4\nthe cat\t3\na dog\t2\n")
    store_from_counts(tmp_path / "store", [tmp_path / "counts"], Recipe(), min_count=1)
    with Store(tmp_path / "store") as store:
        found = store.similarity("the cat", "a dog")
    assert (found.counts, found.score) == ((3, 2), None)
