"""The `rule` request: how alike the two sides of a rule are."""

from typing import Literal

from pydantic import Field

from streamer.records import ModelName, Record, Request, Scores
from streamer.settings import Model


class RuleRequest(Request):
    """Scores a paraphrase rule, and lists the phrase pairs behind the score."""

    op: Literal["rule"] = "rule"
    rule: str = Field(
        kw_only=False,
        description="A PPDB line. The label, features and alignment are optional.",
        examples=["[NP] ||| one [JJ,1] instance of [NP,2] ||| a [JJ,1] case of [NP,2]"],
    )
    model: ModelName | None = Field(default=None, description="Default: the store's most accurate.")


class ScoredPair(Record):
    source: str
    target: str
    scores: Scores
    has_evidence: bool = Field(description="False if it has no score, and is not in the mean.")


class RuleResult(Record):
    model: Model
    score: float | None = Field(description="The mean over the pairs that have evidence.")
    scores: Scores
    label: str
    source: list[str] = Field(description="Normalised tokens, and gaps such as [NP,1].")
    target: list[str]
    alignment: list[tuple[int, int]] = Field(description="Links from `source` to `target`.")
    alignment_given: bool = Field(description="False if it was guessed from the two sides.")
    pairs: list[ScoredPair]
