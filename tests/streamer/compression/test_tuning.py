import json
import math

import pytest

from streamer.compression import metrics
from streamer.compression.choices import Objective, Style
from streamer.compression.deletion.model import DeletionModel
from streamer.compression.deletion.training import Example, kept_tokens, train_deletion_model
from streamer.compression.pairs import Pair, read_pairs
from streamer.compression.tuning import Case, tune
from streamer.errors import InputError
from streamer.evidence import Evidence

# This editor keeps "very" and "really", and drops the time.
PAIRS = [
    Pair(f"The {who} sold a {how} old {what} yesterday.", (f"The {who} sold a {how} old {what}.",))
    for who in ("man", "woman", "firm", "shop", "farmer", "dealer")
    for how in ("very", "really")
    for what in ("car", "boat", "clock", "chair", "horse")
]


def test_tuning_learns_an_editors_taste(compressor):
    sentences = compressor.parse(pair.source for pair in PAIRS)
    problems = compressor.prepare(sentences, Style.CONCISE, Evidence())
    cases = [Case.of(*each, Objective.PRECIS, None) for each in zip(problems, PAIRS, strict=True)]
    start = {"cuts": -1.0, "fluency": -0.1}
    first, *_, last = tune(cases, start, compressor.language_model, Evidence(), rounds=3)
    assert first.quality < 0.7 < 0.9 < last.quality


def test_the_deletion_model_learns_each_style_and_survives_saving(compressor, tmp_path):
    sentences = compressor.parse(pair.source for pair in PAIRS)
    examples = [
        Example(s, p.references, Style.CONCISE) for s, p in zip(sentences, PAIRS, strict=True)
    ]
    examples += [Example(s, [s.text.replace(s.forms[4], "")], Style.HEADLINE) for s in sentences]
    train_deletion_model(examples * 3).save(tmp_path / "model.npz")
    model = DeletionModel.load(tmp_path / "model.npz")
    [unseen] = compressor.parse(["The baker sold a very old oven yesterday."])
    concise, headline = (model.survival(unseen, style).chance for style in Style)
    assert concise[7] < 0.3 < 0.7 < concise[4]
    assert headline[4] < 0.3 < 0.7 < headline[7]


def test_a_reworded_or_moved_word_counts_as_kept(compressor):
    [sentence] = compressor.parse(["Yesterday we all purchased the very old car"])
    kept = kept_tokens(sentence, "we all bought the car yesterday")
    assert kept == [True, True, True, True, True, False, False, True]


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
        ('{"source": 1', "line 1: Invalid JSON"),
        ("We saw it there.\tWe saw it.\nWe saw it there, we saw it.", "line 2: .* a tab"),
    ],
)
def test_a_bad_file_of_pairs_is_explained(tmp_path, content, message):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path / "pairs")
