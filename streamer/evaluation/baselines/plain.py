"""Deletes given or random words from a sentence, without a model."""

from collections.abc import Collection
from itertools import groupby
from random import Random

from streamer.compression.options import cut
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import render, text_of
from streamer.text.parsed import Sentence


def random_deletion(sentence: Sentence, allowance: int) -> str:
    words = sentence.written_words
    dropped = Random(sentence.text).sample(words, max(len(words) - max(allowance, 1), 0))
    return without(sentence, {at for word in dropped for at in word})


def without(sentence: Sentence, dropped: Collection[int]) -> str:
    """Deletes tokens and mends capitals and commas as `compress` does, to be fair to baselines."""
    runs = [
        list(run) for is_in, run in groupby(range(len(sentence)), dropped.__contains__) if is_in
    ]
    cuts = [cut(range(run[0], run[-1] + 1), "baseline") for run in runs]
    return text_of(render(sentence, Punctuation(sentence), cuts))
