"""The training loop."""

import random
from collections import defaultdict
from collections.abc import Sequence

import torch
from tokenizers import Encoding, Tokenizer
from torch.nn import functional

from storage.blocks import blocks
from streamer.models.judge import (
    EDIT_COLUMNS,
    RELATION_COLUMNS,
    EditLabel,
    JudgeLabel,
    bracket_places,
)
from training.judge.lessons import Lesson
from training.judge.network import FROZEN_LAYERS, JudgeNetwork

_RATE, _HEAD_RATE, _WARM_UP = 1e-4, 1e-3, 0.05
_RATING_WEIGHT = 2.0
# A batch holds one length and one task. A step mixes several batches.
_PIECES_A_BATCH, _BATCHES_A_STEP, _LABELS_A_STEP = 250, 3, 50

Batch = list[tuple[Encoding, Lesson]]


def fine_tune(
    network: JudgeNetwork, tokenizer: Tokenizer, passes: Sequence[Sequence[Lesson]]
) -> None:
    for frozen in (network.norm, *network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    chance = random.Random(0)
    batches = [batch for lessons in passes for batch in _batches(lessons, tokenizer, chance)]
    steps = list(blocks(batches, _BATCHES_A_STEP))
    body = [*network.layers[FROZEN_LAYERS:].parameters(), *network.pool.parameters()]
    heads = [*network.head.parameters(), *network.edit_head.parameters(), network.inside_edit]
    groups = [{"params": body}, {"params": heads, "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / len(steps) / _WARM_UP, 1 - step / len(steps))
    )
    losses = []
    for number, step in enumerate(steps, 1):
        for batch in step:
            loss = (_edit_loss if batch[0][1].edits else _pair_loss)(network, batch)
            (loss / _LABELS_A_STEP).backward()
            losses.append(loss.item() / sum(len(lesson.edits) or 1 for _, lesson in batch))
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
    by_length: dict[tuple[int, bool], Batch] = defaultdict(list)
    for lesson in chance.sample(lessons, len(lessons)):
        pieces = tokenizer.encode(*lesson.texts)
        by_length[len(pieces), bool(lesson.edits)].append((pieces, lesson))
    batches = [
        batch
        for (length, _), alike in by_length.items()
        for batch in blocks(alike, max(1, _PIECES_A_BATCH // length))
    ]
    return chance.sample(batches, len(batches))


def _logits(network: JudgeNetwork, batch: Batch, places: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu"):  # three times as fast, on a processor with bfloat16
        return network(torch.tensor([pieces.ids for pieces, _ in batch]), places).float()


def _edit_loss(network: JudgeNetwork, batch: Batch) -> torch.Tensor:
    logits = _logits(network, batch, torch.arange(len(batch[0][0])))[..., EDIT_COLUMNS]
    brackets = torch.cat(
        [row[bracket_places(pieces.tokens)] for row, (pieces, _) in zip(logits, batch, strict=True)]
    )
    classes = [list(EditLabel).index(label) for _, lesson in batch for label in lesson.edits]
    return functional.cross_entropy(
        brackets[::2] + brackets[1::2], torch.tensor(classes), reduction="sum"
    )


def _pair_loss(network: JudgeNetwork, batch: Batch) -> torch.Tensor:
    logits = _logits(network, batch, torch.tensor([0]))[:, 0, RELATION_COLUMNS]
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
