"""Generates text for the benchmarks of ingest: logs, and any amount of Zipfian words."""

import random
from datetime import datetime, timedelta
from uuid import UUID

import numpy as np

_BLOCK, _SENTENCE = 500_000, 25
_WORDS = "users orders items search cart login health assets reports billing".split()  # noqa: SIM905


def log_lines(count):
    """Yields the lines of a web server, a service and a build, with ids that never repeat."""
    chance, moment = random.Random(0), datetime(2024, 1, 31)
    for _ in range(count):
        moment += timedelta(microseconds=chance.randrange(200_000))
        address = ".".join(str(chance.randrange(1, 255)) for _ in range(4))
        path = f"/api/v2/{chance.choice(_WORDS)}/{chance.randrange(10**7)}"
        match chance.randrange(3):
            case 0:
                yield (
                    f'{address} - - [{moment:%d/%b/%Y:%H:%M:%S} +0000] "GET {path} HTTP/1.1" 200 '
                    f'{chance.randrange(10**5)} "https://example.org/s?q={chance.getrandbits(48):x}"\n'
                )
            case 1:
                yield (
                    f"{moment.isoformat()}Z INFO [worker-{chance.randrange(16)}] Request "
                    f"id={UUID(int=chance.getrandbits(128))} from {address} took "
                    f"{chance.randrange(2_000)}ms\n"
                )
            case _:
                yield (
                    f"{moment:%Y-%m-%d %H:%M:%S} Fetched https://cdn.example.com{path}.tar.gz "
                    f"sha256:{chance.getrandbits(256):064x} at {chance.getrandbits(160):040x}\n"
                )


def write_zipfian(path, tokens):
    """Writes words of Zipf-Mandelbrot ranks, from a vocabulary that grows by Heaps' law.

    Three words in ten are fixed by the word before, so that longer phrases recur too.
    """
    chance, letters = np.random.default_rng(0), str.maketrans("0123456789", "ghijklmnop")
    spelled = [f"w{rank:x} ".translate(letters) for rank in range(int(30 * tokens**0.55) + 2)]
    words = np.array([*spelled, "\n"], "S8").view(np.uint64)
    follower = chance.zipf(1.2, len(words)) % 10_000
    with path.open("wb") as file:
        for done in range(_BLOCK, tokens + 1, _BLOCK):
            least = (30 * done**0.55 / 2.2 + 1) ** -0.15
            shares = chance.uniform(least, 1, (_SENTENCE + 1, _BLOCK // _SENTENCE))
            ranks = (2.2 * (shares ** (-1 / 0.15) - 1)).astype(np.int64)
            for column in range(1, _SENTENCE):
                repeats = chance.random(ranks.shape[1]) < 0.3
                ranks[column] = np.where(repeats, follower[ranks[column - 1]], ranks[column])
            ranks[-1] = -1
            file.write(words[ranks.T].tobytes().translate(None, b"\0"))
    return path
