"""Which lines of the compression sets are learned from, tuned on and reported on."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from streamer.compression.length import count_words
from streamer.compression.pairs import Pair, read_pairs
from streamer.text.files import read_lines
from streamer.text.sentences import split_sentences

CORPORA = (
    "wikipedia-2015-part1",
    "bbc-news-2004-2005",
    "reuters21578",
    "sotu-1946-2026",
    "ungdc-1994-2024",
)


@dataclass(frozen=True)
class Sets:
    """Where a set has no split, its odd lines are for learning and its even ones for reports."""

    data: Path

    def _read(self, name: str) -> list[Pair]:
        return read_pairs(self.data / "compression" / name)

    def google(self, *, report: bool) -> list[Pair]:
        return self._read("google.dev.jsonl" if report else "google.train.jsonl.xz")

    def clarke(self, *, report: bool) -> list[Pair]:
        return self._half("clarke-written.jsonl", report)

    def wiki(self, *, report: bool) -> list[Pair]:
        return self._half("wiki-concise-full.jsonl.xz", report)

    def wmt(self, *, report: bool) -> list[Pair]:
        return self._half("wmt-multiref.pairs.jsonl", report)

    def _half(self, name: str, even: bool) -> list[Pair]:
        return [pair for pair in self._read(name) if (pair.line % 2 == 0) == even]


def sample_sentences(data: Path, count: int, seed: int) -> list[str]:
    random, sentences = Random(seed), []
    for name in CORPORA:
        lines = list(read_lines(data / "corpus" / f"{name}.txt.xz"))
        random.shuffle(lines)
        usable = (
            line.strip()
            for line in lines
            if 8 <= count_words(line) <= 80 and len(split_sentences(line)) == 1
        )
        sentences += [next(usable) for _ in range(count // len(CORPORA))]
    return sentences
