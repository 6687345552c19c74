"""Scores coreferring noun phrases: by the paper's mutual information, or by consensus."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Protocol

from streamer.repair.documents import Document
from streamer.repair.fluency import Fluency
from streamer.repair.ngrams import Bag, bag, f_measure, ngrams
from streamer.repair.phrases.options import Choice, Scored
from streamer.repair.weights import Features, weigh
from streamer.text.tokens import EDGE, Phrase, is_word


class PhraseSelector(Protocol):
    def score(self, choices: Sequence[Choice]) -> list[Scored]:
        """Scores each distinct wording of each choice."""


class MutualInformation:
    """Scores a phrase by the mean over its bigrams of log P(x y) / P(x) P(y) in the documents."""

    def __init__(self, documents: Sequence[Document]) -> None:
        sentences = [each.forms for document in documents for each in document.sentences()]
        self._words = Counter(word for forms in sentences for word in forms)
        self._bigrams = Counter(bigram for forms in sentences for bigram in ngrams(forms, 2))
        self._total = self._words.total()

    def score(self, choices: Sequence[Choice]) -> list[Scored]:
        return [{each.words: self._mean(each.words) for each in c.options} for c in choices]

    def _mean(self, words: Phrase) -> float:
        ratios = [
            self._bigrams[x, y] * self._total / (self._words[x] * self._words[y])
            for x, y in ngrams(words, 2)
        ]
        return fmean(map(math.log, ratios or [1]))


class ConsensusSelector:
    """Predicts a phrase's F-measure against a human translation, by a linear model.

    It weighs the votes of the other options, the rest of the input and the live language model.
    """

    def __init__(self, documents: Sequence[Document], fluency: Fluency) -> None:
        self._fluency = fluency
        rows = (row.values() for document in documents for row in document.rows)
        self._rows_with = Counter(
            bigram for row in rows for bigram in {b for s in row for b in ngrams(s.forms, 2)}
        )

    def score(self, choices: Sequence[Choice]) -> list[Scored]:
        return [
            {words: weigh("phrase", features) for words, features in each.items()}
            for each in self.features(choices)
        ]

    def features(self, choices: Sequence[Choice]) -> Iterator[dict[Phrase, Features]]:
        readings = self._fluency.of(each.words for choice in choices for each in choice.options)
        for choice in choices:
            yield {
                words: self._votes(words, choice)
                | {
                    "punctuation": 1 - fmean(map(is_word, words)),
                    "cohesion": readings[words].cohesion / len(words),
                }
                for words in dict.fromkeys(each.words for each in choice.options)
            }

    def _votes(self, words: Phrase, choice: Choice) -> Features:
        options, bigrams = choice.options, ngrams(words, 2)
        in_sentences = math.fsum(
            each.trust * len(_bigrams(each.sentence.forms).intersection(bigrams))
            for each in choice.voters
        ) / math.fsum(each.trust for each in choice.voters)
        return {
            "word_votes": fmean([f_measure(bag(words), bag(each.words)) for each in options]),
            "bigram_votes": fmean(
                [f_measure(_bigrams(words), _bigrams(each.words)) for each in options],
                [each.version.trust for each in options],
            ),
            "bigrams_in_sentence": in_sentences / (len(bigrams) or 1),
            "bigrams_elsewhere": fmean([self._rows_with[each] > 1 for each in bigrams] or [0]),
        }


@lru_cache(maxsize=256)
def _bigrams(words: Phrase) -> Bag:
    return bag(ngrams((EDGE, *words, EDGE), 2))
