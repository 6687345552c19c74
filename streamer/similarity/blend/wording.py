"""Works out once what `blend` needs to know of a word or a phrase, whatever it is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Ints, offsets_of
from storage.phrases import MAX_PHRASE_TOKENS, hash_words
from streamer.similarity.blend.word_vectors import WordVectors, weight_of
from streamer.text.inflections import base_forms
from streamer.text.negations_and_numbers import negations_and_numbers
from streamer.text.opposites import opposites_of, roots_of
from streamer.text.tokens import Phrase, is_word
from streamer.text.word_classes import is_function_word

TOKEN = np.dtype(
    [
        ("hash", np.uint64),
        ("row", np.int32),  # This is the row of the word's pretrained vector, or -1.
        ("base_row", np.int32),  # A word without one takes its base form's here, if that has one.
        ("weight", np.float32),
        ("is_function_word", np.bool_),
    ],
    align=True,
)
Tokens = NDArray[np.void]

_PUNCTUATION_WEIGHT = 0.05
_REMEMBERED = 1 << 15


@dataclass(slots=True)
class Wording:
    phrase: Phrase
    text: str
    tokens: bytes  # Each token has one `TOKEN`.
    idiom_row: int
    has_entry: bool  # The phrase has a vector of its own, as a word or as an idiom.
    known_words: int
    has_known_content: bool  # Some word has a vector, and is no function word.
    has_strange_word: bool  # Some word has no vector, in any form.
    initials: str
    negations: int
    numbers: tuple[str, ...]
    roots: tuple[str, ...]
    opposites: tuple[str, ...]


@dataclass(frozen=True)
class TokenTable:
    """Lays the tokens of some phrases end to end, for kernels."""

    tokens: Tokens
    offsets: Ints
    idiom_rows: Ints

    @classmethod
    def of(cls, wordings: Sequence[Wording]) -> Self:
        return cls(
            np.frombuffer(b"".join([each.tokens for each in wordings]), TOKEN),
            offsets_of([len(each.phrase) for each in wordings]),
            np.array([each.idiom_row for each in wordings], np.int64),
        )


def wording_of(phrase: Phrase, known: WordVectors) -> Wording:
    if len(phrase) == 1:
        return _of_word(phrase[0], known)
    return (_of_short_phrase if len(phrase) <= MAX_PHRASE_TOKENS else _of_phrase)(phrase, known)


@lru_cache(_REMEMBERED)
def _of_word(word: str, known: WordVectors) -> Wording:
    forms, facts = base_forms(word), negations_and_numbers((word,))
    row = known.row_of(word)
    base_row = next((found for found in map(known.row_of, forms) if found >= 0), -1)
    weight = weight_of(base_row) if base_row >= 0 else 1 if is_word(word) else _PUNCTUATION_WEIGHT
    has_content = not is_function_word(word)
    token = np.array((hash_words([word])[0], row, base_row, weight, not has_content), TOKEN)
    return Wording(
        phrase=(word,),
        text=word,
        tokens=token.tobytes(),
        idiom_row=-1,
        has_entry=word in known.rows,
        known_words=word in known.rows,
        has_known_content=has_content and word in known.rows,
        has_strange_word=has_content and word[0].isalpha() and known.rows.keys().isdisjoint(forms),
        initials=word[0] if has_content and is_word(word) else "",
        negations=facts["not"],
        numbers=tuple(facts.keys() - {"not"}),
        roots=tuple(set(chain(*map(roots_of, forms)))),
        opposites=tuple(set(chain(*map(opposites_of, forms)))),
    )


def _of_phrase(phrase: Phrase, known: WordVectors) -> Wording:
    idiom_row = known.idiom_row(phrase)
    whole = Wording(
        phrase, " ".join(phrase), b"", idiom_row, idiom_row >= 0, 0, False, False, "", 0, (), (), ()
    )
    for word in phrase:
        part = _of_word(word, known)
        whole.tokens += part.tokens
        whole.known_words += part.known_words
        whole.has_known_content |= part.has_known_content
        whole.has_strange_word |= part.has_strange_word
        whole.initials += part.initials
        whole.negations += part.negations
        whole.numbers += part.numbers
        whole.roots += part.roots
        whole.opposites += part.opposites
    return whole


_of_short_phrase = lru_cache(_REMEMBERED)(_of_phrase)
