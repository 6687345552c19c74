"""Measures ingest and queries on generated text, at the standard corpus's size and at a billion.

python -m benchmarks.scale WORK [TOKENS...]

A billion tokens take 15 GB in WORK. A store that is already there is only queried again.
"""

import random
import sys
from pathlib import Path

from benchmarks.generated import write_zipfian
from benchmarks.ingest import from_file
from benchmarks.measure import cpu_timed, measure, say, spread
from streamer import Store
from tests.service import STREAMER


def main(work, sizes):
    work.mkdir(parents=True, exist_ok=True)
    lines = write_zipfian(work / "sample.txt", 1_000_000).read_text().splitlines()
    chance = random.Random(0)
    phrases = [" ".join(line.split()[5 : 5 + chance.randint(1, 4)]) for line in lines[-1_300:]]
    for tokens in sizes:
        if not (folder := work / f"generated-{tokens}").exists():
            corpus = write_zipfian(work / "generated.txt", tokens)
            _, info = from_file(f"{tokens:,} generated tokens", corpus, folder)
            corpus.unlink()
            say("  accumulators, segments", f"{info['accumulators']:,}, {info['segments']:,}")
        cost = measure(*STREAMER, "ingest", "/dev/null", "--index", "--store", folder)
        say("  indexing", f"{cost.cpu_seconds:.0f} CPU-s, {cost.peak_bytes / 1e9:.2f} GB")
        queries(folder, iter(phrases))


def queries(folder, phrases):
    """Times requests in CPU seconds, on phrases of one to four words from the text."""

    def times(request, count, arity, **options):
        calls = [[next(phrases) for _ in range(arity)] for _ in range(count)]
        return spread([cpu_timed(request, *each, **options)[1] for each in calls][10:])

    with Store(folder) as store:
        say("  opening", f"{cpu_timed(store.phrase, next(phrases))[1]:.1f} CPU-s")
        say("  similarity", times(store.similarity, 310, 2))
        say("  similarity, ngram", times(store.similarity, 210, 2, model="ngram"))
        say("  neighbors", times(store.neighbors, 110, 1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [23_500_000, 1_000_000_000])
