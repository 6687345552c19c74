"""Measures freshness and latency while 50,000 tokens a second join the standard corpus.

python -m benchmarks.live DATA WORK [SECONDS]

These are times on the clock, so run it on a quiet machine. It takes about 90 seconds.
"""

import multiprocessing
import random
import re
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kafka import KafkaProducer

from benchmarks.measure import memory, say, spread, standard_lines, timed
from benchmarks.speed.interfaces import http_connection
from benchmarks.speed.stores import whole
from benchmarks.speed.workloads import Texts, pairs
from tests.broker import Broker
from tests.service import Service
from tests.topics import Topics

SENTENCES_A_SECOND = 1_700  # of 30 tokens
LINES, USES_OF_A_NAME = 200_000, 200
SETTLING_TOKENS, PATIENCE_SECONDS = 200_000, 15
SPAWN = multiprocessing.get_context("spawn")


def feed(address, topic, lines):
    producer = KafkaProducer(bootstrap_servers=address, linger_ms=20, batch_size=1 << 17)
    began = time.monotonic()
    for sent in count(0, 30):
        for at in range(sent, sent + 30):
            producer.send(topic, lines[at % len(lines)].encode())
        time.sleep(max(0, began + sent / SENTENCES_A_SECOND - time.monotonic()))


def latencies(port, requests, seconds):
    """Times requests at random moments, whatever the service is doing then."""
    chance, times, end = random.Random(0), [], time.monotonic() + seconds
    requests = iter(requests)
    with http_connection(port) as ask:
        while time.monotonic() < end:
            time.sleep(chance.expovariate(50))
            times.append(timed(ask, next(requests)))
    return times


def delays(start, shown, interval, pause, seconds):
    """Starts a probe now and then, and times each until it is `shown`, or counts it as unseen.

    A probe does not wait for the last, or it would always start just after a commit.
    """
    chance, waiting, times = random.Random(1), {}, []
    due, end = 0, time.monotonic() + seconds
    while (now := time.monotonic()) < end or (waiting and now < end + PATIENCE_SECONDS):
        if due <= now < end:
            waiting[start()], due = now, now + chance.uniform(0, 2 * interval)
        time.sleep(pause)
        for probe in shown(list(waiting)):
            times.append(time.monotonic() - waiting.pop(probe))
    return times, len(waiting)


def renamings(lines):
    """Yields a fairly rare word, an invented name for it, and sentences that use the name."""
    counts = Counter(word for line in lines for word in set(re.findall(r"\b[a-z]{6,}\b", line)))
    words = [word for word, n in counts.items() if USES_OF_A_NAME <= n < 2 * USES_OF_A_NAME]
    chance = random.Random(0)
    for word in chance.sample(words, len(words)):
        name = "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))
        renamed = (re.sub(rf"\b{word}\b", name, line) for line in lines if word in line)
        yield word, name, [line for line in renamed if name in line][:USES_OF_A_NAME]


def probe(node, client, send, requests, renamed, seconds):
    markers = (f"marker{number}" for number in count())

    def send_marker():
        send(marker := next(markers))
        return marker

    def counted(markers):
        return [each.phrase for each in node.client.phrase(markers) if each.count]

    def send_name():
        word, name, sentences = renamed.pop()
        for sentence in sentences:
            send(sentence)
        return word, name

    def listed(probes):
        found = node.client.neighbors([word for word, _ in probes])
        nearest = {each.phrase: {it.phrase for it in each.neighbors} for each in found}
        return [(word, name) for word, name in probes if name in nearest[word]]

    with ThreadPoolExecutor(2) as threads:
        similarity = client.submit(latencies, node.port, requests, seconds)
        probes = {
            "a sentence shows": threads.submit(delays, send_marker, counted, 0.15, 0.05, seconds),
            "a new phrase is a neighbour": threads.submit(
                delays, send_name, listed, 4, 0.5, seconds
            ),
        }
        say("`similarity`", spread(similarity.result()))
        for name, running in probes.items():
            times, unseen = running.result()
            say(name, f"{spread(times) if times else 'never'}; {unseen} not seen in time")


def main(data, work, seconds=45):
    data, seconds = Path(data), float(seconds)
    lines = random.Random(0).sample([line.strip() for line in standard_lines(data)], LINES)
    requests = list(pairs(Texts(data).phrases("blend"), op="similarity"))
    renamed = list(islice(renamings(lines), int(seconds) + 1))
    with TemporaryDirectory() as scratch, Broker(scratch) as broker, Topics(broker) as topics:
        folder = shutil.copytree(whole(data, Path(work)), Path(scratch, "store"))
        node = Service(folder, *topics.options)
        arguments = topics.address, topics.sentences, lines
        feeder = SPAWN.Process(target=feed, args=arguments)
        client = ProcessPoolExecutor(1, SPAWN)  # In a thread, it would time the other probes too.
        try:
            client.submit(latencies, node.port, [], 0).result()  # It starts before the clock does.
            node.start().client.neighbors("warm")
            feeder.start()
            node.wait(lambda: node.metric("streamer_tokens_total") > SETTLING_TOKENS)
            before, began = node.metric("streamer_tokens_total"), time.monotonic()
            with topics.producer() as producer:

                def send(text):
                    producer.send(topics.sentences, text.encode())

                probe(node, client, send, requests, renamed, seconds)
            rate = (node.metric("streamer_tokens_total") - before) / (time.monotonic() - began)
            say(
                "while ingesting",
                f"{rate:,.0f} tokens/s, in {memory(node.process.pid) / 1e9:.2f} GB",
            )
        finally:
            if feeder.is_alive():
                feeder.kill()
            node.kill()
            client.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
