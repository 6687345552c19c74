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
        default=Selector.CONSENSUS, description="How to choose among coreferring noun phrases."
    )


class Alternative(Record):
    text: str
    support: int = Field(description="How many translations or documents have this wording.")
    sources: list[str] = Field(description="Their names.")
    score: float | None = Field(default=None, description="The selector's score, if it gave one.")


class RepairEdit(Record):
    kind: Literal["noun_phrase", "person", "wording", "sentence"] = Field(
        description="`wording` is any other text on which translations agree. `sentence` fills in "
        "for one that the base left empty or untranslated."
    )
    sentence: int = Field(description="An index into the result's `sentences`.")
    start: int = Field(description="Where `after` starts in that sentence, in code points.")
    end: int = Field(description="Where it ends.")
    before: str
    after: str
    alternatives: list[Alternative] = Field(description="Every wording considered, best first.")


class Person(Record):
    name: str = Field(description="The most frequent full name.")
    reference: str = Field(
        description="The generated first reference. In `repair` it has a title only if the "
        "translations first mention the person with one."
    )
    surname: str = Field(description="The form for later references.")
    role: str | None
    temporal: str | None = Field(description='A modifier of the role, such as "former".')
    affiliations: list[str] = Field(description="Countries, places and organisations, in order.")
    spellings: list[str] = Field(description="Every form of the name, most frequent first.")
    mentions: int


class RepairResult(Record):
    text: str = Field(description="The whole repaired text, with one sentence on each line.")
    sentences: list[str] = Field(description="The repaired version of each sentence.")
    sources: list[str | None] = Field(
        description="The translation that each sentence started from; null where none is usable."
    )
    edits: list[RepairEdit]
    people: list[Person] = Field(description="Most mentioned first.")
    warnings: list[str] = Field(description="Input that was left out, and why.")
