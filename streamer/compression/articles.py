"""Chooses between "a" and "an" by the sound of the next word, where its spelling shows that."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from streamer.compression.options import EditOption, NewWord
from streamer.text.common_words import common_words
from streamer.text.parsed import Sentence

INDEFINITE_ARTICLES = ("a", "an")

_SILENT_MARKS = "\"'“‘«`([*_~$£€¥"
# The part of a word that is spoken first: "One" in "OneDrive", "X" in "X-ray", "m" in "mRNA".
_FIRST_PART = re.compile(r"\d+|[A-Z]?[a-z]+|[A-Z]+(?=s\b)|[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)")
_VOWEL_NAMED_LETTERS = "aefhilmnorsx"
_VOWEL_NUMBER = re.compile(r"8\d*|1[18](?:\d\d|(?:\d{3})*)")
_ONSET = r"(?:[^aeiouy]|[bcfgps]l|[bcdfgpt]r|[cprstw]h|s[ckmnptw]|s[cpt]r|spl|squ)"
_STARTS_A_SYLLABLE = re.compile(rf"{_ONSET}[aeiouy]")
_PRONOUNCEABLE = re.compile(rf"{_ONSET}[aeiou](?:[^aeiou]{{1,2}}[aeiou])+[^aeiou]?")
_VOWEL_SOUND = re.compile(
    r"(?!eu|ew|onc?e(?!r|i[dr])|oui|u[bcfgklrstv][aeiou]|ukr|un(?:i(?![mn]|de)|anim))[aeiou]"
    r"|hour|hono|honest|heir|hors$|x[^aeiouy]|y[^aeiou]"
)
# Speakers differ on "herb" and "homage", and a name may be of any language.
_DISPUTED = re.compile(r"herb|homage")
_DISPUTED_IN_NAMES = re.compile(r"u[^aeiou][aeiou]|eu(?!r)")
_LONGEST_INITIALISM = 3


def article_for(word: str) -> str | None:
    """The article for a word, or None if the spelling cannot tell, as for "LAN" and "SUV"."""
    part = _FIRST_PART.match(unicodedata.normalize("NFKD", word.lstrip(_SILENT_MARKS)))
    has_vowel = _starts_with_vowel_sound(part[0]) if part else None
    return None if has_vowel is None else INDEFINITE_ARTICLES[has_vowel]


def article_before(sentence: Sentence, word: int | NewWord) -> str | None:
    """The article for a token or a new word. The sentence's own use of it decides, if any."""
    if isinstance(word, NewWord):
        return article_for(word.text)
    written = _written_from(sentence, word)
    for at in _articles(sentence):
        if _written_from(sentence, at + 1) == written:
            return sentence.forms[at]
    return article_for(written.lower() if sentence.text.isupper() else written)


def is_article(sentence: Sentence, at: int) -> bool:
    """Whether a token is "a" or "an", and not the letter in "vitamin A" or "(a)"."""
    if sentence.form(at) not in INDEFINITE_ARTICLES or not sentence.space_before(at + 1):
        return False
    is_letter = sentence.nodes[at].text == "A" and at and sentence.nodes[at - 1].is_word
    return not is_letter or (sentence.text.isupper() and sentence.tags[at] == "DT")


def leaves_articles_known(sentence: Sentence, option: EditOption) -> bool:
    """Whether the right article is known for each word that the option may bring after one."""
    line = [option.span.start - 1, *option.output(), option.span.stop]
    for left, right in pairwise(line):
        if isinstance(left, NewWord):
            last = -1 if left.form in INDEFINITE_ARTICLES else None
        else:
            # Other cuts may go on from this one, as far as the article's noun.
            is_parted = right != left + 1 and is_article(sentence, left)
            last = sentence.heads[left] if is_parted else None
        if last is None or right == len(sentence):
            continue
        later = range(right + 1, last + 1) if isinstance(right, int) else range(0)
        words = (right, *(at for at in later if sentence.space_before(at)))
        if not all(article_before(sentence, word) for word in words):
            return False
    return True


def _starts_with_vowel_sound(part: str) -> bool | None:
    plain = part.lower()
    if part.isdigit():
        return bool(_VOWEL_NUMBER.fullmatch(part))
    as_letters, as_word = plain[0] in _VOWEL_NAMED_LETTERS, bool(_VOWEL_SOUND.match(plain))
    if len(part) == 1 or not re.search("[aeiouy]", plain):
        return None if part.istitle() and len(part) > 1 and as_letters else as_letters  # "Mr"
    if not part.isupper():
        is_name = part.istitle() and plain not in common_words()
        is_disputed = _DISPUTED.match(plain) or (is_name and _DISPUTED_IN_NAMES.match(plain))
        return None if is_disputed else as_word
    if len(part) > _LONGEST_INITIALISM and (
        plain in common_words() or _PRONOUNCEABLE.fullmatch(plain)
    ):
        return as_word
    is_spelt_out = len(part) < _LONGEST_INITIALISM or not _STARTS_A_SYLLABLE.match(plain)
    return as_letters if is_spelt_out or as_letters == as_word else None


def _articles(sentence: Sentence) -> Iterator[int]:
    return (at for at in range(len(sentence)) if is_article(sentence, at))


def _written_from(sentence: Sentence, at: int) -> str:
    """The text from a token to the next space, without the punctuation around it."""
    chunk = "".join(sentence.text[sentence.starts[at] :].split(maxsplit=1)[:1])
    return chunk.strip(_SILENT_MARKS + ".,;:!?)”’")
