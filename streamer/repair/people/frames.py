"""Learns and stores frames, the word orders in which news introduces the holder of a role.

For example, the frame COUNTRY ROLE PERSON gives "French President Jacques Chirac".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import as_file
from itertools import tee
from pathlib import Path
from typing import Self

from streamer.errors import InputError
from streamer.repair import lexicon
from streamer.repair.people.mentions import Affiliation, Description, find_mentions
from streamer.repair.people.tagging import ABBREVIATED_ROLES, Tag, known_names
from streamer.text.files import read_lines
from streamer.text.limits import MAX_PARSED_TOKENS
from streamer.text.parsed import Sentence
from streamer.text.parser import Parser
from streamer.text.tokens import tokenize

_SLOT = "(?:COUNTRY|ORG|LOCATION)"
_FRAME = re.compile(rf"((?:{_SLOT} )*)ROLE ((?:[a-z]+ {_SLOT} )*)PERSON")
_ROW = re.compile(r"(?P<role>\S+)\s+(?P<frame>.+?)\s+(?P<count>\d{1,12})")
_CELL_MARKS = re.compile('[,;"]')
_HEADER = "role\tframe\tcount"
_TWO_NAMES = re.compile(r"\w,? [A-Z]")


@dataclass(frozen=True)
class Slot:
    kind: Tag
    preposition: str | None = None
    """This preposition stands before the slot. It is None for a slot before the role."""

    def takes(self, affiliation: Affiliation) -> bool:
        """Whether an affiliation can fill the slot: an ambassador to France is not a French one."""
        if self.kind is not affiliation.kind:
            return False
        if affiliation.preposition == "to" or self.kind is Tag.ORG:
            return affiliation.preposition != "to" or self.preposition == "to"
        if affiliation.preposition in {None, "of"}:
            return self.preposition in {None, "of"}
        return self.preposition == affiliation.preposition


@dataclass(frozen=True)
class Frame:
    slots: tuple[Slot, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _FRAME.fullmatch(" ".join(text.split()))):
            raise ValueError(text)
        before, after = match[1].split(), match[2].split()
        governed = [
            Slot(Tag[kind], word) for word, kind in zip(after[::2], after[1::2], strict=True)
        ]
        return cls((*(Slot(Tag[kind]) for kind in before), *governed))

    def __str__(self) -> str:
        before = [slot.kind.name for slot in self.slots if not slot.preposition]
        after = [f"{slot.preposition} {slot.kind.name}" for slot in self.slots if slot.preposition]
        return " ".join([*before, "ROLE", *after, "PERSON"])

    def fits(self, affiliations: Sequence[Affiliation]) -> bool:
        return len(self.slots) == len(affiliations) and all(
            map(Slot.takes, self.slots, affiliations)
        )


# The first four are the paper's. The rest express places and postings, which those cannot.
DEFAULT_FRAMES = [
    Frame.parse(f"{start} PERSON")
    for start in (
        "COUNTRY ROLE",
        "ORG ROLE",
        "COUNTRY ORG ROLE",
        "ROLE",
        "LOCATION ROLE",
        "COUNTRY ROLE to COUNTRY",
        "COUNTRY ROLE to ORG",
        "ROLE to COUNTRY",
        "ROLE to ORG",
    )
]


class Frames:
    """Counts how often each frame was seen with each role."""

    def __init__(self) -> None:
        self.counts: dict[str, Counter[Frame]] = defaultdict(Counter)

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        """Reads the frames from a file, or the shipped ones if no path is given."""
        if path is None:
            with as_file(lexicon.DATA / "frames.tsv") as shipped:
                return cls.load(shipped)
        frames = cls()
        for number, written in enumerate(read_lines(path), start=1):
            line = _CELL_MARKS.sub(" ", written)
            if line.lower().split() in ([], _HEADER.split()):
                continue
            try:
                if not (row := _ROW.fullmatch(line.strip())):
                    raise ValueError(line)
                frames.counts[row["role"].lower()][Frame.parse(row["frame"])] += int(row["count"])
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: expected a role, a frame and a count, "
                    "such as: president, COUNTRY ROLE PERSON, 12."
                ) from None
        if not frames.counts:
            raise InputError(f"{path} holds no frames.")
        return frames

    def lines(self, min_count: int = 1) -> Iterator[str]:
        yield _HEADER
        for role, frames in sorted(self.counts.items()):
            for frame, count in sorted(frames.items(), key=lambda item: (-item[1], str(item[0]))):
                if count >= min_count:
                    yield f"{role}\t{frame}\t{count}"

    def best(self, role: str, affiliations: Sequence[Affiliation]) -> Frame | None:
        """Returns the role's most probable frame that fits, or else a default one."""
        learned = [frame for frame, _ in self.counts.get(role, Counter()).most_common()]
        return next((each for each in (*learned, *DEFAULT_FRAMES) if each.fits(affiliations)), None)

    def learn(self, sentences: Iterable[str], parser: Parser) -> None:
        """Counts the frames that these sentences use. It must be called inside `parser.scope()`."""
        texts, to_parse = tee(filter(_may_introduce_someone, sentences))
        for text, doc in zip(texts, parser.parse(to_parse, lemmas=False), strict=True):
            sentence = Sentence(text, doc)
            for mention in find_mentions(sentence, known_names([sentence])):
                if (description := mention.description) and _shows_a_frame(description):
                    slots = (Slot(each.kind, each.preposition) for each in description.affiliations)
                    self.counts[description.head][Frame(tuple(slots))] += 1


def _may_introduce_someone(sentence: str) -> bool:
    """Whether a sentence seems to have a role and a name. Most do not, and need no parsing."""
    tokens = tokenize(sentence)
    has_role = any((form,) in lexicon.roles() or form in ABBREVIATED_ROLES for form in tokens)
    return has_role and len(tokens) <= MAX_PARSED_TOKENS and bool(_TWO_NAMES.search(sentence))


def _shows_a_frame(description: Description) -> bool:
    """Whether a description shows a word order that can be used before a name.

    Appositions favour "analyst at ORG", which reads badly there, so they count only if their sole
    preposition is "to".
    """
    prepositions = {each.preposition for each in description.affiliations}
    return bool(prepositions) and (description.premodifies or prepositions <= {None, "to"})
