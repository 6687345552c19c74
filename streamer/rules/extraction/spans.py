"""Parses the English side of a shard, and lists the labelled spans that rules are made from."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from streamer.rules.extraction.workspace import Workspace
from streamer.text.constituents import FUNCTIONS, LABELLING, Tree, constituents, with_slashes
from streamer.text.parser import Parser

MAX_PHRASE_WORDS = 6

SPAN = np.dtype(
    [
        ("sentence", "u4"),
        ("start", "u1"),
        ("end", "u1"),
        ("label", "u2"),
        ("is_constituent", "?"),
        ("is_gap", "?"),
    ]
)


def label_shard(shard: Path, parser: Parser, workspace: Workspace) -> Path:
    sentences = pq.read_table(shard, columns=["text"])["text"].to_pylist()
    parse = partial(_write_trees, sentences, parser)
    trees = workspace.step("parses.parquet", [parser.name, *sentences], parse)
    return workspace.step("spans.npz", [LABELLING, trees.name], partial(_write_spans, trees))


def read_spans(path: Path, label_ids: dict[str, int]) -> NDArray[Any]:
    """Loads labelled spans in order of sentence and start, adding new labels to `label_ids`."""
    with np.load(path) as file:
        spans: NDArray[Any] = file["spans"]
        ids = [label_ids.setdefault(label, len(label_ids)) for label in file["labels"].tolist()]
    spans["label"] = np.array(ids)[spans["label"]]
    return spans


def _write_trees(sentences: list[str], parser: Parser, path: Path) -> None:
    with parser.scope():
        trees = list(map(Tree.of, parser.parse(sentences, entities=False, lemmas=False)))
    columns = {name: [getattr(tree, name) for tree in trees] for name in Tree.__slots__}
    pq.write_table(pa.table(columns), path)


def _write_spans(trees: Path, path: Path) -> None:
    ids: dict[str, int] = {}
    rows = []
    for sentence, columns in enumerate(pq.read_table(trees).to_pylist()):
        whole = constituents(Tree(**columns))
        for span, labels in sorted(with_slashes(whole, MAX_PHRASE_WORDS).items()):
            plain = whole.get(span, ())
            # A gap takes the span's outermost label that is not a grammatical function. It may
            # also be NNP, since a lone name fits where a long phrase does not.
            gaps = "NNP", next((each for each in reversed(plain) if each not in FUNCTIONS), None)
            rows += [
                (sentence, *span, ids.setdefault(label, len(ids)), label in plain, label in gaps)
                for label in labels
            ]
    np.savez_compressed(path, spans=np.array(rows, SPAN), labels=list(ids))
