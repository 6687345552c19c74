"""Which lines of the compression sets are learned from, tuned on and reported on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.deletion_model.labels import PROOFREADINGS, SHORTENINGS, hash_of, read_marks
from streamer.compression.length import count_words
from streamer.evaluation.shortenings import Pair, read_pairs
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


def corpus_lines(data: Path, names: Iterable[str] = CORPORA) -> Iterator[str]:
    for name in names:
        yield from map(str.strip, read_lines(data / "corpus" / f"{name}.txt.xz"))


def sample_sentences(data: Path, count: int, seed: int) -> list[str]:
    """Of those that the deletion model has not learned from."""
    random, sentences = Random(seed), []
    labelled = {key for path in (SHORTENINGS, PROOFREADINGS) for key, _ in read_marks(path)}
    for name in CORPORA:
        lines = list(corpus_lines(data, [name]))
        random.shuffle(lines)
        usable = (
            line
            for line in lines
            if 8 <= count_words(line) <= 80
            and len(split_sentences(line)) == 1
            and hash_of(line) not in labelled
        )
        sentences += [next(usable) for _ in range(count // len(CORPORA))]
    return sentences
