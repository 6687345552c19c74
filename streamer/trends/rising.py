"""Ranks the whole terms whose count in one view exceeds what another view predicts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from storage.arrays import Ints
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.uses import UNLISTED
from streamer.similarity.candidates import floor_for
from streamer.similarity.terms import are_cohesive
from streamer.text.tokens import Phrase
from streamer.text.word_classes import WordClass, classes_of
from streamer.trends.growth import grow
from streamer.trends.statistics import Reals, deviations_for, log_likelihood_ratio
from streamer.trends.terms import Frequent, distinct, has_term_shape, parts_of

_FALSE_ALARMS = 0.01  # Two random halves of one text give a term about this often.
_LEAST_RATIO = 1.5
_MANNERS, _MANNER_RATIO = (WordClass.VERB, WordClass.ADVERB), 20
_LEAST_USES, _LEAST_SCORE = 4, 6.6  # A term needs these with its repeated lines counted once.
_SAMPLE = 256
_FIRST_POOL, _LARGEST_POOL = 1_000, 16_000
# A phrase is a fragment if one longer term has the first share of its rise, or all the second.
_SHARE_OF_ONE, _SHARE_OF_ALL = 1 / 3, 1 / 2


@dataclass(frozen=True)
class Rise:
    phrase: Phrase
    count: int
    expected: float
    score: float

    @property
    def excess(self) -> float:
        return self.count - self.expected


def rising_terms(view: Corpus, against: Corpus, k: int) -> list[Rise]:
    """Looks closely at a pool of the phrases that rose most, and widens it until it holds `k`."""
    frequent = Frequent.of(view, floor_for(view))
    others = lookups.counts(against, frequent.phrases)
    bounds = _scores(frequent.counts, others, view, against)
    least = deviations_for(_FALSE_ALARMS / max(1, len(bounds))) ** 2
    order = np.argsort(-bounds, kind="stable")[: np.count_nonzero(bounds >= least)]
    size = _FIRST_POOL + 5 * k
    while True:
        pool = list(filter(has_term_shape, frequent.spell(order[:size])))
        pool = list(compress(pool, are_cohesive(view, pool)))
        rises = _without_fragments(_measure(_grown(pool, view, frequent), view, against))[:k]
        if size >= min(len(order), _LARGEST_POOL):
            return rises
        if len(rises) == k and rises[-1].score >= bounds[order[size]]:
            return rises
        size *= 4


def _scores(counts: Ints | Reals, others: Ints | Reals, view: Corpus, against: Corpus) -> Reals:
    has_risen = counts * against.tokens >= _LEAST_RATIO * others * view.tokens
    return has_risen * log_likelihood_ratio(counts, others, view.tokens, against.tokens)


def _grown(pool: list[Phrase], view: Corpus, frequent: Frequent) -> list[Phrase]:
    words = np.array(list(frequent.words), np.uint64)
    if len(words) >= UNLISTED:
        words = np.sort(words[np.argsort(-lookups.word_counts(view, words))[: UNLISTED - 1]])
    uses = lookups.uses(view, Phrases.of(pool), words, _SAMPLE).by_phrase()[: len(pool)]
    grown = grow(view, pool, uses, [frequent.words[word] for word in words.tolist()])
    return list(dict.fromkeys(filter(None, grown)))


def _measure(terms: Sequence[Phrase], view: Corpus, against: Corpus) -> list[Rise]:
    """Counts a repeated line once, unless nothing else has risen, as may be so in a log."""
    phrases = Phrases.of(terms)
    counts, others = (lookups.counts(corpus, phrases) for corpus in (view, against))
    scores, uses = _scores(counts, others, view, against), _different_uses(view, phrases, counts)
    by_uses = _scores(uses, _different_uses(against, phrases, others), view, against)
    if (are_varied := (uses >= _LEAST_USES) & (by_uses >= _LEAST_SCORE)).any():
        scores = np.where(are_varied, np.minimum(scores, by_uses), 0)
    expected = others * (view.tokens / against.tokens)
    rises = map(Rise, terms, counts.tolist(), expected.tolist(), scores.tolist())
    return sorted(filter(_is_news, rises), key=lambda rise: (-rise.score, rise.phrase))


def _is_news(rise: Rise) -> bool:
    """A verb or an adverb must rise further than a noun, since it follows the writer's style."""
    is_manner = len(rise.phrase) == 1 and classes_of(rise.phrase[0])[0] in _MANNERS
    return rise.score > 0 and (not is_manner or rise.count >= _MANNER_RATIO * rise.expected)


def _different_uses(corpus: Corpus, phrases: Phrases, counts: Ints) -> Reals:
    uses = lookups.uses(corpus, phrases, np.zeros(0, np.uint64), _SAMPLE)
    shares = uses.sampled_shares()
    # An estimate from a sample gets the benefit of the doubt, lest its noise reorder the terms.
    doubt = 1 + 3 * np.sqrt((1 - shares) / _SAMPLE)
    different: Reals = np.minimum(counts, doubt * np.diff(uses.offsets()) / shares)
    return different


def _without_fragments(rises: list[Rise]) -> list[Rise]:
    """Of a term and a longer one that holds it, keeps the longer if that explains the rise."""
    longer: defaultdict[Phrase, list[Rise]] = defaultdict(list)
    whole = set()
    for rise in sorted(rises, key=lambda each: -len(each.phrase)):
        excesses = [each.excess for each in longer[rise.phrase]]
        if (
            max(excesses, default=0) < _SHARE_OF_ONE * rise.excess
            and sum(excesses) < _SHARE_OF_ALL * rise.excess
        ):
            whole.add(rise.phrase)
            for part in set(parts_of(rise.phrase)):
                longer[part].append(rise)
    return distinct((rise for rise in rises if rise.phrase in whole), lambda rise: rise.phrase)
