"""Writes edits into their source sentence, which is how the judge reads them.

In "we [really] must [make a decision | decide] now", one edit is a cut and one a paraphrase.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from streamer.compression.options import EditOption, NewWord
from streamer.compression.punctuation import SEPARATORS, STOPS
from streamer.rules.trials import as_text
from streamer.text.parsed import Sentence

_WITHOUT_MARKS = str.maketrans("[]|‘’“”", "()/''\"\"")


class Mark(NamedTuple):
    """An edit as the offsets of the characters that it replaces, and their replacement."""

    start: int
    end: int
    target: str = ""

    def overlaps(self, other: "Mark") -> bool:
        return self.start < other.end and other.start < self.end


def mark_of(sentence: Sentence, option: EditOption) -> Mark:
    """Leaves out the words that stay at each end, and the punctuation that rendering mends."""

    def is_plain(token: int | NewWord) -> bool:
        return not isinstance(token, int) or sentence.forms[token] not in SEPARATORS | STOPS

    source = list(filter(is_plain, option.span)) or list(option.span)
    target = list(filter(is_plain, option.output()))
    for edge in (0, -1):
        while len(source) > 1 and target and source[edge] == target[edge]:
            del source[edge], target[edge]
    forms = tuple(sentence.forms[each] if isinstance(each, int) else each.form for each in target)
    return Mark(sentence.starts[source[0]], sentence.ends[source[-1]], as_text(forms))


def in_layers(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Deals each mark into the first list in which it overlaps no other, and sorts the lists."""
    layers: list[list[Mark]] = [[]]
    for mark in marks:
        next(layer for layer in layers if not any(map(mark.overlaps, layer))).append(mark)
        if layers[-1]:
            layers.append([])
    return list(map(sorted, layers[:-1]))


def marked_text(text: str, marks: Sequence[Mark]) -> str:
    """The marks must be in order, and must not overlap."""
    text, parts, end = text.translate(_WITHOUT_MARKS), [], 0
    for mark in marks:
        target = f" | {mark.target.translate(_WITHOUT_MARKS)}" if mark.target else ""
        parts += [text[end : mark.start], f" [ {text[mark.start : mark.end]}{target} ] "]
        end = mark.end
    return " ".join("".join([*parts, text[end:]]).lower().split())
