"""Reads the model-labelled edits. prompts/edits.md has the instructions that they were made to.

A line holds a sentence's hash and then, after tabs, each edit as `label start end target`. The
offsets count characters. In `outputs` and `training-outputs`, a line's edits were made together,
and each has the label of the whole output. `tightenings` holds the edits that a model made to the
instructions in training/concision/editing.prompt.md. The sentences stay in their data sets, or in
sentences/.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from streamer.models.judge import EditLabel
from streamer.models.judge_input import Mark
from streamer.text.files import read_lines
from training.deletion.labels import hash_of

EDITS = Path(__file__).with_name("edits")


class LabelledSentence(NamedTuple):
    text: str
    labels: dict[Mark, EditLabel]


def read_edits(name: str, sentences: Iterable[str]) -> list[LabelledSentence]:
    """Reads the lines of one file in edits/ whose sentences are given."""
    rows = [line.rstrip("\n").split("\t") for line in read_lines(EDITS / f"{name}.tsv.xz")]
    wanted = {key for key, *_ in rows}
    texts = {key: text for text in sentences if (key := hash_of(text)) in wanted}
    return [
        LabelledSentence(texts[key], dict(map(_edit, edits)))
        for key, *edits in rows
        if key in texts
    ]


def training_edits(sentences: Sequence[str]) -> list[LabelledSentence]:
    """Joins the editors' tightenings with the labelled proposals, whose labels win."""
    labels: dict[str, dict[Mark, EditLabel]] = defaultdict(dict)
    for text, edits in [*read_edits("tightenings", sentences), *read_edits("training", sentences)]:
        labels[text] |= edits
    return [
        LabelledSentence(text, edits)
        for text, edits in labels.items()
        if edits and not is_for_calibration(text)
    ]


def is_for_calibration(sentence: str) -> bool:
    """Whether the sentence is in the sixteenth from which neither rules nor the judge learn."""
    return int(hash_of(sentence), 16) % 16 == 1


def _edit(written: str) -> tuple[Mark, EditLabel]:
    label, start, end, target = written.split(" ", 3)
    return Mark(int(start), int(end), target), EditLabel(label)
