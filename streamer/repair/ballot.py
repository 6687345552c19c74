"""Scores a wording of a sentence by the votes of its versions, and by how well it reads.

The score estimates how many words a human translation would share with it. So taking the highest is
minimum-Bayes-risk decoding, with the versions standing in for the unknown human translation.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache

from streamer.repair.fluency import Reading
from streamer.repair.ngrams import LONGEST_NGRAM, all_ngrams
from streamer.repair.versions import Version
from streamer.text.parsed import Span
from streamer.text.tokens import Phrase

# These were chosen on the same translations that the model of trust was fitted on.
_NGRAM_WEIGHTS = {1: 0.46, 2: 0.28, 3: 0.16, 4: 0.10}
_COHESION_WEIGHT = 0.03
_UNKNOWN_WEIGHT = -0.3


class Ballot:
    """Holds the votes for each n-gram of one sentence's versions, weighted by their trust."""

    def __init__(self, versions: Sequence[Version]) -> None:
        total = sum(each.trust for each in versions)
        self.length = sum(each.trust * len(each.sentence) for each in versions) / total
        # An n-gram's second use in a sentence has votes of its own, so that no repeat comes free.
        self._votes: dict[Hashable, float] = defaultdict(float)
        for version in versions:
            for gram, count in _counts(version.sentence.forms).items():
                for use in range(count):
                    self._votes[gram, use] += _NGRAM_WEIGHTS[len(gram)] * version.trust / total
        self._totals = {each.sentence.forms: self._total(each.sentence.forms) for each in versions}

    def agreement(self, version: Phrase) -> float:
        """Gives one of the versions its F-measure against the votes, scaled to a count of words."""
        return self._f_measure(self._totals[version], len(version))

    def agreement_after(self, version: Phrase, span: Span, words: Phrase) -> float:
        """Gives the agreement with a span replaced, by recounting only the n-grams around it."""
        old, new = (in_context(version, span, LONGEST_NGRAM - 1, each) for each in (None, words))
        changes = Counter(all_ngrams(new))
        changes.subtract(all_ngrams(old))
        counts, total = _counts(version), self._totals[version]
        for gram, change in changes.items():
            if change:
                have = counts.get(gram, 0)
                for use in range(have, have + change):
                    total += self._votes.get((gram, use), 0)
                for use in range(have + change, have):
                    total -= self._votes[gram, use]
        return self._f_measure(total, len(version) + len(new) - len(old))

    def _total(self, forms: Phrase) -> float:
        return sum(self._votes[gram, use] for gram, n in _counts(forms).items() for use in range(n))

    def _f_measure(self, votes: float, length: int) -> float:
        return 2 * votes * self.length / (self.length + length)


@lru_cache(maxsize=64)
def ballot_of(versions: frozenset[Version]) -> Ballot:
    # Sorting fixes the order of the sums, and so their rounding.
    return Ballot(sorted(versions, key=lambda each: (each.sentence.text, each.trust)))


def fluency_score(reading: Reading) -> float:
    """Puts the language model's reading on the scale of the votes."""
    return _COHESION_WEIGHT * reading.cohesion + _UNKNOWN_WEIGHT * reading.unknown


def in_context(forms: Phrase, span: Span, reach: int, words: Phrase | None = None) -> Phrase:
    """Returns a span, or the words that replace it, with up to `reach` tokens on each side."""
    start, end = span
    inside = forms[start:end] if words is None else words
    return forms[max(start - reach, 0) : start] + inside + forms[end : end + reach]


@lru_cache(maxsize=64)
def _counts(forms: Phrase) -> Counter[Phrase]:
    return Counter(all_ngrams(forms))
