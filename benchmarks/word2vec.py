"""Trains gensim's Word2Vec for comparison, with its defaults, on Streamer's tokens in memory."""

import time
from functools import cache

from gensim.models import Word2Vec

from streamer.text.tokens import cut


def tokenized(lines):
    cut_once = cache(cut)
    return [[token for chunk in line.split() for token in cut_once(chunk)] for line in lines]


def train(sentences, **options):
    """Returns the vectors, and the CPU seconds that they took."""
    began = time.process_time()
    model = Word2Vec(sentences, **options)
    return model.wv, time.process_time() - began
