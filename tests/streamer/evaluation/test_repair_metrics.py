import math

import pytest
from sacrebleu import corpus_bleu

from streamer.evaluation import repair_metrics as metrics


def test_papers_example():
    table = metrics.statistics(tuple("abd"), [tuple("abcd"), tuple("abc"), tuple("bcd")], {})
    rows = [metrics.PRECISION, metrics.RECALL, metrics.F]
    assert table[rows, 1] == pytest.approx([1 / 2, 2 / 7, 0.364], abs=1e-3)
    assert table[[metrics.CASES, *rows], 3].tolist() == [1, 0, 0, 0]


def test_nist_weighs_words_by_their_rarity_and_halves_at_two_thirds_of_the_length():
    model = tuple("aab")
    table = metrics.statistics(tuple("ab"), [model], metrics.information([model]))
    unigrams, bigrams = (math.log2(3 / 2) + math.log2(3)) / 2, math.log2(2)
    assert metrics.nist(table) == pytest.approx((unigrams + bigrams) / 2)


def test_bleu_of_summed_documents_is_sacrebleus():
    outputs = ["The cat sat on the mat.", "A dog barked at the moon"]
    references = ["The cat sat on a mat.", "The dog barked at the moon all night."]
    tables = [
        metrics.sentence_statistics([o], [[r]]) for o, r in zip(outputs, references, strict=True)
    ]
    assert metrics.bleu(sum(tables)) == pytest.approx(corpus_bleu(outputs, [references]).score)
