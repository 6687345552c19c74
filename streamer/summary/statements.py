"""Holds the sentences of all the reports, and finds those that may be about the same thing."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from storage.arrays import Floats
from streamer.models.encoder import PhraseEncoder
from streamer.repair.content_words import is_content, stem
from streamer.repair.documents import PLAIN
from streamer.repair.redundancy import Redundancy
from streamer.repair.versions import Draft
from streamer.summary.agreement.details import Detail, find_details
from streamer.summary.request import SentenceOrigin
from streamer.text.parsed import Sentence

_LEAST_COSINE = 0.35
# Less will do for short sentences, whose vectors one changed name moves far, and for the openings
# of reports, which tell of one event in whatever words.
_LOWER_COSINE, _SHORT_TOKENS = 0.15, 13
_NEARLY_AS_CLOSE = 0.12


@dataclass(frozen=True, eq=False)
class Statement:
    """Holds one sentence of one report, in its best translation."""

    draft: Draft
    row: int
    vector: Floats
    report: list["Statement"]
    """These are all the statements of the same report, in order."""
    at: int
    """This is the statement's place among them."""

    @property
    def sentence(self) -> Sentence:
        return self.draft.own.sentence

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def document(self) -> int:
        return self.draft.own.witness.document

    @property
    def origin(self) -> SentenceOrigin:
        translation = self.draft.own.witness.translation
        return SentenceOrigin(
            document=self.document,
            translation=None if translation == PLAIN else translation,
            sentence=self.row,
            text=self.sentence.text,
        )

    @cached_property
    def details(self) -> list[Detail]:
        return find_details(self.sentence)

    @cached_property
    def stems(self) -> set[str]:
        return {stem(form) for form in self.sentence.forms if is_content(form)}

    @property
    def is_short(self) -> bool:
        return len(self.sentence) <= _SHORT_TOKENS

    def cosine(self, other: "Statement") -> float:
        return float(self.vector @ other.vector)


class Reports:
    def __init__(self, redundancy: Redundancy, encoder: PhraseEncoder) -> None:
        self.by_document: dict[int, list[Statement]] = defaultdict(list)
        for number, document in enumerate(redundancy.documents):
            for row in (row for row, versions in enumerate(document.rows) if versions):
                draft, report = redundancy.consensus.draft(number, row), self.by_document[number]
                [vector] = encoder.vectors([draft.own.sentence.text])
                report.append(Statement(draft, row, vector, report, len(report)))
        self.statements = [each for report in self.by_document.values() for each in report]
        self.counterparts = cache(self._counterparts)
        self.vectors = {
            number: np.array([each.vector for each in report])
            for number, report in self.by_document.items()
        }

    def _counterparts(self, statement: Statement) -> list[Statement]:
        """Lists the closest sentence of each other report, and a second if it is nearly as close.

        Together they are the sentence's cluster, which the paper finds with SimFinder.
        """
        found = []
        for number, report in self.by_document.items():
            if number != statement.document:
                cosines = self.vectors[number] @ statement.vector
                for at in np.argsort(-cosines, kind="stable")[:2]:
                    are_short = statement.is_short and report[at].is_short
                    are_openings = statement.at == at == 0
                    least = _LOWER_COSINE if are_short or are_openings else _LEAST_COSINE
                    if cosines[at] >= max(least, cosines.max() - _NEARLY_AS_CLOSE):
                        found.append(report[at])
        return found
