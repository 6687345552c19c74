"""Trains the deletion network for a fixed number of epochs."""

from collections.abc import Iterator, Sequence
from random import Random

import torch

from streamer.compression.style import Style
from training.deletion.examples import (
    ShortenedSentence,
    TrainingExample,
    damage,
    proofreading_example,
    shortening_example,
)
from training.deletion.labels import MarkedSentence
from training.deletion.network import TorchNetwork

EPOCHS, BATCH = 6, 24
# The mean of the weights after these last epochs does better on new sentences than the last alone.
AVERAGED_EPOCHS = 4
DAMAGED_PER_EPOCH = 3_000
# Real flaws count for more than those made at random, which only the parse vouches for.
PROOFREAD_WEIGHT, DAMAGED_WEIGHT = 6.0, 3.0
ENCODER_RATE, INPUT_RATE, HEAD_RATE = 2e-4, 3e-4, 1e-3
WARM_UP_STEPS = 60


def train(
    published: Sequence[ShortenedSentence],
    shortened: Sequence[MarkedSentence],
    proofread: Sequence[MarkedSentence],
) -> TorchNetwork:
    torch.manual_seed(0)
    random = Random(0)
    epochs = list(_epochs(published, shortened, proofread, random))
    network_inputs = (example.network_input for examples in epochs[0] for example in examples)
    network = TorchNetwork(
        sorted({name for each in network_inputs for row in each.features for name in row})
    )
    optimizer = torch.optim.AdamW(list(_parameter_groups(network)), fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    mean = torch.optim.swa_utils.AveragedModel(network)
    network.train()
    for epoch, batches in enumerate(epochs):
        total = 0.0
        for examples in random.sample(batches, len(batches)):
            loss = network.loss(network.batch(examples))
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
    published: Sequence[ShortenedSentence],
    shortened: Sequence[MarkedSentence],
    proofread: Sequence[MarkedSentence],
    random: Random,
) -> Iterator[list[list[TrainingExample]]]:
    """Yields each epoch's batches: all the published pairs, and half of the model-labelled ones."""
    written = (
        ShortenedSentence(it.sentence, it.pair().references, Style.CONCISE) for it in shortened
    )
    cut = [shortening_example(each, 0) for each in written]
    read = [proofreading_example(each, PROOFREAD_WEIGHT) for each in proofread]
    headlines = [each.marked() for each in published if each.style is Style.HEADLINE]
    for epoch in range(EPOCHS):
        half = slice(epoch % 2, None, 2)
        sources = [*cut[half], *(shortening_example(each, epoch) for each in published)]
        drawn = random.sample(headlines, min(DAMAGED_PER_EPOCH, len(headlines)))
        damaged = (damage(each, random) for each in drawn)
        outputs = [*read[half], *(proofreading_example(each, DAMAGED_WEIGHT) for each in damaged)]
        yield [*_batches(sources, random), *_batches(outputs, random)]


def _parameter_groups(network: TorchNetwork) -> Iterator[dict[str, object]]:
    for name, weights in network.named_parameters():
        is_head = name.startswith(("word", "seam", "flaw"))
        rate = ENCODER_RATE if name.startswith("encoder") else HEAD_RATE if is_head else INPUT_RATE
        if weights.requires_grad:
            yield {"params": [weights], "lr": rate}


def _batches(examples: list[TrainingExample], random: Random) -> list[list[TrainingExample]]:
    """Groups examples of about the same length, which need little padding."""
    examples.sort(key=lambda example: len(example.network_input.forms) + 2 * random.random())
    return [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
