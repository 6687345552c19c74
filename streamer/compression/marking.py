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
_LEAST_GAP = 3


class Mark(NamedTuple):
    """An edit as the offsets of the characters that it replaces, and their replacement."""

    start: int
    end: int
    target: str = ""

    def touches(self, other: "Mark") -> bool:
        """Whether the two overlap, or have no more than a comma and a space between them."""
        return self.start < other.end + _LEAST_GAP and other.start < self.end + _LEAST_GAP


def mark_of(sentence: Sentence, option: EditOption) -> Mark:
    """Marks what an option changes, without the punctuation or the words that stay at its ends."""

    def is_plain(token: int | NewWord) -> bool:
        return not isinstance(token, int) or sentence.forms[token] not in SEPARATORS | STOPS

    source = list(filter(is_plain, option.span)) or list(option.span)
    target = list(filter(is_plain, option.output()))
    is_contraction = not option.gaps and any(word.is_attached for word in option.added)
    for edge in () if is_contraction else (0, -1):
        while len(source) > 1 and target and source[edge] == target[edge]:
            del source[edge], target[edge]
    forms = tuple(sentence.forms[each] if isinstance(each, int) else each.form for each in target)
    return Mark(sentence.starts[source[0]], sentence.ends[source[-1]], as_text(forms))


def in_layers(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Deals each mark into the first list in which it touches no other, and sorts the lists.

    The judge confuses marks that touch. It doubts the first cut of "[in order] [to win]".
    """
    layers: list[list[Mark]] = [[]]
    for mark in marks:
        next(layer for layer in layers if not any(map(mark.touches, layer))).append(mark)
        if layers[-1]:
            layers.append([])
    return list(map(sorted, layers[:-1]))


def marked_text(text: str, marks: Sequence[Mark]) -> str:
    """Writes the marks into the text, in lower case. They must be in order and not overlap."""
    text, parts, end = text.translate(_WITHOUT_MARKS), [], 0
    for mark in marks:
        target = f" | {mark.target.translate(_WITHOUT_MARKS)}" if mark.target else ""
        parts += [text[end : mark.start], f" [ {text[mark.start : mark.end]}{target} ] "]
        end = mark.end
    return " ".join("".join([*parts, text[end:]]).lower().split())
