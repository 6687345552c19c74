"""Defines the `paraphrases` request, which lists a term's other names in the stream."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from streamer.records import Record, Request
from streamer.text.limits import MAX_NEIGHBORS, MAX_PHRASE_CHARACTERS


class ParaphraseKind(StrEnum):
    ABBREVIATION = "abbreviation"
    SPELLING = "spelling"
    SYNONYM = "synonym"


class ParaphrasesRequest(Request):
    """Lists the abbreviations, spellings and synonyms that the stream supports for a term."""

    op: Literal["paraphrases"] = "paraphrases"
    phrase: str = Field(
        kw_only=False,
        max_length=MAX_PHRASE_CHARACTERS,
        description="1 to 12 tokens.",
        examples=["International Monetary Fund"],
    )
    k: int = Field(default=10, ge=1, le=MAX_NEIGHBORS, description="The most to list.")


class FoundParaphrase(Record):
    phrase: str = Field(description="With its usual capitals.")
    score: float = Field(description="The probability that it means what the term does.")
    count: int
    kind: ParaphraseKind = Field(description="`abbreviation` whichever of the two is shorter.")
    examples: list[str] = Field(description="Sentences of the stream that use it.")


class ParaphrasesResult(Record):
    phrase: str
    count: int
    paraphrases: list[FoundParaphrase] = Field(description="The likeliest first. Often empty.")
