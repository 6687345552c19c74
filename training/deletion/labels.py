"""Reads the model-labelled cuts in sentences of the corpora.

A line holds a sentence's hash and a mark for each of its words: `+` stays, `-` goes, and `!` goes
in a cut that breaks the sentence. The sentences stay in the corpora.
"""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import mmh3

from streamer.compression.deletion.learned import cut_between
from streamer.compression.options import EditOption
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import Piece, render, text_of
from streamer.evaluation.shortenings import Pair
from streamer.text.files import read_lines
from streamer.text.parsed import Sentence

# A language model shortened these, by deletion alone, as a copy editor would.
SHORTENINGS = Path(__file__).with_name("shortenings.txt.xz")
# A language model marked the flaws in these outputs of compress, without seeing their sources.
PROOFREADINGS = Path(__file__).with_name("proofreadings.txt.xz")
# The network does not learn from the last lines of each file: the weights are tuned on them.
TUNING_LINES = 600


@dataclass(frozen=True)
class MarkedSentence:
    """A sentence has one mark, `+`, `-` or `!`, for each of its words."""

    sentence: Sentence
    marks: str

    def gaps(self) -> dict[tuple[int, int], bool]:
        """Maps the two words around each cut to whether the cut breaks the sentence."""
        words = [-1, *(node.at for node in self.sentence.words), len(self.sentence)]
        runs = re.finditer("[-!]+", self.marks)
        return {(words[run.start()], words[run.end() + 1]): "!" in run[0] for run in runs}

    def written(self) -> tuple[list[Piece], list[EditOption]]:
        punctuation = Punctuation(self.sentence)
        cuts = [cut_between(self.sentence, punctuation, *gap, holds=False) for gap in self.gaps()]
        return render(self.sentence, punctuation, cuts), cuts

    def pair(self) -> Pair:
        return Pair(self.sentence.text, (text_of(self.written()[0]),))


def hash_of(sentence: str) -> str:
    return f"{mmh3.hash64(sentence, signed=False)[0]:016x}"


def read_marks(path: Path) -> list[list[str]]:
    return list(map(str.split, read_lines(path)))


def read_labels(
    path: Path,
    lines: Iterable[str],
    parse: Callable[[Iterable[str]], list[Sentence]],
    *,
    tuning: bool = False,
) -> list[MarkedSentence]:
    """Finds the labelled sentences among the lines, and reports how many are missing."""
    rows = read_marks(path)
    rows = rows[-TUNING_LINES:] if tuning else rows[:-TUNING_LINES]
    wanted = {key for key, _ in rows}
    texts = {key: line for line in lines if (key := hash_of(line)) in wanted}
    sentences = dict(zip(texts, parse(texts.values()), strict=True))
    found = [MarkedSentence(sentences[key], marks) for key, marks in rows if key in sentences]
    if len(found) < len(rows):
        print(f"{path.name}: {len(found):,} of {len(rows):,} sentences found.", file=sys.stderr)
    return found
