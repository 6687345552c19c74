"""Finds the pairs of phrases that are consistent with an alignment."""

from functools import lru_cache
from typing import cast

from storage.phrases import MAX_PHRASE_TOKENS
from streamer.text.alignment import Alignment, Symbols
from streamer.text.tokens import Phrase

PhrasePair = tuple[Phrase, Phrase]


def consistent_pairs(source: Symbols, target: Symbols, alignment: Alignment) -> list[PhrasePair]:
    """Lists the pairs of phrases that are linked to each other and to nothing outside the pair.

    Each phrase has 1 to 4 words and no gap.
    """
    kinds = tuple(map(type, source)), tuple(map(type, target))
    places = _consistent_places(*kinds, alignment)
    return cast("list[PhrasePair]", [(source[left], target[right]) for left, right in places])


# A grammar of millions of rules has only thousands of shapes.
@lru_cache(maxsize=1 << 12)
def _consistent_places(
    source: tuple[type, ...], target: tuple[type, ...], alignment: Alignment
) -> list[tuple[slice, slice]]:
    # Phrases are consistent when they touch the same links.
    targets = _places_by_links(target, [right for _, right in alignment])
    sources = _places_by_links(source, [left for left, _ in alignment])
    places = [
        (left, right)
        for links, lefts in sources.items()
        for left in lefts
        for right in targets.get(links, ())
    ]
    return sorted(places)


def _places_by_links(kinds: tuple[type, ...], link_ends: list[int]) -> dict[int, list[slice]]:
    """Groups the phrases of one side, by the set of links (as bits) that end in them."""
    links_at = [0] * len(kinds)
    for number, position in enumerate(link_ends):
        links_at[position] |= 1 << number
    places: dict[int, list[slice]] = {}
    for start in range(len(kinds)):
        links = 0
        for last in range(start, min(start + MAX_PHRASE_TOKENS, len(kinds))):
            if kinds[last] is not str:
                break
            if links := links | links_at[last]:
                places.setdefault(links, []).append(slice(start, last + 1))
    return places
