"""Checks that clusters under seeded faults end with the counts and sums of one clean pass.

python -m benchmarks.faults [FAULTS]

SIGTERM ends the faults early, and the check is still made.
"""

import math
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.forked_node import ForkedNode
from benchmarks.measure import say
from consumers.service.warm_up import warm_up_writer
from consumers.settings import ConsumerSettings, ServiceSettings
from storage.blocks import blocks
from storage.reader import Reader
from streamer import IngestSettings, Model, Store
from streamer.corpus import lookups
from streamer.corpus.corpus import Corpus
from streamer.corpus.verify import verify
from streamer.text.tokens import tokenize
from tests.broker import LIMITED_USER, PASSWORD, Broker
from tests.chaos import SESSION_SECONDS, Chaos
from tests.topics import Topics

# A cluster spends most of its time waiting for a rebalance, so several run side by side.
CLUSTERS, NODES, PARTITIONS = 4, 3, 6
END = tokenize("The end.")


def main(count):
    warm_up_writer()  # The nodes then find their kernels compiled.
    with ExitStack() as running:
        scratch = Path(running.enter_context(TemporaryDirectory()))
        broker = running.enter_context(Broker(scratch, secure=True))
        trials = [prepare(running, broker, scratch, seed) for seed in range(CLUSTERS)]
        signal.signal(signal.SIGTERM, lambda *_: [each.end_early() for each in trials])
        began = time.monotonic()
        with ThreadPoolExecutor(CLUSTERS) as threads:
            runs = [threads.submit(each.run, math.ceil(count / CLUSTERS)) for each in trials]
            while wait(runs, timeout=120).not_done:
                print("faults so far:", [len(each.faults) for each in trials], file=sys.stderr)
        faults = sum((each.result() for each in runs), Counter())
        say("faults", f"{faults.total():,} in {(time.monotonic() - began) / 60:.1f} minutes")
        for kind, number in sorted(faults.items()):
            say(f"  {kind}", number)
        for name, number in sum(map(check, trials), Counter()).items():
            say(name, f"{number:,}")


def prepare(running, broker, scratch, seed):
    topics = running.enter_context(Topics(broker, PARTITIONS))
    login = {"sasl_username": LIMITED_USER, "sasl_password": PASSWORD}
    settings = ServiceSettings(
        kafka=replace(
            topics.settings, brokers=broker.secure_address, tls_ca=broker.certificate, **login
        ),
        consumer=ConsumerSettings(cluster=topics.prefix, session_timeout=SESSION_SECONDS),
        ingest=IngestSettings(threshold=16),
    )
    nodes = [ForkedNode(scratch / f"node-{seed}-{number}", settings) for number in range(NODES)]
    for node in nodes:
        running.callback(node.kill)
    return Chaos(nodes, broker, topics, seed)


def check(trial):
    """Fails unless a cluster holds exactly what was sent, and returns how much was checked."""
    stream = trial.stream
    with ExitStack() as opened:
        folder = Path(opened.enter_context(TemporaryDirectory()))
        with Store(folder) as store:
            store.add(stream.texts)
        clean = Corpus.of(opened.enter_context(Reader(folder)))
        readers = [opened.enter_context(Reader(node.folder)) for node in trial.nodes]
        trial.nodes[0].wait(lambda: latest(readers).counts([END]) >= clean.counts([END]))
        for node in trial.nodes:
            node.kill()
        assert len(trial.topics.read("dead-letters", stream.unreadable)) == stream.unreadable
        return Counter(
            {
                "phrases with the clean run's count and sums": compare(
                    latest(readers), clean, stream
                ),
                "sentences": clean.sentences,
                "keyed repeats, none counted": stream.repeats,
                "unreadable messages, each one dead letter": stream.unreadable,
                "accumulators that pass verify": sum(verify(each).recomputed for each in readers),
            }
        )


def latest(readers):
    for reader in readers:
        reader.catch_up()
    return Corpus.of(*readers)


def compare(cluster, clean, stream):
    """Compares every phrase of up to four tokens that was sent, and returns how many there are."""
    found, wanted = ((each.sentences, each.tokens) for each in (cluster, clean))
    assert found == wanted, (found, wanted)
    phrases = {
        tokens[start : start + length]
        for tokens in map(tokenize, set(stream.texts))
        for start in range(len(tokens))
        for length in range(1, 5)
    }
    for block in blocks(sorted(phrases)):
        found, wanted = (
            lookups.accumulators(each, Model.NGRAM, block) for each in (cluster, clean)
        )
        assert np.array_equal(found.counts, wanted.counts)
        assert np.array_equal(found.sums, wanted.sums)
    return len(phrases)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
