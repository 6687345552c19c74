"""The training loop."""

from collections.abc import Iterator, Sequence
from random import Random

import torch

from benchmarks.deletion_model.labels import Marked
from benchmarks.deletion_model.lessons import Example, Lesson, damage, proofreading, shortening
from benchmarks.deletion_model.network import Learner
from streamer.compression.style import Style

EPOCHS, BATCH = 6, 24
# The mean of the weights after these last epochs does better on new sentences than the last alone.
AVERAGED_EPOCHS = 4
DAMAGED_AN_EPOCH = 3_000
# Real flaws count for more than those made at random, which only the parse vouches for.
PROOFREAD_WEIGHT, DAMAGED_WEIGHT = 6.0, 3.0
ENCODER_RATE, INPUT_RATE, HEAD_RATE = 2e-4, 3e-4, 1e-3
WARM_UP_STEPS = 60


def train(
    examples: Sequence[Example], shortened: Sequence[Marked], proofread: Sequence[Marked]
) -> Learner:
    torch.manual_seed(0)
    random = Random(0)
    epochs = list(_epochs(examples, shortened, proofread, random))
    readings = (lesson.reading for lessons in epochs[0] for lesson in lessons)
    network = Learner(sorted({name for each in readings for row in each.features for name in row}))
    optimizer = torch.optim.AdamW(list(_parameter_groups(network)), fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    mean = torch.optim.swa_utils.AveragedModel(network)
    network.train()
    for epoch, batches in enumerate(epochs):
        total = 0.0
        for lessons in random.sample(batches, len(batches)):
            loss = network.loss(network.batch(lessons))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(batches):.2f}", flush=True)
        if epoch >= EPOCHS - AVERAGED_EPOCHS:
            mean.update_parameters(network)
    return mean.module.eval()


def _epochs(
    examples: Sequence[Example],
    shortened: Sequence[Marked],
    proofread: Sequence[Marked],
    random: Random,
) -> Iterator[list[list[Lesson]]]:
    """Each has all the examples, which are few, and half of the model-labelled lessons."""
    written = (Example(it.sentence, it.pair().references, Style.CONCISE) for it in shortened)
    cut = [shortening(each, 0) for each in written]
    read = [proofreading(each, PROOFREAD_WEIGHT) for each in proofread]
    headlines = [each.marked() for each in examples if each.style is Style.HEADLINE]
    for epoch in range(EPOCHS):
        half = slice(epoch % 2, None, 2)
        sources = [*cut[half], *(shortening(each, epoch) for each in examples)]
        damaged = (damage(each, random) for each in random.sample(headlines, DAMAGED_AN_EPOCH))
        outputs = [*read[half], *(proofreading(each, DAMAGED_WEIGHT) for each in damaged)]
        yield [*_batches(sources, random), *_batches(outputs, random)]


def _parameter_groups(network: Learner) -> Iterator[dict[str, object]]:
    for name, weights in network.named_parameters():
        is_head = name.startswith(("word", "seam", "flaw"))
        rate = ENCODER_RATE if name.startswith("encoder") else HEAD_RATE if is_head else INPUT_RATE
        if weights.requires_grad:
            yield {"params": [weights], "lr": rate}


def _batches(lessons: list[Lesson], random: Random) -> list[list[Lesson]]:
    """Each of about one length, to spare padding."""
    lessons.sort(key=lambda lesson: len(lesson.reading.forms) + 2 * random.random())
    return [lessons[start : start + BATCH] for start in range(0, len(lessons), BATCH)]
