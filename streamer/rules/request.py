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
    """Judges whether a rule's target can replace its source with the meaning kept."""

    op: Literal["rule"] = "rule"
    rule: str = Field(
        kw_only=False,
        description="`SOURCE -> TARGET`, or a line of a PPDB grammar.",
        examples=["[NP] ||| one [JJ,1] instance of [NP,2] ||| a [JJ,1] case of [NP,2]"],
    )
    model: ModelName | None = Field(
        default=None, description="The model that scores the rule. Default: `blend`."
    )
    context: str | None = Field(
        default=None,
        max_length=MAX_PHRASE_CHARACTERS,
        description="Judge the rule in this sentence, which must hold its source.",
    )


class ScoredPair(Record):
    source: str
    target: str
    scores: Scores
    has_evidence: bool = Field(description="False if it has no score, and is not in the mean.")


class RuleResult(Record):
    model: Model = Field(description="The model that gave `score`.")
    score: float | None = Field(
        description="For `blend`, the probability that the target can replace the source with the "
        "meaning kept. For another model, the mean over the pairs that have evidence."
    )
    scores: Scores = Field(description="The score under each model.")
    relation: Relation | None = Field(
        description="How the target's meaning compares with the source's. Only for `blend`."
    )
    contexts: list[str] = Field(description="The runs of words that the judge tested the rule in.")
    label: str = Field(description="The kind of phrase that the rule applies to. `X` is any.")
    source: list[str] = Field(description="The source's tokens, with gaps such as `[NP,1]`.")
    target: list[str] = Field(description="The target's tokens.")
    alignment: list[tuple[int, int]] = Field(
        description="Which positions of `source` and `target` correspond."
    )
    alignment_given: bool = Field(
        description="False if the alignment was guessed from the two sides."
    )
    pairs: list[ScoredPair] = Field(
        description="The aligned phrases that the stream's models scored."
    )
