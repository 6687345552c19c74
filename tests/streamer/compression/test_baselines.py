from itertools import combinations

import pytest

from streamer.compression.length import count_words
from streamer.evaluation.baselines import ilp
from streamer.evaluation.baselines.plain import random_deletion, without
from streamer.evaluation.compression_metrics import first_words
from streamer.similarity.evidence import Evidence

TEXT = "The very old farmer did not sell his small red boat in town"


def test_the_ilp_finds_what_an_exhaustive_search_does(compressor):
    [sentence], model = compressor.parse([TEXT]), compressor.language_model
    significance = ilp._significance(sentence, model, Evidence())
    rows = list(ilp._grammar(sentence))

    def value(kept):
        [fluency] = model.score([tuple(sentence.forms[at] for at in kept)], Evidence().corpus)
        return fluency + sum(significance[at] for at in kept)

    allowed = [
        kept
        for kept in combinations(range(13), 9)
        if all(row.low <= sum(row.terms.get(at, 0) for at in kept) <= row.high for row in rows)
    ]
    expected = without(sentence, set(range(13)) - set(max(allowed, key=value)))
    assert len(allowed) > 3
    assert ilp.ilp_deletion(sentence, 9, model, Evidence()) == expected
    assert "farmer did not sell his" in expected


@pytest.mark.parametrize("allowance", [1, 6, 13])
def test_the_plain_baselines_give_the_length(compressor, allowance):
    [sentence] = compressor.parse([TEXT])
    assert count_words(random_deletion(sentence, allowance)) == allowance
    assert first_words(TEXT, allowance).split() == TEXT.split()[:allowance]
