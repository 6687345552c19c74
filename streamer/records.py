"""What all requests and results have in common."""

from pydantic import BaseModel, ConfigDict, JsonValue

from streamer.settings import Model


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class BaseRequest(Record):
    id: JsonValue = None


class Scores(Record):
    """A similarity under each model; None where the model has no evidence."""

    ngram: float | None = None
    syntax: float | None = None
    ppmi: float | None = None

    def of(self, model: Model) -> float | None:
        score: float | None = getattr(self, model)
        return score
