"""Defines the `trending` and `drift` requests, and their results."""

from typing import Literal

from pydantic import Field

from streamer.records import Place, Record, Request, View
from streamer.similarity.request import Text
from streamer.text.limits import MAX_TRENDS


class ComparingRequest(Request):
    against: View | None = Field(
        default=None, description="The text to compare with. Default: all that is outside `view`."
    )
    k: int = Field(default=20, ge=1, le=MAX_TRENDS, description="List at most this many.")


class ComparingResult(Record):
    tokens: int = Field(description="Of the text in `view`.")
    against_tokens: int


class TrendingRequest(ComparingRequest):
    """Lists the terms that are unusually frequent in one view, against another."""

    op: Literal["trending"] = "trending"


class Trend(Record):
    phrase: str = Field(description="In its usual capitals.")
    count: int
    expected: float = Field(description="Its count in `view`, had it the rate it has in `against`.")
    score: float = Field(description="The log-likelihood ratio, with a repeated line counted once.")


class TrendingResult(ComparingResult):
    phrases: list[Trend]


class DriftRequest(ComparingRequest):
    """Lists the phrases that are used differently in one view than in another."""

    op: Literal["drift"] = "drift"
    phrase: Text | None = Field(
        default=None, kw_only=False, description="Measure only this one, of 1 to 12 tokens."
    )


class ChangedContext(Record):
    side: Place
    word: str
    share: float = Field(description="Of the phrase's uses in `view`, those that have the word.")
    against_share: float


class Drift(Record):
    phrase: str = Field(description="In its usual capitals.")
    score: float | None = Field(
        description="From 0, for no change beyond chance and style, to 1. Null for too few uses."
    )
    count: int
    against_count: int
    gained_neighbors: list[str] = Field(default=[], description="It is used like these in `view`.")
    lost_neighbors: list[str] = []
    gained_contexts: list[ChangedContext] = []
    lost_contexts: list[ChangedContext] = []


class DriftResult(ComparingResult):
    phrases: list[Drift]
