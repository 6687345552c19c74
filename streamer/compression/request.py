"""Defines the `compress` request and its result."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from streamer.compression.style import Style
from streamer.records import Record, Request, Scores, parsed_as
from streamer.text.limits import MAX_KEPT_PHRASES, MAX_NBEST

__all__ = [
    "CompressRequest",
    "CompressResult",
    "Compression",
    "CompressionEdit",
    "EditKind",
    "Style",
]


class CompressRequest(Request):
    """Shortens a text. With no length given, `concise` drops no detail and `headline` halves it."""

    op: Literal["compress"] = "compress"
    text: str = Field(kw_only=False, description="A sentence or a paragraph.")
    ratio: float | None = Field(
        default=None,
        gt=0,
        le=1,
        description="Keep at most this share of the words. Give only one kind of length.",
    )
    max_words: int | None = Field(default=None, ge=1, description="At most this many words.")
    max_chars: int | None = Field(default=None, ge=1, description="At most this many characters.")
    lossless: bool = Field(default=False, description="Never drop detail, even to meet a length.")
    keep: Annotated[Sequence[str], parsed_as(tuple[str, ...])] = Field(
        default=(),
        max_length=MAX_KEPT_PHRASES,
        description="Words or phrases that stay as they are, wherever they occur.",
    )
    nbest: int = Field(
        default=1, ge=1, le=MAX_NBEST, description="How many outputs, the best one included."
    )
    style: Annotated[str, parsed_as(Style)] = Field(
        default=Style.CONCISE,
        description="`concise` keeps the meaning; `headline` keeps the main event.",
    )

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if [self.ratio, self.max_words, self.max_chars].count(None) < 2:
            raise ValueError("give only one of ratio, max_words and max_chars")
        return self


class EditKind(StrEnum):
    PARAPHRASE = "paraphrase"
    DELETION = "deletion"
    ADJUSTMENT = "adjustment"


class CompressionEdit(Record):
    """One change. Putting each edit's `target` in place of `text[start:end]` gives the output."""

    kind: EditKind = Field(
        description="An `adjustment` mends a capital, `a` or `an`, a comma or a space."
    )
    start: int = Field(description="Where the edit starts in the request's text, in code points.")
    end: int = Field(description="Where it ends.")
    source: str = Field(description="The text that goes.")
    target: str = Field(description="The text that takes its place.")
    rule: str = Field(description="The rule behind the edit.")
    evidence: str | None = Field(
        default=None, description="What in the stream backs the edit, if anything does."
    )
    scores: Scores | None = Field(default=None, description="A paraphrase's scores as a rule.")
    lossless: bool = Field(default=True, description="Whether the edit keeps the whole meaning.")
    risk: float = Field(
        default=0.0, description="The probability that the edit is ungrammatical or misleading."
    )


class Compression(Record):
    text: str = Field(description="The shortened text.")
    ratio: float = Field(description="Its number of words, divided by the input's.")
    met: bool = Field(
        description="False if no safe output fits the length, or the text is not English."
    )
    reason: str | None = Field(description="Why the length is not met.")
    lossless: bool = Field(description="Whether the output keeps the whole meaning.")
    risk: float = Field(description="The probability that it is ungrammatical or misleading.")
    notes: list[str] = Field(
        description="Each phrase to keep that is not in the text, and each rule of yours that was"
        " refused."
    )
    score: float = Field(description="The model's score, comparable within one reply.")
    edits: list[CompressionEdit] = Field(
        description="The changes, which never overlap. Putting each `target` in place of the "
        "input's `text[start:end]` gives the output."
    )


class CompressResult(Compression):
    alternatives: list[Compression] = Field(
        description="The next best outputs. Each differs from the best in one sentence."
    )
