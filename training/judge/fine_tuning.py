"""The training loop."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from storage.blocks import blocks
from streamer.models.judge import EditLabel, JudgeLabel
from streamer.models.judge_input import JudgeInput, edits_input, pairs_input
from training.judge.edit_labels import LabelledSentence
from training.judge.lessons import Lesson
from training.judge.network import FROZEN_LAYERS, JudgeNetwork

_RATE, _HEAD_RATE, _WARM_UP = 1e-4, 1e-3, 0.05
_RATING_WEIGHT, _OUTPUT_WEIGHT, _SMOOTHING = 2.0, 6.0, 0.03
# The grade of each `EditLabel`, from harmless to flawed. An output has its worst edit's grade.
_GRADES = dict(zip(EditLabel, [0, 1, 1, 2, 2], strict=True))
# A batch holds one length and one task. A step mixes several batches.
_PIECES_A_BATCH, _BATCHES_A_STEP, _LABELS_A_STEP = 400, 2, 50


class Pass(NamedTuple):
    pairs: Sequence[Lesson]
    sentences: Sequence[LabelledSentence]
    outputs: Sequence[LabelledSentence] = ()
    """Each of these has one label, for all its edits made together."""


def fine_tune(
    network: JudgeNetwork, tokenizer: Tokenizer, passes: Sequence[Pass], pace: float = 1.0
) -> None:
    """`pace` scales the learning rates."""
    for frozen in (network.norm, *network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    chance = random.Random(0)
    batches = [batch for each in passes for batch in _batches(each, tokenizer, chance)]
    steps = list(blocks(batches, _BATCHES_A_STEP))
    learned = {name: each for name, each in network.named_parameters() if each.requires_grad}
    new = [learned.pop(n) for n in list(learned) if n.endswith(("roles", "removed")) or "head" in n]
    groups = [{"params": list(learned.values())}, {"params": new, "lr": pace * _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, pace * _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / len(steps) / _WARM_UP, 1 - step / len(steps))
    )
    losses = []
    for number, step in enumerate(steps, 1):
        for loss_of in step:
            loss = loss_of(network)
            (loss.sum() / _LABELS_A_STEP).backward()
            losses += loss.tolist()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if number % 50 == 0:
            print(
                f"step {number} of {len(steps)}: loss {sum(losses) / len(losses):.3f}", flush=True
            )
            losses.clear()


def _batches(lessons: Pass, tokenizer: Tokenizer, chance: random.Random) -> list[partial]:
    """Gives a function for each batch, which computes a network's loss on each of its labels."""

    def length_of(example: Lesson | LabelledSentence) -> int:
        if isinstance(example, Lesson):
            return len(tokenizer.encode(*example.texts))
        return len(edits_input(tokenizer, example.text, list(example.labels)).places)

    batches = []
    for losses, examples in zip((_pair_losses, _edit_losses, _output_losses), lessons, strict=True):
        by_length = defaultdict(list)
        for example in chance.sample(examples, len(examples)):
            by_length[length_of(example)].append(example)
        for length, alike in by_length.items():
            size = max(1, _PIECES_A_BATCH // length)
            batches += [partial(losses, tokenizer, batch) for batch in blocks(alike, size)]
    return chance.sample(batches, len(batches))


def _logits(network: JudgeNetwork, given: JudgeInput) -> list[torch.Tensor]:
    with torch.autocast("cpu"):  # three times as fast, on a processor with bfloat16
        return [logits.float() for logits in network(*map(torch.from_numpy, given))]


def _edit_logits(
    tokenizer: Tokenizer, batch: Sequence[LabelledSentence], network: JudgeNetwork
) -> list[torch.Tensor]:
    inputs = [edits_input(tokenizer, text, list(labels)) for text, labels in batch]
    rows = max(each.pools.shape[1] for each in inputs)
    padded = [
        each._replace(pools=np.pad(each.pools, ((0, 0), (0, rows - each.pools.shape[1]), (0, 0))))
        for each in inputs
    ]
    joined = JudgeInput._make(map(np.concatenate, zip(*padded, strict=True)))
    _, logits = _logits(network, joined._replace(places=inputs[0].places))
    by_sentence = zip(logits.chunk(len(batch)), batch, strict=True)
    return [edits[: len(labels)] for edits, (_, labels) in by_sentence]


def _output_losses(
    tokenizer: Tokenizer, batch: Sequence[LabelledSentence], network: JudgeNetwork
) -> torch.Tensor:
    grades, losses = functional.one_hot(torch.tensor(list(_GRADES.values()))).float(), []
    for logits, (_, labels) in zip(_edit_logits(tokenizer, batch, network), batch, strict=True):
        none_worse = (logits.softmax(-1) @ grades).cumsum(-1).prod(0)
        chances = none_worse.diff(prepend=torch.zeros(1))
        losses.append(-chances[max(map(_GRADES.get, labels.values()))].clamp(min=1e-6).log())
    return _OUTPUT_WEIGHT * torch.stack(losses)


def _edit_losses(
    tokenizer: Tokenizer, batch: Sequence[LabelledSentence], network: JudgeNetwork
) -> torch.Tensor:
    logits = torch.cat(_edit_logits(tokenizer, batch, network))
    classes = [list(EditLabel).index(label) for _, labels in batch for label in labels.values()]
    return _cross_entropy(logits, torch.tensor(classes))


def _pair_losses(
    tokenizer: Tokenizer, batch: Sequence[Lesson], network: JudgeNetwork
) -> torch.Tensor:
    pieces = np.array([tokenizer.encode(*each.texts).ids for each in batch])
    logits, _ = _logits(network, pairs_input(pieces))
    classes = torch.tensor([[*JudgeLabel, None].index(each.relation) for each in batch])
    is_rated = classes == len(JudgeLabel)
    ratings = torch.tensor([each.rating for each in batch])
    rating_losses = functional.binary_cross_entropy_with_logits(
        logits[is_rated, -1], ratings[is_rated], reduction="none"
    )
    relation_losses = _cross_entropy(logits[~is_rated, :-1], classes[~is_rated])
    return torch.cat([relation_losses, _RATING_WEIGHT * rating_losses])


def _cross_entropy(logits: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(logits, classes, reduction="none", label_smoothing=_SMOOTHING)
