"""A seeded schedule of faults against a cluster that is consuming."""

import random
import signal
import time
from collections import Counter
from threading import Event, Thread

from tests.corpus import sentences

SESSION_SECONDS = 3
CLUSTER = ["--session-timeout", SESSION_SECONDS, "--threshold", 16]
FAULTS = ["kill", "zombie", "leave", "broker"]


def schedule(seed, count):
    """Each kind at least once; later, the slow broker restart is rarer."""
    chance = random.Random(seed)
    faults = [*FAULTS, *chance.choices(FAULTS, [8, 5, 6, 1], k=count - len(FAULTS))]
    chance.shuffle(faults)
    return chance, faults


def run_chaos(nodes, broker, topics, seed, count):
    """The last node joins late. Gives the sentences that were sent, and the faults."""
    chance, faults = schedule(seed, count)
    pool, sent, done = sentences(6_000), [], Event()

    def feed():
        with topics.producer(delivery_timeout_ms=600_000) as producer:
            futures = []
            while not done.wait(0.02):
                sent.append(pool[len(sent) % len(pool)])
                futures.append(
                    producer.send(topics.sentences, sent[-1].encode(), b"%d" % len(sent))
                )
            for future in futures:
                future.get()

    def takeovers(node):
        return node.log.count("Reading ")

    def resume(node, step):
        before = takeovers(node)
        step()
        node.wait(lambda: takeovers(node) > before)

    for node in nodes[:-1]:
        node.start()
    feeder = Thread(target=feed, daemon=True)
    feeder.start()
    try:
        nodes[-1].start()
        for fault in faults:
            time.sleep(chance.uniform(0.2, 1.5))
            node = chance.choice(nodes)
            if fault == "kill":
                node.kill()
                resume(node, node.launch)
            elif fault == "leave":
                assert node.stop() == 0, node.log
                resume(node, node.launch)
            elif fault == "zombie":
                node.signal(signal.SIGSTOP)
                time.sleep(SESSION_SECONDS + chance.uniform(1.5, 3))
                node.signal(signal.SIGCONT)
            else:
                broker.stop()
                broker.start()
    finally:
        done.set()
        feeder.join()
    return sent, Counter(faults)
