"""Reads the model-labelled edits. prompts/edits.md has the instructions that they were made to.

A line holds a sentence's hash and then, after tabs, each edit as `label start end target`. The
offsets count characters. In `outputs`, a line's edits were made together, and each has the label of
the whole output. The sentences stay in their data sets, or in sentences/.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from streamer.compression.marking import Mark
from streamer.models.judge import EditLabel
from streamer.text.files import read_lines
from training.deletion.labels import hash_of

EDITS = Path(__file__).with_name("edits")


class LabelledSentence(NamedTuple):
    text: str
    labels: dict[Mark, EditLabel]


def read_edits(name: str, sentences: Iterable[str]) -> list[LabelledSentence]:
    """Reads the lines of `training`, `calibration` or `outputs` whose sentences are given."""
    rows = [line.rstrip("\n").split("\t") for line in read_lines(EDITS / f"{name}.tsv.xz")]
    wanted = {key for key, *_ in rows}
    texts = {key: text for text in sentences if (key := hash_of(text)) in wanted}
    return [
        LabelledSentence(texts[key], dict(map(_edit, edits)))
        for key, *edits in rows
        if key in texts
    ]


def _edit(written: str) -> tuple[Mark, EditLabel]:
    label, start, end, target = written.split(" ", 3)
    return Mark(int(start), int(end), target), EditLabel(label)
