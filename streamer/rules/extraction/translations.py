"""Counts translation rules, by spilling their occurrences to files that each fit in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storage.arrays import Hashes, Ints, kernel, mix
from streamer.rules.extraction.occurrences import OCCURRENCE, SWAPPED

_BUCKETS = 256


@dataclass(frozen=True)
class TranslationRules:
    """Holds the translation rules that share a foreign side with another, grouped by that side."""

    examples: NDArray[Any]
    """Each rule is represented by its first occurrence."""
    counts: Ints
    foreign_counts: Ints
    """This and `english_counts` count every occurrence of a rule's side, even in dropped rules."""
    english_counts: Ints
    labels: NDArray[np.str_]

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "TranslationRules":
        with np.load(path) as file:
            return cls(*(file[field.name] for field in fields(cls)))


def count_translations(
    batches: Iterable[NDArray[Any]], label_ids: dict[str, int], min_count: int, scratch: Path
) -> TranslationRules:
    with TemporaryDirectory(dir=scratch) as folder:
        buckets = [Path(folder, str(number)) for number in range(_BUCKETS)]
        for batch in batches:
            _spill(batch, buckets)
        counted = [_count(bucket, min_count) for bucket in _read(buckets)]
        examples, counts, foreign_counts = map(np.concatenate, zip(*counted, strict=True))
        sides, side_of_rule = np.unique(examples["english"] & ~SWAPPED, return_inverse=True)
        side_counts = np.zeros(len(sides), np.int64)
        for bucket in _read(buckets):
            seen = np.sort(bucket["english"] & ~SWAPPED)
            _add_matches(sides, seen, side_counts)
    labels = np.array(list(label_ids), str)
    return TranslationRules(examples, counts, foreign_counts, side_counts[side_of_rule], labels)


def run_starts(*columns: NDArray[Any]) -> Ints:
    """Returns the index at which each run of equal rows begins in sorted columns."""
    is_first = np.zeros(len(columns[0]), bool)
    is_first[:1] = True
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(is_first)


def _spill(batch: NDArray[Any], buckets: list[Path]) -> None:
    numbers = batch["foreign"].astype(np.uint8)
    batch = batch.take(np.argsort(numbers, kind="stable"))
    bounds = [0, *np.cumsum(np.bincount(numbers, minlength=_BUCKETS))]
    for path, (start, end) in zip(buckets, pairwise(bounds), strict=True):
        with path.open("ab") as file:
            file.write(batch[start:end].tobytes())


def _read(buckets: list[Path]) -> Iterator[NDArray[Any]]:
    return (np.fromfile(path, OCCURRENCE) for path in buckets)


def _count(bucket: NDArray[Any], min_count: int) -> tuple[NDArray[Any], Ints, Ints]:
    keys = _rule_keys(bucket["foreign"], bucket["english"])
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    counts = np.diff(starts, append=len(keys))
    is_frequent = counts >= min_count
    examples = bucket.take(np.minimum.reduceat(order, starts)[is_frequent])
    order = np.argsort(examples["foreign"], kind="stable")
    examples, counts = examples.take(order), counts[is_frequent][order]

    sides, sizes = np.unique(examples["foreign"], return_counts=True)
    side_counts = np.zeros(len(sides), np.int64)
    _add_matches(sides, np.sort(bucket["foreign"]), side_counts)
    is_pivot = np.repeat(sizes > 1, sizes)
    return examples[is_pivot], counts[is_pivot], np.repeat(side_counts, sizes)[is_pivot]


@kernel
def _rule_keys(foreign: Hashes, english: Hashes) -> Hashes:
    keys = np.empty_like(foreign)
    for at in range(len(keys)):
        keys[at] = mix(foreign[at], english[at])
    return keys


@kernel
def _add_matches(sides: Hashes, seen: Hashes, counts: Ints) -> None:
    """Adds to `counts` how often each hash of `sides` occurs in `seen`. Both must be sorted."""
    at = 0
    for side in seen:
        while at < len(sides) and sides[at] < side:
            at += 1
        if at < len(sides) and sides[at] == side:
            counts[at] += 1
