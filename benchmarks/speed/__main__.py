"""Times every operation through every interface, beside its peer, and prints Markdown tables.

python -m benchmarks.speed DATA WORK [--only similarity ngram] [--through python http]

Rates are requests for each CPU second of the processes that answer: neither the clients nor the
broker count. A figure that has a target rests on six rounds, and any other on one.
The first run also ingests the standard corpus into WORK, whole and in thirds.
`--through ingest` runs `benchmarks.ingest`, which takes three minutes more.
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.measure import measure
from benchmarks.speed import interfaces
from benchmarks.speed.peers import peers_of, served_minilm
from benchmarks.speed.stores import thirds, whole
from benchmarks.speed.workloads import WORKLOADS, Texts
from streamer import StreamerError
from streamer.ingest.processes import ONE_THREAD
from streamer.operations import OPERATIONS, Lane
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


def timed_round(interface, requests):
    """Returns the CPU seconds that some requests take, and whether a process started meanwhile."""
    before, began = interface.processes(), interface.cpu_seconds()
    interface.send(requests)
    return interface.cpu_seconds() - began, interface.processes() != before


def rate(interface, requests, seconds, rounds):
    """Sends ever more requests until a round takes long enough, and times the rounds after that.

    That one may have paid for something that happens once, as does any in which a worker starts.
    It takes the requests that it sends out of the list, and ends early if they run out.
    """
    size, most, is_warm, timed = 1, max(1, len(requests) // 4), False, []
    while size <= len(requests) and sum(spent for _, spent in timed) < (rounds - 0.5) * seconds:
        spent, has_started = timed_round(interface, requests[:size])
        del requests[:size]
        if has_started:
            is_warm = False
        elif not timed and spent < seconds / 2 and size < most:
            size, is_warm = min(int(size * seconds / spent), 30 * size, most), False
        elif is_warm or (size == rounds == 1 and spent > 2 * seconds):
            timed.append((size, spent))
        else:
            is_warm = True
    assert timed, "The inputs ran out."
    return sum(size for size, _ in timed) / sum(spent for _, spent in timed)


def applies(interface, workload):
    if interface.name == interfaces.MANY_CLIENTS:  # A slow round has fewer requests than clients.
        return OPERATIONS[workload.op].lane in (Lane.QUICK, Lane.SEARCH)
    # A service forgets only over HTTP.
    return not (workload.op == "forget" and interface.name in KAFKA_INTERFACES)


def rates(opened, workload, texts, seconds, rounds):
    """Times interfaces that share a process, and so its caches. Each gets a share of the inputs."""
    requests, found = workload.requests(texts), {}
    first, requests = requests[: workload.warm_up], requests[workload.warm_up :]
    for place, interface in enumerate(opened):
        if not applies(interface, workload):
            continue
        size = len(requests) // (len(opened) - place)
        share, rest = requests[:size], requests[size:]
        try:
            if not found:
                interface.send(first)
                interface.warm_others(first)
            found[interface.name] = rate(interface, share, seconds, rounds)
        except StreamerError as error:
            found[interface.name] = error.code
        requests = share + rest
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
                rounds = workload.rounds if table is alone else 1
                row |= rates(chosen, workload, texts, seconds, rounds)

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
        ours, peers = alone[workload], peers_of(workload, folder, arguments.llmlingua)
        timing = workload, texts, seconds, workload.rounds
        ratios += against_peers(workload, ours, rates(peers, *timing))
        if workload.name.startswith("similarity") and "HTTP" in ours:
            with served_minilm() as peers:
                ratios += against_peers(workload, {"HTTP": ours["HTTP"]}, rates(peers, *timing))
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
    parser.add_argument("--seconds", type=float, default=0.35, help="CPU time for each round.")
    parser.add_argument("--llmlingua", metavar="PYTHON", help="An interpreter that has llmlingua.")
    os.environ.update(ONE_THREAD, TOKENIZERS_PARALLELISM="false")
    threadpool_limits(1)
    main(parser.parse_args())
