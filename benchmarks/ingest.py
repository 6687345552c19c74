"""Measures how fast text is ingested from files and through Kafka, beside one pass of word2vec.

python -m benchmarks.ingest [all|files|kinds|kafka] DATA WORK

Streamer's side is a whole command: starting, reading, tokenising, finding sentences, indexing,
summing, syncing to disk and learning the `ppmi` basis. Through Kafka it is all of a node's
processes, from its start until the last message shows, and not the broker. A node learns the basis
and builds the index only after such a backlog. word2vec is handed the same tokens in memory, which
is its fastest setting, and builds its vocabulary and trains once.
`files` leaves WORK/store for other benchmarks.
"""

import json
import shutil
import sys
import textwrap
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import word2vec
from benchmarks.generated import log_lines
from benchmarks.measure import cpu_seconds, measure, memory, say, standard_lines, write_lines
from storage.blocks import blocks
from streamer.text.tokens import tokenize
from tests.broker import Broker
from tests.service import STREAMER, Service, run_json
from tests.topics import Topics


def from_file(name, corpus, store, *options, peer=None):
    shutil.rmtree(store, ignore_errors=True)
    cost = measure(*STREAMER, "ingest", corpus, "--store", store, *options)
    info = run_json("info", "--store", store)
    rate, size = info["tokens"] / cost.cpu_seconds, info["bytes"] / info["tokens"]
    report(name, rate, peer, f"{size:.1f} B/token", f"{cost.peak_bytes / 1e9:.2f} GB")
    return rate, info


def report(name, rate, peer, *more):
    ratio = [f"{rate / peer:.2f} times word2vec"] if peer else []
    say(name, ", ".join([f"{rate:,.0f} tokens/CPU-s", *ratio, *more]))


def through_kafka(name, topics, tokens, peer):
    """Times a node from its start on an empty store until the last message shows."""
    with TemporaryDirectory() as scratch:
        node, peak = Service(Path(scratch, "store"), *topics.options).launch(), 0
        try:
            node.wait(lambda: node.answers("/healthz"))
            while node.metric("streamer_tokens_total") < tokens:
                peak = max(peak, memory(node.process.pid))
                time.sleep(0.5)
            rate = tokens / cpu_seconds(node.process.pid)
        finally:
            node.kill()
    report(name, rate, peer, f"{peak / 1e9:.2f} GB")


def files(corpus, work, peer):
    from_file("ingest, a sentence a line", corpus, work / "store", peer=peer)
    from_file("ingest --index", corpus, work / "store", "--index", peer=peer)


def kinds(corpus, work, peer):
    lines = corpus.read_text().splitlines()
    records = (
        json.dumps({"text": line, "time": 1_700_000_000 + at, "source": f"feed{at % 3}"}) + "\n"
        for at, line in enumerate(lines)
    )
    wrapped = (textwrap.fill(" ".join(each), 72) for each in blocks(lines[: len(lines) // 3], 5))
    inputs = {
        "JSON Lines with times and sources": records,
        "JSON Lines of wrapped texts, a third as many": (
            json.dumps({"text": text}) + "\n" for text in wrapped
        ),
        "logs with URLs and hashes": log_lines(400_000),
    }
    for name, content in inputs.items():
        with TemporaryDirectory(dir=work) as scratch:
            path = write_lines(Path(scratch, "input"), content)
            from_file(f"ingest, {name}", path, Path(scratch, "store"), peer=peer)


def kafka(corpus, tokens, peer):
    lines = corpus.read_text().splitlines()
    # A message that is all in quotes is a JSON string, so the count would never reach the file's.
    quoted = {line for line in lines if line[0] == line[-1] == '"'}
    tokens -= sum(len(tokenize(line)) for line in lines if line in quoted)
    with TemporaryDirectory() as scratch, Broker(scratch) as broker, Topics(broker) as topics:
        Service(Path(scratch, "first")).start().kill()  # A first start compiles the kernels.
        for some in blocks((line for line in lines if line not in quoted), 50_000):
            topics.send(some, batch_size=1 << 18, linger_ms=50)
        through_kafka("Kafka, a sentence a message", topics, tokens, peer)


def main(data, work, part="all"):
    work.mkdir(parents=True, exist_ok=True)
    corpus = write_lines(work / "standard.txt", standard_lines(data))
    sentences = word2vec.tokenized(corpus.read_text().splitlines())
    tokens = sum(map(len, sentences))
    peer = tokens / word2vec.train(sentences, workers=1, epochs=1)[1]
    report(f"word2vec, one pass over {tokens:,} tokens", peer, None)
    with TemporaryDirectory(dir=work) as scratch:  # A first run would also compile the kernels.
        sample = write_lines(Path(scratch, "sample"), islice(standard_lines(data), 5_000))
        measure(*STREAMER, "ingest", sample, "--index", "--store", Path(scratch, "store"))
    del sentences
    if part in ("all", "files"):
        files(corpus, work, peer)
    if part in ("all", "kinds"):
        kinds(corpus, work, peer)
    if part in ("all", "kafka"):
        kafka(corpus, tokens, peer)


if __name__ == "__main__":
    main(*map(Path, sys.argv[-2:]), *sys.argv[1:-2])
