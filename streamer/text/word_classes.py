"""Gives the parts of speech that a word usually has, for when there is no time to parse."""

from enum import StrEnum
from functools import cache
from pathlib import Path

from streamer.text.files import read_lines

SHIPPED_WORD_CLASSES = Path(__file__).with_name("data") / "word-classes.tsv.gz"

ARTICLES = frozenset({"a", "an", "the"})


class WordClass(StrEnum):
    NOUN = "N"
    ADJECTIVE = "A"
    VERB = "V"
    PARTICIPLE = "G"
    ADVERB = "R"
    PARTICLE = "P"
    FUNCTION = "F"


def classes_of(word: str) -> str:
    """Returns a letter for each of the word's usual classes, the commonest first.

    A word that the list lacks is most likely a name or another noun.
    """
    guess = WordClass.PARTICIPLE if word.endswith("ed") else WordClass.NOUN
    return _listed().get(word, guess)


def is_function_word(word: str) -> bool:
    return classes_of(word)[0] in (WordClass.FUNCTION, WordClass.PARTICLE)


@cache
def function_words() -> list[str]:
    return list(filter(is_function_word, _listed()))


@cache
def _listed() -> dict[str, str]:
    return dict(line.split() for line in read_lines(SHIPPED_WORD_CLASSES))
