from collections import Counter

import numpy as np
import pytest

from storage.phrases import Phrases, hash_words
from storage.reader import Reader
from storage.scope import Scope
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.uses import REACH, UNLISTED
from streamer.ingest.texts import Texts
from streamer.text.sentences import split_sentences
from streamer.text.tokens import EDGE, tokenize
from tests.corpus import learn, sentences

PHRASES = [("we",), ("unseen",), ("american", "people"), ("the", "state", "of", "our", "union")]


@pytest.fixture
def corpus_of(tmp_path):
    """Makes a corpus with a store for each list of batches."""
    readers = []

    def make(*stores):
        for batches in stores:
            readers.append(Reader(learn(tmp_path / str(len(readers)), batches)))
        return Corpus.of(*readers[-len(stores) :])

    yield make
    for reader in readers:
        reader.close()


def plain_uses(texts, phrase):
    found = Counter()
    for sentence in (tokenize(each) for text in texts for each in split_sentences(text)):
        words = [EDGE, *("0" if word[0].isdigit() else word for word in sentence), EDGE]
        for at in range(len(words)):
            if tuple(words[at : at + len(phrase)]) == phrase:
                found[
                    tuple(words[:at][::-1][:REACH]), tuple(words[at + len(phrase) :][:REACH])
                ] += 1
    return found


def test_uses_are_the_different_windows_with_their_repeats(corpus_of):
    texts = [*sentences(1_500), *(f"We sold {number} pears." for number in range(40))]
    corpus = corpus_of([[Texts(texts, 0, "in"), Texts(["We are outside the view."], 0, "out")]])
    words = sorted({EDGE, *tokenize(" ".join(texts))}, key=lambda word: hash_words([word])[0])
    view = corpus.through(Scope(sources=("in",)))
    uses = lookups.uses(view, Phrases.of(PHRASES), hash_words(words), 10_000)
    shown = ["0" if word[:1].isdigit() else word for word in words]
    repeats = np.split(uses.repeats, uses.offsets()[1:-1])
    for phrase, windows, counts in zip(PHRASES, uses.by_phrase(), repeats, strict=True):
        sides = [
            tuple(tuple(shown[word] for word in side if word != UNLISTED) for side in window)
            for window in windows
        ]
        assert dict(zip(sides, counts, strict=True)) == plain_uses(texts, phrase)
    assert repeats[0].max() == 40


def test_the_sample_does_not_depend_on_segments_or_stores(corpus_of):
    texts = sentences(1_500) + sentences(500)
    parts = [[Texts(texts[at::4])] for at in range(4)]
    whole, split = (
        lookups.uses(corpus, Phrases.of(PHRASES), np.sort(hash_words(["the", "will"])), 100)
        for corpus in (corpus_of([[Texts(texts)]]), corpus_of(parts[:3], parts[3:]))
    )
    for column in ("keys", "repeats", "words"):
        assert (getattr(whole, column) == getattr(split, column)).all()
    assert whole.offsets()[1] == 100
    distinct = len(plain_uses(texts, ("we",)))
    assert distinct > 200
    assert 100 / whole.sampled_shares()[0] == pytest.approx(distinct, rel=0.2)
