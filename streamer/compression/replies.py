"""Joins the sentences' outputs into the reply, and says what kept it from being shorter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from streamer.compression.decoder import Candidate, Problem
from streamer.compression.edits import list_edits, place_in_source
from streamer.compression.judging import joint_risk
from streamer.compression.kept_phrases import missing_phrases, not_found
from streamer.compression.length import Length, count_words
from streamer.compression.request import (
    Compression,
    CompressionEdit,
    CompressRequest,
    CompressResult,
)
from streamer.models.judge import shipped_judge
from streamer.text.english import is_english
from streamer.text.prose import Prose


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
        options = [option for candidate in candidates for option in candidate.options]
        shortfall = self._shortfall(text)
        return Compression(
            text=text,
            ratio=count_words(text) / count_words(source),
            met=not shortfall,
            reason=shortfall and " ".join([shortfall, *self._notes]),
            lossless=all(option.is_lossless for option in options),
            risk=round(joint_risk(options), 4),
            notes=self._notes,
            score=round(sum(candidate.score for candidate in candidates), 4),
            edits=place_in_source(self.prose, edits),
        )

    def _shortfall(self, text: str) -> str | None:
        if self.length and self.length.fits(text):
            return None
        if self.problems and not any(self._are_english):
            return "The text is not in English, which is all that compress can shorten."
        if not self.length:
            return None
        sizes = self.length.excess(text)
        if not self.problems:
            return f"The text has {sizes}, and is all code or markup, which is never changed."
        obstacles = "".join(f", or {each}" for each in self._obstacles())
        if self.request.lossless:
            more = obstacles and f" More cuts would drop detail{obstacles}."
            return f"The shortest output that loses nothing has {sizes}.{more}"
        more = f"More cuts would risk a broken or misleading sentence{obstacles}."
        return f"The shortest safe output has {sizes}. {more}"

    def _obstacles(self) -> Iterator[str]:
        if any(each.strip() and each not in self._missing for each in self.request.keep):
            yield "take words that must be kept"
        if any(each.marks.verbatim for each in self.problems):
            yield "change a quotation or markup"
        if not all(self._are_english):
            yield "change a sentence that is not in English"
        if not all(shipped_judge().can_read(each.sentence.text) for each in self.problems):
            yield "change a sentence that is too long to check"

    @cached_property
    def _notes(self) -> list[str]:
        notes = [not_found(phrase) for phrase in self._missing]
        notes += (note for problem in self.problems for note in problem.notes)
        return list(dict.fromkeys(notes))

    @cached_property
    def _missing(self) -> list[str]:
        return missing_phrases(self.prose.text, self.request.keep)

    @cached_property
    def _are_english(self) -> list[bool]:
        return [is_english(each.sentence.text) for each in self.problems]
