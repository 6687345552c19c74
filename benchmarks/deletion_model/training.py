"""The training loop, and a check that numpy then computes what torch does."""

from collections.abc import Iterator, Sequence
from random import Random

import torch

from benchmarks.deletion_model.lessons import Example, Lesson, damage, shortening
from benchmarks.deletion_model.network import Network
from streamer.compression.deletion.features import output_reading, source_reading
from streamer.compression.deletion.model import DeletionModel
from streamer.compression.length import count_words
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import render
from streamer.compression.sentence import Sentence

EPOCHS, BATCH = 4, 24
DAMAGED_AN_EPOCH = 10_000
ENCODER_RATE, INPUT_RATE, HEAD_RATE = 2e-4, 3e-4, 1e-3
WARM_UP_STEPS = 40


def train_deletion_model(examples: Sequence[Example], texts: Sequence[Sentence]) -> DeletionModel:
    """`texts` are whole sentences, to learn flaws from."""
    torch.manual_seed(0)
    random = Random(0)
    readings = (source_reading(each.sentence, each.style, 1) for each in examples)
    network = Network(sorted({name for each in readings for row in each.features for name in row}))
    optimizer = torch.optim.AdamW(list(_parameter_groups(network)), fused=True)
    steps = EPOCHS * sum(len(range(0, size, BATCH)) for size in (len(examples), DAMAGED_AN_EPOCH))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    network.train()
    for epoch in range(EPOCHS):
        shortened = [shortening(each, epoch) for each in examples]
        damaged = [damage(each, random) for each in random.sample(texts, DAMAGED_AN_EPOCH)]
        batches, total = [*_batches(shortened, random), *_batches(damaged, random)], 0.0
        for lessons in random.sample(batches, len(batches)):
            loss = network.loss(network.batch(lessons))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(batches):.2f}", flush=True)
    model = network.eval().export()
    _require_agreement(network, model, examples[0])
    return model


def _parameter_groups(network: Network) -> Iterator[dict[str, object]]:
    for name, weights in network.named_parameters():
        is_head = name.startswith(("token", "seam", "flaw"))
        rate = ENCODER_RATE if name.startswith("encoder") else HEAD_RATE if is_head else INPUT_RATE
        if weights.requires_grad:
            yield {"params": [weights], "lr": rate}


def _batches(lessons: list[Lesson], random: Random) -> list[list[Lesson]]:
    """Each of about one length, to spare padding."""
    lessons.sort(key=lambda lesson: len(lesson.reading.forms) + 2 * random.random())
    return [lessons[start : start + BATCH] for start in range(0, len(lessons), BATCH)]


def _require_agreement(network: Network, model: DeletionModel, example: Example) -> None:
    sentence = example.sentence
    with torch.no_grad():
        _, seams = network.survival(network.batch([shortening(example, 0)]))
    share = count_words(example.references[0]) / len(sentence.written_words)
    first_word = model.survival(sentence, example.style, share).next_word[-1]
    ours = torch.tensor([first_word[node.at] for node in sentence.words])
    torch.testing.assert_close(ours, seams[0, 0].log_softmax(0)[1:-1], atol=0.01, rtol=0)
    pieces = render(sentence, Punctuation(sentence), [])
    whole = Lesson(output_reading(pieces), {"words": list(range(-1, len(pieces) + 1))}, {})
    with torch.no_grad():
        flaws = network.flaws(network.batch([whole]))[0, :-1].sigmoid()
    torch.testing.assert_close(torch.tensor(model.flaws(pieces)), flaws, atol=0.01, rtol=0)
