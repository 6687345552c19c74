"""A seeded schedule of faults that overlap, against a cluster that is consuming.

Each node suffers its faults one after another, and gets back to work before the next, unless that
is meant to strike its recovery. The other nodes' faults and the broker's go on meanwhile.
"""

import json
import random
import signal
import time
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock

from kafka.errors import KafkaError

from storage.reader import Reader
from storage.state import LAST_COMMIT
from tests.corpus import sentences
from tests.service import until

SESSION_SECONDS = 2
IN_RECOVERY = "node killed just after its last fault"
NODE_FAULTS = {
    "node killed": 30,
    IN_RECOVERY: 33,
    "node frozen": 10,
    "node left": 8,
    "node denied": 10,
}
BROKER_FAULTS = {"broker frozen": 3, "cluster denied": 3.5, "broker killed": 0.1}
_ONE_OUTAGE = Lock()  # Several clusters may share a broker.


@dataclass
class Stream:
    texts: list[str] = field(default_factory=list)  # Each must be counted once.
    repeats: int = 0
    unreadable: int = 0


def schedule(chance, count):
    """Each kind at least once, and the rest by their weights."""
    weights = NODE_FAULTS | BROKER_FAULTS
    faults = [*weights, *chance.choices(list(weights), weights.values(), k=count - len(weights))]
    chance.shuffle(faults)
    return faults


def retrying(call):
    """Repeats a call to the broker, which another fault may have frozen or killed."""

    def attempt():
        with suppress(KafkaError):
            return [call()]

    return until(attempt)[0]


def commits(node):
    with suppress(FileNotFoundError):
        return int((node.folder / LAST_COMMIT).read_text())
    return 0


class Chaos:
    """The nodes must log in as the broker's limited user, and be named after the topics' prefix."""

    def __init__(self, nodes, broker, topics, seed):
        self.stream, self.faults = Stream(), []
        self.nodes, self._broker, self.topics, self._seed = nodes, broker, topics, seed
        self._over = Event()
        for kind in ("TOPIC", "GROUP", "TRANSACTIONAL_ID"):
            topics.permit(kind, "*", "ALL")

    def run(self, count):
        """Gives the number of faults of each kind that were carried out."""
        planned = list(enumerate(schedule(random.Random(self._seed), count)))
        of_nodes = iter([each for each in planned if each[1] in NODE_FAULTS])
        of_broker = [each for each in planned if each[1] in BROKER_FAULTS]
        with ThreadPoolExecutor(len(self.nodes) + 2) as threads:
            feeder = threads.submit(self._feed)
            lanes = [threads.submit(self._afflict_node, node, of_nodes) for node in self.nodes]
            lanes.append(threads.submit(self._afflict_broker, of_broker))
            wait(lanes, return_when=FIRST_EXCEPTION)
            self._over.set()
            for each in (*lanes, feeder):
                each.result()
        return Counter(self.faults)

    def end_early(self):
        self._over.set()

    def _wait_for_work(self, node):
        """Waits until a node is ready and has committed more than it takes to join the group."""
        before, over = commits(node), self._over.is_set
        node.wait(lambda: over() or commits(node) >= before + 4)
        node.wait(lambda: over() or (log := node.log).rfind('"Ready') > log.rfind('"Not ready'))

    def _feed(self):
        pool, stream, topic = sentences(6_000), self.stream, self.topics.sentences
        with self.topics.producer(delivery_timeout_ms=600_000, linger_ms=50) as producer:
            partitions, sent = len(producer.partitions_for(topic)), []

            def send(value, partition, **options):
                sent.append(
                    producer.send(topic, value, partition=partition % partitions, **options)
                )

            while not self._over.wait(0.04):
                number = len(stream.texts)
                stream.texts.append(text := pool[number % len(pool)])
                value = json.dumps({"text": text}).encode()
                keyed = [("idempotency-key", b"%d" % number)] if number % 23 == 0 else None
                send(value, number, headers=keyed)
                if keyed:  # The repeat goes to another partition, and so often to another node.
                    send(value, number + partitions // 2, headers=keyed)
                    stream.repeats += 1
                if number % 101 == 100:
                    send(b"\xff", number)
                    stream.unreadable += 1
            for partition in range(partitions):  # Once these are counted, all has been read.
                stream.texts.append("The end.")
                send(b"The end.", partition)
            for each in sent:
                each.get()

    def _afflict_node(self, node, faults):
        self._wait_for_work(node.launch())
        with Reader(node.folder) as reader:
            store, afflicted = reader.manifest.id, False
        for number, fault in faults:
            chance = random.Random(f"{self._seed} {number}")
            if fault != IN_RECOVERY and afflicted:
                self._wait_for_work(node)
            if self._over.wait(
                chance.uniform(0.2, 1.5) if fault == IN_RECOVERY else chance.uniform(0, 0.6)
            ):
                break
            if fault in ("node killed", IN_RECOVERY):
                node.kill()
                node.launch()
            elif fault == "node left":
                assert node.stop() == 0, node.log
                node.launch()
            elif fault == "node frozen":
                node.signal(signal.SIGSTOP)
                time.sleep(SESSION_SECONDS + chance.uniform(0.2, 1.2))
                node.signal(signal.SIGCONT)
            elif not self._deny([node], "TRANSACTIONAL_ID", store, "WRITE"):
                break
            self.faults.append(fault)
            afflicted = True
        self._wait_for_work(node)

    def _afflict_broker(self, faults):
        until(lambda: all(map(commits, self.nodes)))
        for number, fault in faults:
            while len(self.faults) < number:
                if self._over.wait(0.05):
                    return
            chance, name = random.Random(f"{self._seed} {number}"), self.topics.settings.topic
            if fault == "broker frozen":
                with _ONE_OUTAGE, self._broker.frozen():
                    time.sleep(chance.uniform(1.5, 4.5))
            elif fault == "broker killed":
                with _ONE_OUTAGE:
                    self._broker.stop()
                    self._broker.start()
            else:
                denials = [
                    ("GROUP", self.topics.prefix, "READ"),
                    ("TOPIC", name("sentences"), "READ"),
                    *(("TOPIC", name(each), "WRITE") for each in ("ledger", "receipts")),
                    ("TOPIC", name("dead-letters"), "WRITE"),
                ]
                if not self._deny(self.nodes, *chance.choice(denials)):
                    break
            self.faults.append(fault)

    def _deny(self, nodes, *permission):
        """Denies a permission until one of the nodes has logged a denial, and says if one has."""

        def denials():
            return sum(node.log.count("Not ready (denied)") for node in nodes)

        before = denials()
        lift = retrying(lambda: self.topics.permit(*permission, permission="DENY"))
        until(lambda: denials() > before or self._over.is_set())
        retrying(lift)
        return denials() > before
