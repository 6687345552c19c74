"""What all requests and results have in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from streamer.settings import Model

Place = Literal["left", "right", "near"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class BaseRequest(Record):
    # With any bound on strings, pydantic refuses the lone surrogates that UTF-8 cannot hold.
    model_config = ConfigDict(str_min_length=0)

    id: JsonValue = Field(default=None, description="Echoed in the reply.")
    allow_partial: bool = Field(
        default=False, description="In a cluster, answer even if a store cannot be reached."
    )


class Scores(Record):
    """A similarity under each model; None where the model has no evidence."""

    ngram: float | None = None
    syntax: float | None = None
    ppmi: float | None = None

    def of(self, model: Model) -> float | None:
        score: float | None = getattr(self, model)
        return score


class SharedContext(Record):
    side: Place = Field(description="`near` is within five words on either side.")
    word: str
    weight: float = Field(description="Its part in the cosine of the two phrases' contexts.")
