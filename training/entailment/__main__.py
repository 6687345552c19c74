"""Tunes the entailment network on labels/, and writes the difference. It takes half an hour."""

import random
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from storage.blocks import blocks
from streamer.models.entailment import DEBERTA, PLAIN_QUOTES, SHIPPED_TUNING, Stance
from training.command import read_command
from training.entailment.examples import Example, read_examples
from training.entailment.network import adapted_network, learned_parts, shipped_form
from training.summary.clusters import MULTI_NEWS, NEUS, read_clusters

_BATCH, _SORTED_TOGETHER = 16, 1_600
_LEARNING_RATES, _WARM_UP_STEPS = (7e-4, 4e-4), 30
_REPEATED = 2_800  # This many examples of the first lesson are in the second too.

Batch = tuple[dict[str, Tensor], Tensor]


def batches(examples: list[Example]) -> Iterator[Batch]:
    """Groups examples of about one length, so that little is padded."""
    tokenizer = AutoTokenizer.from_pretrained(DEBERTA.name, revision=DEBERTA.revision)
    for pool in blocks(random.sample(examples, len(examples)), _SORTED_TOGETHER):
        pool = sorted(pool, key=lambda each: len(tokenizer.encode(each.witness, each.claim)))
        groups = list(blocks(pool, _BATCH))
        for group in random.sample(groups, len(groups)):
            pairs = [[text.translate(PLAIN_QUOTES) for text in each[:2]] for each in group]
            inputs = tokenizer(pairs, padding=True, return_tensors="pt")
            yield inputs, torch.tensor([each.stance for each in group])


def logits(network: nn.Module, inputs: dict[str, Tensor]) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        return network(**inputs).logits.float()


def train(network: nn.Module, examples: list[Example], learning_rate: float) -> None:
    examples = [each for each in examples if not each.is_held_out]
    learned = list(learned_parts(network).values())
    optimizer = torch.optim.AdamW(learned, learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, _WARM_UP_STEPS, len(examples) // _BATCH)
    losses = []
    for inputs, stances in batches(examples):
        loss = nn.functional.cross_entropy(logits(network, inputs), stances)
        loss.backward()
        nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if len(losses) % 50 == 0:
            print(f"{len(losses) * _BATCH} examples: loss {sum(losses[-50:]) / 50:.3f}", flush=True)


@torch.no_grad()
def report(network: nn.Module, examples: list[Example]) -> None:
    found = Counter()
    for inputs, stances in batches(examples):
        found.update(zip(stances.tolist(), logits(network, inputs).argmax(1).tolist(), strict=True))
    for right in Stance:
        print(f"{right.name:9}", *(f"{found[right, given]:5}" for given in Stance))


def main() -> None:
    job = read_command("entailment", ArgumentParser(description=__doc__))
    clusters = [each for name in (NEUS, MULTI_NEWS) for each in read_clusters(job.input(name))[::2]]
    first, second = (read_examples(lesson, clusters) for lesson in ("first", "second"))
    random.seed(0)
    torch.manual_seed(0)
    network = adapted_network()
    train(network, first, _LEARNING_RATES[0])
    suspicious = {name: each.clone() for name, each in learned_parts(network).items()}
    train(network, second + random.sample(first, _REPEATED), _LEARNING_RATES[1])
    # The first lesson leaves too many false conflicts, and the second too few true ones.
    for name, each in learned_parts(network).items():
        each.data.lerp_(suspicious[name].data, 0.5)
    save_file(shipped_form(network), job.output(SHIPPED_TUNING.name))
    report(network, [each for each in first + second if each.is_held_out])


if __name__ == "__main__":
    main()
