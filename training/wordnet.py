"""Reads WordNet's database files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HYPERNYM, HYPONYM, ANTONYM, PERTAINYM, SIMILAR, SEE_ALSO, VERB_GROUP = "@~!\\&^$"


@dataclass(frozen=True)
class Pointer:
    """WordNet links a synset, or one of its words (counted from 1), to another by a pointer."""

    symbol: str
    offset: str
    source_word: int
    target_word: int


@dataclass(frozen=True)
class Synset:
    words: list[str]
    pointers: list[Pointer]
    gloss: list[str]


def entries(path: Path) -> Iterator[list[str]]:
    """Splits a WordNet file's lines into fields, and skips the indented licence at its top."""
    return (line.split() for line in path.read_text().splitlines() if line[0] != " ")


def read_synsets(path: Path) -> dict[str, Synset]:
    synsets = {}
    for fields in entries(path):
        end = 4 + 2 * int(fields[3], 16)
        words = [re.sub(r"\(\w+\)", "", word).replace("_", " ") for word in fields[4:end:2]]
        starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        pointers = [
            Pointer(fields[at], fields[at + 1], *bytes.fromhex(fields[at + 3])) for at in starts
        ]
        synsets[fields[0]] = Synset(words, pointers, fields[fields.index("|") + 1 :])
    return synsets


def read_senses(path: Path) -> dict[str, list[str]]:
    """Maps each word to the offsets of its synsets, commonest first."""
    return {fields[0]: fields[-int(fields[2]) :] for fields in entries(path)}
