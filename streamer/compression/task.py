"""Reads a request: finds its sentences and the length that it asks for, or refuses it."""

from collections.abc import Sequence

from streamer.compression.kept_phrases import kept_parts
from streamer.compression.length import Length, at_ratio, count_words
from streamer.compression.protection import Protection
from streamer.compression.request import CompressRequest
from streamer.compression.style import Style
from streamer.errors import InputError, LimitError
from streamer.text.limits import (
    MAX_COMPRESSED_CHARS,
    MAX_COMPRESSED_SENTENCES,
    MAX_COMPRESSED_TOKENS,
)
from streamer.text.parsed import Sentence
from streamer.text.prose import Prose, ProseSentence
from streamer.text.tokens import tokenize

HEADLINE_RATIO = 0.5


class Task:
    def __init__(self, request: CompressRequest) -> None:
        self.request, self.prose = request, Prose(request.text)
        self.sentences = _locate(self.prose)
        self.length = _length(request, self.prose.text)
        self.lossless = request.lossless or not self.length
        # Only `concise` proposes and judges the small edits that lose nothing.
        self.style = Style.CONCISE if self.lossless else Style(request.style)

    def protections(self, parsed: Sequence[Sentence]) -> list[Protection]:
        kept = kept_parts([sentence.forms for sentence in parsed], self.request.keep)
        return [
            Protection(sentence, each.protected, keep)
            for sentence, each, keep in zip(parsed, self.sentences, kept, strict=True)
        ]


def _locate(prose: Prose) -> list[ProseSentence]:
    if not count_words(prose.text):
        raise InputError("There are no words to compress.")
    sentences = []
    for sentence in prose.sentences():
        sentences.append(sentence)
        if len(sentences) > MAX_COMPRESSED_SENTENCES:
            raise LimitError(f"compress takes {MAX_COMPRESSED_SENTENCES} sentences at a time.")
        check_length(sentence.text)
    return sentences


def check_length(sentence: str) -> None:
    if len(sentence) > MAX_COMPRESSED_CHARS or len(tokenize(sentence)) > MAX_COMPRESSED_TOKENS:
        raise LimitError(
            f"The sentence that begins {sentence[:30]!r} is too long: compress takes "
            f"{MAX_COMPRESSED_TOKENS} tokens and {MAX_COMPRESSED_CHARS:,} characters a sentence."
        )


def _length(request: CompressRequest, text: str) -> Length | None:
    if request.max_chars:
        return Length(request.max_chars, len, "character")
    if request.max_words:
        return Length(request.max_words)
    ratio = request.ratio or (HEADLINE_RATIO if request.style == Style.HEADLINE else None)
    return Length(at_ratio(count_words(text), ratio)) if ratio else None
