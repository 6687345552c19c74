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
    tokens: int = Field(description="The size of the text in `view`.")
    against_tokens: int = Field(description="The size of the text in `against`.")


class TrendingRequest(ComparingRequest):
    """Lists the terms that are unusually frequent in one view, against another."""

    op: Literal["trending"] = "trending"


class Trend(Record):
    phrase: str = Field(description="The term, with its usual capitals.")
    count: int = Field(description="How often it occurs in `view`.")
    expected: float = Field(description="The count that its rate in `against` predicts.")
    score: float = Field(description="How surprising the count is, as a log-likelihood ratio (G²).")


class TrendingResult(ComparingResult):
    phrases: list[Trend] = Field(description="The highest score first.")


class DriftRequest(ComparingRequest):
    """Lists the phrases that are used differently in one view than in another."""

    op: Literal["drift"] = "drift"
    phrase: Text | None = Field(
        default=None, kw_only=False, description="Measure only this phrase, of 1 to 12 tokens."
    )


class ChangedContext(Record):
    side: Place
    word: str
    share: float = Field(description="The share of the phrase's uses in `view` that have the word.")
    against_share: float = Field(description="That share in `against`.")


class Drift(Record):
    phrase: str = Field(description="The term, with its usual capitals.")
    score: float | None = Field(
        description="From 0, for no change beyond chance and style, to 1. Null for too few uses."
    )
    count: int = Field(description="How often it occurs in `view`.")
    against_count: int = Field(description="How often it occurs in `against`.")
    gained_neighbors: list[str] = Field(
        default=[], description="Words that it is used more like in `view`."
    )
    lost_neighbors: list[str] = Field(
        default=[], description="Words that it is used more like in `against`."
    )
    gained_contexts: list[ChangedContext] = Field(
        default=[], description="Words that stand around it more often in `view`."
    )
    lost_contexts: list[ChangedContext] = Field(
        default=[], description="Words that stand around it more often in `against`."
    )


class DriftResult(ComparingResult):
    phrases: list[Drift] = Field(description="The highest score first.")
