"""Defines the `phrase`, `similarity`, `vectors` and `neighbors` requests, and their results."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from streamer.records import ModelName, Period, Place, Record, Request, Scores, SharedContext
from streamer.settings import Model
from streamer.similarity.matrix import Matrix
from streamer.text.limits import MAX_NEIGHBORS, MAX_PHRASE_CHARACTERS, MAX_VECTORS

Text = Annotated[str, Field(max_length=MAX_PHRASE_CHARACTERS)]


class PhraseRequest(Request):
    """Looks up a phrase's count, signature, contexts and example sentences."""

    op: Literal["phrase"] = "phrase"
    phrase: Text = Field(kw_only=False, description="The phrase, of 1 to 12 tokens.")
    timeline: Period | None = Field(
        default=None, description="Also count the phrase in each period of this length."
    )


class PeriodCount(Record):
    start: datetime
    count: int
    tokens: int = Field(
        description="The size of all the period's text, to turn the count into a rate."
    )


class Context(Record):
    side: Place
    word: str = Field(description="The word beside the phrase. It is empty at a sentence's edge.")
    count: int = Field(
        description="How often it stands there. Past 65,536 in a segment, an estimate."
    )


class PhraseResult(Record):
    phrase: str = Field(description="The phrase in lower case, as it was cut into tokens.")
    count: int = Field(description="How often it occurs.")
    signature: str | None = Field(
        description="Its `ngram` signature in hexadecimal, or null if it was never seen."
    )
    syntax_signature: str | None = Field(
        description="Its `syntax` signature, if the store has that model."
    )
    contexts: list[Context] = Field(description="The commonest adjacent words on each side.")
    examples: list[str] = Field(description="Sentences that use it, in lower case.")
    timeline: list[PeriodCount] | None = Field(
        default=None, description="Each period that has any text, in order, if asked for."
    )


class SimilarityRequest(Request):
    """Scores how alike two phrases are."""

    op: Literal["similarity"] = "similarity"
    a: Text = Field(kw_only=False, description="A phrase of 1 to 100 tokens.")
    b: Text = Field(kw_only=False, description="The phrase to compare it with.")
    model: ModelName | None = Field(
        default=None, description="The similarity model to use. Default: `blend`."
    )
    explain: bool = Field(default=False, description="List the contexts that the two share.")


class SimilarityResult(Record):
    a: str = Field(description="The first phrase in lower case, as it was cut into tokens.")
    b: str = Field(description="The second phrase, likewise.")
    model: Model = Field(description="The model that gave `score`.")
    score: float | None = Field(
        description="From 0 to 1 for `blend`. For another model it is from -1 to 1, or null if "
        "the stream has no evidence."
    )
    scores: Scores = Field(description="The score under each model.")
    counts: tuple[int, int] = Field(description="How often each phrase occurs.")
    composed: tuple[bool, bool] = Field(
        description="True for a phrase never seen whole, whose score comes from its parts."
    )
    unknown: list[str] = Field(description="The words of either that the stream has not seen.")
    shared_contexts: list[SharedContext] | None = Field(
        description="The words found around both phrases, if `explain` was set."
    )


class VectorsRequest(Request):
    """Gives each phrase a vector, for use in other tools."""

    op: Literal["vectors"] = "vectors"
    phrases: list[Text] = Field(
        kw_only=False,
        min_length=1,
        max_length=MAX_VECTORS,
        description="Up to 10,000 phrases, each of 1 to 100 tokens.",
    )
    model: ModelName | None = Field(
        default=None,
        description="Default: `ppmi`. The cosine of two vectors is their `ppmi` score, and near "
        "their `ngram` or `syntax` score. `blend` joins a pretrained vector to `ppmi`'s, and "
        "their cosine is not the `blend` score.",
    )


class VectorsResult(Record):
    model: Model = Field(description="The model that gave the vectors.")
    space: str = Field(
        description="Vectors can be compared only if their replies have the same `space`. For "
        "`ppmi` and `blend` it changes when the store relearns its basis, as it grows or forgets."
    )
    phrases: list[str] = Field(description="The phrases in lower case, as cut into tokens.")
    counts: list[int] = Field(description="How often each phrase occurs.")
    vectors: Matrix = Field(
        description="A vector of length 1 for each phrase, or zeros if the model has no evidence, "
        "as `ppmi` has none for a phrase with an unseen word. In Python, a numpy array."
    )

    def __eq__(self, other: object) -> bool:
        """Compares the JSON, since arrays have no one answer to `==`."""
        return isinstance(other, Record) and self.model_dump_json() == other.model_dump_json()


class NeighborsRequest(Request):
    """Lists the phrases that are most like this one."""

    op: Literal["neighbors"] = "neighbors"
    phrase: Text = Field(kw_only=False, description="The phrase, of 1 to 12 tokens.")
    k: int = Field(default=10, ge=1, le=MAX_NEIGHBORS, description="List at most this many.")
    model: ModelName | None = Field(
        default=None, description="The similarity model to use. Default: `blend`."
    )
    min_count: int = Field(
        default=1, ge=1, description="Leave out phrases that occur less often than this."
    )
    unfiltered: bool = Field(
        default=False,
        description="Also list fragments such as `of the`, and other forms of the phrase itself.",
    )


class Neighbor(Record):
    phrase: str
    score: float
    count: int


class NeighborsResult(Record):
    phrase: str = Field(description="The phrase in lower case, as it was cut into tokens.")
    model: Model = Field(description="The model that gave the scores.")
    count: int = Field(description="How often the phrase occurs.")
    composed: bool = Field(
        description="True if it was never seen whole, and is scored from its words."
    )
    min_count: int = Field(
        description="Rarer phrases were not searched. It may be higher than you asked for."
    )
    neighbors: list[Neighbor] = Field(description="The most similar phrases first.")
