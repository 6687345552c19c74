"""Reads the labelled pairs of sentences, and turns each into two questions for the network."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from streamer.models.entailment import Stance
from streamer.text.sentences import split_sentences
from training.summary.clusters import VERSIONS, key_of, read_table

LABELS = Path(__file__).with_name("labels")

_ONE_HELD_OUT_IN = 7


class Example(NamedTuple):
    witness: str
    claim: str
    stance: Stance
    story: str

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.story.encode()) % _ONE_HELD_OUT_IN == 0


def read_examples(lesson: str, clusters: list[dict]) -> list[Example]:
    return [*_found(LABELS / lesson, clusters), *_written(LABELS / lesson)]


def _found(folder: Path, clusters: list[dict]) -> Iterator[Example]:
    """Yields pairs from real reports. In some, a part of the first sentence is reworded."""
    reports = (report for cluster in clusters for report in cluster["documents"])
    sentences = {key_of(each): each for report in reports for each in split_sentences(report)}
    for row in read_table(folder / "found.tsv"):
        first, second = sentences[row["first"]], sentences[row["second"]]
        if row["start"]:
            first = first[: int(row["start"])] + row["words"] + first[int(row["end"]) :]
        yield from _both_ways(first, second, row["label"], row["cluster"])


def _written(folder: Path) -> Iterator[Example]:
    for row in read_table(folder / "written.tsv"):
        for version, label in [(r"\1", row["label"]), (r"\2", row["planted"])]:
            if label:
                first, second = (VERSIONS.sub(version, row[each]) for each in ("first", "second"))
                yield from _both_ways(first, second, label, row["first"])


def _both_ways(first: str, second: str, label: str, story: str) -> Iterator[Example]:
    for side, claim, witness in [("first", first, second), ("second", second, first)]:
        if label in ("both", "first", "second", "neither"):
            stance = Stance.SUPPORTS if label in ("both", side) else Stance.SILENT
        else:
            stance = Stance[label.upper()]
        yield Example(witness, claim, stance, story)
