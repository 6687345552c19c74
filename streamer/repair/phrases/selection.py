"""Scores coreferring noun phrases: by the paper's mutual information, or by consensus."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice, takewhile
from operator import eq
from statistics import fmean
from typing import Protocol

from storage.phrases import MAX_PHRASE_TOKENS
from streamer.repair.content_words import is_content
from streamer.repair.documents import Document, Witness
from streamer.repair.fluency import Fluency
from streamer.repair.ngrams import Bag, bag, f_measure, ngrams
from streamer.repair.phrases.options import Choice, PhraseOption
from streamer.repair.weights import Features, weigh
from streamer.similarity.evidence import Evidence
from streamer.text.parsed import Sentence
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import EDGE, Phrase, is_word

Scored = dict[Phrase, float]

# Live similarity takes about a millisecond a phrase.
_MOST_COMPARISONS = 5_000


class PhraseSelector(Protocol):
    margin: float
    """Another phrase must outscore the sentence's own by this much to replace it."""

    def score(self, choices: Sequence[Choice]) -> list[Scored]:
        """Scores each distinct wording of each choice."""


class MutualInformation:
    """Scores a phrase by the mean over its bigrams of log P(x y) / P(x) P(y) in the documents."""

    margin = 1.0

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

    It weighs the votes of the other options, the rest of the input, the live language model and
    the live similarity of the words in which the options differ.
    """

    margin = 0.05

    def __init__(self, documents: Sequence[Document], evidence: Evidence, fluency: Fluency) -> None:
        self._evidence = evidence
        self._fluency = fluency
        self._uses: Counter[Phrase] = Counter()
        self._uses_by: dict[Witness, Counter[Phrase]] = defaultdict(Counter)
        for number, document in enumerate(documents):
            for row in document.rows:
                for name, sentence in row.items():
                    self._uses.update(_grams(sentence))
                    self._uses_by[Witness(number, name)].update(_grams(sentence))

    def score(self, choices: Sequence[Choice]) -> list[Scored]:
        return [
            {words: weigh("phrase", features) for words, features in each.items()}
            for each in self.features(choices)
        ]

    def features(self, choices: Sequence[Choice]) -> Iterator[dict[Phrase, Features]]:
        fluency = self._fluency.of(each.words for choice in choices for each in choice.options)
        similarity = self._similarities(choices)
        for choice in choices:
            distinct = {option.words: option for option in choice.options}
            yield {
                words: _votes(words, choice, similarity)
                | self._support(option, choice)
                | _shape(words)
                | fluency[words]
                for words, option in distinct.items()
            }

    def _support(self, option: PhraseOption, choice: Choice) -> Features:
        """Measures how far other sources use an option's words, in this sentence or in others."""
        backers = {each.witness for each in choice.backers(option)}
        trust = [each.trust for each in choice.voters]
        here = [(each.witness, _grams(each.sentence)) for each in choice.voters]

        def used_elsewhere(gram: Phrase) -> bool:
            own = sum(self._uses_by[witness][gram] for witness in backers)
            local = sum(gram in grams for witness, grams in here if witness not in backers)
            return self._uses[gram] > own + local

        bigrams = ngrams(option.words, 2)
        words = [(word,) for word in option.words if is_content(word)]
        shares = [fmean([gram in grams for _, grams in here], trust) for gram in bigrams]
        return {
            "bigrams_in_sentence": fmean(shares or [0]),
            "bigrams_elsewhere": fmean([*map(used_elsewhere, bigrams)] or [0]),
            "words_elsewhere": fmean([*map(used_elsewhere, words)] or [0]),
        }

    def _similarities(self, choices: Sequence[Choice]) -> dict[PhrasePair, float]:
        """Looks up the live similarity of the parts in which the wordings of each choice differ.

        Two wordings alone are equally like each other, so only choices with three or more count.
        """
        if not self._evidence.corpus.tokens:
            return {}
        wordings = (sorted({each.words for each in choice.options}) for choice in choices)
        differences = dict.fromkeys(
            _difference(*pair) for each in wordings if each[2:] for pair in combinations(each, 2)
        )
        stored = (d for d in differences if all(d) and max(map(len, d)) <= MAX_PHRASE_TOKENS)
        pairs, model = list(islice(stored, _MOST_COMPARISONS)), self._evidence.best_stream_model
        scores = self._evidence.scores(pairs, models=(model,))
        return {pair: max(each.of(model) or 0, 0) for pair, each in zip(pairs, scores, strict=True)}


def _votes(words: Phrase, choice: Choice, similarity: dict[PhrasePair, float]) -> Features:
    others = [each.words for each in choice.options]
    trust = [each.version.trust for each in choice.options]
    own_words, own_bigrams = _bags(words)
    word_votes = [f_measure(own_words, _bags(each)[0]) for each in others]
    alike = [similarity.get(_difference(words, each), 0) if similarity else 0 for each in others]
    return {
        "word_votes": fmean(word_votes),
        "trusted_word_votes": fmean(word_votes, trust),
        "trusted_bigram_votes": fmean([f_measure(own_bigrams, _bags(o)[1]) for o in others], trust),
        "similarity": fmean(alike, trust),
    }


def _shape(words: Phrase) -> Features:
    return {
        "length": math.log(len(words)),
        "one_word": len(words) == 1,
        "punctuation": 1 - fmean(map(is_word, words)),
    }


def _difference(one: Phrase, other: Phrase) -> PhrasePair:
    """Returns the two phrases without their common start and end, in sorted order."""
    for _ in ("start", "end"):
        shared = sum(takewhile(bool, map(eq, one, other)))
        one, other = one[shared:][::-1], other[shared:][::-1]
    return min(one, other), max(one, other)


@lru_cache(maxsize=256)
def _bags(words: Phrase) -> tuple[Bag, Bag]:
    return bag(words), bag((EDGE, *words, EDGE), 2)


@lru_cache(maxsize=256)
def _grams(sentence: Sentence) -> frozenset[Phrase]:
    return frozenset(ngrams(sentence.forms, 1) + ngrams(sentence.forms, 2))
