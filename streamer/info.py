"""The `info` request: what a store, or each store of a cluster, holds."""

from typing import Literal

from pydantic import Field

from streamer.recipe import Recipe
from streamer.records import BaseRequest, Record
from streamer.settings import Model


class InfoRequest(BaseRequest):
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


class InfoResult(Holdings):
    """Totals over `stores`."""

    format: int
    recipe: Recipe
    models: list[Model]
    stores: list[StoreInfo]
