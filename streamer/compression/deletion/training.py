"""Trains the deletion model on sentences and their shortenings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, chain

import numpy as np
from scipy.sparse import csr_array

from streamer.compression.deletion.features import token_features
from streamer.compression.deletion.model import DeletionModel, Matrix
from streamer.compression.request import Style
from streamer.compression.sentence import Sentence
from streamer.errors import InputError
from streamer.text.tokens import tokenize

_MIN_FEATURE_COUNT = 5
_HIDDEN_UNITS = 48
_EPOCHS = 5
_BATCH_TOKENS = 512
_LEARNING_RATE = 0.04
_DROPOUT = 0.3


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    references: Sequence[str]
    style: Style


def train_deletion_model(examples: Sequence[Example], seed: int = 0) -> DeletionModel:
    """The styles share the hidden layer, so each learns from the other's examples too."""
    if {example.style for example in examples} != set(Style):
        raise InputError("The deletion model needs examples of both styles.")
    tokens = [row for example in examples for row in token_features(example.sentence)]
    counts = Counter(chain.from_iterable(tokens))
    features = sorted(name for name, count in counts.items() if count >= _MIN_FEATURE_COUNT)
    random = np.random.default_rng(seed)
    model = DeletionModel(
        {feature: row for row, feature in enumerate(features, start=1)},
        np.zeros((len(features) + 1, _HIDDEN_UNITS), np.float32),
        random.normal(0, 0.2, (_HIDDEN_UNITS, len(Style), 2)).astype(np.float32),
    )
    model.embeddings[0] = 0.1
    rows = [model.rows_of(each) for each in tokens]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    inputs = csr_array(
        (np.ones(len(columns), np.float32), columns, [0, *accumulate(map(len, rows))])
    )
    kept, cases = np.concatenate([_outcomes(example) for example in examples], axis=1)
    _descend(model, inputs, kept, cases, random)
    return model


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
    outcomes = np.zeros((2, len(example.sentence), len(Style), 2), np.float32)
    style = list(Style).index(example.style)
    for reference in example.references:
        kept = kept_tokens(example.sentence, reference)
        for node in example.sentence.nodes:
            if node.extent:
                fate = 0 if node.is_root or kept[node.head.at] else 1
                outcomes[:, node.at, style, fate] += kept[node.at], 1
    return outcomes / np.float32(len(example.references) ** 0.5)


def _descend(
    model: DeletionModel,
    inputs: csr_array,
    kept: Matrix,
    cases: Matrix,
    random: np.random.Generator,
) -> None:
    """AdaGrad on the log loss, with dropout on the features."""
    embeddings, output = model.embeddings, model.output.reshape(_HIDDEN_UNITS, -1)
    embedding_squares = np.ones((len(embeddings), 1), np.float32)
    output_squares = np.ones_like(output)
    labelled = np.flatnonzero(cases.any(axis=(1, 2)))
    for _ in range(_EPOCHS):
        batches = np.array_split(random.permutation(labelled), len(labelled) // _BATCH_TOKENS + 1)
        for batch in batches:
            active = inputs[batch]
            used, columns = np.unique(active.indices, return_inverse=True)
            values = (random.random(active.nnz) > _DROPOUT) / np.float32(1 - _DROPOUT)
            active = csr_array((values, columns, active.indptr))
            hidden = (active @ embeddings[used]).clip(min=0)
            chances = 1 / (1 + np.exp(-(hidden @ output).clip(-20, 20)))
            errors = chances * cases[batch].reshape(chances.shape)
            errors -= kept[batch].reshape(chances.shape)
            gradient = active.T @ ((errors @ output.T) * (hidden > 0))
            embedding_squares[used] += np.square(gradient).mean(axis=1, keepdims=True)
            embeddings[used] -= _LEARNING_RATE * gradient / np.sqrt(embedding_squares[used])
            gradient = hidden.T @ errors
            output_squares += np.square(gradient)
            output -= _LEARNING_RATE * gradient / np.sqrt(output_squares)
