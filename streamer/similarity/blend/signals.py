"""Computes the signals that `blend` weighs for a pair of phrases."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Indel

from streamer.corpus.corpus import Corpus
from streamer.models.encoder import PhraseEncoder
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.protocol import Similarities
from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase, is_word, show_phrase
from streamer.text.word_classes import is_function_word

Signals = dict[str, Similarities]

_TRUSTED_COUNT = 20  # A live score gets half its weight if the rarer phrase has this count.
_USUAL_PPMI, _USUAL_NGRAM = 0.2, 0.4
_NUMBER_ENDING = re.compile("(st|nd|rd|th|s)$")


def with_numbers_alike(pair: PhrasePair) -> PhrasePair:
    """Spells out each figure that the pair also has as a word: "2" as "two", "2nd" as "second"."""
    spelled = {
        value + "".join(_NUMBER_ENDING.findall(word)): word
        for word in chain(*pair)
        if word.isalpha()
        for value in negations_and_numbers((word,))
        if value.isdigit()
    }
    first, second = (tuple(spelled.get(word, word) for word in phrase) for phrase in pair)
    return first, second


def differing_words(pair: PhrasePair) -> PhrasePair:
    return _without(*pair), _without(*pair[::-1])


def are_opposed(pair: PhrasePair) -> bool:
    """Whether the phrases differ in a pair of opposites, with no negation to undo that."""
    first, second = (negations_and_numbers(phrase)["not"] for phrase in pair)
    forms = (chain(*map(base_forms, side)) for side in differing_words(pair))
    return first == second and bool(reversals(*forms))


def is_substitution(pair: PhrasePair, known: WordVectors) -> bool:
    """Whether the phrases share words, are no idioms, and differ in content that has vectors."""
    return (
        not set(pair[0]).isdisjoint(pair[1])
        and not any(map(known.has_entry, pair))
        and all(
            known.rows.keys() >= set(side) and not all(map(is_function_word, side))
            for side in differing_words(pair)
        )
    )


def are_known_words(pair: PhrasePair, known: WordVectors) -> bool:
    """Whether the word vectors alone can judge a pair, with no need for the encoder."""
    return all(map(known.has_entry, pair))


def word_signals(pairs: Sequence[PhrasePair], known: WordVectors) -> Signals:
    cosines = _cosines(pairs, known.of_phrases)
    return {
        "constant": np.ones(len(pairs)),
        "vectors": cosines,
        "close_vectors": (cosines - 0.4).clip(0),
        "spelling": np.array([Indel.normalized_similarity(*map(" ".join, p)) for p in pairs]),
    }


def phrase_signals(
    pairs: Sequence[PhrasePair], known: WordVectors, encoder: PhraseEncoder
) -> Signals:
    """Compares phrases as wholes, with the encoder, and by the words in which they differ."""
    differing = list(map(differing_words, pairs))
    comparable = np.array([all(known.rows.keys() & side for side in pair) for pair in differing])
    facts = [(negations_and_numbers(a), negations_and_numbers(b)) for a, b in pairs]
    encoded = _cosines(pairs, lambda phrases: encoder.vectors(list(map(show_phrase, phrases))))
    return {
        "encoder": encoded,
        "encoder_alone": encoded * ~comparable,
        "comparable": comparable.astype(np.float64),
        "differing_vectors": _cosines(differing, known.of_phrases),
        "initials": np.array(list(map(is_abbreviation, pairs)), np.float64),
        "shared_words": np.array([len(set(a) & set(b)) / len({*a, *b}) for a, b in pairs]),
        "negation_differs": np.array([a["not"] != b["not"] for a, b in facts], np.float64),
        "number_differs": np.array(
            [bool((set(a) ^ set(b)) - {"not"}) for a, b in facts], np.float64
        ),
    }


def live_signals(
    pairs: Sequence[PhrasePair], corpus: Corpus, ppmi: Similarities, ngram: Similarities
) -> Signals:
    """Computes the signals that come from the stream. Each is zero where there is no evidence."""
    firsts, seconds, *listed = (
        np.array(corpus.counts(phrases))
        for phrases in zip(*((a, b, (*a, "or", *b), (*b, "or", *a)) for a, b in pairs), strict=True)
    )
    rarer = np.minimum(firsts, seconds)
    trust = rarer / (rarer + _TRUSTED_COUNT)
    return {
        "ppmi": np.nan_to_num(trust * (ppmi - _USUAL_PPMI)),
        "ngram": np.nan_to_num(trust * (ngram - _USUAL_NGRAM)),
        "alternatives": np.log1p(1e4 * sum(listed) / np.sqrt((firsts + 50.0) * (seconds + 50))),
    }


def is_abbreviation(pair: PhrasePair) -> bool:
    """Whether one phrase of the pair is the other's initials."""
    return _are_initials(*pair) or _are_initials(*pair[::-1])


def _are_initials(short: Phrase, long: Phrase) -> bool:
    initials = "".join(word[0] for word in long if is_word(word) and not is_function_word(word))
    return len(short) == 1 < len(initials) and short[0].replace(".", "") == initials


def _cosines(
    pairs: Sequence[PhrasePair], vectors_of: Callable[[Sequence[Phrase]], np.ndarray]
) -> Similarities:
    firsts, seconds = (vectors_of([pair[side] for pair in pairs]) for side in (0, 1))
    cosines: Similarities = np.vecdot(firsts.astype(np.float64), seconds)
    return cosines


def _without(phrase: Phrase, other: Phrase) -> Phrase:
    return tuple(word for word in phrase if word not in other)
