"""Treats an output as a Markov chain, in which each kept word chooses the next word to keep."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def chances_at_length(seams: Matrix, counts: list[bool], length: int) -> Matrix:
    """Each word's chance of being kept in an output of this length, by forward-backward.

    `seams[i, j]` is the probability that word j follows word i - 1. Row 0 is the sentence's start,
    and the last column its end. A word adds one to the length if its entry in `counts` is true.
    """
    size = len(counts)
    # Columns count the length so far in `reaching`, and the length still to come in the others.
    reaching, finishing, entering = np.zeros((3, size + 1, length + 1))
    reaching[0, 0] = entering[size, 0] = 1
    for at, step in enumerate(counts):
        reaching[at + 1, step:] = (seams[:, at] @ reaching)[: length + 1 - step]
    for at, step in reversed(list(enumerate(counts))):
        finishing[at + 1] = seams[at + 1] @ entering
        entering[at, step:] = finishing[at + 1, : length + 1 - step]
    total = max(seams[0] @ entering[:, length], np.finfo(float).tiny)
    return np.asarray((reaching * finishing[:, ::-1]).sum(1)[1:] / total)
