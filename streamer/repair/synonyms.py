"""Counts the translations that say a word, in that word or in a synonym.

`blend`'s vectors put "sold" as near to "bought" as "acquired" is, so they only propose pairs, and
the judge decides.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from streamer.repair.content_words import is_content, stem
from streamer.rules.request import Relation
from streamer.rules.trials import Trial
from streamer.rules.verdicts import judge_trials
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.text.inflections import are_forms_of_one_word
from streamer.text.tokens import Phrase

_LEAST_COSINE = 0.33


@lru_cache(maxsize=16)
def backers_of_words(voters: tuple[Phrase, ...]) -> dict[str, set[int]]:
    """Maps each content word's stem to the indices of the voters that have it or a synonym."""
    users: dict[str, set[int]] = defaultdict(set)
    for index, forms in enumerate(voters):
        for word in filter(is_content, forms):
            users[stem(word)].add(index)
    words = sorted({word for forms in voters for word in forms if is_content(word)})
    backers = {key: set(each) for key, each in users.items()}
    for one, other in _rivals({word: users[stem(word)] for word in words}, len(voters)):
        if are_forms_of_one_word(one, other) or mean_the_same((one,), (other,)):
            backers[stem(one)] |= users[stem(other)]
            backers[stem(other)] |= users[stem(one)]
    return backers


def are_synonyms(one: str, other: str) -> bool:
    first, second = shipped_word_vectors().of_phrases([(one,), (other,)])
    return bool(first @ second >= _LEAST_COSINE) and mean_the_same((one,), (other,))


@lru_cache(maxsize=1 << 14)
def mean_the_same(source: Phrase, target: Phrase) -> bool:
    [verdict] = judge_trials([Trial(source, target)])
    return verdict.relation is Relation.SAME


def _rivals(users: dict[str, set[int]], voters: int) -> Iterator[tuple[str, str]]:
    """Pairs each word with the nearest one that other voters use instead of it.

    The judge is slow, so this pairs only words that have no majority alone but would together.
    """
    words = [word for word in users if 2 * len(users[word]) <= voters]
    if not words:
        return
    vectors = shipped_word_vectors().of_phrases([(word,) for word in words])
    uses = np.array([[at in users[word] for at in range(voters)] for word in words], np.float32)
    counts = uses.sum(axis=1)
    may_pair = (uses @ uses.T == 0) & (2 * (counts[:, None] + counts) > voters)
    cosines = np.where(may_pair, vectors @ vectors.T, 0)
    for at, nearest in enumerate(cosines.argmax(axis=1)):
        if cosines[at, nearest] >= _LEAST_COSINE:
            yield words[min(at, nearest)], words[max(at, nearest)]
