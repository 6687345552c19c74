import random
import string
from itertools import compress

import numpy as np
import pytest

from storage.arrays import offsets_of
from streamer.ingest.sketches import Sketches
from streamer.ingest.templates import Templates, are_plain
from streamer.text import tokens
from streamer.text.boundaries import shipped_model
from streamer.text.traits import describe

FRAGMENTS = [
    *string.punctuation,
    *"..--,,//::",
    *[
        "http://",
        "https://www.",
        "WWW.",
        ".com",
        ".json",
        "me@",
        ":80",
        ":8080",
        "10.0.0.1",
        "8.8.8.8",
        "192.168.1.20",
    ],
    *[
        "km",
        "km/h",
        "m/s",
        "g",
        "ms",
        "10",
        "1",
        "am",
        "p.m.",
        "'s",
        "n't",
        "[1]",
        "[12,3]",
        "[a]",
        "[1234]",
        "...",
        "-LRB-",
        "T09:30:00Z",
    ],
]
ALPHABETS = [
    string.digits,
    string.hexdigits[:16],
    string.ascii_lowercase,
    string.ascii_uppercase,
    string.ascii_letters + string.digits,
]


def random_chunks(seed, count):
    chance, rules = random.Random(seed), sorted(tokens._spacy_tokenizer().rules)

    def part():
        kind = chance.random()
        if kind < 0.55:
            return chance.choice(FRAGMENTS)
        if kind < 0.65:
            return chance.choice([str.lower, str.title, str.upper])(chance.choice(rules))
        length = chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 9, 12, 32, 63, 64])
        return "".join(chance.choices(chance.choice(ALPHABETS), k=length))

    return ["".join(part() for _ in range(chance.randint(1, 7))) for _ in range(count)]


def packed(chunks):
    text = np.frombuffer(" ".join([*chunks, ""]).encode(), np.uint8).copy()
    return text, offsets_of([len(chunk.encode()) + 1 for chunk in chunks])


@pytest.fixture(scope="module")
def chunks():
    chunks = random_chunks(seed=0, count=12_000)
    plain = list(compress(chunks, are_plain(*packed(chunks))))
    assert 0.5 * len(chunks) < len(plain) < len(chunks)
    return plain


def test_a_chunk_is_cut_where_its_template_is(chunks):
    spaced, counts = Templates().cut(*packed(chunks))
    written = iter(spaced.decode().split())
    for chunk, count in zip(chunks, counts, strict=True):
        assert tokens.separate(chunk) == [chunk]
        expected = tokens.spell(chunk, tokens.cut(chunk))
        assert tuple(next(written) for _ in range(count)) == expected, chunk


def test_a_chunk_has_the_outline_of_its_sketch(chunks):
    lexicon = shipped_model().lexicon
    for chunk, row in zip(chunks, Sketches(lexicon).describe(chunks).tolist(), strict=True):
        assert tuple(row) == describe(chunk, lexicon), chunk


def test_ever_new_ids_share_a_few_templates(monkeypatch):
    cut, chance = [], random.Random(0)
    monkeypatch.setattr(tokens, "cut_piece", lambda piece: cut.append(piece) or (piece,))
    Templates().cut(*packed([f"trace={chance.getrandbits(128):x}," for _ in range(2_000)]))
    assert 0 < len(cut) < 20
