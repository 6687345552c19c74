"""Finds the translation rules of each sentence pair: labelled spans with up to two gaps.

A rule's English side is a labelled span. Its foreign side is the shortest span that holds the
words linked to it, provided that no other English word is linked there. Only constituents have
gaps, and only constituents are gaps. A rule without gaps also counts with the unlinked foreign
words at its edges: "during" is often linked only to the middle of "au cours de".
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from storage.arrays import inline_kernel, kernel, mix
from streamer.rules.extraction.parallel_corpus import ParallelCorpus, RaggedArray
from streamer.rules.extraction.spans import MAX_PHRASE_WORDS

MAX_GAPPED_SYMBOLS = 5
MAX_FOREIGN_SYMBOLS = 8
MAX_LOOSE_WORDS = 2

SWAPPED = np.uint64(1)
"""This bit of a rule's `english` hash is set if its gaps change order on the foreign side."""

OCCURRENCE = np.dtype(
    [
        ("foreign", "u8"),
        ("english", "u8"),
        ("sentence", "u4"),
        ("label", "u2"),
        ("start", "u1"),
        ("end", "u1"),
        ("foreign_start", "u1"),
        ("foreign_end", "u1"),
        ("gap_labels", "u2", 2),
        ("gap_starts", "u1", 2),
        ("gap_ends", "u1", 2),
    ]
)
"""An occurrence holds a hash of each side of a rule, labels included, and where it was seen.

A gap that the rule does not use has an empty span.
"""

# A block is an English span, the foreign span that it translates and their number of links.
_BLOCK = np.dtype(
    [(name, "i4") for name in ("label", "start", "end", "foreign_start", "foreign_end", "links")]
)
_FIRST_LABEL_SYMBOL = 1 << 32


def find_occurrences(corpus: ParallelCorpus, spans: NDArray[Any]) -> NDArray[Any]:
    bounds = np.flatnonzero(np.diff(spans["sentence"].astype(int), prepend=-1, append=-1))
    needed = 4 * len(spans)
    while True:
        found = np.zeros(needed, OCCURRENCE)
        needed = _find_all(corpus.english, corpus.foreign, corpus.links, spans, bounds, found)
        if needed <= len(found):
            return found[:needed]


@kernel
def _find_all(
    english: RaggedArray,
    foreign: RaggedArray,
    links: RaggedArray,
    spans: Any,
    bounds: Any,
    found: Any,
) -> int:
    """Fills `found` with rule occurrences and returns their number, even if not all of them fit."""
    count = 0
    for number in range(len(bounds) - 1):
        own = spans[bounds[number] : bounds[number + 1]]
        sentence = own[0].sentence
        words, foreign_words = _row(english, sentence), _row(foreign, sentence)
        blocks = _project(own, _row(links, sentence))
        is_linked = np.zeros(len(foreign_words), np.bool_)
        is_linked[_row(links, sentence)[:, 1]] = True
        for at, first, second in _choose(own, blocks):
            whole, gaps = blocks[at], (blocks[first], blocks[second])
            loose = 0 if gaps[0].links else MAX_LOOSE_WORDS
            before = _unlinked(is_linked, whole.foreign_start - 1, -1, loose)
            after = _unlinked(is_linked, whole.foreign_end, 1, loose)
            for start in range(whole.foreign_start - before, whole.foreign_start + 1):
                for end in range(whole.foreign_end, whole.foreign_end + after + 1):
                    if count < len(found):
                        rule = found[count]
                        rule.sentence, rule.foreign_start, rule.foreign_end = sentence, start, end
                        _describe(rule, words, foreign_words, whole, gaps[0], gaps[1])
                    count += 1
    return count


@inline_kernel
def _row(column: RaggedArray, sentence: int) -> Any:
    return column.values[column.offsets[sentence] : column.offsets[sentence + 1]]


@inline_kernel
def _unlinked(is_linked: Any, start: int, step: int, most: int) -> int:
    """Counts the consecutive unlinked words from `start` in one direction, up to `most`."""
    count, at = 0, start
    while count < most and 0 <= at < len(is_linked) and not is_linked[at]:
        count, at = count + 1, at + step
    return count


@kernel
def _project(spans: Any, links: Any) -> Any:
    """Pairs each English span with its foreign span, and adds an empty block to mean "no gap".

    A span that has no consistent translation gets a block with zero links.
    """
    blocks = np.zeros(len(spans) + 1, _BLOCK)
    for at, span in enumerate(spans):
        low, high, leaving, arriving = 255, 0, 0, 0
        for link in range(len(links)):
            if span.start <= links[link, 0] < span.end:
                low, high = min(low, links[link, 1]), max(high, links[link, 1] + 1)
                leaving += 1
        for link in range(len(links)):
            arriving += low <= links[link, 1] < high
        block = blocks[at]
        block.label, block.start, block.end = span.label, span.start, span.end
        block.foreign_start, block.foreign_end = low, high
        block.links = leaving if arriving == leaving else 0
    return blocks


@kernel
def _choose(spans: Any, blocks: Any) -> list[tuple[int, int, int]]:
    """Lists a sentence's rules as indexes of blocks: the whole span and two gaps, -1 for no gap."""
    gaps = [at for at in range(len(spans)) if spans[at].is_gap and blocks[at].links]
    rules = []
    for at in range(len(spans)):
        whole = blocks[at]
        if _is_rule(whole, blocks[-1], blocks[-1], MAX_PHRASE_WORDS):
            rules.append((at, -1, -1))
        if not (whole.links and spans[at].is_constituent):
            continue
        inner = [
            gap for gap in gaps if whole.start <= blocks[gap].start < blocks[gap].end <= whole.end
        ]
        for first in inner:
            if _is_rule(whole, blocks[first], blocks[-1], MAX_GAPPED_SYMBOLS):
                rules.append((at, first, -1))
            for second in inner:
                if _are_apart(blocks[first], blocks[second]) and _is_rule(
                    whole, blocks[first], blocks[second], MAX_GAPPED_SYMBOLS
                ):
                    rules.append((at, first, second))
    return rules


@inline_kernel
def _are_apart(first: Any, second: Any) -> Any:
    """Tests that two gaps are in English order and do not touch in the foreign sentence."""
    return first.end <= second.start and (
        first.foreign_end < second.foreign_start or second.foreign_end < first.foreign_start
    )


@inline_kernel
def _is_rule(whole: Any, first: Any, second: Any, max_symbols: int) -> Any:
    """Tests that a span with its gaps is short on both sides and has a link outside the gaps."""
    english, foreign = whole.end - whole.start, whole.foreign_end - whole.foreign_start
    for gap in (first, second):
        if gap.links:
            english -= gap.end - gap.start - 1
            foreign -= gap.foreign_end - gap.foreign_start - 1
    is_linked = whole.links > first.links + second.links
    return is_linked and english <= max_symbols and foreign <= MAX_FOREIGN_SYMBOLS


@inline_kernel
def _describe(rule: Any, english: Any, foreign: Any, whole: Any, first: Any, second: Any) -> None:
    """Fills in an occurrence's labels, its English positions and the hashes of its two sides."""
    rule.label, rule.start, rule.end = whole.label, whole.start, whole.end
    for at, gap in enumerate((first, second)):
        rule.gap_labels[at], rule.gap_starts[at], rule.gap_ends[at] = gap.label, gap.start, gap.end
    key = _hash_side(
        english,
        (whole.label, whole.start, whole.end),
        (first.label, first.start, first.end),
        (second.label, second.start, second.end),
    )
    is_swapped = second.links > 0 and second.foreign_start < first.foreign_start
    rule.english = key | SWAPPED if is_swapped else key & ~SWAPPED
    rule.foreign = _hash_side(
        foreign,
        (whole.label, np.int32(rule.foreign_start), np.int32(rule.foreign_end)),
        (first.label, first.foreign_start, first.foreign_end),
        (second.label, second.foreign_start, second.foreign_end),
    )


@inline_kernel
def _hash_side(words: Any, whole: Any, first: Any, second: Any) -> np.uint64:
    label, at, end = whole
    key = mix(0, _FIRST_LABEL_SYMBOL + label)
    while at < end:
        symbol, after = np.int64(words[at]), at + 1
        for gap_label, gap_start, gap_end in (first, second):
            if gap_start == at < gap_end:
                symbol, after = _FIRST_LABEL_SYMBOL + gap_label, gap_end
        key, at = mix(key, symbol), after
    return key
