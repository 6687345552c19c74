"""Splits text into sentences, at the ends of lines and at likely spaces within them.

The chunk before a space votes on whether it closes a sentence, and the chunk after on whether it
opens one. Each vote depends on one chunk alone, so that ingest can cache it.
"""

import re
from collections.abc import Iterator

from streamer.text.tokens import CHUNK, Phrase, cut

NO, PERHAPS, YES = 0, 1, 2
VOTES_TO_SPLIT = YES + PERHAPS

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")  # `str.splitlines` splits at these.
_STOPS = {".", "!", "?"}
_CLOSERS = {'"', "'", ")", "]"}


def closing_vote(tokens: Phrase) -> int:
    """Votes on whether a chunk with these tokens ends a sentence.

    A final stop is a yes. An ellipsis, or a stop inside quotes, needs a capital after it.
    """
    inner = [token for token in tokens if token not in _CLOSERS]
    if not inner:
        return NO
    if tokens[-1] in _STOPS:
        return YES
    return PERHAPS if inner[-1] in _STOPS or inner[-1] == "..." else NO


def opening_vote(chunk: str) -> int:
    """Votes on whether a chunk starts a sentence. A digit does not, as in "No. 5" or "Art. 12"."""
    first = chunk.lstrip("\"'`“‘«([")[:1]
    if not first.isalpha():
        return NO
    return PERHAPS if first.islower() else YES


def locate_sentences(text: str) -> Iterator[slice]:
    """Yields each sentence's place in the text, without the white space around it."""
    for line in _LINE.finditer(text):
        start, end, closing = None, 0, NO
        for chunk in CHUNK.finditer(text, *line.span()):
            if not (tokens := cut(chunk[0])):
                continue
            if start is None or closing + opening_vote(chunk[0]) >= VOTES_TO_SPLIT:
                if start is not None:
                    yield slice(start, end)
                start = chunk.start()
            end, closing = chunk.end(), closing_vote(tokens)
        if start is not None:
            yield slice(start, end)


def split_sentences(text: str) -> list[str]:
    return [text[place] for place in locate_sentences(text)]
