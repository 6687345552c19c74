"""Reads clusters of reports, as they are or with one conflict planted in them."""

import csv
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from streamer.text.files import read_lines

LABELS = Path(__file__).with_name("labels")
MULTI_NEWS, NEUS = "clusters/multi-news.sample.jsonl.xz", "clusters/neus-allsides.dev.jsonl"

VERSIONS = re.compile(r"{(.*)\|(.*)}")


@dataclass(frozen=True)
class Planted:
    """Holds a cluster in which the characters from `start` to `end` of one report are rewritten."""

    original: list[str]
    kind: str
    document: int
    start: int
    end: int
    words: str

    @property
    def documents(self) -> list[str]:
        text = self.original[self.document]
        changed = text[: self.start] + self.words + text[self.end :]
        return [changed if at == self.document else each for at, each in enumerate(self.original)]


def read_clusters(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_lines(path) if line.strip()]


def read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE))


def read_planted(path: Path, clusters: list[dict]) -> Iterator[Planted]:
    """Reads the rewritings of some public clusters, which are named by their ids."""
    documents = {each["id"]: each["documents"] for each in clusters}
    for row in (each for each in read_table(path) if each["cluster"] in documents):
        place = (int(row[name]) for name in ("document", "start", "end"))
        yield Planted(documents[row["cluster"]], row["kind"], *place, row["planted"])


def read_typed(path: Path) -> Iterator[Planted]:
    """Reads short clusters: a kind and then the reports, one of which has `{original|planted}`.

    A cluster of the kind "none" has nothing planted.
    """
    for kind, *reports in (line.split("\t") for line in read_lines(path) if line.strip()):
        found = [(at, match) for at, each in enumerate(reports) if (match := VERSIONS.search(each))]
        original = [VERSIONS.sub(r"\1", each) for each in reports]
        for at, match in found:
            yield Planted(original, kind, at, match.start(), match.end(1) - 1, match[2])
        if not found:
            yield Planted(original, kind, 0, 0, 0, "")


def key_of(sentence: str) -> str:
    """Names a public sentence in a file of labels, without copying it."""
    return f"{zlib.crc32(sentence.encode()):08x}"
