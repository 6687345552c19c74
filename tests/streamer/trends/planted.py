"""Real sentences, dealt at random to two sources, with known differences put into one."""

import random
import re
from functools import cache

from tests.corpus import sentences

NEW, OLD = {"source": "new"}, {"source": "old"}
FOOTER = "Subscribers of the Daily Bugle may cancel delivery at counter {}, says the army."
TERMS = {
    "Zorblax Mining": 60,
    "IMFX": 50,
    "Treaty of Upper Quill and Lower Quill": 40,
    "glimmer-free": 30,
    "QX-19": 30,
    "4,711": 60,
}


@cache
def halves():
    shuffled = random.Random(0).sample(sentences(20_000), 20_000)
    return shuffled[::2], shuffled[1::2]


@cache
def planted():
    """In the new half, "freedom" also stands for "tax", and "children" is only commoner."""
    chance, (old, new) = random.Random(1), halves()
    new = [re.sub(r"\btax\b", "freedom", each) if at % 2 else each for at, each in enumerate(new)]
    for term, count in TERMS.items():
        for at in chance.sample(range(len(new)), count):
            new[at] = re.sub(r" (?=[a-z]+ [a-z]+)", f" {term} ", new[at], count=1)
    old = [each for at, each in enumerate(old) if at % 3 == 0 or "children" not in each]
    return old, new + [FOOTER.format(number) for number in range(2_000)]


def records(old, new):
    return [
        {"text": text, "time": time, "source": source}
        for texts, time, source in [(old, "2020-01-01", "old"), (new, "2021-01-01", "new")]
        for text in texts
    ]
