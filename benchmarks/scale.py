"""Measures ingest and queries on generated text of ten times the standard corpus's size.

python -m benchmarks.scale WORK
"""

import random
import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.ingest import from_file
from benchmarks.measure import say, spread, timed
from streamer import Store

TOKENS, BLOCK, SENTENCE = 23_500_000, 500_000, 25


def word(rank):
    return "w" + f"{rank:x}".translate(str.maketrans("0123456789", "ghijklmnop"))


def generate(path, tokens):
    """Writes words of Zipf-Mandelbrot ranks, from a vocabulary that grows by Heaps' law.

    Three words in ten are fixed by the word before, so that longer phrases recur too.
    """
    chance = np.random.default_rng(0)
    words = np.array([word(rank) for rank in range(int(30 * tokens**0.55) + 1)], object)
    follower = chance.zipf(1.2, len(words)) % 10_000
    with path.open("w") as file:
        for done in range(BLOCK, tokens + 1, BLOCK):
            weights = np.cumsum((np.arange(int(30 * done**0.55)) + 2.7) ** -1.15)
            ranks = np.searchsorted(
                weights, chance.random((BLOCK // SENTENCE, SENTENCE)) * weights[-1]
            )
            for column in range(1, SENTENCE):
                repeats = chance.random(len(ranks)) < 0.3
                ranks[repeats, column] = follower[ranks[repeats, column - 1]]
            file.writelines(" ".join(row) + "\n" for row in words[ranks].tolist())
    return path


def main(work):
    rates = []
    for times in (1, 10):
        corpus = generate(work / "generated.txt", times * TOKENS)
        rate, info = from_file(corpus, work / "generated")
        rates.append(rate)
        say(
            "  tokens, accumulators, segments",
            [info[key] for key in ("tokens", "accumulators", "segments")],
        )
        with corpus.open() as file, Store(work / "generated") as store:
            chance, lines = random.Random(0), [next(file).split() for _ in range(601)]
            phrases = [" ".join(line[5 : 5 + chance.randint(1, 4)]) for line in lines]
            say(
                "  first neighbors, which indexes", f"{timed(store.neighbors, phrases.pop()):.0f} s"
            )
            pairs = zip(phrases[::2], phrases[1::2], strict=True)
            say("  similarity", spread([timed(store.similarity, a, b) for a, b in pairs]))
            say("  neighbors", spread([timed(store.neighbors, each) for each in phrases[:100]]))
        corpus.unlink()
        shutil.rmtree(work / "generated")
    say("rate on 10 times the tokens", f"{rates[1] / rates[0]:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
