"""Measures the syntax model's cost beside spaCy, its scaling, and its agreement with people.

python -m benchmarks.syntax rate|nodes|quality DATA WORK
"""

import os
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

from benchmarks.measure import cpu_seconds, say, standard_lines, write_lines
from benchmarks.similarity import agreement, scorer
from streamer import IngestSettings, Model, Store
from streamer.ingest.learner import Learner
from streamer.text.pipeline import default_pipeline
from tests.broker import Broker
from tests.service import STREAMER, Service, run_json
from tests.topics import Topics


def rate(data, work):
    """Times ingest and bare spaCy on the same sentences, each with its pipeline loaded."""
    lines = list(islice(standard_lines(data), 0, None, 150))
    nlp = spacy.load(default_pipeline(), disable=["ner", "lemmatizer"])
    began = time.process_time()
    for _ in nlp.pipe(map(str.strip, lines), batch_size=64):
        pass
    bare = time.process_time() - began
    with (
        TemporaryDirectory() as folder,
        Learner(Path(folder), IngestSettings(syntax=True)) as learner,
    ):
        learner.add("Warm, isn't it?")
        learner.commit()
        began = cpu_seconds(os.getpid())
        for line in lines:
            learner.add(line)
        tokens = learner.commit().segments["syntax"].tokens
        ours = cpu_seconds(os.getpid()) - began
    say("spaCy's tagger and parser", f"{tokens / bare:,.0f} tokens/CPU-s")
    say("ingest --syntax", f"{tokens / ours:,.0f} tokens/CPU-s, {bare / ours:.2f} of it")


def nodes(data, work):
    """Compares two nodes with one. Each is held to one core, and the broker shares the cores."""
    lines, rates = list(islice(standard_lines(data), 0, None, 25)), []
    with TemporaryDirectory() as scratch, Broker(scratch) as broker:
        for size in (1, 2):
            with Topics(broker, partitions=6) as topics:
                options = [*topics.options, "--syntax", "--cluster", topics.prefix]
                cluster = [
                    Service(
                        Path(scratch, f"{size}-{core}"),
                        *options,
                        command=["taskset", "-c", str(core), *STREAMER],
                    )
                    for core in range(size)
                ]
                try:
                    rates.append(_cluster_rate(cluster, topics, lines))
                finally:
                    for node in cluster:
                        node.kill()
            say(f"{size} node(s)", f"{rates[-1]:,.0f} tokens/s")
    say("two over one", f"{rates[1] / rates[0]:.2f}")


def _cluster_rate(cluster, topics, lines):
    for node in cluster:
        node.start()
    time.sleep(10)
    began = time.monotonic()
    topics.send(lines)
    while sum(node.metric("streamer_sentences_total") for node in cluster) < len(lines):
        time.sleep(0.25)
    return sum(node.metric("streamer_tokens_total") for node in cluster) / (
        time.monotonic() - began
    )


def quality(data, work):
    corpus = write_lines(work / "parsed.txt", islice(standard_lines(data), 0, None, 7))
    run_json("ingest", corpus, "--syntax", "--store", work / "parsed", timeout=None)
    with Store(work / "parsed") as store:
        say("parsed tokens", f"{store.info().parsed_tokens:,}")
        evidence = store.evidence()
        models = [Model.SYNTAX, Model.NGRAM, Model.PPMI]
        agreement(data, evidence, {model.value: scorer(evidence, model) for model in models})


if __name__ == "__main__":
    {"rate": rate, "nodes": nodes, "quality": quality}[sys.argv[1]](*map(Path, sys.argv[2:]))
