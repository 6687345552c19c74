"""Aligns two phrases or two sides of a rule: identical symbols first, then the runs between."""

from collections.abc import Hashable, Iterator
from functools import cache
from itertools import groupby, product

from storage.phrases import MAX_PHRASE_TOKENS

Symbols = tuple[Hashable, ...]
"""A side of a rule is a run of tokens and placeholders, such as gaps."""

Alignment = tuple[tuple[int, int], ...]
"""Each link pairs a position in the source with one in the target. Gaps count as positions."""


def align(source: Symbols, target: Symbols) -> Alignment:
    """Links the symbols of two sides. Swapping them mirrors the links, so scores are symmetric."""
    if set(source).isdisjoint(target):
        return _link_whole_sides(len(source), len(target))
    if (len(source), str(source)) > (len(target), str(target)):
        return tuple(sorted((right, left) for left, right in align(target, source)))
    anchors = _link_identical(source, target)
    links = list(anchors.items())
    for source_run, target_run in _pair_runs(anchors, len(source), len(target)):
        links += _link_runs(source_run, target_run)
    return tuple(sorted(links))


@cache
def _link_whole_sides(sources: int, targets: int) -> Alignment:
    return tuple(_link_runs(range(sources), range(targets)))


def _link_identical(source: Symbols, target: Symbols) -> dict[int, int]:
    """Links the symbols that both sides have.

    A repeated word goes to the copy that has the same neighbours, or else to the nearest.
    """
    shared = set(source) & set(target)
    candidates = sorted(
        (
            -(source[left - 1 : left] == target[right - 1 : right])
            - (source[left + 1 : left + 2] == target[right + 1 : right + 2]),
            abs((left + 0.5) / len(source) - (right + 0.5) / len(target)),
            left,
            right,
        )
        for left, symbol in enumerate(source)
        if symbol in shared
        for right, twin in enumerate(target)
        if twin == symbol
    )
    anchors: dict[int, int] = {}
    for *_, left, right in candidates:
        if left not in anchors and right not in anchors.values():
            anchors[left] = right
    return anchors


def _pair_runs(
    anchors: dict[int, int], sources: int, targets: int
) -> Iterator[tuple[range, range]]:
    """Pairs each run of unlinked symbols with a run on the other side.

    Runs between the same two links go together first, and then runs that share one link.
    """
    lefts, rights = _runs(sources, set(anchors)), _runs(targets, set(anchors.values()))
    across = {**anchors, -1: -1, sources: targets}

    def closeness(runs: tuple[range, range]) -> int:
        left, right = runs
        before, after = across[left.start - 1], across[left.stop]
        if (after, before) == (right.start - 1, right.stop):
            return 2
        return (before == right.start - 1) + (after == right.stop)

    for left, right in sorted(filter(closeness, product(lefts, rights)), key=closeness)[::-1]:
        if left in lefts and right in rights:
            lefts.remove(left)
            rights.remove(right)
            yield left, right


def _runs(length: int, linked: set[int]) -> list[range]:
    groups = groupby(range(length), key=linked.__contains__)
    runs = [list(places) for is_linked, places in groups if not is_linked]
    return [range(run[0], run[-1] + 1) for run in runs]


def _link_runs(left: range, right: range) -> list[tuple[int, int]]:
    """Links two runs along their diagonal, or all to all if they are short and differ in length."""
    shorter, longer = sorted([len(left), len(right)])
    if shorter < longer <= MAX_PHRASE_TOKENS:
        return list(product(left, right))
    middles = [(step + 0.5) / shorter for step in range(shorter)]
    return [(left[int(at * len(left))], right[int(at * len(right))]) for at in middles]
