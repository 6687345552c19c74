import gzip
import math

import numpy as np
import pytest

from streamer.errors import InputError
from streamer.models.language_model.backoff import BackoffModel
from streamer.models.language_model.model import shipped_language_model
from streamer.models.language_model.user_models import open_model
from streamer.text.tokens import EDGE, tokenize
from training.language_model.kneser_ney import train_language_model

TEXT = ["the cat sat", "the cat ran", "a cat sat", "the dog sat", "a dog ran"] * 3 + ["a dog sat"]
ARPA = r"""
\data\
ngram 1=4
ngram 2=2
ngram 3=1

\1-grams:
-99	<s>	-0.5
-1.0	</s>
-0.7	cats	-0.2
-0.9	purr	-0.1

\2-grams:
-0.3	<s> cats	-0.4
-0.25	cats purr

\3-grams:
-0.05	<s> cats purr

\end\
"""


@pytest.fixture
def trained():
    return train_language_model(map(tokenize, TEXT))


@pytest.mark.parametrize("context", [(), (EDGE,), (EDGE, "the"), ("a", "dog"), ("sat", "yak")])
def test_trained_probabilities_sum_to_one(trained, context):
    words = ["the", "a", "cat", "dog", "sat", "ran", "unseen", "START", EDGE]
    assert np.exp(trained.log_probs([(*context, word) for word in words])).sum() == pytest.approx(1)


def test_a_saved_model_gives_nearly_the_same_probabilities(trained, tmp_path):
    trained.save(tmp_path / "model.npz")
    ngrams = [(EDGE, "the", "cat"), ("dog", "cat"), ("cat", "sat", EDGE), ("yak",)]
    loaded = BackoffModel.load(tmp_path / "model.npz")
    assert loaded.log_probs(ngrams) == pytest.approx(trained.log_probs(ngrams), abs=0.11)


def test_too_little_text_is_refused():
    with pytest.raises(InputError, match="Too little text"):
        train_language_model([("one", "line")])


def test_the_shipped_model_knows_english():
    good, bad = shipped_language_model().log_probs([("in", "spite", "of"), ("in", "spite", "to")])
    assert good > math.log(0.8) > math.log(0.01) > bad


@pytest.mark.parametrize(
    ("ngram", "log10"),
    [
        ((EDGE, "cats", "purr"), -0.05),
        (("purr", "cats", "purr"), -0.25),
        ((EDGE, "cats", EDGE), -0.4 - 0.2 - 1.0),
        ((EDGE, "purr"), -0.5 - 0.9),
        (("cats", "bark"), -0.2 - 7),
    ],
)
def test_an_arpa_file_backs_off(tmp_path, ngram, log10):
    path = tmp_path / "model.arpa.gz"
    path.write_bytes(gzip.compress(ARPA.replace("\n", "\r\n").encode("utf-8-sig")))
    assert open_model(path).log_probs([ngram])[0] == pytest.approx(log10 * math.log(10))


@pytest.mark.parametrize("word", ["10\xa0000", "\xa0", "purr\u3000", "a\x85b", "a\u2028b"])
def test_an_arpa_word_may_hold_any_space_but_the_separators(tmp_path, word):
    (tmp_path / "model.arpa").write_text(ARPA.replace("purr", word), encoding="utf-8")
    [found] = open_model(tmp_path / "model.arpa").log_probs([("cats", word)])
    assert found == pytest.approx(-0.25 * math.log(10))


@pytest.mark.parametrize("content", ["", "plain text", ARPA[:-20], ARPA.replace("-0.7", "low")])
def test_a_broken_arpa_file_is_refused(tmp_path, content):
    (tmp_path / "model.arpa").write_text(content)
    with pytest.raises(InputError, match="Cannot read the language model"):
        open_model(tmp_path / "model.arpa")
