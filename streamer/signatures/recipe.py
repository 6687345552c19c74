"""Records the settings that a store was made with, on which its sums depend."""

from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import field_validator

from storage.errors import StoreError
from storage.manifest import CorpusEntry, Manifest
from streamer.errors import InputError
from streamer.records import Record
from streamer.settings import Model
from streamer.text.tokens import TOKENIZER

if TYPE_CHECKING:
    from storage.state import State

_EARLIER_TOKENIZERS = {"spacy-3.8/1"}
"""Text that these cut keeps its tokens and sums. New text and queries use today's tokeniser."""


class Recipe(Record):
    seed: int = 0
    bits: int = 256
    tokenizer: str = TOKENIZER
    parser: str | None = None
    syntax_share: float = 0
    from_counts: bool = False

    @field_validator("tokenizer")
    @classmethod
    def _upgraded(cls, tokenizer: str) -> str:
        return TOKENIZER if tokenizer in _EARLIER_TOKENIZERS else tokenizer

    @classmethod
    def of(cls, state: "State") -> Self:
        recipe = cls.model_validate(state.manifest.recipe)
        recipe.require(state.folder, tokenizer=TOKENIZER)
        return recipe

    @property
    def lsh_models(self) -> list[Model]:
        """Lists the models that keep accumulators. The store has a corpus named after each."""
        return [Model.NGRAM, Model.SYNTAX] if self.parser else [Model.NGRAM]

    @property
    def models(self) -> list[Model]:
        """Lists the models that the store can answer with, the most accurate last."""
        return self.lsh_models if self.from_counts else [*self.lsh_models, Model.PPMI, Model.BLEND]

    def first_manifest(self) -> Manifest:
        if self.bits % 64:
            raise InputError(f"A signature's bits must be a multiple of 64, not {self.bits}.")
        corpora = {str(model): CorpusEntry() for model in self.lsh_models}
        return Manifest(recipe=self.model_dump(), corpora=corpora)

    def require(self, store: Path | str, **wanted: object) -> None:
        for name, value in wanted.items():
            if (own := getattr(self, name)) != value:
                raise StoreError(
                    f"The store {store} was made with {name.replace('_', '-')} {own}, not {value}. "
                    "Sums made with different settings do not add up: use a new store."
                )
