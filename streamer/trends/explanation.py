"""Shows how a phrase's use has changed, by the neighbours and contexts that each view favours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from storage.arrays import Floats, Ints, Mask
from storage.phrases import Phrases
from streamer.corpus import lookups
from streamer.corpus.contexts import LEFT, NEAR, PLACES, RIGHT
from streamer.corpus.uses import REACH, UNLISTED, Words
from streamer.similarity.evidence import Evidence
from streamer.similarity.vector_codes import normalized
from streamer.text.inflections import are_forms_of_one_word
from streamer.text.tokens import Phrase
from streamer.trends.profiles import UseSpace
from streamer.trends.request import ChangedContext
from streamer.trends.statistics import log_likelihood_ratio
from streamer.trends.terms import is_content_word

_SHOWN = 5
_LEAST_GAIN = 0.08  # A neighbour's cosine must be this much higher than in the other view.
_OTHER_WEIGHT = 0.7  # Neighbours rank by their cosine, less this share of that in the other view.
_LEAST_EVIDENCE = 6.6  # Chance gives this G² once in a hundred times.
_LEAST_RATIO = 2
_TRUSTED_COUNT = 20


@dataclass(frozen=True)
class Side:
    """Holds what one view says about some phrases."""

    evidence: Evidence
    phrases: Sequence[Phrase]
    space: UseSpace

    def gained_neighbors(self, row: int, other: "Side") -> list[str]:
        ours, theirs = self._cosines[row], other._cosines[row]
        gained = np.flatnonzero((ours >= _LEAST_GAIN + theirs.clip(0)) & (self._trust > 0))
        gains = (ours - _OTHER_WEIGHT * theirs.clip(0)) * self._trust
        best = gained[np.argsort(-gains[gained])]
        words = (self._neighbors[each] for each in best.tolist())
        phrase = self.phrases[row]
        new = (word for word in words if not any(are_forms_of_one_word(word, it) for it in phrase))
        return list(islice(new, _SHOWN))

    def gained_contexts(self, row: int, other: "Side") -> list[ChangedContext]:
        found: dict[str, ChangedContext] = {}
        for context in self._favoured_contexts(row, other):
            if found.setdefault(context.word, context) and len(found) == _SHOWN:
                break
        return list(found.values())

    def _favoured_contexts(self, row: int, other: "Side") -> Iterator[ChangedContext]:
        ours, theirs = _contexts_of(self._uses[row]), _contexts_of(other._uses[row])
        size, other_size = len(self._uses[row]), len(other._uses[row])
        contexts, counts = np.unique(ours, return_counts=True)
        others = np.searchsorted(theirs, contexts, "right") - np.searchsorted(theirs, contexts)
        evidence = log_likelihood_ratio(counts, others, size, other_size)
        for at in np.argsort(-evidence, kind="stable")[: np.sum(evidence >= _LEAST_EVIDENCE)]:
            word, place = divmod(int(contexts[at]), len(PLACES))
            share, other_share = counts[at] / size, others[at] / other_size
            text = self._vocabulary[word]
            # A function word tells something only beside the phrase, and beyond the view's style.
            style = max(1, self._rates[word] / other._rates[word])
            is_telling = (
                place != NEAR and text.isalpha() and share >= _LEAST_RATIO * style * other_share
            )
            if is_content_word(text) or is_telling:
                yield ChangedContext(
                    side=PLACES[place],
                    word=text,
                    share=round(share, 4),
                    against_share=round(other_share, 4),
                )

    @cached_property
    def _uses(self) -> list[Words]:
        return self.space.uses(self.evidence.corpus, Phrases.of(self.phrases)).by_phrase()

    @cached_property
    def _vocabulary(self) -> Sequence[str]:
        return lookups.spell(self.evidence.corpus, self.space.vocabulary)

    @cached_property
    def _rates(self) -> Floats:
        counts = lookups.word_counts(self.evidence.corpus, self.space.vocabulary)
        return ((counts + 0.5) / self.evidence.corpus.tokens).astype(np.float32)

    @cached_property
    def _cosines(self) -> Floats:
        """Compares each phrase's use in this view with common words' use in the whole stream."""
        basis = self.evidence.ppmi.basis
        vectors = basis.vectors(self.evidence.corpus, Phrases.of(self.phrases))
        return vectors @ normalized(basis.word_vectors.astype(np.float32)).T

    @cached_property
    def _neighbors(self) -> Sequence[str]:
        return lookups.spell(self.evidence.corpus, self.evidence.ppmi.basis.words)

    @cached_property
    def _trust(self) -> Floats:
        """Weighs each word as a neighbour. Of thousands of rare words, some are near by chance."""
        counts = lookups.word_counts(self.evidence.corpus, self.evidence.ppmi.basis.words)
        are_content: Mask = np.array(list(map(is_content_word, self._neighbors)), bool)
        trust = (are_content & (counts > 1)) * counts / (counts + _TRUSTED_COUNT)
        return np.asarray(trust, np.float32)


def _contexts_of(uses: Words) -> Ints:
    """Numbers the contexts by word and place, and lists each once for each use that has it."""
    words = uses.astype(np.int64) * len(PLACES)
    near = np.sort(words.reshape(-1, 2 * REACH))
    near = near[np.diff(near, prepend=-1) > 0]
    contexts = np.concatenate([words[:, LEFT, 0] + LEFT, words[:, RIGHT, 0] + RIGHT, near + NEAR])
    return np.sort(contexts[contexts < UNLISTED * len(PLACES)])
