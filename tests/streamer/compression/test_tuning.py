import json
import math

import pytest

from streamer.compression.style import Style
from streamer.errors import InputError
from streamer.evaluation import compression_metrics as metrics
from streamer.evaluation.compression_settings import Objective
from streamer.evaluation.shortenings import Pair, read_pairs
from streamer.evaluation.tuning import cases_for, tune
from streamer.similarity.evidence import Evidence

# This editor keeps "very" and "really", and drops the time.
PAIRS = [
    Pair(f"The {who} sold a {how} old {what} yesterday.", (f"The {who} sold a {how} old {what}.",))
    for who in ("man", "woman", "firm", "shop", "farmer", "dealer")
    for how in ("very", "really")
    for what in ("car", "boat", "clock", "chair", "horse")
]


def test_tuning_learns_an_editors_taste(compressor):
    cases = cases_for(compressor, PAIRS, Style.CONCISE, Objective.PRECIS, None, Evidence())
    start = {"cuts": -1.0, "fluency": -0.1}
    first, *_, last = tune(cases, start, rounds=3)
    assert first.quality < 0.7 < 0.9 < last.quality


def test_token_f1_ignores_case_and_punctuation_and_takes_the_best_reference():
    assert metrics.token_f1("The cat sat.", ["a dog", "the cat sat down , too"]) == 0.75


def test_precis_is_bleu_until_the_ratio_is_passed():
    source, output = "a b c d e f g h i j", "a b c d e f g h"
    assert metrics.precis(source, output, [output], 0.8) == pytest.approx(1)
    assert metrics.precis(source, output, [output], 0.7) == pytest.approx(math.exp(-1))


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"source": 'We saw "it" there.', "references": ['We saw "it".'], "id": 1}),
        json.dumps({"translations": ['We saw "it".', 'We saw "it" there.']})
        + "\n"
        + json.dumps({"translations": ["Of one length.", "Of equal length."]}),
        'We saw "it" there.\tWe saw "it".',
        'Original English sentence\tShortened\nWe saw "it" there.\tWe saw "it".',
        '\ufeffPairs\r\nSource\tTarget\r\n\t\r\n"We saw ""it"" there."\t"We saw ""it""."\t\r\n',
    ],
)
def test_pairs_are_read_from_each_layout(tmp_path, content):
    (tmp_path / "pairs").write_text(content)
    [pair] = read_pairs(tmp_path / "pairs")
    assert (pair.source, pair.references) == ('We saw "it" there.', ('We saw "it".',))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no sentence"),
        ('{"source": "We saw it."}', "line 1: it needs `source` and `references`"),
        ("7\tWe saw it there.\tWe saw it.", "line 1: it needs two columns"),
        ('[{"source": "We saw it there."}]', "line 1: .* one object"),
        ('{"source": 1', "line 1: Invalid JSON"),
        ("We saw it there.\tWe saw it.\nWe saw it there, we saw it.", "line 2: .* a tab"),
    ],
)
def test_a_bad_file_of_pairs_is_explained(tmp_path, content, message):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path / "pairs")
