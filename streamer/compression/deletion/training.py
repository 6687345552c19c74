"""Trains the deletion model on sentences and their shortenings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array
from scipy.special import expit

from streamer.compression.choices import Style
from streamer.compression.deletion.features import token_features
from streamer.compression.deletion.model import LINKS, DeletionModel, Matrix, links
from streamer.compression.sentence import Sentence
from streamer.text.tokens import tokenize

_MIN_FEATURE_COUNT = 10
_UNITS, _MIXED_UNITS = 48, 96
_EPOCHS = 4
_BATCH_SENTENCES = 16
_LEARNING_RATE, _DENSE_LEARNING_RATE = 0.03, 0.02
_FEATURE_DROPOUT, _UNIT_DROPOUT = 0.4, 0.2


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    references: Sequence[str]
    style: Style


class _Batch(NamedTuple):
    rows: NDArray[np.int32]
    """The embeddings that it uses, which are the columns of `features`."""
    features: csr_array
    links: csr_array
    kept: Matrix
    cases: Matrix


def train_deletion_model(examples: Sequence[Example], seed: int = 0) -> DeletionModel:
    """The styles share all but the last layer, so each learns from the other's examples too."""
    counts = Counter(f for each in examples for row in token_features(each.sentence) for f in row)
    features = sorted(name for name, count in counts.items() if count >= _MIN_FEATURE_COUNT)
    random = np.random.default_rng(seed)

    def noise(scale: float, *shape: int) -> Matrix:
        return scale * random.standard_normal(shape, np.float32)

    rows = {feature: row for row, feature in enumerate(features, start=1)}
    layers = [
        noise(0.01, len(rows) + 1, _UNITS),
        noise(0.05, LINKS * _UNITS, _MIXED_UNITS),
        noise(0.05, _UNITS + _MIXED_UNITS, 2 * len(Style)),
    ]
    model = DeletionModel(rows, *layers)
    groups = np.array_split(
        random.permutation(len(examples)), len(examples) // _BATCH_SENTENCES + 1
    )
    batches = [_batch(model, [examples[at] for at in group]) for group in groups]
    squares = [np.full_like(layer, 0.1) for layer in layers]
    snapshots = []
    for _ in range(_EPOCHS):
        for at in random.permutation(len(batches)):
            places = batches[at].rows, slice(None), slice(None)
            gradients = _gradients(model, batches[at], random)
            rates = _LEARNING_RATE, _DENSE_LEARNING_RATE, _DENSE_LEARNING_RATE
            for layer, square, place, gradient, rate in zip(
                layers, squares, places, gradients, rates, strict=True
            ):
                square[place] += np.square(gradient)  # AdaGrad
                layer[place] -= rate * gradient / np.sqrt(square[place])
        snapshots.append([layer.copy() for layer in layers])
    averages = (np.mean(each, axis=0) for each in zip(*snapshots[_EPOCHS // 2 :], strict=True))
    return DeletionModel(rows, *averages)


def kept_tokens(sentence: Sentence, reference: str) -> list[bool]:
    """A token that was moved or reworded counts as kept: only what is gone was deleted."""
    target = tokenize(reference)
    kept, spare = [False] * len(sentence), Counter[str]()
    matcher = SequenceMatcher(None, sentence.forms, target, autojunk=False)
    for action, start, stop, first, last in matcher.get_opcodes():
        is_reworded = action == "replace" and any(map(str.isalpha, target[first:last]))
        if action == "equal" or (is_reworded and stop - start <= last - first + 1):
            kept[start:stop] = [True] * (stop - start)
        if action != "equal":
            spare.update(form[:5] for form in target[first:last])
    for at, form in enumerate(sentence.forms):
        if not kept[at] and spare[form[:5]] > 0:
            spare[form[:5]] -= 1
            kept[at] = True
    return kept


def _outcomes(example: Example) -> Matrix:
    """By token, style and the head's fate: how often the token stayed, and of how many cases."""
    outcomes: Matrix = np.zeros((2, len(example.sentence), len(Style), 2), np.float32)
    style = list(Style).index(example.style)
    for reference in example.references:
        kept = kept_tokens(example.sentence, reference)
        for node in example.sentence.nodes:
            if node.extent:
                fate = 0 if node.is_root or kept[node.head.at] else 1
                outcomes[:, node.at, style, fate] += kept[node.at], 1
    # The shortenings of one sentence are not independent.
    return np.asarray(outcomes / len(example.references) ** 0.5, np.float32)


def _batch(model: DeletionModel, examples: Sequence[Example]) -> _Batch:
    rows = [model.rows_of(row) for each in examples for row in token_features(each.sentence)]
    used, columns = np.unique(np.fromiter(chain(*rows), np.int32), return_inverse=True)
    features = csr_array(
        (np.ones(len(columns), np.float32), columns, [0, *accumulate(map(len, rows))])
    )
    linked = block_diag([csr_array(links(each.sentence)) for each in examples], format="csr")
    outcomes = np.concatenate([_outcomes(each) for each in examples], axis=1)
    return _Batch(used, features, linked, *outcomes.reshape(2, len(rows), -1))


def _gradients(model: DeletionModel, batch: _Batch, random: np.random.Generator) -> list[Matrix]:
    """Of the log loss, with dropout, for the batch's embeddings and the other two layers."""

    def survivors(share: float, *shape: int) -> Matrix:
        return np.asarray((random.random(shape, np.float32) > share) / (1 - share), np.float32)

    features = batch.features.copy()
    features.data = survivors(_FEATURE_DROPOUT, features.nnz)
    own = (features @ model.embeddings[batch.rows]).clip(min=0)
    mask = survivors(_UNIT_DROPOUT, len(own), LINKS * _UNITS)
    linked = (batch.links @ own).reshape(mask.shape) * mask
    mixed = (linked @ model.mixing).clip(min=0)
    hidden = np.hstack([own, mixed])

    errors = expit(hidden @ model.output) * batch.cases - batch.kept
    to_own, to_mixed = np.hsplit((errors @ model.output.T) * (hidden > 0), [_UNITS])
    to_own += (batch.links.T @ (to_mixed @ model.mixing.T * mask).reshape(-1, _UNITS)) * (own > 0)
    return [features.T @ to_own, linked.T @ to_mixed, hidden.T @ errors]
