"""Measures sentence boundaries on web text, beside pySBD and spaCy's senter.

Each paragraph's sentences are joined by spaces. Only the boundaries inside a paragraph count, and
only the even lines are read, since the model learned from the odd ones.

Usage: python -m benchmarks.sentences DATA
"""

import json
import sys
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
import pysbd
import spacy

from benchmarks.measure import cpu_timed, say
from streamer.text.files import read_lines
from streamer.text.pipeline import default_pipeline
from streamer.text.sentences import locate_sentences

UNUSED = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]


def splitters():
    """Returns functions that give the offsets at which the sentences of each text start."""
    segmenter = pysbd.Segmenter(language="en", clean=False, char_span=True)
    senter = spacy.load(default_pipeline(), exclude=UNUSED)
    senter.enable_pipe("senter")
    return {
        "Streamer": lambda texts: [{s.start for s in locate_sentences(text)} for text in texts],
        "pySBD": lambda texts: [{s.start for s in segmenter.segment(text)} for text in texts],
        "spaCy's senter": lambda texts: [
            {s.start_char for s in doc.sents} for doc in senter.pipe(texts)
        ],
    }


def f1(tallies):
    right, found, true = tallies.sum(axis=0)
    return 2 * right / (found + true)


def main():
    lines = islice(read_lines(Path(sys.argv[1], "genres/english-web.jsonl.xz")), 1, None, 2)
    paragraphs = [json.loads(line)["sentences"] for line in lines]
    texts = [" ".join(each) for each in paragraphs]
    truths = [set(accumulate(len(sentence) + 1 for sentence in each[:-1])) for each in paragraphs]
    say("Paragraphs, boundaries", f"{len(texts):,}, {sum(map(len, truths)):,}")
    samples = np.random.default_rng(0).integers(len(texts), size=(1_000, len(texts)))
    for name, split in splitters().items():
        split(["It loads. It runs."])
        starts, seconds = cpu_timed(split, texts)
        pairs = zip(starts, truths, strict=True)
        tallies = np.array([(len(own & true), len(own - {0}), len(true)) for own, true in pairs])
        right, found, true = tallies.sum(axis=0)
        low, high = np.percentile([f1(tallies[sample]) for sample in samples], [2.5, 97.5])
        say(
            name,
            f"F1 {f1(tallies):.3f} [{low:.3f}, {high:.3f}], precision {right / found:.3f}, "
            f"recall {right / true:.3f}, {seconds:.2f} CPU seconds",
        )


if __name__ == "__main__":
    main()
