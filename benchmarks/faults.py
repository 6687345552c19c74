"""Checks that a cluster under seeded faults ends with the counts and sums of one clean pass.

python -m benchmarks.faults [FAULTS]

SIGTERM ends the faults early, and the check is still made.
"""

import signal
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np

from benchmarks.forked_node import ForkedNode
from benchmarks.measure import say
from consumers.service.warm_up import warm_up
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
from tests.service import until
from tests.topics import Topics

NODES, PARTITIONS = 5, 10
END = tokenize("The end.")


def main(count):
    warm_up(shipped_models=False)  # The nodes then find their kernels compiled.
    with (
        TemporaryDirectory() as scratch,
        Broker(scratch, secure=True) as broker,
        Topics(broker, PARTITIONS) as topics,
        ExitStack() as running,
    ):
        login = {"sasl_username": LIMITED_USER, "sasl_password": PASSWORD}
        settings = ServiceSettings(
            kafka=replace(
                topics.settings, brokers=broker.secure_address, tls_ca=broker.certificate, **login
            ),
            consumer=ConsumerSettings(cluster=topics.prefix, session_timeout=SESSION_SECONDS),
            ingest=IngestSettings(threshold=16),
        )
        nodes = [ForkedNode(Path(scratch, f"node-{number}"), settings) for number in range(NODES)]
        for node in nodes:
            running.callback(node.kill)
        chaos, began = Chaos(nodes, broker, topics, seed=100), time.monotonic()
        signal.signal(signal.SIGTERM, lambda *_: chaos.end_early())
        Thread(target=show_progress, args=(chaos,), daemon=True).start()
        try:
            chaos.run(count)
        finally:
            say("faults", f"{len(chaos.faults):,} in {(time.monotonic() - began) / 60:.1f} minutes")
            for kind in sorted(set(chaos.faults)):
                say(f"  {kind}", chaos.faults.count(kind))
        stream = chaos.stream
        with Store(Path(scratch, "clean")) as store:
            store.add(stream.texts)
        clean = Corpus.of(running.enter_context(Reader(Path(scratch, "clean"))))
        readers = [running.enter_context(Reader(node.folder)) for node in nodes]
        until(lambda: latest(readers).counts([END]) >= clean.counts([END]))
        assert [node.stop() for node in nodes] == [0] * NODES
        say("phrases with the clean run's count and sums", compare(latest(readers), clean, stream))
        say("sentences", f"{clean.sentences:,}: {[Corpus.of(each).sentences for each in readers]}")
        say("keyed repeats, none counted", stream.repeats)
        assert len(topics.read("dead-letters", stream.unreadable)) == stream.unreadable
        say("unreadable messages, each one dead letter", stream.unreadable)
        say("accumulators that pass verify", sum(verify(each).recomputed for each in readers))


def show_progress(chaos):
    while True:
        time.sleep(120)
        print(f"{len(chaos.faults):,} faults so far", file=sys.stderr)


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
