"""Says which lines of the compression sets are learned from, tuned on and reported on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from streamer.compression.style import Style
from streamer.evaluation.shortenings import Pair, read_pairs
from streamer.text.files import read_lines

CORPORA = (
    "wikipedia-2015-part1",
    "bbc-news-2004-2005",
    "reuters21578",
    "sotu-1946-2026",
    "ungdc-1994-2024",
)

PairsByStyle = dict[Style, list[Pair]]


@dataclass(frozen=True)
class CompressionSets:
    """Where a set has no split, its odd lines are for learning and its even ones for reports."""

    find: Callable[[str], Path]
    """It gives the path of a file that the manifest names."""

    def _read(self, name: str) -> list[Pair]:
        return read_pairs(self.find(f"compression/{name}"))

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

    def learning_and_tuning_pairs(self) -> tuple[PairsByStyle, PairsByStyle]:
        """Keeps pairs from the network, as the weights must see it on sentences new to it."""
        google, clarke, wiki = (
            read(report=False) for read in (self.google, self.clarke, self.wiki)
        )
        return (
            {Style.HEADLINE: google[:7200], Style.CONCISE: clarke[:600] + wiki[:700]},
            {Style.HEADLINE: google[7200:], Style.CONCISE: clarke[600:] + wiki[700:]},
        )

    def corpus_lines(self, names: Iterable[str] = CORPORA) -> Iterator[str]:
        for name in names:
            yield from map(str.strip, read_lines(self.find(f"corpus/{name}.txt.xz")))
