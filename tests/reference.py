"""The n-gram signature as its definition reads: plain, slow, and with no product code."""

from collections import Counter, defaultdict
from functools import cache
from statistics import NormalDist

import mmh3

MASK = 2**64 - 1


def word_hash(word):
    return mmh3.hash64(word, signed=False)[0]


def fold(key, *values):
    for value in values:
        key = (key * 0x9E3779B97F4A7C15 + value) & MASK
        key = ((key ^ key >> 33) * 0xFF51AFD7ED558CCD) & MASK
        key = ((key ^ key >> 33) * 0xC4CEB9FE1A85EC53) & MASK
        key ^= key >> 33
    return key


@cache
def draw(seed, index):
    block = mmh3.hash128(str(index // 4), seed)
    uniform = block >> 32 * (index % 4) & 0xFFFFFFFF
    return max(-40, min(40, round(NormalDist(sigma=8).inv_cdf((uniform + 0.5) / 2**32))))


@cache
def row(key, seed=0, bits=256):
    a, b, c, d = (key >> shift & 0xFFFF for shift in (0, 16, 32, 48))
    return [
        draw(seed, a + bit) + draw(seed, b + bit) - draw(seed, c + bit) - draw(seed, d + bit)
        for bit in range(bits)
    ]


def contexts(sentences):
    """For each phrase of 1 to 4 tokens, how often each (side, word) stands beside it."""
    found = defaultdict(Counter)
    for sentence in sentences:
        padded = ["", *sentence, ""]
        for start in range(1, len(padded) - 1):
            for end in range(start + 1, min(start + 5, len(padded))):
                phrase = tuple(padded[start:end])
                found[phrase].update([("left", padded[start - 1]), ("right", padded[end])])
    return found


def count(features):
    return features.total() // 2


def sums(features, seed=0, bits=256):
    total = [0] * bits
    for (side, word), times in features.items():
        values = row(fold(word_hash(side), word_hash(word)), seed, bits)
        total = [old + times * value for old, value in zip(total, values, strict=True)]
    return total


def signature(features, seed=0, bits=256):
    digits = "".join("1" if value > 0 else "0" for value in sums(features, seed, bits))
    return f"{int(digits, 2):0{bits // 4}x}"
