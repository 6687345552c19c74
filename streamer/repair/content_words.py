"""Tells the words that carry content from the rest, and reduces them to stems for comparing."""

import unicodedata
from collections import Counter
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from streamer.text.parsed import Sentence, Span
from streamer.text.tokens import Phrase, is_word

LINKING_TAGS = {"DT", "IN", "TO"}
"""These are the tags of articles and prepositions, which come and go with the wording."""

_STEM_LENGTH = 5


def stems_of(sentence: Sentence) -> Phrase:
    return tuple(map(stem, sentence.forms))


def content_stems(sentence: Sentence, span: Span) -> set[str]:
    return {stem(form) for form in sentence.forms_in(span) if is_content(form)}


@lru_cache(maxsize=256)
def content_counts(forms: Phrase) -> Counter[str]:
    """Counts the stems of the content words. The result is cached, so do not change it."""
    return Counter(stem(form) for form in forms if is_content(form))


def is_content(form: str) -> bool:
    return form not in STOP_WORDS and is_word(form)


@lru_cache(maxsize=1 << 16)
def stem(form: str) -> str:
    """Returns a word's first letters, which join "Algeria" to "Algerian" as a lemma would not."""
    if not form.isalpha():
        return form
    return fold(form).removesuffix("s")[:_STEM_LENGTH] or form


def fold(text: str) -> str:
    """Puts a text in lower case and removes its accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
