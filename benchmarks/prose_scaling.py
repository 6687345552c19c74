"""Checks that finding the prose, the sentences and the tokens of a text takes linear time,
even if the text repeats one mark.

Usage: python -m benchmarks.prose_scaling
"""

import gc
import sys
from time import process_time

from streamer.ingest.encoder import Encoder
from streamer.text.prose import Prose
from streamer.text.sentences import split_sentences
from streamer.text.tokens import locate_tokens

MARKS = [*"[{<`*_\"'“‘-/a1>", "[a](", "<a ", "<b>", "a.", "a/", "a@", "a_", " /", "$(", "(/", "[a_"]
PHRASES = [
    "www.",
    "*a ",
    "'a ",
    '"a. B ',
    "[your ",
    "-a=",
    "(-a=",
    "a://",
    "*/",
    "a.a",
    "&a",
    "``a",
]
LINES = ["[a\n", "a b\n", "> a\n", "> # a\nb\n", "- a\n", "a|b\n", "[a]: b\n(c\n", "> > # a\n> b\n"]
STOPS = [".", ". ", "ab.Cd", "ab.[1]", "[1]", "²", "a\u200b", "\xad,", "🎉 ", "1. ", "\u0315\u0300"]


def seconds(unit, size):
    start = process_time()
    text = "A " + unit * (size // len(unit)) + " b"
    list(Prose(text).sentences())
    for sentence in split_sentences(text):
        locate_tokens(sentence)
    encoder = Encoder(size)
    encoder.add(text)
    encoder.take()
    return process_time() - start


def main():
    gc.disable()  # One full collection can take longer than the work that is timed.
    units = [*MARKS, *PHRASES, *LINES, *STOPS]
    for each in units:  # The first text that needs the tokeniser pays for importing it.
        seconds(each, 100)
    slow = [each for each in units if seconds(each, 40_000) >= 0.3 + 25 * seconds(each, 4_000)]
    if slow:
        sys.exit(f"Time grows faster than the text for {slow}.")
    print(f"Time is linear for all {len(units)} texts.")


if __name__ == "__main__":
    main()
