"""Measures how fast text is ingested from a file and through Kafka, beside word2vec.

python -m benchmarks.ingest files|kafka DATA WORK

`files` leaves WORK/store and WORK/word2vec.bin for the other benchmarks.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import word2vec
from benchmarks.measure import cpu_seconds, measure, memory, say, standard_lines, write_lines
from tests.broker import Broker
from tests.service import STREAMER, Service, run_json
from tests.topics import Topics


def from_file(corpus, store, *options):
    shutil.rmtree(store, ignore_errors=True)
    cost = measure(*STREAMER, "ingest", corpus, "--store", store, *options)
    info = run_json("info", "--store", store)
    rate = info["tokens"] / cost.cpu_seconds
    say(
        f"ingest {' '.join(options)}",
        f"{rate:,.0f} tokens/CPU-s, {info['tokens'] / cost.seconds:,.0f} tokens/s",
    )
    say(
        "  disk, memory",
        f"{info['bytes'] / info['tokens']:.1f} B/token, {cost.peak_bytes / 1e9:.2f} GB",
    )
    return rate, info


def through_kafka(name, topics, info, file_rate):
    """Times a node from an empty store until the last message shows. The broker is not counted."""
    with TemporaryDirectory() as scratch:
        node, peak = Service(Path(scratch, "store"), *topics.options).launch(), 0
        began = time.monotonic()
        try:
            node.wait(lambda: node.answers("/readyz"))
            while node.metric("streamer_tokens_total") < info["tokens"]:
                peak = max(peak, memory(node.process.pid))
                time.sleep(0.2)
            rate, seconds = info["tokens"] / cpu_seconds(node.process.pid), time.monotonic() - began
        finally:
            node.kill()
    say(f"Kafka, {name}", f"{rate:,.0f} tokens/CPU-s, {info['tokens'] / seconds:,.0f} tokens/s")
    say("  of the file rate; memory", f"{rate / file_rate:.2f}; {peak / 1e9:.2f} GB")


def files(data, work):
    work.mkdir(parents=True, exist_ok=True)
    corpus = write_lines(work / "standard.txt", standard_lines(data))
    rate, info = from_file(corpus, work / "store")
    indexed_rate, _ = from_file(corpus, work / "store", "--index")
    say("tokens, accumulators", f"{info['tokens']:,}, {info['accumulators']:,}")

    sentences = word2vec.tokenized(corpus.read_text().splitlines())
    for name, options in [("one pass", {"epochs": 1}), ("default", {})]:
        vectors, seconds = word2vec.train(sentences, workers=1, **options)
        peer = info["tokens"] / seconds
        say(f"word2vec, {name}", f"{peer:,.0f} tokens/CPU-s")
        say("  ingest over it; with --index", f"{rate / peer:.2f}; {indexed_rate / peer:.2f}")
    vectors.save_word2vec_format(work / "word2vec.bin", binary=True)


def kafka(data, work):
    work.mkdir(parents=True, exist_ok=True)
    corpus = write_lines(work / "standard.txt", standard_lines(data))
    lines = corpus.read_text().splitlines()
    with TemporaryDirectory() as scratch, Broker(scratch) as broker:
        rate, info = from_file(corpus, Path(scratch, "store"))
        with Topics(broker) as topics:
            run_json("produce", corpus, *topics.options)
            through_kafka("from `streamer produce`", topics, info, rate)
        with Topics(broker) as topics:
            for start in range(0, len(lines), 50_000):
                topics.send(lines[start : start + 50_000], batch_size=1 << 18, linger_ms=50)
            through_kafka("a sentence a message", topics, info, rate)


if __name__ == "__main__":
    {"files": files, "kafka": kafka}[sys.argv[1]](*map(Path, sys.argv[2:]))
