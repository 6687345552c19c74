"""A short, seeded run of what `benchmarks/fuzz.py` does at length."""

import random

import pytest

from tests.fuzzing import TARGETS

ROUNDS = 1_500
SPICE = [b"\0", b"\xff", b"\n", b'"', b"\\ud83d", b"[" * 2_000, b"9" * 5_000, b"1e999", b"null"]


def mutated(chance, seeds):
    data = bytearray(chance.choice(seeds))
    for _ in range(chance.randint(1, 3)):
        other = chance.choice(seeds)
        at, start = chance.randint(0, len(data)), chance.randrange(len(other))
        pieces = [b"", chance.randbytes(1), other[start:][:20], chance.choice(SPICE)]
        data[at : at + chance.choice([0, 1, 8])] = chance.choice(pieces)
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_read_or_refused(name, tmp_path):
    target, chance = TARGETS[name], random.Random(0)
    for _ in range(ROUNDS):
        target.read(mutated(chance, target.seeds), tmp_path)
