"""Finds the phrases that a request asks to keep."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from streamer.text.tokens import Phrase, tokenize


def missing_phrases(text: str, phrases: Sequence[str]) -> list[str]:
    """Lists the phrases that the text lacks, whatever their capitals and spaces."""

    def spaced(words: str) -> str:
        return f" {' '.join(tokenize(words))} "

    tokens = spaced(text) if phrases else ""
    return [phrase for phrase in phrases if phrase.strip() and spaced(phrase) not in tokens]


def not_found(phrase: str) -> str:
    return f"{phrase!r}, to be kept, is not in the text."


def kept_parts(sentences: Sequence[Phrase], phrases: Iterable[str]) -> list[set[Phrase]]:
    """Gives each sentence its parts of the phrases, since one may run on into the next sentence."""
    by_first_token = defaultdict(set)
    for phrase in filter(None, map(tokenize, phrases)):
        by_first_token[phrase[0]].add(phrase)
    tokens = tuple(token for sentence in sentences for token in sentence)
    owners = [number for number, sentence in enumerate(sentences) for _ in sentence]
    parts = [set[Phrase]() for _ in sentences]
    for start, token in enumerate(tokens):
        for phrase in by_first_token.get(token, ()):
            if tokens[start : start + len(phrase)] == phrase:
                for owner, run in groupby(range(start, start + len(phrase)), owners.__getitem__):
                    parts[owner].add(tuple(tokens[at] for at in run))
    return parts
