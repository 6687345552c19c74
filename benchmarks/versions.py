"""Compares the cost of ingest and of the neighbour index with another checkout's.

python -m benchmarks.versions DATA CHECKOUT
"""

import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import measure, say, standard_lines, write_lines
from streamer.text.tokens import tokenize
from training.manifest import ROOT

STEP = 4  # Every fourth line of the standard corpus is read.


def costs(checkout, corpus):
    """Returns the CPU seconds of `ingest`, and those that the first `neighbors` adds."""
    command = ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "consumers"]
    with TemporaryDirectory() as store:
        ingest = measure(*command, "ingest", corpus, "--store", store)
        first, second = (
            measure(*command, "neighbors", "peace", "--model", "ppmi", "--store", store)
            for _ in range(2)
        )
    return ingest.cpu_seconds, first.cpu_seconds - second.cpu_seconds


def main(data, other):
    lines = list(islice(standard_lines(data), 0, None, STEP))
    tokens = sum(len(tokenize(line)) for line in lines)
    say("tokens", f"{tokens:,}")
    with TemporaryDirectory() as scratch:
        corpus = write_lines(Path(scratch, "corpus.txt"), lines)
        warm_up = write_lines(Path(scratch, "warm-up.txt"), lines[:3_000])
        for checkout in (other.resolve(), ROOT):
            costs(checkout, warm_up)  # This compiles the kernels.
            ingest, index = costs(checkout, corpus)
            say(str(checkout), f"ingest {tokens / ingest:,.0f} tokens/CPU-s; index {index:.1f} s")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
