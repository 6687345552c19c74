"""Finds the noun phrases that corefer: across translations of a sentence, and across documents."""

from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from streamer.repair.content_words import LINKING_TAGS, content_stems, is_content, stems_of
from streamer.repair.ngrams import bag, f_measure
from streamer.repair.phrases.chunking import noun_phrases
from streamer.text.parsed import Sentence, Span

_OPEN, _CLOSE = "<NP>", "</NP>"
# A symbol is repeated by its weight, so that the longest common subsequence is the heaviest.
_CONTENT_WEIGHT, _OTHER_WEIGHT = 3, 2
_ALIGNED_OVERLAP = 0.25
_MOVED_OVERLAP = 0.5
_ACROSS_DOCUMENTS_OVERLAP = 0.6


def align(one: Sentence, other: Sentence) -> dict[Span, Span]:
    """Maps the noun phrases of one translation to the spans that say the same in the other.

    Words and phrase brackets are aligned in order, and the text between aligned brackets is taken
    to corefer. A phrase that has moved is then found by its words.
    """
    if one.forms == other.forms:
        return {span: span for span in noun_phrases(one)}
    (symbols, places), (other_symbols, other_places) = _bracketed(one), _bracketed(other)
    brackets = {
        (symbols[block.a + step], places[block.a + step]): other_places[block.b + step]
        for block in LCSseq.editops(symbols, other_symbols).as_matching_blocks()
        for step in range(block.size)
    }
    aligned = {}
    for span in noun_phrases(one):
        start, end = brackets.get((_OPEN, span.start)), brackets.get((_CLOSE, span.end))
        if start is not None and end is not None and _agree(one, span, other, Span(start, end)):
            aligned[span] = Span(start, end)
    return aligned | dict(_moved(one, other, aligned))


def corefer_across_documents(one: Sentence, other: Sentence) -> dict[Span, Span]:
    """Pairs the phrases of two similar sentences that have most of their words in common."""
    pairs = {}
    for span in noun_phrases(one):
        telling = {one.forms[i] for i in span.indices if one.tags[i] not in LINKING_TAGS}
        overlaps = {
            each: f_measure(bag(one.forms_in(span)), bag(other.forms_in(each)))
            for each in noun_phrases(other)
            if len(telling.intersection(other.forms_in(each))) >= 2
        }
        if overlaps and max(overlaps.values()) >= _ACROSS_DOCUMENTS_OVERLAP:
            pairs[span] = max(overlaps, key=overlaps.__getitem__)
    return pairs


@lru_cache(maxsize=64)
def _bracketed(sentence: Sentence) -> tuple[list[str], list[int]]:
    """Turns a sentence's stems and noun phrase brackets into symbols, with their token indices."""
    opening = {span.start for span in noun_phrases(sentence)}
    closing = {span.end for span in noun_phrases(sentence)}
    symbols: list[str] = []
    places: list[int] = []
    for index, (form, stem) in enumerate(zip(sentence.forms, stems_of(sentence), strict=True)):
        weight = _CONTENT_WEIGHT if is_content(form) else _OTHER_WEIGHT
        own = [_OPEN] * (index in opening) + [stem] * weight
        symbols += own
        places += [index] * len(own)
        if index + 1 in closing:
            symbols.append(_CLOSE)
            places.append(index + 1)
    return symbols, places


def _agree(one: Sentence, span: Span, other: Sentence, match: Span) -> bool:
    """Whether two aligned phrases share words, or stand between the same two words."""
    if f_measure(content_stems(one, span), content_stems(other, match)) >= _ALIGNED_OVERLAP:
        return True
    return one.neighbors(span) == other.neighbors(match) and match in noun_phrases(other)


def _moved(
    one: Sentence, other: Sentence, aligned: dict[Span, Span]
) -> Iterator[tuple[Span, Span]]:
    taken = {index for span in aligned.values() for index in span.indices}
    free = {
        span: content_stems(other, span) for span in noun_phrases(other) if span.start not in taken
    }
    for span in noun_phrases(one):
        if span not in aligned and free:
            words = content_stems(one, span)
            best = max(free, key=lambda each: f_measure(words, free[each]))
            if f_measure(words, free[best]) >= _MOVED_OVERLAP:
                del free[best]
                yield span, best
