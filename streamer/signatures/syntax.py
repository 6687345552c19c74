"""Implements the paper's syntax model, with features from the parse around a phrase.

A feature's key is a hash of its family's name and of its parts, such as a side and a word.
"""

from functools import cache
from typing import Any

import mmh3
import numpy as np
from numpy.typing import NDArray

from storage.arrays import Hashes, Ids, Ints, kernel, mix
from storage.phrases import hash_words
from storage.segment import Ranges, Segment
from storage.suffixes import EDGE_ID
from streamer.signatures.projection import Pool, add_feature

NODE = np.dtype(
    [
        ("tag", "<u2"),
        ("relation", "<u2"),
        ("category", "<u2"),  # This labels the token's subtree.
        ("head", "<i2"),  # This and the subtree's ends are distances from the token.
        ("first", "<i2"),
        ("last", "<i2"),
    ]
)
"""A segment stores this record beside each token, to give the token's place in its parse."""
Nodes = NDArray[Any]

LEX, POS, LEX_PAIR, POS_PAIR = hash_words(["lex", "pos", "lex-pair", "pos-pair"])
DEP, CHILD, HEAD, GOV, MISS = hash_words(["dep", "child", "head", "syn-gov", "syn-miss"])
L, R = hash_words(["L", "R"])
_WINDOW = 3


@cache
def label_code(label: str) -> int:
    return mmh3.hash(label) & 0xFFFF


def add_contexts(sums: Ints, pool: Pool, segment: Segment, ranges: Ranges) -> None:
    nodes = segment.annotations.view(NODE).ravel()
    text = segment.tokens, segment.lexicon.hashes, nodes
    _add_contexts(sums, pool, *text, segment.positions, ranges.starts, ranges.ends, ranges.lengths)


@kernel
def _add_contexts(
    sums: Ints,
    pool: Pool,
    tokens: Ids,
    hashes: Hashes,
    nodes: Nodes,
    positions: Ids,
    starts: Ints,
    ends: Ints,
    lengths: Ints,
) -> None:
    for phrase in range(len(starts)):
        for position in positions[starts[phrase] : ends[phrase]]:
            start = np.int64(position)
            for key in features(tokens, hashes, nodes, start, start + lengths[phrase]):
                add_feature(sums[phrase], pool, key, 1)


@kernel
def features(tokens: Ids, hashes: Hashes, nodes: Nodes, start: Any, end: Any) -> list[np.uint64]:
    keys = [np.uint64(0) for _ in range(0)]
    _window(keys, tokens, hashes, nodes, L, start - 1, -1)
    _window(keys, tokens, hashes, nodes, R, end, 1)
    _links(keys, tokens, hashes, nodes, start, end)
    _constituents(keys, tokens, hashes, nodes, start, end)
    return keys


@kernel
def _window(
    keys: list[np.uint64], tokens: Ids, hashes: Hashes, nodes: Nodes, side: Any, at: int, step: int
) -> None:
    """Adds keys for the words and tags on one side of the phrase, with their distances.

    Each one counts alone, and paired with its neighbour on the side nearer the phrase.
    """
    for distance in range(1, _WINDOW + 1):
        place, word, tag = mix(side, distance), hashes[tokens[at]], nodes[at]["tag"]
        keys.append(mix(mix(LEX, place), word))
        keys.append(mix(mix(POS, place), tag))
        if distance > 1:
            keys.append(mix(mix(mix(LEX_PAIR, place), word), hashes[tokens[at - step]]))
            keys.append(mix(mix(mix(POS_PAIR, place), tag), nodes[at - step]["tag"]))
        if tokens[at] == EDGE_ID:
            break
        at += step


@kernel
def _links(
    keys: list[np.uint64], tokens: Ids, hashes: Hashes, nodes: Nodes, start: int, end: int
) -> None:
    """Adds keys for each dependency that crosses the phrase's edge, with its outer word and tag."""
    low, high = start, end
    for at in range(start, end):
        low, high = min(low, at + nodes[at]["first"]), max(high, at + nodes[at]["last"] + 1)
    for at in range(low, high):
        head = at + nodes[at]["head"]
        inside = start <= at < end
        if inside != (start <= head < end):
            family, outside = (DEP, head) if inside else (CHILD, at)
            link = mix(mix(family, nodes[at]["relation"]), L if outside < start else R)
            keys.append(mix(link, hashes[tokens[outside]]))
            keys.append(mix(link, nodes[outside]["tag"]))


@kernel
def _constituents(
    keys: list[np.uint64], tokens: Ids, hashes: Hashes, nodes: Nodes, start: int, end: int
) -> None:
    """Adds keys that describe the smallest subtree that covers the phrase.

    One key is the subtree's category. If the phrase is the whole subtree, others give its head. If
    the phrase lacks one constituent at either end, another gives that constituent's label.
    """
    top = start
    while nodes[top]["head"] and (
        top + nodes[top]["first"] > start or top + nodes[top]["last"] + 1 < end
    ):
        top += nodes[top]["head"]
    first, stop = top + nodes[top]["first"], top + nodes[top]["last"] + 1
    keys.append(mix(GOV, nodes[top]["category"]))
    if first == start and stop == end:
        keys.append(mix(HEAD, hashes[tokens[top]]))
        keys.append(mix(HEAD, nodes[top]["tag"]))
    elif first == start or stop == end:
        # As in the paper's Figure 6, the side says where the phrase is, not the missing part.
        side, missing = (
            (L, _root(nodes, end, stop)) if first == start else (R, _root(nodes, first, start))
        )
        if missing >= 0:
            label = nodes[missing]["tag"] if missing == top else nodes[missing]["category"]
            keys.append(mix(mix(MISS, side), label))


@kernel
def _root(nodes: Nodes, start: int, end: int) -> int:
    """Finds the only token of a span that has no head inside it, or -1 if there are several."""
    root = -1
    for at in range(start, end):
        if nodes[at]["head"] == 0 or not start <= at + nodes[at]["head"] < end:
            if root >= 0:
                return -1
            root = at
    return root
