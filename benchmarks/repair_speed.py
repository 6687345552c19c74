"""Measures the CPU time of `summarize` and `repair`, as a multiple of spaCy's on the same text.

Usage: python -m benchmarks.repair_speed FILE [STORE]

FILE holds documents with `systems`. Ten of them, each cut to 500 words, are taken in two
translations. Forty follow, to show how the cost grows.
"""

import sys
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import spacy

from streamer import Store
from streamer.evaluation.repair_sets import read_articles
from streamer.text.pipeline import default_pipeline

WORDS_A_DOCUMENT, RUNS = 500, 3


def documents_of(file: Path) -> list[dict[str, list[str]]]:
    documents = []
    for article in read_articles(file):
        *_, one, other = article.systems.values()
        words = list(accumulate(len(sentence.split()) for sentence in one))
        if words[-1] >= WORDS_A_DOCUMENT:
            size = 1 + sum(total < WORDS_A_DOCUMENT for total in words)
            documents.append({"a": one[:size], "b": other[:size]})
    return documents


def cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def compare(documents: list[dict[str, list[str]]], store: Store, nlp: spacy.Language) -> None:
    joined = {name: [each for d in documents for each in d[name]] for name in "ab"}
    sentences = joined["a"] + joined["b"]
    jobs = {
        "spaCy": lambda: list(nlp.pipe(sentences, batch_size=64)),
        "summarize": lambda: store.summarize(documents),
        "repair": lambda: store.repair(joined),
    }
    runs = [[cpu_seconds(job) for job in jobs.values()] for _ in range(RUNS)]
    best = dict(zip(jobs, map(min, *runs), strict=True))
    words = sum(len(sentence.split()) for sentence in sentences)
    cells = (f"{name} {each:.2f} s ({each / best['spaCy']:.2f}x)" for name, each in best.items())
    print(f"{len(documents)} documents, {words:,} words:", ", ".join(cells))


def main(file: str, store_path: str | None = None) -> None:
    documents, nlp = documents_of(Path(file)), spacy.load(default_pipeline())
    with Store(store_path) as store:
        for count in (10, 40):
            compare(documents[:count], store, nlp)


if __name__ == "__main__":
    main(*sys.argv[1:])
