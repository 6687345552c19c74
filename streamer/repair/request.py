"""Defines the `repair` request and its result."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from streamer.records import Record, Request, parsed_as

Translations = Annotated[Mapping[str, Sequence[str]], parsed_as(dict[str, list[str]])]


class Selector(StrEnum):
    CONSENSUS = "consensus"
    MUTUAL_INFORMATION = "mutual-information"


class RepairRequest(Request):
    """Mends one translation of a document from its other translations."""

    op: Literal["repair"] = "repair"
    translations: Translations = Field(
        kw_only=False,
        description="Each translation's sentences, by name. Sentence i is the same in all.",
    )
    base: str | None = Field(
        default=None,
        description="The translation to rewrite. Default: the consensus choice for each sentence.",
    )
    selector: Selector = Field(
        default=Selector.CONSENSUS,
        description="How to choose among noun phrases that mean the same. "
        "`mutual-information` is the paper's method, which measures worse.",
    )


class Alternative(Record):
    text: str = Field(description="One wording of the edited place.")
    support: int = Field(description="How many translations or documents have this wording.")
    sources: list[str] = Field(description="The names of those translations.")
    score: float | None = Field(
        default=None,
        description="A noun phrase's score from the selector, or another wording's gain over "
        "the sentence's own. Higher is better.",
    )


class RepairEdit(Record):
    kind: Literal["noun_phrase", "person", "wording", "sentence"] = Field(
        description="`wording` is any other text on which translations agree. `sentence` fills in "
        "for one that the base left empty or untranslated, or whose outvoted fact no smaller edit "
        "can correct."
    )
    sentence: int = Field(description="An index into the result's `sentences`.")
    start: int = Field(description="Where `after` starts in that sentence, in code points.")
    end: int = Field(description="Where `after` ends in that sentence.")
    before: str = Field(description="The text that was replaced.")
    after: str = Field(description="The text that replaced it.")
    alternatives: list[Alternative] = Field(description="Every wording considered, best first.")


class Person(Record):
    name: str = Field(description="The most frequent full name.")
    reference: str = Field(
        description="The generated first reference. In `repair` it has a title only if the "
        "translations first mention the person with one."
    )
    surname: str = Field(description="The form for later references.")
    role: str | None = Field(description='The person\'s post, such as "minister", if one is given.')
    temporal: str | None = Field(description='A modifier of the role, such as "former".')
    affiliations: list[str] = Field(description="Countries, places and organisations, in order.")
    spellings: list[str] = Field(description="Every form of the name, most frequent first.")
    mentions: int = Field(description="How often all the texts together mention the person.")


class RepairResult(Record):
    text: str = Field(description="The whole repaired text, with one sentence on each line.")
    sentences: list[str] = Field(description="The repaired version of each sentence.")
    sources: list[str | None] = Field(
        description="The translation that each sentence started from; null where none is usable."
    )
    edits: list[RepairEdit] = Field(description="Each change made to a starting sentence.")
    people: list[Person] = Field(description="The people named, the most mentioned first.")
    warnings: list[str] = Field(description="Input that was left out, and why.")
