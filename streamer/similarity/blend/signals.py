"""Computes the signals that `blend` weighs for a pair of phrases, from their words alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Indel

from storage.arrays import Mask
from storage.phrases import MAX_PHRASE_TOKENS
from streamer.models.encoder import PhraseEncoder
from streamer.similarity.blend.matching import matching_signals
from streamer.similarity.blend.word_vectors import WordVectors
from streamer.similarity.blend.wording import TokenTable, Wording, wording_of
from streamer.similarity.protocol import Similarities
from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.opposites import reversals
from streamer.text.phrase_pairs import PhrasePair
from streamer.text.tokens import Phrase, is_word, show_phrase
from streamer.text.word_classes import is_function_word

Signals = dict[str, Similarities]

_NUMBER_ENDING = re.compile("(st|nd|rd|th|s)$")
_CLOSE = 0.4


class _Contrast(NamedTuple):
    spelling: float
    differing_spelling: float
    comparable: bool  # Each side has a word with a vector that the other lacks.
    initials: bool
    shared_words: float
    negation_differs: bool
    number_differs: bool
    are_entries: bool
    needs_encoder: bool
    is_opaque: bool
    are_opposed: bool
    is_substitution: bool


@dataclass(frozen=True)
class Prior:
    """Holds what some pairs show without the stream, and without the encoder."""

    pairs: list[PhrasePair]  # A figure is spelled out here if the pair also has it as a word.
    differing: list[Phrase]  # Each pair has the words that only one of its sides has.
    signals: Signals
    differing_signals: Signals  # These compare just the words in which a pair differs.
    are_entries: Mask  # Both sides have a vector of their own, as a word or as an idiom.
    need_encoder: Mask  # The sides are long, are unlike compounds, or have a rare word.
    are_opaque: Mask  # Of those, these have a side of which the word vectors tell nothing.
    are_opposed: Mask
    are_substitutions: Mask  # The sides share words, and differ in content that has vectors.

    @classmethod
    def of(cls, pairs: Sequence[PhrasePair], known: WordVectors) -> Self:
        rows = [_wordings(pair, known) for pair in pairs]
        table = TokenTable.of(list(chain(*zip(*rows, strict=True))))
        vectors = known.sums(table.tokens["row"], table.offsets, table.idiom_rows)
        firsts, seconds, own, other = vectors.astype(np.float64).reshape(4, len(rows), -1)
        contrasts = np.array([_contrast(*row) for row in rows], np.float64)
        found = dict(zip(_Contrast._fields, contrasts.T, strict=True))
        differing = word_signals(np.vecdot(own, other), found.pop("differing_spelling"))
        signals = word_signals(np.vecdot(firsts, seconds), found.pop("spelling"))
        signals["differing_vectors"] = differing["vectors"]
        masks = [
            found.pop(name) > 0
            for name in (
                "are_entries",
                "needs_encoder",
                "is_opaque",
                "are_opposed",
                "is_substitution",
            )
        ]
        return cls(
            [(a.phrase, b.phrase) for a, b, _, _ in rows],
            [a.phrase + b.phrase for _, _, a, b in rows],
            signals | found | matching_signals(table, len(rows), known),
            differing,
            *masks,
        )

    def encoder_signals(self, chosen: Mask, encoder: PhraseEncoder) -> Signals:
        """Compares the chosen pairs as wholes. The other pairs get zeros."""
        texts = [show_phrase(side) for row in np.flatnonzero(chosen) for side in self.pairs[row]]
        vectors, cosines = encoder.vectors(texts), np.zeros(len(chosen))
        cosines[chosen] = np.vecdot(vectors[::2].astype(np.float64), vectors[1::2])
        return {"encoder": cosines, "encoder_alone": cosines * (1 - self.signals["comparable"])}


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
    first, second = pair
    return _without(first, second), _without(second, first)


def are_opposed(pair: PhrasePair) -> bool:
    """Whether the phrases differ in a pair of opposites, with no negation to undo that."""
    first, second = (negations_and_numbers(phrase)["not"] for phrase in pair)
    forms = (chain(*map(base_forms, side)) for side in differing_words(pair))
    return first == second and bool(reversals(*forms))


def is_abbreviation(pair: PhrasePair) -> bool:
    """Whether one phrase of the pair is the other's initials."""
    return any(_abbreviates(short, _initials(long)) for short, long in (pair, pair[::-1]))


def _wordings(pair: PhrasePair, known: WordVectors) -> tuple[Wording, Wording, Wording, Wording]:
    """Describes the two sides, and then the words that only each has."""
    a, b = wording_of(pair[0], known), wording_of(pair[1], known)
    if a.numbers and b.numbers:
        a, b = (wording_of(side, known) for side in with_numbers_alike(pair))
    if set(a.phrase).isdisjoint(b.phrase):
        return a, b, a, b
    own, other = differing_words((a.phrase, b.phrase))
    return a, b, wording_of(own, known), wording_of(other, known)


def _contrast(a: Wording, b: Wording, own: Wording, other: Wording) -> _Contrast:
    spelling, shares = Indel.normalized_similarity(a.text, b.text), own is not a
    are_entries, longest = a.has_entry and b.has_entry, max(len(a.phrase), len(b.phrase))
    is_symbol = longest == 1 and not (a.text + b.text).isalpha()
    is_strange = own.has_strange_word or other.has_strange_word or is_symbol
    are_compounds = not shares and is_compound(a) and is_compound(b)
    may_be_opposed = (own.opposites and not set(own.opposites).isdisjoint(other.roots)) or (
        other.opposites and not set(other.opposites).isdisjoint(own.roots)
    )
    return _Contrast(
        spelling,
        Indel.normalized_similarity(own.text, other.text) if shares else spelling,
        own.known_words > 0 < other.known_words,
        _abbreviates(a.phrase, b.initials) or _abbreviates(b.phrase, a.initials),
        len(set(a.phrase) & set(b.phrase)) / len({*a.phrase, *b.phrase}) if shares else 0,
        a.negations != b.negations,
        a.numbers != b.numbers and set(a.numbers) != set(b.numbers),
        are_entries,
        not are_entries and (is_strange or longest > MAX_PHRASE_TOKENS or are_compounds),
        not are_entries and is_strange and not (own.has_known_content and other.has_known_content),
        bool(may_be_opposed) and not are_entries and are_opposed((a.phrase, b.phrase)),
        shares and not (a.has_entry or b.has_entry) and _is_content(own) and _is_content(other),
    )


def is_compound(wording: Wording) -> bool:
    """Several content words may mean more than each does, as "global warming" does."""
    return len(wording.phrase) > 1 and not any(map(is_function_word, wording.phrase))


def _is_content(wording: Wording) -> bool:
    return wording.has_known_content and wording.known_words == len(wording.phrase)


def word_signals(cosines: Similarities, spelling: Similarities) -> Signals:
    return {
        "constant": np.ones(len(cosines)),
        "vectors": cosines,
        "close_vectors": np.maximum(cosines - _CLOSE, 0),
        "spelling": spelling,
    }


def _initials(phrase: Phrase) -> str:
    return "".join(word[0] for word in phrase if is_word(word) and not is_function_word(word))


def _abbreviates(short: Phrase, initials: str) -> bool:
    return len(short) == 1 < len(initials) and short[0].replace(".", "") == initials


def _without(phrase: Phrase, other: Phrase) -> Phrase:
    return tuple([word for word in phrase if word not in other])
