"""Reports memory and errors over fifteen minutes of ever-new tokens and concurrent queries.

python -m benchmarks.soak
"""

import random
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import numpy as np

from benchmarks.measure import memory, say
from consumers.kafka.sender import Sender
from streamer import StreamerError
from tests.broker import Broker
from tests.corpus import sentences
from tests.service import Service
from tests.topics import Topics

MINUTES = 15


def noisy(chance):
    """Returns a real sentence with a URL, a hash and a hashtag that nobody has seen."""
    url, digest, tag = (f"{chance.getrandbits(64):x}" for _ in range(3))
    return f"{chance.choice(sentences(20_000))} https://example.org/{url} {digest} #{tag}"


def main():
    done, outcomes = Event(), Counter()

    def feed():
        chance = random.Random(0)
        with closing(Sender(topics.settings)) as producer:
            while not done.wait(0.1):
                producer.send("\n".join(noisy(chance) for _ in range(40)).encode())

    def ask(seed):
        chance, client = random.Random(seed), node.client
        while not done.wait(0.2):
            words = (text := noisy(chance)).split()
            a, b = chance.choices([word for word in words if word.isalnum()], k=2)
            calls = [
                (client.similarity, a, b),
                (client.phrase, a),
                (client.neighbors, a),
                (client.compress, text),
            ]
            [(call, *arguments)] = chance.choices(calls, [10, 6, 2, 1])
            try:
                call(*arguments)
                outcomes["answered"] += 1
            except StreamerError as error:
                outcomes[f"{error.code}: {error}"] += 1

    with TemporaryDirectory() as scratch, Broker(scratch) as broker, Topics(broker) as topics:
        node = Service(Path(scratch, "store"), *topics.options).start()
        threads = [Thread(target=feed), *(Thread(target=ask, args=(seed,)) for seed in (1, 2))]
        try:
            for thread in threads:
                thread.start()
            for minute in range(1, MINUTES + 1):
                samples = [time.sleep(1) or memory(node.process.pid) / 1e6 for _ in range(60)]
                tokens = node.metric("streamer_tokens_total")
                say(
                    f"minute {minute}, {tokens:,.0f} tokens",
                    f"median {np.median(samples):.0f} MB, peak {max(samples):.0f} MB",
                )
        finally:
            done.set()
            for thread in threads:
                thread.join()
            node.kill()
        say("requests", dict(outcomes))
        say(
            "warnings and errors in the log",
            sum('"info"' not in line for line in node.log.splitlines()),
        )


if __name__ == "__main__":
    main()
