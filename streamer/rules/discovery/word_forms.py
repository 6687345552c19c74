"""Tells a term's inflection, and rules out pairs that cannot mean the same whatever their use."""

from functools import lru_cache

from streamer.rules.discovery.spellings import spelling_key
from streamer.similarity.blend.word_vectors import shipped_word_vectors
from streamer.similarity.shapes import Shape, shape_of
from streamer.text.differences import are_opposed
from streamer.text.inflections import are_forms_of_one_word, base_forms
from streamer.text.negations_and_numbers import is_number
from streamer.text.tokens import Phrase
from streamer.text.word_classes import WordClass, classes_of, is_function_word


@lru_cache(1 << 17)
def form_of(phrase: Phrase) -> str | None:
    """Names the inflection of a term's head word. Gives None if it can have no synonym."""
    known, shape = shipped_word_vectors(), shape_of(phrase)
    if any(map(is_number, phrase)) or all(map(is_function_word, phrase)):
        return None
    if not all(word in known.rows for word in phrase if word != "-"):
        return None
    if shape is Shape.VERB_PHRASE and known.has_entry(phrase):
        return _inflection(phrase[0])
    if shape is Shape.NOUN_PHRASE or shape is Shape.WORD:
        return _inflection(phrase[phrase.index("of") - 1] if "of" in phrase else phrase[-1])
    return None


def may_be_synonyms(first: Phrase, second: Phrase) -> bool:
    """Whether two phrases are other words, in one inflection, and no known opposites."""
    return not (
        spelling_key(first) == spelling_key(second)
        or any(are_forms_of_one_word(own, other) for own in first for other in second)
        or form_of(first) != form_of(second)
        or are_opposed((first, second))
    )


def may_be_spellings(first: Phrase, second: Phrase) -> bool:
    """Whether two phrases with one key differ in more than a last stop, and are whole terms.

    A verb with its particle is not the noun that they make: "take over" is no "takeover".
    """
    texts = {" ".join(each).rstrip(".-") for each in (first, second)}
    shapes = {shape_of(first), shape_of(second)}
    return (
        len(texts) == 2
        and all(text[:1].isalpha() for text in texts)
        and shapes != {Shape.PADDED}
        and shapes != {Shape.WORD, Shape.VERB_PHRASE}
    )


def _inflection(word: str) -> str:
    known = shipped_word_vectors().rows
    bases = [base for base in base_forms(word)[1:] if base in known and base != word]
    if word.endswith("ly") and WordClass.ADVERB in classes_of(word):
        return "adverb"
    if not bases:
        return "base"
    if word.endswith("ing"):
        return "ing"
    if word.endswith(("er", "est")):
        return "superlative" if word.endswith("est") else "comparative"
    is_plural = word.endswith(("s", "men")) or classes_of(bases[0]) == WordClass.NOUN
    return "s" if is_plural and not word.endswith("ed") else "past"
