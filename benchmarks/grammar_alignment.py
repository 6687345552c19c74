"""Measures the alignment error rate on a gold set, aligned together with a larger bitext."""

from itertools import islice
from pathlib import Path
from time import perf_counter

import typer

from streamer.rules.extraction.shards import MAX_WORDS, cut_foreign
from streamer.rules.word_alignment import align_words
from streamer.text.files import read_lines
from streamer.text.tokens import cut


def cut_lines(lines, cutter):
    """Yields each line's tokens, and the written word that each token came from."""
    for line in lines:
        pieces = [(token, at) for at, word in enumerate(line.split()) for token in cutter(word)]
        yield [token for token, _ in pieces], [at for _, at in pieces]


def main(gold: Path, english: Path, foreign: Path, pairs: int = 250_000):
    """GOLD is the stem of .en, .fr and .align files; i-j is a sure link and ipj a possible one."""
    gold_english, gold_foreign, gold_links = (
        list(read_lines(Path(f"{gold}.{suffix}"))) for suffix in ("en", "fr", "align")
    )
    lines = zip(read_lines(english), read_lines(foreign), strict=True)
    extra = list(islice((pair for pair in lines if 0 < len(pair[0].split()) <= MAX_WORDS), pairs))
    started = perf_counter()
    guesses = align_words(
        (tokens for tokens, _ in cut_lines(gold_english + [e for e, _ in extra], cut)),
        (tokens for tokens, _ in cut_lines(gold_foreign + [f for _, f in extra], cut_foreign)),
    )
    guessed, sure, possible = set(), set(), set()
    sides = cut_lines(gold_english, cut), cut_lines(gold_foreign, cut_foreign)
    for number, (line, (_, left), (_, right), links) in enumerate(
        zip(gold_links, *sides, guesses, strict=False)
    ):
        guessed |= {(number, left[i], right[j]) for i, j in links}
        for link in line.split():
            key = (number, *map(int, link.replace("p", "-").split("-")))
            possible.add(key)
            if "-" in link:
                sure.add(key)
    error = 1 - (len(guessed & sure) + len(guessed & possible)) / (len(guessed) + len(sure))
    print(
        f"{len(gold_links)} gold pairs with {len(extra):,} more, {perf_counter() - started:.0f} s"
    )
    print(f"precision {len(guessed & possible) / len(guessed):.3f}")
    print(f"recall {len(guessed & sure) / len(sure):.3f}")
    print(f"alignment error rate {error:.3f}")


if __name__ == "__main__":
    typer.run(main)
