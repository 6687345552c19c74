"""Checks that three nodes under 100 seeded faults end with the counts of one clean pass.

python -m benchmarks.faults
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import say
from tests.broker import Broker
from tests.chaos import CLUSTER, run_chaos
from tests.corpus import assert_holds
from tests.service import Service, run_json
from tests.topics import Topics


def main():
    with (
        TemporaryDirectory() as scratch,
        Broker(scratch) as broker,
        Topics(broker, partitions=6) as topics,
    ):
        options = [*topics.options, "--cluster", "faults", *CLUSTER]
        nodes = [Service(Path(scratch, f"node-{number}"), *options) for number in range(3)]
        try:
            sent, faults = run_chaos(nodes, broker, topics, seed=100, count=100)
            say("faults", dict(faults))
            for node in nodes:
                node.wait_for_sentences(len(sent))
                assert_holds(node.client, sent, probes=300)
                run_json("verify", "--store", node.folder)
            say(
                "sentences by node, all exact",
                [each.sentences for each in nodes[0].client.info().stores],
            )
        finally:
            for node in nodes:
                node.kill()


if __name__ == "__main__":
    main()
