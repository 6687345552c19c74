"""Joins the sentences' outputs into the reply, and says what kept it from being shorter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from streamer.compression.decoder import Candidate, Problem
from streamer.compression.edits import list_edits, place_in_source
from streamer.compression.judging import joint_risk
from streamer.compression.length import Length, count_words
from streamer.compression.request import (
    Compression,
    CompressionEdit,
    CompressRequest,
    CompressResult,
)
from streamer.text.english import is_english
from streamer.text.prose import Prose
from streamer.text.tokens import tokenize


@dataclass(frozen=True)
class ReplyWriter:
    request: CompressRequest
    prose: Prose
    places: Sequence[slice]
    problems: Sequence[Problem]
    length: Length | None

    def result(self, best: Sequence[Candidate], *others: Sequence[Candidate]) -> CompressResult:
        alternatives = list(map(self._compression, others))
        return CompressResult(**dict(self._compression(best)), alternatives=alternatives)

    def _compression(self, candidates: Sequence[Candidate]) -> Compression:
        source = self.prose.text
        text, end, edits = "", 0, list[CompressionEdit]()
        for place, candidate in zip(self.places, candidates, strict=True):
            text += source[end : place.start] + candidate.text
            end = place.stop
            edits += list_edits(candidate, place.start)
        text += source[end:]
        notes = list(dict.fromkeys(self._notes()))
        shortfall = self._shortfall(text)
        return Compression(
            text=text,
            ratio=count_words(text) / count_words(source),
            met=not shortfall,
            reason=shortfall and " ".join([shortfall, *notes]),
            lossless=all(edit.lossless for edit in edits),
            risk=round(joint_risk(each for c in candidates for each in c.options), 4),
            notes=notes,
            score=round(sum(candidate.score for candidate in candidates), 4),
            edits=place_in_source(self.prose, edits),
        )

    def _shortfall(self, text: str) -> str | None:
        if self.length and self.length.fits(text):
            return None
        if self.problems and not any(is_english(each.sentence.text) for each in self.problems):
            return "The text is not in English, which is all that compress can shorten."
        if not self.length:
            return None
        sizes = f"{self.length.measure(text)} {self.length.unit}, not {self.length.limit}"
        if not self.problems:
            return f"The text has {sizes}, and is all code or markup, which is never changed."
        if self.request.lossless:
            return f"The shortest output that loses nothing has {sizes}."
        obstacles = ["risk a broken or misleading sentence", *self._obstacles()]
        return f"The shortest safe output has {sizes}. More cuts would {', or '.join(obstacles)}."

    def _obstacles(self) -> Iterator[str]:
        if len(self.request.keep) > len(self._missing_phrases()):
            yield "take words that must be kept"
        if any(each.marks.verbatim for each in self.problems):
            yield "change a quotation or markup"
        if not all(is_english(each.sentence.text) for each in self.problems):
            yield "change a sentence that is not in English"

    def _notes(self) -> Iterator[str]:
        yield from (
            f"{each!r}, to be kept, is not in the text." for each in self._missing_phrases()
        )
        yield from (note for problem in self.problems for note in problem.notes)

    def _missing_phrases(self) -> list[str]:
        def spaced(text: str) -> str:
            return f" {' '.join(tokenize(text))} "

        text = spaced(self.prose.text) if self.request.keep else ""
        return [phrase for phrase in self.request.keep if spaced(phrase) not in text]
