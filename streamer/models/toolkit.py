"""Holds the models that an engine's requests share, and loads each when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from streamer.models.language_model.model import LanguageModel
from streamer.settings import EngineSettings

if TYPE_CHECKING:
    from streamer.text.parser import Parser

T = TypeVar("T")


class Toolkit:
    def __init__(self, settings: EngineSettings | None = None) -> None:
        self.settings = settings or EngineSettings()
        self._shared: dict[object, Any] = {}

    @cached_property
    def parser(self) -> "Parser":
        from streamer.text.parser import Parser  # spaCy takes a second to import.

        return Parser(self.settings.pipeline)

    @cached_property
    def language_model(self) -> LanguageModel:
        return LanguageModel(self.settings.language_model)

    def shared(self, make: Callable[["Toolkit"], T]) -> T:
        """Returns what `make` builds from this toolkit, such as a compressor, building it once."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])
