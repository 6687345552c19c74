"""Defines the `rule` request, which asks whether a rule's target can replace its source."""

from enum import StrEnum
from typing import Literal

from pydantic import Field

from streamer.records import ModelName, Record, Request, Scores
from streamer.settings import Model
from streamer.text.limits import MAX_PHRASE_CHARACTERS


class Relation(StrEnum):
    """A relation says how the meaning of a rule's target compares with that of its source."""

    SAME = "same"
    NARROWER = "narrower"
    BROADER = "broader"
    OPPOSITE = "opposite"
    DIFFERENT = "different"


class RuleRequest(Request):
    """Scores a paraphrase rule, and lists the phrase pairs behind the score."""

    op: Literal["rule"] = "rule"
    rule: str = Field(
        kw_only=False,
        description="A PPDB line. The label, features and alignment are optional.",
        examples=["[NP] ||| one [JJ,1] instance of [NP,2] ||| a [JJ,1] case of [NP,2]"],
    )
    model: ModelName | None = Field(default=None, description="Default: `blend`.")
    context: str | None = Field(
        default=None,
        max_length=MAX_PHRASE_CHARACTERS,
        description="A sentence with the source, of 200 tokens at most, to judge the rule in.",
    )


class ScoredPair(Record):
    source: str
    target: str
    scores: Scores
    has_evidence: bool = Field(description="False if it has no score, and is not in the mean.")


class RuleResult(Record):
    model: Model
    score: float | None = Field(
        description="For `blend`, the probability that the target can replace the source with the "
        "meaning kept. For another model, the mean over the pairs that have evidence."
    )
    scores: Scores
    relation: Relation | None = Field(description="Null unless the model is `blend`.")
    contexts: list[str] = Field(description="The runs of words that the judge tested the rule in.")
    label: str
    source: list[str] = Field(description="Normalised tokens, and gaps such as [NP,1].")
    target: list[str]
    alignment: list[tuple[int, int]] = Field(description="Links from `source` to `target`.")
    alignment_given: bool = Field(description="False if it was guessed from the two sides.")
    pairs: list[ScoredPair]
