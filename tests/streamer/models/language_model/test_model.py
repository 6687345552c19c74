import pytest

from streamer import Store
from streamer.corpus.corpus import Corpus
from streamer.models.language_model.model import LanguageModel, shipped_language_model
from streamer.text.tokens import EDGE, tokenize


def test_a_sentence_is_the_sum_of_its_ngrams():
    ngrams = [(EDGE, "we"), (EDGE, "we", "won"), ("we", "won", EDGE)]
    [whole] = LanguageModel().score([("we", "won")], Corpus.of())
    [fragment] = LanguageModel().score([(EDGE, "we", "won")], Corpus.of(), edges=False)
    assert whole == pytest.approx(shipped_language_model().log_probs(ngrams).sum())
    assert fragment == pytest.approx(shipped_language_model().log_probs(ngrams[:2]).sum())


def test_streamed_text_becomes_likely_and_the_rest_stays_possible(tmp_path):
    streamed, other = sentences = [tokenize("Zorbs glim the fleeb."), tokenize("We won the war.")]
    before = LanguageModel().score(sentences, Corpus.of())
    with Store(tmp_path) as store:
        store.add([" ".join(streamed)] * 200)
        after = LanguageModel().score([streamed, other], store.evidence().corpus)
    assert after[0] > after[1] > before[1] - 6 > before[0]
