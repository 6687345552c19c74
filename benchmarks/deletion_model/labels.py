"""Model-labelled cuts in sentences of the corpora.

A line holds a sentence's hash and a mark for each of its words: `+` stays, `-` goes, and `!` goes
in a cut that breaks the sentence. The sentences stay in the corpora.
"""

import re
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
# These are the decoder's own outputs, in which it marked the flaws without seeing the source.
PROOFREADINGS = Path(__file__).with_name("proofreadings.txt.xz")
# The last of each file are not learned from: weights and thresholds are set on them.
TUNING_LINES = 600


@dataclass(frozen=True)
class Marked:
    sentence: Sentence
    marks: str

    def gaps(self) -> dict[tuple[int, int], bool]:
        """The two words around each cut, and whether it breaks the sentence."""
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
) -> list[Marked]:
    rows = read_marks(path)
    rows = rows[-TUNING_LINES:] if tuning else rows[:-TUNING_LINES]
    wanted = {key for key, _ in rows}
    texts = {key: line for line in lines if (key := hash_of(line)) in wanted}
    sentences = dict(zip(texts, parse(texts.values()), strict=True))
    return [Marked(sentences[key], marks) for key, marks in rows]
