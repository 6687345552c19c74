"""Times every operation through every interface, beside its peer, and prints Markdown tables.

python -m benchmarks.speed DATA WORK [--only similarity ngram] [--through python http]

Rates are requests for each CPU second of the processes that answer: neither the clients nor the
broker count. The first run also ingests the standard corpus into WORK, whole and in thirds.
`--through ingest` runs `benchmarks.ingest`, which takes three minutes more.
"""

import argparse
import os
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.measure import measure
from benchmarks.speed import interfaces
from benchmarks.speed.peers import peers_of
from benchmarks.speed.stores import thirds, whole
from benchmarks.speed.workloads import WORKLOADS, Texts
from streamer import StreamerError
from streamer.ingest.processes import ONE_THREAD
from tests.broker import Broker
from tests.service import STREAMER

ROUTES = ["python", "query", "http", "kafka", "cluster", "commands"]
KAFKA_INTERFACES = ["Kafka", "Kafka, batches"]
CLUSTER_INTERFACES = ["HTTP", "HTTP, batches", "Kafka"]
COMMANDS = [
    ["--version"],
    ["info"],
    ["phrase", "climate change"],
    ["similar", "cut taxes", "reduce taxes"],
    ["neighbors", "liberty"],
    ["rule", "in order to -> to"],
    ["compress", "We met on Monday in order to talk about the new budget."],
]


def rate(interface, requests, seconds, most):
    """Sends ever more requests, and returns the rate of the second round that takes long enough.

    The first may have paid for something that happens once, such as the start of a worker.
    A larger batch may go to another lane, which loads its own index, so the count begins again.
    """
    size, is_warm = 1, False
    while True:
        sent = list(islice(requests, size))
        assert len(sent) == size, "The inputs ran out."
        began = interface.cpu_seconds()
        interface.send(sent)
        spent = interface.cpu_seconds() - began
        if spent < seconds / 2 and size < most:
            size, is_warm = min(int(size * seconds / spent), 30 * size, most), False
        elif is_warm or (size == 1 and spent > 2 * seconds):
            return size / spent
        else:
            is_warm = True


def rates(opened, workload, texts, seconds):
    """Times interfaces that share a process, and so its caches."""
    everything, found = workload.requests(texts), {}
    requests, most = iter(everything), len(everything) // 12
    for interface in opened:
        if workload.op == "forget" and interface.name in KAFKA_INTERFACES:
            continue  # A service takes this only over HTTP.
        try:
            if not found:
                interface.send(list(islice(requests, workload.warm_up)))
            found[interface.name] = rate(interface, requests, seconds * workload.care, most)
        except StreamerError as error:
            found[interface.name] = error.code
        print(f"{workload.name}, {interface.name}: {shown(found[interface.name])}", file=sys.stderr)
    return found


def print_table(title, rows):
    """Takes each row as a mapping from headings to cells."""
    if headings := list(dict.fromkeys(heading for row in rows for heading in row)):
        cells = [[shown(row.get(heading, "")) for heading in headings] for row in rows]
        lines = [f"| {' | '.join(each)} |" for each in (headings, ["---"] * len(headings), *cells)]
        print(f"\n### {title}\n", *lines, sep="\n", flush=True)


def shown(cell):
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def against_peers(workload, ours, theirs):
    """Compares single requests with the peer's, and all that is batched with the peer's best."""
    if theirs:
        [(name, singly), *_], best = theirs.items(), max(theirs.values())
        ratios = {
            interface: each / (singly if interface in ("Python", "HTTP") else best)
            for interface, each in ours.items()
            if not isinstance(each, str)
        }
        yield {"": workload.name, "Peer": name, "Its rate": singly, "Its best": best, **ratios}


def command_costs(folder):
    for arguments in COMMANDS:
        store = [] if arguments[0].startswith("-") else ["--store", folder]
        cost = measure(*STREAMER, *arguments, *store)
        yield {
            "": f"`{arguments[0]}`",
            "CPU seconds": cost.cpu_seconds,
            "MB": cost.peak_bytes / 1e6,
        }


def main(arguments):
    through, texts, seconds = arguments.through, Texts(arguments.data), arguments.seconds
    workloads = [each for each in WORKLOADS if each.name in arguments.only]
    folder = whole(arguments.data, arguments.work)
    alone, in_cluster = ({each: {} for each in workloads} for _ in range(2))

    def fill(table, opening, names=None):
        with opening as opened:
            chosen = [each for each in opened if names is None or each.name in names]
            for workload, row in table.items():
                row |= rates(chosen, workload, texts, seconds)

    if "python" in through:
        fill(alone, interfaces.python(folder))
    if "query" in through:
        fill(alone, interfaces.command_line(folder))
    if "http" in through:
        fill(alone, interfaces.service([folder], None))
    if {"kafka", "cluster"} & {*through}:
        with TemporaryDirectory() as scratch, Broker(scratch) as broker:
            if "kafka" in through:
                fill(alone, interfaces.service([folder], broker), KAFKA_INTERFACES)
            if "cluster" in through:
                nodes = interfaces.service(thirds(arguments.data, folder), broker)
                fill(in_cluster, nodes, CLUSTER_INTERFACES)
    print_rates("Requests a CPU second, on one store", alone)
    print_rates("The same on three nodes, with the CPU time of all", in_cluster)
    ratios = []
    for workload in filter(alone.get, workloads):
        peers = peers_of(workload, folder, arguments.llmlingua)
        ratios += against_peers(workload, alone[workload], rates(peers, workload, texts, seconds))
    print_table("Times the peer's rate", ratios)
    if "commands" in through:
        print_table("One command, with its start", list(command_costs(folder)))
    if "ingest" in through:
        from benchmarks import ingest

        ingest.main(arguments.data, arguments.work)


def print_rates(title, found):
    print_table(
        title, [{"": it.name, "Input": it.inputs, **row} for it, row in found.items() if row]
    )


if __name__ == "__main__":
    names = [workload.name for workload in WORKLOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--through", nargs="+", choices=[*ROUTES, "ingest"], default=ROUTES)
    parser.add_argument("--seconds", type=float, default=0.35, help="CPU time for each figure.")
    parser.add_argument("--llmlingua", metavar="PYTHON", help="An interpreter that has llmlingua.")
    os.environ.update(ONE_THREAD, TOKENIZERS_PARALLELISM="false")
    threadpool_limits(1)
    main(parser.parse_args())
