"""Sends requests through each interface, and reads the CPU time of whatever answers them."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from kafka import KafkaConsumer, TopicPartition

from benchmarks.measure import own_cpu_seconds
from storage.blocks import blocks
from streamer import Store
from streamer.errors import UnavailableError, error_of
from streamer.operations import OPERATIONS
from tests.service import STREAMER, Service
from tests.topics import Topics

BATCH, CLIENTS = 1_000, 16
MANY_CLIENTS = f"HTTP, {CLIENTS} clients"
INDEXER_NICENESS = 19
TOKEN = "only-for-benchmarks"


@dataclass(frozen=True)
class Interface:
    name: str
    send: Callable[[list[dict]], object]
    cpu_seconds: Callable[[], float]
    processes: Callable[[], set[int]] = set
    warm_others: Callable[[list[dict]], object] = lambda _: None  # Kafka may pick any node.


@contextmanager
def python(folder):
    def singly(requests):
        for request in map(dict, requests):
            getattr(store, request.pop("op"))(**request)

    def in_batches(requests):
        for batch in blocks(requests, BATCH):
            typed = [OPERATIONS[each["op"]].request(**each) for each in batch]
            for reply in store.replies(typed):
                reply.unwrap()

    with Store(folder) as store:
        yield [
            Interface("Python", singly, time.process_time),
            Interface("Python, batches", in_batches, time.process_time),
        ]


@contextmanager
def command_line(folder):
    def write(requests):
        process.stdin.write("".join(json.dumps(each) + "\n" for each in requests).encode())
        process.stdin.flush()

    def send(requests):
        writer.submit(write, requests)
        check([process.stdout.readline() for _ in requests])

    command = [*STREAMER, "query", "--store", folder]
    with (
        ThreadPoolExecutor(1) as writer,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
    ):
        yield [Interface("`query`", send, partial(own_cpu_seconds, process.pid))]


@contextmanager
def service(folders, broker):
    """Serves a copy of each store, as a cluster if there are several. Requests go to the first."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        topics = stack.enter_context(Topics(broker)) if broker else None
        options = [*(topics.options if topics else ()), "--deadline", 600]
        options += ["--cluster", topics.prefix] if len(folders) > 1 else []
        nodes = [
            Service(
                shutil.copytree(each, scratch / each.name), *options, env={"STREAMER_TOKEN": TOKEN}
            )
            for each in folders
        ]
        for node in nodes:
            stack.callback(node.launch().kill)
        for node in nodes:
            node.wait(lambda node=node: node.answers("/readyz"))
            node.wait(lambda node=node: stores_seen_by(node) == len(nodes))
            # An indexer that is still starting would be counted at first, and then no longer.
            node.wait(lambda node=node: any(map(is_indexer, node.processes())))
        senders = http_senders(nodes[0].port)
        if topics:
            senders |= kafka_senders(topics, stack)

        def processes():
            return {pid for node in nodes for pid in node.processes()}

        def warm_others(requests):
            for node in nodes[1:]:
                http_senders(node.port)["HTTP"](requests)

        cpu_seconds = partial(serving_cpu_seconds, nodes)
        yield [Interface(*each, cpu_seconds, processes, warm_others) for each in senders.items()]


def stores_seen_by(node):
    with suppress(UnavailableError):  # Another node may not have read the roster yet.
        return len(node.client.info().stores)


@contextmanager
def http_connection(port):
    """Gives a function that posts one message. It is far lighter than `Client`."""

    def ask(message):
        body = json.dumps(message).encode()
        connection.request("POST", "/v1/query", body, {"Authorization": f"Bearer {TOKEN}"})
        check([connection.getresponse().read()])

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        yield ask


def http_senders(port):
    def singly(messages):
        with http_connection(port) as ask:
            for message in messages:
                ask(message)

    def at_once(requests):
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(singly, [requests[start::CLIENTS] for start in range(CLIENTS)]))

    return {
        "HTTP": singly,
        MANY_CLIENTS: at_once,
        "HTTP, batches": lambda requests: singly(blocks(requests, BATCH)),
    }


def kafka_senders(topics, stack):
    def singly(messages):
        for message in messages:
            producer.send(topics.settings.topic("requests"), json.dumps(message).encode())
        answers = []
        while len(answers) < len(messages):
            answers += [each.value for some in consumer.poll(1_000).values() for each in some]
        check(answers)

    producer = stack.enter_context(topics.producer(batch_size=1 << 17))
    consumer = KafkaConsumer(bootstrap_servers=topics.address, auto_offset_reset="earliest")
    stack.enter_context(closing(consumer))
    name = topics.settings.topic("replies")
    consumer.assign([TopicPartition(name, each) for each in consumer.partitions_for_topic(name)])
    return {
        "Kafka": singly,
        "Kafka, batches": lambda requests: singly(list(blocks(requests, BATCH))),
    }


def serving_cpu_seconds(nodes):
    """Adds up the time of the nodes' processes, and pauses those that index in the background."""
    total = 0.0
    for pid in (pid for node in nodes for pid in node.processes()):
        with suppress(OSError):
            if is_indexer(pid):
                os.kill(pid, signal.SIGSTOP)
            else:
                total += own_cpu_seconds(pid)
    return total


def is_indexer(pid):
    with suppress(ProcessLookupError):
        return os.getpriority(os.PRIO_PROCESS, pid) == INDEXER_NICENESS


def check(answers):
    """Refusals are quick, so they would pass for speed."""
    for answer in map(json.loads, answers):
        for reply in answer if isinstance(answer, list) else [answer]:
            if "error" in reply:
                raise error_of(**reply["error"])
