"""Grows a fragment into the term that most of its uses belong to, as "Bosnia and Herzegovina"."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from storage.arrays import Mask
from streamer.corpus.contexts import LEFT, RIGHT
from streamer.corpus.corpus import Corpus
from streamer.corpus.uses import REACH, UNLISTED, Words
from streamer.text.tokens import EDGE, Phrase, is_word
from streamer.trends.terms import has_term_shape, is_content_word

_BOUND_SHARE = 0.6
_LINKS = {"-", "&", "'s", "and", "for", "in", "of", "on", "the"}
_GLUE = {"-", "n't"}  # A phrase that is bound to one of these is only a part of a written word.


def grow(
    corpus: Corpus, phrases: Sequence[Phrase], uses: Sequence[Words], vocabulary: Sequence[str]
) -> list[Phrase | None]:
    """Returns the longest term that each phrase is bound into, or None if it is in no term."""
    options = [_extensions(*each, vocabulary) for each in zip(phrases, uses, strict=True)]
    unsure = list({each for longer in options for each in longer if not has_term_shape(each)})
    verdicts = zip(unsure, corpus.spellings(unsure), _are_idioms(corpus, unsure), strict=True)
    refused = {each for each, written, is_idiom in verdicts if not (is_idiom or _is_name(written))}
    return [next((each for each in longer if each not in refused), None) for longer in options]


def _extensions(phrase: Phrase, uses: Words, vocabulary: Sequence[str]) -> list[Phrase]:
    """Lists the phrase with the words that it is bound to, the longest first."""
    left, right = (_bound_words(uses[:, side], vocabulary) for side in (LEFT, RIGHT))
    options = [
        (*reversed(left[:before]), *phrase, *right[:after])
        for before, after in product(_cuts(left), _cuts(right))
    ]
    return sorted(options, key=len, reverse=True)


def _bound_words(sides: Words, vocabulary: Sequence[str]) -> list[str]:
    """Returns the words that follow one another outwards in most of the uses."""
    bound, least = [], _BOUND_SHARE * len(sides)
    for distance in range(REACH if len(sides) else 0):
        # A word that most rows have is their median.
        word = np.sort(sides[:, distance])[len(sides) // 2]
        sides = sides[sides[:, distance] == word]
        if word == UNLISTED or vocabulary[word] == EDGE or len(sides) <= least:
            break
        bound.append(vocabulary[word])
    return bound


def _cuts(words: list[str]) -> list[int]:
    """Lists how many of the bound words a term may take."""
    return [
        taken
        for taken in range(len(words) + 1)
        if _GLUE.isdisjoint(words[max(0, taken - 1) : taken + 1])
    ]


def _are_idioms(corpus: Corpus, phrases: Sequence[Phrase]) -> Mask:
    """Whether each is a short phrase that both its ends are bound to, as "per cent" is."""
    whole = np.array(corpus.counts(phrases))
    first, last = (corpus.counts([(each[at],) for each in phrases]) for at in (0, -1))
    are_shaped: Mask = np.array(list(map(_has_idiom_shape, phrases)), bool)
    are_bound: Mask = whole > _BOUND_SHARE * np.maximum(first, last)
    return are_shaped & are_bound


def _has_idiom_shape(phrase: Phrase) -> bool:
    has_whole_ends = phrase[0] not in _LINKS and is_content_word(phrase[-1])
    return len(phrase) <= 3 and has_whole_ends and all(map(is_word, phrase))


def _is_name(written: Phrase) -> bool:
    """Whether a phrase is capitalised words with links between them, and perhaps a number last."""
    *words, last = written[:-1] if written[-1].isdigit() else written
    are_named = (word != word.lower() or word in _LINKS for word in words)
    ends = written[0], last
    return all(are_named) and all(
        end != end.lower() and is_content_word(end.lower()) for end in ends
    )
