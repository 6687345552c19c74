"""Ranks the terms whose use differs most between two views."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from storage.blocks import blocks
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.similarity.candidates import floor_for
from streamer.similarity.terms import are_terms
from streamer.text.tokens import Phrase
from streamer.trends.change import LEAST_USES, Changes, Differences, Style
from streamer.trends.profiles import UseSpace
from streamer.trends.terms import Frequent, distinct, has_term_shape, is_content_word

_STYLE_WORDS = 1_000
_MOST_TERMS, _AT_ONCE = 50_000, 2_048
_PHRASE_FLOORS = 3  # A phrase must be this many times commoner than a word, as there are so many.


@dataclass(frozen=True)
class Comparison:
    view: Corpus
    against: Corpus
    space: UseSpace

    def changes(self, phrases: Sequence[Phrase]) -> Changes:
        differences = (self._differences(Phrases.of(some)) for some in blocks(phrases, _AT_ONCE))
        return Changes.concatenate([self._style.changes(each) for each in differences])

    def most_changed(self, k: int) -> dict[Phrase, float]:
        candidates = self._candidates()
        changes, found = self.changes(candidates), list[int]()
        for rows in blocks(changes.ranking().tolist(), 2 * k + 100):
            phrases = [candidates[row] for row in rows]
            # A word that is now bound to another has changed, but such a phrase is a fragment.
            are_words = np.array([len(phrase) == 1 for phrase in phrases])
            whole = are_terms(self.view, phrases) & are_terms(self.against, phrases)
            found = distinct([*found, *compress(rows, are_words | whole)], candidates.__getitem__)
            if len(found) >= k:
                break
        return {candidates[row]: float(changes.scores[row]) for row in found[:k]}

    def _candidates(self) -> list[Phrase]:
        """Lists the terms that both views have often enough."""
        smaller, larger = sorted((self.view, self.against), key=lambda corpus: corpus.tokens)
        floor = max(LEAST_USES, floor_for(smaller))
        frequent = Frequent.of(smaller, floor)
        counts = np.minimum(frequent.counts, lookups.counts(larger, frequent.phrases))
        floors = np.where(frequent.phrases.lengths > 1, _PHRASE_FLOORS * floor, floor)
        rows = np.flatnonzero(counts >= floors)
        rows = np.sort(rows[np.argsort(-counts[rows], kind="stable")[:_MOST_TERMS]])
        return list(filter(has_term_shape, frequent.spell(rows)))

    @cached_property
    def _style(self) -> Style:
        words = self.space.vocabulary
        counts = np.minimum(
            *(lookups.word_counts(each, words) for each in (self.view, self.against))
        )
        common = words[np.argsort(-counts, kind="stable")[:_STYLE_WORDS]]
        common = common[list(map(is_content_word, lookups.spell(self.view, common)))]
        return Style.learn(self._differences(Phrases.of_words(common)))

    def _differences(self, phrases: Phrases) -> Differences:
        ours, theirs = (self.space.uses(each, phrases) for each in (self.view, self.against))
        profiles = self.space.profiles(ours), self.space.profiles(theirs)
        return Differences.between(*profiles, ours.shared_with(theirs))
