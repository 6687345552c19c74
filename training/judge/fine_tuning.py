"""The training loop."""

import random
from collections import defaultdict
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch.nn import functional

from storage.blocks import blocks
from streamer.models.judge import JudgeLabel
from training.judge.lessons import Lesson
from training.judge.network import JudgeNetwork

_FROZEN_LAYERS = 3
_RATE, _HEAD_RATE, _WARM_UP = 1e-4, 1e-3, 0.05
_RATING_WEIGHT = 2.0
# A batch holds one length, and so mostly one kind of lesson. A step mixes several batches.
_PIECES_A_BATCH, _BATCHES_A_STEP = 200, 3

Batch = list[tuple[list[int], Lesson]]


def fine_tune(
    network: JudgeNetwork, tokenizer: Tokenizer, passes: Sequence[Sequence[Lesson]]
) -> None:
    for frozen in (network.norm, *network.layers[:_FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    chance = random.Random(0)
    batches = [batch for lessons in passes for batch in _batches(lessons, tokenizer, chance)]
    steps = list(blocks(batches, _BATCHES_A_STEP))
    body = [*network.layers[_FROZEN_LAYERS:].parameters(), *network.pool.parameters()]
    groups = [{"params": body}, {"params": network.head.parameters(), "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / len(steps) / _WARM_UP, 1 - step / len(steps))
    )
    losses = []
    for number, step in enumerate(steps, 1):
        for batch in step:
            loss = _loss(network, batch)
            (loss / sum(map(len, step))).backward()
            losses.append(loss.item() / len(batch))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if number % 50 == 0:
            print(
                f"step {number} of {len(steps)}: loss {sum(losses) / len(losses):.3f}", flush=True
            )
            losses.clear()


def _batches(lessons: Sequence[Lesson], tokenizer: Tokenizer, chance: random.Random) -> list[Batch]:
    by_length: dict[int, Batch] = defaultdict(list)
    for lesson in chance.sample(lessons, len(lessons)):
        pieces = tokenizer.encode(*lesson.texts).ids
        by_length[len(pieces)].append((pieces, lesson))
    batches = [
        batch
        for length, alike in by_length.items()
        for batch in blocks(alike, max(1, _PIECES_A_BATCH // length))
    ]
    return chance.sample(batches, len(batches))


def _loss(network: JudgeNetwork, batch: Batch) -> torch.Tensor:
    with torch.autocast("cpu"):  # three times as fast, on a processor with bfloat16
        logits = network(torch.tensor([pieces for pieces, _ in batch])).float()
    lessons = [lesson for _, lesson in batch]
    classes = torch.tensor([[*JudgeLabel, None].index(each.relation) for each in lessons])
    is_rated = classes == len(JudgeLabel)
    ratings = torch.tensor([each.rating for each in lessons])
    relation_loss = functional.cross_entropy(
        logits[~is_rated, :-1], classes[~is_rated], reduction="sum", label_smoothing=0.03
    )
    rating_loss = functional.binary_cross_entropy_with_logits(
        logits[is_rated, -1], ratings[is_rated], reduction="sum"
    )
    return relation_loss + _RATING_WEIGHT * rating_loss
