"""Defines the possible edits of a sentence, among which the decoder chooses."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from streamer.compression.request import EditKind
from streamer.records import Scores
from streamer.rules.grammar.paraphrase import Origin, Paraphrase

Features = dict[str, float]
Weights = Mapping[str, float]

ELLIPSIS = "implied words"
MOST_CHANGE = 0.12
"""An edit is lossless if its chance of changing the meaning is at most this."""


class NewWord(NamedTuple):
    form: str
    text: str
    is_attached: bool
    """Whether the word is written with no space before it."""


Symbol = int | NewWord | range
"""A part of an option's target: a token's index to copy, a word to add, or a gap.

A gap is a range of tokens that stay, and that other options may rewrite.
"""


class EditVerdict(NamedTuple):
    """Holds the judge's probability that each of these is true of an edit."""

    risk: float
    """The result is ungrammatical or misleading."""
    change: float
    """The result does not say the same as the source."""
    importance: float
    """The result lacks more than a minor detail."""


UNJUDGED = EditVerdict(1.0, 1.0, 1.0)


@dataclass(eq=False, slots=True)
class EditOption:
    """One possible edit, which rewrites the tokens of `span` as `target`."""

    kind: EditKind
    span: range
    target: tuple[Symbol, ...]
    rule: str
    features: Features = field(default_factory=dict)
    paraphrase: Paraphrase | None = None
    share: float | None = None
    """A cut is proposed for outputs that keep about this share of the words."""
    scores: Scores | None = None
    verdict: EditVerdict = UNJUDGED
    evidence: str | None = None
    """This says what in the stream backs the edit."""
    gaps: list[range] = field(init=False)
    added: list[NewWord] = field(init=False)
    removed: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.gaps = [symbol for symbol in self.target if isinstance(symbol, range)]
        self.added = [symbol for symbol in self.target if isinstance(symbol, NewWord)]
        kept = set(self.output())
        self.removed = [at for at in self.span if at not in kept]

    @property
    def is_own(self) -> bool:
        """Whether the option applies a rule that the user wrote."""
        return self.paraphrase is not None and self.paraphrase.origin is Origin.OWN

    @property
    def is_lossless(self) -> bool:
        return self.is_own or self.verdict.change <= MOST_CHANGE

    @property
    def reorders(self) -> bool:
        kept = [token for token in self.output() if isinstance(token, int)]
        return kept != sorted(kept)

    def splits(self, joints: Container[int]) -> bool:
        """Whether the option parts one of these tokens from the token before it."""
        line = [self.span.start - 1, *self.output(), self.span.stop]
        return any(
            right in joints or (isinstance(left, int) and left + 1 in joints)
            for left, right in pairwise(line)
            if not (isinstance(left, int) and right == left + 1)
        )

    def leaves_whole(self, spans: Sequence[range]) -> bool:
        """Whether each of these spans stays as it is, or is deleted whole."""
        removed = set(self.removed)
        touched = (span for span in spans if not removed.isdisjoint(span))
        return all(
            self.kind is EditKind.DELETION and removed.issuperset(span) for span in touched
        ) and not self.splits({at for span in spans for at in span[1:]})

    def output(self) -> Iterator[int | NewWord]:
        """Yields the target's symbols, with each gap expanded into the indices of its tokens."""
        for symbol in self.target:
            if isinstance(symbol, range):
                yield from symbol
            else:
                yield symbol


def cut(span: range, name: str, *kept: Symbol) -> EditOption:
    return EditOption(EditKind.DELETION, span, kept, name)


def weigh(features: Features, weights: Weights) -> float:
    return sum(value * weights.get(name, 0.0) for name, value in features.items())
