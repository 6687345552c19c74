"""Gathers texts into a batch, and commits the batch to a store."""

from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Self

from storage.manifest import Batch
from storage.writer import Writer
from streamer.errors import InputError
from streamer.ingest.accumulation import Accumulation
from streamer.ingest.encoder import Encoder
from streamer.ingest.parsing import ParserPool
from streamer.ingest.upkeep import Upkeep
from streamer.settings import IngestSettings, Model
from streamer.signatures.recipe import Recipe
from streamer.signatures.sums import Projector

# A batch holds its changed accumulators in memory, and a low threshold makes many.
_TOKENS_PER_THRESHOLD = 1 << 16


class Learner:
    def __init__(self, folder: Path, settings: IngestSettings, pipeline: str | None = None) -> None:
        limit = min(settings.batch_tokens, settings.threshold * _TOKENS_PER_THRESHOLD)
        self._encoder = Encoder(limit)
        self._parsers: ParserPool | None = None
        self._notes: dict[str, str] = {}
        with ExitStack() as opened:
            wanted: dict[str, object] = {**settings.fixed}
            if share := settings.fixed.get("syntax_share"):
                wanted["parser"] = self._start_parsers(opened, pipeline, share, settings.parsers)
            self.writer = opened.enter_context(
                Writer(folder, lambda: Recipe.model_validate(wanted).first_manifest())
            )
            self.recipe = recipe = Recipe.of(self.writer)
            if recipe.from_counts:
                raise InputError(f"The store {folder} was made from counts, and takes no text.")
            if recipe.parser and not self._parsers:
                share = recipe.syntax_share
                wanted["parser"] = self._start_parsers(opened, pipeline, share, settings.parsers)
            recipe.require(folder, **wanted)
            self._models = {
                model: Accumulation(self.writer, Projector(model, recipe), settings.threshold)
                for model in recipe.lsh_models
            }
            self.upkeep = Upkeep(self.writer, self._models, settings)
            opened.callback(self.upkeep.close)
            self._opened = opened.pop_all()

    @property
    def full(self) -> bool:
        return self._encoder.full or (self._parsers is not None and self._parsers.full)

    def add(self, text: str) -> None:
        self._encoder.add(text)
        if self._parsers:
            self._parsers.add(text)

    def remember(self, key: str, value: str) -> None:
        """A note that is committed with the batch, or lost with it."""
        self._notes[key] = value

    def recall(self, key: str) -> str | None:
        return self._notes[key] if key in self._notes else self.writer.note(key)

    def commit(self) -> Batch:
        batch = self.prepare()
        if batch.segments or batch.notes:
            self.apply(batch)
        return batch

    def prepare(self) -> Batch:
        """Writes the gathered text to disk. It counts once the batch is applied."""
        segments = {
            Model.NGRAM: self._encoder.take(),
            Model.SYNTAX: self._parsers.take() if self._parsers else None,
        }
        notes, self._notes = self._notes, {}
        entries = {
            str(model): self.writer.write_segment(segment)
            for model, segment in segments.items()
            if segment
        }
        return Batch(segments=entries, notes=notes)

    def hold(self, batch: Batch | None) -> None:
        """Keeps a batch through crashes while its fate is decided; None lets it go."""
        change = self.writer.change()
        change.manifest.pending = batch
        self.writer.commit(change)

    def apply(self, batch: Batch) -> None:
        change = self.writer.change()
        for name, entry in batch.segments.items():
            segment = self.writer.map_segment(entry)
            self._models[Model(name)].absorb(change, segment)
            change.add_segment(name, entry, segment)
        change.put_notes(batch.notes)
        if change.manifest.pending == batch:
            change.manifest.pending = None
        self.writer.commit(change)
        self.upkeep.step()

    def discard(self) -> None:
        """Forgets what was gathered since the last commit."""
        self._encoder.clear()
        self._notes = {}
        if self._parsers:
            self._parsers.clear()

    def finish(self) -> None:
        """Merges and compacts the store, for when no more text is coming."""
        self.upkeep.finish()
        self.writer.compact()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def _start_parsers(
        self, opened: ExitStack, pipeline: str | None, share: float, workers: int
    ) -> str:
        self._parsers = ParserPool(pipeline, share, workers)
        opened.callback(self._parsers.close)
        return self._parsers.parser_name
