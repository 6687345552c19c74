"""Measures how close a shortened sentence is to its reference shortenings."""

from collections import Counter
from collections.abc import Sequence
from math import exp

from sacrebleu import BLEU

from streamer.compression.length import count_words
from streamer.text.tokens import WRITTEN_WORD, is_word, tokenize

_SENTENCE_BLEU = BLEU(tokenize="none", effective_order=True)
_LENGTH_STRICTNESS = 10


def token_f1(output: str, references: Sequence[str]) -> float:
    """Returns the F1 of shared words with the closest reference, ignoring order and case."""
    found = _words(output)
    return max(
        2 * (found & wanted).total() / (found.total() + wanted.total())
        for wanted in map(_words, references)
    )


def bleu(output: str, references: Sequence[str]) -> float:
    """Returns smoothed sentence BLEU on Streamer's own tokens, from 0 to 1."""
    first, *others = (" ".join(tokenize(text)) for text in (output, *references))
    return _SENTENCE_BLEU.sentence_score(first, others).score / 100


def precis(source: str, output: str, references: Sequence[str], ratio: float) -> float:
    """Returns the paper's PRECIS metric: BLEU with a penalty for exceeding the length ratio."""
    excess = max(count_words(output) / count_words(source) - ratio, 0)
    return bleu(output, references) * exp(-_LENGTH_STRICTNESS * excess)


def first_words(text: str, count: int) -> str:
    words = [word for word in WRITTEN_WORD.finditer(text) if is_word(word[0])]
    return text if len(words) <= count else text[: words[max(count, 1) - 1].end()]


def _words(text: str) -> Counter[str]:
    return Counter(filter(is_word, tokenize(text)))
