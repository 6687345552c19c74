"""Defines the `info` request, which asks what a store or each store of a cluster holds."""

from typing import Literal

from pydantic import Field

from streamer.records import Record, Request
from streamer.settings import Model
from streamer.signatures.recipe import Recipe


class InfoRequest(Request):
    """Says what the store, or each store of the cluster, holds."""

    op: Literal["info"] = "info"


class Holdings(Record):
    sentences: int
    tokens: int
    accumulators: int
    parsed_tokens: int
    retained_tokens: int = Field(description="Less than `tokens` once retention drops text.")
    segments: int
    bytes: int


class StoreInfo(Holdings):
    id: str
    url: str | None = None
    lag: dict[str, int] = Field(
        default={}, description="Messages not yet counted, by assigned `topic/partition`."
    )
    lacking_messages: int = Field(
        default=0, description="Messages that another replica counted, and its cluster never will."
    )


class InfoResult(Holdings):
    """Describes each store, and gives the totals of their holdings."""

    format: int
    recipe: Recipe
    models: list[Model]
    stores: list[StoreInfo]
