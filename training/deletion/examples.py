"""Turns shortenings, and outputs with sound and flawed cuts, into training examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from random import Random

from streamer.compression.deletion.features import NetworkInput, proofreading_input, source_input
from streamer.compression.deletion.regularity import is_regular
from streamer.compression.length import count_words
from streamer.compression.style import Style
from streamer.text.parsed import SIGNS, Sentence
from streamer.text.tokens import is_word, tokenize
from training.deletion.labels import MarkedSentence

IGNORED = -100
DAMAGED_SHARE, DAMAGE_TRIES = 0.5, 10


@dataclass(frozen=True)
class ShortenedSentence:
    """A parsed sentence comes with the shorter versions that it should get in a style."""

    sentence: Sentence
    references: Sequence[str]
    """Each epoch learns from the next of them."""
    style: Style

    def marked(self) -> MarkedSentence:
        forms = ["", *(node.form for node in self.sentence.words), ""]
        kept, _ = align(forms, self.references[0])
        return MarkedSentence(
            self.sentence, "".join("-+"[at in kept] for at in range(1, len(forms) - 1))
        )


@dataclass(frozen=True)
class TrainingExample:
    network_input: NetworkInput
    answers: dict[str, list[float] | list[int]]
    """Each list has a value for each of the input's pairs of tokens."""


def shortening_example(shortened: ShortenedSentence, epoch: int) -> TrainingExample:
    sentence = shortened.sentence
    reference = shortened.references[epoch % len(shortened.references)]
    share = count_words(reference) / len(sentence.written_words)
    network_input = source_input(sentence, shortened.style, share)
    words = network_input.firsts
    kept, successors = align([sentence.form(at) for at in words], reference)
    kept = {words[each] for each in kept}
    return TrainingExample(
        network_input,
        {
            "counted": [0.0, *(1.0 for _ in sentence.words), 0.0],
            "kept": [float(at in kept) for at in words],
            "head_kept": [1, *(int(n.is_root or n.head.at in kept) for n in sentence.words), 1],
            "successors": [successors.get(at, IGNORED) for at in range(len(words))],
        },
    )


def align(source: Sequence[str], reference: str) -> tuple[set[int], dict[int, int]]:
    """Finds the words that stay, and which follows which where the reference copies both.

    A word that was moved or reworded stays: only what is gone was deleted.
    """
    target = ["", *(form for form in tokenize(reference) if is_word(form) or form in SIGNS), ""]
    kept, copies, spare = set(), {}, []
    matcher = SequenceMatcher(None, source, target, autojunk=False)
    for action, start, stop, first, last in matcher.get_opcodes():
        if action == "equal" or (action == "replace" and stop - start <= last - first + 1):
            kept.update(range(start, stop))
        if action == "equal":
            copies.update(zip(range(first, last), range(start, stop), strict=True))
        else:
            spare += [form[:5] for form in target[first:last]]
    for at, form in enumerate(source):
        if at not in kept and form[:5] in spare:
            spare.remove(form[:5])
            kept.add(at)
    return kept, {copies[a]: copies[b] for a, b in pairwise(copies) if b == a + 1}


def proofreading_example(marked: MarkedSentence, weight: float) -> TrainingExample:
    flaws = list(map(float, marked.gaps().values()))
    network_input = proofreading_input(marked.sentence, *marked.written())
    return TrainingExample(network_input, {"counted": [weight] * len(flaws), "flaws": flaws})


def damage(sound: MarkedSentence, random: Random) -> MarkedSentence:
    """Gives about half of the sentences one more cut, of something that the parse needs."""
    sentence = sound.sentence
    for _ in range(DAMAGE_TRIES * (random.random() < DAMAGED_SHARE)):
        span = _random_span(sentence, random)
        marks = "".join(
            "!" if mark == "+" and node.at in span else mark
            for node, mark in zip(sentence.words, sound.marks, strict=True)
        )
        damaged = MarkedSentence(sentence, marks)
        flawed = [gap for gap, is_flaw in damaged.gaps().items() if is_flaw]
        if marks.count("+") > 2 and any(not is_regular(sentence, *gap) for gap in flawed):
            return damaged
    return sound


def _random_span(sentence: Sentence, random: Random) -> range:
    node, other = random.choices(sentence.words, k=2)
    spans = [
        node.extent,
        node.extent,
        range(node.at, len(sentence)),
        range(node.extent.start, len(sentence)),
        range(node.at + 1),
        range(node.at, node.at + random.randint(1, 3)),
        range(node.extent.start, other.extent.stop),
        range(node.at, other.at),
    ]
    return random.choice(spans)
