"""Which lines of the compression sets are learned from, tuned on and reported on."""

from dataclasses import dataclass
from pathlib import Path

from streamer.compression.pairs import Pair, read_pairs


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
