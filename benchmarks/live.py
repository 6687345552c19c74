"""Measures freshness and latency while 50,000 tokens a second join the standard corpus.

python -m benchmarks.live WORK    (after `benchmarks.ingest files`)
"""

import multiprocessing
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from kafka import KafkaProducer

from benchmarks.measure import memory, say, spread, timed
from streamer.text.tokens import tokenize
from tests.broker import Broker
from tests.service import Service, run_json
from tests.topics import Topics

SENTENCES_A_SECOND = 1_800  # of 28 tokens
SECONDS = 90


def feed(address, topic, lines):
    producer, began = (
        KafkaProducer(bootstrap_servers=address, linger_ms=20, batch_size=1 << 17),
        time.monotonic(),
    )
    for sent in count(0, 30):
        for at in range(sent, sent + 30):
            producer.send(topic, lines[at % len(lines)].encode())
        time.sleep(max(0, began + sent / SENTENCES_A_SECOND - time.monotonic()))


def paced(job, interval):
    """Times a job at random moments, whatever the service is doing then."""
    chance, times, end = random.Random(0), [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(chance.expovariate(1 / interval))
        times.append(timed(job, chance))
    return times


def main(work):
    sys.setswitchinterval(0.0005)  # or the clients' threads would time each other
    lines = random.Random(0).sample((work / "standard.txt").read_text().splitlines(), 200_000)
    tokenized = [tokens for tokens in map(tokenize, lines[:3_000]) if len(tokens) > 8]
    of_25_words = [line for line in lines if len(line.split()) == 25]
    markers = (f"marker{number}" for number in count())

    def similarity(chance):
        a, b = (" ".join(chance.choice(tokenized)[4 : 4 + chance.randint(1, 4)]) for _ in range(2))
        node.client.similarity(a, b)

    def show_up(_):
        producer.send(topics.sentences, (marker := next(markers)).encode())
        while not node.client.phrase(marker).count:
            time.sleep(0.03)

    def compress(chance):
        node.client.compress(chance.choice(of_25_words), ratio=0.8)

    with TemporaryDirectory() as scratch, Broker(scratch) as broker, Topics(broker) as topics:
        run_json("backup", Path(scratch, "store"), "--store", work / "store")
        node = Service(Path(scratch, "store"), *topics.options).start()
        arguments = topics.address, topics.sentences, lines
        feeder = multiprocessing.get_context("spawn").Process(target=feed, args=arguments)
        try:
            node.wait(lambda: list(node.folder.glob("derived*.npz")))
            node.client.compress(of_25_words[0])
            feeder.start()
            time.sleep(10)
            before, began = node.metric("streamer_tokens_total"), time.monotonic()
            with topics.producer() as producer, ThreadPoolExecutor(3) as threads:
                jobs = {
                    "similarity": (similarity, 0.05),
                    "freshness": (show_up, 0.3),
                    "compress": (compress, 1),
                }
                running = {name: threads.submit(paced, *job) for name, job in jobs.items()}
                for name, times in running.items():
                    say(name, spread(times.result()))
            rate = (node.metric("streamer_tokens_total") - before) / (time.monotonic() - began)
            say(
                "while ingesting",
                f"{rate:,.0f} tokens/s, in {memory(node.process.pid) / 1e9:.2f} GB",
            )
        finally:
            feeder.kill()
            node.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
