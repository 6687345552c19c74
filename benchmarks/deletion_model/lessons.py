"""What the model learns from: editors' shortenings, and sentences broken on purpose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from random import Random

from streamer.compression.choices import Style
from streamer.compression.deletion.features import Reading, output_reading, source_reading
from streamer.compression.deletion.learned import cut_between
from streamer.compression.deletion.regularity import is_regular
from streamer.compression.length import count_words
from streamer.compression.punctuation import Punctuation
from streamer.compression.rendering import render
from streamer.compression.sentence import SIGNS, Sentence
from streamer.text.tokens import is_word, tokenize

IGNORED = -100
OPTIONAL = {"acl", "advcl", "advmod", "amod", "appos", "compound", "npadvmod", "prep", "relcl"}


@dataclass(frozen=True)
class Example:
    sentence: Sentence
    references: Sequence[str]
    """Each epoch learns from the next of them."""
    style: Style


@dataclass(frozen=True)
class Lesson:
    reading: Reading
    places: dict[str, list[int]]
    """Tokens to read off, with -1 for the start."""
    answers: dict[str, list[float] | list[int]]


def shortening(example: Example, epoch: int) -> Lesson:
    sentence = example.sentence
    reference = example.references[epoch % len(example.references)]
    words = [-1, *(node.at for node in sentence.words), len(sentence)]
    kept, successors = align([sentence.form(at) for at in words], reference)
    kept = {words[each] for each in kept}
    share = count_words(reference) / len(sentence.written_words)
    return Lesson(
        source_reading(sentence, example.style, share),
        {"words": words, "heads": [-1, *(node.head.at for node in sentence.words), -1]},
        {
            "is_word": [0.0, *(1.0 for _ in sentence.words), 0.0],
            "kept": [float(at in kept) for at in words],
            "head_kept": [1, *(int(n.is_root or n.head.at in kept) for n in sentence.words), 1],
            "successors": [successors.get(at, IGNORED) for at in range(len(words))],
        },
    )


def align(source: Sequence[str], reference: str) -> tuple[set[int], dict[int, int]]:
    """Which words stay, and which follows which where the reference copies both.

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


def damage(sentence: Sentence, random: Random) -> Lesson:
    """Some optional phrases go, so that length tells nothing, and most often something needed."""
    marks, gaps = Punctuation(sentence), {}
    wanted = [True] * random.choice((0, 1, 1, 1, 2)) + [False] * random.randrange(5)
    for is_flaw, (left, right) in ((w, gap) for w in wanted for gap in _gap(sentence, w, random)):
        if all(right <= start or left >= stop for start, stop in gaps):
            gaps[left, right] = is_flaw
    cuts = [cut_between(sentence, marks, *gap, holds=False) for gap in sorted(gaps)]
    pieces = render(sentence, marks, cuts)
    copied = {piece.source: at for at, piece in enumerate(pieces)} | {-1: -1}
    flawed = {copied[left] + 1 for (left, _), is_flaw in gaps.items() if is_flaw}
    places = list(range(-1, len(pieces) + 1))
    return Lesson(
        output_reading(pieces),
        {"words": places},
        {"flaws": [float(at in flawed) for at in range(len(places))]},
    )


def _gap(sentence: Sentence, is_flaw: bool, random: Random) -> Iterator[tuple[int, int]]:
    """The two words around a cut of the wanted kind, if a few tries find one."""
    for _ in range(10):
        node, other = random.choices(sentence.words, k=2)
        spans = [node.extent]
        if is_flaw:
            spans += [
                node.extent,
                range(node.at, len(sentence)),
                range(node.extent.start, len(sentence)),
                range(node.at + 1),
                range(node.at, node.at + random.randint(1, 3)),
                range(node.extent.start, other.extent.stop),
                range(node.at, other.at),
            ]
        span = random.choice(spans)
        count = sum(each.is_spoken for each in sentence[span])
        if 0 < count < len(sentence.words) - 2 and (is_flaw or node.relation in OPTIONAL):
            gap = sentence.words_around(range(span.start, min(span.stop, len(sentence))))
            if is_regular(sentence, *gap) != is_flaw:
                yield gap
                return
