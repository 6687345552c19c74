"""Tells English from text that a system left untranslated."""

import re
from collections.abc import Iterable, Sequence

from streamer.corpus.corpus import Corpus
from streamer.models.language_model.model import LanguageModel

_WORD = re.compile(r"(?<![^\s'’(])[^\W\d_]{2,}(?![^\s,.;:?!)])")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile(r"[a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
_RARE_LOG_PROB = -9.5
_FOREIGN_SHARE = 0.6
_LONGEST_PARTICLE = 3  # a foreign article or preposition: "der", "le"
# English headlines and lists are of rare words too, so it takes more of them to judge a text
# alone than beside a plainly English translation of it.
_FEWEST_ALONE, _FEWEST_BESIDE_ENGLISH = 6, 3


class EnglishTest:
    """Goes by the script, and by how rare in English the words without a capital are."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = list({word for text in texts for word in _uncapitalized(text)})
        log_probs = LanguageModel().log_probs([(word,) for word in words], Corpus.of())
        self._rare = {w for w, each in zip(words, log_probs, strict=True) if each < _RARE_LOG_PROB}

    def is_foreign(self, text: str) -> bool:
        return is_in_another_script(text) or self._is_strange(text, _FEWEST_ALONE)

    def is_untranslated(self, sentence: str, translations: Sequence[str]) -> bool:
        """Whether it is strange, and its strange words are not those of an English translation."""
        if not self._is_strange(sentence, _FEWEST_BESIDE_ENGLISH):
            return False
        english = [each for each in translations if each and not self._is_strange(each, 1)]
        own = self._rare.intersection(_uncapitalized(sentence))
        return bool(english) and 4 * len(own & set(_uncapitalized(" ".join(english)))) < len(own)

    def _is_strange(self, text: str, fewest: int) -> bool:
        words = _uncapitalized(text)
        rare = [word for word in words if word in self._rare]
        has_particle = any(len(word) <= _LONGEST_PARTICLE for word in rare)
        return has_particle and len(rare) >= max(fewest, _FOREIGN_SHARE * len(words))


def is_in_another_script(text: str) -> bool:
    return not text.isascii() and 2 * len(_LATIN.findall(text)) < len(_LETTER.findall(text))


def _uncapitalized(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word.islower()]
