"""An output is a chain of words, each chosen by the one before it."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def chances_at_length(seams: Matrix, counts: list[bool], length: int) -> Matrix:
    """Each word's chance of being in a chain of this length, by the forward-backward algorithm.

    `seams[i, j]` is the probability that word j follows word i - 1; row 0 is the start, and
    the last column the end. A word that `counts` adds one to the length.
    """
    size = len(counts)
    # By the length so far, and by the length still to come.
    reaching, finishing, entering = np.zeros((3, size + 1, length + 1))
    reaching[0, 0] = entering[size, 0] = 1
    for at, step in enumerate(counts):
        reaching[at + 1, step:] = (seams[:, at] @ reaching)[: length + 1 - step]
    for at, step in reversed(list(enumerate(counts))):
        finishing[at + 1] = seams[at + 1] @ entering
        entering[at, step:] = finishing[at + 1, : length + 1 - step]
    total = max(seams[0] @ entering[:, length], np.finfo(float).tiny)
    return np.asarray((reaching * finishing[:, ::-1]).sum(1)[1:] / total)
