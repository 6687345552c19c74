"""Scores sentences by what they would add to a summary, and tells which can stand in one."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from streamer.repair import lexicon
from streamer.repair.content_words import is_content, stems_of
from streamer.repair.ngrams import ngrams
from streamer.text.parsed import FINITE, Sentence
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_lists import word_set

_POSITION_POWER = 0.4
_LENGTH_PRIOR = 8
_DANGLING_OPENERS = word_set("it they its their this that these those but and so however here also")
_PERSONAL_PRONOUNS = {"he", "she", "his", "her", "him"}
_PEOPLE = {"man", "woman", "boy", "girl", "child", "mother", "father"}
_SHORTEST, _LONGEST = 3, 80


class Salience:
    """Values the words and bigrams that a sentence would add, by how many documents use them."""

    def __init__(self, sentences: Sequence[Sentence], documents: Sequence[int]) -> None:
        self._sentences = sentences
        self._terms = [_terms(each) for each in sentences]
        uses: dict[Phrase, Counter[int]] = defaultdict(Counter)
        seen: Counter[int] = Counter()
        self._priors: list[float] = []
        for sentence, terms, document in zip(sentences, self._terms, documents, strict=True):
            for term in terms:
                uses[term][document] += 1
            seen[document] += is_presentable(sentence)
            prior = max(seen[document], 1) ** -_POSITION_POWER
            self._priors.append(prior / (len(sentence.forms) + _LENGTH_PRIOR))
        self._values = {
            term: sum(1 + math.log(n) for n in by.values()) for term, by in uses.items()
        }
        self._said: set[Phrase] = set()

    def of(self, index: int) -> float:
        return self._priors[index] * math.fsum(
            self._values[t] for t in self._terms[index] - self._said
        )

    def novelty(self, index: int) -> float:
        """Returns the share of a sentence's words and bigrams that are not in the summary yet."""
        return len(self._terms[index] - self._said) / (len(self._terms[index]) or 1)

    def say(self, index: int) -> None:
        """Records that a sentence is in the summary, so that its terms add nothing from now on."""
        self._said |= self._terms[index]


def is_presentable(sentence: Sentence) -> bool:
    """Whether a sentence is a whole statement: no headline, link, question or part of a quote."""
    forms = Counter(sentence.forms)
    ending = next((form for form in reversed(sentence.forms) if form not in set("\"')")), "")
    return (
        _SHORTEST <= sum(map(is_word, sentence.forms)) <= _LONGEST
        and ending.endswith((".", "!"))
        and not ending.endswith("..")
        and not FINITE.isdisjoint(sentence.tags)
        and forms['"'] % 2 == 0
        and forms["("] == forms[")"]
        and not any("://" in form or ".com/" in form or form[0] == "@" for form in forms)
    )


def leans_on_context(sentence: Sentence) -> bool:
    """Whether a sentence opens with a word like "This", or has a "he" with nobody named before."""
    if next(filter(is_word, sentence.forms), "") in _DANGLING_OPENERS:
        return True
    for index, form in enumerate(sentence.forms):
        if form in _PERSONAL_PRONOUNS:
            return True
        if sentence.tags[index] == "NNP" or (form,) in lexicon.roles() or form in _PEOPLE:
            break
    return False


def _terms(sentence: Sentence) -> set[Phrase]:
    stems = [
        (s, is_content(f))
        for s, f in zip(stems_of(sentence), sentence.forms, strict=True)
        if is_word(f)
    ]
    return {
        tuple(stem for stem, _ in gram)
        for order in (1, 2)
        for gram in ngrams(stems, order)
        if any(tells for _, tells in gram)
    }
